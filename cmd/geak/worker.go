package main

import (
	"context"
	"runtime"

	"geak/runtime/eval/cluster"
)

type workerCmd struct {
	Jobs positive `short:"j" placeholder:"N" help:"Tasks at a time (default: all cores)."`
	natsFlags
}

func (c *workerCmd) Run(ctx context.Context) error {
	if c.NATS == "" {
		return usagef("a worker needs --nats URL")
	}
	completed, err := cluster.Serve(ctx, c.clusterOptions(), c.Jobs.or(runtime.GOMAXPROCS(0)))
	if err == nil {
		notef("geak: the worker stopped after %d tasks", completed)
	}
	return err
}
