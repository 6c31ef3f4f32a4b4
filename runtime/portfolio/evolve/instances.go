package evolve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/portfolio"
	"geak/runtime/problem"
	"geak/runtime/problem/files"
	"geak/runtime/problem/reference"
	"geak/runtime/task"
)

// whyNoInstances says why the method can evolve no instances for this task, or gives "".
func (r *run) whyNoInstances() string {
	sample := r.training[0].Instance
	switch {
	case r.target.mutator == nil:
		return "problem " + r.target.Problem.Kind + " has no array for a mutator to change"
	case r.method.instances != evolvedByGap && !r.target.scored():
		return "potential gain perturbs scores, and the task marks no function @evolve(scores)"
	case r.method.instances == evolvedByGap && !reference.Has(sample) && (r.target.Own == nil || !r.target.Own.HasBound()):
		return "gaps need a reference solver or a bound(), and problem " + r.target.Problem.Kind + " has neither"
	}
	return ""
}

// usualPerturbations is the paper's number, or fewer for a task whose solve is so heavy that they would be
// nearly all of a run. The paper's own tasks keep it at any size.
func (t target) usualPerturbations(s Settings, inst problem.Instance) int {
	const fewest, fuel int64 = 8, 1.28e8
	if m, _ := methodNamed(s.Method); m.instances == fixedInstances || m.instances == evolvedByGap || !t.seeded() || !t.scored() {
		return paperPerturbations
	}
	job := &task.Solve{Ref: t.Ref(), Settings: s.TaskSettings, Fuel: fuel / fewest, TaskFuel: fuel / fewest}
	result, _ := eval.NewPool(1).Run(context.Background(), eval.Task{Job: job, Instance: inst})
	if result.Status != eval.OK {
		return int(fewest)
	}
	own, _ := eval.DetailOf[int64](result)
	return int(min(paperPerturbations, max(fewest, fuel/(1+result.Fuel+own))))
}

// instancePhase evolves mutators against the portfolio, and adds the most valuable of their instances to
// the training set.
func (r *run) instancePhase(ctx context.Context) error {
	if r.whyNoInstances() != "" {
		r.mutators += r.Mutators
		return nil
	}
	if r.method.instances != evolvedByGap && len(r.perturbable()) == 0 {
		r.notify("phase %d gets no new instances: potential gain perturbs scores, and every member returns a choice", r.phase+1)
		r.mutators += r.Mutators
		return nil
	}
	stage := &mutatorStage{run: r}
	mutators := &search{run: r, stage: stage, slot: r.target.mutator, prefix: fmt.Sprintf("m%d-", r.phase), seen: newSeen()}
	if err := mutators.explore(ctx, r.mutatorStrategy(), r.Mutators); err != nil {
		return err
	}
	known := map[problem.Hash]bool{}
	for _, t := range r.training {
		known[problem.HashOf(t.Instance)] = true
	}
	added := mostValuable(stage.made, known, r.Added)
	if len(added) == 0 && mutators.count > 0 {
		r.notify("phase %d gets no new instances: no mutator made one", r.phase+1)
	}
	if err := r.recordGenerated(ctx, stage.made, added); err != nil {
		return err
	}
	return r.adopt(ctx, added)
}

// mostValuable returns the n best instances that are neither known nor copies of each other (Eq. 8).
func mostValuable(made []*generated, known map[problem.Hash]bool, n int) (best []*generated) {
	for _, g := range slices.SortedStableFunc(slices.Values(made), func(a, b *generated) int { return cmp.Compare(b.Value, a.Value) }) {
		if len(best) < n && !known[g.hash] {
			best, known[g.hash] = append(best, g), true
		}
	}
	return best
}

// adopt adds instances to the training set, saves them as standard files, and ranks the members anew.
func (r *run) adopt(ctx context.Context, added []*generated) error {
	var instances []problem.Instance
	var names []string
	for _, g := range added {
		inst := g.instance()
		instances, names = append(instances, inst), append(names, g.name)
		text, ending, err := files.FormatInstance(inst)
		if err == nil && !r.replaying() {
			err = r.journal.WriteFile("generated/"+g.name+ending, text)
		}
		if err = cmp.Or(err, r.keepScores(g.Scores)); err != nil {
			return err
		}
	}
	if err := r.train(ctx, instances); err != nil {
		return err
	}
	for _, member := range r.members {
		if err := r.measure(ctx, member); err != nil {
			return err
		}
	}
	r.members = selected(r.members, r.Size)
	return r.step(names)
}

// appraisal is how the portfolio did on a generated instance.
type appraisal struct {
	Value     float64          `json:"value"` // the potential gain, or the gap
	Gain      journal.Gain     `json:"gain"`
	Reference float64          `json:"reference,omitempty"`
	Scores    []*journal.Score `json:"scores"` // of the members
}

// memberJob leaves a member some slack, so that one near the limit of fuel does not veto a new instance.
func (r *run) memberJob(member *candidate, inst problem.Instance) *task.Solve {
	const slack = 4
	return r.heuristicJob(member.Source, slack*min(r.trainingFuel(inst), math.MaxInt64/slack))
}

func (r *run) appraise(ctx context.Context, inst problem.Instance) (a appraisal, err error) {
	if r.target.seeded() { // only the seed can tell whether the instance is one that the task can solve
		job := eval.Task{Job: r.heuristicJob("", 0), Instance: inst, Seed: r.Seed}
		results, err := eval.All(ctx, r.Evaluator, []eval.Task{job})
		if err != nil || results[0].Status != eval.OK {
			for _, result := range results {
				result.Status = eval.InvalidResult
				a.Scores = append(a.Scores, r.scoreOf(seedOrigin, "", inst, result))
			}
			return a, err
		}
	}
	var tasks []eval.Task
	for _, member := range r.members {
		tasks = append(tasks, eval.Task{Job: r.memberJob(member, inst), Instance: inst, Seed: r.Seed})
	}
	results, err := eval.All(ctx, r.Evaluator, tasks)
	if err != nil {
		return a, err
	}
	for i, result := range results {
		a.Scores = append(a.Scores, r.scoreOf(r.members[i].ID, r.members[i].Source, inst, result))
		if i == 0 || r.better(result.Cost, a.Gain.Cost) {
			a.Gain.Cost = result.Cost
		}
	}
	switch {
	case firstFailure(a.Scores) != nil:
	case r.method.instances == evolvedByGap:
		var costs []float64
		if costs, err = r.references(ctx, reference.Quick, inst); costs[0] != 0 {
			a.Reference, a.Value = costs[0], r.gap(a.Gain.Cost, costs[0])
		}
	default:
		a.Gain, err = r.potential(ctx, inst, a.Gain.Cost, r.Sigma)
		a.Value = a.Gain.Gain
	}
	return a, err
}

// references returns each instance's best known cost, or else the reference solver's, or else 0.
func (r *run) references(ctx context.Context, effort reference.Effort, instances ...problem.Instance) ([]float64, error) {
	costs := make([]float64, len(instances))
	var tasks []eval.Task
	var unknown []int
	for x, inst := range instances {
		var known bool
		if costs[x], known = inst.BestKnown(); !known && reference.Has(inst) {
			tasks, unknown = append(tasks, eval.Task{Job: &reference.Job{Effort: effort}, Instance: inst, Seed: r.Seed}), append(unknown, x)
		}
	}
	err := r.Evaluator.Evaluate(ctx, tasks, func(i int, result eval.Result) { costs[unknown[i]] = result.Cost })
	return costs, err
}

func (r *run) perturbable() []*candidate {
	return slices.DeleteFunc(slices.Clone(r.members), func(c *candidate) bool { return !c.trial.Scores })
}

// potential shares the perturbed runs among the members, and compares the best with the portfolio's cost
// (Eq. 6). A member's runs are one task, so that it computes its matrix or its tables once.
func (r *run) potential(ctx context.Context, inst problem.Instance, cost, sigma float64) (journal.Gain, error) {
	members := r.perturbable()
	noise := rng.New(rng.Derive(r.Seed, "perturb", problem.HashOf(inst).Uint64()))
	var tasks []eval.Task
	for i, member := range members[:min(len(members), r.Perturbations)] {
		job := &task.Perturbed{Solve: *r.memberJob(member, inst), Sigma: sigma}
		for range portfolio.Share(r.Perturbations, len(members), i) {
			job.Seeds = append(job.Seeds, noise.Uint64())
		}
		tasks = append(tasks, eval.Task{Job: job, Instance: inst, Seed: r.Seed})
	}
	results, err := eval.All(ctx, r.Evaluator, tasks)
	if err != nil {
		return journal.Gain{}, err
	}
	var costs portfolio.Costs
	for _, result := range results {
		runs, err := eval.DetailOf[task.Perturbations](result)
		if err != nil {
			return journal.Gain{}, err
		}
		costs = append(costs, runs.Costs...)
	}
	gain := journal.Gain{Cost: cost}
	if len(costs) > 0 {
		gain.BestPerturbed, gain.MeanPerturbed = slices.Min(costs), portfolio.Performance(costs)
		if r.target.Maximises() {
			gain.BestPerturbed = slices.Max(costs)
		}
		gain.Gain = portfolio.PotentialGain(r.sign()*cost, r.sign()*gain.BestPerturbed, r.leastScale)
	}
	return gain, nil
}

// recordGenerated describes a phase's instances in the journal. Ants gain by luck alone, so for those that
// are added it also measures the gain without any noise.
func (r *run) recordGenerated(ctx context.Context, made, added []*generated) error {
	seeds, err := r.target.Link("", nil)
	if err != nil {
		return err
	}
	for _, g := range made {
		if r.journal.Instance(g.name) != nil {
			continue
		}
		inst := g.instance()
		record := r.instanceRecord(inst, journal.Generated)
		record.Mutator, record.Base, record.Reference, record.Potential = g.mutator, g.base.Name(), g.Reference, &g.Gain
		if seeds.Lucky() && r.method.instances != evolvedByGap && slices.Contains(added, g) {
			control, err := r.potential(ctx, inst, g.Gain.Cost, 0)
			if err != nil {
				return err
			}
			g.Gain.Control = &control.Gain
		}
		if err := r.journal.Add(journal.Record{Instance: record}); err != nil {
			return err
		}
	}
	return nil
}
