package evolve

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/synth/builtin"
)

func TestATuningCountsItsTrialsAndIsRepeatedAfterACut(t *testing.T) {
	s := raced("geak", 300)
	s.Size = 1
	whole := evolve(t, s, builtin.New(), 1)
	tuned := slices.ContainsFunc(whole.log.Candidates, func(c *journal.Candidate) bool { return c.Operation == "descend" && c.Status == journal.OK })
	if !tuned || whole.Evaluations != s.Evaluations || len(whole.log.Candidates) >= s.Evaluations {
		t.Fatalf("%d evaluations and %d candidates, tuned %v", whole.Evaluations, len(whole.log.Candidates), tuned)
	}
	text, err := os.ReadFile(filepath.Join(whole.dir, "journal.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	dir := create(t, s)
	if err := os.WriteFile(filepath.Join(dir, "journal.jsonl"), text[:bytes.Index(text, []byte(`"tuning `))], 0o666); err != nil {
		t.Fatal(err)
	}
	if o := resume(t, dir, builtin.New(), eval.NewPool(3)); o.err != nil || o.document != whole.document {
		t.Errorf("%v\n%s\nand unbroken\n%s", o.err, o.document, whole.document)
	}
}

// The noise of one trial is as large as all that there is to gain, and some trials fail.
func TestADescentFindsTheBottomThroughNoise(t *testing.T) {
	const constants, steps = 12, 150
	var roles []string
	for i := range constants {
		roles = append(roles, strconv.Itoa(i))
	}
	loss := func(factors []float64) (sum float64) { // the best factors are 2 and 1/2 in turn
		for i, factor := range factors {
			sum += math.Pow(math.Log2(factor)-float64(1-2*(i%2)), 2) / constants
		}
		return sum
	}
	random, es := rng.New(1), newDescent(roles, steps, 0)
	for range steps {
		directions, losses := make([][]float64, pairsAtOnce), make([][2]float64, pairsAtOnce)
		for pair := range directions {
			directions[pair] = es.direction(&random)
			for side, sign := range []float64{1, -1} {
				factors := es.factors(directions[pair], sign)
				if losses[pair][side] = loss(factors) + random.Normal(); factors[0] > 4 {
					losses[pair][side] = math.Inf(1)
				}
			}
		}
		es.step(directions, losses, make([]float64, pairsAtOnce))
	}
	if left := loss(es.result()); !(left < 0.25) {
		t.Errorf("of a loss of 1, %v is left", left)
	}
}
