package main

import (
	"context"

	"geak/runtime/eval"
)

// natsFlags is embedded in each command that can send its evaluations to workers.
type natsFlags struct {
	NATS string `name:"nats" placeholder:"URL" help:"Evaluate on the workers of this NATS server."`
}

// evaluator is the workers behind --nats, or else a pool in this process. Call done at the end.
func (f *natsFlags) evaluator(_ context.Context, jobs int) (e eval.Evaluator, done func(), err error) {
	return eval.NewPool(jobs), func() {}, nil
}
