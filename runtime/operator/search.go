// Package operator runs gk operators: functions of a solution s and a context ctx, which is all
// that they see of a problem.
package operator

import (
	"errors"
	"math"

	"geak/interp"
	"geak/interp/rng"
	"geak/runtime/binding"
)

// Budget limits a search, which is aborted with binding.ErrSpent at the first limit it meets.
type Budget struct {
	Fuel  int64       // 0: no limit
	Evals int         // distinct evaluations of a binding.Counted problem, else operator calls; 0: no limit
	Stop  func() bool // polled about every 0.1 ms; may be nil
	// Spent, if set, tells the share of its time that has passed, for operators that plan by it.
	Spent func() float64
}

// Search is a solution in hand that operators work on, with the best one seen and the budget.
// It is what ctx stands for. All its work must run under binding.Guard.
type Search struct {
	// Stagnation is what ctx.stagnation() tells operators.
	Stagnation int

	binding binding.Binding
	state   *binding.State
	counted binding.Counted
	random  rng.Stream
	seed    uint64

	// version counts the changes of the solution in hand. A list that is marked with it is known
	// to be that solution, which spares ctx from looking at the whole list in each call.
	version uint64
	answers answers
	copies  [copyCount]laggingCopy
	scratch []int64
	taken   []bool
	chosen  []int64
	disturbance
	horizon horizon
	notebook

	budget     Budget
	meter      binding.Meter
	used       int64
	nextPoll   int64
	allowance  int64
	calls      int
	sketched   *float64 // the cost of the binding's sketch
	running    *Operator
	fuelBefore int64        // of its machine
	call       *interp.Call // of the running operator, once it has called ctx
}

// The copies of the solution that a search keeps.
const (
	lentCopy = iota // the s of operators
	bestCopy
	keptCopy // where the episode began
	stepCopy // where the operator began
	copyCount
)

const pollInterval = 100_000

// NewSearch binds a problem. Call Start next.
func NewSearch(problem binding.Bindable, budget Budget, seed uint64) *Search {
	s := &Search{budget: budget, seed: seed, version: 1, random: rng.New(rng.Derive(seed, "search"))}
	s.horizon.recall(budget.Fuel)
	if budget.Fuel == 0 {
		s.budget.Fuel = math.MaxInt64
	}
	s.meter.Stop = budget.Stop
	s.binding = problem.Bind(&s.meter)
	s.state = s.binding.State()
	s.counted, _ = s.binding.Source().(binding.Counted)
	n := s.binding.Size()
	s.scratch, s.taken = make([]int64, n), make([]bool, n)
	for i := range s.copies {
		s.copies[i] = newLaggingCopy(n)
	}
	s.disturbance = newDisturbance(n, s.state.Pos != nil && !s.binding.Fast(binding.Scans))
	return s
}

// Start takes a random solution in hand. It does so whatever the budget, so that every search
// has a result.
func (s *Search) Start() {
	s.binding.Random(s.scratch, &s.random)
	if !s.binding.Valid(s.scratch) {
		s.seek()
	}
	s.meter.Settle()
	var evaluation int64
	s.meter.Pay = func(fuel int64) { evaluation += fuel }
	s.load(s.scratch, s.binding.Evaluate(s.scratch))
	s.meter.Settle()
	s.meter.Pay = s.pay
	s.allowance = allowance(s.binding, evaluation)
	s.Keep()
	s.disturbAll()
}

// seek spends the budget on finding any solution.
func (s *Search) seek() {
	seeker, ok := s.binding.Source().(binding.Seeker)
	if !ok {
		binding.Abort(errors.New("found no valid solution to start from"))
	}
	s.meter.Settle()
	limit := s.budget.Fuel
	if limit == math.MaxInt64 && s.budget.Spent == nil {
		s.budget.Fuel = openEnded * 10
	}
	s.meter.Pay = s.pay
	seeker.Seek(s.scratch, &s.random)
	s.budget.Fuel, s.meter.Pay = limit, nil
}

// Build makes the binding's own solutions, if it has any, and keeps them as the best. The sketch is made
// whatever the budget. Call it right after Start.
func (s *Search) Build() {
	builder, ok := s.binding.(binding.Builder)
	if !ok {
		return
	}
	s.meter.Pay = func(int64) {}
	builder.Sketch(s.scratch)
	s.Evaluate(s.scratch)
	s.meter.Settle()
	s.meter.Pay, s.sketched = s.pay, new(s.copies[bestCopy].cost)
	if builder.Build(s.scratch) {
		s.Evaluate(s.scratch)
	}
}

// Rough reports whether the best solution is no better than a sketch, or the binding makes none.
func (s *Search) Rough() bool { return s.sketched == nil || s.copies[bestCopy].cost >= *s.sketched }

// Allowance is the fuel that one operator call may need: enough for a descent from a random solution.
// An operator that plans by the budget may have all that it has been told of.
func (s *Search) Allowance() int64 {
	if s.walker == nil {
		return s.allowance
	}
	return s.allowance + longestPlan*s.used
}

func allowance(b binding.Binding, evaluation int64) int64 {
	n := float64(b.Size())
	fuel := 2e8 + float64(1e5*n)
	if b.Source() != nil {
		fuel += float64(4 * n * n * float64(evaluation))
	}
	return int64(min(fuel, 1e15))
}

// Binding is the problem's binding.
func (s *Search) Binding() binding.Binding { return s.binding }

// Cost is that of the solution in hand.
func (s *Search) Cost() float64 { return s.state.Cost }

// Solution is the solution in hand. It must not be changed.
func (s *Search) Solution() []int64 { return s.state.List }

// Best is the best solution seen, also inside operators, and its cost: +Inf before Start.
func (s *Search) Best() ([]int64, float64) { return s.copies[bestCopy].list, s.copies[bestCopy].cost }

// Fuel is the fuel used so far.
func (s *Search) Fuel() int64 {
	if s.call != nil {
		return s.used + s.running.machine.FuelUsed() - s.fuelBefore
	}
	return s.used
}

// Counted reports whether evaluations, and not fuel, are the problem's real expense.
func (s *Search) Counted() bool { return s.counted != nil }

// Evaluations is what Budget.Evals limits.
func (s *Search) Evaluations() int {
	if s.counted != nil {
		return s.counted.Evaluations()
	}
	return s.calls
}

// Spend charges for work that is about to be done, and for all that is still unpaid.
func (s *Search) Spend(fuel int) {
	if s.budget.Evals > 0 && s.Evaluations() >= s.budget.Evals {
		binding.Abort(binding.ErrSpent)
	}
	s.meter.Add(fuel)
	s.meter.Settle()
}

// pay refuses a charge in full or not at all, so a search that Stop ended is repeated by its fuel.
func (s *Search) pay(fuel int64) {
	if s.call != nil {
		s.call.Charge(fuel)
		return
	}
	if fuel > s.budget.Fuel-s.used {
		binding.Abort(binding.ErrSpent)
	}
	if s.used+fuel >= s.nextPoll && s.budget.Stop != nil {
		if s.nextPoll = s.used + fuel + pollInterval; s.budget.Stop() {
			binding.Abort(binding.ErrSpent)
		}
	}
	s.used += fuel
}

// Tolerance is the difference of costs that is put down to rounding.
func (s *Search) Tolerance() float64 { return float64(1e-12 * math.Abs(s.state.Cost)) }

// Evaluate is the cost of any valid list, which counts as seen.
func (s *Search) Evaluate(list []int64) float64 {
	cost := s.binding.Evaluate(list)
	if s.see(list, cost); s.counted != nil {
		s.Spend(0)
	}
	return cost
}

// see keeps a solution if it is the best.
func (s *Search) see(list []int64, cost float64) {
	if best := &s.copies[bestCopy]; cost < best.cost-s.Tolerance() {
		s.beforeBest()
		copy(best.list, list)
		best.cost = cost
		best.fallBehind()
	}
}

// Keep makes the solution in hand the one that Revert goes back to.
func (s *Search) Keep() {
	s.save(keptCopy)
	s.calmDown()
}

// Revert goes back to the solution that was last kept.
func (s *Search) Revert() {
	s.restore(keptCopy)
	s.calmDown()
}

// Undo goes back to the solution that the last operator was given.
func (s *Search) Undo() { s.restore(stepCopy) }

// ReturnToBest takes the best solution in hand and keeps it.
func (s *Search) ReturnToBest() {
	s.restore(bestCopy)
	s.Keep()
}

// TakeBest takes the best solution in hand, as an operator's result would be.
func (s *Search) TakeBest() { s.load(s.Best()) }

// Restart takes a new random solution in hand.
func (s *Search) Restart() {
	s.meter.Add(3 * len(s.scratch))
	s.binding.Random(s.scratch, &s.random)
	s.load(s.scratch, s.Evaluate(s.scratch))
	s.disturbAll()
}
