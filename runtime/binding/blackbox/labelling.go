package blackbox

import (
	"math/bits"

	"geak/interp/rng"
)

// labelling is labels, or a subset. A move gives element i the label a; its kind says what else it does.
type labelling struct {
	Form
	labels    [1][]int64
	before    []int64   // labels, but for a move under trial
	members   [][]int32 // of each label
	at        []int32   // each element's place among the members of its label
	spelled   []change  // of the move that was last spelled out
	alike     []source  // of labels that are related to a label
	doublings int
}

type change struct{ element, from, to int32 }

// The kinds of move.
const (
	relabel     = iota // to any label
	nudge              // to a label that is related to its own
	join               // to its partner's label
	exchange           // the two exchange their labels
	eject              // it takes its partner's label, and the partner goes on to label b
	pair               // both take label a
	twoForOne          // it and its fellow q exchange labels with the partner
	runExchange        // the p elements from each of the two on exchange their labels
	merge              // all of its label b take label a
	rename             // and those of a take b
	labellingKinds
)

func newLabelling(p Problem) *labelling {
	f := p.Form()
	l := &labelling{Form: f, members: make([][]int32, f.K), at: make([]int32, f.N), doublings: max(bits.Len(uint(f.N))-3, 1)}
	if l.labels[0] = make([]int64, f.N); f.K > 4 {
		l.alike = append(relatedSources(p, f.K), source{kind: nearby})
	}
	return l
}

func (l *labelling) rows() [][]int64 { return l.labels[:] }

func (l *labelling) load(flat []int64) {
	copy(l.labels[0], flat)
	l.before = append(l.before[:0], flat...)
	for label := range l.members {
		l.members[label] = l.members[label][:0]
	}
	for e, label := range flat {
		l.enter(int32(e), int32(label))
	}
}

func (l *labelling) enter(e, label int32) {
	l.at[e], l.members[label] = int32(len(l.members[label])), append(l.members[label], e)
}

func (l *labelling) arms(sources []source) []arm {
	arms := []arm{{kind: relabel}}
	for _, from := range l.alike {
		arms = append(arms, arm{kind: nudge, source: from})
	}
	for _, from := range sources {
		kinds := []uint8{exchange}
		switch {
		case from.kind == sameColumn:
			kinds = append(kinds, runExchange)
		case from.kind == anywhere && l.K > 2:
			kinds = append(kinds, join, eject, twoForOne, merge, rename)
		case from.kind == anywhere:
			kinds = append(kinds, twoForOne)
		case l.K > 2:
			kinds = append(kinds, join, eject, pair)
		default:
			kinds = append(kinds, pair)
		}
		for _, kind := range kinds {
			arms = append(arms, arm{kind: kind, source: from})
			// Among many elements most exchanges are two changes that have nothing to do with each other.
			if kind == exchange && from.kind == anywhere {
				arms[len(arms)-1].blind = 1 / float64(min(l.N, 100))
			}
		}
	}
	return arms
}

func (l *labelling) otherLabel(label int, r *rng.Stream) int {
	other := below(r, l.K-1)
	if other >= label {
		other++
	}
	return other
}

// member draws one of a label, or any element if it has none.
func (l *labelling) member(label int, r *rng.Stream) int {
	if members := l.members[label]; len(members) > 0 {
		return int(members[below(r, len(members))])
	}
	return below(r, l.N)
}

// partner draws an element, or a number that is none.
func (l *labelling) partner(from *source, i int, r *rng.Stream) int {
	switch {
	case from.kind == related:
		return from.related.draw(i, r)
	case from.kind == anywhere && l.K == 2:
		return l.member(1-int(l.labels[0][i]), r)
	}
	return from.position(i, l.N, l.doublings, r)
}

func (l *labelling) draw(m *move, arm *arm, i int, r *rng.Stream) bool {
	if l.K < 2 {
		return false
	}
	// A few chosen among many must get their turn to be exchanged. Other moves would then remove more than they add.
	if i < 0 && l.K == 2 && arm.kind == exchange {
		i = l.member(below(r, 2), r)
	} else if i < 0 {
		i = below(r, l.N)
	}
	labels := l.labels[0]
	own := int(labels[i])
	m.kind, m.element, m.partner, m.i, m.b = arm.kind, int32(i), -1, int32(i), int32(own)
	m.wholesale = arm.kind == rename
	switch arm.kind {
	case relabel, merge, rename:
		m.a = int32(l.otherLabel(own, r))
		return true
	case nudge:
		if arm.source.kind == related {
			m.a = int32(arm.source.related.draw(own, r))
		} else {
			m.a = int32(arm.source.position(own, l.K, 2, r))
		}
		return uint(m.a) < uint(l.K) && int(m.a) != own
	}
	j := l.partner(&arm.source, i, r)
	if uint(j) >= uint(l.N) || j == i {
		return false
	}
	m.partner, m.j, m.a = int32(j), int32(j), int32(labels[j])
	switch arm.kind {
	case eject:
		m.b = int32(l.otherLabel(int(m.a), r))
	case pair:
		m.a = int32(l.otherLabel(own, r))
		return int64(m.a) != labels[j]
	case twoForOne:
		if m.q = int32(l.member(own, r)); m.q == m.i {
			return false
		}
	case runExchange:
		m.p = int32(min(1+logUniform(r, 3, l.N), l.N-max(i, j), max(i, j)-min(i, j)))
	}
	return int(m.a) != own
}

// spell lists a move's changes.
func (l *labelling) spell(m *move) []change {
	labels, changes := l.labels[0], l.spelled[:0]
	set := func(e, to int32) {
		if from := int32(labels[e]); from != to {
			changes = append(changes, change{e, from, to})
		}
	}
	switch m.kind {
	case merge, rename:
		for _, e := range l.members[m.b] {
			set(e, m.a)
		}
		for k := 0; m.kind == rename && k < len(l.members[m.a]); k++ {
			set(l.members[m.a][k], m.b)
		}
	case runExchange:
		for k := range m.p {
			set(m.i+k, int32(labels[m.j+k]))
			set(m.j+k, int32(labels[m.i+k]))
		}
	case twoForOne:
		set(m.q, m.a)
		fallthrough
	case exchange, eject:
		set(m.j, m.b)
		set(m.i, m.a)
	case pair:
		set(m.j, m.a)
		fallthrough
	default:
		set(m.i, m.a)
	}
	l.spelled = changes
	return changes
}

// The features are each element with each label; then, for each kind of move, each label that it leads into and
// out of, since that may be full or short for a while.

func (l *labelling) featureCount() int { return 2 * (l.N + 2*labellingKinds) * l.K }

func (l *labelling) describe(m *move, f *features) {
	if m.kind < merge {
		changes := l.spell(m)
		for _, c := range changes[:min(len(changes), maxFeatures-2)] {
			f.gain(2 * (int(c.element)*l.K + int(c.to)))
			f.lose(2 * (int(c.element)*l.K + int(c.from)))
		}
	}
	kind := 2 * int(max(m.kind, join))
	f.gain(2 * ((l.N+kind)*l.K + int(m.a)))
	f.gain(2 * ((l.N+kind+1)*l.K + int(m.b)))
	f.identify()
}

func (l *labelling) name(m *move) (Named, bool) {
	i, j := int(m.i), int(m.j)
	switch {
	case m.kind <= join && l.Kind == Subset:
		return Named{Name: Flip, I: i, J: i}, true
	case m.kind <= join:
		return Named{Name: Relabel, I: i, J: int(m.a)}, true
	case m.kind == exchange && (l.Kind == Subset && m.a == 1 || l.Kind != Subset && j < i):
		i, j = j, i
	}
	return Named{Name: Swap, I: i, J: j}, m.kind == exchange
}

func (l *labelling) try(m *move) int {
	for _, c := range l.spell(m) {
		l.labels[0][c.element] = int64(c.to)
	}
	return 8 + 3*len(l.spelled)
}

func (l *labelling) undo(*move) int {
	for _, c := range l.spelled {
		l.labels[0][c.element] = int64(c.from)
	}
	return len(l.spelled)
}

func (l *labelling) keep(*move) int {
	for _, c := range l.spelled {
		members := l.members[c.from]
		last := members[len(members)-1]
		members[l.at[c.element]], l.at[last] = last, l.at[c.element]
		l.members[c.from] = members[:len(members)-1]
		l.enter(c.element, c.to)
		l.before[c.element] = int64(c.to)
	}
	return 6 * len(l.spelled)
}

func (l *labelling) changes(_ *move, places []int64) (before, changed []int64) {
	for _, c := range l.spelled {
		places = append(places, int64(c.element))
	}
	return l.before, places
}
