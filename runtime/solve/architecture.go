package solve

import (
	"errors"

	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/eval"
	"geak/runtime/graph"
	"geak/runtime/problem"
	"geak/runtime/problem/nas"
)

// DefaultEvals is the budget of an architecture search that is given none.
const DefaultEvals = 200

// searchTable runs a baseline under a budget. Like the executor, it evaluates one architecture
// whatever the budget, and refuses a charge in full, so that its fuel repeats it.
func searchTable(search nas.Baseline, table *nas.Table, opts graph.Options) eval.Result {
	history, random := nas.NewHistory(table, opts.Evals), rng.New(rng.Derive(opts.Seed, "baseline"))
	var used int64
	meter := &binding.Meter{Pay: func(fuel int64) {
		if history.Len() == 0 {
			return
		}
		if opts.Fuel > 0 && fuel > opts.Fuel-used || opts.Stop() {
			binding.Abort(binding.ErrSpent)
		}
		used += fuel
	}}
	if err := binding.Guard(func() { search(history, &random, meter) }); err != nil && !errors.Is(err, binding.ErrSpent) {
		return eval.Failed(err)
	}
	best, _ := history.Ranked(0)
	result := eval.Result{Solution: problem.Solution{Text: table.Space.Format(best)}, Fuel: max(used, 1)}
	return result.WithDetail(Detail{Evaluations: history.Len()})
}
