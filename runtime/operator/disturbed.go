package operator

import "geak/runtime/binding"

// disturbance tells each operator which elements are worth another look.
//
// It is a log of the elements whose neighbours in the list changed since the episode began, which
// every operator reads at its own pace. But where looking at all moves is fast, any change disturbs
// all elements, and an operator goes round them until it has made a full turn without a change.
type disturbance struct {
	local  bool
	log    []int32
	latest []int32 // each element's last entry in the log, if it has one
	era    uint64  // counts the logs
	churn  []int64 // how often each element was at a cut
}

// reader is one operator's place in the disturbance.
type reader struct {
	era  uint64 // of the log, or the version of the solution
	next int
	left int
}

func newDisturbance(n int, local bool) disturbance {
	return disturbance{local: local, latest: make([]int32, n), churn: make([]int64, n)}
}

func (d *disturbance) calmDown() {
	d.log = d.log[:0]
	d.era++
}

func (s *Search) disturb(e int64) {
	if s.churn[e]++; !s.local {
		return
	}
	if len(s.log) > 16*len(s.latest)+4096 {
		s.disturbAll()
	}
	s.latest[e] = int32(len(s.log))
	s.log = append(s.log, int32(e))
}

func (s *Search) disturbAll() {
	if s.calmDown(); !s.local {
		return
	}
	s.meter.Add(len(s.latest))
	for i, e := range s.state.List {
		s.latest[e], s.log = int32(i), append(s.log, int32(e))
	}
}

// disturbCuts disturbs the elements on both sides of each cut of a move that is about to be made.
func (s *Search) disturbCuts(m binding.Move) {
	list := s.state.List
	if !s.local {
		s.disturb(list[m.Lo])
		s.disturb(list[m.Hi])
		return
	}
	s.meter.Add(15)
	pieces, count := m.Pieces()
	for _, piece := range pieces[:count] {
		s.disturb(list[piece.First])
		s.disturb(list[piece.Last])
	}
	s.disturb(list[(int(m.Lo)+len(list)-1)%len(list)])
	s.disturb(list[(int(m.Hi)+1)%len(list)])
}

// disturbChanged disturbs the elements that have a new neighbour in a list that is about to be
// taken in hand, and differs from the present one within a window.
func (s *Search) disturbChanged(list []int64, w window) {
	if !s.local || w.lo == w.end {
		return
	}
	pos := s.state.Pos
	before := list[(w.lo+len(list)-1)%len(list)]
	for i := w.lo; i <= w.end; i++ {
		e := list[0]
		if i < len(list) {
			e = list[i]
		}
		if step := pos[e] - pos[before]; step != 1 && step != -1 {
			s.disturb(before)
			s.disturb(e)
		}
		before = e
	}
}

// nextDisturbed is the next element that the running operator has not looked at, or -1.
func (s *Search) nextDisturbed() int64 {
	r := &s.running.reader
	if !s.local {
		if r.era != s.version {
			r.era, r.left = s.version, len(s.latest)
		}
		if r.left == 0 {
			return -1
		}
		r.left--
		r.next = (r.next + 1) % len(s.latest)
		return int64(r.next)
	}
	if r.era != s.era {
		r.era, r.next = s.era, 0
	}
	for r.next < len(s.log) {
		s.meter.Add(1)
		e := s.log[r.next]
		if r.next++; int(s.latest[e]) == r.next-1 {
			return int64(e)
		}
	}
	return -1
}
