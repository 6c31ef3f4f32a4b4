package learn

import (
	"math"
	"slices"

	"geak/runtime/graph/snapshot"
)

const (
	preferLift = 1.5 // an edge is preferred if it earns this many times what its rivals do
	avoidLift  = 0.4 // and avoided if it earns at most this share
	// A rule must be borne out more often than a coin would bear it out, by so many standard deviations.
	significance = 3
)

// view picks the tallies of the edges out of a batch: all of them, or those of one situation.
type view func(*evidence) []tally

// finding compares an edge with its rivals, iteration by iteration.
type finding struct {
	cases, wins int
	lift        float64
}

// mineRules replaces the snapshot's mined rules with those that the evidence now supports.
// The operators' tallies tell which roles hold one that is for other problems: no rule avoids such a role.
func (c *colony) mineRules(s *snapshot.Snapshot, operators []tally) error {
	s.Rules = slices.DeleteFunc(s.Rules, snapshot.Rule.Mined)
	for i, e := range s.Edges {
		rule, when, found := c.bestRule(i, slices.DeleteFunc(c.rivals(s, i), func(k int) bool { return k == i }))
		if !found || rule.Action == snapshot.DoAvoid && slices.ContainsFunc(s.OperatorsOf(e.To), func(op int) bool { return operators[op].foreign() }) {
			continue
		}
		if rule.From, rule.To = e.From, e.To; when != "" {
			var err error
			if rule.When, err = s.Condition(when); err != nil {
				return err
			}
		}
		s.Rules = append(s.Rules, rule)
	}
	return nil
}

// bestRule returns an edge's unconditional rule, or else its most confident rule for one situation.
func (c *colony) bestRule(edge int, rivals []int) (best snapshot.Rule, when string, found bool) {
	if best, found = c.compare(edge, rivals, func(e *evidence) []tally { return e.Edges }).rule(); found {
		return best, "", true
	}
	for k, texts := range situations {
		inside := func(e *evidence) []tally { return e.Situated[k] }
		outside := func(e *evidence) []tally {
			rest := slices.Clone(e.Edges)
			for _, i := range append(rivals, edge) {
				rest[i] = rest[i].plus(e.Situated[k][i], -1)
			}
			return rest
		}
		for side, v := range []view{inside, outside} {
			if rule, ok := c.compare(edge, rivals, v).rule(); ok && rule.Confidence > best.Confidence {
				best, when, found = rule, texts[side], true
			}
		}
	}
	return best, when, found
}

// compare counts as a case each iteration in which the edge, had it been as good as its rivals,
// could have been expected to succeed twice.
func (c *colony) compare(edge int, rivals []int, v view) (f finding) {
	var own, others tally
	for _, batch := range c.batches {
		tallies := v(batch)
		a, b := tallies[edge], sum(tallies, rivals)
		if a.Effort <= 0 || b.Effort <= 0 || (a.Successes+b.Successes)*a.Effort < 2*(a.Effort+b.Effort) {
			continue
		}
		own, others, f.cases = own.plus(a, 1), others.plus(b, 1), f.cases+1
		if a.merit() > b.merit() {
			f.wins++
		}
	}
	f.lift = own.merit() / others.merit()
	return f
}

func (f finding) rule() (snapshot.Rule, bool) {
	action, agree := snapshot.DoPrefer, f.wins
	if f.lift <= avoidLift {
		action, agree = snapshot.DoAvoid, f.cases-f.wins
	}
	if f.cases == 0 || f.lift > avoidLift && f.lift < preferLift || float64(2*agree-f.cases) < significance*math.Sqrt(float64(f.cases)) {
		return snapshot.Rule{}, false
	}
	return snapshot.Rule{Action: action, Support: f.cases, Confidence: math.Round(100*float64(agree)/float64(f.cases)) / 100}, true
}
