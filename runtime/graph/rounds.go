package graph

import (
	"slices"

	"geak/interp/rng"
	"geak/runtime/binding"
)

// rounds are the turns of a binding's own solver, between stretches of episodes.
//
// A round must know its length, and a timed search cannot know how much fuel it will get. So rounds end at
// fixed amounts of fuel, each a multiple of the last. One of them is just within the default five seconds.
type rounds struct {
	solver binding.Solver // nil if there are to be none
	share  float64        // of the fuel
	due    int64          // the search's fuel from which the next may begin
	spent  int64
}

func (w *walk) newRounds() rounds {
	solver, has := w.search.Binding().(binding.Solver)
	share := min(w.Snapshot.Threshold("solver_share", 0), 1)
	// A budget of operator calls is about the graph alone.
	if !has || !w.aided || share <= 0 || w.opts.Evals > 0 || solver.LeastRound() == 0 {
		return rounds{}
	}
	return rounds{solver: solver, share: share, due: solver.LeastRound() / 2}
}

// fuel is what the episodes have used. Laps and shares go by it.
func (w *walk) fuel() int64 { return w.search.Fuel() - w.rounds.spent }

func (w *walk) roundIsDue() bool { return w.rounds.solver != nil && w.search.Fuel() >= w.rounds.due }

// roundEnd is the first of the fixed ends that is not below some fuel. Later ones are closer together, so that
// each of the budgets that people wait for gains on the one before.
func roundEnd(least int64) int64 {
	end := int64(4e9)
	for end/4 >= max(least, 1) {
		end /= 4
	}
	for end < least {
		end += end * 3 / 2
	}
	return end
}

// runRound gives the solver the best solution, and goes on from the best that there is then.
func (w *walk) runRound() {
	r, began := &w.rounds, w.search.Fuel()
	length := roundEnd(began+max(r.solver.LeastRound(), began/2)) - began
	from, _ := w.search.Best()
	for list := range r.solver.Round(slices.Clone(from), length, new(rng.New(w.random.Uint64()))) {
		if list != nil {
			w.search.Evaluate(list)
		}
		w.showProgress()
	}
	w.search.Spend(0)
	used := w.search.Fuel() - began
	r.spent, r.due = r.spent+used, began+int64(min(float64(used)/r.share, 1e18))
	w.search.ReturnToBest()
	w.bestOfRestart, w.state.FailedEpisodes, w.state.Gap = w.search.Cost(), 0, 0
}
