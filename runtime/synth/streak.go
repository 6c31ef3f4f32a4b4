package synth

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"geak/runtime/journal"
)

// Trouble is what kept an endpoint's reply from holding an answer.
type Trouble int

// The kinds of trouble.
const (
	Empty     Trouble = iota + 1 // a reply was paid for, and has no text
	Starved                      // reasoning used up the reply's length limit
	Refused                      // at once, with an error that is not known to pass or to last
	Exhausted                    // every attempt failed
)

// One failure may concern its prompt alone, so a run stops only when a streak's weights add up.
var troubleWeight = [...]int{Empty: 1, Starved: 2, Refused: 2, Exhausted: 6}

const stopWeight = 12

// StopError is an endpoint's reason why the run cannot go on. The requests that are under way are
// waited for, since they may be paid for.
type StopError struct{ Cause string }

func (e *StopError) Error() string { return e.Cause }

// streak watches the requests that got no answer and were sent after the last one that their model answered.
// It goes by no wording: providers have many ways to say that the credit is gone.
type streak struct {
	mu             sync.Mutex
	changed        *sync.Cond
	sent, underWay int
	answered       map[*seat]int // the number of the latest request that each model answered
	failures       []failure
	stop           error
}

type failure struct {
	number  int
	seat    *seat
	trouble Trouble
	cause   string
}

func newStreak() *streak {
	s := &streak{answered: map[*seat]int{}}
	s.changed = sync.NewCond(&s.mu)
	return s
}

// begin admits and numbers a request, unless the run has to stop.
func (s *streak) begin() (number int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err = s.verdict(); err == nil {
		s.sent, s.underWay = s.sent+1, s.underWay+1
	}
	return s.sent, err
}

// note counts a reply. A run must not end on half a streak of requests that were not paid for, so the
// journal is told of that.
func (s *streak) note(reply failure, j *journal.Journal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failures = append(s.failures, reply); reply.trouble == 0 {
		s.answered[reply.seat] = max(s.answered[reply.seat], reply.number)
	}
	s.failures = slices.DeleteFunc(s.failures, func(f failure) bool { return f.number <= s.answered[f.seat] })
	if j.RefuseEnd(nil); s.weight(Refused) >= stopWeight/2 {
		j.RefuseEnd(s.complaint())
	}
}

// weight adds up the failures of one kind of trouble and the later kinds.
func (s *streak) weight(least Trouble) (sum int) {
	for _, f := range s.failures {
		if f.trouble >= least {
			sum += troubleWeight[f.trouble]
		}
	}
	return sum
}

// end takes back a request with its error, and returns the reason to stop, if there is one.
func (s *streak) end(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.underWay--
	s.changed.Broadcast()
	if errors.As(err, new(*StopError)) {
		s.stop = err
	} else if err != nil {
		return err
	}
	return s.verdict()
}

// verdict lets the requests that are under way come back before it stops the run. An answer among them
// may break the streak.
func (s *streak) verdict() error {
	for (s.stop != nil || s.weight(Empty) >= stopWeight) && s.underWay > 0 {
		s.changed.Wait()
	}
	if s.stop == nil && s.weight(Empty) >= stopWeight {
		s.stop = s.complaint()
	}
	return s.stop
}

func (s *streak) complaint() error {
	last := s.failures[len(s.failures)-1]
	cause := last.cause
	if last.seat.Name != "" {
		cause = last.seat.Name + ": " + cause
	}
	if len(s.failures) == 1 {
		return &StopError{"the last request got no answer: " + cause}
	}
	return &StopError{fmt.Sprintf("%d requests in a row got no answer: %s", len(s.failures), cause)}
}
