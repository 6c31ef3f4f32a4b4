package evolve

import (
	"crypto/sha256"
	"sync"
)

// seen remembers the candidates that were taken in by their marks: their canonical text and their behaviour.
type seen struct {
	count int // only the loop's own goroutine uses it

	mu    sync.Mutex
	first map[[sha256.Size]byte]sighting
}

type sighting struct {
	id    string
	index int
}

func newSeen() *seen { return &seen{first: map[[sha256.Size]byte]sighting{}} }

// twin returns the ID of a candidate with this mark that had been taken in when c was proposed, or "".
// Later ones may be known by now, but timing would decide which.
func (s *seen) twin(c *candidate, mark string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if first, found := s.first[sha256.Sum256([]byte(mark))]; found && first.index < c.horizon {
		return first.id
	}
	return ""
}

// add takes a candidate in, and returns the ID of an earlier one that shares a mark with it, or "".
func (s *seen) add(c *candidate) (twin string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, mark := range c.marks {
		key := sha256.Sum256([]byte(mark))
		if first, found := s.first[key]; found {
			twin = first.id
		} else {
			s.first[key] = sighting{c.ID, s.count}
		}
	}
	s.count++
	c.marks = nil
	return twin
}

func sameAs(twin string) string { return "it does the same as " + twin }
