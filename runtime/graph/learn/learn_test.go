package learn

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geak/runtime/eval"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/load"
	"geak/runtime/problem/nas"
	"geak/runtime/problem/nas/nastest"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin"
)

const toySchema = "../../../examples/schemas/toy.gk"

// must returns a value whose error no test expects.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tours(spec string) []problem.Instance {
	return must(load.Instances([]string{spec}, load.Options{Seed: 1}))
}

func quick(rounds int) Settings {
	return Settings{Rounds: rounds, Iterations: 3, Ants: 3, Fuel: 200_000, Seed: 1}
}

func create(t *testing.T, start *snapshot.Snapshot, instances []problem.Instance, settings Settings, source synth.Source) *journal.Journal {
	t.Helper()
	if err := settings.Complete(start, source.ReadsPrompts()); err != nil {
		t.Fatal(err)
	}
	j := must(Create(filepath.Join(t.TempDir(), "run"), start, instances, settings))
	t.Cleanup(func() { _ = j.Close() })
	return j
}

// finish runs to the end, and returns the snapshot once it has passed every check.
func finish(t *testing.T, j *journal.Journal, source synth.Source, jobs int) (*Result, *snapshot.Snapshot) {
	t.Helper()
	result, err := Run(t.Context(), j, Environment{Source: source, Evaluator: eval.NewPool(jobs), Notify: func(text string) { t.Log(text) }})
	if err != nil {
		t.Fatal(err)
	}
	s := must(snapshot.Load(result.Document))
	must(graph.Compile(s))
	return result, s
}

// script answers requests by their IDs, for 100 tokens each.
type script map[string]string

func (script) ReadsPrompts() bool { return true }

func (s script) Ask(_ context.Context, request synth.Request) (synth.Reply, error) {
	return synth.Reply{Text: "```\n" + s[request.ID] + "\n```", Model: "script", Usage: journal.Usage{Prompt: 60, Reply: 40}}, nil
}

func TestToyLearnsThatReversalsBeatSwaps(t *testing.T) {
	settings := Settings{Iterations: 15, Ants: 6, Fuel: 1_000_000, Seed: 1}
	_, s := finish(t, create(t, must(snapshot.Load(toySchema)), tours("tsp:rue:40x2"), settings, builtin.New()), builtin.New(), 2)
	pheromone := func(from, to string) float64 {
		return s.Edges[s.Edge(s.Schema.Role(from), s.Schema.Role(to))].Pheromone
	}
	if reversal, swap := pheromone("greedy_nn", "2opt"), pheromone("greedy_nn", "swap"); reversal <= swap {
		t.Errorf("pheromone toward reversals %g, toward swaps %g", reversal, swap)
	}
}

func TestResultIsTheSameAtAnyJobsAndAfterAnyStop(t *testing.T) {
	start, instances := must(snapshot.Load("std:optimization")), tours("tsp:rue:30x2")
	settings := quick(1)
	settings.Hybrid = Hybrid{Role: "pert_adaptive", Share: 1, Steps: 2}
	_, want := finish(t, create(t, start, instances, settings, builtin.New()), builtin.New(), 1)

	j := create(t, start, instances, settings, builtin.New())
	for _, stopAt := range []int{2, 6, 9} {
		ctx, cancel := context.WithCancel(t.Context())
		reports := 0
		_, err := Run(ctx, j, Environment{Source: builtin.New(), Evaluator: eval.NewPool(3), Progress: func(float64, string) {
			if reports++; reports == stopAt {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Fatalf("the stopped run gave %v", err)
		}
		must(snapshot.Load(filepath.Join(j.Dir(), SnapshotFile)))
		if err := j.Close(); err != nil {
			t.Fatal(err)
		}
		j = must(journal.Open(j.Dir()))
	}
	defer func() { _ = j.Close() }()
	if _, got := finish(t, j, builtin.New(), 3); got.Text() != want.Text() {
		t.Errorf("the resumed run made\n%s\nand the unbroken one\n%s", got.Text(), want.Text())
	}
}

func TestInvalidRepliesAreRepairedOrLeftOut(t *testing.T) {
	const topology = "entry greedy_nn\nedge greedy_nn -> 2opt weight 0.9\nedge 2opt -> swap boost 2 when stagnation >= 1\nedge swap -> 2opt"
	const renamed = "def better(s, ctx):\n    return descend(s, ctx, \"reverse\")"
	source := script{
		"topology":         "entry greedy_nn\nedge 2opt -> greedy_nn",
		"topology-repair1": "entry greedy_nn\nedge greedy_nn -> 2opt",
		"topology-repair2": topology,
		"round0-1":         "def short(s, ctx):\n    return s[1:]",
		"round0-1-repair1": "def endless(s, ctx):\n    while True:\n        pass\n    return s",
		"round0-1-repair2": "def unknown(s, ctx):\n    return ctx.solve()",
		"round0-2":         renamed,
		"round0-2-repair1": "@operator(\"2opt\")\ndef twice(s, ctx):\n    return descend(descend(s, ctx, \"reverse\"), ctx, \"insert\")",
		// This one passes its trial on tiny instances, and fails in training.
		"round1-1": "def fragile(s, ctx):\n    return s if len(s) < 30 else s[1:]",
		"round1-2": "@operator(swap)\ndef idle(s, ctx):\n    return s",
	}
	settings := quick(1)
	settings.Model.Repairs, settings.Fuel, settings.Iterations = 2, 2_000_000, 5
	j := create(t, must(snapshot.Load(toySchema)), tours("tsp:rue:30x2"), settings, source)
	result, s := finish(t, j, source, 2)

	if c := j.Candidate(topologyID); c == nil || c.Repairs != 2 || !strings.Contains(result.Failures.String(), "1 rejected") {
		t.Errorf("the topology is recorded as %+v, and the failures as %s", c, result.Failures)
	}
	if e := s.Edges[s.Edge(s.Schema.Role("2opt"), s.Schema.Role("swap"))]; e.When == nil || e.Boost != 2 {
		t.Errorf("the repaired topology was not taken: %+v", e)
	}
	var written []string
	for _, op := range s.Operators {
		if op.Origin == "script" {
			written = append(written, op.Name()+" in "+s.Schema.RoleName(op.Role))
		}
	}
	if !slices.Equal(written, []string{"twice in 2opt"}) {
		t.Errorf("the pool took %v", written)
	}
	for id, want := range map[string]string{
		"topology-repair1": "no transition improvement -> constructive", "topology-repair2": "no path leads through swap",
		"round0-1-repair1": "elements", "round0-1-repair2": "out of fuel", "round0-2-repair1": "this is reverse again",
	} {
		if prompt := j.Exchange(id).Prompt; !strings.Contains(prompt[len(prompt)-1].Content, want) {
			t.Errorf("%s does not say %q:\n%s", id, want, prompt[len(prompt)-1].Content)
		}
	}
}

// The recording holds a model's replies to a run on four TSPLIB files. They are found by their IDs, and
// name their own roles, so neither the prompts' wording nor the course of training matters.
func TestRecordedModelFitsTenThousandTokens(t *testing.T) {
	source, settings := must(synth.NewReplay("testdata/recorded", nil)), quick(-1)
	settings.Model.Tokens, settings.Model.Repairs = 10_000, synth.DefaultRepairs
	j := create(t, must(snapshot.Load("std:optimization")), tours("tsp:rue:40x2"), settings, source)
	result, s := finish(t, j, source, 2)
	log := must(journal.Read(j.Dir()))
	if result.Tokens > 10_000 || result.Tokens < 5000 || result.Tokens != log.Usage().Total() {
		t.Errorf("the run spent %d tokens, and recorded %d", result.Tokens, log.Usage().Total())
	}
	if valid := slices.DeleteFunc(log.Candidates, func(c *journal.Candidate) bool { return c.Status != journal.OK || c.ID == topologyID }); len(valid) < 4 {
		t.Errorf("only %d of the model's operators were valid", len(valid))
	}
	if !slices.ContainsFunc(s.Edges, func(e snapshot.Edge) bool { return e.When != nil }) {
		t.Error("the model's topology was not taken")
	}
}

func TestRulesAvoidAWasteOfFuel(t *testing.T) {
	text := string(must(os.ReadFile(toySchema))) + `
    role idle in improvement

    @operator(idle)
    def dawdle(s, ctx):
        for _ in range(3000):
            ctx.random_solution()
        return s
`
	settings := Settings{Iterations: 15, Ants: 8, Fuel: 2_000_000, Seed: 1}
	result, s := finish(t, create(t, must(snapshot.Parse(text)), tours("tsp:rue:40x2"), settings, builtin.New()), builtin.New(), 2)
	if result.Gap >= result.UniformGap {
		t.Errorf("gap %g as learned, %g with uniform pheromones", result.Gap, result.UniformGap)
	}
	if !slices.ContainsFunc(s.Rules, func(r snapshot.Rule) bool {
		return r.Mined() && r.Action == snapshot.DoAvoid && r.To == s.Schema.Role("idle") && r.Confidence > 0.8
	}) {
		t.Errorf("no rule avoids the idle role:\n%s", s.Text())
	}
}

func TestRaceReplacesOnlyAThresholdThatMatters(t *testing.T) {
	text := string(must(os.ReadFile(toySchema))) + `
    threshold most_energy 1 try 1, 12
    threshold least_energy 1
    threshold unread 5 try 1, 5, 9
`
	settings := quick(0)
	settings.Ants, settings.Fuel = 6, 2_000_000
	_, s := finish(t, create(t, must(snapshot.Parse(text)), tours("tsp:rue:40x2"), settings, builtin.New()), builtin.New(), 2)
	if got := s.ThresholdValues(); !slices.Equal(got, []float64{12, 1, 5}) {
		t.Errorf("the thresholds are %v", got)
	}
}

func TestArchitecturesAreLearnedByTheSameEngine(t *testing.T) {
	table := must(nas.Parse([]byte(nastest.Cells()), "cells", "one", nas.Validation))[0]
	settings := Settings{Rounds: 1, Iterations: 3, Ants: 4, Evals: 60, Seed: 1}
	_, s := finish(t, create(t, must(snapshot.Load("std:architecture")), []problem.Instance{table}, settings, builtin.New()), builtin.New(), 2)
	const runs = 20
	executor, mean := must(graph.Compile(s)), 0.0
	for seed := range uint64(runs) {
		found := must(executor.Run(table, graph.Options{Seed: seed, Evals: 80}))
		if found.Evaluations != 80 || len(found.Failures) > 0 {
			t.Fatalf("seed %d made %d evaluations; failures: %v", seed, found.Evaluations, found.Failures)
		}
		mean += must(table.Cost(found.Solution)) / runs
	}
	if best, _ := table.BestKnown(); mean < best-1.5 {
		t.Errorf("reached a mean of %g, and the best is %g", mean, best)
	}
}

func TestACallThatDoesNotApplyIsNoEvidence(t *testing.T) {
	settings := Settings{Iterations: 12, Ants: 3, Fuel: 1_000_000, Seed: 1}
	_, s := finish(t, create(t, must(snapshot.Load("std:optimization")), tours("tsp:rue:40x2"), settings, builtin.New()), builtin.New(), 2)
	tabu := s.Operators[s.Operator("tabu_search")]
	if tabu.Uses != 0 || tabu.Pheromone != snapshot.MaxPheromone {
		t.Errorf("tabu search, which no tour lets work, has %d uses and the pheromone %g", tabu.Uses, tabu.Pheromone)
	}
	if slices.ContainsFunc(s.Rules, func(r snapshot.Rule) bool { return r.Action == snapshot.DoAvoid && r.To == tabu.Role }) {
		t.Errorf("a rule avoids its role: %+v", s.Rules)
	}
}

func TestAnOperatorIsJudgedWhereItApplies(t *testing.T) {
	settings := Settings{Iterations: 12, Ants: 3, Fuel: 1_000_000, Seed: 1}
	_, s := finish(t, create(t, must(snapshot.Load("std:optimization")), append(tours("tsp:rue:40x1"), tours("qap:25x1")...), settings, builtin.New()), builtin.New(), 2)
	if tabu, depth := s.Operators[s.Operator("tabu_search")], s.Operators[s.Operator("variable_depth_search")]; tabu.Uses == 0 || tabu.Pheromone <= depth.Pheromone {
		t.Errorf("tabu search has %d uses and the pheromone %g, and its rival %g", tabu.Uses, tabu.Pheromone, depth.Pheromone)
	}
}

func TestOperatorsAreMadeForAUsersProblem(t *testing.T) {
	instances := must(load.Instances([]string{"../../../examples/problems/linear_ordering_30.json"}, load.Options{Formats: []load.Format{custom.Format{}}}))
	start := must(snapshot.Load("std:optimization"))
	start.Bare = false
	LendData(start, instances)
	source := script{"round0-1": "def by_score(s, ctx):\n    return sorted(range(items), key=lambda i: weights[:, i].sum() - weights[i].sum())"}
	j := create(t, start, instances, quick(1), source)
	_, s := finish(t, j, source, 1)
	prompt := j.Exchange("round0-1").Prompt
	for _, want := range []string{"Rank items so that", "weights[items, items]", "total += weights[s[i], s[j]]", "ctx negates"} {
		if text := prompt[len(prompt)-1].Content; !strings.Contains(text, want) || strings.Contains(text, "any problem") {
			t.Errorf("the prompt does not say %q, or asks for any problem:\n%s", want, text)
		}
	}
	made := s.Operator("by_score")
	if made < 0 {
		t.Fatalf("the pool lacks the operator: %+v", j.Candidate("round0-1"))
	}
	// On another problem it is never called.
	for inst, want := range map[problem.Instance]bool{instances[0]: true, tours("tsp:rue:9x1")[0]: false} {
		called := false
		executor := must(graph.Compile(s.Uniform()))
		for seed := range uint64(60) {
			found := must(executor.Run(inst, graph.Options{Seed: seed, Evals: 1, Observe: func(e *graph.Episode) {
				called = called || e.Steps[0].Operator == made
			}}))
			if len(found.Failures) > 0 {
				t.Fatalf("%s: %+v", inst.Name(), found.Failures)
			}
		}
		if called != want {
			t.Errorf("on %s it is called: %v", inst.Name(), called)
		}
	}
}

func TestANewOperatorThatHarmsSearchesLeaves(t *testing.T) {
	start := must(snapshot.Load(toySchema))
	start.Bare = false
	// One short round makes too few calls of it for pruning by merit.
	source := script{"round0-1": "def dawdle(s, ctx):\n    for _ in range(100000):\n        s = ctx.random_solution()\n    return s"}
	settings := Settings{Rounds: 1, Iterations: 1, Ants: 12, Fuel: 500_000, Seed: 1}
	j := create(t, start, tours("tsp:rue:30x1"), settings, source)
	if _, s := finish(t, j, source, 2); j.Candidate("round0-1").Status != journal.OK || s.Operator("dawdle") >= 0 {
		t.Errorf("it is recorded as %+v, and in the pool at %d", j.Candidate("round0-1"), s.Operator("dawdle"))
	}
}
