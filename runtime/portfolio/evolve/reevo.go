package evolve

import (
	"context"
	"fmt"
	"slices"

	"geak/runtime/synth"
)

// A generation of ReEvo crosses a population's worth of pairs, and then mutates the elite half as often.
const reevoCrossovers, reevoMutations = 10, 5

// reevo is Reflective Evolution. A reflection on each pair guides its crossover, and the reflections are
// condensed into long-term advice that guides the mutation of the best program so far.
type reevo struct {
	*run
	ctx                  context.Context
	proposals            int
	population, children []*candidate
	elite                *candidate
	reflections          []string
	advice               string
}

func newReEvo(ctx context.Context, r *run) strategy {
	return &reevo{run: r, ctx: ctx, children: r.first, elite: fittest(r.first, 1)[0]}
}

func (s *reevo) propose(idle bool) *proposal {
	turn := s.proposals % (reevoCrossovers + reevoMutations)
	switch {
	case (turn == 0 || turn == reevoCrossovers) && !idle:
		return nil
	case turn == 0:
		everyone := append(slices.Clone(s.children), s.elite)
		s.population, s.children = fittest(everyone, len(everyone)), nil
	case turn == reevoCrossovers:
		s.condense()
	}
	s.proposals++
	if turn >= reevoCrossovers || len(s.population) == 1 {
		p := newProposal("mutate", synth.Mutate, "mutate", s.elite)
		p.prompt.Reflection = s.advice
		return p
	}
	p := newProposal("cross", synth.Cross, "cross", betterFirst(pickTwo(&s.random, s.population, uniformly)...)...)
	p.reflect = "reevo-reflect"
	return p
}

func (s *reevo) condense() {
	if len(s.reflections) == 0 {
		return
	}
	question := prompt{Slot: s.Slot, Reflection: s.advice, Reflections: s.reflections}
	if advice := s.ask(s.ctx, fmt.Sprintf("advice%04d", s.proposals), "reevo-advice", question); advice != "" {
		s.advice = advice
	}
	s.reflections = nil
}

func (s *reevo) accept(c *candidate) {
	if p := c.proposal; p.reflect != "" && p.prompt.Reflection != "" {
		s.reflections = append(s.reflections, p.prompt.Reflection)
	}
	if !c.ok() {
		return
	}
	s.children = append(s.children, c)
	if c.Fitness < s.elite.Fitness {
		s.elite = c
	}
}
