package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/generate"
	"geak/runtime/problem/load"
	"geak/runtime/problem/nas"
	"geak/runtime/program"
	"geak/runtime/report/stats"
	"geak/runtime/report/table"
	"geak/runtime/solve"
)

type solveCmd struct {
	Instances []string `arg:"" optional:"" name:"instance" help:"Files, folders, FILE#NAME or SPECs (default: one small generated instance of each problem, for a second each)."`
	With      string   `placeholder:"DOCUMENT" help:"A snapshot, a schema or a baseline such as std:ils (default: std:permutation, or std:nas for a table of architectures)."`
	budgetFlags
	Runs          positive `placeholder:"N" help:"Runs on each instance, with the seeds from --seed upward (default: 1)."`
	Trace         string   `placeholder:"FILE" help:"Write the rule, edge and operator of each decision to FILE, an episode a line, in JSON."`
	TraceEpisodes positive `placeholder:"N" help:"How many episodes of each run to trace (default: the first 1000)."`
	saveFlags
	commonFlags
	instanceFlags
	natsFlags
}

// budgetFlags is embedded in each command that runs snapshots.
type budgetFlags struct {
	Time  duration `group:"Budget of each run" placeholder:"5s" help:"Wall-clock time (default: 5s)."`
	Fuel  positive `group:"Budget of each run" placeholder:"N" help:"Units of work, of about a nanosecond each. A run's fuel repeats it exactly."`
	Evals positive `group:"Budget of each run" placeholder:"N" help:"Distinct architectures evaluated (default: 200); on other problems, operator calls."`
}

func (f *budgetFlags) budget() solve.Budget {
	return solve.Budget{Time: time.Duration(f.Time), Fuel: int64(f.Fuel), Evals: int(f.Evals)}
}

// duration is a flag that is a positive time, or 0 when it is not given.
type duration time.Duration

// UnmarshalText takes a bare number for seconds.
func (d *duration) UnmarshalText(text []byte) error {
	t, err := time.ParseDuration(string(text))
	if err != nil {
		t, _ = time.ParseDuration(string(text) + "s")
	}
	if t <= 0 {
		return fmt.Errorf("expected a time such as 500ms, 5s or 2m, not %q", text)
	}
	*d = duration(t)
	return nil
}

func checkRuns(runs positive) error {
	const most = 100_000
	if runs > most {
		return usagef("--runs: at most %d", most)
	}
	return nil
}

func (c *solveCmd) Run(ctx context.Context) error {
	if err := checkRuns(c.Runs); err != nil {
		return err
	}
	if len(c.Instances) == 0 && c.budget() == (solve.Budget{}) {
		c.Time = duration(time.Second)
	}
	options := load.Options{Seed: c.Seed, Default: generate.Sampler()}
	c.findProblem()
	jobs := map[string]*solve.Job{}
	if c.With != "" {
		job, err := c.job(c.With)
		if err != nil {
			return err
		}
		jobs[c.With], options.Kinds = job, job.Kinds()
		options.Default = slices.DeleteFunc(options.Default, func(spec string) bool {
			kind, _, _ := strings.Cut(spec, ":")
			return len(options.Kinds) > 0 && !slices.Contains(options.Kinds, kind)
		})
	}
	instances, refused := c.instances(ctx, c.Instances, options)
	if len(instances) == 0 {
		return refused
	}
	for _, inst := range instances {
		if name := c.document(inst); jobs[name] == nil {
			var err error
			if jobs[name], err = c.job(name); err != nil {
				return err
			}
		}
	}
	return errors.Join(refused, c.solve(ctx, jobs, instances))
}

// document names what an instance is solved with.
func (c *solveCmd) document(inst problem.Instance) string {
	if inst.Kind() == nas.Kind {
		return cmp.Or(c.With, "std:nas")
	}
	return cmp.Or(c.With, "std:permutation")
}

func (c *solveCmd) job(document string) (*solve.Job, error) {
	source, err := program.Load(document)
	if err != nil {
		return nil, err
	}
	return solve.NewJob(source, c.budget())
}

// findProblem takes a problem's document for --problem, also if it stands after --with or before
// the instances.
func (c *solveCmd) findProblem() {
	if definesProblem(c.With) {
		c.Problem, c.With = c.With, ""
	} else if len(c.Instances) > 1 && definesProblem(c.Instances[0]) {
		c.Problem, c.Instances = c.Instances[0], c.Instances[1:]
	}
}

func definesProblem(path string) bool {
	if filepath.Ext(path) != ".gk" {
		return false
	}
	source, err := program.Load(path)
	if err != nil {
		return false
	}
	file, err := syntax.Parse(source.Text)
	return err == nil && document.Kind(file) == custom.Kind
}

func (c *solveCmd) solve(ctx context.Context, jobs map[string]*solve.Job, instances []problem.Instance) error {
	if err := c.makeFolders(); err != nil {
		return err
	}
	p := &solvePrinter{solveCmd: c, table: table.New("instance", "runs", "best", "mean", "best known", "mean gap", "fuel", "seconds")}
	if c.Trace != "" {
		file, err := os.Create(c.Trace)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // finish has flushed it
		p.trace = bufio.NewWriter(file)
	}
	evaluator, done, err := c.evaluator(ctx, c.jobs())
	if err != nil {
		return err
	}
	defer done()
	var tasks []eval.Task
	for _, inst := range instances {
		for run := range c.Runs.or(1) {
			tasks = append(tasks, eval.Task{Job: jobs[c.document(inst)], Instance: inst, Seed: c.Seed + uint64(run)})
		}
	}
	progress := &solveProgress{runs: len(tasks), spent: map[solveRun]float64{}}
	for _, job := range jobs {
		if job.Progress = progress.update; p.trace != nil {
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

// solveProgress sums the shares of their budgets that the runs have spent.
type solveProgress struct {
	sync.Mutex
	runs  int
	spent map[solveRun]float64
	total float64
}

type solveRun struct {
	instance problem.Instance
	seed     uint64
}

func (p *solveProgress) update(inst problem.Instance, seed uint64, spent, best float64) {
	p.Lock()
	defer p.Unlock()
	run := solveRun{inst, seed}
	p.total, p.spent[run] = p.total+spent-p.spent[run], spent
	label := inst.Name()
	if !problem.Maximises(inst) {
		label += ": " + costOf(inst, best).String()
	}
	showProgress(p.total/float64(p.runs), label)
}

// solveLine is a resultLine with what only a search has.
type solveLine struct {
	resultLine
	*architectureFields
	Episodes int              `json:"episodes,omitempty"`
	SetAside []solve.SetAside `json:"set_aside,omitempty"`
}

// architectureFields are what only the search of a table has. Accuracies are in percent.
type architectureFields struct {
	ValidAccuracy float64 `json:"valid_accuracy"`
	TestAccuracy  float64 `json:"test_accuracy"`
	Evaluations   int     `json:"evaluations"`
}

func architectureOf(task eval.Task, result eval.Result, detail solve.Detail) *architectureFields {
	table, ok := task.Instance.(*nas.Table)
	if !ok {
		return nil
	}
	valid, test, err := table.Accuracies(result.Solution)
	if err != nil {
		return nil
	}
	return &architectureFields{valid, test, detail.Evaluations}
}

// solvePrinter takes the results in order, and sums up those of each instance.
type solvePrinter struct {
	*solveCmd
	table  *table.Table
	trace  *bufio.Writer
	errors []error
	gaps   []float64 // the mean of each instance
	rows   int

	instance problem.Instance
	results  []eval.Result // its good runs so far
}

func (p *solvePrinter) add(task eval.Task, result eval.Result) {
	if task.Instance != p.instance {
		p.sumUp()
		p.instance = task.Instance
	}
	detail, err := eval.DetailOf[solve.Detail](result)
	p.errors = append(p.errors, err, p.writeTrace(task, detail.Trace))
	for _, op := range detail.SetAside {
		notef("geak: %s, seed %d: operator %s is set aside: %s", task.Instance.Name(), task.Seed, op.Operator, op.Error)
	}
	if result.Status == eval.OK {
		p.results = append(p.results, result)
	} else {
		notef("geak: %s, seed %d: %s", task.Instance.Name(), task.Seed, result.Error)
		p.errors = append(p.errors, errReported)
	}
	if p.JSON {
		p.errors = append(p.errors, printJSON(solveLine{newResultLine(task, result), architectureOf(task, result, detail), detail.Episodes, detail.SetAside}))
	}
}

func (p *solvePrinter) writeTrace(task eval.Task, episodes []solve.TraceEpisode) error {
	type traceLine struct {
		Instance string `json:"instance"`
		Seed     uint64 `json:"seed"`
		solve.TraceEpisode
	}
	encoder := json.NewEncoder(p.trace)
	encoder.SetEscapeHTML(false)
	for _, episode := range episodes {
		if err := encoder.Encode(traceLine{task.Instance.Name(), task.Seed, episode}); err != nil {
			return err
		}
	}
	return nil
}

// sumUp saves the best solution of the instance whose runs are over, and gives it its row.
func (p *solvePrinter) sumUp() {
	if len(p.results) == 0 {
		return
	}
	best := p.results[0]
	var costs []float64
	for _, result := range p.results {
		if costs = append(costs, result.Cost); better(p.instance, result.Cost, best.Cost) {
			best = result
		}
	}
	mean, known, gap := stats.Mean(costs), table.Text(""), table.Text("")
	if fields := costOf(p.instance, mean); fields.Gap != nil {
		known, gap, p.gaps = table.Number(*fields.BestKnown), table.Percent(*fields.Gap, 2), append(p.gaps, *fields.Gap)
	}
	p.table.Add(table.Text(p.instance.Name()), table.Int(len(costs)), table.Number(best.Cost), table.Number(mean),
		known, gap, table.Int(best.Fuel), table.Float(best.Seconds, 2))
	p.errors = append(p.errors, p.save(p.instance, best.Solution))
	p.results, p.rows = nil, p.rows+1
}

func (p *solvePrinter) finish() error {
	if p.sumUp(); len(p.gaps) > 1 {
		blank := table.Text("")
		p.table.Rule()
		p.table.Add(table.Text("mean"), blank, blank, blank, blank, table.Percent(stats.Mean(p.gaps), 2), blank, blank)
	}
	if !p.JSON && p.rows > 0 {
		p.errors = append(p.errors, printTable(p.table))
	}
	if p.trace != nil {
		p.errors = append(p.errors, p.trace.Flush())
	}
	return errors.Join(p.errors...)
}
