package binding

import (
	"iter"

	"geak/interp/rng"
)

// Solver is a Binding with a whole search of its own, made for its problem. That runs in rounds, each of which
// is planned for a known amount of fuel, and leaves the solution in hand alone.
type Solver interface {
	// LeastRound is the fuel of the shortest round that is worth making, or 0 if none is.
	LeastRound() int64
	// Round searches on from a solution for about so much fuel, and settles as it goes. It yields lists that are
	// likely to be the best so far, each valid until the next, and nil every few milliseconds.
	Round(from []int64, fuel int64, r *rng.Stream) iter.Seq[[]int64]
}
