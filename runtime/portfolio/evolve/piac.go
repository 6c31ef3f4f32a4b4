package evolve

import (
	"cmp"
	"context"
	"slices"

	"geak/interp/rng"
	"geak/runtime/portfolio"
	"geak/runtime/synth"
)

// The ways to pair parents, those of the PIAC paper's Table VII.
const (
	pairComplementary = "complementary"
	pairDistant       = "distance"
	pairRandom        = "random"
)

// Pairings names the ways in which PIAC can pair parents.
func Pairings() []string { return []string{pairComplementary, pairDistant, pairRandom} }

// piac breeds from the portfolio itself, by the complementary operation and by mutation in turn.
type piac struct {
	*run
	proposals int
	history   []move
}

func newPIAC(_ context.Context, r *run) strategy { return &piac{run: r} }

func (s *piac) propose(bool) *proposal {
	s.proposals++
	if s.proposals%2 == 0 || len(s.members) == 1 {
		p := newProposal("mutate", synth.Mutate, "piac-mutate", byInverseRank(&s.random, s.members))
		return s.withReflection(p)
	}
	switch s.Pairing {
	case pairRandom:
		return s.withReflection(newProposal("cross", synth.Cross, "cross", betterFirst(pickTwo(&s.random, s.members, uniformly)...)...))
	case pairDistant:
		return s.withReflection(newProposal("cross", synth.Cross, "cross", distantPair(&s.random, s.members)...))
	}
	p := newProposal("complement", synth.Cross, "piac-complement", complementaryPair(&s.random, s.members)...)
	p.edits = true
	return s.withReflection(p)
}

// withReflection has the model look at the parents and at a sample of past moves before it writes.
func (s *piac) withReflection(p *proposal) *proposal {
	const shown, recent = 4, 40
	past := s.history[max(0, len(s.history)-recent):]
	for _, i := range s.random.Perm(len(past))[:min(shown, len(past))] {
		p.prompt.History = append(p.prompt.History, past[i])
	}
	p.reflect = "piac-reflect"
	return p
}

func (s *piac) accept(c *candidate) {
	if parents := c.proposal.parents; c.ok() && len(parents) > 0 {
		s.history = append(s.history, move{
			From: parents[0].Description, To: c.Description, Change: 100 * (c.Fitness/parents[0].Fitness - 1), Kept: slices.Contains(s.members, c),
		})
	}
}

// complementaryPair draws the first parent by its rank in the portfolio, and the second by the rank of
// its complementary gain with the first (Eq. 9).
func complementaryPair(random *rng.Stream, members []*candidate) []*candidate {
	first := byInverseRank(random, members)
	others := without(members, first)
	slices.SortStableFunc(others, func(a, b *candidate) int {
		return cmp.Compare(portfolio.Complementarity(first.costs, b.costs), portfolio.Complementarity(first.costs, a.costs))
	})
	return betterFirst(first, byInverseRank(random, others))
}

// distantPair draws a pair by the rank of the distance between its two lists of costs.
func distantPair(random *rng.Stream, members []*candidate) []*candidate {
	var pairs [][]*candidate
	for i, a := range members {
		for _, b := range members[:i] {
			pairs = append(pairs, betterFirst(b, a))
		}
	}
	slices.SortStableFunc(pairs, func(p, q []*candidate) int {
		return cmp.Compare(portfolio.Distance(q[0].costs, q[1].costs), portfolio.Distance(p[0].costs, p[1].costs))
	})
	return byInverseRank(random, pairs)
}

// eohs is EoH-S: complementary search from a distant pair and local search from one parent in turn,
// with a greedy selection among parents and children after each generation.
type eohs struct {
	*run
	proposals, accepted  int
	population, children []*candidate
}

func newEoHS(_ context.Context, r *run) strategy {
	s := &eohs{run: r, population: r.members}
	r.keep = s.survivors
	return s
}

func (s *eohs) propose(bool) *proposal {
	s.proposals++
	if s.proposals%2 == 0 || len(s.population) == 1 {
		return newProposal("ls", synth.Mutate, "eoh", byGentleRank(&s.random, s.population))
	}
	return newProposal("cs", synth.Cross, "eoh", distantPair(&s.random, s.population)...)
}

// survivors is the portfolio if the generation ended with this child.
func (s *eohs) survivors(c *candidate) []*candidate {
	s.children = append(s.children, c)
	return selected(slices.Concat(s.population, s.children), s.Size)
}

func (s *eohs) accept(*candidate) {
	if s.accepted++; s.accepted%s.Size == 0 {
		s.population, s.children = s.members, nil
	}
}
