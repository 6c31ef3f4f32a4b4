// Package reference holds near-optimal solvers for the TSP and the CVRP. They give gaps a
// baseline where no best-known cost exists.
//
// Their budgets count iterations and not time, so that a result depends on its seed alone.
package reference

import (
	"context"
	"fmt"

	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/problem"
)

// Effort multiplies a solver's iterations, which also grow in proportion to the instance.
type Effort int

// The usual efforts. docs/results.md has their gaps and times.
const (
	Quick    Effort = 1
	Thorough Effort = 24
)

// Solve returns a good solution of a TSP or a CVRP: once ctx ends, the best so far.
func Solve(ctx context.Context, inst problem.Instance, effort Effort, seed uint64) (problem.Solution, error) {
	if err := problem.CheckMatrix(inst); err != nil {
		return problem.Solution{}, fmt.Errorf("no reference solution: %w", err)
	}
	random, rounds := rng.New(rng.Derive(seed, "reference")), max(int(effort), 1)*inst.Size()
	if routes, ok := inst.(*problem.CVRP); ok {
		return solveCVRP(ctx, routes, rounds*ruinsPerNode, &random), nil
	}
	return solveTSP(ctx, problem.MetricOf(inst), rounds*kicksPerNode, &random), nil
}

// Job is Solve as a task of an evaluator.
type Job struct{ Effort Effort }

func init() { eval.Register[Job]() }

// Kind implements eval.Job.
func (*Job) Kind() string { return "reference" }

// Run implements eval.Job.
func (j *Job) Run(ctx context.Context, _ *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	solution, err := Solve(ctx, inst, j.Effort, seed)
	if err != nil {
		return eval.Failed(err)
	}
	return eval.Result{Solution: solution}
}
