package evolve

import (
	"slices"
	"testing"

	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/problem"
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

// The recording holds the ten replies of a real model in a run of the method geak. Three are edits to tuned
// programs, which this shorter search never finds: they apply to the recorded texts.
func TestARealModelsIdeasAndEditsReplay(t *testing.T) {
	if testing.Short() {
		t.Skip("its programs search deeply")
	}
	source, err := synth.NewReplay("testdata/ideas", func(strayed string) { t.Error(strayed) })
	if err != nil {
		t.Fatal(err)
	}
	shops := func(seed uint64) []problem.Instance {
		return generate.Spec{Kind: "jssp", Size: 15, Machines: 15, Count: 3, Seed: seed}.Instances()
	}
	heldOut := shops(2)
	for _, inst := range heldOut {
		inst.SetBestKnown(1) // which spares the reference solver
	}
	j, err := Create(t.TempDir(), Settings{Slot: "jssp.dispatch", Seed: 1, Evaluations: 10, Size: 1, Polish: 1, Fuel: 1e8}, shops(1), heldOut)
	if err != nil {
		t.Fatal(err)
	}
	j.Close()
	o := resume(t, j.Dir(), source, eval.NewPool(2))
	if o.err != nil {
		t.Fatal(o.err)
	}
	edits := slices.DeleteFunc(o.log.Exchanges, func(e *journal.Exchange) bool { return e.Base == "" })
	if len(edits) != 3 || len(o.Failures) > 0 || o.Tokens != 29452 || o.Means.Portfolio > 0.95*o.Means.Seed {
		t.Errorf("%d edits gave %+v, and held out %+v", len(edits), o.Result, o.Means)
	}
}
