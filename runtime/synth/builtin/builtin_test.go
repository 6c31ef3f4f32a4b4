package builtin

import (
	"context"
	"slices"
	"strings"
	"testing"

	"geak/compile"
	"geak/interp/rng"
	"geak/lang/format"
	_ "geak/runtime/domain"
	"geak/runtime/domain/routing/routingtest"
	"geak/runtime/eval"
	"geak/runtime/operator"
	"geak/runtime/problem"
	"geak/runtime/problem/generate"
	"geak/runtime/problem/nas"
	"geak/runtime/problem/nas/nastest"
	"geak/runtime/synth"
	"geak/runtime/task"
)

// target is a slot with a way to run its programs.
type target struct {
	name      string
	slot      *compile.Slot
	traits    map[string]string
	instances []problem.Instance
	job       func(source string) eval.Job
	subject   synth.Subject
}

func generated(t *testing.T, specs ...string) (instances []problem.Instance) {
	t.Helper()
	for _, text := range specs {
		spec, err := generate.Parse(text, 1)
		if err != nil {
			t.Fatal(err)
		}
		instances = append(instances, spec.Instances()...)
	}
	return instances
}

func routingTarget(t *testing.T, name string) target {
	kind, _, _ := strings.Cut(name, ".")
	instances := append(generated(t, kind+":grid:20x1"), routingtest.Instances(kind, 3, 1)...)
	if task.MutatedKind(name) != "" {
		return mutatorTarget(problem.DomainOf(kind), instances)
	}
	standard, err := task.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return taskTarget(standard, instances)
}

func taskTarget(of *task.Task, instances []problem.Instance) target {
	settings := task.Settings{"aco_iterations": 1, "gls_iterations": 1}
	subject := synth.Subject{Problem: of.Problem, Task: of, Starter: of.Seed(), Instances: instances, Settings: settings}
	return target{name: of.Name, slot: of.Functions[0].Slot, instances: instances, subject: subject, job: func(source string) eval.Job {
		return &task.Solve{Ref: of.Ref(), Source: source, Settings: settings}
	}}
}

func mutatorTarget(d *problem.Domain, instances []problem.Instance) target {
	slot := task.MutatorSlot(d)
	return target{name: slot.Name, slot: slot, instances: instances, subject: synth.Subject{Problem: d}, job: func(source string) eval.Job {
		return &task.Mutate{Source: source}
	}}
}

func operatorTarget(t *testing.T, phase string) target {
	instances := generated(t, "tsp:rue:20x1", "cvrp:rue:12x1", "jssp:4x3x1", "qap:6x1")
	return target{name: phase, slot: operator.Slot(), traits: map[string]string{"phase": phase}, instances: instances, job: func(source string) eval.Job {
		return &operator.Job{Source: source}
	}}
}

func architectureTarget(t *testing.T) target {
	tables, err := nas.Parse([]byte(nastest.Cells()), "cells", "one", nas.Validation)
	if err != nil {
		t.Fatal(err)
	}
	return target{name: "architecture", slot: nas.Slot(), instances: []problem.Instance{tables[0]}, job: func(source string) eval.Job { return trial(source) }}
}

// trial is the job of calling an operator on architectures once.
type trial string

func (trial) Kind() string { return "trial" }

func (source trial) Run(_ context.Context, _ *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	program, err := compile.Source(string(source), nas.Slot(), compile.Options{})
	if err == nil {
		_, err = operator.Try(operator.Operator{Program: program}, inst, seed, 0)
	}
	if err != nil {
		return eval.Failed(err)
	}
	return eval.Result{}
}

func targets(t *testing.T) (all []target) {
	for _, name := range []string{"tsp.greedy", "cvrp.greedy", "tsp.aco", "cvrp.aco", "tsp.gls", "tsp.mutator", "cvrp.mutator"} {
		all = append(all, routingTarget(t, name))
	}
	for _, spec := range []string{"qap:6x1", "flowshop:5x3x1"} {
		instances := generated(t, spec)
		all = append(all, mutatorTarget(task.DomainOf(instances[0]), instances))
	}
	return append(all, architectureTarget(t), operatorTarget(t, "restart"), operatorTarget(t, "refine"), operatorTarget(t, "explore"))
}

// failure says why a program does not run on the target's instances, or "".
func (g target) failure(t *testing.T, source string) string {
	pool := eval.NewPool(1)
	for _, inst := range g.instances {
		if result, _ := pool.Run(t.Context(), eval.Task{Job: g.job(source), Instance: inst, Seed: 1}); result.Status != eval.OK {
			return inst.Name() + ": " + result.Error
		}
	}
	return ""
}

func (g target) search(t *testing.T) search {
	t.Helper()
	s, err := newSearch(t.Context(), synth.Request{Slot: g.slot, Subject: g.subject, Traits: g.traits})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (g target) ask(t *testing.T, kind synth.Kind, seed uint64, parents ...string) string {
	t.Helper()
	request := synth.Request{Kind: kind, Slot: g.slot, Subject: g.subject, Traits: g.traits, Seed: seed}
	for _, source := range parents {
		request.Parents = append(request.Parents, synth.Parent{Source: source})
	}
	reply, err := New().Ask(t.Context(), request)
	if err != nil || reply.Failure != "" || reply.Model != Name {
		t.Fatalf("%s: %+v, %v", g.name, reply, err)
	}
	return reply.Text
}

// The draws are taken before Ask's own check, which would hide a block that never compiles.
func TestAllThatAGrammarDrawsRuns(t *testing.T) {
	for _, g := range targets(t) {
		s := g.search(t)
		p := s.create(nil)
		for draw := range 40 {
			text := format.Stmts(p.statements()...)
			if failure := g.failure(t, text); failure != "" {
				t.Errorf("%s: %s\n%s", g.name, failure, text)
				break
			}
			if p = s.mutate(p); draw%3 == 0 || p == nil || p.tree == nil {
				p = s.create(nil)
			}
		}
	}
}

func TestRepliesAreNewFormattedAndFollowFromTheSeed(t *testing.T) {
	for _, g := range targets(t) {
		parents := []string{g.ask(t, synth.Create, 1), g.ask(t, synth.Create, 2)}
		for _, kind := range []synth.Kind{synth.Create, synth.Mutate, synth.Cross, synth.Tune} {
			child := g.ask(t, kind, 3, parents...)
			if formatted, _ := format.Source(child); formatted != child || slices.Contains(parents, child) {
				t.Errorf("%s: %s gives\n%s", g.name, kind, child)
			}
			if again := g.ask(t, kind, 3, parents...); again != child {
				t.Errorf("%s: %s gives\n%s\nand then\n%s", g.name, kind, child, again)
			}
		}
	}
}

const (
	loopingGreedy = `
def pick(here, home, left, dist, caution=0.4):
    """Go near, but keep away from home."""
    best, chosen = float("inf"), -1
    for node in left:
        rest = np.mean([dist[node][other] for other in left])
        value = dist[here][node] - caution * dist[node][home] - 0.3 * rest
        if value < best:
            best, chosen = value, node
    return chosen
`
	keyedGreedy = `
def pick(current_node, unvisited_nodes, distance_matrix):
    return min(unvisited_nodes, key=lambda j: distance_matrix[current_node, j] / (1 + distance_matrix[j].max()))
`
	vectorGreedy = `
@heuristic(tsp.greedy, origin="a model")
def score(current_node, destination_node, unvisited_nodes, distance_matrix):
    among = distance_matrix[np.ix_(unvisited_nodes, unvisited_nodes)]
    return 0.5 * among.mean(axis=1) - distance_matrix[current_node, unvisited_nodes]
`
	vectorMatrix = `
POWER = 2.5
def unused(x):
    return 0.7 * x
def standardised(x):
    return x / x.mean()
def heuristics(d):
    return standardised(d.mean(axis=1, keepdims=True) / (d + 1e-9)) ** POWER
`
	loopingMatrix = `
def heuristics(distance_matrix):
    n = distance_matrix.shape[0]
    h = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            h[i, j] = 1 / (distance_matrix[i, j] + 0.1 * np.mean(distance_matrix[j]))
    return h
`
	shaking = "def shake(points):\n    return np.clip(points + np.random.normal(0, 0.05, points.shape), 0, 1)\n"
	kicking = "def kick(s, ctx):\n    for _ in range(3):\n        ctx.apply(s, 'swap', random.randrange(len(s)), 0)\n    return s\n"
)

func TestOtherWritersProgramsAreVariedOverGenerations(t *testing.T) {
	for _, c := range []struct {
		target
		founders []string
	}{
		{routingTarget(t, "tsp.greedy"), []string{loopingGreedy, keyedGreedy, vectorGreedy}},
		{routingTarget(t, "tsp.aco"), []string{vectorMatrix, loopingMatrix}},
		{routingTarget(t, "tsp.mutator"), []string{shaking}},
		{operatorTarget(t, "explore"), []string{kicking}},
	} {
		const children = 45
		pool, random, failed := c.founders, rng.New(1), 0
		for seed := range uint64(children) {
			kind := []synth.Kind{synth.Mutate, synth.Cross, synth.Tune}[seed%3]
			child := c.ask(t, kind, seed, pool[random.IntN(len(pool))], pool[random.IntN(len(pool))])
			if failure := c.failure(t, child); failure == "" {
				pool = append(pool, child)
			} else if failed++; failed > children/10 {
				t.Fatalf("%s: too many children fail, the last with %s:\n%s", c.name, failure, child)
			}
		}
	}
}

func TestTuningChangesOnlyConstantsThatAreChoices(t *testing.T) {
	g := routingTarget(t, "tsp.aco")
	for seed := range uint64(10) {
		child := g.ask(t, synth.Tune, seed, vectorMatrix)
		const kept = "distance_matrix.mean(axis=1, keepdims=True) / (distance_matrix + 1e-9)) ** POWER"
		if !strings.Contains(child, kept) || strings.Contains(child, "POWER = 2.5\n") {
			t.Fatalf("tuned to\n%s", child)
		}
	}
}

func TestASlotWithNoGrammarIsStillEdited(t *testing.T) {
	g := target{slot: operator.Slot(), traits: map[string]string{"phase": "odd"}}
	if child := g.ask(t, synth.Mutate, 1, kicking); !strings.Contains(child, "Changed:") {
		t.Errorf("the child is\n%s", child)
	}
	reply, err := New().Ask(t.Context(), synth.Request{Kind: synth.Create, Slot: g.slot, Traits: g.traits})
	if err != nil || reply.Failure == "" {
		t.Errorf("with no parent: %+v, %v", reply, err)
	}
}

// Whatever the parent is, the reply is a program that compiles.
func FuzzParents(f *testing.F) {
	for _, source := range []string{loopingGreedy, keyedGreedy, vectorGreedy, loopingMatrix, "", "def f(): pass", "def f(a, b, c, d):\n total += 1"} {
		f.Add(source, uint64(1))
	}
	var g target
	f.Fuzz(func(t *testing.T, source string, seed uint64) {
		if g.slot == nil {
			g = routingTarget(t, "tsp.greedy")
		}
		kind := []synth.Kind{synth.Mutate, synth.Cross, synth.Tune}[seed%3]
		child := g.ask(t, kind, seed, source, source)
		if _, err := g.subject.Task.Link(child, nil); err != nil {
			t.Errorf("%v in\n%s", err, child)
		}
	})
}
