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
	"geak/runtime/synth/builtin/grammar"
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
	var ones []grammar.Constant
	for i := range constants {
		ones = append(ones, grammar.Constant{Role: strconv.Itoa(i), Value: 1, High: math.Inf(1)})
	}
	loss := func(factors []float64) (sum float64) { // the best factors are 2 and 1/2 in turn
		for i, factor := range factors {
			sum += math.Pow(math.Log2(factor)-float64(1-2*(i%2)), 2) / constants
		}
		return sum
	}
	random, es := rng.New(1), newDescent(ones, nil, steps, 0)
	descendOn(es, &random, func(factors []float64) float64 {
		if factors[0] > 4 {
			return math.Inf(1)
		}
		return loss(factors) + random.Normal()
	})
	if left := loss(es.result()); !(left < 0.25) {
		t.Errorf("of a loss of 1, %v is left", left)
	}
}

func TestADescentRaisesAUsefulSproutAndDropsAHarmfulOne(t *testing.T) {
	const steps = 40
	sprout := grammar.Constant{Value: 0.01, Unit: 1, High: 8}
	random, es := rng.New(1), newDescent([]grammar.Constant{sprout, sprout}, nil, steps, 0)
	descendOn(es, &random, func(weights []float64) float64 {
		return (weights[0]-1)*(weights[0]-1) + max(weights[1], 0) + random.Normal()/4
	})
	if weights := es.result(); math.Abs(weights[0]-1) > 0.3 || weights[1] != 0 {
		t.Errorf("the weights are %v", weights)
	}
}

func descendOn(es *descent, random *rng.Stream, loss func([]float64) float64) {
	for range es.steps {
		directions, losses := make([][]float64, pairsAtOnce), make([][2]float64, pairsAtOnce)
		for pair := range directions {
			directions[pair] = es.direction(random)
			losses[pair] = [2]float64{loss(es.trial(directions[pair], 1)), loss(es.trial(directions[pair], -1))}
		}
		es.step(directions, losses, make([]float64, pairsAtOnce))
	}
}
