package evolve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/portfolio"
	"geak/runtime/problem"
	"geak/runtime/problem/generate"
	"geak/runtime/synth"
	"geak/runtime/task"
)

const knapsack = `format 1
problem sack maximise:
    """Fill a sack with the greatest value."""
    data values float n
    data weights float n
    solution subset n
    def generate(size):
        return np.random.rand(size), 0.01 + np.random.rand(size)
    def valid(s):
        return weights[s].sum() <= 3
    def evaluate(s):
        return values[s].sum()
task fill for sack:
    """Items go in by their scores, if they fit."""
    train "sack:30x3"
    @evolve(scores)
    def worth(values, weights):
        """A score for each item.

        weights: what each takes of the room
        """
        return values
    def solve():
        chosen, room = np.zeros(n, dtype=bool), 3.0
        for k in np.argsort(-worth(values, weights)):
            if weights[k] <= room - 1e-9:
                chosen[k], room = True, room - weights[k]
        return chosen
`

// packer is a model whose replies depend on the request's name alone.
type packer struct{}

func (packer) ReadsPrompts() bool { return true }

func (packer) Ask(_ context.Context, request synth.Request) (synth.Reply, error) {
	random := rng.New(rng.Hash(request.ID))
	switch x := random.Float64(); {
	case request.Kind == synth.Text:
		return synth.Reply{Text: "Try another power."}, nil
	case request.Task == nil:
		return synth.Reply{Text: fmt.Sprintf("def m(values, weights):\n    return weights + %.3f * np.random.rand(len(values)), weights", x/20)}, nil
	default:
		return synth.Reply{Text: fmt.Sprintf("def f(v, w):\n    return v / w ** %.3f", 2*x)}, nil
	}
}

func evolveTask(t *testing.T, document, method string) outcome {
	t.Helper()
	k, err := task.Parse(document)
	if err != nil {
		t.Fatal(err)
	}
	sample, _ := task.Parse(knapsack) // for data, since the document may have no generator
	set := func(seed uint64) (instances []problem.Instance) {
		spec, _ := generate.ParseFor("sack:30x3", seed, sample.Problem.Generator)
		for _, drawn := range spec.Instances() {
			text, _ := drawn.(interface{ FormatInstance() ([]byte, string) }).FormatInstance()
			inst, err := k.Own.Instance(string(text))
			if err != nil {
				t.Fatal(err)
			}
			inst.SetName(drawn.Name())
			instances = append(instances, inst)
		}
		return instances
	}
	s, heldOut := small(k.Name, method), set(2)
	if s.Task = document; k.Problem.Generator == nil {
		heldOut = nil
	}
	j, err := Create(t.TempDir(), s, set(1), heldOut)
	if err != nil {
		t.Fatal(err)
	}
	j.Close()
	return resume(t, j.Dir(), packer{}, eval.NewPool(2))
}

func TestObjectivesOfAnyGoalAndSign(t *testing.T) {
	for name, c := range map[string]struct {
		goal, cost string
		sign       float64
	}{
		"maximised":            {"maximise", "values[s].sum()", 1},
		"negative":             {"minimise", "-values[s].sum()", -1},
		"maximised below zero": {"maximise", "values[s].sum() - 100", 1},
		"zero for the seed":    {"minimise", "float(values[s].sum() < 0) - (s.sum() > 9)", -1},
	} {
		t.Run(name, func(t *testing.T) {
			o := evolveTask(t, strings.NewReplacer("sack maximise", "sack "+c.goal, "values[s].sum()", c.cost).Replace(knapsack), "piac")
			if o.err != nil {
				t.Fatal(o.err)
			}
			if o.Members[0].Cost >= 1 || c.sign*o.Means.Portfolio <= c.sign*o.Means.Seed || o.Instances != 5 {
				t.Errorf("the best member has %v, the means are %+v, and there are %d instances", o.Members[0].Cost, o.Means, o.Instances)
			}
			if seed := o.log.Candidates[0]; seed.ID != "seed" || math.Abs(seed.Fitness-1) > 1e-12 || o.log.Candidates[1].ID != "h0001" {
				t.Errorf("the first candidate is %+v", seed)
			}
			for _, inst := range o.log.Instances {
				if p := inst.Potential; p != nil && (c.sign*p.BestPerturbed < c.sign*p.MeanPerturbed-1e-9 || (p.Gain > 0) != (c.sign*p.BestPerturbed > c.sign*p.Cost)) {
					t.Errorf("%s has the gain %+v", inst.Name, p)
				}
			}
			if _, err := portfolio.Check(o.document); err != nil || !strings.Contains(o.document, "task fill for sack:") {
				t.Errorf("%v in\n%s", err, o.document)
			}
			if again := resume(t, o.dir, parrot("nothing is asked again"), eval.NewPool(1)); again.err != nil || again.document != o.document {
				t.Errorf("resuming gave %v and\n%s", again.err, again.document)
			}
		})
	}
}

func TestEachMethodImprovesOnATasksSeed(t *testing.T) {
	for _, method := range slices.DeleteFunc(Methods(), func(m string) bool { return m == selectOnly }) {
		if o := evolveTask(t, knapsack, method); o.err != nil || o.Means.Portfolio <= o.Means.Seed {
			t.Errorf("%s: %v, %+v", method, o.err, o.Result)
		}
	}
}

func TestARunSaysWhatItLeavesOut(t *testing.T) {
	for _, c := range []struct{ method, old, new, want string }{
		{"piac", "@evolve(scores)", "@evolve", "marks no function @evolve(scores)"},
		{"piac-gap", "", "", "problem sack has neither"},
		{"eoh", "def generate(size):", "def other(size):", "holds out no instances"},
	} {
		o := evolveTask(t, strings.NewReplacer(c.old, c.new, `train "sack:30x3"`, "").Replace(knapsack), c.method)
		if o.err != nil || len(o.notices) != 1 || !strings.Contains(o.notices[0], c.want) || o.Evaluations != 24 || o.Instances != 3 {
			t.Errorf("%s: %v; the notices were %q", c.want, o.err, o.notices)
		}
	}
}

func TestAHeavySolveGetsFewerPerturbedRuns(t *testing.T) {
	for loops, want := range map[string]int{"1": 64, "10 ** 8": 8} {
		k, err := task.Parse(strings.Replace(knapsack, "        return chosen", "        for _ in range("+loops+"):\n            room = -room\n        return chosen | (room > 9)", 1))
		if err != nil {
			t.Fatal(err)
		}
		instances, _ := k.Generate("sack:5", 1)
		for given, want := range map[int]int{0: want, 20: 20} {
			j, err := Create(t.TempDir(), Settings{Task: k.Text, Method: "piac", Perturbations: given}, instances, nil)
			if err != nil {
				t.Fatal(err)
			}
			if s, _ := SettingsOf(j); s.Perturbations != want || s.Lightened != (want == 8) {
				t.Errorf("%s loops, and %d asked for: %d runs", loops, given, s.Perturbations)
			}
			j.Close()
		}
	}
}

func TestAFaultOfTheTaskStopsTheRun(t *testing.T) {
	// The judge fails only on solutions that are better than the seed's.
	o := evolveTask(t, strings.Replace(knapsack, "values[s].sum()", "[0, 0][s.sum() // 5] + values[s].sum()", 1), "eoh")
	if !errors.Is(o.err, ErrTask) || !strings.Contains(o.err.Error(), "fill:12:") {
		t.Errorf("the run ended with %v", o.err)
	}
	for _, c := range o.log.Candidates {
		if c.Status != journal.OK && c.Status != journal.Duplicate {
			t.Errorf("%s is counted as %s", c.ID, c.Status)
		}
	}
}

func TestPromptsComeFromTheDocument(t *testing.T) {
	o := evolveTask(t, knapsack, "piac")
	for id, parts := range map[string][]string{
		"h0001": {
			"Fill a sack with the greatest value.", "def NAME(values, weights) -> 1-D float array\nItems go in by their scores, if they fit. A score for each item.",
			"- values (1-D float array)\n- weights (1-D float array): what each takes of the room", "def worth(values, weights):\n    return values", ", n 30.",
		},
		"m1-0001": {"Fill a sack", "def NAME(values, weights) -> tuple[1-D float array, 1-D float array]", "Write a sack.mutator", "`def f(values, weights)`"},
	} {
		i := slices.IndexFunc(o.log.Exchanges, func(e *journal.Exchange) bool { return e.ID == id })
		prompt := fmt.Sprint(o.log.Exchanges[i].Prompt)
		for _, part := range parts {
			if !strings.Contains(prompt, part) || strings.Contains(prompt, "clustered") {
				t.Errorf("%q is not in %s", part, prompt)
			}
		}
	}
}

func TestAGoProgramRegistersATaskAndEvolvesIt(t *testing.T) {
	k, err := task.Register(knapsack)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := task.Register(knapsack + "\n"); err == nil {
		t.Error("another task took its name")
	}
	training, err := k.Generate("sack:30x3", 1)
	if err != nil {
		t.Fatal(err)
	}
	j, err := Create(t.TempDir(), Settings{Slot: "fill", Evaluations: 6, Method: "sample"}, training, nil)
	if err != nil {
		t.Fatal(err)
	}
	j.Close()
	if o := resume(t, j.Dir(), packer{}, eval.NewPool(1)); o.err != nil || o.Members[0].Cost >= 1 || !strings.Contains(o.document, "problem sack maximise:") {
		t.Errorf("%v, with\n%s", o.err, o.document)
	}
}

// Good schedules of a large shop often end at the same time, which its busiest machine sets.
func TestProgramsThatTieOnOneShopAreNoDuplicates(t *testing.T) {
	shops := func(jobs, machines, count int) []problem.Instance {
		return generate.Spec{Kind: "jssp", Size: jobs, Machines: machines, Count: count, Seed: 1}.Instances()
	}
	j, err := Create(t.TempDir(), Settings{Slot: "jssp.dispatch", Method: "sample", Evaluations: 1}, append(shops(8, 8, 3), shops(400, 1, 1)...), nil)
	if err != nil {
		t.Fatal(err)
	}
	j.Close()
	if o := resume(t, j.Dir(), parrot("def f(jobs, duration, work_left, steps_left):\n    return -duration"), eval.NewPool(1)); o.err != nil || len(o.Failures) > 0 {
		t.Errorf("%v, %+v", o.err, o.Result)
	}
}
