// Package compare runs solvers on the same instances and seeds, and tells which differences are real.
package compare

import (
	"cmp"
	"context"
	"math"
	"slices"

	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/version"
)

// Contender is one of the solvers that are compared.
type Contender struct {
	Name string
	// Jobs are the members of a portfolio, whose result is that of the best; else there is one.
	Jobs []eval.Job
	// Replicates stand in place of Jobs for a method: what it made with each seed.
	Replicates []Replicate
}

// Replicate is the result of one run of a method.
type Replicate struct {
	Seed uint64
	Jobs []eval.Job
}

// column is one solver that is run: a contender, or one of its replicates.
type column struct {
	contender int
	seed      *uint64 // of the replicate
	jobs      []eval.Job
}

func columnsOf(contenders []Contender) (columns []column) {
	for k, contender := range contenders {
		for _, r := range contender.Replicates {
			columns = append(columns, column{k, &r.Seed, r.Jobs})
		}
		if len(contender.Replicates) == 0 {
			columns = append(columns, column{k, nil, contender.Jobs})
		}
	}
	return columns
}

// Plan says what to compare.
type Plan struct {
	Contenders []Contender
	Instances  []problem.Instance
	Seeds      []uint64
}

// Run is how one contender did on one instance with one seed.
type Run struct {
	Contender string      `json:"contender"`
	RunSeed   *uint64     `json:"run_seed,omitempty"` // of the replicate
	Instance  string      `json:"instance"`
	Seed      uint64      `json:"seed"`
	Status    eval.Status `json:"status"`
	Error     string      `json:"error,omitempty"`
	Cost      *float64    `json:"cost,omitempty"`
	Gap       *float64    `json:"gap,omitempty"` // in percent
	Seconds   float64     `json:"seconds"`
	Version   string      `json:"version"`
}

// Comparison holds the runs of a Plan.
type Comparison struct {
	Plan
	columns []column
	// Repeated counts the instances that were left out, since an earlier one has the same content.
	Repeated int
	// Runs go by instance, then seed, then contender and replicate.
	Runs []Run
	// Unreferenced counts the instances with no best known cost, or one of 0. Their gaps are to the best of these runs.
	Unreferenced int
}

// Execute makes all the runs of a plan, and tells progress the share that is done. If ctx ends it
// returns that error with the comparison of the instances that were finished.
func Execute(ctx context.Context, evaluator eval.Evaluator, plan Plan, progress func(share float64)) (*Comparison, error) {
	c := &Comparison{Plan: plan, columns: columnsOf(plan.Contenders)}
	seen := map[problem.Hash]bool{}
	c.Instances = slices.DeleteFunc(slices.Clone(plan.Instances), func(inst problem.Instance) bool {
		repeated := seen[problem.HashOf(inst)]
		seen[problem.HashOf(inst)] = true
		return repeated
	})
	c.Repeated = len(plan.Instances) - len(c.Instances)
	tasks, runOf := c.schedule()
	finished := 0 // tasks, from the first, that ran to their end
	err := evaluator.Evaluate(ctx, tasks, func(i int, result eval.Result) {
		if i == finished && !result.Interrupted {
			finished++
			c.Runs[runOf[i]].add(result, tasks[i].Instance)
			progress(float64(finished) / float64(len(tasks)))
		}
	})
	if finished < len(tasks) {
		c.Instances = c.Instances[:runOf[finished]/c.runsPerInstance()]
		c.Runs = c.Runs[:len(c.Instances)*c.runsPerInstance()]
	}
	for i := range c.Instances {
		c.measureGaps(i)
	}
	return c, err
}

// schedule lists the tasks, and for each the run that it is part of. Contenders take turns, so that
// a change in the machine's load touches timed runs alike.
func (c *Comparison) schedule() (tasks []eval.Task, runOf []int) {
	for _, inst := range c.Instances {
		for _, seed := range c.Seeds {
			for _, column := range c.columns {
				for _, job := range column.jobs {
					tasks, runOf = append(tasks, eval.Task{Job: job, Instance: inst, Seed: seed}), append(runOf, len(c.Runs))
				}
				c.Runs = append(c.Runs, Run{
					Contender: c.Contenders[column.contender].Name, RunSeed: column.seed, Instance: inst.Name(), Seed: seed, Version: version.String(),
				})
				if run := &c.Runs[len(c.Runs)-1]; len(column.jobs) == 0 {
					run.Status, run.Error = eval.InvalidResult, "its run has no program that works"
				}
			}
		}
	}
	return tasks, runOf
}

// add takes the result of one member. A run fails only if all its members do.
func (r *Run) add(result eval.Result, inst problem.Instance) {
	r.Seconds += result.Seconds
	switch {
	case result.Status == eval.OK && (r.Cost == nil || problem.Better(inst, result.Cost, *r.Cost)):
		r.Status, r.Error, r.Cost = eval.OK, "", &result.Cost
	case r.Status == "":
		r.Status, r.Error = result.Status, result.Error
	}
}

func (c *Comparison) runsPerInstance() int { return len(c.Seeds) * len(c.columns) }

func (c *Comparison) run(instance, seed, column int) *Run {
	return &c.Runs[instance*c.runsPerInstance()+seed*len(c.columns)+column]
}

func (c *Comparison) measureGaps(instance int) {
	inst := c.Instances[instance]
	runs := c.Runs[instance*c.runsPerInstance():][:c.runsPerInstance()]
	reference, known := inst.BestKnown()
	if known = known && reference != 0; !known { // no percentage is one of 0
		c.Unreferenced++
		for _, r := range runs {
			if r.Cost != nil && (!known || problem.Better(inst, *r.Cost, reference)) {
				reference, known = *r.Cost, true
			}
		}
	}
	for i, r := range runs {
		if r.Cost == nil {
			continue
		}
		// Above a reference of 0 there is no percentage, and each unit of cost counts as 100%.
		gap := 100 * math.Abs(*r.Cost-reference) / cmp.Or(math.Abs(reference), 1)
		if problem.Better(inst, *r.Cost, reference) {
			gap = -gap
		}
		runs[i].Gap = &gap
	}
}

// Failures returns the runs that gave no solution.
func (c *Comparison) Failures() []Run {
	return slices.DeleteFunc(slices.Clone(c.Runs), func(r Run) bool { return r.Status == eval.OK })
}
