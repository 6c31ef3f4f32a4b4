package main

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"

	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/load"
	"geak/runtime/problem/nas"
)

// instanceFlags is embedded in each command that takes INSTANCE arguments.
type instanceFlags struct {
	Distances load.Distances `group:"Instances" enum:"auto,rounded,exact,truncated" default:"auto" placeholder:"auto|rounded|exact|truncated" help:"Whether Euclidean distances are rounded, or truncated to one decimal (default: as the instance's set does)."`
	Objective string         `group:"Instances" enum:"valid,test" default:"valid" placeholder:"valid|test" help:"The accuracy that an architecture search sees (default: valid)."`
	Problem   string         `group:"Instances" placeholder:"FILE|KIND" help:"The document that defines the problem of JSON instances (default: the one that each names), or the standard problem to read a doubtful file as, such as jssp or flowshop."`
	Matrix    string         `group:"Instances" placeholder:"FILE" help:"The distances or travel times between the stops of a CSV instance, or the matrix of a problem in gk."`
	Capacity  positive       `group:"Instances" placeholder:"N" help:"The capacity of a vehicle (default: the file's)."`
	Vehicles  positive       `group:"Instances" placeholder:"N" help:"The most routes that a solution may have (default: the file's, or else any number)."`

	quiet bool // the command judges too many solutions to show what a problem prints
}

// loadOptions completes a command's options with the flags, and with notes on standard error.
func (f *instanceFlags) loadOptions(opts load.Options) load.Options {
	if problem.DomainOf(f.Problem) != nil && (opts.Kinds == nil || slices.Contains(opts.Kinds, f.Problem)) {
		opts.Kinds = []string{f.Problem}
	}
	tables := nas.Format{Objective: nas.Validation}
	if f.Objective == "test" {
		tables.Objective = nas.Test
	}
	opts.Formats = []load.Format{tables, f.ownFormat(opts)}
	opts.Distances, opts.Matrix, opts.Capacity, opts.Vehicles = f.Distances, f.Matrix, float64(f.Capacity), int(f.Vehicles)
	opts.Note = func(note *load.Error) { notef("geak: note: %v", note) }
	return opts
}

// ownFormat reads JSON files and the SPECs of problems in gk. A command that knows the problem from a task has
// put a format in its options.
func (f *instanceFlags) ownFormat(opts load.Options) custom.Format {
	var format custom.Format
	if len(opts.Formats) > 0 && f.Problem == "" {
		format, _ = opts.Formats[0].(custom.Format)
	}
	if len(opts.Kinds) == 1 {
		format.Kind = opts.Kinds[0]
	}
	if problem.DomainOf(f.Problem) == nil {
		format.Document = f.Problem
	}
	if !f.quiet {
		format.Print = noteWriter{}
	}
	return format
}

// noteWriter shows what a problem's functions print.
type noteWriter struct{}

func (noteWriter) Write(text []byte) (int, error) {
	notef("%s", bytes.TrimSuffix(text, []byte("\n")))
	return len(text), nil
}

// instances loads INSTANCE arguments. Along with an error it returns those that were not refused,
// so that a command may run them before it fails.
func (f *instanceFlags) instances(ctx context.Context, args []string, opts load.Options) ([]problem.Instance, error) {
	defer exitOnInterrupt(ctx)()
	instances, err := load.Instances(args, f.loadOptions(opts))
	if errors.Is(err, load.ErrSpec) {
		return nil, usageError{err}
	}
	if len(args) == 0 && errors.Is(err, fs.ErrNotExist) {
		err = errors.Join(err, errors.New("the task's own instances are looked for from the folder of the file that holds it: name instances, or copy them there"))
	}
	return instances, err
}
