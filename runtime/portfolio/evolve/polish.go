package evolve

import (
	"slices"

	"geak/runtime/synth"
)

// polishing wraps a strategy: whenever a program joins the portfolio, the built-in synthesizer first tries
// other constants in it. Those tries count against the budget of evaluations, and cost no tokens.
type polishing struct {
	strategy
	*run
	queue []*candidate
}

func withPolish(inner strategy, r *run) strategy {
	s := &polishing{strategy: inner, run: r}
	for _, member := range r.members {
		s.enqueue(member)
	}
	return s
}

func (s *polishing) enqueue(c *candidate) {
	s.queue = append(s.queue, slices.Repeat([]*candidate{c}, s.Polish)...)
}

func (s *polishing) propose(idle bool) *proposal {
	s.queue = slices.DeleteFunc(s.queue, func(c *candidate) bool { return !slices.Contains(s.members, c) })
	if len(s.queue) == 0 {
		return s.strategy.propose(idle)
	}
	rough := s.queue[0]
	s.queue = s.queue[1:]
	p := newProposal("polish", synth.Tune, "", rough)
	p.polish, p.place = true, rough.proposal.place
	return p
}

func (s *polishing) accept(c *candidate) {
	s.strategy.accept(c)
	if slices.Contains(s.members, c) {
		s.enqueue(c)
	}
}
