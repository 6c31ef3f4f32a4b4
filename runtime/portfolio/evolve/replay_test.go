package evolve

import (
	"testing"

	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/problem/generate"
	"geak/runtime/synth"
)

// The recording holds the replies of a real model, which saw nothing but the prompts, in a short run of PIAC.
// Its prompts are left out: a replay goes by the names of the requests.
func TestARealModelsRepliesPassAtFirstTry(t *testing.T) {
	if testing.Short() {
		t.Skip("its programs search deeply")
	}
	source, err := synth.NewReplay("testdata/recorded", nil)
	if err != nil {
		t.Fatal(err)
	}
	s := Settings{Slot: "tsp.greedy", Seed: 1, Evaluations: 8, Phases: 2, Mutators: 4, Executions: 2, Added: 3, Perturbations: 8, NoReflection: true}
	spec := generate.Spec{Kind: "tsp", Distribution: generate.Uniform, Size: 40, Count: 3, Seed: 1}
	j, err := Create(t.TempDir(), s, spec.Instances(), instances("tsp", "cluster", 1))
	if err != nil {
		t.Fatal(err)
	}
	j.Close()
	o := resume(t, j.Dir(), source, eval.NewPool(2))
	if o.err != nil {
		t.Fatal(o.err)
	}
	checkSound(t, o, Settings{Slot: s.Slot, Size: 5, Evaluations: s.Evaluations})
	for _, c := range o.log.Candidates {
		if c.Status != journal.OK && c.Status != journal.Duplicate || c.Description == "" {
			t.Errorf("%s is %s: %s", c.ID, c.Status, c.Failure)
		}
	}
	if len(o.log.Candidates) != 12 || o.Instances != 6 || *o.Gap > 3 {
		t.Errorf("%d candidates gave %+v, with a gap of %.2f%%", len(o.log.Candidates), o.Result, *o.Gap)
	}
}
