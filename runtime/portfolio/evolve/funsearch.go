package evolve

import (
	"context"
	"slices"

	"geak/interp/kernel"
)

const (
	islandCount      = 10
	samplesPerPrompt = 4
	islandEras       = 4 // the worse half of the islands is emptied between two of them
	// FunSearch's temperature is 0.1 for raw scores, and a tour of 200 nodes is about 10 long.
	islandTemperature = 0.01
)

// funSearch keeps programs on islands. A prompt shows two of one island, the worse first, and asks for
// the next version.
type funSearch struct {
	*run
	islands             [islandCount][]*candidate
	proposals, accepted int
	island              int
	parents             []*candidate
}

func newFunSearch(_ context.Context, r *run) strategy {
	s := &funSearch{run: r}
	for i := range s.islands {
		s.islands[i] = slices.Clone(r.first)
	}
	return s
}

func (s *funSearch) propose(bool) *proposal {
	if s.proposals%samplesPerPrompt == 0 {
		s.island = s.random.IntN(islandCount)
		programs := s.islands[s.island]
		s.parents = slices.Compact(betterFirst(s.boltzmann(programs), s.boltzmann(programs)))
	}
	s.proposals++
	p := newProposal("version", crossOrMutate(s.parents), "funsearch", s.parents...)
	p.place = s.island
	return p
}

func (s *funSearch) boltzmann(programs []*candidate) *candidate {
	best := champion(programs).Fitness
	return programs[draw(&s.random, len(programs), func(i int) float64 {
		return kernel.Exp((best - programs[i].Fitness) / islandTemperature)
	})]
}

func champion(programs []*candidate) *candidate { return slices.MinFunc(programs, byFitness) }

func (s *funSearch) accept(c *candidate) {
	if island := c.proposal.place; c.ok() {
		s.islands[island] = append(s.islands[island], c)
	}
	if s.accepted++; s.accepted%max(islandCount, s.Evaluations/islandEras) == 0 {
		s.resettle()
	}
}

// resettle starts each of the worse islands again from the best program of one of the better.
func (s *funSearch) resettle() {
	order := s.random.Perm(islandCount)
	slices.SortStableFunc(order, func(a, b int) int { return byFitness(champion(s.islands[a]), champion(s.islands[b])) })
	kept, emptied := order[:islandCount/2], order[islandCount/2:]
	for _, island := range emptied {
		s.islands[island] = []*candidate{champion(s.islands[kept[s.random.IntN(len(kept))]])}
	}
}
