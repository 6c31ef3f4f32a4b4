package graph

import (
	"math"

	"geak/runtime/graph/snapshot"
)

// gainSince is how much the solution in hand is better than a cost, beyond rounding.
func (w *walk) gainSince(cost float64) float64 {
	if gain := cost - w.search.Cost(); math.Abs(gain) > w.search.Tolerance() {
		return gain
	}
	return 0
}

func (w *walk) measureCost() {
	cost := w.search.Cost()
	_, best := w.search.Best()
	w.state.Gap, w.state.Worsening = excess(cost, best), excess(cost, w.episode.Before)
}

func excess(cost, reference float64) float64 {
	return max(cost-reference, 0) / max(math.Abs(reference), 1e-9)
}

// judge keeps what the episode ended on, or goes back to where it began.
func (w *walk) judge() {
	e, gain := &w.episode, w.gainSince(w.episode.Before)
	e.After = w.search.Cost()
	if gain < 0 && !e.Restart {
		w.state.Setback = w.setbacks.rank(-gain, w.random.Float64())
		e.Rule = w.holding(snapshot.DoAccept)
	}
	if e.Accepted = gain >= 0 || e.Restart || e.Rule != NoRule; e.Accepted {
		w.search.Keep()
	} else {
		w.search.Revert()
	}
	if !e.Restart {
		for k, op := range w.kicks {
			w.settle(op, min(situation(k), later), gain, w.began)
		}
	}
	w.measureEpisode(gain)
	w.report()
}

func (w *walk) measureEpisode(gain float64) {
	const memory = 32
	s := &w.state
	recent := func(share *float64, happened bool) {
		if *share -= float64(*share / memory); happened {
			*share += 1.0 / memory
		}
	}
	recent(&s.Diversity, gain != 0)
	recent(&s.ImprovementRate, gain > 0)
	s.Episodes++
	improvement := w.gainSince(w.bestOfRestart)
	if improvement > 0 {
		w.credit(improvement)
	}
	if s.FailedEpisodes++; w.episode.Restart || improvement > 0 {
		s.FailedEpisodes, w.bestOfRestart = 0, w.search.Cost()
	}
	w.search.Stagnation = int(s.FailedEpisodes)
	s.BudgetLeft = w.budgetLeft()
	w.measureCost()
}

func (w *walk) report() {
	if w.opts.Observe != nil {
		w.episode.Fuel = w.fuel() - w.began.fuel
		_, w.episode.Best = w.search.Best()
		w.opts.Observe(&w.episode)
		w.episode.Steps = w.episode.Steps[:0]
	}
}

func (w *walk) reportCutEpisode() {
	if len(w.episode.Steps) > 0 {
		w.episode.After = w.search.Cost()
		w.episode.Accepted = w.episode.After <= w.episode.Before
		w.report()
	}
}
