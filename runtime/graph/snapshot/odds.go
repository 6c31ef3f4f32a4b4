package snapshot

import "geak/runtime/graph/condition"

// What the rules on an edge multiply its weight by.
const (
	PreferFactor = 2.0
	AvoidFactor  = 0.3
)

// Odds is the numerator of an edge's probability, (pheromone × weight × boost × rules)²,
// with all that does not depend on the search state worked out ahead.
type Odds struct {
	Base      float64
	Modifiers []Modifier
}

// Modifier multiplies an edge's odds while its condition holds.
type Modifier struct {
	When   *condition.Condition
	Factor float64
}

// Odds returns the odds of Edges[edge].
func (s *Snapshot) Odds(edge int) Odds {
	e := s.Edges[edge]
	odds := Odds{Base: square(e.Pheromone * e.Weight)}
	odds.multiply(e.When, e.Boost)
	for _, r := range s.Rules {
		if !r.Action.OnEdge() || r.From != e.From || r.To != e.To {
			continue
		}
		if r.Action == DoPrefer {
			odds.multiply(r.When, PreferFactor)
		} else {
			odds.multiply(r.When, AvoidFactor)
		}
	}
	return odds
}

func (o *Odds) multiply(when *condition.Condition, factor float64) {
	if when == nil {
		o.Base *= square(factor)
	} else {
		o.Modifiers = append(o.Modifiers, Modifier{when, square(factor)})
	}
}

// In returns the odds in a state of the search.
func (o *Odds) In(state *condition.State) float64 {
	odds := o.Base
	for _, m := range o.Modifiers {
		if m.When.Holds(state) {
			odds *= m.Factor
		}
	}
	return odds
}

// Odds returns the operator's odds against the others of its role.
func (o Operator) Odds() float64 { return square(o.Pheromone) }

func square(x float64) float64 { return float64(x * x) }
