package query

import (
	"fmt"
	"strings"

	"geak/lang/diag"
	"geak/runtime/graph/snapshot"
)

// Verdict says whether one role should follow another.
type Verdict string

// The verdicts on an edge, and on a pair of roles that has none.
const (
	Productive   Verdict = "productive"   // it is taken at least as often as its rivals are on average
	Weak         Verdict = "weak"         // it is taken less often
	Incompatible Verdict = "incompatible" // a rule avoids it
	Untried      Verdict = "untried"      // training never took it
	Forbidden    Verdict = "forbidden"    // the schema keeps it out of every path
	Absent       Verdict = "absent"       // the schema allows it, and the graph leaves it out
	Invalid      Verdict = "invalid"      // the schema has no such transition
)

// Edge is a transition between roles.
type Edge struct {
	From        string  `json:"from"`
	To          string  `json:"to"`
	Verdict     Verdict `json:"verdict"`
	Weight      float64 `json:"weight"`
	Pheromone   float64 `json:"pheromone"`
	Probability float64 `json:"probability"` // among its rivals, when no condition holds
	Uses        int     `json:"uses"`
	Success     float64 `json:"success_rate"`
	Boost       float64 `json:"boost"`
	When        string  `json:"when"`
}

// Edges lists the entries and the edges in the order of the document.
func Edges(s *snapshot.Snapshot) (rows []Edge) {
	for i, probability := range s.Probabilities() {
		e := s.Edges[i]
		row := Edge{
			From: s.Schema.RoleName(e.From), To: s.Schema.RoleName(e.To), Verdict: verdict(s, i, probability),
			Weight: e.Weight, Pheromone: e.Pheromone, Probability: probability, Uses: e.Uses, Success: e.Rate(), Boost: e.Boost,
		}
		if e.When != nil {
			row.When = e.When.Text
		}
		rows = append(rows, row)
	}
	return rows
}

func verdict(s *snapshot.Snapshot, edge int, probability float64) Verdict {
	e := s.Edges[edge]
	for _, r := range s.Rules {
		if r.Action == snapshot.DoAvoid && r.When == nil && r.From == e.From && r.To == e.To {
			return Incompatible
		}
	}
	switch {
	case s.Schema.Forbids(e.From, e.To):
		return Forbidden
	case e.Uses == 0:
		return Untried
	case probability*float64(len(s.Rivals(edge))) > 0.999:
		return Productive
	}
	return Weak
}

// Judge gives the verdict on any pair of roles. The first may be "start".
func Judge(s *snapshot.Snapshot, fromName, toName string) (Edge, error) {
	to, err := role(s.Schema, toName)
	if err != nil {
		return Edge{}, err
	}
	from, err := origin(s.Schema, fromName)
	if err != nil {
		return Edge{}, err
	}
	row := Edge{From: fromName, To: toName, Verdict: Invalid}
	switch edge := s.Edge(from, to); {
	case edge >= 0:
		row = Edges(s)[edge]
	case s.Schema.Forbids(from, to):
		row.Verdict = Forbidden
	case s.Schema.Allows(from, to):
		row.Verdict = Absent
	}
	return row, nil
}

func origin(schema *snapshot.Schema, name string) (int, error) {
	if name == schema.RoleName(snapshot.Start) {
		return snapshot.Start, nil
	}
	return role(schema, name)
}

func role(schema *snapshot.Schema, name string) (int, error) {
	if role := schema.Role(name); role >= 0 {
		return role, nil
	}
	hint := diag.DidYouMean(name, schema.RoleNames())
	if hint == "" {
		hint = "the roles are " + strings.Join(schema.RoleNames(), ", ")
	}
	return 0, fmt.Errorf("there is no role %q; %s", name, hint)
}
