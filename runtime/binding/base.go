package binding

import (
	"math"
	"slices"

	"geak/interp/rng"
	"geak/runtime/problem"
	"geak/runtime/problem/near"
)

// Permutations is all of a [Problem] but Evaluate, for solutions that are any order of 0..n-1.
type Permutations struct{ seen []bool }

// NewPermutations returns the permutations of n elements.
func NewPermutations(n int) Permutations { return Permutations{make([]bool, n)} }

// Size implements Problem.
func (p Permutations) Size() int { return len(p.seen) }

// Valid implements Problem.
func (p Permutations) Valid(s []int64) bool {
	seen := p.seen
	clear(seen)
	for _, e := range s {
		if uint64(e) >= uint64(len(seen)) || seen[e] {
			return false
		}
		seen[e] = true
	}
	return len(s) == len(seen)
}

// Random implements Problem.
func (p Permutations) Random(s []int64, r *rng.Stream) {
	for i := range s {
		j := r.IntN(i + 1)
		s[i] = s[j]
		s[j] = int64(i)
	}
}

// Decode implements Problem.
func (p Permutations) Decode(s []int64) problem.Solution {
	order := make([]int, len(s))
	for i, e := range s {
		order[i] = int(e)
	}
	return problem.Solution{Order: order}
}

// base is what all bindings have in common, and the answers of one that knows no better.
type base struct {
	state     State
	meter     *Meter
	history   history
	window    []int64
	trial     []int64
	moves     []Move
	estimates []float64
	related   []int32
}

func newBase(n int, meter *Meter) base {
	state := State{List: make([]int64, n), Pos: make([]int32, n)}
	for i := range n {
		state.List[i], state.Pos[i] = int64(i), int32(i)
	}
	return base{state: state, meter: meter}
}

func (b *base) State() *State           { return &b.state }
func (b *base) Source() Problem         { return nil }
func (b *base) Changed(_, _ int)        {}
func (b *base) Link(_, _ int64) float64 { return 0 }
func (b *base) Weight(int64) float64    { return 0 }

// rearrange makes a move on the solution in hand.
func (b *base) rearrange(m Move) {
	list := b.state.List
	switch m.Kind {
	case Swap:
		list[m.Lo], list[m.Hi] = list[m.Hi], list[m.Lo]
		b.state.index(int(m.Lo), int(m.Lo))
		b.state.index(int(m.Hi), int(m.Hi))
	default:
		b.meter.Add(10 + m.Span()/2)
		b.window = m.Rearrange(b.window[:0], list)
		b.state.Write(int(m.Lo), b.window)
	}
}

// tried returns the list that a move would give.
func (b *base) tried(m Move) []int64 {
	list := b.state.List
	b.meter.Add(10 + len(list)/8)
	b.trial = m.Rearrange(append(b.trial[:0], list[:m.Lo]...), list)
	b.trial = append(b.trial, list[m.Hi+1:]...)
	return b.trial
}

func (b *base) clearOffers() { b.moves, b.estimates = b.moves[:0], b.estimates[:0] }

func (b *base) offer(m Move, estimate float64) {
	b.moves, b.estimates = append(b.moves, m), append(b.estimates, estimate)
}

// nearby lists the k elements that stand closest to e in the list.
func (b *base) nearby(e int64, k int) []int32 {
	list, at := b.state.List, int(b.state.Pos[e])
	b.related = b.related[:0]
	for step := 1; len(b.related) < min(k, len(list)-1); step++ {
		for _, i := range [2]int{at + step, at - step} {
			if i >= 0 && i < len(list) && len(b.related) < k {
				b.related = append(b.related, int32(list[i]))
			}
		}
	}
	b.meter.Add(2 * len(b.related))
	return b.related
}

// ranked lists the k elements below n, other than e, with the lowest scores.
func (b *base) ranked(e int64, n, k int, score func(other int) float64) []int32 {
	b.meter.Add(n * (20 + 4*min(k, 16)))
	b.related = near.Lowest(b.related[:0], n, int(e), k, score)
	return b.related
}

// history remembers when a feature of solutions, a pair of numbers, was last given up. Features
// share slots: a clash makes a move look recent, which a tabu search hardly notices.
type history struct {
	stamps *[1 << historyBits]int64
	clock  int64
}

const (
	historyBits = 14
	// Never is the Age of a move that brings back nothing that is remembered.
	Never = 1 << 40
)

func historySlot(a, b int64) uint64 {
	return (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15 >> (64 - historyBits)
}

// tick starts a move.
func (h *history) tick() {
	if h.stamps == nil {
		h.stamps = new([1 << historyBits]int64)
	}
	h.clock++
}

func (h *history) giveUp(a, b int64) { h.stamps[historySlot(a, b)] = h.clock }

func (h *history) age(a, b int64) int64 {
	if h.stamps == nil || h.stamps[historySlot(a, b)] == 0 {
		return Never
	}
	return h.clock - h.stamps[historySlot(a, b)]
}

// leavePlaces records that the elements at the ends of a move's window give up their positions.
func (b *base) leavePlaces(m Move) {
	b.history.tick()
	b.history.giveUp(b.state.List[m.Lo], int64(m.Lo))
	b.history.giveUp(b.state.List[m.Hi], int64(m.Hi))
}

// Age is recent only if both ends of the window would get back elements that they had lately.
func (b *base) Age(m Move) int64 {
	pieces, count := m.Pieces()
	list := b.state.List
	return max(b.history.age(list[pieces[0].First], int64(m.Lo)), b.history.age(list[pieces[count-1].Last], int64(m.Hi)))
}

// reinsertByMoves is Reinsert for a binding that cannot price a partial solution: the elements
// are shuffled among their places, and each then makes its best move.
func reinsertByMoves(b Binding, meter *Meter, dst, elements []int64, r *rng.Stream) float64 {
	state := b.State()
	original, cost := slices.Clone(state.List), state.Cost
	// The way back is deferred because the deadline may cut the work short.
	defer func() {
		state.Write(0, original)
		state.Cost = cost
		b.Changed(0, len(original)-1)
	}()
	for k, e := range elements {
		meter.Settle()
		m := NewSwap(int(state.Pos[e]), int(state.Pos[elements[r.IntN(k+1)]]))
		if !math.IsInf(b.Delta(m), 1) {
			state.Cost += b.Apply(m)
		}
	}
	for _, e := range elements {
		meter.Settle()
		moves, estimates := b.Moves(int(state.Pos[e]))
		if len(moves) > 0 && slices.Min(estimates) < 0 {
			state.Cost += b.Apply(moves[slices.Index(estimates, slices.Min(estimates))])
		}
	}
	copy(dst, state.List)
	return state.Cost
}
