package binding

import (
	"errors"
	"slices"
	"testing"

	"geak/interp/rng"
	"geak/runtime/problem/generate"
)

func TestAPartialListOfAnyProblemIsCompleted(t *testing.T) {
	var priced []int64
	b := Func{N: 5, Cost: func(s []int64) float64 { priced = slices.Clone(s); return 7 }}.Bind(&Meter{})
	if cost := b.Partial([]int64{3, 0}); cost != 7 || !slices.Equal(priced, []int64{3, 0, 1, 2, 4}) {
		t.Errorf("priced %v at %v", priced, cost)
	}
}

// A deadline is met only where fuel is paid, so no call may run up much before it pays.
func TestReinsertPaysAsItGoes(t *testing.T) {
	for _, text := range []string{"tsp:200", "cvrp:200", "jssp:20x10", "qap:50"} {
		spec, err := generate.Parse(text, 1)
		bindable, bindErr := For(spec.Instances()[0])
		if err := errors.Join(err, bindErr); err != nil {
			t.Fatal(err)
		}
		var total, largest int64
		meter := &Meter{}
		b, r := bindable.Bind(meter), rng.New(1)
		b.State().Cost = b.Evaluate(b.State().List)
		meter.Settle()
		meter.Pay = func(fuel int64) { total, largest = total+fuel, max(largest, fuel) }
		b.Reinsert(make([]int64, b.Size()), slices.Clone(b.State().List), &r)
		if meter.Settle(); largest > total/10 {
			t.Errorf("%s: %d of %d units are paid at once", text, largest, total)
		}
	}
}
