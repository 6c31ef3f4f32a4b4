package routing_test

import (
	"math"
	"slices"
	"testing"

	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/domain/routing"
	"geak/runtime/domain/routing/routingtest"
	"geak/runtime/problem"
)

// round returns the costs of a built solution and of each list that a round from it yields.
func round(t *testing.T, inst problem.Instance, fuel int64) (costs []float64) {
	t.Helper()
	b := inst.(binding.Bindable).Bind(&binding.Meter{})
	from, inHand := make([]int64, b.Size()), slices.Clone(b.State().List)
	b.(binding.Builder).Build(from)
	costs = append(costs, b.Evaluate(from))
	for list := range b.(binding.Solver).Round(from, fuel, new(rng.New(1))) {
		if list == nil {
			continue
		}
		cost, err := inst.Cost(b.Decode(list))
		if !b.Valid(list) || err != nil {
			t.Fatalf("%s %s: %v is no solution: %v", inst.Kind(), inst.Name(), list, err)
		}
		costs = append(costs, cost)
	}
	if !slices.Equal(inHand, b.State().List) {
		t.Errorf("%s %s: the solution in hand has changed", inst.Kind(), inst.Name())
	}
	return costs
}

// A solver keeps its own account of lengths. If that went wrong, it would yield a list that is no better.
func TestEachListOfARoundIsBetter(t *testing.T) {
	for n := 3; n < 90; n += 1 + n/3 {
		for _, kind := range []string{routing.KindTSP, routing.KindCVRP} {
			for _, inst := range routingtest.Instances(kind, n, uint64(n)) {
				costs := round(t, inst, 8e6)
				if kind == routing.KindTSP { // a population starts from nothing
					costs = costs[1:]
				}
				for k := 1; k < len(costs); k++ {
					if costs[k] >= costs[k-1] {
						t.Errorf("%s %s: %v", kind, inst.Name(), costs)
					}
				}
			}
		}
	}
}

func TestALargeFleetIsSolvedInParts(t *testing.T) {
	costs := round(t, routing.NewCVRP("large", routingtest.Metrics(1600, 1)["scattered"], append([]int64{0}, slices.Repeat([]int64{1}, 1599)...), 20), 1e8)
	if first, last := costs[0], costs[len(costs)-1]; last > 0.99*first {
		t.Errorf("from %v to %v", first, last)
	}
}

func TestClosedRoadsDoNotBlurTheOthers(t *testing.T) {
	const n = 8
	weights := slices.Clone(routingtest.Metrics(n, 2)["asymmetric"].Matrix())
	weights[1*n+2], weights[5*n+3] = 1e15, 1e15
	inst := routing.NewCVRP("closed", routing.NewMatrixMetric(n, weights), []int64{0, 3, 4, 2, 5, 1, 3, 2}, 8)
	if got, want := slices.Min(round(t, inst, 5e6)), routingtest.Optimum(inst); got != want || math.IsInf(want, 1) {
		t.Errorf("got %v, want %v", got, want)
	}
}
