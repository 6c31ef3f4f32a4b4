package evolve

import (
	"context"
	"fmt"
	"slices"

	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/portfolio"
	"geak/runtime/problem"
	"geak/runtime/task"
)

// heuristicStage judges heuristics by their costs on the training set.
type heuristicStage struct{ *run }

// try runs a heuristic on the tiny instance and then on the probes, which show whether it is fast enough
// and whether it is new. One that returns scores is worth more than its twin that returns nodes, so the
// two get different marks.
func (s heuristicStage) try(ctx context.Context, c *candidate, source string, scores bool) (t trial, err error) {
	if t, err = s.probe(ctx, c, source, s.probes(), s.trainingFuel); err != nil || t.Status != "" {
		return t, err
	}
	behaviour := fmt.Append(nil, scores)
	for _, score := range t.Probes {
		behaviour = fmt.Appendf(behaviour, " %s=%x", score.Instance, score.Cost)
	}
	t.Marks = []mark{markOf(string(behaviour))}
	return t, nil
}

// probe runs a heuristic on the tiny instance, and then on the others: a few at a time, since one that fails may
// burn all its fuel on each.
func (r *run) probe(ctx context.Context, c *candidate, source string, others []problem.Instance, fuel func(problem.Instance) int64) (t trial, err error) {
	const few = 8
	for i, instances := range slices.AppendSeq([][]problem.Instance{r.tinyOnes()}, slices.Chunk(others, few)) {
		scores, err := r.solve(ctx, c.ID, source, instances, fuel)
		if err != nil {
			return t, err
		}
		if failed := firstFailure(scores); failed != nil {
			return trial{Status: failed.Status, Failure: failed.Failure}, nil
		}
		if i > 0 {
			t.Probes = append(t.Probes, scores...)
		}
	}
	return t, nil
}

func (r *run) trainingSet() (instances []problem.Instance) {
	for _, t := range r.training {
		instances = append(instances, t.Instance)
	}
	return instances
}

func (r *run) tinyOnes() []problem.Instance {
	if r.tiny == nil {
		return nil
	}
	return []problem.Instance{r.tiny}
}

// probes are the newest training instance and then the oldest, up to enough nodes that two heuristics
// with the same costs on all of them are alike. Local search often ends in the same tour whatever its
// guide, and any objective but a length may take few values, so there only the whole training set tells.
func (s heuristicStage) probes() (instances []problem.Instance) {
	const enoughNodes = 400
	seeds, _ := s.target.Link("", nil) // the task was checked with them
	nodes, telling := 0, s.target.onMap() && !seeds.Searches()
	for i := range s.training {
		if nodes >= enoughNodes && telling {
			break
		}
		t := s.training[(i+len(s.training)-1)%len(s.training)]
		instances, nodes = append(instances, t.Instance), nodes+t.Size()
	}
	return instances
}

func (s heuristicStage) evaluate(ctx context.Context, c *candidate) error {
	if err := s.keepScores(c.trial.Probes); err != nil {
		return err
	}
	return s.measure(ctx, c)
}

// measure sets a heuristic's costs and fitness on the whole training set, or fails it.
func (r *run) measure(ctx context.Context, c *candidate) error {
	scores, err := r.scores(ctx, c, r.trainingSet(), r.trainingFuel)
	if err != nil {
		return err
	}
	if failed := firstFailure(scores); failed != nil {
		c.fail(failed.Status, fmt.Sprintf("on %s: %s", failed.Instance, failed.Failure))
		return nil
	}
	c.costs = make(portfolio.Costs, len(scores))
	for x, score := range scores {
		c.costs[x], c.fuel = r.training[x].relative(score.Cost), max(c.fuel, score.Fuel)
	}
	c.Fitness = portfolio.Performance(c.costs)
	return nil
}

// scores returns a heuristic's results on the instances. It computes and records those that the journal lacks.
func (r *run) scores(ctx context.Context, c *candidate, instances []problem.Instance, fuel func(problem.Instance) int64) ([]*journal.Score, error) {
	missing := slices.DeleteFunc(slices.Clone(instances), func(inst problem.Instance) bool { return r.journal.Score(c.ID, inst.Name()) != nil })
	fresh, err := r.solve(ctx, c.ID, c.Source, missing, fuel)
	if err == nil {
		err = r.keepScores(fresh)
	}
	if err != nil {
		return nil, err
	}
	var scores []*journal.Score
	for _, inst := range instances {
		scores = append(scores, r.journal.Score(c.ID, inst.Name()))
	}
	return scores, nil
}

func (r *run) keepScores(scores []*journal.Score) error {
	var records []journal.Record
	for _, score := range scores {
		records = append(records, journal.Record{Score: score})
	}
	return r.journal.Add(records...)
}

func (r *run) heuristicJob(source string, fuel int64) *task.Solve {
	return &task.Solve{Ref: r.ref(), Source: source, Fuel: fuel, TaskFuel: r.taskFuel(), Settings: r.TaskSettings}
}

// solve runs a heuristic on instances. A fault of the task is an error, and no score.
func (r *run) solve(ctx context.Context, id, source string, instances []problem.Instance, fuel func(problem.Instance) int64) ([]*journal.Score, error) {
	var tasks []eval.Task
	for _, inst := range instances {
		job := r.heuristicJob(source, fuel(inst))
		if slices.Contains(r.heldOut, inst) { // which may be much larger
			job.TaskFuel = 0
		}
		tasks = append(tasks, eval.Task{Job: job, Instance: inst, Seed: r.Seed})
	}
	results, err := eval.All(ctx, r.Evaluator, tasks)
	var scores []*journal.Score
	for i, result := range results {
		if result.Status == eval.TaskError {
			return nil, r.taskFault(r.target.Failure(instances[i], result))
		}
		scores = append(scores, r.scoreOf(id, source, instances[i], result))
	}
	return scores, err
}

func (r *run) scoreOf(id, source string, inst problem.Instance, result eval.Result) *journal.Score {
	return &journal.Score{
		Candidate: id, Instance: inst.Name(), Status: journal.Status(result.Status),
		Failure: r.failure(source, result), Cost: result.Cost, Fuel: result.Fuel,
	}
}

func firstFailure(scores []*journal.Score) *journal.Score {
	for _, score := range scores {
		if score.Status != journal.OK {
			return score
		}
	}
	return nil
}

func (s heuristicStage) commit(c *candidate) error {
	if c.proposal.given == nil && !s.isFree(c.proposal) {
		s.evaluations++
	}
	if err := s.enter(c); err != nil {
		return err
	}
	if c.ok() {
		s.members = s.keep(c)
	}
	return s.step(nil)
}

// replacing is PIAC's upkeep of the portfolio: a newcomer takes a free place, or that of the member whose
// replacement gains most (Eq. 11), and then the ranks are found again.
func (r *run) replacing(c *candidate) []*candidate {
	members := slices.Clone(r.members)
	if len(members) < r.Size {
		return selected(append(members, c), r.Size)
	}
	if i, _ := portfolio.Replace(costsOf(members), c.costs); i >= 0 {
		members[i] = c
	}
	return selected(members, r.Size)
}

// selected is the greedy selection of up to k heuristics, by rank (Eq. 10).
func selected(pool []*candidate, k int) (ranked []*candidate) {
	for _, i := range portfolio.Select(costsOf(pool), k) {
		ranked = append(ranked, pool[i])
	}
	return ranked
}

func costsOf(heuristics []*candidate) []portfolio.Costs {
	costs := make([]portfolio.Costs, len(heuristics))
	for i, c := range heuristics {
		costs[i] = c.costs
	}
	return costs
}
