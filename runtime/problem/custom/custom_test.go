package custom_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geak/interp/rng"
	"geak/runtime/binding"
	_ "geak/runtime/domain"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
)

const (
	header = "format 1\nproblem p:\n    data w int n by n\n    data scale float\n    size n\n"
	path   = "    def evaluate(s):\n        return scale * sum(w[s[i - 1], s[i]] for i in range(1, n))\n"
	data   = `{"w": [[0, 1, 9, 4], [5, 0, 2, 7], [8, 6, 0, 3], [2, 9, 9, 0]], "scale": 0.5}`
)

func solve(document, data string) (graph.Result, error) {
	p, err := custom.Parse(document)
	if err != nil {
		return graph.Result{}, err
	}
	inst, err := p.Instance(data)
	if err != nil {
		return graph.Result{}, err
	}
	travelled, err := problem.Decode(problem.Encode(inst))
	if err != nil {
		return graph.Result{}, err
	}
	s, err := snapshot.Load("std:optimization")
	if err != nil {
		return graph.Result{}, err
	}
	x, err := graph.Compile(s)
	if err != nil {
		return graph.Result{}, err
	}
	return x.Run(travelled, graph.Options{Seed: 1, Fuel: 3e6})
}

func TestOptionalFunctions(t *testing.T) {
	for more, want := range map[string]float64{
		"": 2.5,
		"    def valid(s):\n        return s[0] == 1\n":                                                3.5,
		"    def neighbors(s, i, k):\n        return [j for j in range(n) if j != i]\n":                2.5,
		"    def delta(s, move, i, j):\n        return None\n":                                         2.5,
		"    def valid(s): return s == [3, 2, 1, 0]\n    def random_solution(): return [3, 2, 1, 0]\n": 10,
	} {
		if r, err := solve(header+path+more, data); err != nil || r.Cost != want || len(r.Failures) > 0 {
			t.Errorf("%s: %+v, %v; want a cost of %v", more, r, err, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ document, data, want string }{
		{header, data, "no evaluate"},
		{strings.Replace(header+path, "format 1", "format 2", 1), data, "format 2"},
		{strings.Replace(header+path, "size n", "size m", 1), data, "neither a length"},
		{strings.Replace(header+path, "problem p", "problem tsp", 1), data, "built-in"},
		{header + "    data w float\n" + path, data, "w is taken"},
		{header + "    def evaluate(s): return random.random()\n", data, "draws random numbers"},
		{header + "    def evaluate(s): return w[9, 9]\n", data, "problem p, in evaluate: line 6"},
		{header + "    def evaluate(s): return math.nan\n", data, "the result is NaN"},
		{header + path + "    def delta(s, move, i, j): return -1.0\n", data, "it gives -1, and evaluate changes by"},
		{header + path + "    def valid(s): return False\n", data, "define random_solution"},
		{header + path + "    def neighbors(s, i, k): return [4]\n", data, "4 is not a position"},
		{header + path, "{\n\"w\": [[1, 2],\n[3]], \"scale\": 1}", "line 3: w makes n 1, and it was 2 before"},
		{header + path, "{\"w\": [[1]],\n\"scale\": 1,}", "line 2: not JSON"},
		{header + path, `{"w": [[1.5]], "scale": 1}`, "declared int, and holds 1.5"},
		{header + path, `{"w": [1], "scale": 1}`, "must be a list of n lists of n numbers"},
		{header + path, `{"w": [[1]], "scale": null}`, "holds null"},
		{header + path, `{"w": [[1]], "scales": 1}`, `the instance has "scales"`},
		{header + path, `{"w": [[1]], "w": [[1]]}`, "given twice"},
		{header + path, `{"scale": null, "w": [` + strings.Repeat("[?],", custom.MaxSize) + `[?]]}`, "n is 100001"}, // found before all else
		{header + path, `{"a\"]": "},", "w": [[1]] , "scale": null }`, "holds null"},
		{header + path, `{"w": [[1]], "sca`, "not JSON"},
		{header + path, `{"w": [], "scale": 1}`, "n is 0"},
	} {
		if _, err := solve(c.document, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestExampleDeltasEqualFullEvaluation(t *testing.T) {
	for _, name := range []string{"linear_ordering_30", "flow_shop_20x10"} {
		instances, err := custom.Format{}.Read("../../../examples/problems/"+name+".json", "")
		if err != nil {
			t.Fatal(err)
		}
		b, r := instances[0].(custom.Searchable).Bind(new(binding.Meter)), rng.New(1)
		state := b.State()
		state.Cost = b.Evaluate(state.List)
		rapid.Check(t, func(t *rapid.T) {
			i, j := rapid.IntRange(0, b.Size()-1).Draw(t, "i"), r.IntN(b.Size())
			for _, m := range []binding.Move{binding.NewSwap(i, j), binding.NewReverse(i, j), binding.NewBlock(i, j, 1, false)} {
				if state.Cost += b.Apply(m); math.Abs(state.Cost-b.Evaluate(state.List)) > 1e-9 {
					t.Fatalf("after %+v the cost is %v, not %v", m, b.Evaluate(state.List), state.Cost)
				}
			}
		})
	}
}

func FuzzDocumentAndInstance(f *testing.F) {
	f.Add(header+path, data)
	f.Add("format 1\nproblem q maximise:\n  data n int\n  data t float a by n by b\n  size n\n  def evaluate(s): return n\n", `{"n": 1, "t": [[[]]]}`)
	f.Fuzz(func(t *testing.T, document, data string) {
		p, err := custom.Parse(document)
		if err != nil {
			return
		}
		inst, err := p.Instance(data)
		if err != nil {
			return
		}
		if again, err := problem.Decode(problem.Encode(inst)); err != nil || problem.HashOf(again) != problem.HashOf(inst) {
			t.Fatalf("the instance does not survive encoding: %v", err)
		}
	})
}
