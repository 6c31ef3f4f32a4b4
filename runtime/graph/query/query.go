// Package query answers questions about a snapshot: its paths, roles, edges, operators and rules.
// An answer is a list of rows, whose JSON names are also their names in filters and tables.
package query

import (
	"math"
	"slices"

	"geak/runtime/graph/snapshot"
)

// Summary describes a graph as a whole. Entries are no edges between roles, and count apart.
type Summary struct {
	Snapshot   string  `json:"snapshot"`
	Schema     string  `json:"schema"`
	Roles      int     `json:"roles"`
	Categories int     `json:"categories"`
	Entries    int     `json:"entries"`
	Edges      int     `json:"edges"`
	Operators  int     `json:"operators"`
	Rules      int     `json:"rules"`
	Density    float64 `json:"density"`         // edges over ordered pairs of roles
	OutDegree  float64 `json:"out_degree"`      // edges over roles
	Entropy    float64 `json:"entropy"`         // of the edges' pheromones, in bits
	Uniform    float64 `json:"uniform_entropy"` // of equal pheromones
}

// Summarise measures a graph.
func Summarise(s *snapshot.Snapshot) Summary {
	edges := slices.DeleteFunc(slices.Clone(s.Edges), func(e snapshot.Edge) bool { return e.From == snapshot.Start })
	roles, total, entropy := len(s.Schema.Roles), 0.0, 0.0
	for _, e := range edges {
		total += e.Pheromone
	}
	for _, e := range edges {
		entropy += float64(e.Pheromone / total * math.Log2(total/e.Pheromone))
	}
	return Summary{
		Snapshot: s.Name, Schema: s.Schema.Name, Roles: roles, Categories: len(s.Schema.Categories),
		Entries: len(s.Edges) - len(edges), Edges: len(edges), Operators: len(s.Operators), Rules: len(s.Rules),
		Density: float64(len(edges)) / float64(max(roles*(roles-1), 1)), OutDegree: float64(len(edges)) / float64(roles),
		Entropy: rounded(entropy), Uniform: rounded(math.Log2(float64(max(len(edges), 1)))),
	}
}

// rounded drops the digits in which logarithms differ between processors.
func rounded(x float64) float64 { return math.Round(x*1e6) / 1e6 }

// Role is a node of the graph.
type Role struct {
	Role      string  `json:"role"`
	Category  string  `json:"category"`
	Phase     string  `json:"phase"`
	Level     int     `json:"level"`
	Operators int     `json:"operators"`
	Strong    int     `json:"strong"`    // operators that reach half the top pheromone
	Pheromone float64 `json:"pheromone"` // of its best operator
	Uses      int     `json:"uses"`
	Success   float64 `json:"success_rate"`
	Weak      bool    `json:"weak"`
}

// Roles lists the roles in the order of the schema.
func Roles(s *snapshot.Snapshot) (rows []Role) {
	for i, role := range s.Schema.Roles {
		row := Role{Role: role.Name, Category: s.Schema.CategoryOf(i).Name, Phase: role.Phase.String(), Level: role.Level, Strong: s.Strong(i), Weak: s.Weak(i)}
		var record snapshot.Record
		for _, k := range s.OperatorsOf(i) {
			op := s.Operators[k]
			row.Operators, row.Pheromone = row.Operators+1, max(row.Pheromone, op.Pheromone)
			record.Uses, record.Successes = record.Uses+op.Uses, record.Successes+op.Successes
		}
		row.Uses, row.Success = record.Uses, record.Rate()
		rows = append(rows, row)
	}
	return rows
}

// WeakRoles lists the roles that are short of good operators, the weakest first.
func WeakRoles(s *snapshot.Snapshot) []Role {
	rows := slices.DeleteFunc(Roles(s), func(r Role) bool { return !r.Weak })
	sortBy(rows, func(r Role) float64 { return r.Pheromone })
	return rows
}

// Operator is a member of the pool.
type Operator struct {
	Operator  string  `json:"operator"`
	Role      string  `json:"role"`
	Origin    string  `json:"origin"`
	Pheromone float64 `json:"pheromone"`
	Uses      int     `json:"uses"`
	Success   float64 `json:"success_rate"`
}

// Operators lists the pool by role.
func Operators(s *snapshot.Snapshot) (rows []Operator) {
	for role := range s.Schema.Roles {
		for _, k := range s.OperatorsOf(role) {
			op := s.Operators[k]
			rows = append(rows, Operator{op.Name(), s.Schema.RoleName(role), op.Origin, op.Pheromone, op.Uses, op.Rate()})
		}
	}
	return rows
}

// Rule is a symbolic rule. One that was not mined has no support.
type Rule struct {
	Rule       string  `json:"rule"`
	Action     string  `json:"action"`
	Support    int     `json:"support"`
	Confidence float64 `json:"confidence"`
}

// Rules lists the rules in the order of the document.
func Rules(s *snapshot.Snapshot) (rows []Rule) {
	for _, r := range s.Rules {
		rows = append(rows, Rule{s.Schema.Describe(r), r.Action.String(), r.Support, r.Confidence})
	}
	return rows
}

// Threshold is a named number, beside the schema's value of it.
type Threshold struct {
	Threshold string  `json:"threshold"`
	Value     float64 `json:"value"`
	Default   float64 `json:"default"`
}

// Thresholds lists the thresholds in the order of the document.
func Thresholds(s *snapshot.Snapshot) (rows []Threshold) {
	for _, t := range s.Thresholds {
		rows = append(rows, Threshold{t.Name, t.Value, s.Schema.Threshold(t.Name, t.Value)})
	}
	return rows
}
