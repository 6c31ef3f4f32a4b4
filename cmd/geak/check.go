package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"geak/lang/diag"
	"geak/runtime/problem"
	"geak/runtime/problem/files"
	"geak/runtime/problem/load"
	"geak/runtime/program"
	"geak/runtime/program/runnable"
)

type checkCmd struct {
	Files []string `arg:"" name:"file" help:"Programs and documents (.gk, .py, std:NAME), instances, and folders of either."`
	slotFlag
	commonFlags
	instanceFlags
}

// checkLine is what check finds of one argument.
type checkLine struct {
	File        string            `json:"file"`
	OK          bool              `json:"ok"`
	Diagnostics []diagnosticLine  `json:"diagnostics"`
	Notes       []string          `json:"notes,omitempty"`
	Kind        string            `json:"kind,omitempty"`
	Slot        string            `json:"slot,omitempty"`
	Instances   []instanceSummary `json:"instances,omitempty"`
}

type diagnosticLine struct {
	Code    string `json:"code"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Mend    string `json:"mend,omitempty"`
}

type instanceSummary struct {
	Name      string   `json:"instance"`
	Problem   string   `json:"problem"`
	Size      int      `json:"size"`
	Distances string   `json:"distances,omitempty"`
	BestKnown *float64 `json:"best_known,omitempty"`
	Content   string   `json:"content"`
}

func (c *checkCmd) Run(ctx context.Context) error {
	if err := c.checkSlot(); err != nil {
		return err
	}
	defer exitOnInterrupt(ctx)()
	var failed error
	for _, arg := range withPrograms(c.Files) {
		line := checkLine{File: arg}
		err := c.check(&line)
		if line.OK, line.Diagnostics = err == nil, diagnosticsOf(arg, err); err != nil {
			failed = errReported
		}
		if !c.JSON {
			line.print(err)
		} else if err := printJSON(line); err != nil {
			return err
		}
	}
	return failed
}

// withPrograms puts the programs that a folder holds in its place. A folder without any is one of instances.
func withPrograms(args []string) (expanded []string) {
	for _, arg := range args {
		before := len(expanded)
		_ = filepath.WalkDir(arg, func(path string, entry fs.DirEntry, err error) error { // check reports what cannot be read
			if err == nil && !entry.IsDir() && hasProgramName(path) {
				expanded = append(expanded, path)
			}
			return nil
		})
		if len(expanded) == before {
			expanded = append(expanded, arg)
		}
	}
	return expanded
}

func hasProgramName(path string) bool { return files.Ext(path) == ".gk" || files.Ext(path) == ".py" }

func (c *checkCmd) check(line *checkLine) error {
	if isProgram(line.File) {
		p, err := runnable.Open(line.File, c.As)
		if err == nil {
			line.Kind, line.Slot = string(p.Kind), p.Slot
		}
		return err
	}
	opts := c.loadOptions(load.Options{Seed: c.Seed, FixedEdges: true})
	opts.Note = func(note *load.Error) { line.Notes = append(line.Notes, note.Error()) }
	instances, err := load.Instances([]string{line.File}, opts)
	for _, inst := range instances {
		line.Instances = append(line.Instances, summarise(inst))
	}
	return err
}

// isProgram goes by the name or, for a file of another name, by whether it defines a function.
func isProgram(arg string) bool {
	if hasProgramName(arg) || strings.HasPrefix(arg, program.Std) {
		return true
	}
	info, err := os.Stat(arg)
	return err == nil && info.Mode().IsRegular() && slices.Contains(strings.Fields(files.Head(arg)), "def")
}

func summarise(inst problem.Instance) instanceSummary {
	s := instanceSummary{Name: inst.Name(), Problem: inst.Kind(), Size: inst.Size(), Content: load.Fingerprint(inst)}
	if metric := problem.MetricOf(inst); metric != nil {
		s.Distances = files.RuleName(metric.Rule())
	}
	if best, known := inst.BestKnown(); known {
		s.BestKnown = &best
	}
	return s
}

func diagnosticsOf(arg string, err error) []diagnosticLine {
	lines := []diagnosticLine{}
	if faults, ok := errors.AsType[diag.List](err); ok {
		for _, d := range faults {
			lines = append(lines, diagnosticLine{d.Code, d.Pos.Line, d.Pos.Column, d.Message, d.Mend})
		}
		return lines
	}
	for _, err := range unjoin(err) {
		line := diagnosticLine{Code: "refused", Line: 1, Column: 1, Message: strings.TrimPrefix(err.Error(), arg+": ")}
		if fault, ok := errors.AsType[*files.Error](err); ok {
			line.Code, line.Line = "invalid-file", max(1, fault.Line)
		}
		lines = append(lines, line)
	}
	return lines
}

func (line *checkLine) print(err error) {
	for _, note := range line.Notes {
		notef("geak: note: %s", note)
	}
	for _, s := range line.Instances {
		text := fmt.Sprintf("%s: ok: %s %s, size %d", line.File, s.Problem, s.Name, s.Size)
		if s.Distances != "" {
			text += ", " + s.Distances
		}
		if s.BestKnown != nil {
			text += ", best known " + optional(s.BestKnown).String()
		}
		printf("%s", diag.Printable(text))
	}
	switch {
	case err != nil:
		printError(err)
	case line.Slot != "":
		printf("%s: ok: %s for %s", line.File, line.Kind, line.Slot)
	case line.Kind != "":
		printf("%s: ok: %s", line.File, line.Kind)
	}
}
