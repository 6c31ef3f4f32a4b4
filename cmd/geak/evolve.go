package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/portfolio/evolve"
	"geak/runtime/problem"
	"geak/runtime/program/runnable"
	"geak/runtime/report/table"
	"geak/runtime/synth"
	"geak/runtime/task"
)

type evolveCmd struct {
	Task   string   `arg:"" help:"A task's file, or a standard task such as tsp.greedy; 'geak doc' lists those."`
	Dir    string   `name:"run" required:"" placeholder:"DIR" help:"The run folder. The result is DIR/portfolio.gk."`
	Method string   `placeholder:"NAME" help:"geak (the default, unless a flag of PIAC is given), piac, piac-rnd, piac-gap, eohs, eoh, reevo, funsearch, mcts-ahd, llamea, sample, or select, which only chooses among --from. Several, with commas, make an experiment."`
	Runs   positive `placeholder:"N" help:"Make an experiment: a run in DIR for each method, with each of N seeds from --seed upward."`
	Evals  positive `placeholder:"N" help:"Heuristics to evaluate, failed ones included (default: 400, or 3000 for geak with no model on a quick task)."`
	Size   positive `placeholder:"K" help:"Members of the portfolio (default: 5)."`
	Train  words    `placeholder:"INSTANCE..." help:"Training instances (default: the task's)."`
	Test   words    `placeholder:"INSTANCE..." help:"Held-out instances for the final gap (default: the task's, or the training SPECs with another seed)."`
	From   words    `placeholder:"PROGRAM..." help:"Programs, portfolios or folders of them that join the first population."`
	Origin string   `placeholder:"TEXT" help:"The origin to record for --from programs that state none (default: the file's name)."`
	Fuel   positive `placeholder:"N" help:"The most fuel that a heuristic may use on a training instance."`
	Polish positive `placeholder:"N" help:"Have the built-in synthesizer try N tunings of each new member or, under geak, N variations of each of a model's programs (default there: 100)."`

	Pairing       string   `group:"PIAC" placeholder:"RULE" help:"How parents are paired: complementary (the default), distance or random."`
	NoReflection  bool     `group:"PIAC" help:"Do not ask the model to reflect before it writes."`
	Phases        positive `group:"PIAC" placeholder:"T" help:"Phases of heuristics, with an instance phase between two (default: 4)."`
	Mutators      positive `group:"PIAC" placeholder:"N" help:"Mutators to evaluate in an instance phase (default: 30, fewer in a short run)."`
	Executions    positive `group:"PIAC" placeholder:"N" help:"Instances that each mutator makes (default: 4)."`
	Add           positive `group:"PIAC" placeholder:"N" help:"Instances that join the training set in a phase (default: 8)."`
	Perturbations positive `group:"PIAC" placeholder:"N" help:"Perturbed runs on each generated instance (default: 64, or as few as 8 where a solve is heavy)."`
	Sigma         float64  `group:"PIAC" default:"0.01" placeholder:"X" help:"The strength of their noise (default: 0.01)."`

	commonFlags
	instanceFlags
	settingFlags
	modelFlags
	natsFlags
}

func (c *evolveCmd) Run(ctx context.Context) (err error) {
	if c.isExperiment() {
		return c.experiment(ctx)
	}
	j, source, err := c.create(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.Close()) }()
	return runEvolution(ctx, j, source, c.commonFlags, c.natsFlags)
}

// create starts the run folder.
func (c *evolveCmd) create(ctx context.Context) (*journal.Journal, synth.Source, error) {
	p, err := c.openTask()
	if err != nil {
		return nil, nil, err
	}
	settings, source, err := c.settings(p.Task)
	if err != nil {
		return nil, nil, err
	}
	training, heldOut, err := c.sets(ctx, p)
	if err != nil {
		return nil, nil, explainJudge(p, err)
	}
	if p.Task.Baseline == "" { // the run would find out too, but only once it has made its folder
		if err := tryTask(ctx, p, settings.TaskSettings, c.commonFlags, slices.Concat(training, heldOut)...); err != nil {
			return nil, nil, err
		}
	}
	settings.Specs = p.Task.Specs(c.Train)
	j, err := evolve.Create(c.Dir, settings, training, heldOut)
	return j, source, err
}

func (c *evolveCmd) openTask() (*runnable.Program, error) {
	p, err := runnable.OpenTask(c.Task)
	if errors.Is(err, task.ErrUnknown) {
		return nil, usageError{err}
	}
	return p, err
}

func (c *evolveCmd) settings(t *task.Task) (s evolve.Settings, source synth.Source, err error) {
	s = evolve.Settings{
		Slot: t.Name, Task: t.Ref().Text, Method: c.Method, Seed: c.Seed, Evaluations: int(c.Evals), Size: int(c.Size), Fuel: int64(c.Fuel), Polish: int(c.Polish),
		Pairing: c.Pairing, NoReflection: c.NoReflection, Phases: int(c.Phases), Mutators: int(c.Mutators), Executions: int(c.Executions),
		Added: int(c.Add), Perturbations: int(c.Perturbations), Sigma: c.Sigma,
	}
	if c.Sigma == 0 {
		return s, nil, usagef("--sigma must be above 0")
	}
	if s.TaskSettings, err = c.taskSettings(t); err != nil {
		return s, nil, err
	}
	if s.From, err = evolve.LoadPrograms(c.From, t, c.Origin); err != nil {
		return s, nil, err
	}
	if err := s.Complete(); err != nil {
		return s, nil, usageError{err}
	}
	s.Model, source, err = c.model()
	return s, source, err
}

// sets loads the training and the held-out instances.
func (c *evolveCmd) sets(ctx context.Context, p *runnable.Program) (training, heldOut []problem.Instance, err error) {
	if c.quiet = true; len(c.Train) == 0 {
		c.Train = p.Task.Training(p.TaskFolder())
	}
	if len(c.Train) == 0 {
		return nil, nil, errNoInstances(p.Task, " with --train")
	}
	opts := instancesFor(p, c.Seed)
	if training, err = c.instances(ctx, c.Train, opts); err != nil {
		return nil, nil, err
	}
	opts.Default = p.Task.HeldOut(p.TaskFolder(), c.Train, c.Seed)
	heldOut, err = c.instances(ctx, c.Test, opts)
	return training, heldOut, err
}

// runEvolution takes a new or a resumed run to its end.
func runEvolution(ctx context.Context, j *journal.Journal, source synth.Source, common commonFlags, nats natsFlags) error {
	evaluator, done, err := nats.evaluator(ctx, common.jobs())
	if err != nil {
		return unfinished(j, evolve.Document, err)
	}
	defer done()
	result, err := watchEvolution(ctx, j, source, evaluator)
	switch {
	case errors.Is(err, evolve.ErrNothingWorks), errors.Is(err, evolve.ErrTask):
		return err
	case err != nil:
		return unfinished(j, evolve.Document, err)
	case common.JSON:
		return printEvolutionJSON(j, result)
	}
	return printEvolution(result, j.Usage())
}

func watchEvolution(ctx context.Context, j *journal.Journal, source synth.Source, evaluator eval.Evaluator) (*evolve.Result, error) {
	defer endProgress()
	if j.Notify = notice; !source.ReadsPrompts() && j.Header().Evaluations > 0 {
		notice("programs are written by the built-in synthesizer, which is no LLM; --model names one")
	}
	watch := evolutionWatch{journal: j, since: time.Now(), printed: time.Now()}
	return evolve.Run(ctx, j, evolve.Environment{Source: source, Evaluator: evaluator, Progress: watch.show, Notify: notice})
}

func printEvolutionJSON(j *journal.Journal, result *evolve.Result) error {
	return printJSON(struct {
		*evolve.Result
		runFields
	}{result, runFieldsOf(j)})
}

// evolutionWatch shows a run's progress: on the bar, and as a line for each tenth of the work or each minute.
type evolutionWatch struct {
	journal *journal.Journal
	since   time.Time // when the work that is not a replay began
	before  float64   // the share that was done by then
	tenths  int
	printed time.Time
}

func (w *evolutionWatch) show(p evolve.Progress) {
	tenths := int(10 * p.Done)
	if p.Replaying {
		w.since, w.before, w.tenths = time.Now(), p.Done, tenths
		return
	}
	best, left, tokens, activity := "none", "", "", "heuristics"
	if p.Members > 0 {
		best = fmt.Sprintf("%.9g", p.Best)
	}
	if p.Done > w.before && p.Done < 1 {
		left = fmt.Sprintf(", %v left", time.Duration(float64(time.Since(w.since))*(1-p.Done)/(p.Done-w.before)).Round(time.Second))
	}
	if p.Tokens > 0 {
		tokens = ", " + spending(w.journal.Usage())
	}
	if p.Mutating {
		activity = "instances"
	}
	line := fmt.Sprintf("%d/%d, best %s%s%s; failed: %s", p.Evaluations, p.Budget, best, tokens, left, p.Failures)
	if tenths > w.tenths || time.Since(w.printed) > time.Minute {
		w.tenths, w.printed = tenths, time.Now()
		notef("phase %d/%d, %s: %s", p.Phase, p.Phases, activity, line)
	}
	showProgress(p.Done, line)
}

func printEvolution(r *evolve.Result, usage journal.Usage) error {
	baseline := "vs seed"
	if r.Baseline != r.Slot {
		baseline += " of " + r.Baseline
	}
	members := table.New("member", baseline, "wins", "origin", "description")
	for _, m := range r.Members {
		members.Add(table.Text(m.Name), table.Percent(100*(m.Cost-1), 2), table.Number(float64(m.Wins)), table.Text(m.Origin), table.Text(abridged(m.Description)))
	}
	if err := errors.Join(printTable(members), printAccounts(r.Models)); err != nil {
		return err
	}
	printf("\n%d evaluations on %d training instances, %s. Failed: %s.", r.Evaluations, r.Instances, spending(usage), r.Failures)
	if budget := map[string]string{"tokens": "token budget", "money": "cap in money"}[r.Reason]; budget != "" {
		printf("The %s ended the run.", budget)
	}
	for _, h := range r.HeldOut {
		if h.Member == "" {
			printf("Every member fails on the held-out instance %s.", h.Instance)
		}
	}
	switch {
	case r.Gap != nil:
		printf("Mean gap on %d held-out instances: %.3f%%", len(r.HeldOut), *r.Gap)
	case len(r.HeldOut) == 0:
		printf("There is no held-out gap: no instance is held out that is not also a training instance.")
	}
	if r.Means != nil {
		printf("Mean cost on %d held-out instances: %.6g, where the seed has %.6g", len(r.HeldOut), r.Means.Portfolio, r.Means.Seed)
	}
	printf("The portfolio is in %s", r.Document)
	return nil
}

func abridged(text string) string {
	const width = 70
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-3]) + "..."
	}
	return text
}
