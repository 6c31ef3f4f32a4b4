package custom

import (
	"math"
	"slices"

	"geak/compile"
	"geak/interp"
	"geak/interp/rng"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/binding/blackbox"
	"geak/runtime/problem/custom/incremental"
)

// reevaluator is a blackbox.Reevaluator made of the document's own loops.
type reevaluator struct {
	*search
	parts  [2]*incremental.Function // for evaluate and valid; nil for one that runs in full
	served [2]bool                  // each gave the last answer
}

// Reevaluator implements blackbox.Incremental.
func (b *search) Reevaluator(inHand []int64, bold bool) blackbox.Reevaluator {
	if b.problem.prints || bold && !incremental.Nests(b.problem.def(evaluate), false) && !incremental.Nests(b.problem.def(valid), true) {
		return nil
	}
	samples, random := [][]int64{inHand}, rng.New(1)
	for _, draw := range []int{0, 1, 3, 4} {
		samples = append(samples, make([]int64, len(inHand)))
		b.drawAny(samples[len(samples)-1], draw, &random)
	}
	r := &reevaluator{search: b}
	for _, f := range []function{evaluate, valid} {
		if b.problem.defines(f) {
			options := incremental.Options{Solution: b.problem.form.typ(), Valid: f == valid, Nested: bold, Samples: samples}
			r.parts[f] = incremental.New(b.problem.def(f), r, options)
		}
	}
	if r.parts[evaluate] == nil && r.parts[valid] == nil {
		return nil
	}
	return r
}

// def is the definition of a function, or nil.
func (p *Problem) def(f function) *syntax.Stmt { return findDef(p.Scope, f.String()) }

func findDef(scope []*syntax.Stmt, name string) *syntax.Stmt {
	if i := slices.IndexFunc(scope, func(s *syntax.Stmt) bool { return s.Kind == syntax.Def && s.Name == name }); i >= 0 {
		return scope[i]
	}
	return nil
}

// Machine implements incremental.Host.
func (r *reevaluator) Machine(def *syntax.Stmt, params []compile.Param, result *types.Type) *interp.Machine {
	const compilingFuel = 2e6
	r.Charge(compilingFuel)
	slot := &compile.Slot{Name: def.Name, Params: params, Globals: Params(r.problem.Fields), Results: []*types.Type{result}}
	if len(slot.Args()) >= interp.MaxArgs {
		return nil
	}
	program, err := compile.Def(r.problem.Scope, def, slot, compile.Options{})
	if err != nil {
		return nil
	}
	m := interp.NewMachine()
	m.Reset(program.Code, interp.Config{Stop: r.meter.Stop})
	for i, v := range r.values {
		Lend(m, len(params)+i, v)
	}
	return m
}

// Attempt implements incremental.Host.
func (r *reevaluator) Attempt(m *interp.Machine) (interp.Result, bool) {
	result, err := r.attempt(m, guessFuel)
	return result, err == nil
}

// Charge implements incremental.Host.
func (r *reevaluator) Charge(fuel int) { r.meter.Add(fuel) }

func (r *reevaluator) CostAfter(inHand, after, changed []int64) (cost float64, guessed bool) {
	for f, part := range r.parts {
		r.served[f] = part != nil && part.Worthwhile(changed)
	}
	if r.served == [2]bool{} {
		return 0, false
	}
	r.rows = append(r.rows[:0], after)
	if r.served[valid] {
		if result, ok := r.parts[valid].After(inHand, after, changed); !ok {
			return math.NaN(), true
		} else if result.Int() == 0 {
			return math.Inf(1), true
		}
	} else if !r.Allows(r.rows) {
		return math.Inf(1), true
	}
	// The solution is only guessed to be valid, so no failure here is the document's.
	var result interp.Result
	var ok bool
	if r.served[evaluate] {
		result, ok = r.parts[evaluate].After(inHand, after, changed)
	} else {
		result, ok = r.Attempt(r.machineOf(evaluate, r.rows))
	}
	if !ok || !isFinite(result.Float()) {
		return math.NaN(), true
	}
	return float64(r.sign * result.Float()), true
}

func (r *reevaluator) Strain() (strain float64) {
	if !r.served[evaluate] || r.problem.Maximise {
		return 0
	}
	for before, after := range r.parts[evaluate].Peaks {
		r.Charge(10 + len(after))
		strain += blackbox.RootMeanSquare(after) - blackbox.RootMeanSquare(before)
	}
	return strain
}

func (r *reevaluator) Moved(asLastGuessed bool) {
	for f, part := range r.parts {
		switch {
		case part == nil:
		case asLastGuessed && r.served[f]:
			part.Keep()
		default:
			part.Forget()
		}
	}
}
