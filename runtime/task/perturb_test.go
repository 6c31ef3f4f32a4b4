package task_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"geak/runtime/domain/routing"
	"geak/runtime/domain/routing/routingtest"
	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/task"
)

func perturbed(t *testing.T, p routingProgram, inst problem.Instance, sigma float64, first, count int) task.Perturbations {
	t.Helper()
	job := &task.Perturbed{Solve: *p.solve(brief), Sigma: sigma}
	for seed := range count {
		job.Seeds = append(job.Seeds, uint64(first+seed))
	}
	found, err := eval.DetailOf[task.Perturbations](run(t, job, inst))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// Under Eq. 12, a score a beats b with probability Φ((a-b) / (σ·√(a²+b²))).
func TestNoiseOverturnsAChoiceAsOftenAsItShould(t *testing.T) {
	const solves, sigma = 10_000, 0.05
	oneWay := routing.NewTSP("", routing.NewMatrixMetric(3, []float64{0, 1, 2, 2, 0, 1, 1, 2, 0}))
	for scores, pair := range map[string][2]float64{"[1, 0.95]": {1, 0.95}, "[-1.1, -1]": {-1.1, -1}, "[1, -1]": {1, -1}, "[0.5, 1]": {0.5, 1}} {
		wins := 0.0
		for _, cost := range perturbed(t, program("tsp.greedy", "return "+scores), oneWay, sigma, 0, solves).Costs {
			wins += (6 - cost) / 3
		}
		want := math.Erfc((pair[1]-pair[0])/(sigma*math.Hypot(pair[0], pair[1])*math.Sqrt2)) / 2
		if math.Abs(wins/solves-want) > 0.015 {
			t.Errorf("%s: node 1 won %.3f of the solves, not %.3f", scores, wins/solves, want)
		}
	}
}

func TestNoiseNeverChangesASign(t *testing.T) {
	oneWay := routing.NewTSP("", routing.NewMatrixMetric(3, []float64{0, 1, 2, 2, 0, 1, 1, 2, 0}))
	if costs := perturbed(t, program("tsp.greedy", "return [1, 0]"), oneWay, 100, 0, 200).Costs; slices.Max(costs) != 3 {
		t.Error("a positive score lost to zero")
	}
}

func TestSolvesOfABatchAreIndependent(t *testing.T) {
	for _, p := range []routingProgram{
		program("tsp.greedy", "return -d[at, nodes]"),
		program("tsp.greedy", "return -d[at, nodes] - d[tour[len(tour) // 2], nodes]"),
		program("tsp.greedy", "return -d[at, nodes] * np.random.uniform(1, 1.2, len(nodes))"),
		program("cvrp.greedy", "return -d[at, nodes] - 0.1 / (1 + room) * d[nodes, depot]"),
		program("cvrp.greedy", "return -d[route[0] if len(route) else depot, nodes]"),
		program("tsp.greedy", "if len(nodes) % 7 == 0:\n        return nodes[0]\n    return -d[at, nodes]"),
		{Slot: "tsp.greedy", Source: "seen = []\ndef f(at, end, nodes, d):\n    seen.append(at)\n    return -d[at, nodes] - d[seen[len(seen) // 2], nodes]"},
		{Slot: "tsp.greedy", Source: "def f(at, end, nodes, d, seen=[]):\n    seen.append(at)\n    return -d[at, nodes] - d[seen[len(seen) // 2], nodes]"},
		{Slot: "tsp.greedy", Source: "last = 0\ndef f(at, end, nodes, d):\n    global last\n    last = (last + at) % len(d)\n    return -d[at, nodes] - d[last, nodes]"},
		program("tsp.aco", "return 1 / d"),
		program("tsp.gls", "return d"),
	} {
		varied := false
		for _, inst := range routingtest.Instances(kindOf(p.Slot), 40, 1) {
			batch := perturbed(t, p, inst, 0.1, 0, 12).Costs
			for seed := range 12 {
				if alone := perturbed(t, p, inst, 0.1, seed, 1).Costs; alone[0] != batch[seed] {
					t.Fatalf("%s on %s: seed %d costs %v alone and %v in a batch", p.Source, inst.Name(), seed, alone[0], batch[seed])
				}
			}
			varied = varied || slices.Min(batch) < slices.Max(batch)
			if p.Slot != "tsp.aco" && perturbed(t, p, inst, 0, 5, 2).Costs[1] != run(t, jobOf(p), inst).Cost {
				t.Errorf("%s on %s: no noise is not the plain solve", p.Source, inst.Name())
			}
		}
		if !varied {
			t.Errorf("%s: noise changed nothing", p.Source)
		}
	}
}

func TestAFailedSolveIsCountedAndLeavesTheOthers(t *testing.T) {
	p := program("tsp.greedy", "return np.ones(len(nodes) + (at == 1))")
	if found := perturbed(t, p, onLine(routing.KindTSP, 0, 1, 2, 3), 0.01, 0, 300); found.Failed < 70 || found.Failed > 130 || len(found.Costs) != 300-found.Failed {
		t.Errorf("%d failed and %d did not, where a third should", found.Failed, len(found.Costs))
	}
}

func TestOnlyScoresCanBePerturbed(t *testing.T) {
	for statement, want := range map[string]bool{"return min(nodes)": false, "return -d[at, nodes]": true} {
		greedy, _ := task.Named("tsp.greedy")
		linked, err := greedy.Link(program("tsp.greedy", statement).Source, nil)
		if err != nil || linked.Scores != want {
			t.Errorf("%s: want %v; %v", statement, want, err)
		}
	}
}

// The same holds however a task uses its scores, and where they are ints.
func TestNoiseReachesTheScoresOfAnyTask(t *testing.T) {
	const solves, sigma = 4000, 0.05
	want := math.Erfc((19-20)/(sigma*math.Hypot(20, 19)*math.Sqrt2)) / 2
	for _, c := range []struct{ seed, first string }{
		{"w", "np.argmax(f(w))"}, {"w", "np.argsort(-f(w))[0]"}, {"w", "max(range(n), key=lambda k: f(w[k]))"},
		{"w[None, :]", "f(w).argmax()"}, {"list(w)", "f(w).argmax()"},
	} {
		document := trial{params: "w", seed: c.seed, solve: "k = " + c.first + "\nif k:\n    return [k, 1 - k, 2]"}.document()
		k, inst := open(t, strings.Replace(document, "@evolve", "@evolve(scores)", 1), `{"w": [20, 19, 1]}`)
		job := &task.Perturbed{Solve: task.Solve{Ref: k.Ref()}, Sigma: sigma}
		for seed := range uint64(solves) {
			job.Seeds = append(job.Seeds, seed)
		}
		found, _ := eval.DetailOf[task.Perturbations](run(t, job, inst))
		wins := 0.0
		for _, cost := range found.Costs {
			wins += cost - 19
		}
		if math.Abs(wins/solves-want) > 0.025 {
			t.Errorf("%s: the first won %.3f of the solves, not %.3f", c.first, wins/solves, want)
		}
	}
}
