package solve

import (
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
)

// TraceEpisode is an episode in the names of its document. Its costs are as operators see them.
type TraceEpisode struct {
	Episode int         `json:"episode"`
	Steps   []TraceStep `json:"steps"`
	Before  float64     `json:"before"`
	After   float64     `json:"after"`
	Best    float64     `json:"best"`
	Outcome string      `json:"outcome"` // accept or revert
	Rule    string      `json:"rule"`    // why
}

// TraceStep is one decision: the edge taken, the operator called, and the rule behind them.
type TraceStep struct {
	Rule     string  `json:"rule"`
	Edge     string  `json:"edge"`
	Operator string  `json:"operator"`
	Before   float64 `json:"before"`
	After    float64 `json:"after"`
	Fuel     int64   `json:"fuel"`
}

func traceEpisode(s *snapshot.Snapshot, number int, e *graph.Episode) TraceEpisode {
	t := TraceEpisode{Episode: number, Before: e.Before, After: e.After, Best: e.Best, Outcome: "accept"}
	switch {
	case e.Rule != graph.NoRule:
		t.Rule = s.Schema.Describe(s.Rules[e.Rule])
	case !e.Accepted:
		t.Outcome, t.Rule = "revert", "revert what is worse"
	case e.Restart:
		t.Rule = "accept a restart"
	default:
		t.Rule = "accept what is no worse"
	}
	for _, step := range e.Steps {
		edge := s.Edges[step.Edge]
		t.Steps = append(t.Steps, TraceStep{
			Rule: ruleOf(s, step), Edge: s.Schema.RoleName(edge.From) + " -> " + s.Schema.RoleName(edge.To),
			Operator: s.Operators[step.Operator].Name(), Before: step.Before, After: step.After, Fuel: step.Fuel,
		})
	}
	return t
}

// ruleOf is the document's rule behind a step, or else the executor's own.
func ruleOf(s *snapshot.Snapshot, step graph.Step) string {
	if step.Rule != graph.NoRule {
		return s.Schema.Describe(s.Rules[step.Rule])
	}
	switch s.Schema.Roles[s.Edges[step.Edge].To].Phase {
	case snapshot.Restart:
		return "construct a solution to start from"
	case snapshot.Explore:
		return "explore before refining"
	}
	return "refine at the lowest level that is not exhausted"
}
