package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"geak/runtime/problem"
	"geak/runtime/problem/files"
	"geak/runtime/report/svg"
)

// saveFlags is embedded in each command that can write solutions to files.
type saveFlags struct {
	Out string `short:"o" placeholder:"DIR" help:"Write each instance's best solution to DIR, in its problem's standard form."`
	SVG string `name:"svg" placeholder:"DIR" help:"Draw each instance's best tour, routes or schedule in DIR."`

	stems map[string]bool // those in use, in lower case
}

// makeFolders lets a folder that cannot be made fail the command before the work is done.
func (f *saveFlags) makeFolders() error {
	for _, dir := range []string{f.Out, f.SVG} {
		if dir == "" {
			continue
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	return nil
}

// save writes an instance's files. Call it once for each instance.
func (f *saveFlags) save(inst problem.Instance, solution problem.Solution) error {
	stem := f.newStem(inst.Name())
	return errors.Join(f.saveSolution(stem, inst, solution), f.savePicture(stem, inst, solution))
}

// saveSolution passes over the files that it may not replace, such as a published optimum.
func (f *saveFlags) saveSolution(stem string, inst problem.Instance, solution problem.Solution) error {
	if f.Out == "" {
		return nil
	}
	text, ext, err := files.FormatSolution(inst, solution)
	if err != nil {
		return err
	}
	usual := filepath.Join(f.Out, stem+ext)
	path := usual
	for !mayReplace(path, text, inst, solution) {
		path = filepath.Join(f.Out, f.newStem(stem)+ext)
	}
	if path != usual {
		notef("geak: note: %s is kept, since the new solution does not improve on it; that goes to %s", usual, path)
	}
	return os.WriteFile(path, text, 0o666)
}

// mayReplace reports whether a path holds nothing, the very text, or a worse solution of the instance.
func mayReplace(path string, text []byte, inst problem.Instance, solution problem.Solution) bool {
	if old, err := os.ReadFile(path); err != nil || len(old) == 0 || bytes.Equal(old, text) {
		return true // writing reports a path that cannot be used
	}
	claim, err := files.ReadSolution(inst, path)
	if err != nil {
		return false
	}
	old, err := inst.Cost(claim.Solution)
	cost, _ := inst.Cost(solution) // it was formatted, so it is valid
	return err == nil && claim.Agrees(old) && problem.Better(inst, cost, old)
}

func (f *saveFlags) savePicture(stem string, inst problem.Instance, solution problem.Solution) error {
	if f.SVG == "" || !svg.Draws(inst) {
		return nil
	}
	text, err := svg.Solution(inst, solution)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(f.SVG, stem+".svg"), text, 0o666)
}

// saveInstance writes what a mutator has made.
func (f *saveFlags) saveInstance(inst problem.Instance) error {
	if f.Out == "" {
		return nil
	}
	text, ext, err := files.FormatInstance(inst)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(f.Out, f.newStem(inst.Name())+ext), text, 0o666)
}

// newStem makes of a name a file name that any system takes, and that no earlier instance has.
func (f *saveFlags) newStem(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.TrimLeft(name, ".")) // a leading dot would hide the file
	stem := name
	for n := 2; f.stems[strings.ToLower(stem)]; n++ {
		stem = name + "-" + strconv.Itoa(n)
	}
	if f.stems == nil {
		f.stems = map[string]bool{}
	}
	f.stems[strings.ToLower(stem)] = true
	return stem
}
