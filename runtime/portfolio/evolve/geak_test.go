package evolve

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin"
)

func raced(method string, evaluations int) Settings {
	s := Settings{Slot: "tsp.greedy", Method: method, Seed: 3, Evaluations: evaluations, Size: 2, Specs: []string{"tsp:rue:30x3"}}
	s.Model.Repairs, s.Model.Parallel = 1, 4
	return s
}

func TestTheDefaultIsGeakUnlessPIACIsMeant(t *testing.T) {
	for want, settings := range map[string][]Settings{
		"geak": {{}, {Sigma: paperSigma, Size: 1}},
		"piac": {{Phases: 2}, {NoReflection: true}, {Sigma: 0.1}, {From: []Program{{Slot: "tsp.mutator"}}}},
	} {
		for _, s := range settings {
			if s.Slot = "tsp.greedy"; s.Complete() != nil || s.Method != want {
				t.Errorf("%+v should be %s", s, want)
			}
		}
	}
	for slot, want := range map[string]int{"tsp.greedy": 3000, "tsp.aco": 400} {
		if log, err := journal.Read(create(t, Settings{Slot: slot})); err != nil || log.Header.Evaluations != want {
			t.Errorf("%s gets %d evaluations: %v", slot, log.Header.Evaluations, err)
		}
	}
}

func TestRacesSpareSolvesAndFreshInstancesAreUnseen(t *testing.T) {
	solves := map[string]int{}
	for method, instances := range map[string]int{"geak": 64, "geak-norace": 64, "geak-nofresh": 3} {
		evaluator := &counting{Evaluator: eval.NewPool(2)}
		o := resume(t, create(t, raced(method, 60)), builtin.New(), evaluator)
		if o.err != nil || o.Evaluations != 60 || o.Instances != instances || len(o.Members) != 2 || o.Members[0].Cost >= 1 {
			t.Fatalf("%s: %+v, %v", method, o.Result, o.err)
		}
		solves[method] = evaluator.tasks
	}
	if 3*solves["geak"] > 2*solves["geak-norace"] {
		t.Errorf("the solves were %v", solves)
	}
}

// A race keeps most real winners, lets few equals through, and drops a clear loser at once.
func TestARaceTellsGainFromLuck(t *testing.T) {
	const trials, all = 400, 256
	outcome := func(mean float64) (won, solves int) {
		random := rng.New(1)
		for range trials {
			var losses, luck []float64
			for n := 4; n <= all; n *= 2 {
				for len(losses) < n {
					losses, luck, solves = append(losses, mean+random.Normal()), append(luck, random.Normal()), solves+1
				}
				if !(bar{demand: 1, patience: 0.5}).mayWin(losses, luck, all) {
					break
				} else if n == all {
					won++
				}
			}
		}
		return won, solves
	}
	better, _ := outcome(-0.5)
	equal, _ := outcome(0)
	worse, solves := outcome(1)
	if better < trials*3/4 || equal > trials/8 || worse > 0 || solves > 5*trials {
		t.Errorf("of %d, %d better, %d equal and %d worse ones win, and the worse take %d solves", trials, better, equal, worse, solves)
	}
}

func TestARaceAllowsForTheRivalsLuck(t *testing.T) {
	losses, luck := []float64{0.9, 2.1, 0.4, 1.3, 1.6, 0.8}, []float64{2, 3, 1.5, 2.5, 2.5, 2}
	if b := (bar{patience: 0.5}); !b.mayWin(losses, luck, 100) || b.mayWin(losses, make([]float64, len(losses)), 100) {
		t.Error("a candidate that loses less than the peers do should go on, and one that loses alone should not")
	}
}

func TestGeakCutAnywhereResumesToTheSameBytes(t *testing.T) {
	withModel := raced("geak", 7)
	withModel.Polish = 3
	for _, c := range []struct {
		Settings
		source func() synth.Source
	}{{raced("geak", 40), builtin.New}, {withModel, func() synth.Source { return &chat{} }}} {
		whole := evolve(t, c.Settings, c.source(), 1)
		text, err := os.ReadFile(filepath.Join(whole.dir, "journal.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		header := bytes.IndexByte(text, '\n') + 1
		const cuts = 3
		for cut := range cuts + 1 {
			dir := create(t, c.Settings)
			if err := os.WriteFile(filepath.Join(dir, "journal.jsonl"), text[:header+(len(text)-header)*cut/cuts], 0o666); err != nil {
				t.Fatal(err)
			}
			if o := resume(t, dir, c.source(), eval.NewPool(3)); o.err != nil || o.document != whole.document || o.Tokens != whole.Tokens {
				t.Fatalf("cut %d: %v\n%s\nand unbroken\n%s", cut, o.err, o.document, whole.document)
			}
		}
	}
}
