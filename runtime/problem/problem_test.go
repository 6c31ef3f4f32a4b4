package problem_test

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"geak/runtime/problem"
)

func rectangle(rule problem.Rule) *problem.Metric {
	return problem.NewMetric(rule, []problem.Point{{X: 100, Y: 50}, {X: 140, Y: 50}, {X: 140, Y: 80}, {X: 100, Y: 80}})
}

func TestProgramsSeeTheUnitSquare(t *testing.T) {
	m := rectangle(problem.Nearest)
	if got, want := m.Coordinates(), []float64{0, 0, 1, 0, 1, 0.75, 0, 0.75}; !slices.Equal(got, want) {
		t.Errorf("the coordinates are %v", got)
	}
	if got, want := m.Scaled()[:4], []float64{0, 1, 1.25, 0.75}; !slices.Equal(got, want) {
		t.Errorf("the first row is %v", got)
	}
}

func TestAMatrixIsLaidOutInThePlane(t *testing.T) {
	m := problem.NewMatrixMetric(4, slices.Clone(rectangle(problem.Nearest).Matrix()))
	if got := slices.Max(m.Scaled()); math.Abs(got-math.Sqrt2) > 1e-12 {
		t.Errorf("the largest distance is %v", got)
	}
	laid := problem.NewUnitMetric(m.Coordinates())
	if ratio := laid.Dist(0, 1) / laid.Dist(1, 2); math.Abs(ratio-4.0/3) > 1e-4 {
		t.Errorf("the sides are as %v to 1", ratio)
	}
}

func TestEqualPointsGiveZeros(t *testing.T) {
	for _, m := range []*problem.Metric{
		problem.NewMetric(problem.Nearest, make([]problem.Point, 3)), problem.NewMatrixMetric(3, make([]float64, 9)),
	} {
		if !slices.Equal(m.Scaled(), make([]float64, 9)) || !slices.Equal(m.Coordinates(), make([]float64, 6)) {
			t.Errorf("got %v and %v", m.Scaled(), m.Coordinates())
		}
	}
}

func TestDroppedMatricesAreBuiltAgain(t *testing.T) {
	first := rectangle(problem.Exact)
	before := first.Scaled()
	for range 150 {
		problem.NewMetric(problem.Nearest, make([]problem.Point, 200)).Scaled()
	}
	if after := first.Scaled(); &after[0] == &before[0] || !slices.Equal(after, before) {
		t.Errorf("the matrix was kept beyond the budget, or changed from %v to %v", before, after)
	}
}

func TestATourHoldsItsFixedEdges(t *testing.T) {
	tsp := problem.NewTSP("", rectangle(problem.Nearest))
	tsp.FixedEdges = [][2]int{{0, 2}}
	if _, err := tsp.Cost(problem.Solution{Order: []int{0, 1, 2, 3}}); err == nil {
		t.Error("a tour without the edge is valid")
	}
	if cost, err := tsp.Cost(problem.Solution{Order: []int{0, 1, 3, 2}}); cost != 180 {
		t.Errorf("got %v, %v", cost, err)
	}
}

func TestSolutionJSON(t *testing.T) {
	for text, want := range map[string]problem.Solution{
		"[1,0]": {Order: []int{1, 0}}, "[[1],[2,3]]": {Rows: [][]int{{1}, {2, 3}}}, `"a-b"`: {Text: "a-b"},
	} {
		var got problem.Solution
		if err := json.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s is read as %v, %v", text, got, err)
		}
		if data, _ := json.Marshal(want); string(data) != text {
			t.Errorf("%s is written as %s", text, data)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, inst := range []problem.Instance{
		problem.NewTSP("", rectangle(problem.Geographic)),
		problem.NewCVRP("", rectangle(problem.Exact), []int64{0, 1, 2, 3}, 5),
		&problem.JobShop{Machines: 2, Jobs: [][]problem.Operation{{{Machine: 1, Duration: 3}}}},
		&problem.QAP{N: 1, A: []int64{2}, B: []int64{3}},
	} {
		f.Add(problem.Encode(inst))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		inst, err := problem.Decode(data)
		if err != nil {
			return
		}
		if again, err := problem.Decode(problem.Encode(inst)); err != nil || again.Size() != inst.Size() {
			t.Fatalf("the instance does not survive encoding: %v", err)
		}
	})
}
