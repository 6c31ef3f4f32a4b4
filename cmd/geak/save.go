package main

import (
	"bytes"
	"errors"
	"os"
	"strings"

	"geak/runtime/output"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/files"
	"geak/runtime/report"
)

// saveFlags is embedded in each command that can write solutions to files.
type saveFlags struct {
	Out string `short:"o" placeholder:"DIR" help:"Write each instance's best solution to DIR, in its problem's standard form."`
	SVG string `name:"svg" placeholder:"DIR" help:"Draw each instance's best tour, routes or schedule in DIR."`

	out, pictures output.Folder
	inWords       bool // a solution of a problem in gk gets a table and a description too
}

// makeFolders lets a folder that cannot be made fail the command before the work is done.
func (f *saveFlags) makeFolders() error {
	f.out, f.pictures = output.Folder{Dir: f.Out, Notify: notice}, output.Folder{Dir: f.SVG, Notify: notice}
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
	return errors.Join(f.saveSolution(inst, solution), f.savePicture(inst, solution))
}

// saveSolution replaces only a worse solution of the instance that is laid out byte for byte as geak would.
// The standard formats have no room for a seal.
func (f *saveFlags) saveSolution(inst problem.Instance, solution problem.Solution) error {
	if f.Out == "" {
		return nil
	}
	text, ext, err := files.FormatSolution(inst, solution)
	if err != nil {
		return err
	}
	var replaced problem.Solution
	improvesOn := func(path string, old []byte) bool {
		claim, err := files.ReadSolution(inst, path)
		if err != nil {
			return false
		}
		own, _, err := files.FormatSolution(inst, claim.Solution)
		if err != nil || !bytes.Equal(own, old) {
			return false
		}
		oldCost, _ := inst.Cost(claim.Solution) // both were formatted, so they are valid
		cost, _ := inst.Cost(solution)
		if !problem.Better(inst, cost, oldCost) {
			return false
		}
		replaced = claim.Solution
		return true
	}
	path, err := f.out.Save(inst.Name(), ext, output.File{Content: text, Supersedes: improvesOn})
	if own := custom.Of(inst); own != nil && err == nil && f.inWords {
		return saveInWords(own, strings.TrimSuffix(path, ext), solution, replaced)
	}
	return err
}

// saveInWords writes a solution's table and description beside its file. Each replaces only what the solution
// that was in that file before gave.
func saveInWords(inst *custom.Instance, stem string, solution, replaced problem.Solution) (err error) {
	for ending, write := range map[string]func(problem.Solution) ([]byte, error){".solution.csv": inst.Tabulate, ".solution.txt": inst.Description} {
		content, failure := write(solution)
		if len(content) > 0 && failure == nil {
			failure = output.File{Content: content, Supersedes: func(_ string, old []byte) bool {
				before, _ := write(replaced) // nothing, if there was none
				return bytes.Equal(old, before)
			}}.Write(stem + ending)
		}
		if errors.Is(failure, output.ErrKept) {
			notef("geak: note: %v", failure)
		} else {
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (f *saveFlags) savePicture(inst problem.Instance, solution problem.Solution) error {
	if f.SVG == "" {
		return nil
	}
	text, err := report.Solution(inst, solution)
	if text != nil {
		_, err = f.pictures.Save(inst.Name(), ".svg", output.Markup("picture", text))
	}
	return err
}

// saveInstance writes what a mutator has made.
func (f *saveFlags) saveInstance(inst problem.Instance) error {
	if f.Out == "" {
		return nil
	}
	text, ext, err := files.FormatInstance(inst)
	if err == nil {
		_, err = f.out.Save(inst.Name(), ext, output.Instance("mutant", text))
	}
	return err
}
