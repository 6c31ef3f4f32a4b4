package custom_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/binding/blackbox"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
)

// instanceOf makes a problem of n elements and 4 labels or lists, with a matrix w and a vector v of small ints.
func instanceOf(t *testing.T, n int, goal, solution, functions string) problem.Instance {
	t.Helper()
	p, err := custom.Parse("format 1\nproblem p " + goal + ":\n    data w int n by n\n    data v int n\n    solution " + solution +
		strings.ReplaceAll("\n"+strings.TrimSpace(functions), "\n", "\n    ") + "\n")
	if err != nil {
		t.Fatal(err)
	}
	random := rng.New(1)
	numbers := func(shape ...int) []byte {
		values := make([]int64, []int{n, n * n}[len(shape)-1])
		for i := range values {
			values[i] = int64(1 + random.IntN(20))
		}
		return problem.Ints(values, shape...).AppendJSON(nil)
	}
	inst, err := p.Instance(fmt.Sprintf(`{"w": %s, "v": %s}`, numbers(n, n), numbers(n)))
	if err != nil {
		t.Fatal(err)
	}
	return inst
}

func blackBox(t *testing.T) *graph.Executor {
	t.Helper()
	s, err := snapshot.Load("std:blackbox")
	if err != nil {
		t.Fatal(err)
	}
	x, err := graph.Compile(s)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// search checks what holds for any search, and gives the cost in the problem's own terms.
func search(t *testing.T, x *graph.Executor, inst problem.Instance, opts graph.Options) (graph.Result, float64) {
	t.Helper()
	result, err := x.Run(inst, opts)
	if err != nil || len(result.Failures) > 0 {
		t.Fatal(err, result.Failures)
	}
	cost, err := inst.Cost(result.Solution)
	if err != nil || math.Abs(cost) != math.Abs(result.Cost) {
		t.Fatalf("the search says %v, and the problem %v, %v", result.Cost, cost, err)
	}
	return result, cost
}

func TestKnownOptimaAreFound(t *testing.T) {
	x := blackBox(t)
	for name, c := range map[string]struct {
		n                         int
		goal, solution, functions string
		want                      float64
	}{
		"one bit":        {1, "maximise", "subset n", "def evaluate(s): return s.sum()", 1},
		"one label":      {1, "maximise", "labels n of 4", "def evaluate(s): return s[0]", 3},
		"one in lists":   {1, "maximise", "lists n of 4", "def evaluate(s): return len(s[2])", 1},
		"no choice":      {5, "minimise", "labels n of 1", "def evaluate(s): return 7", 7},
		"one list":       {6, "minimise", "lists n of 1", "def evaluate(s): return sum(abs(e - i) for i, e in enumerate(s[0]))", 0},
		"flat":           {9, "minimise", "order n", "def evaluate(s): return 0", 0},
		"negative":       {20, "minimise", "order n", "def evaluate(s): return -1e9 - sum(e == i for i, e in enumerate(s))", -1e9 - 20},
		"tiny":           {20, "maximise", "subset n", "def evaluate(s): return 2.0 ** -70 * s[::2].sum() - 2.0 ** -70 * s[1::2].sum()", 10 * math.Pow(2, -70)},
		"plateaus":       {24, "minimise", "labels n of 4", "def evaluate(s): return np.bincount(s).max()", 6},
		"penalties":      {30, "minimise", "subset n", "def evaluate(s): return 10 ** 9 * abs(s.sum() - 3) + np.arange(n)[s].sum()", 3},
		"cardinality":    {60, "minimise", "subset n", "def valid(s): return s.sum() == 57\ndef evaluate(s): return np.arange(n)[~s].sum()", 3},
		"tight counts":   {40, "minimise", "labels n of 4", "def valid(s): return all((s == j).sum() == 4 * j + 4 for j in range(4))\ndef evaluate(s): return s[:4].sum()", 0},
		"tight lists":    {20, "minimise", "lists n of 4", "def valid(s): return all(e % 4 == j for j in range(4) for e in s[j])\ndef evaluate(s): return s[1][0]", 1},
		"precedence":     {24, "maximise", "order n", "def valid(s):\n    for e in range(n - 2):\n        if s.index(e) < s.index(e + 2):\n            return False\n    return True\ndef evaluate(s): return s.index(n - 1)", 12},
		"opaque valid":   {16, "minimise", "labels n of 4", "def fits(s): return all(s[i] == i % 3 for i in range(n - 1))\ndef valid(s): return fits(s)\ndef evaluate(s): return s[-1]", 0},
		"early refusal":  {16, "minimise", "labels n of 4", "def valid(s):\n    i = 0\n    while i < n - 1 and np.sort(s[i:i + 1])[0] == i % 3:\n        i += 1\n    return i in [n - 1]\ndef evaluate(s): return s[-1]", 0},
		"own start":      {30, "maximise", "subset n", "def random_solution(): return np.arange(n) % 2 == 0\ndef valid(s): return [int(x) for x in s[1:]] == [i % 2 for i in range(n - 1)]\ndef evaluate(s): return -s.sum()", -14},
		"lists together": {12, "minimise", "lists n of 4", "def evaluate(s): return max(len(r) for r in s) + sum(r[0] for r in s if r) + 100 * sum(not r for r in s)", 9},
	} {
		t.Run(name, func(t *testing.T) {
			if _, cost := search(t, x, instanceOf(t, c.n, c.goal, c.solution, c.functions), graph.Options{Seed: 1, Fuel: 3e7}); cost != c.want {
				t.Errorf("got %v, want %v", cost, c.want)
			}
		})
	}
}

// A penalty's size must not matter once it rules out what it is for.
func TestSmallCostsAreAnnealedBesideHugePenalties(t *testing.T) {
	x, costs := blackBox(t), []float64{0, 0}
	for k, penalty := range []string{"50", "10 ** 9"} {
		inst := instanceOf(t, 40, "minimise", "order n", "def evaluate(s): return sum(w[s[i - 1], s[i]] + "+penalty+" * (s[i] % 5 == s[i - 1] % 5) for i in range(n))")
		for seed := range uint64(2) {
			_, cost := search(t, x, inst, graph.Options{Seed: seed, Fuel: 1e8})
			costs[k] += cost
		}
	}
	if costs[1] > 1.15*costs[0] {
		t.Errorf("the costs are %v", costs)
	}
}

// Each delta here makes its move as the manual defines it, so the search must find no fault with it.
func TestDeltasAreAskedAboutTheDocumentedMoves(t *testing.T) {
	const row = `
def evaluate(s): return sum(w[i, int(s[i])] * v[int(s[i - 1])] for i in range(n))
def delta(s, move, i, j):
    t = s.copy()
    if move == "swap":
        assert SWAPPED
        t[i], t[j] = s[j], s[i]
    OTHERS
    return evaluate(t) - evaluate(s) + WRONG
`
	fill := func(swapped, others string) string {
		return strings.NewReplacer("SWAPPED", swapped, "OTHERS", others).Replace(row)
	}
	x := blackBox(t)
	for solution, c := range map[string]struct{ moves, functions string }{
		"order n":       {"swap reverse insert", fill("i < j", "elif move == 'reverse':\n        t[i:j + 1] = s[i:j + 1][::-1]\n    else:\n        t.insert(j, t.pop(i))")},
		"subset n":      {"swap flip", fill("s[i] and not s[j]", "else:\n        t[i] = not s[i]")},
		"labels n of 4": {"swap relabel", fill("i < j and s[i] != s[j]", "else:\n        t[i] = j")},
		"lists n of 4": {"swap reverse insert tails", `
def evaluate(s): return sum(w[e, i] * v[a] for a, r in enumerate(s) for i, e in enumerate(r))
def delta(s, move, a, i, b, j):
    t = [list(r) for r in s]
    if move == "swap":
        t[a][i], t[b][j] = s[b][j], s[a][i]
    elif move == "insert":
        t[b].insert(j, t[a].pop(i))
    elif move == "reverse":
        t[a][i:j + 1] = s[a][i:j + 1][::-1]
    else:
        t[a], t[b] = s[a][:i] + s[b][j:], s[b][:j] + s[a][i:]
    return evaluate(t) - evaluate(s) + WRONG`},
	} {
		opts := graph.Options{Seed: 1, Fuel: 5e6}
		search(t, x, instanceOf(t, 12, "maximise", solution, strings.Replace(c.functions, "WRONG", "0", 1)), opts)
		for move := range strings.FieldsSeq(c.moves) {
			_, err := x.Run(instanceOf(t, 12, "maximise", solution, strings.Replace(c.functions, "WRONG", "(move == '"+move+"')", 1)), opts)
			if err == nil || !strings.Contains(err.Error(), `for "`+move+`" with`) {
				t.Errorf("%s, with a wrong %s: %v", solution, move, err)
			}
		}
	}
}

func TestATimedSearchIsRepeatedByItsFuel(t *testing.T) {
	x, inst := blackBox(t), instanceOf(t, 60, "minimise", "order n", "def evaluate(s): return sum(w[s[i - 1], s[i]] for i in range(n))")
	for _, polls := range []int{3, 20, 70, 300, 900} {
		for _, pace := range []float64{0.3, 1, 3} { // of the clock that the search plans by, against the one that ends it
			seen := 0
			timed, _ := search(t, x, inst, graph.Options{
				Seed: 2, Stop: func() bool { seen++; return seen > polls }, Spent: func() float64 { return min(pace*float64(seen)/float64(polls), 1) },
			})
			if again, _ := search(t, x, inst, graph.Options{Seed: 2, Fuel: timed.Fuel}); !reflect.DeepEqual(again.Solution, timed.Solution) || again.Fuel != timed.Fuel {
				t.Errorf("%d polls: %v for %d, and then %v for %d", polls, timed.Cost, timed.Fuel, again.Cost, again.Fuel)
			}
		}
	}
}

func TestReevaluationAgreesWithEvaluation(t *testing.T) {
	const sum = "def evaluate(s):\n    total = 0\n"
	for name, c := range map[string]struct {
		functions string
		bold      bool
	}{
		"pairs":     {sum + "    for i in range(1, n):\n        if s[i] == s[v[i]]:\n            continue\n        total = total - w[i, s[i - 1]] / 3\n    return total", false},
		"generator": {"def evaluate(s): return 3 * sum(w[i, x] for i, x in enumerate(s) if x) - sum([a * x for a, x in zip(v, s)])", false},
		"loads":     {sum + "    load = [0] * 4\n    for i in range(len(s)):\n        load[s[i]] += v[i]\n        total += w[i, s[i]]\n    return total + max(load)", false},
		"rows":      {"def evaluate(s):\n    used = np.zeros((4, 3))\n    for i in range(n):\n        used[s[i]] += w[i, :3]\n    return (used ** 2).sum()", false},
		"marks":     {"def evaluate(s):\n    seen = np.zeros(30, dtype=bool)\n    for i in range(n):\n        seen[v[i] + s[i]] = True\n    return seen.sum()", false},
		"stretches": {sum + "    for a in range(n // 4):\n        last = 0\n        for x in s[4 * a:4 * a + 4]:\n            total += w[last, x]\n            last = x\n    return total", false},
		"nested":    {sum + "    for a in range(n):\n        total += v[a] * s[a]\n        for b in range(a + 1, n):\n            total += w[a, b] * (s[a] == s[b])\n    return total", true},
		"refusal": {"def valid(s):\n    load = np.zeros(4)\n    for i in range(n):\n        load[s[i]] += 1\n        if load[s[i]] > 17:\n            return False\n    return True\n" +
			"def evaluate(s): return (v * s).sum()", false},
	} {
		t.Run(name, func(t *testing.T) {
			p := blackbox.Of(instanceOf(t, 60, "minimise", "labels n of 4", c.functions).(binding.Bindable).Bind(new(binding.Meter)))
			inHand, random := make([]int64, 60), rng.New(3)
			for i := range inHand {
				inHand[i] = int64(i % 4)
			}
			r, guesses := p.(blackbox.Incremental).Reevaluator(inHand, c.bold), 0
			for step := 0; r != nil && step < 300; step++ {
				after, changed := slices.Clone(inHand), slices.Compact([]int64{int64(random.IntN(60)), int64(random.IntN(60))})
				for _, i := range changed {
					after[i] = int64(random.IntN(4))
				}
				want := math.Inf(1)
				if p.Allows([][]int64{after}) {
					want = p.Cost([][]int64{after})
				}
				got, guessed := r.CostAfter(inHand, after, changed)
				if guessed {
					guesses++
				}
				if guessed && got != want && !(math.Abs(got-want) < 1e-9) {
					t.Fatalf("step %d: got %v, want %v", step, got, want)
				}
				if step%2 == 0 && !math.IsInf(want, 1) {
					inHand = after
					r.Moved(guessed && step%10 != 0)
				}
			}
			if guesses < 200 {
				t.Errorf("only %d guesses", guesses)
			}
		})
	}
}

// These look like sums over iterations or lists, and are so for most solutions.
func TestWrongGuessesDoNoHarm(t *testing.T) {
	x := blackBox(t)
	for solution, functions := range map[string]string{
		"labels n of 4": "def evaluate(s):\n    total = 0\n    for i in range(n):\n        total += w[i, s[i]]\n        if s[i] == 2 and s[i - 1] == 1 and s[i - 2] == 2:\n" +
			"            total -= 30 * s[(i + 9) % n]\n    return total",
		"lists n of 4": "def valid(s): return sum(len(r) < 9 for r in s if r) < 3\ndef evaluate(s): return sum(w[r[i - 1], r[i]] for r in s for i in range(len(r))) - sum(len(r) ** 2 for r in s)",
	} {
		for seed := range uint64(3) {
			search(t, x, instanceOf(t, 80, "minimise", solution, functions), graph.Options{Seed: seed, Fuel: 3e7})
		}
	}
}
