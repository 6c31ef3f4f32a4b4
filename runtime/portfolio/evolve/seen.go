package evolve

import (
	"crypto/sha256"
	"encoding/hex"
	"sync"
)

// mark is the digest of something that identifies a program.
type mark string

func markOf(text string) mark {
	digest := sha256.Sum256([]byte(text))
	return mark(hex.EncodeToString(digest[:12]))
}

// seen remembers the candidates that were taken in, by their marks.
type seen struct {
	count int // only the loop's own goroutine uses it

	mu    sync.Mutex
	first map[mark]sighting
}

type sighting struct {
	id    string
	index int
}

func newSeen() *seen { return &seen{first: map[mark]sighting{}} }

// twin returns the ID of a candidate with one of the marks that had been taken in when c was proposed,
// or "". Later ones may be known by now, but timing would decide which.
func (s *seen) twin(c *candidate, marks ...mark) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range marks {
		if first, found := s.first[m]; found && first.index < c.horizon {
			return first.id
		}
	}
	return ""
}

// add takes a candidate in, and returns the ID of an earlier one that shares a mark with it, or "".
func (s *seen) add(c *candidate) (twin string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range c.trial.Marks {
		if first, found := s.first[m]; found {
			twin = first.id
		} else {
			s.first[m] = sighting{c.ID, s.count}
		}
	}
	s.count++
	return twin
}

func sameAs(twin string) string { return "it does the same as " + twin }
