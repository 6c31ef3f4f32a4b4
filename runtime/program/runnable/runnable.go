// Package runnable tells what a gk text is, checks it, and gives the jobs that run it.
package runnable

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/eval"
	"geak/runtime/operator"
	"geak/runtime/portfolio"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/nas"
	"geak/runtime/program"
	"geak/runtime/solve"
	"geak/runtime/synth/builtin/grammar"
	"geak/runtime/task"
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
	Task      Kind = task.Kind
	Baseline  Kind = "baseline"
)

// Program is a text that passed its checks.
type Program struct {
	*program.Source
	Kind    Kind
	Slot    string             // the task of a heuristic or portfolio; a mutator's slot; an operator's role
	Members []portfolio.Member // of a portfolio
	// Task is what a heuristic, a portfolio or a task runs in; a mutator has one if it came by its task.
	Task       *task.Task
	TaskSource *program.Source // the Task's document

	search *solve.Job // of a schema, snapshot or baseline
}

// Open loads and checks a PROGRAM or DOCUMENT argument. A slot that is not empty stands in for a
// program's decorator, and may be a task's file. Faults in the text are a *program.Refusal.
func Open(arg, slot string) (*Program, error) {
	source, err := program.Load(arg)
	if err != nil {
		if slices.Contains(task.Names(), arg) {
			return OpenTask(arg)
		}
		return nil, err
	}
	var in *Program
	if task.IsPath(slot) {
		if in, err = OpenTask(slot); err != nil {
			return nil, err
		}
	}
	return Check(source, slot, in)
}

// Check is Open for a text that is at hand. The program runs in the task of in, if that is not nil, and
// otherwise a slot that is not empty stands in for its decorator.
func Check(source *program.Source, slot string, in *Program) (*Program, error) {
	p := &Program{Source: source, Slot: slot}
	if in != nil {
		p.Slot, p.Task, p.TaskSource = in.Slot, in.Task, in.TaskSource
	}
	if err := p.check(); err != nil {
		return nil, source.Explain(err)
	}
	return p, nil
}

// OpenTask gives the task of a TASK argument, a name or a file, as a program that runs its seeds.
func OpenTask(arg string) (p *Program, err error) {
	p = &Program{Source: &program.Source{Name: arg}, Kind: Task}
	if task.IsPath(arg) {
		if p.Source, err = program.Load(arg); err == nil {
			p.Task, err = task.Parse(p.Text)
			err = p.Explain(err)
		}
	} else if p.Task, err = task.Named(arg); err == nil {
		p.Text = p.Task.Text
	}
	if err != nil {
		return nil, err
	}
	p.Slot, p.TaskSource = p.Task.Name, p.Source
	return p, nil
}

// TaskFolder is where the paths in the task's document start from.
func (p *Program) TaskFolder() string { return filepath.Dir(p.TaskSource.Name) }

// runIn makes a task that a program names, or that its document holds, the one that it runs in.
func (p *Program) runIn(t *task.Task) {
	p.Slot, p.Task, p.TaskSource = t.Name, t, &program.Source{Name: t.Name, Text: t.Text}
	if t.Text == p.Text {
		p.TaskSource = p.Source
	}
}

// IsTask reports whether an argument is a task's name, or a file that is meant as a task, valid or not.
func IsTask(arg string) bool {
	if strings.EqualFold(filepath.Ext(arg), ".gk") {
		return document.Kind(outline(arg)) == task.Kind
	}
	return slices.Contains(task.Names(), arg)
}

// DeclaresProblem reports whether a file is meant as the document of a problem, valid or not.
func DeclaresProblem(path string) bool { return document.Declares(outline(path), custom.Kind) }

// outline parses a file, and takes one that cannot be read or parsed as empty.
func outline(path string) *syntax.File {
	if source, err := program.Load(path); err == nil {
		if file, err := syntax.Parse(source.Text); err == nil {
			return file
		}
	}
	return &syntax.File{}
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
		p.Slot, p.Task = "", nil
		p.search, err = solve.NewJob(p.Source, solve.Budget{})
		return err
	case Task:
		return p.checkTask()
	case Problem:
		p.Task = nil
		_, err = custom.Parse(p.Text)
		return err
	}
	var r document.Reader
	for _, stmt := range r.Open(file) {
		r.Unknown(stmt, string(Task), string(Portfolio), string(Schema), string(Snapshot), string(Problem))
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
	if t, err := task.NamedToRun(p.Slot); err == nil && p.Task == nil {
		p.runIn(t)
	}
	var slot *compile.Slot
	if p.Task == nil {
		slot = SlotNamed(p.Slot)
	}
	switch {
	case p.Task != nil && task.MutatedKind(stated) == p.Task.Problem.Kind && task.MutatorSlot(p.Task.Problem) != nil:
		slot, p.Slot = task.MutatorSlot(p.Task.Problem), stated
	case p.Task != nil:
		p.Kind = Heuristic
		_, err := p.Task.Link(p.Text, file)
		return err
	case slot == nil:
		pos := def.Pos
		if len(def.Decorators) > 0 {
			pos = def.Decorators[0].Pos
		}
		return fault(pos, "unknown-slot", "there is no task, slot or role "+p.Slot, UnknownSlotAdvice(p.Slot))
	}
	p.Kind = Kind(slot.Decorator)
	_, err := compile.File(file, slot, compile.Options{})
	return err
}

func (p *Program) checkTask() error {
	t, err := task.Parse(p.Text)
	if err != nil {
		return err
	}
	if p.Slot != "" && p.Slot != t.Name {
		return errors.New(p.Name + " is the task " + t.Name + ", not a program for " + p.Slot)
	}
	p.runIn(t)
	if _, err := grammar.Parse(t.Blocks); err != nil {
		return t.BlockFault(err)
	}
	return nil
}

func (p *Program) checkPortfolio(file *syntax.File) error {
	parsed, err := portfolio.FromFile(file, p.Text)
	if err != nil {
		return err
	}
	if p.Slot != "" && p.Slot != parsed.Slot {
		return errors.New(p.Name + " is a portfolio for " + parsed.Slot + ", not for " + p.Slot)
	}
	if p.Members = parsed.Members; p.Task == nil {
		t, err := parsed.Task()
		if err != nil {
			return err
		}
		p.runIn(t)
	}
	if strings.HasPrefix(p.Name, program.Std) && p.Task.Standard { // tests check the embedded ones
		return nil
	}
	return parsed.CheckFor(p.Task)
}

func fault(pos diag.Pos, code, message, mend string) error {
	return diag.List{{Code: code, Pos: pos, Message: message, Mend: mend}}
}

// Problems are the kinds of instance that the program runs on, or nil if it may run on any.
func (p *Program) Problems() []string {
	switch {
	case p.search != nil:
		return p.search.Kinds()
	case p.Task != nil:
		return []string{p.Task.Problem.Kind}
	case p.Kind == Mutator:
		return []string{task.MutatedKind(p.Slot)}
	case p.Kind == Operator && SlotNamed(p.Slot) == nas.Slot():
		return []string{nas.Kind}
	}
	return nil
}

// Options are the settings of all kinds of job.
type Options struct {
	solve.Budget // only its Fuel binds a heuristic, mutator or operator
	Settings     task.Settings
	Profile      bool // see task.Solve
	Print        bool // keep what heuristics and mutators print
}

// Jobs are one job, or one for each member of a portfolio. A problem has none.
func (p *Program) Jobs(opts Options) (jobs []eval.Job) {
	solveBy := func(source string) eval.Job {
		return &task.Solve{Ref: p.Task.Ref(), Source: source, Fuel: opts.Fuel, Print: opts.Print, Settings: opts.Settings, Profile: opts.Profile}
	}
	switch p.Kind {
	case Task:
		jobs = append(jobs, solveBy(""))
	case Heuristic:
		jobs = append(jobs, solveBy(p.Text))
	case Mutator:
		jobs = append(jobs, &task.Mutate{Source: p.Text, Fuel: opts.Fuel, Print: opts.Print})
	case Operator:
		jobs = append(jobs, &operator.Job{Source: p.Text, Fuel: opts.Fuel})
	case Portfolio:
		for _, member := range p.Members {
			jobs = append(jobs, solveBy(member.Placed()))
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
