package report

import (
	"context"
	"slices"

	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/problem/reference"
)

// AddReferences gives reference costs to up to count generated instances of a log, so that gain can
// be plotted against gap: PIAC exists to spare a run that work. Those that joined the training set
// take up to half of the count.
func AddReferences(ctx context.Context, evaluator eval.Evaluator, log *journal.Log, count int, seed uint64) error {
	joined := added(log)
	var chosen, others []*journal.Instance
	for _, inst := range generatedInstances(log) {
		switch {
		case inst.Reference > 0 || !solvable(inst):
		case joined[inst.Name]:
			chosen = append(chosen, inst)
		default:
			others = append(others, inst)
		}
	}
	chosen = evenly(chosen, count/2)
	chosen = slices.Concat(chosen, evenly(others, count-len(chosen)))
	tasks := make([]eval.Task, len(chosen))
	for i, inst := range chosen {
		tasks[i] = eval.Task{Job: &reference.Job{Effort: reference.Quick}, Instance: rebuilt(inst), Seed: seed}
	}
	return evaluator.Evaluate(ctx, tasks, func(i int, result eval.Result) {
		if result.Status == eval.OK {
			chosen[i].Reference = result.Cost / problem.UnitGrid * chosen[i].Scale
		}
	})
}

func solvable(inst *journal.Instance) bool {
	n := len(inst.Points) / 2
	return n > 2 && (inst.Demands == nil || len(inst.Demands) == n && slices.Max(inst.Demands) <= inst.Capacity)
}

func rebuilt(inst *journal.Instance) problem.Instance {
	metric := problem.NewUnitMetric(inst.Points)
	if inst.Demands != nil {
		return problem.NewCVRP(inst.Name, metric, inst.Demands, inst.Capacity)
	}
	return problem.NewTSP(inst.Name, metric)
}
