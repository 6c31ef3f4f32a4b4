package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"geak/runtime/problem"
	"geak/runtime/problem/files"
	"geak/runtime/problem/generate"
	"geak/runtime/problem/load"
)

type genCmd struct {
	Specs []string `arg:"" name:"spec" help:"KIND:DISTRIBUTION:SIZExCOUNT, as in tsp:cluster:200x10. Kinds: tsp, cvrp, jssp, qap. Distributions: rue, explosion, implosion, expansion, cluster, grid, all."`
	Out   string   `required:"" short:"o" placeholder:"DIR" help:"The folder to write to."`
	commonFlags
}

func (c *genCmd) Run(ctx context.Context) error {
	var instances []problem.Instance
	stop := exitOnInterrupt(ctx)
	for _, text := range c.Specs {
		spec, err := generate.Parse(text, c.Seed)
		if err != nil {
			return usageError{err}
		}
		instances = append(instances, spec.Instances()...)
	}
	stop()
	if err := os.MkdirAll(c.Out, 0o777); err != nil {
		return err
	}
	for _, inst := range instances {
		if err := cmp.Or(ctx.Err(), c.write(inst)); err != nil {
			return err
		}
	}
	return nil
}

func (c *genCmd) write(inst problem.Instance) error {
	text, ext, err := files.FormatInstance(inst)
	if err != nil {
		return err
	}
	path := filepath.Join(c.Out, inst.Name()+ext)
	if err := os.WriteFile(path, text, 0o666); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(map[string]string{"instance": inst.Name(), "problem": inst.Kind(), "file": path, "content": load.Fingerprint(inst)})
	}
	printf("%s", path)
	return nil
}
