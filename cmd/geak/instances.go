package main

import (
	"context"
	"errors"

	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/load"
	"geak/runtime/problem/nas"
)

// instanceFlags is embedded in each command that takes INSTANCE arguments.
type instanceFlags struct {
	Distances load.Distances `group:"Instances" enum:"auto,rounded,exact" default:"auto" placeholder:"auto|rounded|exact" help:"Whether Euclidean distances are rounded (default: as the instance's set does)."`
	Objective string         `group:"Instances" enum:"valid,test" default:"valid" placeholder:"valid|test" help:"The accuracy that an architecture search sees (default: valid)."`
	Problem   string         `group:"Instances" placeholder:"FILE" help:"The document that defines the problem of JSON instances (default: the one that each names)."`
}

// loadOptions completes a command's options with the flags, and with notes on standard error.
func (f *instanceFlags) loadOptions(opts load.Options) load.Options {
	tables := nas.Format{Objective: nas.Validation}
	if f.Objective == "test" {
		tables.Objective = nas.Test
	}
	opts.Formats = append(opts.Formats, tables, custom.Format{Document: f.Problem})
	opts.Distances = f.Distances
	opts.Note = func(note *load.Error) { notef("geak: note: %v", note) }
	return opts
}

// instances loads INSTANCE arguments. Along with an error it returns those that were not refused,
// so that a command may run them before it fails.
func (f *instanceFlags) instances(ctx context.Context, args []string, opts load.Options) ([]problem.Instance, error) {
	defer exitOnInterrupt(ctx)()
	instances, err := load.Instances(args, f.loadOptions(opts))
	if errors.Is(err, load.ErrSpec) {
		return nil, usageError{err}
	}
	return instances, err
}
