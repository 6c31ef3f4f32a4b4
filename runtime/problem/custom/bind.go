package custom

import (
	"math"
	"slices"

	"geak/interp"
	"geak/runtime/binding"
	"geak/runtime/binding/blackbox"
	"geak/runtime/problem"
)

// Searchable is an instance whose solution is an order, a subset, labels or lists, which operators can search for.
type Searchable struct{ *Instance }

// search is such an instance as one search sees it: as a binding.Problem of flat lists, and as a
// blackbox.Problem of rows. A fault of the document aborts the search.
type search struct {
	*Instance
	form         blackbox.Form
	permutations binding.Permutations
	meter        *binding.Meter
	sign         float64 // turns the document's values into costs
	machines     [functionCount]*interp.Machine

	declined [blackbox.Names]int // how often in a row delta has returned None
	priced   [blackbox.Names]int
	known    []int64 // a valid solution
	trial    []int64
	rows     [][]int64
}

// Permutes reports whether operators hold a solution as a permutation.
func (inst Searchable) Permutes() bool {
	return blackbox.Form{Kind: blackbox.Kind(inst.problem.form.kind)}.Permutes()
}

// Bind implements binding.Bindable.
func (inst Searchable) Bind(meter *binding.Meter) binding.Binding {
	f := inst.problem.form
	form := blackbox.Form{Kind: blackbox.Kind(f.kind), N: inst.size, K: lengthOf(f.lengths[len(f.lengths)-1], inst.lengths)}
	switch f.kind {
	case order:
		form.K = 1
	case subset:
		form.K = 2
	}
	b := &search{Instance: inst.Instance, form: form, permutations: binding.NewPermutations(form.Size()), meter: meter, sign: 1}
	if inst.problem.Maximise {
		b.sign = -1
	}
	if form.Permutes() {
		return binding.Permutation(b, meter)
	}
	return binding.Vector(b, meter)
}

func (b *search) Form() blackbox.Form { return b.form }

func (b *search) Size() int { return b.form.Size() }

// rowsOf gives rows that are valid until its next call.
func (b *search) rowsOf(flat []int64) [][]int64 {
	b.rows = b.form.Rows(b.rows[:0], flat)
	return b.rows
}

func (b *search) Decode(flat []int64) (s problem.Solution) {
	switch b.form.Kind {
	case blackbox.Lists:
		for _, row := range b.rowsOf(flat) {
			s.Rows = append(s.Rows, converted[int](row))
		}
	case blackbox.Subset:
		for _, x := range flat {
			s.Chosen = append(s.Chosen, x != 0)
		}
	default:
		s.Order = converted[int](flat)
	}
	return s
}

func (b *search) reset(f function, config interp.Config) {
	if b.machines[f] == nil {
		b.machines[f] = interp.NewMachine()
	}
	config.Stop = b.meter.Stop
	b.load(b.machines[f], f, config)
}

// machineOf gives the machine of a function, which has been lent a solution unless rows is nil.
func (b *search) machineOf(f function, rows [][]int64) *interp.Machine {
	if b.machines[f] == nil {
		b.reset(f, interp.Config{Print: b.print})
	}
	m := b.machines[f]
	b.lend(m, rows)
	return m
}

func (b *search) lend(m *interp.Machine, rows [][]int64) {
	switch {
	case b.form.Kind == blackbox.Lists && rows != nil:
		b.meter.Add(2 * len(rows))
		m.SetLists(0, rows)
	case rows != nil:
		m.SetInts(0, rows[0])
	}
}

// attempt runs a machine. It pays before it looks at the outcome, so that a repeat by fuel ends where a deadline did.
func (b *search) attempt(m *interp.Machine, fuel int64) (interp.Result, error) {
	const callFuel = 35
	before := m.FuelUsed()
	m.SetFuel(fuel)
	result, err := m.Run()
	if err != nil && stopped(err) {
		binding.Abort(binding.ErrSpent)
	}
	b.meter.Add(callFuel + int(m.FuelUsed()-before))
	b.meter.Settle()
	return result, err
}

func (b *search) run(f function, rows [][]int64, ints ...int) interp.Result {
	m := b.machineOf(f, rows)
	for i, value := range ints {
		m.SetInt(1+i, int64(value))
	}
	result, err := b.attempt(m, CallFuel)
	if err != nil {
		binding.Abort(b.problem.faultOf(f, err))
	}
	return result
}

func (b *search) costOf(f function, result interp.Result) float64 {
	x, err := b.problem.finite(f, result)
	if err != nil {
		binding.Abort(err)
	}
	return float64(b.sign * x)
}

// Cost implements blackbox.Problem.
func (b *search) Cost(rows [][]int64) float64 { return b.costOf(evaluate, b.run(evaluate, rows)) }

// Allows implements blackbox.Problem.
func (b *search) Allows(rows [][]int64) bool {
	return !b.problem.defines(valid) || b.run(valid, rows).Int() != 0
}

func (b *search) Evaluate(s []int64) float64 { return b.Cost(b.rowsOf(s)) }

func (b *search) Valid(s []int64) bool { return b.hasForm(s) && b.Allows(b.rowsOf(s)) }

func (b *search) hasForm(s []int64) bool {
	if b.form.Permutes() {
		return b.permutations.Valid(s)
	}
	return len(s) == b.form.N && !slices.ContainsFunc(s, func(label int64) bool { return uint64(label) >= uint64(b.form.K) })
}

// guessFuel limits a call that the document was not written for.
const guessFuel = 1e8

// PartCost implements blackbox.Divisible. The document was not written for such a question, so no failure is its
// fault, and one that prints is not asked.
func (b *search) PartCost(rows [][]int64) float64 {
	if b.problem.prints {
		return math.NaN()
	}
	if b.problem.defines(valid) {
		if result, err := b.attempt(b.machineOf(valid, rows), guessFuel); err != nil {
			return math.NaN()
		} else if result.Int() == 0 {
			return math.Inf(1)
		}
	}
	result, err := b.attempt(b.machineOf(evaluate, rows), guessFuel)
	if err != nil || !isFinite(result.Float()) {
		return math.NaN()
	}
	return float64(b.sign * result.Float())
}

// CostAt implements binding.Apportioner.
func (b *search) CostAt(s []int64, i int) (float64, bool) {
	if !b.problem.defines(cost) {
		return 0, false
	}
	return b.costOf(cost, b.run(cost, b.rowsOf(s), i)), true
}

// Relates implements binding.Relater.
func (b *search) Relates() bool { return b.problem.defines(neighbors) }

// Related implements binding.Relater.
func (b *search) Related(s []int64, i, k int) []int64 {
	result := b.run(neighbors, [][]int64{s}, i, k)
	positions := result.Ints()
	for _, j := range positions {
		if j < 0 || j >= int64(b.size) {
			binding.Abort(b.problem.wrongResult(neighbors, result, "%d is not a position: they are 0 to %d", j, b.size-1))
		}
	}
	return positions[:min(k, len(positions))]
}
