package graph

import (
	"errors"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/binding"
	"geak/runtime/graph/snapshot"
	"geak/runtime/operator"
	"geak/runtime/problem"
)

// Executor is a snapshot that is ready to run. Any number of goroutines may use it at once.
type Executor struct {
	Snapshot *snapshot.Snapshot

	programs  []*compile.Program // by operator
	operators [][]int            // by role
	exits     []exits            // by role, counted from snapshot.Start
	odds      []snapshot.Odds    // by edge
	rules     [snapshot.DoAccept + 1][]int
}

// exits are the edges that leave a role, by the phase that they lead to.
type exits [snapshot.Explore + 1][]int

// Slot is what the operators of a schema are compiled for.
func Slot(schema *snapshot.Schema) *compile.Slot {
	switch schema.Solutions {
	case snapshot.Architectures:
		return operator.Architectures()
	case snapshot.AnySolutions:
		return operator.BlackBox()
	}
	return operator.Slot()
}

// Compile compiles a snapshot's operators. Its error is a diag.List. The snapshot must not
// change afterwards.
func Compile(s *snapshot.Snapshot) (*Executor, error) { return newExecutor(s, nil) }

// With is Compile for a snapshot with the same scope, which reuses the programs of the operators
// that the two have in common.
func (x *Executor) With(s *snapshot.Snapshot) (*Executor, error) {
	compiled := map[*syntax.Stmt]*compile.Program{}
	for i, op := range x.Snapshot.Operators {
		compiled[op.Def] = x.programs[i]
	}
	return newExecutor(s, compiled)
}

func newExecutor(s *snapshot.Snapshot, compiled map[*syntax.Stmt]*compile.Program) (*Executor, error) {
	roles := s.Schema.Roles
	x := &Executor{Snapshot: s, operators: make([][]int, len(roles)), exits: make([]exits, len(roles)+1)}
	var faults diag.List
	for i, op := range s.Operators {
		program := compiled[op.Def]
		if program == nil {
			var err error
			program, err = compile.Def(s.Scope, op.Def, SlotWithData(s), compile.Options{})
			list, _ := errors.AsType[diag.List](err)
			faults = append(faults, list...)
		}
		x.programs, x.operators[op.Role] = append(x.programs, program), append(x.operators[op.Role], i)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	for i, e := range s.Edges {
		x.odds = append(x.odds, s.Odds(i))
		if phase := roles[e.To].Phase; phase == snapshot.Restart || !s.Schema.Forbids(e.From, e.To) {
			from := x.exitsOf(e.From)
			from[phase] = append(from[phase], i)
		}
	}
	for i, rule := range s.Rules {
		if !rule.Action.OnEdge() {
			x.rules[rule.Action] = append(x.rules[rule.Action], i)
		}
	}
	return x, nil
}

func (x *Executor) exitsOf(role int) *exits { return &x.exits[role-snapshot.Start] }

// Run searches an instance. A failing operator is part of the Result and not an error.
func (x *Executor) Run(inst problem.Instance, opts Options) (Result, error) {
	bindable, err := binding.For(inst)
	if err != nil {
		return Result{}, err
	}
	return x.search(bindable, inst, opts)
}

// Search is Run for any problem that can be bound, such as a binding.Func.
func (x *Executor) Search(p binding.Bindable, opts Options) (Result, error) {
	return x.search(p, nil, opts)
}

func (x *Executor) search(p binding.Bindable, inst problem.Instance, opts Options) (Result, error) {
	w := newWalk(x, p, inst, opts)
	if !w.search.Suits(Slot(x.Snapshot.Schema)) {
		return Result{}, errors.New("the operators of " + x.Snapshot.Name + " work on " + x.Snapshot.Schema.Solutions + ", which this instance's solutions are not")
	}
	err := binding.Guard(w.run)
	result := Result{Fuel: w.search.FuelToRepeat(), Evaluations: w.search.Evaluations(), Episodes: int(w.state.Episodes), Failures: w.failures}
	if err != nil && !errors.Is(err, binding.ErrSpent) {
		return result, err
	}
	if !w.started {
		return result, errors.New("the budget ended before one solution was evaluated")
	}
	w.reportCutEpisode()
	result.Rough = result.Episodes == 0 && w.state.Size > 2 && !w.search.Counted() && w.search.Rough()
	best, cost := w.search.Best()
	result.Solution, result.Cost = w.search.Binding().Decode(best), cost
	return result, nil
}
