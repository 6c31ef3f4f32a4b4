package evolve

import "slices"

// credit tells the writer what a model's program was worth, so that it can choose among several models. One
// that joins the portfolio is worth 1. Those grow rare, so any other that works is worth up to a quarter, by
// the share of the latest that it beats.
func (s *search) credit(c *candidate) {
	const latest, most = 20, 0.25
	if c.proposal.given != nil || c.redraws {
		return
	}
	s.writer.Take(c.seat, c.usage, c.ok())
	if !c.ok() {
		return
	}
	fitness := c.Fitness
	if s.slot.task == nil { // a mutator's is the better the higher it is
		fitness = -fitness
	}
	beaten := 0
	s.written = s.written[max(0, len(s.written)-latest):]
	for _, other := range s.written {
		if fitness < other {
			beaten++
		}
	}
	s.written = append(s.written, fitness)
	if c.gain = most * float64(1+beaten) / float64(len(s.written)); slices.Contains(s.members, c) {
		c.gain = 1
	}
	s.writer.Credit(c.seat, c.gain)
}
