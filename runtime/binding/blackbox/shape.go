package blackbox

import "geak/interp/rng"

// shape is the solution in hand, with the moves of its kind.
type shape interface {
	load(flat []int64)
	// rows are valid until the next change.
	rows() [][]int64
	// arms lists the ways to draw a move, given where partners can come from.
	arms(sources []source) []arm
	// draw sets m to a move of an element, or of any if that is -1. It reports false if it drew none that
	// changes something.
	draw(m *move, a *arm, element int, r *rng.Stream) bool
	// describe lists the features that a move gains and loses.
	describe(m *move, f *features)
	// featureCount is above every feature's number.
	featureCount() int
	name(m *move) (Named, bool)
	// try makes a move so that rows shows it. Either undo or keep must follow. All three tell their fuel.
	try(m *move) int
	undo(m *move) int
	keep(m *move) int
	// changes gives, of a single row and a move under trial, the row as it was and the places that differ.
	changes(m *move, places []int64) (before, changed []int64)
}

// move is a change of the solution in hand. Its shape says what the numbers mean.
type move struct {
	element, partner int32
	a, i, p          int32
	b, j, q          int32
	kind             uint8
	flipA, flipB     bool
	wholesale        bool // if it changes no cost, it only renames things
}

// features are the properties of a solution that a move changes, such as "a stands before b". Numbers that
// differ only in their lowest bit are twins, which are likely to cost alike.
type features struct {
	gained, lost   [maxFeatures]uint32
	nGained, nLost uint
	telling        [2]uint // how many of the first of each tell the move from others
}

const maxFeatures = 16

func (f *features) gain(feature int) {
	f.gained[f.nGained%maxFeatures] = uint32(feature)
	f.nGained++
}

func (f *features) lose(feature int) {
	f.lost[f.nLost%maxFeatures] = uint32(feature)
	f.nLost++
}

// identify says that the features so far tell the move from others.
func (f *features) identify() { f.telling = [2]uint{f.nGained, f.nLost} }

// key is the same for the same move in the same surroundings.
func (f *features) key() uint64 {
	const golden = 0x9e3779b97f4a7c15
	var key uint64
	for _, feature := range f.gained[:f.telling[0]] {
		key = key*1_000_003 + uint64(feature)
	}
	for _, feature := range f.lost[:f.telling[1]] {
		key = key*1_000_003 + uint64(feature)
	}
	return (key ^ key>>29) * golden
}

// below draws a number under n, with a bias that is too small to matter.
func below(r *rng.Stream, n int) int { return int(r.Uint64() >> 32 * uint64(n) >> 32) }

// logUniform draws from 1 to most, each doubling about as often as any other.
func logUniform(r *rng.Stream, doublings, most int) int {
	return min(1+below(r, 2<<below(r, doublings)), most)
}
