package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"geak/runtime/graph/learn"
	"geak/runtime/graph/snapshot"
	"geak/runtime/journal"
	"geak/runtime/operator"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/load"
	"geak/runtime/problem/nas"
	"geak/runtime/program"
	"geak/runtime/synth"
)

type learnCmd struct {
	Instances []string `arg:"" optional:"" name:"instance" help:"Files, folders, FILE#NAME or SPECs to train on (default: four generated TSP instances)."`
	Dir       string   `name:"run" required:"" placeholder:"DIR" help:"A new folder for the run. The result is DIR/snapshot.gk."`
	Schema    string   `placeholder:"DOCUMENT" help:"A schema, or a snapshot to train further (default: std:optimization, std:blackbox for problems in gk, or std:architecture for tables)."`
	Operator  []string `placeholder:"FILE" sep:"none" help:"Add the operators of this file to the pool. It may be repeated."`
	Name      string   `placeholder:"NAME" help:"The snapshot's name (default: the schema's)."`

	Rounds     *uint16  `group:"Training" placeholder:"N" help:"Rounds that write operators; 0 trains the pool as it is (default: 3, or until --tokens are spent)."`
	Iterations positive `group:"Training" placeholder:"N" help:"Pheromone updates in a round (default: 10)."`
	Ants       positive `group:"Training" placeholder:"N" help:"Searches of each instance for one update (default: 10)."`
	Fuel       positive `group:"Training" placeholder:"N" help:"Fuel of one search (default: 50,000 for each element)."`
	Evals      positive `group:"Training" placeholder:"N" help:"Architectures that one search of a table evaluates (default: 100)."`
	Focus      positive `group:"Training" placeholder:"N" help:"Raise the final pheromones to this power (default: 3, and 1 for tables)."`

	Hybrid      string   `group:"Hybrid" placeholder:"ROLE" help:"First evolve this role's operator, in LLaMEA's way."`
	HybridShare float64  `group:"Hybrid" default:"0.3" placeholder:"X" help:"Its share of --tokens (default: 0.3)."`
	HybridSteps positive `group:"Hybrid" placeholder:"N" help:"Its children at most (default: 20)."`

	modelFlags
	commonFlags
	instanceFlags
	natsFlags
}

func (c *learnCmd) Run(ctx context.Context) (err error) {
	c.quiet = true
	instances, err := c.instances(ctx, c.Instances, load.Options{Seed: c.Seed, Default: []string{"tsp:rue:150x2", "tsp:cluster:150x2"}})
	if err != nil {
		return err
	}
	start, err := c.start(instances)
	if err != nil {
		return err
	}
	model, source, err := c.model()
	if err != nil {
		return err
	}
	settings := learn.Settings{
		Name: c.Name, Rounds: -1, Iterations: int(c.Iterations), Ants: int(c.Ants), Fuel: int64(c.Fuel), Evals: int(c.Evals), Focus: int(c.Focus),
		Hybrid: learn.Hybrid{Role: c.Hybrid, Share: c.HybridShare, Steps: int(c.HybridSteps)}, Model: model, Seed: c.Seed,
	}
	if c.Rounds != nil {
		settings.Rounds = int(*c.Rounds)
	}
	if err := settings.Complete(start, source.ReadsPrompts()); err != nil {
		return usageError{err}
	}
	j, err := learn.Create(c.Dir, start, instances, settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.Close()) }()
	return runLearning(ctx, j, source, c.commonFlags, c.natsFlags)
}

// start loads the schema and the user's operators, and tries them all.
func (c *learnCmd) start(instances []problem.Instance) (*snapshot.Snapshot, error) {
	solutions := func(inst problem.Instance) string {
		if inst.Kind() == nas.Kind {
			return snapshot.Architectures
		} else if operator.SlotOf(inst) == operator.BlackBox() {
			return snapshot.AnySolutions
		}
		return snapshot.Permutations
	}
	standard := map[string]string{snapshot.Permutations: "std:optimization", snapshot.Architectures: "std:architecture", snapshot.AnySolutions: "std:blackbox"}
	name := standard[solutions(instances[0])]
	// The roles that --operator and --hybrid name for an order are those of std:optimization.
	if c.Operator == nil && c.Hybrid == "" && !slices.ContainsFunc(instances, func(inst problem.Instance) bool { return custom.Of(inst) == nil }) {
		name = standard[snapshot.AnySolutions]
	}
	source, err := program.Load(cmp.Or(c.Schema, name))
	if err != nil {
		return nil, err
	}
	s, err := snapshot.Open(source)
	if err != nil {
		return nil, err
	}
	misfit := func(inst problem.Instance) bool {
		return solutions(inst) != s.Schema.Solutions && (solutions(inst) != snapshot.Permutations || s.Schema.Solutions != snapshot.AnySolutions)
	}
	if i := slices.IndexFunc(instances, misfit); i >= 0 {
		return nil, fmt.Errorf("%s is a schema for %s, and the solutions of %s are %s", s.Schema.Name, s.Schema.Solutions, instances[i].Name(), solutions(instances[i]))
	}
	learn.LendData(s, instances)
	if err := learn.Check(s, s.Operators, instances); err != nil {
		return nil, source.Explain(fmt.Errorf("%s: %w", source.Name, err))
	}
	for _, file := range c.Operator {
		if source, err = program.Load(file); err != nil {
			return nil, err
		}
		known := len(s.Operators)
		if s, err = s.WithOperators(source.Text, filepath.Base(file)); err == nil {
			err = learn.Check(s, s.Operators[known:], instances)
		}
		if err != nil {
			return nil, source.Explain(fmt.Errorf("%s: %w", file, err))
		}
	}
	return s, nil
}

// runLearning is the part that `geak resume` shares.
func runLearning(ctx context.Context, j *journal.Journal, source synth.Source, common commonFlags, nats natsFlags) error {
	j.Notify = notice
	evaluator, done, err := nats.evaluator(ctx, common.jobs())
	if err != nil {
		return unfinished(j, learn.SnapshotFile, err)
	}
	defer done()
	result, err := learn.Run(ctx, j, learn.Environment{Source: source, Evaluator: evaluator, Notify: notice, Progress: showProgress})
	endProgress()
	switch {
	case errors.Is(err, learn.ErrLastOperator):
		return err
	case err != nil:
		return unfinished(j, learn.SnapshotFile, err)
	case common.JSON:
		return printJSON(struct {
			*learn.Result
			runFields
		}{result, runFieldsOf(j)})
	}
	printf("%d edges, %d operators and %d rules, for %s. Failed: %s.", result.Edges, result.Operators, result.Rules, spending(j.Usage()), result.Failures)
	printf("Mean gap of short searches on the training instances: %.3f%% as learned, %.3f%% with uniform pheromones.", result.Gap, result.UniformGap)
	printf("The snapshot is in %s", result.Document)
	return nil
}
