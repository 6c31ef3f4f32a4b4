package compile_test

import (
	"slices"
	"strings"
	"testing"

	"geak/compile"
	"geak/interp"
	"geak/lang/types"
)

func TestTheTopLevelRunsOnceForEachReset(t *testing.T) {
	const text = `
W = np.random.rand(2, 2)
np.fill_diagonal(W, 0)
names = {k: [random.random()] * k for k in range(1, 50)}
print("top")
def f(k):
    garbage = sum(np.ones(5000)[0] for _ in range(20))
    return W[0, k] + names[3][0] * k + garbage - 20
`
	slot := &compile.Slot{Name: "test", Params: []compile.Param{{Name: "k", Type: types.Int}}, Results: []*types.Type{types.Float}}
	for _, options := range []compile.Options{{}, {Unoptimised: true}} {
		program, err := compile.Source(text, slot, options)
		if err != nil {
			t.Fatal(err)
		}
		m := interp.NewMachine()
		solve := func(seed uint64) (results []float64) {
			var output strings.Builder
			m.Reset(program.Code, interp.Config{Fuel: 1e8, Seed: seed, Print: &output})
			for _, k := range []int64{1, 0, 1, 1} {
				m.SetInt(0, k)
				result, err := m.Run()
				if err != nil {
					t.Fatal(err)
				}
				results = append(results, result.Float())
			}
			if results[1] != 0 || results[0] != results[2] || results[0] != results[3] || output.String() != "top\n" {
				t.Errorf("it gave %v, and printed %q", results, output.String())
			}
			return results
		}
		if first := solve(1); slices.Equal(first, solve(2)) || !slices.Equal(first, solve(1)) {
			t.Error("the draws do not follow the seed")
		}
	}
}

func TestListsOfIntsPassInAndOut(t *testing.T) {
	slot := &compile.Slot{Name: "test", Params: []compile.Param{{Name: "rows", Type: compile.IntLists}}, Results: []*types.Type{compile.IntLists}}
	program, err := compile.Source("def f(rows):\n    rows[1].append(len(rows))\n    return rows[::-1]\n", slot, compile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := interp.NewMachine()
	m.Reset(program.Code, interp.Config{Fuel: 1e6})
	m.SetLists(0, [][]int64{{4, 5}, {}, {}})
	result, err := m.Run()
	if err != nil {
		t.Fatal(err)
	}
	if got := compile.Unflatten(result.Ints()); !slices.EqualFunc(got, [][]int{{}, {3}, {4, 5}}, slices.Equal) {
		t.Errorf("got %v", got)
	}
}
