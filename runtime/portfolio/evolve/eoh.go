package evolve

import (
	"context"

	"geak/interp/rng"
	"geak/runtime/synth"
)

// generations is a population that takes in its children a batch at a time, and keeps the fittest of both.
type generations struct {
	random               *rng.Stream
	size                 int
	population, children []*candidate
	waiting              int // proposals of this batch
}

func newGenerations(r *run, size int) generations {
	return generations{random: &r.random, size: size, population: fittest(r.first, size)}
}

// full reports whether the batch has been proposed, so that the next proposal must wait for its results.
func (g *generations) full(idle bool) bool {
	if g.waiting == g.size && idle {
		g.population, g.children, g.waiting = fittest(append(g.population, g.children...), g.size), nil, 0
	}
	return g.waiting == g.size
}

func (g *generations) accept(c *candidate) {
	if c.ok() {
		g.children = append(g.children, c)
	}
}

const eohPopulation = 10

// eoh is Evolution of Heuristics: each of five prompts in turn makes a batch of children.
type eoh struct {
	generations
	proposals int
}

func newEoH(_ context.Context, r *run) strategy {
	return &eoh{generations: newGenerations(r, eohPopulation)}
}

func (s *eoh) propose(idle bool) *proposal {
	if s.full(idle) {
		return nil
	}
	operations := [...]string{"e1", "e2", "m1", "m2", "m3"}
	operation := operations[s.proposals/s.size%len(operations)]
	s.proposals++
	s.waiting++
	parents := pickTwo(s.random, s.population, byGentleRank)
	if operation[0] == 'm' {
		parents = parents[:1]
	}
	return eohProposal(operation, betterFirst(parents...))
}

// eohProposal is one of the operations that EoH defined and MCTS-AHD took over.
func eohProposal(operation string, parents []*candidate) *proposal {
	kind := crossOrMutate(parents)
	switch operation {
	case "e1": // something unlike the parents
		kind = synth.Create
	case "m2": // other parameters
		kind = synth.Tune
	}
	return newProposal(operation, kind, "eoh", parents...)
}

const llameaPopulation = 5

// llamea is LLaMEA's (5 + 5) strategy: the model sees the population's scores and refines one member.
type llamea struct{ generations }

func newLLaMEA(_ context.Context, r *run) strategy {
	return &llamea{newGenerations(r, llameaPopulation)}
}

func (s *llamea) propose(idle bool) *proposal {
	if s.full(idle) {
		return nil
	}
	s.waiting++
	p := newProposal("refine", synth.Mutate, "llamea", uniformly(s.random, s.population))
	for _, c := range s.population {
		p.prompt.Population = append(p.prompt.Population, show(c))
	}
	return p
}
