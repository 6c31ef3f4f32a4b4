package snapshot

// Rivals returns the edges that Edges[edge] is chosen among, itself included: those from the same
// role into the same phase. Rules choose the phase, so edges into different phases never compete.
func (s *Snapshot) Rivals(edge int) []int {
	e, roles := s.Edges[edge], s.Schema.Roles
	var rivals []int
	for i, other := range s.Edges {
		if other.From == e.From && roles[other.To].Phase == roles[e.To].Phase {
			rivals = append(rivals, i)
		}
	}
	return rivals
}

// Probabilities returns each edge's share of the odds among its rivals, when no condition holds.
func (s *Snapshot) Probabilities() []float64 {
	odds, totals := make([]float64, len(s.Edges)), map[[2]int]float64{}
	choice := func(e Edge) [2]int { return [2]int{e.From, int(s.Schema.Roles[e.To].Phase)} }
	for i, e := range s.Edges {
		odds[i] = s.Odds(i).Base
		totals[choice(e)] += odds[i]
	}
	for i, e := range s.Edges {
		odds[i] /= totals[choice(e)]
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
