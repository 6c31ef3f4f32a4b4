package graph

import "geak/runtime/graph/snapshot"

// Pheromones learned on one problem cannot know that an operator is slow or useless on another.
// So each operator gets a share of the search's effort, by what it has lately achieved here, and
// the walk chooses by pheromone among those that are within their share.

// situation is where in an episode an operator is called. What it can achieve differs so much
// between them that each has its own account.
type situation uint8

const (
	first situation = iota // it opens the episode, or nothing has finished refining the solution
	later                  // others have had their turn
	again                  // it has just improved the solution itself
	situations
)

func (w *walk) situation(op int) situation {
	switch {
	case w.phase(op) == snapshot.Explore && len(w.kicks) > 0:
		return later
	case !w.refined || w.interrupted:
		return first
	case op == w.gainer:
		return again
	}
	return later
}

// account holds an operator's recent achievements, in sums that fade.
type account struct {
	effort, gain float64
	fruitful     float64 // the effort of the calls that gained
	credit       float64 // its part in the last improvements on the best solution, from 0 to 1
	earned       float64 // how far it has gone below that solution in this episode
	due          float64 // the search's effort from which it is within its share again
}

func (a *account) merit() float64 { return a.gain / max(a.effort, 1) }

type spending struct {
	fuel        int64
	evaluations int
}

func (w *walk) spent() spending { return spending{w.fuel(), w.search.Evaluations()} }

// effort is fuel, and for a problem whose evaluations are its expense, mostly those.
func (w *walk) effort(s spending) float64 {
	const evaluationFuel = 1e8
	if w.search.Counted() {
		return float64(s.fuel) + float64(evaluationFuel*float64(s.evaluations))
	}
	return float64(s.fuel)
}

const (
	leastShare = 0.01 // keeps an operator's record up to date
	// mostFirstShare leaves the best opener's rivals room to prove better.
	mostFirstShare = 0.9
	kicksFloor     = 0.6 // shared among the kicks by their odds
	savedCalls     = 8   // how many calls' worth of an unused share an operator may catch up on
)

// settle enters a call, or a kick's whole episode, in an operator's account. A gain counts only
// as far as it goes below the episode's start: taking a kick back achieves nothing.
func (w *walk) settle(op int, where situation, gain float64, began spending) {
	a, now := &w.workers[op].accounts[where], w.effort(w.spent())
	effort := now - w.effort(began)
	a.effort += effort
	if gain = min(gain, w.gainSince(w.episode.Before)); gain > 0 {
		a.gain, a.fruitful = a.gain+w.relative(gain), a.fruitful+effort
		a.earned += max(min(gain, w.gainSince(w.bestOfRestart)), 0)
	}
	if share := max(w.share(op, where), w.assuredShare); share < 1 {
		a.due = max(a.due, now-float64(effort*savedCalls)) + effort/share
	}
}

// rest keeps an operator that did not apply from being asked again soon. That says nothing of its merit.
func (w *walk) rest(op int, where situation, began spending) {
	now := w.effort(w.spent())
	w.workers[op].accounts[where].due = now + (now-w.effort(began))/leastShare
}

// relative measures a gain by recent ones, so that the huge gains of a search's start do not
// outweigh all that follows.
func (w *walk) relative(gain float64) float64 {
	const most, weight = 4, 0.2
	if w.usualGain == 0 {
		w.usualGain = gain
	}
	ratio := min(gain/w.usualGain, most)
	w.usualGain *= 1 - weight + float64(weight*ratio)
	return ratio
}

// fadeAccounts lets the lap that begins count for more than all before it.
func (w *walk) fadeAccounts() {
	const keep = 0.3
	for op := range w.workers {
		for where := range situations {
			a := &w.workers[op].accounts[where]
			a.effort, a.gain, a.fruitful = keep*a.effort, keep*a.gain, keep*a.fruitful
		}
	}
}

// share is the part of the effort that an operator may have. Those that open a descent or an episode
// all face the same task, and are held against the best of them. Later ones, which may be slow and
// still the only way forward, go by their part in new best solutions, or by how surely they gain.
func (w *walk) share(op int, where situation) float64 {
	a := &w.workers[op].accounts[where]
	if where != first {
		success := a.fruitful / max(a.effort, 1)
		return leastShare + float64(max(1.5*a.credit, 3*success*success))
	}
	best, rivals, odds := 0.0, 0, 0.0
	for other := range w.workers {
		if w.phase(other) == w.phase(op) && !w.workers[other].setAside {
			best, rivals = max(best, w.workers[other].accounts[first].merit()), rivals+1
			odds += w.Snapshot.Operators[other].Odds()
		}
	}
	if rivals == 1 {
		return 1
	}
	ratio := 1.0
	if best > 0 {
		ratio = a.merit() / best
	}
	share := leastShare + float64(mostFirstShare*ratio*ratio)
	if w.phase(op) == snapshot.Explore {
		// Much of a small kick's gain only wins back what was accepted as a loss, so no kick is
		// starved on that evidence.
		return max(share, kicksFloor*w.Snapshot.Operators[op].Odds()/odds, a.credit)
	}
	return share
}

// credit shares out an improvement on the best solution among the operators that made it.
func (w *walk) credit(improvement float64) {
	const weight = 0.1
	for op := range w.workers {
		for where := range situations {
			a := &w.workers[op].accounts[where]
			a.credit += float64(weight * (min(a.earned/improvement, 1) - a.credit))
			a.earned = 0
		}
	}
}

func (w *walk) phase(op int) snapshot.Phase {
	return w.Snapshot.Schema.Roles[w.Snapshot.Operators[op].Role].Phase
}
