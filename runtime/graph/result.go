// Package graph is GEAKG's symbolic executor: it walks a snapshot's edges, applies the operators
// of the roles that it comes to, and lets the snapshot's rules decide what to keep. Solving and
// training use this one walk.
package graph

import (
	"geak/runtime/graph/condition"
	"geak/runtime/problem"
)

// Options are the budget and the seed of one search. It ends with the first budget that is spent.
type Options struct {
	Seed  uint64
	Fuel  int64       // 0: no limit
	Evals int         // distinct evaluations of a binding.Counted problem, else operator calls; 0: no limit
	Stop  func() bool // polled about every 0.1 ms, also inside operators; may be nil
	// Spent, if set, tells the share of its time that has passed, from 0 to 1, for operators that plan by it.
	Spent func() float64
	// Unaided leaves the first solution to the graph's constructions alone, however long they take, as
	// learning must in order to compare them.
	Unaided bool
	// Observe, if set, is told of every episode, which it must not keep. It costs no fuel.
	Observe func(*Episode)
	// Progress, if set, is told what is used and the best cost, about every 10 ms.
	Progress func(fuel int64, evaluations int, best float64)
}

// Result is the best solution that a search met.
type Result struct {
	Solution    problem.Solution
	Cost        float64 // as operators see it: lower is better
	Fuel        int64   // as Options.Fuel, it repeats the search exactly
	Evaluations int     // as Options.Evals counts them
	Episodes    int
	Failures    []Failure
	// Rough tells that the budget ended in the first episode, before anything had been built with care.
	Rough bool
}

// Failure tells why an operator was set aside.
type Failure struct {
	Operator int    // index in the snapshot's Operators
	Status   string // runtime_error, out_of_fuel, out_of_memory or invalid_result
	Message  string // with the line
}

// NoRule stands for a decision that no rule asked for.
const NoRule = -1

// Step is one operator call.
type Step struct {
	Edge, Operator int             // indices in the snapshot
	Rule           int             // the rule that chose the phase or the level, or NoRule
	State          condition.State // at the choice
	Fuel           int64
	Evaluations    int
	Before, After  float64 // costs
}

// Episode is a path through the graph that is judged as a whole: a construction or a kick, and
// the descent after it. The last of a search may be cut short by the budget.
type Episode struct {
	Steps         []Step
	Declined      []int   // operators that were chosen and did not apply, which makes no step
	Restart       bool    // it began from nothing
	Before, After float64 // the cost that it started from and ended on
	Best          float64 // the best cost so far, this episode included
	Accepted      bool    // the search goes on from After, not from Before
	Rule          int     // the rule that accepted a worse solution, or NoRule
	Fuel          int64
}
