package operator

import (
	"math"

	"geak/runtime/binding"
)

// laggingCopy is an earlier solution, with the windows in which the one in hand may differ from
// it. Catching up and going back then cost what the changes did, and not the whole length.
type laggingCopy struct {
	list    []int64
	cost    float64
	windows []window
	lag     int // their total length, or the list's if there is one window over all
}

type window struct{ lo, end int }

func newLaggingCopy(n int) laggingCopy {
	c := laggingCopy{list: make([]int64, n), cost: math.Inf(1)}
	c.fallBehind()
	return c
}

func (c *laggingCopy) note(w window) {
	const windowOverhead = 16
	if c.lag >= len(c.list) {
		return
	}
	c.windows = append(c.windows, w)
	if c.lag += w.end - w.lo + windowOverhead; c.lag >= len(c.list) {
		c.fallBehind()
	}
}

func (c *laggingCopy) fallBehind() {
	c.windows, c.lag = append(c.windows[:0], window{0, len(c.list)}), len(c.list)
}

func (c *laggingCopy) caughtUp() { c.windows, c.lag = c.windows[:0], 0 }

func (s *Search) save(which int) {
	c := &s.copies[which]
	s.meter.Add(c.lag / 8)
	for _, w := range c.windows {
		copy(c.list[w.lo:w.end], s.state.List[w.lo:])
	}
	c.cost = s.state.Cost
	c.caughtUp()
}

func (s *Search) restore(which int) {
	c := &s.copies[which]
	s.meter.Add(c.lag / 2)
	c.lag = len(c.list) // its own windows must stay as they are during the loop
	for _, w := range c.windows {
		s.write(w.lo, c.list[w.lo:w.end])
	}
	s.state.Cost = c.cost
	c.caughtUp()
}

func (s *Search) write(lo int, elements []int64) {
	if len(elements) > 0 {
		s.state.Write(lo, elements)
		s.binding.Changed(lo, lo+len(elements)-1)
		s.changed(window{lo, lo + len(elements)})
	}
}

func (s *Search) changed(w window) {
	s.version++
	for i := range s.copies {
		s.copies[i].note(w)
	}
}

func (s *Search) noteCost(cost float64) {
	if s.state.Cost = cost; cost < s.copies[bestCopy].cost-s.Tolerance() {
		s.beforeBest()
		s.save(bestCopy)
	}
}

// difference is the smallest window outside which a list of the right length is the one in hand.
func (s *Search) difference(list []int64) window {
	current := s.state.List
	lo, end := 0, len(current)
	for lo < end && list[lo] == current[lo] {
		lo++
	}
	for end > lo && list[end-1] == current[end-1] {
		end--
	}
	s.meter.Add(len(current) / 3)
	return window{lo, end}
}

// load takes a valid list in hand.
func (s *Search) load(list []int64, cost float64) {
	w := s.difference(list)
	s.meter.Add(w.end - w.lo)
	s.disturbChanged(list, w)
	s.write(w.lo, list[w.lo:w.end])
	s.noteCost(cost)
}

// adopt takes an operator's list in hand, and reports whether it is a solution.
func (s *Search) adopt(list []int64) bool {
	if len(list) != len(s.state.List) {
		return false
	}
	if w := s.difference(list); w.lo == w.end {
		return true
	}
	if !s.valid(list) {
		return false
	}
	s.load(list, s.Evaluate(list))
	return true
}

func (s *Search) valid(list []int64) bool {
	s.meter.Add(len(list) / 2)
	return s.binding.Valid(list)
}

// price is a move's delta, with what is only rounding taken for no change.
func (s *Search) price(m binding.Move) float64 {
	if delta := s.binding.Delta(m); math.Abs(delta) > s.Tolerance() {
		return delta
	}
	return 0
}

// move makes a move on the solution in hand and on an operator's list of it, and returns its
// delta. A move that ends on no solution is not made.
func (s *Search) move(m binding.Move, list []int64) float64 {
	if s.binding.Source() != nil && math.IsInf(s.binding.Delta(m), 1) {
		return math.Inf(1)
	}
	s.disturbCuts(m)
	delta := s.binding.Apply(m)
	windows := []window{{int(m.Lo), int(m.Hi) + 1}}
	if m.Kind == binding.Swap {
		windows = []window{{int(m.Lo), int(m.Lo) + 1}, {int(m.Hi), int(m.Hi) + 1}}
	}
	for _, w := range windows {
		s.meter.Add(15 + (w.end-w.lo)/8)
		copy(list[w.lo:w.end], s.state.List[w.lo:])
		s.changed(w)
	}
	s.noteCost(s.state.Cost + delta)
	return delta
}
