package main

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"geak/lang/diag"
	"geak/runtime/eval"
	"geak/runtime/program/runnable"
)

// evalPrinter takes results in order, and shows and saves them.
type evalPrinter struct {
	*evalCmd
	program    *runnable.Program
	table      *evalTable
	errors     []error
	told       map[string]bool // the failures that were shown
	profile    fuelProfile
	taskFailed bool // so nothing more is run or shown

	lines evalLines
	best  *evalLine // of the current instance
}

func newEvalPrinter(c *evalCmd, p *runnable.Program) *evalPrinter {
	printer := &evalPrinter{evalCmd: c, program: p, table: &evalTable{seeds: c.Runs > 1}, told: map[string]bool{}, profile: fuelProfile{}}
	printer.lines = evalLines{program: p, profile: c.Profile, emit: printer.emit}
	return printer
}

func (p *evalPrinter) add(job eval.Task, member int, result eval.Result) {
	if result.Interrupted && result.Status != eval.OK || p.taskFailed {
		return
	}
	if result.Output != "" {
		notef("%s", strings.TrimSuffix(result.Output, "\n"))
	}
	if result.Status != eval.OK {
		p.tellFailure(job, result)
	}
	p.taskFailed = result.Status == eval.TaskError
	p.errors = append(p.errors, p.lines.add(job, member, result))
}

func (p *evalPrinter) emit(line *evalLine) {
	if p.profile.add(line.Profile); p.JSON {
		text, err := line.encode()
		p.errors = append(p.errors, cmp.Or(err, printJSON(text)))
	} else {
		p.table.add(line)
	}
	if p.best != nil && p.best.instance != line.instance {
		p.saveBest()
	}
	if line.mutant != nil {
		name := line.instance.Name() + "-mutant-" + strconv.FormatUint(line.Seed, 10)
		made, err := line.mutant.Instance(name, line.instance)
		if err == nil {
			err = p.saveInstance(made)
		}
		p.errors = append(p.errors, err)
	} else if line.Cost != nil && (p.best == nil || line.beats(p.best)) {
		p.best = line
	}
}

func (p *evalPrinter) saveBest() {
	if p.best != nil {
		p.errors = append(p.errors, p.save(p.best.instance, p.best.solution))
		p.best = nil
	}
}

// tellFailure shows each distinct failure once, with its line of source.
func (p *evalPrinter) tellFailure(job eval.Task, result eval.Result) {
	p.errors = append(p.errors, errReported)
	key := strconv.Itoa(result.Line) + result.Error
	if p.told[key] {
		return
	}
	p.told[key] = true
	if result.Status == eval.OutOfFuel || strings.Contains(result.Error, "out of fuel") {
		result.Error += " (--fuel N sets the limit)"
	}
	if p.program.Kind == runnable.Task && result.Line == 0 { // the problem has refused the solution
		result.Line = p.program.Task.Failure(job.Instance, result)[0].Pos.Line
	}
	source := p.program.Source
	if result.InTask && p.program.Task != nil {
		source = p.program.TaskSource
	}
	lines := strings.Split(diag.PlainLines(source.Text), "\n")
	if result.Line < 1 || result.Line > len(lines) {
		notef("%s: %s on %s: %s", source.Name, result.Status, job.Instance.Name(), result.Error)
		return
	}
	notef("%s:%d: %s on %s: %s\n    %.200s", source.Name, result.Line, result.Status, job.Instance.Name(), result.Error,
		strings.TrimSpace(lines[result.Line-1]))
}

func (p *evalPrinter) finish() error {
	p.lines.endRun()
	p.saveBest()
	p.errors = append(p.errors, p.table.print())
	if !p.JSON {
		p.errors = append(p.errors, p.profile.print(p.program.Text))
	}
	return errors.Join(p.errors...)
}
