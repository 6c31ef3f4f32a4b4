package query

import (
	"fmt"
	"strconv"
	"strings"

	"geak/runtime/document"
	"geak/runtime/graph/snapshot"
)

// Export is a snapshot in the JSON layout of the GEAKG paper, with the operators' sources added.
type Export struct {
	Format   int    `json:"format"`
	Name     string `json:"name"`
	Schema   string `json:"schema"`
	Topology struct {
		Roles   []string       `json:"roles"`
		Entries []ExportedEdge `json:"entries"`
		Edges   []ExportedEdge `json:"edges"`
	} `json:"l0_topology"`
	Operators          map[string][]string `json:"l1_operators"` // by role
	Sources            map[string]string   `json:"l1_sources"`
	Origins            map[string]string   `json:"l1_origins"`
	Pheromones         map[string]float64  `json:"l2_pheromones"` // by "from->to"
	OperatorPheromones map[string]float64  `json:"l2_operator_pheromones"`
	Thresholds         map[string]float64  `json:"l2_symbolic_rules"`
	Rules              []Rule              `json:"l2_rules"`
}

// ExportedEdge is an edge of the topology.
type ExportedEdge struct {
	Source    string  `json:"source"`
	Target    string  `json:"target"`
	Weight    float64 `json:"weight"`
	Condition string  `json:"condition,omitempty"`
	Boost     float64 `json:"boost,omitempty"`
}

// JSON returns a snapshot ready for encoding/json.
func JSON(s *snapshot.Snapshot) *Export {
	x := &Export{
		Format: document.Format, Name: s.Name, Schema: s.Schema.Name, Rules: append([]Rule{}, Rules(s)...),
		Operators: map[string][]string{}, Sources: map[string]string{}, Origins: map[string]string{},
		Pheromones: map[string]float64{}, OperatorPheromones: map[string]float64{}, Thresholds: map[string]float64{},
	}
	x.Topology.Roles, x.Topology.Edges = s.Schema.RoleNames(), []ExportedEdge{}
	for _, e := range s.Edges {
		edge := ExportedEdge{Source: s.Schema.RoleName(e.From), Target: s.Schema.RoleName(e.To), Weight: e.Weight}
		if e.When != nil {
			edge.Condition, edge.Boost = e.When.Text, e.Boost
		}
		if x.Pheromones[edge.Source+"->"+edge.Target] = e.Pheromone; e.From == snapshot.Start {
			x.Topology.Entries = append(x.Topology.Entries, edge)
		} else {
			x.Topology.Edges = append(x.Topology.Edges, edge)
		}
	}
	for _, op := range s.Operators {
		role, name := s.Schema.RoleName(op.Role), op.Name()
		x.Operators[role] = append(x.Operators[role], name)
		x.Sources[name], x.Origins[name], x.OperatorPheromones[name] = s.Source(op), op.Origin, op.Pheromone
	}
	for _, t := range s.Thresholds {
		x.Thresholds[t.Name] = t.Value
	}
	return x
}

// DOT draws the roles, boxed by category, and the given edges, for Graphviz. An edge's width is
// its probability; it is dashed if it has a condition, and red if it is avoided or forbidden.
func DOT(s *snapshot.Snapshot, edges []Edge) string {
	var b strings.Builder
	fmt.Fprintf(&b, "digraph %q {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n  start [shape=point];\n", s.Name)
	for i, category := range s.Schema.Categories {
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%q;\n", i, category.Name)
		for _, role := range s.Schema.Roles {
			if role.Category == i {
				fmt.Fprintf(&b, "    %q;\n", role.Name)
			}
		}
		b.WriteString("  }\n")
	}
	for _, e := range edges {
		fmt.Fprintf(&b, `  %q -> %q [label="%.2f", penwidth=%.2f`, e.From, e.To, e.Pheromone, 0.3+float64(4*e.Probability))
		if e.When != "" {
			b.WriteString(", style=dashed, tooltip=" + strconv.Quote(e.When))
		}
		if e.Verdict == Incompatible || e.Verdict == Forbidden {
			b.WriteString(", color=red")
		}
		b.WriteString("];\n")
	}
	return b.String() + "}"
}
