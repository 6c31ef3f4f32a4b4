package snapshot

// choice names the decision that an edge takes part in. Rules choose the phase, so only edges from
// one role into one phase compete; but a path that has not begun to refine may also explore on.
func (s *Snapshot) choice(e Edge) [2]int {
	roles := s.Schema.Roles
	phase := roles[e.To].Phase
	if e.From != Start && roles[e.From].Phase != Refine && phase == Explore {
		phase = Refine
	}
	return [2]int{e.From, int(phase)}
}

// Rivals returns the edges that Edges[edge] is chosen among, itself included.
func (s *Snapshot) Rivals(edge int) []int {
	var rivals []int
	for i, other := range s.Edges {
		if s.choice(other) == s.choice(s.Edges[edge]) {
			rivals = append(rivals, i)
		}
	}
	return rivals
}

// Probabilities returns each edge's share of the odds among its rivals, when no condition holds.
func (s *Snapshot) Probabilities() []float64 {
	odds, totals := make([]float64, len(s.Edges)), map[[2]int]float64{}
	for i, e := range s.Edges {
		odds[i] = s.Odds(i).Base
		totals[s.choice(e)] += odds[i]
	}
	for i, e := range s.Edges {
		odds[i] /= totals[s.choice(e)]
	}
	return odds
}

// Strong counts a role's operators that reach half the top pheromone of all operators.
func (s *Snapshot) Strong(role int) (count int) {
	top := 0.0
	for _, op := range s.Operators {
		top = max(top, op.Pheromone)
	}
	for _, op := range s.Operators {
		if op.Role == role && op.Pheromone >= top/2 {
			count++
		}
	}
	return count
}

// Weak reports whether a role is short of good operators: it has fewer than two strong ones.
func (s *Snapshot) Weak(role int) bool { return s.Strong(role) < 2 }
