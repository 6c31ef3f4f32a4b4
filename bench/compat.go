package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"geak/runtime/report/table"
)

// compatSize is small, since a program's language does not depend on the instance.
const compatSize = 30

type compatCmd struct {
	pythonFlags
	corpusFlags
	Count   int    `default:"200" help:"Programs of each repository and slot."`
	Cache   string `help:"A file that keeps CPython's results between runs."`
	Verbose bool   `short:"v" help:"Name each program that fails or differs."`
}

// share is a count out of a total.
type share struct{ count, total int }

func (s *share) add(counts bool) {
	if s.total++; counts {
		s.count++
	}
}

func (s share) String() string {
	if s.total == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d = %.1f%%", s.count, s.total, 100*float64(s.count)/float64(s.total))
}

type tally struct {
	origin                        string
	python, runs, costs, matrices share
}

func (c *compatCmd) Run(w workspace) error {
	programs, sampleErr := c.sample(c.Count)
	sets, err := w.generate(compatSize, 1)
	if err = errors.Join(sampleErr, err); err != nil {
		return err
	}
	values, err := c.pythonValues(programs, sets)
	if err != nil {
		return err
	}
	var tallies []*tally
	for _, p := range programs {
		if len(tallies) == 0 || tallies[len(tallies)-1].origin != p.origin {
			tallies = append(tallies, &tally{origin: p.origin})
		}
		if fault := tallies[len(tallies)-1].add(p, values[p.name()], sets.of(p)); fault != "" && c.Verbose {
			fmt.Printf("%s: %s\n", p.path, fault)
		}
	}
	t := table.New("repository", "run under CPython", "of those, under geak", "same greedy cost", "same matrix")
	for _, row := range tallies {
		t.Add(table.Text(row.origin), table.Text(row.python.String()), table.Text(row.runs.String()),
			table.Text(row.costs.String()), table.Text(row.matrices.String()))
	}
	return t.Write(os.Stdout, table.Markdown)
}

// add counts a program, given CPython's value for each form of its candidates that works.
func (t *tally) add(p program, values []float64, set instances) (fault string) {
	if t.python.add(len(values) > 0); len(values) == 0 {
		return ""
	}
	got := runGeak(p, set.all)
	if t.runs.add(got.Error == ""); got.Error != "" || !p.deterministic() {
		return got.Error
	}
	same := slices.ContainsFunc(values, func(want float64) bool { return sameValue(got.Value, want) })
	if p.greedy() {
		t.costs.add(same)
	} else {
		t.matrices.add(same)
	}
	if !same {
		return fmt.Sprintf("gives %v, and CPython %v", got.Value, values)
	}
	return ""
}

func (c *compatCmd) pythonValues(programs []program, sets instanceSets) (map[string][]float64, error) {
	values := map[string][]float64{}
	if text, err := os.ReadFile(c.Cache); !errors.Is(err, fs.ErrNotExist) {
		if err = errors.Join(err, json.Unmarshal(text, &values)); err != nil {
			return nil, err
		}
	}
	err := c.with(func(peer *python) error {
		for _, p := range programs {
			if _, known := values[p.name()]; known {
				continue
			}
			values[p.name()] = nil
			for _, nodes := range p.nodeForms() {
				answer, err := peer.ask(request{Program: p.path, Slot: p.slot, Instances: sets.of(p).paths, Nodes: nodes, Timeout: 3})
				if err != nil {
					return err
				}
				if answer.Error == "" {
					values[p.name()] = append(values[p.name()], answer.Value)
				}
			}
		}
		return nil
	})
	if err != nil || c.Cache == "" {
		return values, err
	}
	text, err := json.Marshal(values)
	return values, errors.Join(err, os.WriteFile(c.Cache, text, 0o644))
}
