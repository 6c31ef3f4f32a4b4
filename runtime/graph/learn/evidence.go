package learn

import (
	"math"
	"slices"

	"geak/runtime/graph"
	"geak/runtime/graph/condition"
	"geak/runtime/graph/snapshot"
)

// tally sums up what came of the choices of one edge or operator.
type tally struct {
	Uses      float64 `json:"u,omitempty"`
	Successes float64 `json:"s,omitempty"` // uses that the best solution improved after
	Changes   float64 `json:"c,omitempty"` // uses that changed the cost, or evaluated something, by themselves
	Reward    float64 `json:"r,omitempty"`
	Effort    float64 `json:"e,omitempty"` // from fuel, or from evaluations where those are the expense
	// Declined counts the calls of an operator that did not apply, which are no uses.
	Declined float64 `json:"d,omitempty"`
}

// plus returns t + factor × u.
func (t tally) plus(u tally, factor float64) tally {
	return tally{
		t.Uses + float64(factor*u.Uses), t.Successes + float64(factor*u.Successes), t.Changes + float64(factor*u.Changes),
		t.Reward + float64(factor*u.Reward), t.Effort + float64(factor*u.Effort), t.Declined + float64(factor*u.Declined),
	}
}

// foreign reports whether an operator is for other problems than those that the tally is about.
func (t tally) foreign() bool { return t.Declined > 0 && t.Uses == 0 }

// merit is the reward for a unit of effort.
func (t tally) merit() float64 {
	if t.Effort <= 0 {
		return 0
	}
	return t.Reward / t.Effort
}

func sum(tallies []tally, indices []int) (total tally) {
	for _, i := range indices {
		total = total.plus(tallies[i], 1)
	}
	return total
}

// situations are the conditions that mined rules may have, each with its opposite.
var situations = [...][2]string{
	{"stagnation >= 2", "stagnation < 2"},
	{"failed_episodes > size", "failed_episodes <= size"},
	{"improvement_rate < 0.1", "improvement_rate >= 0.1"},
	{"diversity < 0.5", "diversity >= 0.5"},
	{"budget_left < 0.5", "budget_left >= 0.5"},
}

// evidence is what one or more searches showed.
type evidence struct {
	Edges     []tally                  `json:"edges"`
	Situated  [len(situations)][]tally `json:"situated"` // the part of Edges in which each situation held
	Operators []tally                  `json:"operators"`
}

func newEvidence(s *snapshot.Snapshot) *evidence {
	e := &evidence{Edges: make([]tally, len(s.Edges)), Operators: make([]tally, len(s.Operators))}
	for i := range e.Situated {
		e.Situated[i] = make([]tally, len(s.Edges))
	}
	return e
}

// add adds factor × other, which may be e itself.
func (e *evidence) add(other *evidence, factor float64) {
	others := other.lists()
	for k, tallies := range e.lists() {
		for i := range tallies {
			tallies[i] = tallies[i].plus(others[k][i], factor)
		}
	}
}

func (e *evidence) lists() [][]tally {
	return append([][]tally{e.Edges, e.Operators}, e.Situated[:]...)
}

// level scales the rewards to a mean merit of 1. Advances are far more frequent on some problems than on
// others, which must not count for those operators that apply to them, or outvote the rest.
func (e *evidence) level() {
	var total tally
	for _, t := range e.Operators {
		total = total.plus(t, 1)
	}
	if total.merit() == 0 {
		return
	}
	for _, tallies := range e.lists() {
		for i := range tallies {
			tallies[i].Reward /= total.merit()
		}
	}
}

// choice is a step of a search, as far as credit needs it.
type choice struct {
	edge, operator int
	situations     uint8 // a bit for each that held
	changed        bool
	// A step that refines is paid by its part in its episode's gain; one that builds or kicks, in full.
	refines bool
	// A step is charged with its own effort and, unless another has refined before it, with that of
	// the rest of the episode, whose course it sets.
	follows      bool
	gain, effort float64
}

// advance is a new best solution, with the choices of its episode that led to it.
type advance struct {
	from, to float64
	choices  []choice
}

// observer turns the episodes of one search into evidence.
type observer struct {
	*evidence
	counted     bool   // effort is evaluations
	refines     []bool // by operator
	conditions  [len(situations)]*condition.Condition
	best, spent float64
	entry       *[2]int // the edge and the operator that the search began with
	advances    []advance
	choices     []choice
}

func newObserver(s *snapshot.Snapshot, conditions [len(situations)]*condition.Condition) *observer {
	o := &observer{evidence: newEvidence(s), counted: s.Schema.Solutions == snapshot.Architectures, conditions: conditions, best: math.Inf(1)}
	for _, op := range s.Operators {
		o.refines = append(o.refines, s.Schema.Roles[op.Role].Phase == snapshot.Refine)
	}
	return o
}

func (o *observer) credit(c choice, t tally) {
	o.Edges[c.edge] = o.Edges[c.edge].plus(t, 1)
	o.Operators[c.operator] = o.Operators[c.operator].plus(t, 1)
	for i, edges := range o.Situated {
		if c.situations>>i&1 != 0 {
			edges[c.edge] = edges[c.edge].plus(t, 1)
		}
	}
}

// observe tallies an episode's effort, and notes its advances.
func (o *observer) observe(episode *graph.Episode) {
	o.choices = o.choices[:0]
	for _, op := range episode.Declined {
		o.Operators[op].Declined++
	}
	last := -1 // the last step that improved on the best
	for i := range episode.Steps {
		step := &episode.Steps[i]
		o.choices = append(o.choices, o.choiceOf(step))
		switch {
		case math.IsInf(o.best, 1):
			o.best, o.entry = step.After, &[2]int{step.Edge, step.Operator}
		case step.After < o.best:
			causes := o.choices
			if o.counted {
				causes = causes[i:]
			}
			o.advances = append(o.advances, advance{o.best, step.After, slices.Clone(causes)})
			o.best, last = step.After, i
		}
	}
	rest := 0.0
	for i, c := range slices.Backward(o.choices) {
		t := tally{Uses: 1, Successes: oneIf(i <= last && (!c.refines || c.gain > 0)), Changes: oneIf(c.changed), Effort: c.effort}
		if !c.follows {
			t.Effort += rest
		}
		rest += c.effort
		o.credit(c, t)
	}
}

func (o *observer) choiceOf(step *graph.Step) choice {
	c := choice{edge: step.Edge, operator: step.Operator, changed: step.After != step.Before, refines: o.refines[step.Operator]}
	if o.counted {
		// Operators build on all that has been evaluated, and not on the episode: each step stands alone.
		c.changed, c.refines, c.follows, c.gain = step.Evaluations > 0, true, true, max(min(o.best, step.Before)-step.After, 0)
	} else if c.refines {
		c.follows, c.gain = len(o.choices) > 0 && o.choices[len(o.choices)-1].refines, max(step.Before-step.After, 0)
	}
	// Effort is the share of all work so far. Advances grow rarer at about that rate, so what
	// happens to be chosen early in a search has no edge.
	o.spent += o.work(step)
	c.effort = o.work(step) / (o.spent + 1)
	for k, situation := range o.conditions {
		if situation.Holds(&step.State) {
			c.situations |= 1 << k
		}
	}
	return c
}

func (o *observer) work(step *graph.Step) float64 {
	if o.counted {
		return float64(step.Evaluations)
	}
	return float64(step.Fuel)
}

// reward pays for each advance by the share that it closed of the distance to the reference, the
// best cost known. So a late, small advance is worth as much as an early, large one.
func (o *observer) reward(reference float64) {
	if len(o.advances) == 0 {
		return
	}
	reference = min(reference, o.best)
	floor := (o.advances[len(o.advances)/2].from - reference) / 4
	for _, a := range o.advances {
		reward, gains := (a.from-a.to)/(a.from-reference+floor), 0.0
		for _, c := range a.choices {
			gains += c.gain
		}
		for _, c := range a.choices {
			if c.refines {
				o.credit(c, tally{Reward: reward * c.gain / max(gains, a.from-a.to)})
			} else {
				o.credit(c, tally{Reward: reward})
			}
		}
	}
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
