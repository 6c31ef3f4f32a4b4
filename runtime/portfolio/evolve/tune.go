package evolve

import (
	"context"
	"fmt"
	"math"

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
	Source string             `json:"source,omitempty"` // empty if there was too little to tune, or to tune it with
	Trials int                `json:"trials"`
	Sizes  map[string]float64 `json:"sizes,omitempty"` // of the last trials, by constant
}

// tune spends up to so many evaluations, and about so much fuel, on all the constants of a line's head at once.
// A race learns from a child only whether it is better. Here each trial says something of every constant, so
// gains that are far below the noise of any one comparison add up. The steps start as small as they would be after
// some settled pairs of trials. Sprouts are new terms, which stay if the trials raise their weights.
func (s *lines) tune(ctx context.Context, l *line, most int, fuel int64, settled, sprouts int) error {
	const fewestTrials = 8 * pairsAtOnce
	if s.method.lacks == descents || most <= fewestTrials {
		return nil
	}
	head, contest := l.head(), s.against(l)
	key := fmt.Sprintf("tuning %s %d", head.ID, s.search.count)
	t, err := journal.Memo(s.journal, key, func() (tuning, error) {
		request := synth.Request{Slot: s.search.slot.Slot, Subject: s.subject(s.search.slot), Seed: rng.Derive(s.Seed, key)}
		request.Parents = []synth.Parent{{Source: head.Source}}
		constants, err := builtin.ConstantsOf(ctx, request, sprouts)
		if err != nil {
			return tuning{}, err
		}
		// The trials that it takes grow with the square of the number of constants. A few get only a part of the most.
		const many = 16
		n := len(constants.All)
		trials := min((most-1)*min(n, many)/many, 4*n*n, int(fuel/(int64(s.trialBatch(head))*s.solveFuel(head))))
		if trials < max(fewestTrials, 2*n) {
			return tuning{}, nil
		}
		return s.descend(ctx, constants, head, newDescent(constants.All, s.sizes, trials/(2*pairsAtOnce), settled), request.Seed)
	})
	if err != nil || t.Source == "" {
		return err
	}
	s.sizes = t.Sizes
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
	const enough = 10
	return min(2*s.batchFor(head), enough, len(s.training))
}

// pool gives instances for so many solves: fresh ones where there are any, so that a long tuning does not learn the
// training set by heart.
func (s *lines) pool(ctx context.Context, solves int, seed uint64) (pool []trainee, err error) {
	const uses = 32
	if solves/uses < len(s.training)/2 {
		return s.training, nil
	}
	fresh, err := s.fresh(ctx, min(solves/uses, s.mostInstances()), seed)
	if err != nil || len(fresh) < len(s.training)/2 {
		return s.training, err
	}
	results, err := s.baselines(ctx, fresh...)
	for i, result := range results {
		pool = append(pool, trainee{fresh[i], s.yardstickOf(result.Cost)})
	}
	return pool, err
}

// descend runs an evolution strategy on pairs of opposite trials. Those of one step meet the same few instances.
func (s *lines) descend(ctx context.Context, constants builtin.Constants, head *candidate, es *descent, seed uint64) (t tuning, err error) {
	random, batch, fuel := rng.New(seed), s.trialBatch(head), s.variationFuel(head)
	t.Trials = 2 * pairsAtOnce * es.steps
	pool, err := s.pool(ctx, t.Trials*batch, seed)
	if err != nil {
		return t, err
	}
	batch = min(batch, len(pool))
	for range es.steps {
		var directions [pairsAtOnce][]float64
		var tasks []eval.Task
		sample := random.Perm(len(pool))[:batch]
		for pair := range directions {
			directions[pair] = es.direction(&random)
			for _, sign := range []float64{1, -1} {
				source := constants.With(es.trial(directions[pair], sign))
				for _, x := range sample {
					inst := pool[x].Instance
					tasks = append(tasks, eval.Task{Job: s.heuristicJob(source, fuel(inst)), Instance: inst, Seed: s.Seed})
				}
			}
		}
		results, err := eval.All(ctx, s.Evaluator, tasks)
		if err != nil {
			return t, err
		}
		var losses, work [pairsAtOnce][2]float64
		for i, result := range results {
			loss := math.Inf(1)
			if result.Status == eval.OK {
				loss = pool[sample[i%batch]].relative(result.Cost)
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
	t.Source, t.Sizes = constants.With(es.result()), es.sizes()
	return t, nil
}
