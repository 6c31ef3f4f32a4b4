package blackbox

import (
	"math/bits"
	"slices"

	"geak/interp/rng"
)

// sequence is an order, or lists. Each move exchanges the p entries at i of row a with the q entries at j of
// row b, and may turn either stretch round. One of them may be empty. Within a row, i + p <= j.
type sequence struct {
	Form
	lists     [][]int64
	row, at   []int32    // of each element
	spare     [2][]int64 // the rows that a move under trial has replaced; else room for them
	doublings int        // of a distance within a row
	places    int        // how many places features tell apart
	placeStep int        // a position times this, over 2^16, is its place in an order
}

// The kinds of move, each of which draws an element and a partner.
const (
	insertBeside = iota // the element goes beside its partner
	blockBeside         // with those next to it, perhaps turned round
	swapWith            // the two change places
	swapBeside          // the element changes places with its partner's neighbour
	turnBeside          // the stretch between them is turned round; two lists exchange their ends
	blockSwap           // stretches that begin at the two change places
	sequenceKinds
)

func newSequence(f Form) *sequence {
	s := &sequence{Form: f, lists: make([][]int64, f.K), row: make([]int32, f.N), at: make([]int32, f.N), places: f.K}
	s.doublings = max(bits.Len(uint(f.N/f.K))-2, 1)
	if f.K == 1 {
		s.places = min(f.N, max(8, 1<<14/f.N))
		s.placeStep = s.places << 16 / f.N
	}
	return s
}

func (s *sequence) rows() [][]int64 { return s.lists }

func (s *sequence) load(flat []int64) {
	for a, row := range s.Rows(nil, flat) {
		s.lists[a] = append(s.lists[a][:0], row...)
		s.index(a, 0, len(row))
	}
}

func (s *sequence) index(a, from, to int) {
	for k, e := range s.lists[a][from:to] {
		s.row[e], s.at[e] = int32(a), int32(from+k)
	}
}

func (s *sequence) arms(sources []source) (arms []arm) {
	for _, from := range sources {
		for kind := range uint8(sequenceKinds) {
			if from.kind == related || kind != swapBeside && (from.kind != sameColumn || kind == swapWith || kind == blockSwap) {
				arms = append(arms, arm{kind: kind, source: from})
			}
		}
	}
	for i := range arms {
		if arms[i].source.kind == anywhere {
			arms[i].blind = 1 / float64(s.N)
		}
	}
	return arms
}

// partner draws a row and a position, which in a list may be one past either end.
func (s *sequence) partner(from *source, e int, r *rng.Stream) (b, j int, found bool) {
	switch {
	case from.kind == related:
		other := from.related.draw(e, r)
		if other < 0 {
			return 0, 0, false
		}
		return int(s.row[other]), int(s.at[other]), true
	case from.kind == abreast:
		a := int(s.row[e])
		b = (a + 1 + below(r, s.K-1)) % s.K
		j = (2*int(s.at[e])+1)*len(s.lists[b])/(2*len(s.lists[a])) + below(r, 3) - 1
		return b, j, j < len(s.lists[b])
	case from.kind == anywhere && s.K > 1:
		other := below(r, s.N+s.K)
		if other >= s.N {
			return other - s.N, -1, true
		}
		return int(s.row[other]), int(s.at[other]), true
	}
	b = int(s.row[e])
	j = from.position(int(s.at[e]), len(s.lists[b]), s.doublings, r)
	return b, j, uint(j) < uint(len(s.lists[b]))
}

func (s *sequence) draw(m *move, arm *arm, e int, r *rng.Stream) bool {
	if e < 0 {
		e = below(r, s.N)
	}
	b, j, found := s.partner(&arm.source, e, r)
	if !found {
		return false
	}
	a, i, p, q := int(s.row[e]), int(s.at[e]), 1, 0
	coins, lengthA, lengthB := r.Uint64(), len(s.lists[a]), len(s.lists[b])
	after, flipA, flipB := int(coins&1), false, false
	if m.partner = -1; j >= 0 {
		m.partner = int32(s.lists[b][j])
	} else {
		after = 1
	}
	switch arm.kind {
	case insertBeside:
		j += after
	case blockBeside:
		j, p, flipA = j+after, 1+logUniform(r, s.doublings, lengthA), coins&6 == 0
		if flipA == (after == 1) { // the element is the block's last
			i -= p - 1
		}
	case swapWith:
		q = 1
	case swapBeside:
		j, q = j+2*after-1, 1
	case blockSwap:
		p, q = 1+below(r, 3), 1+below(r, 3)
		if arm.source.kind == sameColumn || coins&6 == 0 {
			p = 1 + logUniform(r, 3, lengthA)
			q = p
		} else if arm.source.kind == related {
			j++
		}
	case turnBeside:
		switch {
		case a == b:
			i, p = min(i, j)+after, max(i, j)-min(i, j)
			j, flipA = i+p, true
		case coins&6 != 0 && after == 0: // the element's head, then the partner's tail
			i, p, q = i+1, lengthA-i-1, lengthB-j
		case coins&6 != 0:
			p, j, q = lengthA-i, j+1, lengthB-j-1
		case after == 0: // the two heads join, and the two tails
			i, p, j, q, flipA, flipB = i+1, lengthA-i-1, 0, j+1, true, true
		default:
			j = max(j, 0)
			i, p, q, flipA, flipB = 0, i, lengthB-j, true, true
		}
	}
	if i < 0 || j < 0 || i+p > lengthA || j+q > lengthB || p+q == 0 {
		return false
	}
	if a == b && (j < i || j == i && q == 0) {
		i, p, flipA, j, q, flipB = j, q, flipB, i, p, flipA
	}
	if a == b && (i+p > j || i+p == j && (p == 0 || q == 0) && (p+q < 2 || !flipA && !flipB)) {
		return false
	}
	m.wholesale = a != b && p == lengthA && q == lengthB || a == b && max(p, q) == lengthA
	m.element, m.kind, m.flipA, m.flipB = int32(e), arm.kind, flipA, flipB
	m.a, m.i, m.p, m.b, m.j, m.q = int32(a), int32(i), int32(p), int32(b), int32(j), int32(q)
	return true
}

// The features are the links between neighbours, among which N stands for an end of a row; then each element
// at each place, which is its list or about its position; then each kind of move by the length that it spans.

func (s *sequence) link(from, to int) int {
	low, high := min(from, to), max(from, to)
	return high*(high+1) + 2*low + int(uint(to-from)>>63)
}

func (s *sequence) linkCount() int { return (s.N + 1) * (s.N + 2) }

func (s *sequence) place(e, row, i int) int {
	return s.linkCount() + 2*(e*s.places+row+i*s.placeStep>>16)
}

const spanClasses = 32

func (s *sequence) featureCount() int { return s.place(s.N, 0, 0) + 2*sequenceKinds*spanClasses }

func (s *sequence) entry(row []int64, i int) int {
	if uint(i) < uint(len(row)) {
		return int(row[i])
	}
	return s.N
}

func (s *sequence) describe(m *move, f *features) {
	a, i, p, b, j, q := int(m.a), int(m.i), int(m.p), int(m.b), int(m.j), int(m.q)
	rowA, rowB := s.lists[a], s.lists[b]
	touching := a == b && i+p == j
	// Each stretch leaves a gap between two entries, which the other fills.
	beforeA, afterA, beforeB, afterB := s.entry(rowA, i-1), s.entry(rowA, i+p), s.entry(rowB, j-1), s.entry(rowB, j+q)
	firstA, lastA, firstB, lastB := s.entry(rowA, i), s.entry(rowA, i+p-1), s.entry(rowB, j), s.entry(rowB, j+q-1)
	f.lose(s.link(beforeA, firstA))
	if p > 0 {
		f.lose(s.link(lastA, afterA))
	}
	if !touching {
		f.lose(s.link(beforeB, firstB))
	}
	if q > 0 {
		f.lose(s.link(lastB, afterB))
	}
	headA, tailA, headB, tailB := firstA, lastA, firstB, lastB
	if m.flipA {
		headA, tailA = tailA, headA
	}
	if m.flipB {
		headB, tailB = tailB, headB
	}
	last := beforeA
	if q > 0 {
		f.gain(s.link(last, headB))
		last = tailB
	}
	if !touching {
		f.gain(s.link(last, afterA))
		last = beforeB
	}
	if p > 0 {
		f.gain(s.link(last, headA))
		last = tailA
	}
	f.gain(s.link(last, afterB))
	f.identify()

	span := p + q
	if a == b {
		span, j = j+q-i, j+q-p
	}
	if p > 0 && (a != b || s.K == 1) {
		f.gain(s.place(headA, b, j))
		f.lose(s.place(headA, a, int(s.at[headA])))
	}
	if q > 0 && (a != b || s.K == 1) {
		f.gain(s.place(headB, a, i))
		f.lose(s.place(headB, b, int(s.at[headB])))
	}
	class := bits.Len(uint(span - 1))
	if a != b {
		class = spanClasses - 1 - min(class, 8)
	}
	f.gain(s.place(s.N, 0, 0) + 2*(int(m.kind)*spanClasses+class))
}

func (s *sequence) name(m *move) (Named, bool) {
	a, i, p, b, j, q := int(m.a), int(m.i), int(m.p), int(m.b), int(m.j), int(m.q)
	switch {
	case p == 1 && q == 1:
		return Named{Swap, a, i, b, j}, true
	case p == 1 && q == 0 && a == b:
		return Named{Insert, a, i, b, j - 1}, true
	case p == 1 && q == 0:
		return Named{Insert, a, i, b, j}, true
	case p == 0 && q == 1:
		return Named{Insert, b, j, a, i}, true
	case a == b && q == 0 && i+p == j:
		return Named{Reverse, a, i, a, j - 1}, true
	}
	return Named{Tails, a, i, b, j}, a != b && !m.flipA && !m.flipB && i+p == len(s.lists[a]) && j+q == len(s.lists[b])
}

func appendStretch(dst, stretch []int64, flip bool) []int64 {
	dst = append(dst, stretch...)
	if flip {
		slices.Reverse(dst[len(dst)-len(stretch):])
	}
	return dst
}

func (s *sequence) try(m *move) int {
	rowA, rowB := s.lists[m.a], s.lists[m.b]
	newA := appendStretch(append(s.spare[0][:0], rowA[:m.i]...), rowB[m.j:m.j+m.q], m.flipB)
	if m.a == m.b {
		newA = appendStretch(append(newA, rowA[m.i+m.p:m.j]...), rowA[m.i:m.i+m.p], m.flipA)
		s.lists[m.a], s.spare[0] = append(newA, rowA[m.j+m.q:]...), rowA
		return 25 + len(rowA)/8
	}
	newB := appendStretch(append(s.spare[1][:0], rowB[:m.j]...), rowA[m.i:m.i+m.p], m.flipA)
	s.lists[m.a], s.spare[0] = append(newA, rowA[m.i+m.p:]...), rowA
	s.lists[m.b], s.spare[1] = append(newB, rowB[m.j+m.q:]...), rowB
	return 35 + (len(rowA)+len(rowB))/8
}

func (s *sequence) undo(m *move) int {
	s.lists[m.a], s.spare[0] = s.spare[0], s.lists[m.a]
	if m.a != m.b {
		s.lists[m.b], s.spare[1] = s.spare[1], s.lists[m.b]
	}
	return 0
}

func (s *sequence) keep(m *move) int {
	if m.a == m.b {
		s.index(int(m.a), int(m.i), int(m.j+m.q))
		return int(m.j + m.q - m.i)
	}
	s.index(int(m.a), int(m.i), len(s.lists[m.a]))
	s.index(int(m.b), int(m.j), len(s.lists[m.b]))
	return len(s.lists[m.a]) + len(s.lists[m.b])
}

func (s *sequence) changes(m *move, places []int64) (before, changed []int64) {
	between := m.i + m.p
	if m.p == m.q { // what lies between the stretches stays
		between = m.j
	}
	for i := m.i; i < m.i+m.p; i++ {
		places = append(places, int64(i))
	}
	for i := between; i < m.j+m.q && len(places) <= s.N/4; i++ {
		places = append(places, int64(i))
	}
	return s.spare[0], places
}
