package main

import (
	"errors"

	"geak/runtime/problem"
	"geak/runtime/problem/load"
)

// instanceFlags is embedded in each command that takes INSTANCE arguments.
type instanceFlags struct {
	Distances load.Distances `enum:"auto,rounded,exact" default:"auto" placeholder:"auto|rounded|exact" help:"Whether Euclidean distances are rounded (default: as the instance's set does)."`
}

// loadOptions completes a command's options with the flags, and with notes on standard error.
func (f *instanceFlags) loadOptions(opts load.Options) load.Options {
	opts.Distances = f.Distances
	opts.Note = func(note *load.Error) { notef("geak: note: %v", note) }
	return opts
}

// instances loads INSTANCE arguments. Along with an error it returns those that were not refused,
// so that a command may run them before it fails.
func (f *instanceFlags) instances(args []string, opts load.Options) ([]problem.Instance, error) {
	instances, err := load.Instances(args, f.loadOptions(opts))
	if errors.Is(err, load.ErrSpec) {
		return nil, usageError{err}
	}
	return instances, err
}
