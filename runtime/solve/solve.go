// Package solve runs a snapshot or a baseline on an instance, as a job of package eval.
package solve

import (
	"context"
	_ "embed"
	"time"

	"geak/runtime/eval"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/problem"
	"geak/runtime/problem/nas"
	"geak/runtime/program"
)

// Budget limits each run. Whichever limit is met first ends it; 0 is no limit.
type Budget struct {
	Time  time.Duration
	Fuel  int64
	Evals int
}

// DefaultTime is the budget of a run that is given none.
const DefaultTime = 5 * time.Second

// Job solves instances with a document or with a baseline. Its result's Detail is a [Detail].
type Job struct {
	Document string // the text of a snapshot or a schema
	Baseline string
	Budget
	Trace int // how many episodes to record, from the first

	// Progress, if set, hears now and then from each run in this process: the share of its
	// budget that is spent, and the best cost as operators see it.
	Progress func(inst problem.Instance, seed uint64, spent, best float64) `json:"-"`

	executor *graph.Executor // of Document, in the process that checked it
}

// Detail is what a run gives besides its solution.
type Detail struct {
	Episodes    int
	Evaluations int
	Rough       bool           `json:",omitempty"` // see graph.Result
	SetAside    []SetAside     `json:",omitempty"`
	Trace       []TraceEpisode `json:",omitempty"`
}

// SetAside is an operator that failed, and was not called again.
type SetAside struct {
	Operator string `json:"operator"`
	Status   string `json:"status"`
	Error    string `json:"error"`
}

//go:embed ils.gk
var iteratedLocalSearch string

func init() { eval.Register[Job]() }

// NewJob checks a document, or the name of a baseline. Its error shows each fault with its line.
func NewJob(source *program.Source, budget Budget) (*Job, error) {
	job := &Job{Document: source.Text, Baseline: source.Baseline, Budget: budget}
	if source.Baseline == "ils" {
		job.Document, job.Baseline = iteratedLocalSearch, ""
	}
	if job.Baseline != "" {
		return job, nil
	}
	var err error
	job.executor, err = compileDocument(job.Document)
	return job, source.Explain(err)
}

func compileDocument(text string) (*graph.Executor, error) {
	s, err := snapshot.Parse(text)
	if err != nil {
		return nil, err
	}
	return graph.Compile(s)
}

// Kind implements eval.Job.
func (*Job) Kind() string { return "solve" }

// Kinds are the problems that the job solves, or nil if it solves all whose solutions are permutations.
func (j *Job) Kinds() []string {
	if b, known := baselineNamed(j.Baseline); known {
		return []string{b.kind}
	}
	if j.executor != nil && j.executor.Snapshot.Schema.Solutions == snapshot.Architectures {
		return []string{nas.Kind}
	}
	return nil
}

type documentKey string

// executorFor compiles the document of a job that has travelled, once for each worker.
func (j *Job) executorFor(w *eval.Worker) (*graph.Executor, error) {
	if j.executor != nil {
		return j.executor, nil
	}
	return eval.Cached(w, documentKey(j.Document), func() (*graph.Executor, error) { return compileDocument(j.Document) })
}

// Run implements eval.Job. When ctx ends it gives the best solution so far.
func (j *Job) Run(ctx context.Context, w *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	if j.Baseline != "" {
		return j.runBaseline(ctx, inst, seed)
	}
	x, err := j.executorFor(w)
	if err != nil {
		return eval.Failed(err)
	}
	var detail Detail
	opts := j.options(ctx, inst, seed)
	if j.Trace > 0 {
		opts.Observe = func(e *graph.Episode) {
			if len(detail.Trace) < j.Trace {
				detail.Trace = append(detail.Trace, traceEpisode(x.Snapshot, len(detail.Trace)+1, e))
			}
		}
	}
	found, err := x.Run(inst, opts)
	if err != nil {
		result := eval.Failed(err)
		result.Fuel = found.Fuel
		return result
	}
	detail.Episodes, detail.Evaluations, detail.Rough = found.Episodes, found.Evaluations, found.Rough
	for _, f := range found.Failures {
		detail.SetAside = append(detail.SetAside, SetAside{x.Snapshot.Operators[f.Operator].Name(), f.Status, f.Message})
	}
	if _, err := inst.Cost(found.Solution); err != nil {
		return eval.Result{Status: eval.InvalidResult, Error: "the search found no valid solution; in its best, " + err.Error(), Fuel: max(found.Fuel, 1)}.WithDetail(detail)
	}
	// No fuel would read as no limit. One unit pays for nothing, and so repeats such a run.
	return eval.Result{Solution: found.Solution, Fuel: max(found.Fuel, 1)}.WithDetail(detail)
}

func (j *Job) options(ctx context.Context, inst problem.Instance, seed uint64) graph.Options {
	budget, start := j.Budget, time.Now()
	if budget == (Budget{}) && inst.Kind() == nas.Kind {
		budget.Evals = DefaultEvals
	} else if budget == (Budget{}) {
		budget.Time = DefaultTime
	}
	opts := graph.Options{Seed: seed, Fuel: budget.Fuel, Evals: budget.Evals, Stop: eval.Stop(ctx)}
	if interrupted := opts.Stop; budget.Time > 0 {
		opts.Stop = func() bool { return time.Since(start) >= budget.Time || interrupted() }
		opts.Spent = func() float64 { return share(time.Since(start), budget.Time) }
	}
	if j.Progress != nil {
		opts.Progress = func(fuel int64, evaluations int, best float64) {
			spent := max(share(time.Since(start), budget.Time), share(fuel, budget.Fuel), share(evaluations, budget.Evals))
			j.Progress(inst, seed, spent, best)
		}
	}
	return opts
}

func share[T ~int | ~int64](used, limit T) float64 {
	if limit == 0 {
		return 0
	}
	return float64(used) / float64(limit)
}
