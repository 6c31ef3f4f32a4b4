// Package learn is GEAKG's offline half. It builds a snapshot from a schema and training instances:
// a topology (L0), a pool of operators (L1), and pheromones, rules and thresholds (L2).
package learn

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"geak/runtime/eval"
	"geak/runtime/graph/snapshot"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/report/stats"
	"geak/runtime/synth"
)

// Environment is what a run uses, and its result does not depend on, given the same replies.
type Environment struct {
	Source    synth.Source
	Evaluator eval.Evaluator
	Notify    func(message string)                // may be nil
	Progress  func(done float64, activity string) // may be nil
}

// Result describes a finished run.
type Result struct {
	Document  string        `json:"snapshot"`
	Edges     int           `json:"edges"`
	Operators int           `json:"operators"`
	Rules     int           `json:"rules"`
	Failures  journal.Tally `json:"failures"` // of the operators and the topology that were asked for
	Reason    string        `json:"ended_by"` // "rounds", "tokens" or "money"
	Tokens    int           `json:"tokens"`
	// The mean gaps, in percent, of the snapshot and of its uniform twin on the training instances,
	// with seeds that training did not use.
	Gap        float64 `json:"gap"`
	UniformGap float64 `json:"uniform_gap"`
}

type learner struct {
	Settings
	Environment
	instances, trials []problem.Instance
	journal           *journal.Journal
	writer            *synth.Writer

	graph       *snapshot.Snapshot
	colony      colony
	round       int
	steps       int // iterations so far
	searches    int
	usage       journal.Usage
	failures    journal.Tally
	outOfTokens bool
	best        []*float64 // the best cost seen on each instance
	treated     []int      // how many operators each role has been asked for
	newcomers   []string   // the operators that have joined since the last round
	verdicts    []verdict  // on operators that have left the pool
}

// Run learns in a folder that Create made, or goes on from where an earlier Run stopped.
// SnapshotFile always holds the graph of the last whole round.
func Run(ctx context.Context, j *journal.Journal, env Environment) (*Result, error) {
	l := &learner{journal: j, Environment: env}
	if err := l.load(); err != nil {
		return nil, err
	}
	l.best, l.treated = make([]*float64, len(l.instances)), make([]int, len(l.graph.Schema.Roles))
	l.colony.byLevel = l.ByLevel
	l.graph.Name, l.writer = l.Name, synth.NewWriter(env.Source, j, l.Model.Options)
	ctx, cancel := context.WithCancel(ctx)
	defer l.writer.Close()
	defer cancel()

	for _, stage := range []func(context.Context) error{l.begin, l.proposeTopology, l.evolveHybrid, l.seedPool, l.refine, l.race, l.train} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	return l.finish(ctx)
}

// begin describes the snapshot and saves it, so that a run that is stopped at once leaves one too.
func (l *learner) begin(context.Context) error {
	var names []string
	for _, inst := range l.instances {
		names = append(names, inst.Name())
		best, _ := inst.BestKnown()
		if err := l.journal.Add(journal.Record{Instance: &journal.Instance{Name: inst.Name(), Use: journal.Training, Reference: best}}); err != nil {
			return err
		}
	}
	if !l.writer.ReadsPrompts() && (l.Rounds > 0 || l.Hybrid.Role != "") {
		l.notify("operators are written by the built-in synthesizer, which is no LLM")
	}
	const maxNamed = 6
	if len(names) > maxNamed {
		names = append(names[:maxNamed], fmt.Sprintf("and %d more", len(names)-maxNamed))
	}
	l.graph.Doc = "Learned on " + strings.Join(names, ", ") + "."
	return l.save("start")
}

// save writes the snapshot, once for each key: a resumed run does not go back to an earlier one.
func (l *learner) save(key string) error {
	_, err := journal.Memo(l.journal, "saved/"+key, func() (bool, error) {
		return true, errors.Join(
			l.journal.WriteFile(SnapshotFile, []byte(l.graph.Text())),
			l.journal.WriteFile(UniformFile, []byte(l.graph.Uniform().Text())))
	})
	return err
}

// refine is the loop of the paper's Algorithm 1: train, find the weak roles, write operators for them.
func (l *learner) refine(ctx context.Context) error {
	for l.round < l.Rounds {
		if err := l.train(ctx); err != nil || l.outOfTokens {
			return err
		}
		weak := l.weakRoles()
		if err := l.writeOperators(ctx, weak); err != nil || l.outOfTokens || len(weak) == 0 {
			return err
		}
	}
	return nil
}

func (l *learner) finish(ctx context.Context) (*Result, error) {
	focus(l.graph, l.Focus)
	if err := l.save("final"); err != nil {
		return nil, err
	}
	learned, _, err := l.measure(ctx, "final/learned", l.graph, raceHeats)
	if err != nil {
		return nil, err
	}
	uniform, _, err := l.measure(ctx, "final/uniform", l.graph.Uniform(), raceHeats)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Document: l.journal.Path(SnapshotFile), Edges: len(l.graph.Edges), Operators: len(l.graph.Operators),
		Rules: len(l.graph.Rules), Tokens: l.usage.Total(), Gap: stats.Mean(learned), UniformGap: stats.Mean(uniform),
		Failures: append(journal.Tally{}, l.failures...), Reason: "rounds",
	}
	if l.outOfTokens {
		result.Reason = l.Model.Binding(l.usage)
	}
	if err := l.journal.Add(journal.Record{End: &journal.End{Document: SnapshotFile, Reason: result.Reason}}); err != nil {
		return nil, err
	}
	return result, l.journal.Sync()
}

// collect waits for a job, and records and counts its draft as the candidate c.
func (l *learner) collect(job *synth.Job, c journal.Candidate) (synth.Draft, error) {
	draft, err := job.Wait()
	if err != nil {
		return draft, err
	}
	if recorded := l.journal.Candidate(c.ID); recorded != nil {
		draft.Recall(recorded) // the recorded evidence is about the pool that this outcome gave
	}
	l.usage = l.usage.Plus(draft.Usage)
	c.Origin, c.Source, c.Description, c.Repairs = draft.Origin, draft.Source, draft.Description, draft.Repairs
	if c.Status, c.Failure = draft.Status, draft.Failure; c.Status != journal.OK {
		l.failures.Add(c)
	}
	return draft, l.journal.Add(journal.Record{Candidate: &c})
}

func (l *learner) notify(format string, args ...any) {
	if l.Notify != nil {
		l.Notify(fmt.Sprintf(format, args...))
	}
}

func (l *learner) progress(label string) {
	done := float64(l.steps) / float64((l.Rounds+1)*l.Iterations)
	done = max(done, l.Model.Share(l.usage))
	if l.Progress != nil {
		l.Progress(done, label)
	}
}
