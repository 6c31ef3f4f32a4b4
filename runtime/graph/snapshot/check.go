package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// checkEdge holds an edge to its schema: the first half of a well-formed graph.
func (r *reader) checkEdge(s *Snapshot, e Edge) bool {
	schema, to := s.Schema, s.Schema.CategoryOf(e.To).Name
	switch {
	case s.Edge(e.From, e.To) >= 0:
		r.Fault(e.Pos, "duplicate", schema.EdgeName(e.From, e.To)+" is declared twice", "")
	case e.From == Start && !schema.Allows(Start, e.To):
		r.Fault(e.Pos, "bad-entry", fmt.Sprintf("%s is in category %s, which is no entry", schema.RoleName(e.To), to),
			"enter at one of: "+strings.Join(schema.successors(Start), ", "))
	case !schema.Allows(e.From, e.To):
		r.Fault(e.Pos, "bad-transition", fmt.Sprintf("the schema has no transition %s -> %s", schema.CategoryOf(e.From).Name, to),
			schema.RoleName(e.From)+" may lead to: "+cmp.Or(strings.Join(schema.successors(e.From), ", "), "no role"))
	case e.From == e.To && !schema.CategoryOf(e.To).Revisit:
		r.Fault(e.Pos, "bad-transition", fmt.Sprintf("%s cannot follow itself: category %s is not marked revisit", schema.RoleName(e.To), to), "")
	default:
		return true
	}
	return false
}

func (s *Schema) successors(from int) []string {
	var names []string
	for to, role := range s.Roles {
		if to != from && s.Allows(from, to) {
			names = append(names, role.Name)
		}
	}
	return names
}

// checkGraph checks the second half, that paths from the entries cover every category, and that
// every role that they reach can be run.
func (r *reader) checkGraph(s *Snapshot) {
	schema, reached := s.Schema, s.Reached()
	if !slices.Contains(reached, true) {
		r.Fault(s.Pos, "no-entry", "the graph has no entry, so no path can start", "write: entry "+schema.successors(Start)[0])
		return
	}
	covered := make([]bool, len(schema.Categories))
	for i, role := range schema.Roles {
		covered[role.Category] = covered[role.Category] || reached[i]
		if reached[i] && len(s.OperatorsOf(i)) == 0 {
			r.Fault(cmp.Or(s.Pos, role.Pos), "no-operator", "role "+role.Name+" has no operator", "add a def under @operator("+role.Name+")")
		}
	}
	for i, c := range schema.Categories {
		if !covered[i] {
			r.Fault(cmp.Or(s.Pos, c.Pos), "unreachable", "no path from an entry reaches category "+c.Name, "lead to one of its roles from a role that is reached")
		}
	}
	for _, rule := range s.Rules {
		if s.lacksEdgeOf(rule) {
			r.Fault(rule.Pos, "unknown-edge", "the graph has no edge "+schema.EdgeName(rule.From, rule.To), "")
		}
	}
}

func (s *Snapshot) lacksEdgeOf(rule Rule) bool {
	return rule.Action.OnEdge() && s.Edge(rule.From, rule.To) < 0
}

// Reached tells for each role whether some path from an entry comes to it.
func (s *Snapshot) Reached() []bool {
	reached := make([]bool, len(s.Schema.Roles))
	for queue := []int{Start}; len(queue) > 0; queue = queue[1:] {
		for _, e := range s.Edges {
			if e.From == queue[0] && !reached[e.To] && !s.Schema.Forbids(e.From, e.To) {
				reached[e.To] = true
				queue = append(queue, e.To)
			}
		}
	}
	return reached
}
