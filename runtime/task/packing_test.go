package task_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"geak/runtime/eval"
	"geak/runtime/internal/svg"
	"geak/runtime/portfolio"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/load"
	"geak/runtime/task"
	"geak/schemas"
)

// This file tests the standard tasks for packing, sets and scheduling.

// instanceOf takes a SPEC, or the JSON of an instance of a task's problem.
func instanceOf(t *testing.T, name, text string) (problem.Instance, error) {
	t.Helper()
	if strings.HasPrefix(text, "{") {
		path := filepath.Join(t.TempDir(), "a.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		text = path
	}
	return load.One(text, load.Options{Seed: 1, Formats: []load.Format{custom.Format{Kind: kindOf(name)}}})
}

func solveText(t *testing.T, name, source, instance string) eval.Result {
	t.Helper()
	return run(t, &task.Solve{Ref: task.Ref{Name: name}, Source: source, Settings: brief}, mustInstance(t, name, instance))
}

const (
	fourItems = `{"items": [5, 7, 3, 5], "capacity": 10}`
	twoJobs   = `{"machines": [[0, 1, 0], [1, 0, 1]], "durations": [[1, 1, 9], [5, 0, 1]]}`
	goods     = `{"weights": [3, 2, 2, 0], "values": [5, 3, 3, 1], "capacity": 4}`
)

func TestCostsWorkedOutOnPaper(t *testing.T) {
	for _, c := range []struct {
		task, source, instance string
		cost                   float64
	}{
		{"bpp.online", "", fourItems, 2},
		{"bpp.online", "def f(item, bins): pass", fourItems, 3},
		{"bpp.online", "def f(item, bins): return np.max(item - bins)", fourItems, 3},
		{"bpp.online", "def f(item, bins): return 1 if item == 3 else bins", fourItems, 3},
		{"bpp.online", "def f(item, bins): return bins", fourItems, 4},
		{"bpp.online", "def f(item, bins): return np.arange(len(bins))", fourItems, 3},
		{"bpp.online", "def f(item, bins, open_bins, to_come): return bins if to_come == 1 and list(open_bins) == [5, 3] else -bins", fourItems, 3},
		{"knapsack.greedy", "", goods, 6},
		{"knapsack.greedy", "def f(room, weights, values): return len(weights) - 1", goods, 7},
		{"knapsack.greedy", "", `{"weights": [1.0005], "values": [1], "capacity": 1}`, 0},
		{"capset.greedy", "", "capset:6", 64},
		{"capset.greedy", "def f(el, n): return (el[0] ** 2 + el[1] ** 2) % 3 == el[2]", `{"n": 3}`, 9},
		{"capset.greedy", "def f(el, n): return -math.inf", "capset:2", 0},
		{"admissible.greedy", "", "admissible:15x10", 1842},
		{"admissible.greedy", "", "admissible:3x2", 3},
		{"circles.pack", "def f(n): return [[0.25, 0.25, 0.25], [0.75, 0.25, 0.25]]", "circles:2", 0.5},
		{"jssp.dispatch", "", twoJobs, 15},
		{"jssp.dispatch", "def f(jobs, duration, work_left, steps_left, next_step): return int(next_step[0] == 3)", twoJobs, 11},
		{"flowshop.gls", "", `{"times": [[5, 2], [1, 6], [9, 7], [3, 8], [10, 4]]}`, 30}, // by Johnson's rule
		{"flowshop.gls", "", `{"times": [[5, 2]]}`, 7},
	} {
		if got := solveText(t, c.task, c.source, c.instance); got.Status != eval.OK || got.Cost != c.cost {
			t.Errorf("%s with %q on %s: %v %s, want %v", c.task, c.source, c.instance, got.Cost, got.Error, c.cost)
		}
	}
}

func TestWrongResultsAreTheProgramsFault(t *testing.T) {
	for _, c := range []struct{ task, source, instance, want string }{
		{"bpp.online", "def f(item, bins): return np.arange(9)", fourItems, "more scores"},
		{"knapsack.greedy", "def f(room, weights, values): return 0", goods, "the room left is 1"},
		{"knapsack.greedy", "def f(room, weights, values): return 4", goods, "4 items are left"},
		{"circles.pack", "def f(n): return [[0.25, 0.25, 0.25], [0.75 - 1e-15, 0.25, 0.25]]", "circles:2", "overlap"},
		{"circles.pack", "def f(n): return [[0.5, 0.5, 0.5 + 1e-15]]", "circles:1", "not in the square"},
		{"circles.pack", "def f(n): return [[0.5, math.nan, 0.1]]", "circles:1", "not in the square"},
		{"jssp.dispatch", "def f(jobs): return 0", twoJobs, "no unfinished job"},
		{"flowshop.gls", "def f(order, times, m, n): return times, [0, n]", "flowshop:4x2", "from 0 to 3"},
	} {
		if got := solveText(t, c.task, c.source, c.instance); got.Status != eval.InvalidResult || !strings.Contains(got.Error, c.want) {
			t.Errorf("%s with %q: %v %q, want %q", c.task, c.source, got.Status, got.Error, c.want)
		}
	}
}

func TestUnfitDataAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"bpp", `{"items": [11], "capacity": 10, "best_known": 1}`, "larger than a bin"},
		{"knapsack", `{"weights": [-1], "values": [1], "capacity": 1}`, "at least 0"},
		{"capset", "capset:30", "from 1 to 12"},
		{"admissible", "admissible:14x3", "multiple of 3"},
	} {
		if _, err := instanceOf(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestSetsAreJudged(t *testing.T) {
	for _, c := range []struct {
		spec string
		rows [][]int
		cost float64 // 0 if it is not valid
	}{
		{"capset:2", [][]int{{0, 1}, {1, 0}, {1, 1}}, 3},
		{"capset:2", [][]int{{0, 1}, {1, 0}, {2, 2}}, 0},
		{"capset:2", [][]int{{0, 1}, {0, 1}}, 0},
		{"capset:2", [][]int{{0, 3}}, 0},
		{"capset:2", [][]int{{0}}, 0},
		{"admissible:6x3", [][]int{{0, 0, 0, 1, 1, 1}, {1, 0, 0, 2, 0, 1}}, 10},
		{"admissible:6x3", [][]int{{0, 0, 0, 1, 1, 1}, {0, 0, 0, 2, 2, 2}}, 0},
		{"admissible:6x3", [][]int{{0, 0, 1, 0, 1, 2}, {1, 0, 0, 2, 0, 1}}, 0},
		{"admissible:6x3", [][]int{{0, 0, 1, 0, 1, 1}}, 0},
		{"admissible:6x3", [][]int{{0, 0, 1, 0, 0, 1}}, 0},
	} {
		inst, _ := instanceOf(t, "", c.spec)
		if cost, err := inst.Cost(problem.Solution{Rows: c.rows}); cost != c.cost || (err == nil) != (cost > 0) {
			t.Errorf("%v: %v, %v", c.rows, cost, err)
		}
	}
}

// The judge works on orbits. This expands them, and holds the whole set to the definition.
func TestAdmissibleSetsAreAdmissible(t *testing.T) {
	got := solveText(t, "admissible.greedy", "def f(el, n, w): return random.random()", "admissible:9x5")
	var set [][9]int64
	seen := map[[9]int64]bool{}
	for row := range got.Solution.Array.Shape[0] {
		for turns := range 27 {
			var v [9]int64
			for k := range v {
				v[k] = got.Solution.Array.Ints[9*row+k/3*3+(k+[]int{turns, turns / 3, turns / 9}[k/3])%3]
			}
			if !seen[v] {
				seen[v], set = true, append(set, v)
			}
		}
	}
	if float64(len(set)) != got.Cost || len(set) < 60 {
		t.Fatalf("%d vectors cost %v", len(set), got.Cost)
	}
	for i, x := range set {
		for j, y := range set[:i] {
			for _, z := range set[:j+1] { // with z = y, the condition on two
				apart := false
				for k := range x {
					zeros := 3 - min(x[k], 1) - min(y[k], 1) - min(z[k], 1)
					apart = apart || zeros == 2 || zeros == 1 && x[k]+y[k]+z[k] == 3
				}
				if !apart {
					t.Fatal(x, y, z)
				}
			}
		}
	}
}

func TestLeavingOutEqualBinsChangesNoPacking(t *testing.T) {
	for _, scores := range []string{
		"item - bins", "bins", "-((bins - item) % 7)", "np.sin(bins * item) + bins / bins.max()", "np.sqrt(bins - 50)",
		"np.sin(bins * np.mean(np.sqrt(bins)) + len(bins))", "np.sin(bins * np.sum(bins % 3 == 1) / bins[bins % 2 == 0].std())",
		"np.sin(bins * np.sum(np.log(few[few > 30])) * few.size)",
	} {
		const source = "def f(item, bins):\n    few = bins[bins < 90]\n    return %s + 0 * %s\n"
		merged := solveText(t, "bpp.online", fmt.Sprintf(source, scores, "item"), "bpp:600")
		whole := solveText(t, "bpp.online", fmt.Sprintf(source, scores, "bins[-1]"), "bpp:600")
		if merged.Status != eval.OK || !reflect.DeepEqual(merged.Solution, whole.Solution) || merged.Fuel >= whole.Fuel {
			t.Errorf("%s: %v for %d units, and %v for %d: %s", scores, merged.Cost, merged.Fuel, whole.Cost, whole.Fuel, merged.Error)
		}
	}
}

func TestProblemsInGKDraw(t *testing.T) {
	for _, c := range []struct {
		task, instance, element string
		count                   int
	}{{"circles.pack", "circles:5", "<circle", 5}, {"knapsack.greedy", goods, "<circle", 4}, {"bpp.online", fourItems, "<rect", 1 + 2*4 + 2}} {
		inst, _ := instanceOf(t, c.task, c.instance)
		picture, err := svg.Solution(inst, solveText(t, c.task, "", c.instance).Solution)
		if err != nil || strings.Count(string(picture), c.element) != c.count || strings.Contains(string(picture), "NaN") {
			t.Errorf("%s: %v\n%s", c.task, err, picture)
		}
	}
}

func TestShippedPackersAndSchedulers(t *testing.T) {
	for _, c := range []struct {
		task, spec string
		goal       float64 // for the best member
		awkward    []string
	}{
		{"bpp.online", "bpp:1000", 1.01, []string{fourItems, `{"items": [1], "capacity": 1}`, `{"items": [40000000, 60000000, 7], "capacity": 100000000}`}},
		{"knapsack.greedy", "knapsack:100", 1.0025, []string{goods, "knapsack:1", `{"weights": [0, 0], "values": [0, 0], "capacity": 0}`}},
		{"capset.greedy", "capset:6", 1, []string{"capset:1", "capset:2"}},
		{"admissible.greedy", "admissible:12x7", 1.02, []string{"admissible:9x9"}},
		{"circles.pack", "circles:2", 1.000001, []string{"circles:1"}},
		{"jssp.dispatch", "jssp:6x4", 1, []string{twoJobs, "jssp:1x1", "jssp:3x1", `{"machines": [[0], [0]], "durations": [[0], [2]]}`}},
		{"flowshop.gls", "flowshop:6x4", 1, []string{"flowshop:1x1", "flowshop:2x1", `{"times": [[0, 0], [0, 0]]}`}},
	} {
		text, _ := schemas.FS.ReadFile(c.task + ".gk")
		shipped, err := portfolio.Parse(string(text))
		if err != nil || shipped.Slot != c.task {
			t.Fatalf("%s: %v", c.task, err)
		}
		inst, _ := instanceOf(t, c.task, c.spec)
		goal, known := inst.BestKnown()
		if c.task == "circles.pack" {
			goal = 2 - math.Sqrt2
		} else if !known {
			goal = solveText(t, c.task, "", c.spec).Cost
		}
		best := math.Inf(1)
		for _, member := range shipped.Members {
			for _, instance := range append(c.awkward, c.spec) {
				got := solveText(t, c.task, member.Source, instance)
				if got.Status != eval.OK || member.Origin == "" {
					t.Errorf("%s %s, of origin %q, on %s: line %d: %s", c.task, member.Name, member.Origin, instance, got.Line, got.Error)
				} else if instance == c.spec && problem.Maximises(inst) {
					best = min(best, goal/got.Cost)
				} else if instance == c.spec {
					best = min(best, got.Cost/goal)
				}
			}
		}
		if best > c.goal {
			t.Errorf("%s is off by a factor of %v", c.task, best)
		}
	}
}
