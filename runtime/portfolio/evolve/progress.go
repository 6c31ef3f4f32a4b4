package evolve

import (
	"slices"

	"geak/runtime/journal"
	"geak/runtime/portfolio"
)

// Progress is the state of a run.
type Progress struct {
	Phase, Phases       int  // Phase counts from 1
	Mutating            bool // the phase is still getting its instances
	Evaluations, Budget int
	Instances           int // in the training set
	Members             int
	Best                float64 // the portfolio's mean cost on the given training instances, once it has a member
	Failures            journal.Tally
	Tokens              int
	Done                float64 // the share of the work that is done
	Replaying           bool    // this work was done before the run was resumed
}

// intake counts what a run has taken in.
type intake struct {
	evaluations, mutators, steps int
	usage                        journal.Usage
	failures                     journal.Tally
}

// enter records and counts a candidate.
func (r *run) enter(c *candidate) error {
	r.usage = r.usage.Plus(c.usage)
	if !c.ok() && !r.isFree(c.proposal) {
		r.failures.Add(c.Candidate)
		if c.Operation == journal.Given {
			r.notify("%s is left out, as %s: %s", c.proposal.given.Name, c.Status, c.Failure)
		}
	}
	record := c.Candidate
	return r.journal.Add(journal.Record{Candidate: &record})
}

// replaying reports whether the journal already holds the next step.
func (r *run) replaying() bool { return r.journal.Step(r.steps) != nil }

// step records the portfolio. The document is written first, and never during a replay, so that it is
// never older than the journal.
func (r *run) step(added []string) error {
	if !r.replaying() && !slices.Equal(r.saved, r.members) {
		if err := r.save(); err != nil {
			return err
		}
	}
	step := &journal.Step{Index: r.steps, Phase: r.phase, Evaluations: r.evaluations, Tokens: r.usage.Total(), Members: idsOf(r.members), Added: added}
	if len(r.members) > 0 {
		costs := costsOf(r.members)
		step.Best = portfolio.Performance(costs...)
		for i := range costs {
			costs[i] = costs[i][:r.initial]
		}
		step.Initial = portfolio.Performance(costs...)
	}
	r.showProgress(false)
	r.steps++
	return r.journal.Add(journal.Record{Step: step})
}

func idsOf(candidates []*candidate) (ids []string) {
	for _, c := range candidates {
		ids = append(ids, c.ID)
	}
	return ids
}

func (r *run) showProgress(mutating bool) {
	if r.Progress != nil {
		r.Progress(Progress{
			Phase: r.phase + 1, Phases: r.Phases, Mutating: mutating, Evaluations: r.evaluations, Budget: r.Evaluations,
			Instances: len(r.training), Members: len(r.members), Best: r.bestCost(), Failures: slices.Clone(r.failures), Tokens: r.writer.Spent(),
			Done: r.done(), Replaying: r.replaying(),
		})
	}
}

// bestCost is in the instances' own units.
func (r *run) bestCost() float64 {
	if len(r.members) == 0 {
		return 0
	}
	var costs []portfolio.Costs
	for _, member := range r.members {
		var own portfolio.Costs
		for x, t := range r.training[:r.initial] {
			own = append(own, r.sign()*t.absolute(member.costs[x]))
		}
		costs = append(costs, own)
	}
	return r.sign() * portfolio.Performance(costs...)
}

// done weighs candidates by their solves or, when a model writes them and sets the pace, all alike.
func (r *run) done() float64 {
	perMutator, perHeuristic, growth := r.Executions*(r.Size+r.Perturbations), r.initial, r.Added
	if r.Source.ReadsPrompts() {
		perMutator, perHeuristic, growth = 1, 1, 0
	}
	done, all := r.mutators*perMutator, (r.Phases-1)*r.Mutators*perMutator
	for phase := range r.Phases {
		start, end := phase*r.Evaluations/r.Phases, (phase+1)*r.Evaluations/r.Phases
		done += max(0, min(r.evaluations, end)-start) * (perHeuristic + phase*growth)
		all += (end - start) * (perHeuristic + phase*growth)
	}
	share := float64(done) / float64(max(all, 1))
	return min(max(share, r.Model.Share(r.usage)), 1)
}
