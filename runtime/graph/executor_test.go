package graph

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"geak/runtime/domain/routing"
	"geak/runtime/graph/snapshot"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/load"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func instances(args ...string) []problem.Instance {
	return must(load.Instances(args, load.Options{Seed: 1, Formats: []load.Format{custom.Format{}}}))
}

func everyKind() []problem.Instance {
	return instances("tsp:cluster:60x1", "cvrp:rue:40x1", "jssp:8x5x1", "qap:14x1",
		"../../examples/problems/flow_shop_20x10.json", "../../examples/problems/linear_ordering_30.json")
}

func optimization() *Executor { return must(Compile(must(snapshot.Load("std:optimization")))) }

// checkResult holds a result against the instance's own cost.
func checkResult(t *testing.T, inst problem.Instance, r Result) {
	t.Helper()
	cost, err := inst.Cost(r.Solution)
	if problem.Maximises(inst) {
		cost = -cost
	}
	if err != nil || cost != r.Cost {
		t.Errorf("%s: the search says %v, and the instance %v (%v)", inst.Name(), r.Cost, cost, err)
	}
}

func TestFuelRepeatsAStoppedSearch(t *testing.T) {
	x := optimization()
	for _, inst := range everyKind() {
		for polls := 0; polls < 150; polls += 1 + polls/2 {
			left, seed := polls, uint64(polls)
			stopped := must(x.Run(inst, Options{Seed: seed, Stop: func() bool { left--; return left < 0 }}))
			repeated := must(x.Run(inst, Options{Seed: seed, Fuel: max(stopped.Fuel, 1), Observe: func(*Episode) {}}))
			if checkResult(t, inst, stopped); !reflect.DeepEqual(stopped, repeated) {
				t.Errorf("%s, stopped at poll %d:\n%+v\nrepeated:\n%+v", inst.Name(), polls, stopped, repeated)
			}
		}
	}
}

func TestEveryStandardOperatorWorksOnEveryInstance(t *testing.T) {
	same := routing.NewTSP("one point", routing.NewMetric(routing.Nearest, make([]routing.Point, 9)))
	all := append(everyKind(), same)
	for _, n := range []string{"1", "2", "3", "4"} {
		all = append(all, instances("tsp:rue:"+n+"x1", "cvrp:rue:"+n+"x1", "qap:"+n+"x1", "jssp:"+n+"x1x1", "jssp:1x"+n+"x1")...)
	}
	x := optimization()
	for _, inst := range all {
		for seed := range uint64(8) {
			r := must(x.Run(inst, Options{Seed: seed, Fuel: 5e6}))
			if checkResult(t, inst, r); len(r.Failures) > 0 {
				t.Errorf("%s: %+v", inst.Name(), r.Failures)
			}
		}
	}
}

func TestTheWalkKeepsToTheGraph(t *testing.T) {
	x := optimization()
	s, role, best := x.Snapshot, snapshot.Start, 1e300
	r := must(x.Run(instances("tsp:rue:40x1")[0], Options{Seed: 1, Fuel: 3e7, Unaided: true, Observe: func(e *Episode) {
		for k, step := range e.Steps {
			edge := s.Edges[step.Edge]
			stays := k > 0 && step.Edge == e.Steps[k-1].Edge
			if !stays && edge.From != role && (k > 0 || edge.From != snapshot.Start) || s.Operators[step.Operator].Role != edge.To {
				t.Fatalf("at role %d the walk takes %+v to operator %d", role, edge, step.Operator)
			}
			if role = edge.To; k > 0 && s.Schema.Roles[role].Phase == snapshot.Restart {
				t.Fatal("a path leads into a construction")
			}
		}
		if e.Accepted && e.After > e.Before && !e.Restart && e.Rule == NoRule || e.Best > best {
			t.Fatalf("after a best of %v: %+v", best, e)
		}
		best = e.Best
	}}))
	if r.Cost != best || r.Episodes < 100 {
		t.Errorf("the last episode knows of %v, and the result is %+v", best, r)
	}
}

func TestFailingOperatorsAreSetAside(t *testing.T) {
	text := string(must(os.ReadFile("../../examples/schemas/toy.gk"))) + `
    @operator(swap)
    def repeats(s, ctx):
        ctx.apply(s, "swap", 0, 5)
        s[0] = s[1]
        return s

    @operator(swap)
    def divides(s, ctx):
        s.clear()
        return [1 // len(s)]

    @operator(swap)
    def loops(s, ctx):
        while len(s) > 0:
            ctx.evaluate(s[:])
        return s
`
	x, inst := must(Compile(must(snapshot.Parse(text)))), instances("tsp:rue:12x1")[0]
	r := must(x.Run(inst, Options{Seed: 1, Fuel: 2.7e8}))
	checkResult(t, inst, r)
	got := map[string]string{}
	for _, f := range r.Failures {
		if got[x.Snapshot.Operators[f.Operator].Name()] += f.Status; !strings.HasPrefix(f.Message, "line ") {
			t.Errorf("%q has no line", f.Message)
		}
	}
	if want := map[string]string{"repeats": "invalid_result", "divides": "runtime_error", "loops": "out_of_fuel"}; !reflect.DeepEqual(got, want) {
		t.Errorf("set aside %v, want %v", got, want)
	}
	if optimum := must(optimization().Run(inst, Options{Seed: 1, Fuel: 1e7})).Cost; r.Cost != optimum {
		t.Errorf("the other operators reach %v, want %v", r.Cost, optimum)
	}
}

func TestTheSearchGoesOnWithoutItsConstruction(t *testing.T) {
	text := strings.Replace(string(must(os.ReadFile("../../examples/schemas/toy.gk"))), "range(len(s) - 2)", "range(len(s) + 1, 99)", 1)
	inst := instances("tsp:rue:12x1")[0]
	r := must(must(Compile(must(snapshot.Parse(text)))).Run(inst, Options{Seed: 1, Fuel: 1e7}))
	if optimum := must(optimization().Run(inst, Options{Seed: 1, Fuel: 1e7})).Cost; len(r.Failures) != 1 || r.Cost != optimum {
		t.Errorf("got %+v, want one failure and a cost of %v", r, optimum)
	}
}

func TestPheromonesSteerTheWalk(t *testing.T) {
	uniform := must(Compile(must(snapshot.Load("../../examples/schemas/toy.gk"))))
	s := uniform.Snapshot.Clone()
	greedy := s.Schema.Role("greedy_nn")
	rare, common := s.Edge(greedy, s.Schema.Role("swap")), s.Edge(greedy, s.Schema.Role("2opt"))
	s.Edges[rare].Pheromone = 0.1
	taken := map[int]int{}
	must(must(uniform.With(s)).Run(instances("tsp:rue:20x1")[0], Options{Seed: 1, Fuel: 2e7, Observe: func(e *Episode) {
		if len(e.Steps) > 1 {
			taken[e.Steps[1].Edge]++
		}
	}}))
	if taken[common] < 100 || taken[rare]*4 > taken[common] {
		t.Errorf("the weak edge is taken %d times and the strong one %d", taken[rare], taken[common])
	}
}

// The bounds are loose: they catch a broken binding or operator, and not a change of tuning.
func TestQualityOnBenchmarks(t *testing.T) {
	data := os.Getenv("GEAK_DATA")
	if data == "" || testing.Short() {
		t.Skip("needs GEAK_DATA, and a few seconds")
	}
	x := must(Compile(must(snapshot.Load("std:permutation"))))
	for file, bound := range map[string]float64{
		"tsplib/pcb442.tsp": 0.8, "tsplib/ftv70.atsp": 0.5, "jssp/ft10": 2, "qaplib/nug30.dat": 0.3,
		"qaplib/bur26a.dat": 0.1, "cvrplib/X-n101-k25.vrp": 2.5, "cvrplib/CMT6.vrp": 1.5,
	} {
		inst := instances(data + "/" + file)[0]
		if gap, known := problem.Gap(inst, must(inst.Cost(must(x.Run(inst, Options{Seed: 1, Fuel: 3e8})).Solution))); !known || gap > bound {
			t.Errorf("%s: a gap of %.2f%%, want at most %v%%", file, gap, bound)
		}
	}
}
