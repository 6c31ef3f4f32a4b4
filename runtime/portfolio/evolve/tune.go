package evolve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin"
)

// pairsAtOnce are tried between two steps of a tuning.
const pairsAtOnce = 4

// tuning is the outcome of tune, as the journal notes it.
type tuning struct {
	Source string `json:"source,omitempty"` // empty if there was too little to tune, or to tune it with
	Trials int    `json:"trials"`
}

// tune spends up to so many evaluations, and about so much fuel, on all the constants of a line's head at once.
// A race learns from a child only whether it is better. Here each trial says something of every constant, so
// gains that are far below the noise of any one comparison add up. The steps start as small as they would be after
// some settled pairs of trials.
func (s *lines) tune(ctx context.Context, l *line, most int, fuel int64, settled int) error {
	const fewestTrials = 8 * pairsAtOnce
	if s.method.lacks == descents || most <= fewestTrials {
		return nil
	}
	head, contest := l.head(), s.against(l)
	key := fmt.Sprintf("tuning %s %d", head.ID, s.search.count)
	t, err := journal.Memo(s.journal, key, func() (tuning, error) {
		request := synth.Request{Slot: s.search.slot.Slot, Subject: s.subject(s.search.slot), Seed: rng.Derive(s.Seed, key)}
		request.Parents = []synth.Parent{{Source: head.Source}}
		constants, err := builtin.ConstantsOf(ctx, request)
		if err != nil {
			return tuning{}, err
		}
		// The trials that it takes grow with the square of the number of constants. A few get only a part of the most.
		const many = 16
		n := len(constants.Roles)
		trials := min((most-1)*min(n, many)/many, 4*n*n, int(fuel/(int64(s.trialBatch(head))*s.solveFuel(head))))
		if trials < max(fewestTrials, 2*n) {
			return tuning{}, nil
		}
		return s.descend(ctx, constants, contest, newDescent(constants.Roles, trials/(2*pairsAtOnce), settled), request.Seed)
	})
	if err != nil || t.Source == "" {
		return err
	}
	p := newProposal("descend", synth.Tune, "", head)
	p.given, p.polish, p.contest = &Program{Source: t.Source, Origin: builtinOrigin}, true, contest
	contest.line, contest.trials = l, t.Trials
	if !s.Source.ReadsPrompts() {
		s.evaluations += t.Trials + 1
	}
	return s.explore(ctx, 1, func() *proposal { return p })
}

// trialBatch is the number of instances that one trial meets.
func (s *lines) trialBatch(head *candidate) int {
	const enough = 16
	return min(2*s.batchFor(head), enough, len(s.training))
}

// descend runs an evolution strategy on pairs of opposite trials. The two of a pair meet the same few instances.
func (s *lines) descend(ctx context.Context, constants builtin.Constants, contest *contest, es *descent, seed uint64) (t tuning, err error) {
	random, head := rng.New(seed), contest.rival
	batch, fuel := s.trialBatch(head), s.variationFuel(head)
	for range es.steps {
		var directions [pairsAtOnce][]float64
		var tasks []eval.Task
		var places []int
		for pair := range directions {
			directions[pair] = es.direction(&random)
			sample := random.Perm(len(s.training))[:batch]
			for _, sign := range []float64{1, -1} {
				source := constants.Scaled(es.factors(directions[pair], sign))
				for _, x := range sample {
					inst := s.training[x].Instance
					tasks, places = append(tasks, eval.Task{Job: s.heuristicJob(source, fuel(inst)), Instance: inst, Seed: s.Seed}), append(places, x)
				}
			}
		}
		results, err := eval.All(ctx, s.Evaluator, tasks)
		if err != nil {
			return t, err
		}
		var losses, work [pairsAtOnce][2]float64
		for i, result := range results {
			loss, x := math.Inf(1), places[i]
			if result.Status == eval.OK {
				loss = contest.loss(x, s.training[x].relative(result.Cost))
			}
			losses[i/batch/2][i/batch%2] += loss
			work[i/batch/2][i/batch%2] += float64(result.Fuel) / float64(batch)
		}
		var tolls [pairsAtOnce]float64
		for pair, fuel := range work {
			tolls[pair] = s.slowness(fuel[0], fuel[1]) * math.Sqrt(float64(batch)/float64(len(s.training)))
		}
		es.step(directions[:], losses[:], tolls[:])
	}
	t.Source, t.Trials = constants.Scaled(es.result()), 2*pairsAtOnce*es.steps
	return t, nil
}

// descent is a separable natural evolution strategy, over the logarithms of the factors of some constants.
// It takes many small steps, and ends on the mean of the last ones.
type descent struct {
	roles        []string
	centre, size []float64
	sum          []float64 // of the centres that count towards the result
	taken, steps int
	pairs        int   // that have been taken in, with those that the start is trusted as
	slope, bend  level // of the differences within pairs, and of their sums
}

// level follows the mean and the deviation of a series whose early numbers matter less and less.
type level struct{ weight, sum, squares float64 }

func (l *level) add(x float64) {
	const memory = 0.97
	if x-x == 0 {
		*l = level{float64(memory*l.weight) + 1, float64(memory*l.sum) + x, float64(memory*l.squares) + float64(x*x)}
	}
}

// standardised is bounded, so that a failure or an outlier counts as no more than a clear loss.
func (l *level) standardised(x float64) float64 {
	const bound = 2.5
	mean := l.sum / max(l.weight, 1)
	z := (x - mean) / math.Sqrt(max(0, l.squares/max(l.weight, 1)-float64(mean*mean)))
	if z != z {
		return 0
	}
	return min(max(z, -bound), bound)
}

func newDescent(roles []string, steps, settled int) *descent {
	const firstSize = 0.3
	n := len(roles)
	return &descent{roles: roles, centre: make([]float64, n), size: slices.Repeat([]float64{firstSize}, n), sum: make([]float64, n), steps: steps, pairs: 24 + settled}
}

// direction draws a standard normal number for each constant. Those of one role have a part in common.
func (d *descent) direction(random *rng.Stream) (z []float64) {
	const own, common = 0.87, 0.5
	shared := map[string]float64{}
	for _, role := range d.roles {
		if _, drawn := shared[role]; !drawn {
			shared[role] = random.Normal()
		}
		z = append(z, float64(own*random.Normal())+float64(common*shared[role]))
	}
	return z
}

func (d *descent) factors(direction []float64, sign float64) (factors []float64) {
	for i, z := range direction {
		factors = append(factors, kernel.Exp(d.centre[i]+float64(sign*d.size[i]*z)))
	}
	return factors
}

// step takes in the losses along some directions and against them. A toll adds so many deviations to a pair's
// difference. The steps shrink as the evidence grows.
func (d *descent) step(directions [][]float64, losses [][2]float64, tolls []float64) {
	const travel, adaptation = 1.7, 0.15
	for _, loss := range losses {
		d.slope.add(loss[0] - loss[1])
		d.slope.add(loss[1] - loss[0])
		d.bend.add(loss[0] + loss[1])
	}
	rate := 1 / math.Sqrt(float64(d.pairs))
	d.pairs += len(losses)
	for pair, loss := range losses {
		slope, bend := d.slope.standardised(loss[0]-loss[1])+tolls[pair], d.bend.standardised(loss[0]+loss[1])
		for i, z := range directions[pair] {
			d.centre[i] -= float64(travel * rate * slope * z * d.size[i])
			d.size[i] *= kernel.Exp(-adaptation * rate * bend * (float64(z*z) - 1))
		}
	}
	if d.taken++; d.taken > d.steps-d.averaged() {
		for i, x := range d.centre {
			d.sum[i] += x
		}
	}
}

func (d *descent) averaged() int { return 1 + d.steps/3 }

func (d *descent) result() (factors []float64) {
	for _, sum := range d.sum {
		factors = append(factors, kernel.Exp(sum/float64(d.averaged())))
	}
	return factors
}
