package main

import (
	"geak/runtime/problem"
	"geak/runtime/problem/load"
	"geak/runtime/program/runnable"
	"geak/runtime/task"
)

type instanceSummary struct {
	Name      string   `json:"instance"`
	Problem   string   `json:"problem"`
	Size      int      `json:"size"`
	Distances string   `json:"distances,omitempty"`
	BestKnown *float64 `json:"best_known,omitempty"`
	Content   string   `json:"content"`

	bounded bool
}

func (c *checkCmd) checkInstances(arg string) (lines []checkLine) {
	var notes []string
	opts := load.Options{Seed: c.Seed, FixedEdges: true}
	if task.IsPath(c.As) || runnable.IsTask(c.As) {
		p, err := runnable.OpenTask(c.As)
		if err != nil {
			return []checkLine{{File: c.As, err: err}}
		}
		opts.Kinds, opts.Formats = p.Problems(), []load.Format{formatFor(p.Task)}
	}
	opts = c.loadOptions(opts)
	opts.Note = func(note *load.Error) { notes = append(notes, note.Error()) }
	opts.Each = func(path string, instances []problem.Instance, err error) {
		line := checkLine{File: path, Notes: notes, err: err}
		for _, inst := range instances {
			line.Instances = append(line.Instances, summarise(inst))
		}
		lines, notes = append(lines, line), nil
	}
	_, _ = load.Instances([]string{arg}, opts) // Each has heard all
	return lines
}

func summarise(inst problem.Instance) instanceSummary {
	s := instanceSummary{Name: inst.Name(), Problem: inst.Kind(), Size: inst.Size(), Content: load.Fingerprint(inst)}
	s.Distances = load.DistancesOf(inst)
	if best, known := inst.BestKnown(); known {
		s.BestKnown, s.bounded = &best, isBounded(inst)
	}
	return s
}
