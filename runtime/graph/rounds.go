package graph

import (
	"slices"

	"geak/interp/rng"
	"geak/runtime/binding"
)

// rounds are the turns of a binding's own solver, between stretches of episodes.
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

// roundLength doubles the fuel used until the end of the budget is in sight, and then takes nearly all that is
// left: one long round is worth far more than several short ones. The rest is a margin for a search that slows down.
// If that leaves too little, it is 0.
func (w *walk) roundLength() int64 {
	const sight, margin = 16, 25
	now, least := w.search.Fuel(), w.rounds.solver.LeastRound()
	end := w.search.BudgetWithin(sight * now)
	switch left := end - end/margin - now; {
	case end == sight*now:
		return max(now, least)
	case left >= least:
		return left
	case now > end+end/margin: // the clock has allowed more than was foreseen
		return max(now/8, least)
	}
	return 0
}

// runRound gives the solver the best solution, and goes on from the best that there is then.
func (w *walk) runRound() {
	r, began, length := &w.rounds, w.search.Fuel(), w.roundLength()
	if length == 0 {
		r.due = began + began/32
		return
	}
	from, _ := w.search.Best()
	for list := range r.solver.Round(slices.Clone(from), length, new(rng.New(w.random.Uint64()))) {
		if list != nil {
			w.search.Evaluate(list)
		}
	}
	w.search.Spend(0)
	used := w.search.Fuel() - began
	r.spent, r.due = r.spent+used, began+int64(min(float64(used)/r.share, 1e18))
	w.search.ReturnToBest()
	w.bestOfRestart, w.state.FailedEpisodes, w.state.Gap = w.search.Cost(), 0, 0
}
