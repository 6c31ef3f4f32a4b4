package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"geak/runtime/report/table"
	"geak/runtime/task"
)

type stylesCmd struct {
	pythonFlags
	Size int `default:"200" help:"Nodes of an instance."`
}

func (c *stylesCmd) Run(w workspace) error {
	paths, globErr := filepath.Glob("programs/*.gk")
	sets, err := w.generate(c.Size, 3)
	if err = errors.Join(globErr, err); err != nil {
		return err
	}
	t := table.New("program", "CPython ms", "Numba ms", "geak ms", "Numba compiles ms", "geak compiles ms")
	err = c.with(func(peer *python) error {
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			p := program{path: path, slot: "tsp.greedy", text: string(text)}
			if p.name() == "scalar-scan" {
				p.slot = "tsp.gls"
			}
			if err := measureStyle(t, peer, p, sets.of(p)); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		return nil
	})
	return errors.Join(err, t.Write(os.Stdout, table.Markdown))
}

func measureStyle(t *table.Table, peer *python, p program, set instances) error {
	r := request{Program: p.path, Slot: p.slot, Instances: set.paths, Nodes: "array", Timeout: 300}
	cpython, pythonErr := peer.ask(r)
	r.Numba = true
	numba, numbaErr := peer.ask(r)
	compiling, err := timeCompiling(p)
	if err = errors.Join(pythonErr, numbaErr, err); err != nil {
		return err
	}
	got := runGeak(p, set.all)
	if got.Error+cpython.Error != "" || !sameValue(got.Value, cpython.Value) {
		return fmt.Errorf("geak gives %+v, and CPython %+v", got, cpython)
	}
	ms := func(seconds float64) string { return fmt.Sprintf("%.3f", 1e3*seconds) }
	numbaRun, numbaCompile := "refuses it", ""
	if numba.Error == "" {
		later := (numba.Seconds - numba.First) / float64(len(set.paths)-1)
		numbaRun, numbaCompile = ms(numba.Best), ms(numba.First-later)
	}
	t.Add(table.Text(p.name()), table.Text(ms(cpython.Best)), table.Text(numbaRun), table.Text(ms(got.Best)),
		table.Text(numbaCompile), table.Text(ms(compiling)))
	return nil
}

// timeCompiling goes from a program's text to machine code, with its task round it.
func timeCompiling(p program) (float64, error) {
	t, err := task.Named(p.slot)
	if err != nil {
		return 0, err
	}
	return fastest(func() error {
		p.text += "\n" // or else the task would remember it
		linked, err := t.Link(p.text, nil)
		if err == nil {
			_, err = linked.Code.MachineCode(-1)
		}
		return err
	})
}
