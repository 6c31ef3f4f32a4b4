package custom

import (
	"fmt"
	"math"

	"geak/runtime/binding"
	"geak/runtime/binding/blackbox"
)

// Prices implements blackbox.Pricer.
func (b *search) Prices(name blackbox.Name) bool {
	const patience = 100
	return b.problem.defines(firstDelta+function(name)) && b.declined[name] <= patience
}

// Delta implements blackbox.Pricer. A wrong delta would quietly mislead the search, so the first of each move, and
// a few later on, are held against evaluate.
func (b *search) Delta(rows [][]int64, m blackbox.Named, outcome func() [][]int64) (float64, bool) {
	const checkedFirst, checkedEvery = 200, 1000
	f := firstDelta + function(m.Name)
	machine := b.machineOf(f, rows)
	if b.form.Kind == blackbox.Lists {
		for k, value := range [...]int{m.A, m.I, m.B, m.J} {
			machine.SetInt(1+k, int64(value))
		}
	} else {
		machine.SetInt(1, int64(m.I))
		machine.SetInt(2, int64(m.J))
	}
	result, err := b.attempt(machine, CallFuel)
	if err == nil && result.Which != 0 {
		b.declined[m.Name]++
		return 0, false
	}
	b.declined[m.Name], b.priced[m.Name] = 0, b.priced[m.Name]+1
	if count := b.priced[m.Name]; err == nil && isFinite(result.Float()) && count > checkedFirst && count%checkedEvery != 0 {
		return float64(b.sign * result.Float()), true
	}
	// What delta says of a move that ends on no solution does not matter.
	before, changed := b.Cost(rows), outcome()
	if !b.Allows(changed) {
		return math.Inf(1), true
	} else if err != nil {
		binding.Abort(b.problem.faultOf(f, err))
	}
	delta, after := b.costOf(f, result), b.Cost(changed)
	if math.Abs(after-before-delta) > 1e-9*max(math.Abs(before), math.Abs(after), 1) {
		where := fmt.Sprintf("i = %d and j = %d", m.I, m.J)
		if b.form.Kind == blackbox.Lists {
			where = fmt.Sprintf("a = %d, i = %d, b = %d and j = %d", m.A, m.I, m.B, m.J)
		}
		binding.Abort(b.problem.wrongResult(f, result, "for %q with %s it gives %v, and evaluate changes by %v", f.move(), where, b.sign*delta, b.sign*(after-before)+0))
	}
	return delta, true
}

// Price implements binding.Pricer, for an order.
func (b *search) Price(s []int64, m binding.Move) (float64, bool) {
	named := blackbox.Named{Name: blackbox.Insert, I: int(m.Lo), J: int(m.Hi)}
	switch {
	case m.Kind == binding.Swap:
		named.Name = blackbox.Swap
	case m.Kind == binding.Reverse:
		named.Name = blackbox.Reverse
	case m.Kind == binding.Rotate && m.Mid == m.Lo+1:
	case m.Kind == binding.Rotate && m.Mid == m.Hi:
		named.I, named.J = named.J, named.I
	default:
		return 0, false
	}
	if b.form.Kind != blackbox.Order || !b.Prices(named.Name) {
		return 0, false
	}
	outcome := func() [][]int64 {
		b.trial = append(m.Rearrange(append(b.trial[:0], s[:m.Lo]...), s), s[m.Hi+1:]...)
		return b.rowsOf(b.trial)
	}
	if b.problem.defines(valid) && !b.Allows(outcome()) {
		return math.Inf(1), true
	}
	return b.Delta(b.rowsOf(s), named, outcome)
}
