package eval

import (
	"maps"
	"slices"
)

// Sequencer passes on results in input order, in whatever order they arrive.
type Sequencer struct {
	each  func(int, Result)
	next  int
	early map[int]Result
}

// NewSequencer passes results to each.
func NewSequencer(each func(index int, result Result)) *Sequencer {
	return &Sequencer{each: each, early: map[int]Result{}}
}

// Put takes the result of the task with this index, once.
func (s *Sequencer) Put(index int, result Result) {
	s.early[index] = result
	for result, ok := s.early[s.next]; ok; result, ok = s.early[s.next] {
		delete(s.early, s.next)
		s.each(s.next, result)
		s.next++
	}
}

// Flush passes on the results that still wait for an earlier one.
func (s *Sequencer) Flush() {
	for _, index := range slices.Sorted(maps.Keys(s.early)) {
		s.each(index, s.early[index])
	}
	clear(s.early)
}
