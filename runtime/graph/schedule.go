package graph

// laps divide a search into stretches of fuel, each longer than the last.
//
// Rules may cool the search down as its budget runs out. But a timed search cannot know how much
// fuel it will get, and must be the same as the search that is given that fuel. So rules see what
// is left of the lap, and a search of any length has finished one that took a good part of it.
type laps struct{ start, end int64 }

const firstLap = 5e6

// nextLap starts a lap if the last one is over, and reports whether it did.
func (w *walk) nextLap() bool {
	fuel := w.fuel()
	if fuel < w.laps.end || w.countsEvaluations() {
		return false
	}
	w.laps = laps{fuel, fuel + max(firstLap, fuel/2)}
	w.fadeAccounts()
	return true
}

func (w *walk) countsEvaluations() bool { return w.search.Counted() && w.opts.Evals > 0 }

func (w *walk) budgetLeft() float64 {
	if w.countsEvaluations() {
		return 1 - float64(w.search.Evaluations())/float64(w.opts.Evals)
	}
	return max(0, float64(w.laps.end-w.fuel())/float64(w.laps.end-w.laps.start))
}

// setbacks are the last amounts by which episodes ended worse than they began. A rank among them
// means the same on every problem, as no amount or fraction of the cost does.
type setbacks struct {
	recent [64]float64
	count  int
}

// rank records a setback and returns the share of recent ones that were milder. The jitter, from
// 0 to 1, spreads it evenly over its place and those of its equals.
func (s *setbacks) rank(amount, jitter float64) float64 {
	known := s.recent[:min(s.count, len(s.recent))]
	milder, equal := 0, 1
	for _, other := range known {
		if other < amount {
			milder++
		}
		if other == amount {
			equal++
		}
	}
	s.recent[s.count%len(s.recent)] = amount
	s.count++
	return (float64(milder) + float64(jitter*float64(equal))) / float64(len(known)+1)
}
