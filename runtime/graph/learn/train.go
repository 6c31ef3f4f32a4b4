package learn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/report/stats"
)

// iteration is what the ants of one pheromone update found.
type iteration struct {
	Evidence *evidence       `json:"evidence,omitempty"`
	Costs    [][]float64     `json:"costs"` // by instance and ant
	Failures []graph.Failure `json:"failures,omitempty"`
}

// train runs one round of the ant system, then prunes the pool and mines the rules.
func (l *learner) train(ctx context.Context) error {
	l.round++
	l.colony.begin(l.graph)
	scout, total := l.newAnt(l.graph), newEvidence(l.graph)
	scout.Observe = true
	var gaps []float64
	var failures []graph.Failure
	for range l.Iterations {
		l.progress(fmt.Sprintf("round %d", l.round))
		found, err := journal.Memo(l.journal, fmt.Sprintf("iteration/%d", l.steps), func() (iteration, error) { return l.iterate(ctx, scout) })
		if err != nil {
			return err
		}
		l.colony.update(l.graph, found.Evidence)
		total.add(found.Evidence, 1)
		l.noteCosts(found.Costs)
		gaps, failures = append(gaps, stats.Mean(l.gaps(found.Costs))), append(failures, found.Failures...)
		step := &journal.Step{Index: l.steps, Phase: l.round - 1, Evaluations: l.searches, Tokens: l.usage.Total(), Best: gaps[len(gaps)-1]}
		if err := l.journal.Add(journal.Record{Step: step}); err != nil {
			return err
		}
		l.steps++
	}
	if err := l.colony.mineRules(l.graph, total.Operators); err != nil {
		return err
	}
	if err := l.prune(total.Operators, failures); err != nil {
		return err
	}
	if err := l.audit(ctx); err != nil {
		return err
	}
	l.notify("round %d: mean gap %.3f%%, %d operators, %d rules, %d tokens", l.round, stats.Mean(gaps), len(l.graph.Operators), len(l.graph.Rules), l.usage.Total())
	return l.save(fmt.Sprint(l.round))
}

func (l *learner) iterate(ctx context.Context, scout ant) (iteration, error) {
	trails, err := l.search(ctx, scout.carrying(l.graph), "ant", l.steps)
	if err != nil {
		return iteration{}, err
	}
	found := summarise(trails)
	found.Evidence = gather(l.graph, trails)
	return found, nil
}

// summarise keeps the costs, and each operator's first failure.
func summarise(trails [][]trail) iteration {
	found, failed := iteration{Costs: make([][]float64, len(trails))}, map[int]bool{}
	for i, ants := range trails {
		for _, t := range ants {
			found.Costs[i] = append(found.Costs[i], t.Cost)
			for _, f := range t.Failures {
				if !failed[f.Operator] {
					failed[f.Operator], found.Failures = true, append(found.Failures, f)
				}
			}
		}
	}
	return found
}

func (l *learner) newAnt(s *snapshot.Snapshot) ant {
	return ant{Graph: s.Text(), Fuel: l.Fuel, Evals: l.Evals}
}

// search sends the ants over every instance, and returns their trails by instance and ant.
func (l *learner) search(ctx context.Context, scout *ant, purpose string, batch int) ([][]trail, error) {
	var tasks []eval.Task
	for i, inst := range l.instances {
		job := *scout
		if job.Reference = l.best[i]; job.Fuel == 0 && job.Evals == 0 {
			job.Fuel = fuelPerElement * int64(max(inst.Size(), 20))
		}
		for k := range l.Ants {
			tasks = append(tasks, eval.Task{Job: &job, Instance: inst, Seed: rng.Derive(l.Seed, purpose, uint64(batch), uint64(i), uint64(k))})
		}
	}
	results, err := eval.All(ctx, l.Evaluator, tasks)
	if err != nil {
		return nil, err
	}
	trails := make([][]trail, len(l.instances))
	for k, result := range results {
		if result.Status != eval.OK {
			return nil, fmt.Errorf("searching %s: %s", tasks[k].Instance.Name(), result.Error)
		}
		t, err := eval.DetailOf[trail](result)
		if err != nil {
			return nil, err
		}
		trails[k/l.Ants] = append(trails[k/l.Ants], t)
	}
	return trails, nil
}

// noteCosts keeps the best cost seen on each instance.
func (l *learner) noteCosts(costs [][]float64) {
	for i, ants := range costs {
		if lowest := slices.Min(ants); l.best[i] == nil || lowest < *l.best[i] {
			l.best[i] = &lowest
		}
		l.searches += len(ants)
	}
}

func (l *learner) gaps(costs [][]float64) (gaps []float64) {
	for i, ants := range costs {
		for _, cost := range ants {
			gaps = append(gaps, l.gap(i, cost))
		}
	}
	return gaps
}

// gap is how far a cost, as operators see it, lies above the instance's best known cost, or else
// above the best seen, in percent. A table's best known accuracy is one that no search may see.
func (l *learner) gap(instance int, cost float64) float64 {
	inst := l.instances[instance]
	reference, known := inst.BestKnown()
	if !known || problem.Maximises(inst) {
		reference = *l.best[instance]
	}
	if reference == 0 {
		return 100 * cost
	}
	return 100 * (cost - reference) / math.Abs(reference)
}

// measure returns the gaps of a snapshot's searches, with the seeds of one heat, and the operators that failed.
func (l *learner) measure(ctx context.Context, key string, s *snapshot.Snapshot, heat int) ([]float64, []graph.Failure, error) {
	found, err := journal.Memo(l.journal, key, func() (iteration, error) {
		trails, err := l.search(ctx, l.newAnt(s).carrying(s), "heat", heat)
		return summarise(trails), err
	})
	// The first costs seen on an instance become its reference; after that, only training moves it,
	// so that the gaps of one race are comparable.
	if err == nil && l.best[0] == nil {
		l.noteCosts(found.Costs)
	}
	return l.gaps(found.Costs), found.Failures, err
}
