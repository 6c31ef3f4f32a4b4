// Package runnable tells what a gk text is, checks it, and gives the jobs that run it.
package runnable

import (
	"cmp"
	"errors"
	"strings"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/backbone"
	"geak/runtime/document"
	"geak/runtime/eval"
	"geak/runtime/operator"
	"geak/runtime/portfolio"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/nas"
	"geak/runtime/program"
	"geak/runtime/solve"
)

// Kind is what a text is.
type Kind string

// The kinds. Those of documents are their keywords.
const (
	Heuristic Kind = "heuristic"
	Mutator   Kind = "mutator"
	Operator  Kind = "operator"
	Portfolio Kind = portfolio.Kind
	Schema    Kind = "schema"
	Snapshot  Kind = "snapshot"
	Problem   Kind = custom.Kind
	Baseline  Kind = "baseline"
)

// Program is a text that passed its checks.
type Program struct {
	*program.Source
	Kind    Kind
	Slot    string             // of a heuristic, mutator or portfolio; the role of an operator
	Members []portfolio.Member // of a portfolio

	search *solve.Job // of a schema, snapshot or baseline
}

// Open loads and checks a PROGRAM or DOCUMENT argument. A slot that is not empty stands in for a
// program's decorator. Faults in the text are a *program.Refusal.
func Open(arg, slot string) (*Program, error) {
	source, err := program.Load(arg)
	if err != nil {
		return nil, err
	}
	p := &Program{Source: source, Slot: slot}
	if err := p.check(); err != nil {
		return nil, source.Explain(err)
	}
	return p, nil
}

// DeclaresProblem reports whether a file is meant as the document of a problem, valid or not.
func DeclaresProblem(path string) bool {
	source, err := program.Load(path)
	if err != nil {
		return false
	}
	file, err := syntax.Parse(source.Text)
	return err == nil && Kind(document.Kind(file)) == Problem
}

func (p *Program) check() (err error) {
	if p.Baseline != "" {
		p.Kind = Baseline
		p.search, err = solve.NewJob(p.Source, solve.Budget{})
		return err
	}
	file, err := syntax.Parse(p.Text)
	if err != nil {
		return err
	}
	switch p.Kind = Kind(document.Kind(file)); p.Kind {
	case "":
		return p.checkFunction(file)
	case Portfolio:
		return p.checkPortfolio(file)
	case Schema, Snapshot:
		p.Slot = ""
		p.search, err = solve.NewJob(p.Source, solve.Budget{})
		return err
	case Problem:
		_, err = custom.Parse(p.Text)
		return err
	}
	var r document.Reader
	for _, stmt := range r.Open(file) {
		r.Unknown(stmt, string(Portfolio), string(Schema), string(Snapshot), string(Problem))
	}
	return r.Sorted()
}

func (p *Program) checkFunction(file *syntax.File) error {
	def, stated := compile.Entry(file.Body)
	if def == nil {
		return fault(diag.Pos{Line: 1, Column: 1}, "no-function", "there is no function to run", "write a def; 'geak doc' lists the slots")
	}
	if p.Slot = cmp.Or(p.Slot, stated, evidentSlot(def)); p.Slot == "" {
		return fault(def.Pos, "no-slot", "nothing says which slot "+def.Name+" is for", slotAdvice(def))
	}
	slot := SlotNamed(p.Slot)
	if slot == nil {
		pos := def.Pos
		if len(def.Decorators) > 0 {
			pos = def.Decorators[0].Pos
		}
		return fault(pos, "unknown-slot", "there is no slot or role "+p.Slot, UnknownSlotAdvice(p.Slot))
	}
	var err error
	if p.Kind = Kind(slot.Decorator); p.Kind == Operator {
		_, err = compile.File(file, slot, compile.Options{})
	} else {
		_, err = backbone.CompileParsed(p.Text, file, p.Slot)
	}
	return err
}

func (p *Program) checkPortfolio(file *syntax.File) error {
	parsed, err := portfolio.FromFile(file, p.Text)
	if err == nil && !strings.HasPrefix(p.Name, program.Std) { // tests check the embedded ones
		_, err = portfolio.Check(p.Text)
	}
	if err != nil {
		return err
	}
	if p.Slot != "" && p.Slot != parsed.Slot {
		return errors.New(p.Name + " is a portfolio for " + parsed.Slot + ", not for " + p.Slot)
	}
	p.Slot, p.Members = parsed.Slot, parsed.Members
	return nil
}

func fault(pos diag.Pos, code, message, mend string) error {
	return diag.List{{Code: code, Pos: pos, Message: message, Mend: mend}}
}

// Problems are the kinds of instance that the program runs on, or nil if it may run on any.
func (p *Program) Problems() []string {
	switch {
	case p.search != nil:
		return p.search.Kinds()
	case p.Kind == Heuristic || p.Kind == Mutator || p.Kind == Portfolio:
		return []string{backbone.KindOf(p.Slot)}
	case p.Kind == Operator && SlotNamed(p.Slot) == nas.Slot():
		return []string{nas.Kind}
	}
	return nil
}

// Options are the settings of all kinds of job.
type Options struct {
	solve.Budget // only its Fuel binds a heuristic, mutator or operator
	Settings     backbone.Settings
	Print        bool // keep what heuristics and mutators print
}

// Jobs are one job, or one for each member of a portfolio. A problem has none.
func (p *Program) Jobs(opts Options) (jobs []eval.Job) {
	placed := func(source string) backbone.Program {
		return backbone.Program{Source: source, Slot: p.Slot, Fuel: opts.Fuel, Print: opts.Print}
	}
	switch p.Kind {
	case Heuristic:
		jobs = append(jobs, &backbone.Heuristic{Program: placed(p.Text), Settings: opts.Settings})
	case Mutator:
		jobs = append(jobs, &backbone.Mutator{Program: placed(p.Text)})
	case Operator:
		jobs = append(jobs, &operator.Job{Source: p.Text, Fuel: opts.Fuel})
	case Portfolio:
		for _, member := range p.Members {
			jobs = append(jobs, &backbone.Heuristic{Program: placed(member.Placed()), Settings: opts.Settings})
		}
	case Schema, Snapshot, Baseline:
		jobs = append(jobs, p.Search(opts.Budget))
	}
	return jobs
}

// Search is the job of a schema, snapshot or baseline, and nil for another kind.
func (p *Program) Search(budget solve.Budget) *solve.Job {
	if p.search == nil {
		return nil
	}
	search := *p.search
	search.Budget = budget
	return &search
}
