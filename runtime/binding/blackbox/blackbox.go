// Package blackbox moves through the solutions of a problem that is known only by what it says of them.
//
// Evaluations are then nearly the whole cost of a search, and most are of moves that are turned down. So a
// [Walker] learns, from the evaluations that it pays for anyway, which kinds of move pay here (mix.go) and which
// single moves are hopeless (screen.go). It also tries to price a move by evaluating only a part (guess.go).
// Nothing that it learns or guesses is trusted: each solution that it hands out has the cost that the problem
// gives it. It draws from one random stream and counts in fuel, so a search repeats exactly.
package blackbox

import "geak/runtime/binding"

// Kind is a kind of solution.
type Kind uint8

// The kinds of solution.
const (
	Order  Kind = iota // a permutation of N elements
	Subset             // N zeros and ones
	Labels             // N numbers below K
	Lists              // K lists that share N elements
)

// Form is what a problem's solutions look like. A problem is shown one as rows: its lists, or else a single row.
// Operators hold it as one flat list, in which the numbers from N up stand between the lists.
type Form struct {
	Kind Kind
	N, K int // K is 1 for an order, and 2 for a subset
}

// Permutes reports whether the flat list is a permutation.
func (f Form) Permutes() bool { return f.Kind == Order || f.Kind == Lists }

// Size is the length of the flat list.
func (f Form) Size() int {
	if f.Permutes() {
		return f.N + f.K - 1
	}
	return f.N
}

// Rows appends the rows of a flat list, which share its memory.
func (f Form) Rows(rows [][]int64, flat []int64) [][]int64 {
	start := 0
	for i := 0; f.Kind == Lists && i < len(flat); i++ {
		if flat[i] >= int64(f.N) {
			rows, start = append(rows, flat[start:i]), i+1
		}
	}
	return append(rows, flat[start:])
}

// Flatten undoes Rows.
func (f Form) Flatten(flat []int64, rows [][]int64) {
	for a, row := range rows {
		if flat = flat[copy(flat, row):]; len(flat) > 0 {
			flat[0], flat = int64(f.N+a), flat[1:]
		}
	}
}

// Problem judges solutions of its form, and charges the work to the search's meter. Lower costs are better.
type Problem interface {
	Form() Form
	// Allows reports whether a solution is valid.
	Allows(rows [][]int64) bool
	// Cost is that of a valid solution.
	Cost(rows [][]int64) float64
	// Relations are guesses at which of so many elements, or labels, belong together. Bad ones cost little.
	Relations(count int) []Relation
}

// Relation lists the k elements that are most related to one. It may list fewer.
type Relation func(element, k int) []int32

// Name is that of a move which a problem may know how to price.
type Name uint8

// The names.
const (
	Swap    Name = iota // two entries change places
	Reverse             // the entries from I to J are turned round
	Insert              // the entry at I is taken out, and put back so that it stands at J
	Tails               // two lists exchange all from I and from J on
	Flip                // entry I of a subset changes
	Relabel             // entry I becomes J
	Names
)

// Named is such a move. I is a position in row A, and J one in row B.
type Named struct {
	Name       Name
	A, I, B, J int
}

// Pricer is a Problem that can price some moves faster than by evaluating their outcome.
type Pricer interface {
	// Prices reports whether Delta is worth asking about a kind of move.
	Prices(Name) bool
	// Delta is the change of cost that a move brings, if the problem knows it and the outcome is valid.
	// It calls outcome, which lasts until it returns, if it must check.
	Delta(rows [][]int64, m Named, outcome func() [][]int64) (delta float64, known bool)
}

// Divisible is a Problem of Lists that can be asked about some of the lists alone.
type Divisible interface {
	// PartCost is +Inf for lists that are not allowed, and NaN if the question makes no sense.
	PartCost(rows [][]int64) float64
}

// Incremental is a Problem of one row that may be able to reuse the work of one evaluation for the next.
type Incremental interface {
	// Reevaluator gives one for a valid solution, or nil. A bold one is quicker, and wrong more often.
	Reevaluator(inHand []int64, bold bool) Reevaluator
}

// Reevaluator guesses the costs of solutions that are close to the one in hand.
type Reevaluator interface {
	// CostAfter is +Inf for a solution that is not valid, and NaN if the guess failed. It makes none if too
	// much has changed.
	CostAfter(inHand, after, changed []int64) (cost float64, guessed bool)
	// Strain is, for a cost that holds the largest of some sums, the change of their RootMeanSquare in that guess.
	Strain() float64
	// Moved tells that another solution is in hand.
	Moved(asLastGuessed bool)
}

// Gridded is a Problem whose positions may be the cells of a table, row by row.
type Gridded interface {
	// Widths are the lengths that such a row may have.
	Widths() []int
}

// Of gives the problem behind a binding, or nil if its solutions have none of the forms.
func Of(b binding.Binding) Problem {
	if p, ok := b.Source().(Problem); ok {
		return p
	}
	if b.State().Pos == nil {
		return nil
	}
	return ordered{b}
}

// ordered presents any binding of permutations as a Problem.
type ordered struct{ binding binding.Binding }

func (o ordered) Form() Form                  { return Form{Order, o.binding.Size(), 1} }
func (o ordered) Allows(rows [][]int64) bool  { return o.binding.Valid(rows[0]) }
func (o ordered) Cost(rows [][]int64) float64 { return o.binding.Evaluate(rows[0]) }

func (o ordered) Relations(int) []Relation {
	if !o.binding.Fast(binding.Locality) {
		return nil
	}
	return []Relation{func(e, k int) []int32 { return o.binding.Neighbors(int64(e), k) }}
}
