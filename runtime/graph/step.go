package graph

import (
	"errors"

	"geak/interp"
	"geak/runtime/graph/snapshot"
)

// take follows an edge and calls an operator of the role that it leads to. If that operator does not apply,
// the walk stays where it was, as if it had not been on offer, and take reports false.
func (w *walk) take(o offer, rule int) bool {
	to := w.Snapshot.Edges[o.edge].To
	role, worker := &w.Snapshot.Schema.Roles[to], &w.workers[o.operator]
	situation, before, began := w.situation(o.operator), w.search.Cost(), w.spent()
	if w.opts.Observe != nil {
		w.episode.Steps = append(w.episode.Steps, Step{Edge: o.edge, Operator: o.operator, Rule: rule, State: w.state, Before: before})
		defer w.completeStep(began)
	}
	interrupted := false
	if w.aided && role.Phase == snapshot.Restart {
		w.construct(o.operator)
	} else {
		interrupted = w.call(o.operator)
	}
	if w.declined(o.operator) {
		worker.exhaustedOn = w.stamp
		w.rest(o.operator, situation, began)
		return false
	}
	w.edge, w.role, w.interrupted = o.edge, to, interrupted
	w.visited[to], w.state.Level = int(w.state.Episodes)+1, float64(role.Level)
	gain := w.gainSince(before)
	switch role.Phase {
	case snapshot.Explore:
		w.kicks = append(w.kicks, o.operator)
	case snapshot.Refine:
		if w.refined = true; gain < 0 {
			w.search.Undo()
		}
		w.settle(o.operator, situation, gain, began)
	}
	if w.state.Stagnation++; gain > 0 {
		w.state.Stagnation, w.gainer = 0, o.operator
		w.stamp++
	} else if role.Phase == snapshot.Refine {
		worker.exhaustedOn = w.stamp
	}
	w.measureCost()
	return true
}

// call runs an operator, and sets it aside if it fails.
//
// A descent has its turn in a slice of fuel, so that a slow one cannot take the budget before its
// rivals have been tried. If it has gained by the end of the slice, that stands, and call reports
// the interruption. If not, it starts again with a larger slice, up to the allowance of any call.
func (w *walk) call(op int) (interrupted bool) {
	worker, allowance := &w.workers[op], w.search.Allowance()
	for {
		slice, before := allowance, w.search.Cost()
		_, best := w.search.Best()
		if w.phase(op) == snapshot.Refine && !w.search.Counted() {
			slice = min(max(leastSlice+w.fuel()/8, worker.slice), allowance)
		}
		err := w.search.Apply(&worker.Operator, slice)
		if err == nil {
			return false
		}
		failure, _ := errors.AsType[*interp.Error](err)
		if failure.Status == interp.OutOfFuel {
			if _, now := w.search.Best(); now < best {
				w.search.TakeBest()
			}
			if w.gainSince(before) > 0 {
				return true
			}
		}
		if w.search.Undo(); failure.Status != interp.OutOfFuel || slice == allowance {
			w.setAside(op, failure)
			return false
		}
		worker.slice = 8 * slice
	}
}

const leastSlice = 4e6

func (w *walk) setAside(op int, failure *interp.Error) {
	w.workers[op].setAside = true
	w.failures = append(w.failures, Failure{op, failure.Status.String(), failure.Error()})
}

// construct runs a construction for a share of the fuel. If it does not finish, or is the first and loses to the
// binding's own solution, the search goes on from the best. On a small instance the share is all that any call
// may have, so that one which never ends is reported.
func (w *walk) construct(op int) {
	const smallSize, smallFuel, largeFuel = 500, 2.5e8, 5e7
	slice, allowance := largeFuel+w.fuel()/8, w.search.Allowance()
	if w.state.Size <= smallSize {
		slice = max(slice, smallFuel)
	}
	failure, failed := errors.AsType[*interp.Error](w.search.Apply(&w.workers[op].Operator, min(slice, allowance)))
	if failed && (failure.Status != interp.OutOfFuel || slice >= allowance) {
		w.search.Undo()
		w.setAside(op, failure)
	}
	if _, best := w.search.Best(); (failed || w.state.Episodes == 0) && best < w.search.Cost() {
		w.search.TakeBest()
	}
}

func (w *walk) declined(op int) bool {
	return w.phase(op) != snapshot.Restart && !w.workers[op].setAside && w.search.Declined()
}

// completeStep also runs when the budget ends the step. One that it ends at once shows nothing, and is left out.
func (w *walk) completeStep(began spending) {
	const atOnce = 1000
	e, now := &w.episode, w.spent()
	step := &e.Steps[len(e.Steps)-1]
	step.After, step.Fuel, step.Evaluations = w.search.Cost(), now.fuel-began.fuel, now.evaluations-began.evaluations
	if w.declined(step.Operator) {
		e.Steps, e.Declined = e.Steps[:len(e.Steps)-1], append(e.Declined, step.Operator)
	} else if w.opts.Fuel > 0 && w.opts.Fuel-began.fuel-w.rounds.spent < atOnce {
		e.Steps = e.Steps[:len(e.Steps)-1]
	}
}
