package main

import (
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
	var failures []error
	write := func(dir, name string, text []byte, err error) {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), text, 0o666)
		}
		failures = append(failures, err)
	}
	stem := f.newStem(inst.Name())
	if f.Out != "" {
		text, ext, err := files.FormatSolution(inst, solution)
		write(f.Out, stem+ext, text, err)
	}
	if f.SVG != "" && svg.Draws(inst) {
		text, err := svg.Solution(inst, solution)
		write(f.SVG, stem+".svg", text, err)
	}
	return errors.Join(failures...)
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
