package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/generate"
	"geak/runtime/problem/load"
	"geak/runtime/problem/nas"
	"geak/runtime/program/runnable"
	"geak/runtime/solve"
)

type solveCmd struct {
	Instances []string `arg:"" optional:"" name:"instance" help:"Files, folders, FILE#NAME or SPECs (default: one small generated instance of each problem, for a second each)."`
	solveFlags
	Trace         string   `placeholder:"FILE" help:"Write the rule, edge and operator of each decision to FILE, an episode a line, in JSON."`
	TraceEpisodes positive `placeholder:"N" help:"How many episodes of each run to trace (default: the first 1000)."`
	saveFlags
	natsFlags
}

// solveFlags are those that decide the results. Package geak for Python takes them too.
type solveFlags struct {
	With string `placeholder:"DOCUMENT" help:"A snapshot, a schema or a baseline such as std:ils (default: std:permutation, std:blackbox for a problem in gk, or std:nas for a table of architectures)."`
	budgetFlags
	Runs positive `placeholder:"N" help:"Runs on each instance, with the seeds from --seed upward (default: 1)."`
	commonFlags
	instanceFlags
}

func (c *solveCmd) Run(ctx context.Context) error {
	c.findProblem()
	tasks, refused := c.tasksOf(len(c.Instances), func(opts load.Options) ([]problem.Instance, error) {
		return c.instances(ctx, c.Instances, opts)
	})
	if len(tasks) == 0 {
		return refused
	}
	return errors.Join(refused, c.solve(ctx, tasks))
}

// tasksOf lists the work on the instances that so many arguments give: by instance, then by run. Along with
// an error it returns the work on those that were not refused.
func (c *solveFlags) tasksOf(args int, instancesOf func(load.Options) ([]problem.Instance, error)) (tasks []eval.Task, err error) {
	if err := checkRuns(c.Runs); err != nil {
		return nil, err
	}
	if args == 0 && c.budget() == (solve.Budget{}) {
		c.Time = duration(time.Second)
	}
	jobs := map[string]*solve.Job{} // by document
	var kinds []string
	if c.With != "" {
		if err := c.open(jobs, c.With); err != nil {
			return nil, err
		}
		kinds = jobs[c.With].Kinds()
	}
	options := load.Options{Seed: c.Seed, Default: sampler(kinds), Kinds: kinds}
	if args == 0 && len(options.Default) == 0 {
		return nil, needsTable(c.With)
	}
	instances, refused := instancesOf(options)
	for _, inst := range instances {
		if err := c.open(jobs, c.document(inst)); err != nil {
			return nil, err
		}
		for run := range c.Runs.or(1) {
			tasks = append(tasks, eval.Task{Job: jobs[c.document(inst)], Instance: inst, Seed: c.Seed + uint64(run)})
		}
	}
	return tasks, refused
}

// sampler is a small generated instance of each of some kinds of problem, or of all.
func sampler(kinds []string) []string {
	return slices.DeleteFunc(generate.Sampler(), func(spec string) bool {
		kind, _, _ := strings.Cut(spec, ":")
		return kinds != nil && !slices.Contains(kinds, kind)
	})
}

func needsTable(program string) error {
	return usagef("%s works on architectures: give it a NAS table", program)
}

// document names what an instance is solved with.
func (c *solveFlags) document(inst problem.Instance) string {
	if inst.Kind() == nas.Kind {
		return cmp.Or(c.With, "std:nas")
	}
	if custom.Of(inst) != nil {
		return cmp.Or(c.With, "std:blackbox")
	}
	return cmp.Or(c.With, "std:permutation")
}

// open adds a document's job to those that are known.
func (c *solveFlags) open(jobs map[string]*solve.Job, document string) error {
	if jobs[document] != nil {
		return nil
	}
	p, err := runnable.Open(document, "")
	if err != nil {
		return err
	}
	if jobs[document] = p.Search(c.budget()); jobs[document] == nil {
		return usagef("--with takes a snapshot, a schema or a baseline: 'geak eval %s' runs this %s", document, p.Kind)
	}
	return nil
}

// findProblem takes a problem's document for --problem, also if it stands after --with or beside
// the instances.
func (c *solveCmd) findProblem() {
	isProblem := func(arg string) bool { return hasProgramName(arg) && runnable.DeclaresProblem(arg) }
	if isProblem(c.With) {
		c.Problem, c.With = c.With, ""
	}
	if i := slices.IndexFunc(c.Instances, isProblem); i >= 0 && len(c.Instances) > 1 {
		c.Problem = c.Instances[i]
		c.Instances = slices.Delete(c.Instances, i, i+1)
	}
}

func (c *solveCmd) solve(ctx context.Context, tasks []eval.Task) error {
	c.inWords = true
	if err := c.makeFolders(); err != nil {
		return err
	}
	p := newSolvePrinter(c)
	if c.Trace != "" {
		if err := traceFile(nil).Check(c.Trace); err != nil {
			return err
		}
	}
	evaluator, done, err := c.evaluator(ctx, c.jobs())
	if err != nil {
		return err
	}
	defer done()
	progress := &solveProgress{runs: len(tasks), spent: map[solveRun]float64{}}
	for _, task := range tasks {
		job := task.Job.(*solve.Job)
		if job.Progress = progress.update; c.Trace != "" {
			job.Trace = c.TraceEpisodes.or(1000)
		}
	}
	err = evaluator.Evaluate(ctx, tasks, func(i int, result eval.Result) {
		progress.update(tasks[i].Instance, tasks[i].Seed, 1, result.Cost)
		p.add(tasks[i], result)
	})
	endProgress()
	return errors.Join(p.finish(), err)
}
