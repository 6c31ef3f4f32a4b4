package learn

import (
	"math"
	"slices"

	"geak/runtime/graph/snapshot"
)

const (
	evaporation = 0.1
	// caution is the effort, as a share of an average rival's, that every choice is assumed to have
	// spent at the mean merit. It keeps what was seldom tried from being judged.
	caution = 0.2
)

// colony is the max-min ant system: it holds the evidence, and moves a snapshot's pheromones by it.
type colony struct {
	byLevel bool
	recent  *evidence   // evaporates with the pheromones
	batches []*evidence // one for each iteration of the run; rules are mined from these
}

// begin starts a round, whose pool of operators may differ from the last one's.
func (c *colony) begin(s *snapshot.Snapshot) {
	fresh := newEvidence(s)
	if c.recent != nil {
		fresh.Edges = c.recent.Edges
	}
	c.recent = fresh
}

// gather adds up the trails of one iteration, which are given by instance and ant.
func gather(s *snapshot.Snapshot, trails [][]trail) *evidence {
	batch := newEvidence(s)
	for _, ants := range trails {
		instance := newEvidence(s)
		for _, t := range ants {
			instance.add(t.Evidence, 1)
		}
		instance.level()
		batch.add(instance, 1)
	}
	rankConstructions(s, batch, trails)
	return batch
}

// rankConstructions judges the first step of each search, which improves on nothing, by the rank
// that its ant reached on the instance. This replaces what else was tallied for constructions.
func rankConstructions(s *snapshot.Snapshot, batch *evidence, trails [][]trail) {
	for i, e := range s.Edges {
		if e.From == snapshot.Start || s.Schema.Roles[e.To].Phase == snapshot.Restart {
			batch.Edges[i].Reward, batch.Edges[i].Effort = 0, 0
			for _, edges := range batch.Situated {
				edges[i] = tally{}
			}
		}
	}
	for i, op := range s.Operators {
		if s.Schema.Roles[op.Role].Phase == snapshot.Restart {
			batch.Operators[i].Reward, batch.Operators[i].Effort = 0, 0
		}
	}
	for _, ants := range trails {
		for _, t := range ants {
			if t.Entry == nil {
				continue
			}
			rank := 0.0
			for _, other := range ants {
				rank += (oneIf(t.Cost < other.Cost) + oneIf(t.Cost <= other.Cost)) / float64(2*len(ants))
			}
			edge, op, earned := t.Entry[0], t.Entry[1], tally{Reward: rank * rank, Effort: 1}
			batch.Edges[edge] = batch.Edges[edge].plus(earned, 1)
			if s.Schema.Roles[s.Operators[op].Role].Phase == snapshot.Restart {
				batch.Operators[op] = batch.Operators[op].plus(earned, 1)
			}
		}
	}
}

// update lets the pheromones evaporate, and deposits on each by its merit against the best of its rivals.
func (c *colony) update(s *snapshot.Snapshot, batch *evidence) {
	c.batches = append(c.batches, batch)
	c.recent.add(c.recent, -evaporation)
	c.recent.add(batch, 1)
	for i := range s.Edges {
		e := &s.Edges[i]
		e.Pheromone = deposit(e.Pheromone, standing(c.recent.Edges, i, c.rivals(s, i)))
		record(&e.Record, batch.Edges[i])
	}
	for i := range s.Operators {
		op := &s.Operators[i]
		if !c.recent.Operators[i].foreign() {
			op.Pheromone = deposit(op.Pheromone, standing(c.recent.Operators, i, c.mates(s, i)))
		}
		record(&op.Record, batch.Operators[i])
	}
}

// deposit adds the square of a share of the best merit.
func deposit(pheromone, share float64) float64 {
	return bounded(float64((1-evaporation)*pheromone) + float64(evaporation*share*share))
}

// focus raises every pheromone to a power. Training keeps the differences mild, so that the
// evidence on every choice stays fresh; a deployed search gains by acting on them.
func focus(s *snapshot.Snapshot, power int) {
	raise := func(pheromone *float64) {
		product := 1.0
		for range power {
			product *= *pheromone
		}
		*pheromone = bounded(product)
	}
	for i := range s.Edges {
		raise(&s.Edges[i].Pheromone)
	}
	for i := range s.Operators {
		raise(&s.Operators[i].Pheromone)
	}
}

// bounded also keeps three decimals only, so that a snapshot reads well.
func bounded(pheromone float64) float64 {
	return min(max(math.Round(pheromone*1000)/1000, snapshot.MinPheromone), snapshot.MaxPheromone)
}

func record(r *snapshot.Record, t tally) {
	r.Uses, r.Successes = r.Uses+int(t.Uses), r.Successes+int(t.Successes)
}

// standing is the merit of tallies[i] as a share of the best among its rivals, which include it.
func standing(tallies []tally, i int, rivals []int) float64 {
	total := sum(tallies, rivals)
	if total.merit() == 0 {
		return 1
	}
	cautious := func(k int) float64 { return tallies[k].plus(total, caution/float64(len(rivals))).merit() }
	best := 0.0
	for _, k := range rivals {
		best = max(best, cautious(k))
	}
	return cautious(i) / best
}

// rivals returns the edges that Edges[edge] is chosen among, itself included.
func (c *colony) rivals(s *snapshot.Snapshot, edge int) []int {
	return slices.DeleteFunc(s.Rivals(edge), func(k int) bool { return !c.meet(s, s.Edges[k].To, s.Edges[edge].To) })
}

// mates returns the operators that serve the same phase as Operators[i], and meet it.
func (c *colony) mates(s *snapshot.Snapshot, i int) (mates []int) {
	own := s.Operators[i].Role
	for role, r := range s.Schema.Roles {
		if r.Phase == s.Schema.Roles[own].Phase && c.meet(s, role, own) {
			mates = append(mates, s.OperatorsOf(role)...)
		}
	}
	return mates
}

// meet reports whether two roles can be on offer together. A higher level gets only what the lower ones
// could not improve, and would always seem poor beside them.
func (c *colony) meet(s *snapshot.Snapshot, a, b int) bool {
	return !c.byLevel || s.Schema.Roles[a].Level == s.Schema.Roles[b].Level
}
