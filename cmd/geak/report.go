package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"geak/runtime/eval"
	"geak/runtime/report"
)

type reportCmd struct {
	Dir        string `arg:"" help:"The folder of an evolve or learn run, finished or not."`
	Out        string `short:"o" placeholder:"FILE" help:"Where to write the page (default: DIR/report.html)."`
	References uint16 `default:"48" placeholder:"N" help:"Generated instances to solve, to plot their gain against their gap (default: 48)."`
	commonFlags
}

func (c *reportCmd) Run(ctx context.Context) error {
	run, err := report.Read(c.Dir)
	if err != nil {
		return err
	}
	if err := report.AddReferences(ctx, eval.NewPool(c.jobs()), run.Log, int(c.References), c.Seed); err != nil {
		return err
	}
	page, err := report.Page(run)
	if err != nil {
		return err
	}
	path := cmp.Or(c.Out, filepath.Join(c.Dir, report.FileName))
	if err := os.WriteFile(path, page, 0o666); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(map[string]string{"file": path})
	}
	printf("%s", path)
	return nil
}
