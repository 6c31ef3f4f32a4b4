package reference

import (
	"context"

	"geak/interp/kernel"
	"geak/interp/rng"
)

// A walker is a search that proposes changes to its present solution.
type walker interface {
	// propose changes the solution, and returns its new cost.
	propose() float64
	// keep makes the proposal the present solution, and drop goes back to the one before.
	keep()
	drop()
	// record notes the proposal as the best solution.
	record()
}

// A schedule cools geometrically, from hot to cold, in each of its cycles.
type schedule struct {
	iterations, cycles int
	hot, cold          float64
}

// anneal runs simulated annealing from a recorded solution of the given cost.
func anneal(ctx context.Context, w walker, cost float64, plan schedule, random *rng.Stream) {
	if plan.hot == 0 { // the cost is zero already
		return
	}
	best, length := cost, plan.iterations/plan.cycles
	cooling := kernel.Pow(plan.cold/plan.hot, 1/float64(length))
	for range plan.cycles {
		temperature := plan.hot
		for range length {
			if ctx.Err() != nil {
				return
			}
			temperature *= cooling
			proposed := w.propose()
			if proposed < best {
				best = proposed
				w.record()
			}
			if proposed < cost+float64(temperature*random.Exp()) {
				cost = proposed
				w.keep()
			} else {
				w.drop()
			}
		}
	}
}
