package evolve

import (
	"context"
	"slices"
	"strings"
	"testing"

	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/problem/generate"
	"geak/runtime/synth"
	"geak/runtime/task"
)

func promptOf(t *testing.T, o outcome, id string) string {
	t.Helper()
	i := slices.IndexFunc(o.log.Exchanges, func(e *journal.Exchange) bool { return e.ID == id })
	if i < 0 {
		t.Fatalf("%s was not asked", id)
	}
	return o.log.Exchanges[i].Prompt[len(o.log.Exchanges[i].Prompt)-1].Content
}

// The program is the better rule on the large instances, and the reverse of the seed on the small ones.
func TestFeedbackNamesWhatTheLostInstancesShare(t *testing.T) {
	k, err := task.Parse(knapsack)
	if err != nil {
		t.Fatal(err)
	}
	small, _ := k.Generate("sack:20x6", 1)
	large, _ := k.Generate("sack:60x6", 1)
	const program = `def f(v, w):
    total = 0.0
    for i in range(20000):
        total += math.sqrt(i + v[0])
    return v / w * total if len(v) > 40 else -v
`
	s := Settings{Slot: k.Name, Task: knapsack, Method: "piac", Phases: 1, Evaluations: 4, Size: 2, Fuel: 1e7}
	j, err := Create(t.TempDir(), s, slices.Concat(small, large), nil)
	if err != nil {
		t.Fatal(err)
	}
	j.Close()
	o := resume(t, j.Dir(), parrot(program), eval.NewPool(2))
	reflection := promptOf(t, o, "h0003-reflect")
	for _, part := range []string{
		"wins on 6 of 12 instances and loses on 6", "differ in n: 20 in the best, 60 in the worst", "% of that in `total += math.sqrt(i + v[0])`",
		"n 20 to 60", "an objective 10% higher",
	} {
		if !strings.Contains(reflection, part) {
			t.Errorf("%q is not in\n%s", part, reflection)
		}
	}
}

func TestClusteredPointsAreCloserThanUniformOnes(t *testing.T) {
	spacing := func(distribution string) float64 {
		inst := generate.Spec{Kind: "tsp", Distribution: distribution, Size: 500, Count: 1, Seed: 1}.Instances()[0]
		return mapTraits(numbersOf(inst, pointsField))[0].value
	}
	if uniform, clustered := spacing("rue"), spacing("cluster"); uniform < 0.9 || uniform > 1.1 || clustered > 0.8 {
		t.Errorf("%v and %v", uniform, clustered)
	}
}

// editor writes a long program, and changes it by edits where it is asked to.
type editor struct{}

func (editor) ReadsPrompts() bool { return true }

func (editor) Ask(_ context.Context, request synth.Request) (synth.Reply, error) {
	text := "Nearest first.\n```python\ndef f(a, b, c, d):\n    s = -d[a, c]\n" + strings.Repeat("    s = np.minimum(s, 0)\n", 50) + "    return s\n```"
	if strings.Contains(request.Messages[1].Content, "<<<<<<< SEARCH") {
		text = "Home last.\n<<<<<<< SEARCH\n    return s\n=======\n    return s + 0.3 * d[b, c]\n>>>>>>> REPLACE"
	}
	return synth.Reply{Text: text, Model: "editor"}, nil
}

func TestALongProgramIsEditedAndDescribedAnew(t *testing.T) {
	s := small("tsp.greedy", "llamea")
	s.Evaluations = 2
	child := evolve(t, s, editor{}, 1).log.Candidates[1]
	if child.Status != journal.OK || !strings.Contains(child.Source, `"""Home last."""`) || strings.Contains(child.Source, "Nearest") ||
		!strings.HasSuffix(child.Source, "    s = np.minimum(s, 0)\n    return s + 0.3 * d[b, c]\n") {
		t.Errorf("%+v", child)
	}
}
