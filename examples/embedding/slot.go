package main

import (
	"context"
	"errors"
	"slices"

	"geak/compile"
	"geak/interp"
	"geak/lang/types"
	"geak/runtime/eval"
	"geak/runtime/problem"
)

// The slot's arguments, by number.
const (
	argNow = iota
	argWaiting
	argDuration
	argDue
)

var slot = &compile.Slot{
	Name: "tardiness.dispatch",
	Params: []compile.Param{
		argNow:      {Name: "now", Type: types.Int},
		argWaiting:  {Name: "waiting", Type: types.Array(types.Int, 1)},
		argDuration: {Name: "duration", Type: types.Array(types.Int, 1), Fixed: true},
		argDue:      {Name: "due", Type: types.Array(types.Int, 1), Fixed: true},
	},
	Results: []*types.Type{types.Array(types.Float, 1)},
}

// dispatch is the eval.Job that always starts the waiting job with the highest priority.
type dispatch struct{ Source string }

func init() { eval.Register[dispatch]() }

func (*dispatch) Kind() string { return "dispatch" }

func (d *dispatch) Run(ctx context.Context, w *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	rule, err := eval.Cached(w, *d, func() (*compile.Program, error) { return compile.Source(d.Source, slot, compile.Options{}) })
	if err != nil {
		return eval.Failed(err)
	}
	m := eval.Scratch(w, interp.NewMachine)
	m.Reset(rule.Code, interp.Config{Fuel: 1_000_000, Seed: seed, Stop: eval.Stop(ctx)})
	order, err := schedule(m, inst.(*tardiness))
	if err != nil {
		return eval.Failed(err)
	}
	return eval.Result{Solution: problem.Solution{Order: order}, Fuel: m.FuelUsed()}
}

func schedule(m *interp.Machine, t *tardiness) (order []int, err error) {
	m.SetInts(argDuration, t.Duration)
	m.SetInts(argDue, t.Due)
	var waiting []int64
	for job := range t.Size() {
		waiting = append(waiting, int64(job))
	}
	for now := int64(0); len(waiting) > 0; {
		m.SetInt(argNow, now)
		m.SetInts(argWaiting, waiting)
		result, err := m.Run()
		if err != nil {
			return nil, err
		}
		priorities := result.Floats()
		if len(priorities) != len(waiting) {
			return nil, errors.New("a rule gives one priority for each waiting job")
		}
		next := max(0, slices.Index(priorities, slices.Max(priorities)))
		order, now = append(order, int(waiting[next])), now+t.Duration[waiting[next]]
		waiting = slices.Delete(waiting, next, next+1)
	}
	return order, nil
}
