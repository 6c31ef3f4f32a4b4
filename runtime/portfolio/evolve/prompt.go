package evolve

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"geak/runtime/problem"
	"geak/runtime/synth"
)

// prompt is the dot of the templates. docs/models.md describes it for those who write their own.
type prompt struct {
	Slot                string
	Operation           string
	Number              int      // of the candidate, from 1
	Nodes               int      // the size of the largest training instance
	OnMap               bool     // instances are points in the plane
	Guides              bool     // the function steers a solver, and does not build the solution
	Seed                string   // the task's, if the run starts from it
	LoopSteps, Elements string   // amounts of work that its fuel safely pays for
	Instances           int      // in the training set
	Ranges              []string // of the given instances' fields
	Objective           string   // what a standard problem asks; the card has a user's
	Maximised           bool
	Signature           string // the function's parameters, if the request quotes no program that shows them
	Baseline            string // whose cost is 1
	Perturbed           bool
	ByGap               bool
	Parents             []shown   // the better first
	Standing            *standing // of the first parent; nil if it ties with its rivals everywhere
	Edit                bool      // the first parent is long, and the request is for a change to it
	Population          []shown
	History             []move
	Reflection          string
	Reflections         []string
}

// shown is a program as a prompt quotes it.
type shown struct {
	Description, Source string
	Fitness             float64
	Wins                int      // the training instances on which no other parent is better
	Fuel                *fuelUse // of a parent that is a heuristic
}

// move is a past step of the search.
type move struct {
	From, To string  // the descriptions of the parent and of the child
	Change   float64 // of the mean cost, in percent
	Kept     bool    // the child joined the portfolio
}

func show(c *candidate) shown {
	return shown{Description: withoutChange(c.Description), Source: c.Source, Fitness: c.Fitness}
}

// completePrompt adds what a strategy cannot know.
func (r *run) completePrompt(ctx context.Context, p *proposal, slot *slot, number int) error {
	q := &p.prompt
	q.Slot, q.Operation, q.Number, q.Instances = slot.Name, p.operation, number, len(r.training)
	q.Perturbed = r.Phases > 1 && r.method.instances != evolvedByGap && r.whyNoInstances() == ""
	q.OnMap, q.Guides = r.target.onMap(), r.target.stepwise() || r.target.scored()
	if q.Baseline = "a plain baseline"; r.target.seeded() {
		q.Seed, q.Baseline = r.target.Seed(), "the seed"
	}
	if q.Ranges, q.Maximised = r.ranges(), r.target.Maximises(); r.target.Own == nil {
		q.Objective = r.target.Problem.Doc
	}
	q.ByGap = r.method.instances == evolvedByGap
	largest := slices.MaxFunc(r.training, func(a, b trainee) int { return a.Size() - b.Size() }).Instance
	q.Nodes = largest.Size()
	// A model fills the budget that it is told, and guesses low, so these leave a margin of about four.
	q.LoopSteps, q.Elements = roughly(r.fuelFor(largest)/100), roughly(r.fuelFor(largest)/5)
	for _, parent := range p.parents {
		s := show(parent)
		s.Source, s.Wins = slot.quoted(parent.Source), wins(parent, p.parents)
		q.Parents = append(q.Parents, s)
	}
	if len(p.parents) == 0 {
		// A small model overlooks the card, and makes up parameters of its own.
		if showsSeed := q.Seed != "" && p.template == "create"; !showsSeed && (slot.task == nil || len(slot.task.Functions) == 1) {
			q.Signature = synth.Signature(slot.Slot)
		}
		return nil
	}
	q.Edit = synth.Long(q.Parents[0].Source) && (p.edits || p.kind == synth.Mutate || p.kind == synth.Tune)
	if slot.task == nil || r.journal.End() != nil { // a finished run asks nothing, and records nothing
		return nil
	}
	return r.giveFeedback(ctx, p)
}

// subject tells a writer what a slot's programs are for.
func (r *run) subject(s *slot) synth.Subject {
	if s.task == nil {
		return synth.Subject{Problem: r.target.Problem, Starter: r.target.randomMutator().Source}
	}
	return synth.Subject{Problem: r.target.Problem, Task: s.task, Starter: s.task.Seed(), Instances: r.probed(), Settings: r.TaskSettings, Guide: r.guide}
}

// probed are the instances that the built-in synthesizer learns from. Those of other sizes come first, since they
// tell axes apart that are equally long in the rest.
func (r *run) probed() []problem.Instance {
	instances, alike := r.tinyOnes(), []problem.Instance{}
	for _, t := range r.training[:r.initial] {
		if slices.ContainsFunc(instances, func(inst problem.Instance) bool { return inst.Size() == t.Size() }) {
			alike = append(alike, t.Instance)
		} else if len(instances) < synth.Probed {
			instances = append(instances, t.Instance)
		}
	}
	instances = append(instances, alike...)
	return instances[:min(len(instances), synth.Probed)]
}

// roughly words a count by its first digit.
func roughly(count int64) string {
	unit := int64(1)
	for count/unit >= 10 {
		unit *= 10
	}
	if count = count / unit * unit; count >= 1e6 {
		return fmt.Sprint(count/1e6, " million")
	}
	return fmt.Sprint(count)
}

// ask puts a question of a strategy's own to the model and waits. It returns "" if no answer came.
func (r *run) ask(ctx context.Context, id, template string, question prompt) string {
	job, err := r.writer.Start(ctx, synth.Task{ID: id, Kind: synth.Text, Template: template, Data: question})
	var draft synth.Draft
	if err == nil {
		draft, err = job.Wait()
	}
	r.usage = r.usage.Plus(draft.Usage)
	if err != nil && !errors.Is(err, synth.ErrBudget) {
		r.abort(err)
	}
	return draft.Source
}
