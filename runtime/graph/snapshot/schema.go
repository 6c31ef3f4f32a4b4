// Package snapshot holds role schemas and the knowledge graphs that are built on them, and reads,
// checks and writes both as .gk documents.
package snapshot

import (
	"slices"

	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/problem"
)

// Phase is the part of a search that a role serves.
type Phase uint8

// The phases of a search.
const (
	Restart Phase = iota // builds a solution from nothing
	Refine               // improves the solution
	Explore              // moves away from it
)

var phaseNames = [...]string{"restart", "refine", "explore"}

func (p Phase) String() string { return phaseNames[p] }

// Category is a group of roles.
type Category struct {
	Pos     diag.Pos
	Name    string
	Entry   bool // a path may start here
	Revisit bool // a path may come to one of its roles more than once
}

// Role is a node of the graph: what an operator is for.
type Role struct {
	Pos       diag.Pos
	Name, Doc string
	Category  int // index in Schema.Categories
	Phase     Phase
	Level     int // from 1, the cheapest or gentlest of its phase
}

// Pair is an ordered pair of categories.
type Pair struct{ From, To int }

// Axis is one direction in which generated operators are asked to differ.
type Axis struct {
	Name    string
	Choices []string
}

// Schema is the vocabulary of a graph, with the operators and rules that learning starts from.
type Schema struct {
	Pos         diag.Pos
	Name, Doc   string
	Standard    bool   // it is embedded as std:Name, so that a snapshot need only name it
	Solutions   string // what its operators work on: Permutations, Architectures or AnySolutions
	Categories  []Category
	Roles       []Role
	Transitions []Pair
	Forbidden   []Pair // never taken inside a path; one that is also a transition serves restarts only
	Axes        []Axis
	Knowledge
}

// The kinds of solution that a schema can be written for.
const (
	Permutations  = "permutations"
	Architectures = "architectures"
	AnySolutions  = "solutions" // orders, subsets, labels and lists
)

// Knowledge is what a schema proposes and a snapshot settles.
type Knowledge struct {
	Data       []problem.Field // of a user's problem, which operators may read by name
	Thresholds []Threshold
	Rules      []Rule
	Operators  []Operator     // in a schema, the first of each role is its base
	Scope      []*syntax.Stmt // helper functions, constants and imports that operators share
}

// Role returns the index of the named role, or -1.
func (s *Schema) Role(name string) int {
	return slices.IndexFunc(s.Roles, func(r Role) bool { return r.Name == name })
}

// RoleName returns the name of a role, or "start" for Start.
func (s *Schema) RoleName(role int) string {
	if role == Start {
		return startName
	}
	return s.Roles[role].Name
}

// RoleNames returns the names of all roles, in order.
func (s *Schema) RoleNames() []string {
	names := make([]string, len(s.Roles))
	for i, role := range s.Roles {
		names[i] = role.Name
	}
	return names
}

// EdgeName returns "from -> to".
func (s *Schema) EdgeName(from, to int) string { return s.RoleName(from) + " -> " + s.RoleName(to) }

// CategoryOf returns the category of a role.
func (s *Schema) CategoryOf(role int) Category { return s.Categories[s.Roles[role].Category] }

// Allows reports whether an edge may lead from one role, or Start, to another.
func (s *Schema) Allows(from, to int) bool {
	if from == Start {
		return s.CategoryOf(to).Entry
	}
	return slices.Contains(s.Transitions, s.pair(from, to))
}

// Forbids reports whether a path must not step from one role, or Start, to another.
func (s *Schema) Forbids(from, to int) bool {
	return from != Start && slices.Contains(s.Forbidden, s.pair(from, to))
}

func (s *Schema) pair(from, to int) Pair { return Pair{s.Roles[from].Category, s.Roles[to].Category} }

// Operator returns the index of the named operator, or -1.
func (k *Knowledge) Operator(name string) int {
	return slices.IndexFunc(k.Operators, func(o Operator) bool { return o.Name() == name })
}

// OperatorsOf returns the indices of a role's operators.
func (k *Knowledge) OperatorsOf(role int) []int {
	var found []int
	for i, op := range k.Operators {
		if op.Role == role {
			found = append(found, i)
		}
	}
	return found
}

// Threshold returns the value of the named threshold, or fallback if there is none.
func (k *Knowledge) Threshold(name string, fallback float64) float64 {
	for _, t := range k.Thresholds {
		if t.Name == name {
			return t.Value
		}
	}
	return fallback
}

// ThresholdValues returns the values that conditions read, in the order of Thresholds.
func (k *Knowledge) ThresholdValues() []float64 {
	values := make([]float64, len(k.Thresholds))
	for i, t := range k.Thresholds {
		values[i] = t.Value
	}
	return values
}

func (k *Knowledge) clone() Knowledge {
	return Knowledge{slices.Clone(k.Data), slices.Clone(k.Thresholds), slices.Clone(k.Rules), slices.Clone(k.Operators), slices.Clone(k.Scope)}
}
