package main

import (
	"errors"
	"strconv"
	"strings"

	"geak/lang/diag"
	"geak/runtime/backbone"
	"geak/runtime/eval"
	"geak/runtime/operator"
	"geak/runtime/problem"
	"geak/runtime/program/runnable"
)

// evalLine is a resultLine with what only some kinds of program have.
type evalLine struct {
	resultLine
	CostBefore *float64     `json:"cost_before,omitempty"` // of an operator's start
	Member     string       `json:"member,omitempty"`      // the best of a portfolio
	Members    []memberLine `json:"members,omitempty"`
	*backbone.Mutant

	instance problem.Instance
	solution problem.Solution // in the instance's own numbering
}

type memberLine struct {
	Name   string      `json:"name"`
	Status eval.Status `json:"status"`
	Cost   *float64    `json:"cost,omitempty"`
}

// evalPrinter takes results in order, and makes one line of each run.
type evalPrinter struct {
	*evalCmd
	program *runnable.Program
	table   *evalTable
	errors  []error
	told    map[string]bool // the failures that were shown

	run  *evalLine // the best so far of a portfolio's members
	best *evalLine // of the current instance
}

func newEvalPrinter(c *evalCmd, p *runnable.Program) *evalPrinter {
	return &evalPrinter{evalCmd: c, program: p, table: &evalTable{seeds: c.Runs > 1}, told: map[string]bool{}}
}

func (p *evalPrinter) add(task eval.Task, member int, result eval.Result) {
	if result.Interrupted && result.Status != eval.OK {
		return
	}
	if result.Output != "" {
		notef("%s", strings.TrimSuffix(result.Output, "\n"))
	}
	if result.Status != eval.OK {
		p.tellFailure(task, result)
	}
	line := &evalLine{resultLine: newResultLine(task, result), instance: task.Instance, solution: result.Solution}
	if p.program.Kind == runnable.Portfolio {
		p.addMember(line, member)
		return
	}
	if result.Status == eval.OK {
		p.errors = append(p.errors, p.addDetail(line, result))
	}
	p.emit(line)
}

func (p *evalPrinter) addDetail(line *evalLine, result eval.Result) error {
	switch p.program.Kind {
	case runnable.Operator:
		trial, err := eval.DetailOf[operator.Trial](result)
		line.CostBefore = &trial.Before
		return err
	case runnable.Mutator:
		mutant, err := eval.DetailOf[backbone.Mutant](result)
		line.costFields, line.Mutant = costFields{}, &mutant
		return err
	}
	return nil
}

// addMember keeps the best member's line. The run's fuel is the most that any member used, so
// that --fuel with it repeats the run.
func (p *evalPrinter) addMember(line *evalLine, member int) {
	if p.run != nil && (p.run.instance != line.instance || p.run.Seed != line.Seed) { // Ctrl-C left it short
		p.endRun()
	}
	line.Member = p.program.Members[member].Name
	line.Members = []memberLine{{line.Member, line.Status, line.Cost}}
	if earlier := p.run; earlier == nil {
		p.run = line
	} else {
		members, fuel, seconds := append(earlier.Members, line.Members...), max(earlier.Fuel, line.Fuel), earlier.Seconds+line.Seconds
		if line.beats(earlier) {
			p.run = line
		}
		p.run.Members, p.run.Fuel, p.run.Seconds = members, fuel, seconds
	}
	if member == len(p.program.Members)-1 {
		p.endRun()
	}
}

func (p *evalPrinter) endRun() {
	if p.run != nil {
		p.emit(p.run)
		p.run = nil
	}
}

func (line *evalLine) beats(other *evalLine) bool {
	return line.Cost != nil && (other.Cost == nil || problem.Better(line.instance, *line.Cost, *other.Cost))
}

func (p *evalPrinter) emit(line *evalLine) {
	if p.JSON {
		p.errors = append(p.errors, printJSON(line))
	} else {
		p.table.add(line)
	}
	if p.best != nil && p.best.instance != line.instance {
		p.saveBest()
	}
	if line.Mutant != nil {
		name := line.instance.Name() + "-mutant-" + strconv.FormatUint(line.Seed, 10)
		p.errors = append(p.errors, p.saveInstance(line.Mutant.Instance(name, line.instance)))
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
func (p *evalPrinter) tellFailure(task eval.Task, result eval.Result) {
	p.errors = append(p.errors, errReported)
	key := strconv.Itoa(result.Line) + result.Error
	if p.told[key] {
		return
	}
	p.told[key] = true
	if result.Status == eval.OutOfFuel {
		result.Error += " (--fuel N sets the limit)"
	}
	lines := strings.Split(diag.PlainLines(p.program.Text), "\n")
	if result.Line < 1 || result.Line > len(lines) {
		notef("%s: %s on %s: %s", p.program.Name, result.Status, task.Instance.Name(), result.Error)
		return
	}
	notef("%s:%d: %s on %s: %s\n    %.200s", p.program.Name, result.Line, result.Status, task.Instance.Name(), result.Error,
		strings.TrimSpace(lines[result.Line-1]))
}

func (p *evalPrinter) finish() error {
	p.endRun()
	p.saveBest()
	return errors.Join(append(p.errors, p.table.print())...)
}
