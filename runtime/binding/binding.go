// Package binding presents every problem to operators in one form: a list of integers to
// rearrange, whose cost is to be made small. A binding is the only place that knows its problem.
//
// A new problem needs only a [Problem], wrapped by [Permutation] or [Vector]. Those under
// runtime/domain embed a [Base] instead, and replace that wrapper's general answers by fast ones.
package binding

import (
	"fmt"

	"geak/interp/rng"
	"geak/runtime/problem"
)

// Problem is the least that a search must know. It serves one search, on one goroutine.
type Problem interface {
	// Size is the length of a solution's list.
	Size() int
	// Valid reports whether a list of any length and content is a solution.
	Valid(s []int64) bool
	// Evaluate is the cost of a valid list. Lower is better: a problem that maximises negates it.
	Evaluate(s []int64) float64
	// Random fills s with a solution.
	Random(s []int64, r *rng.Stream)
	// Decode is a valid list in the instance's own terms.
	Decode(s []int64) problem.Solution
}

// Counted is a Problem whose evaluations are its real expense, such as architectures to train.
type Counted interface {
	// Evaluations is the number of distinct solutions evaluated so far.
	Evaluations() int
}

// Builder is a Binding that can make a fair solution of its own, so that a search has one however large the
// instance is, and however short its budget.
type Builder interface {
	// Sketch fills s with a solution, in little more time than reading the instance took. It does not settle.
	Sketch(s []int64)
	// Build fills s with a better one, unless it reports false. It settles as it goes.
	Build(s []int64) bool
}

// Seeker is a Problem whose Random may fail to give a solution, because few lists are one.
type Seeker interface {
	// Seek turns such a list into a solution. It settles as it goes, and aborts with the cause if the budget ends.
	Seek(s []int64, r *rng.Stream)
}

// Bindable is an instance that operators can work on.
type Bindable interface {
	// Bind starts a search of the instance, whose work is charged to the meter.
	Bind(*Meter) Binding
}

// For returns what binds an instance.
func For(inst problem.Instance) (Bindable, error) {
	if inst.Size() > MaxSize/3 {
		return nil, fmt.Errorf("operators work on up to %d elements, not %d", MaxSize/3, inst.Size())
	}
	if bindable, ok := inst.(Bindable); ok {
		return bindable, nil
	}
	return nil, fmt.Errorf("operators cannot work on a %s instance", inst.Kind())
}

// Binding is a Problem with a solution in hand, which its other methods are about. They take
// positions as i and elements as e, a and b. A slice that one returns is valid until the next call.
type Binding interface {
	Problem
	// State is the solution in hand.
	State() *State
	// Source is the Problem that was wrapped, or nil.
	Source() Problem
	// Fast reports whether an ability is both quick and meaningful here.
	Fast(Ability) bool
	// Partial is the cost of some distinct elements in this order, as a construction would compare it.
	Partial(s []int64) float64
	// Changed tells that State's list was rewritten from lo to hi, inclusive.
	Changed(lo, hi int)
	// Delta is the true change of cost that a move would bring: +Inf if it ends on no solution.
	Delta(m Move) float64
	// Apply makes a move that ends on a solution, and returns its Delta.
	Apply(m Move) float64
	// Moves lists the promising moves of position i, or of Everywhere, with estimates of their deltas.
	Moves(i int) ([]Move, []float64)
	// Age is the number of moves made since one gave up what this one would bring back.
	Age(m Move) int64
	// Cost is the part of the cost that is due to position i.
	Cost(i int) float64
	// Neighbors lists up to k other elements, the most related to e first.
	Neighbors(e int64, k int) []int32
	// Link is the cost of b right after a, where the cost is a sum of such links.
	Link(a, b int64) float64
	// Weight tells how hard an element is to place.
	Weight(e int64) float64
	// Reinsert writes to dst the solution with distinct elements taken out and put back, in
	// their order, where each costs least, and returns its cost. The solution in hand stays.
	Reinsert(dst, elements []int64, r *rng.Stream) float64
}

// Everywhere asks Moves for the whole neighbourhood.
const Everywhere = -1

// Ability is something that a binding may be fast at.
type Ability uint8

// The abilities, in the order of AbilityNames.
const (
	Swaps     Ability = iota // pricing a swap
	Reversals                // pricing a reversal
	Inserts                  // pricing the move of an element or a block
	Links                    // the cost is a sum of links between neighbours in the list
	Locality                 // the moves that gain put elements beside their Neighbors
	Scans                    // listing the moves of Everywhere
	Reinserts                // Reinsert
	Carries                  // moves that carry, which no other binding may be given; operators have no name for it
)

// AbilityNames are what operators call the abilities.
func AbilityNames() []string {
	return []string{"swap", "reverse", "insert", "link", "local", "scan", "reinsert"}
}

// State is the solution in hand.
type State struct {
	List []int64
	Pos  []int32 // of each element; nil unless solutions are permutations
	Cost float64 // kept by whoever changes List
}

// Write puts a window into the list at lo.
func (s *State) Write(lo int, window []int64) {
	copy(s.List[lo:], window)
	s.index(lo, lo+len(window)-1)
}

func (s *State) index(lo, hi int) {
	if pos := s.Pos; pos != nil {
		for k, e := range s.List[lo : hi+1] {
			pos[e] = int32(lo + k)
		}
	}
}
