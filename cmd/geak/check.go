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
	"geak/runtime/problem/custom"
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

// checkLine is what check finds of one file.
type checkLine struct {
	File        string            `json:"file"`
	OK          bool              `json:"ok"`
	Diagnostics []diagnosticLine  `json:"diagnostics"`
	Notes       []string          `json:"notes,omitempty"`
	Kind        string            `json:"kind,omitempty"`
	Slot        string            `json:"slot,omitempty"`
	Instances   []instanceSummary `json:"instances,omitempty"`

	err error
}

type diagnosticLine struct {
	Code    string `json:"code"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Mend    string `json:"mend,omitempty"`
}

func (c *checkCmd) Run(ctx context.Context) error {
	if err := c.checkSlot(); err != nil {
		return err
	}
	defer exitOnInterrupt(ctx)()
	var failed error
	for _, arg := range c.Files {
		for _, line := range c.check(ctx, arg) {
			if line.OK, line.Diagnostics = line.err == nil, diagnosticsOf(line.File, line.err); !line.OK {
				failed = errReported
			}
			if !c.JSON {
				line.print()
			} else if err := printJSON(line); err != nil {
				return err
			}
		}
	}
	return failed
}

// check gives a line for each file that an argument stands for.
func (c *checkCmd) check(ctx context.Context, arg string) (lines []checkLine) {
	if isProgram(arg) {
		return []checkLine{c.checkProgram(ctx, arg)}
	}
	for _, path := range programsIn(arg) {
		lines = append(lines, c.checkProgram(ctx, path))
	}
	hasPrograms := len(lines) > 0
	return append(lines, slices.DeleteFunc(c.checkInstances(arg), func(line checkLine) bool {
		return hasPrograms && line.File == arg // a folder of programs need hold no instance
	})...)
}

// withPrograms puts the programs that a folder holds in its place.
func withPrograms(args []string) (expanded []string) {
	for _, arg := range args {
		if paths := programsIn(arg); paths != nil {
			expanded = append(expanded, paths...)
		} else {
			expanded = append(expanded, arg)
		}
	}
	return expanded
}

func programsIn(folder string) (paths []string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // the caller reports what cannot be read
		if err == nil && !entry.IsDir() && hasProgramName(path) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func hasProgramName(path string) bool { return files.Ext(path) == ".gk" || files.Ext(path) == ".py" }

func (c *checkCmd) checkProgram(ctx context.Context, path string) checkLine {
	p, err := runnable.Open(path, c.As)
	switch {
	case err != nil:
	case p.Kind == runnable.Task:
		err = c.tryTask(ctx, p)
	case p.Kind == runnable.Problem:
		own, _ := custom.Parse(p.Text) // Open has checked it
		err = p.Explain(own.TryGenerator())
	}
	if err != nil {
		return checkLine{File: path, err: err}
	}
	return checkLine{File: path, Kind: string(p.Kind), Slot: p.Slot}
}

// tryTask runs a task's seeds on one of its instances, if it has any.
func (c *checkCmd) tryTask(ctx context.Context, p *runnable.Program) error {
	sample, err := p.Task.Sample(nil)
	if err != nil {
		return p.Explain(err)
	}
	if c.quiet = true; sample == nil {
		instances, err := c.instances(ctx, p.Task.Training(p.TaskFolder()), load.Options{Kinds: p.Problems(), Formats: []load.Format{formatFor(p.Task)}})
		if len(instances) == 0 || err != nil {
			return err
		}
		sample = instances[0]
	}
	return tryTask(ctx, p, nil, c.commonFlags, sample)
}

// isProgram goes by the name or, for a file of another name, by whether it defines a function.
func isProgram(arg string) bool {
	if hasProgramName(arg) || strings.HasPrefix(arg, program.Std) {
		return true
	}
	info, err := os.Stat(arg)
	return err == nil && info.Mode().IsRegular() && slices.Contains(strings.Fields(files.Head(arg)), "def")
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

func (line *checkLine) print() {
	for _, note := range line.Notes {
		notef("geak: note: %s", note)
	}
	for _, s := range line.Instances {
		text := fmt.Sprintf("%s: ok: %s %s, size %d", line.File, s.Problem, s.Name, s.Size)
		if s.Distances != "" {
			text += ", " + s.Distances
		}
		if s.BestKnown != nil {
			text += ", " + referenceName(s.bounded) + " " + optional(s.BestKnown).String()
		}
		printf("%s", diag.Printable(text))
	}
	switch {
	case line.err != nil:
		printError(line.err)
	case line.Kind == string(runnable.Task):
		printf("%s: ok: task %s", line.File, line.Slot)
	case line.Slot != "":
		printf("%s: ok: %s for %s", line.File, line.Kind, line.Slot)
	case line.Kind != "":
		printf("%s: ok: %s", line.File, line.Kind)
	}
}
