package graph

import (
	"math"

	"geak/runtime/graph/snapshot"
)

// offer is an operator that may be called next, over an edge.
type offer struct {
	edge, operator int
	level          int
	odds           float64
}

// offerEdges adds to the offers the operators that some edges lead to. It returns the rule that
// opened the higher levels, if one did. If rationed, it leaves out those that have had their share.
func (w *walk) offerEdges(edges []int, rationed bool) (rule int) {
	start := len(w.offers)
	for _, edge := range edges {
		w.offerEdge(edge, rationed)
	}
	return w.keepLowestLevel(start)
}

// offerRefining is offerEdges with the choice of staying in a role that may be revisited.
func (w *walk) offerRefining(edges []int, rationed bool) (rule int) {
	if w.refined && w.Snapshot.Edges[w.edge].From != w.role {
		w.offerEdge(w.edge, rationed)
	}
	for _, edge := range edges {
		w.offerEdge(edge, rationed)
	}
	return w.keepLowestLevel(0)
}

// offerEdge shares an edge's odds, the numerator of the paper's equation 3, among the operators of
// its role. One that is not on offer leaves its share unused, so that the others do not inherit
// what it has earned for the edge.
func (w *walk) offerEdge(edge int, rationed bool) {
	s := w.Snapshot
	role := s.Edges[edge].To
	if w.visited[role] > int(w.state.Episodes) && !s.Schema.CategoryOf(role).Revisit {
		return
	}
	start, total, now := len(w.offers), 0.0, w.effort(w.spent())
	for _, op := range w.operators[role] {
		worker, odds := &w.workers[op], s.Operators[op].Odds()
		total += odds
		if worker.setAside || worker.exhaustedOn == w.stamp || rationed && worker.accounts[w.situation(op)].due > now {
			continue
		}
		w.offers = append(w.offers, offer{edge, op, s.Schema.Roles[role].Level, odds})
	}
	if len(w.offers) == start {
		return
	}
	share := w.odds[edge].In(&w.state) / total
	for i := range w.offers[start:] {
		w.offers[start+i].odds *= share
	}
}

// keepLowestLevel drops the offers from start on that are above the lowest level among them,
// unless a rule says to climb.
func (w *walk) keepLowestLevel(start int) (rule int) {
	w.search.Spend(choiceFuel)
	lowest, highest := math.MaxInt, 0
	for _, o := range w.offers[start:] {
		lowest, highest = min(lowest, o.level), max(highest, o.level)
	}
	if lowest >= highest {
		return NoRule
	}
	if rule := w.holding(snapshot.DoClimb); rule != NoRule {
		return rule
	}
	kept := w.offers[:start]
	for _, o := range w.offers[start:] {
		if o.level == lowest {
			kept = append(kept, o)
		}
	}
	w.offers = kept
	return NoRule
}

// draw chooses one of the offers by their odds.
func (w *walk) draw() offer {
	total := 0.0
	for _, o := range w.offers {
		total += o.odds
	}
	left := float64(total * w.random.Float64())
	for _, o := range w.offers {
		if left -= o.odds; left < 0 {
			return o
		}
	}
	return w.offers[len(w.offers)-1]
}
