package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/problem"
)

// Limits on a schema. They keep the table of edges, which grows with the square of the roles, small.
const (
	MaxRoles = 128
	MaxLevel = 16
)

type reader struct {
	document.Reader
	schema *Schema
}

// Parse reads and checks a schema or a snapshot; a schema alone gives New(schema).
// Its error is a diag.List. Operators are type-checked when the executor compiles them.
func Parse(text string) (*Snapshot, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	s, err := Read(file)
	if err == nil && !s.Schema.Standard {
		s.Schema.Standard = isStandard(s.Schema.Name, text)
	}
	return s, err
}

// Read is Parse for a text that is parsed already.
func Read(file *syntax.File) (*Snapshot, error) {
	var r reader
	var s *Snapshot
	seen := map[string]bool{}
	for _, stmt := range r.Open(file) {
		switch {
		case stmt.Kind != syntax.Declaration || stmt.Name != "schema" && stmt.Name != "snapshot":
			r.Unknown(stmt, "schema", "snapshot")
		case seen[stmt.Name] || seen["snapshot"]:
			r.Fault(stmt.Pos, "duplicate", "a document holds one schema, then one snapshot", "move this to a file of its own")
		case stmt.Name == "schema":
			seen["schema"] = true
			r.readSchema(stmt)
		default:
			seen["snapshot"] = true
			if len(r.Faults) == 0 {
				s = r.readSnapshot(stmt)
			}
		}
	}
	if len(r.Faults) == 0 {
		if s == nil {
			s = New(r.schema)
		}
		r.checkGraph(s)
	}
	if len(r.Faults) > 0 {
		return nil, r.Sorted()
	}
	return s, nil
}

func (r *reader) readSnapshot(stmt *syntax.Stmt) *Snapshot {
	line := r.Line(stmt)
	s := &Snapshot{Pos: stmt.Pos, Name: line.Name("the snapshot's name")}
	line.Expect("for")
	r.findSchema(line)
	var body []*syntax.Stmt
	s.Doc, body = document.Docstring(line.Body())
	if !line.End() {
		return nil
	}
	s.Schema, s.Thresholds = r.schema, slices.Clone(r.schema.Thresholds)
	for _, stmt := range r.readKnowledge(&s.Knowledge, body) {
		if !r.readEdge(s, stmt) {
			r.Unknown(stmt, "entry", "edge", "data", "threshold", "rule")
		}
	}
	if len(r.Faults) == 0 {
		r.inherit(s)
	}
	return s
}

// findSchema reads a schema's name: that of the one above in the file, or else of a standard one.
func (r *reader) findSchema(line *document.Line) {
	pos, name := line.Pos(), line.Name("a schema's name")
	if r.schema != nil {
		if name != r.schema.Name {
			line.Fail(pos, "unknown-schema", fmt.Sprintf("the schema in this file is %s, not %s", r.schema.Name, name), "")
		}
		return
	}
	if r.schema = standardSchema(name); r.schema == nil {
		line.Fail(pos, "unknown-schema", "there is no schema named "+name,
			"put the schema above the snapshot, or use one of: "+strings.Join(standardNames(), ", "))
	}
}

// inherit fills in from the schema what a snapshot leaves out.
func (r *reader) inherit(s *Snapshot) {
	if len(s.Edges) == 0 {
		s.Edges, s.Bare = New(s.Schema).Edges, true
	}
	for _, f := range s.Schema.Data {
		if !slices.ContainsFunc(s.Data, func(own problem.Field) bool { return own.Name == f.Name }) {
			s.Data = append(s.Data, f)
		}
	}
	own := Knowledge{Rules: s.Rules, Operators: s.Operators}
	for _, rule := range s.Schema.Rules {
		if !slices.ContainsFunc(own.Rules, func(o Rule) bool { return o.Action == rule.Action }) && !s.lacksEdgeOf(rule) {
			s.Rules = append(s.Rules, rule)
		}
	}
	for _, op := range s.Schema.Operators {
		if len(own.OperatorsOf(op.Role)) > 0 {
			continue
		}
		if i := own.Operator(op.Name()); i >= 0 {
			r.Fault(own.Operators[i].Def.Pos, "duplicate", op.Name()+" is the name of the schema's operator for "+s.Schema.RoleName(op.Role), "rename it")
		}
		s.Operators = append(s.Operators, op)
	}
	if len(s.Operators) > len(own.Operators) {
		s.Scope = mergeScopes(s.Schema.Scope, s.Scope)
	}
}

// mergeScopes puts the inherited helpers first, without those that the document defines itself.
func mergeScopes(inherited, own []*syntax.Stmt) []*syntax.Stmt {
	kept := slices.DeleteFunc(slices.Clone(inherited), func(stmt *syntax.Stmt) bool {
		return slices.ContainsFunc(own, func(o *syntax.Stmt) bool { return definedName(o) != "" && definedName(o) == definedName(stmt) })
	})
	return append(kept, own...)
}

// definedName returns the name of a helper function or a constant, or "".
func definedName(stmt *syntax.Stmt) string {
	switch {
	case stmt.Kind == syntax.Def:
		return stmt.Name
	case stmt.Kind == syntax.Assign && stmt.Targets[0].Kind == syntax.Name:
		return stmt.Targets[0].Text
	}
	return ""
}

// readEdge reads an entry or an edge, and reports whether the statement is one.
func (r *reader) readEdge(s *Snapshot, stmt *syntax.Stmt) bool {
	if stmt.Kind != syntax.Declaration || stmt.Name != "entry" && stmt.Name != "edge" {
		return false
	}
	line := r.Line(stmt)
	e := NewEdge(Start, 0)
	if stmt.Name == "edge" {
		e.From = r.role(line)
		line.Expect("->")
	}
	e.Pos, e.To = stmt.Pos, r.role(line)
	for line.More() {
		switch line.Option("weight", "pheromone", "uses", "successes", "boost") {
		case "weight":
			e.Weight = line.Float("a weight", MinWeight, MaxWeight)
		case "pheromone":
			e.Pheromone = line.Float("a pheromone", MinPheromone, MaxPheromone)
		case "uses":
			e.Uses = line.Int("uses", 0, maxCount)
		case "successes":
			e.Successes = line.Int("successes", 0, maxCount)
		case "boost":
			e.Boost = line.Float("a boost", MinBoost, MaxBoost)
		}
	}
	e.When = readCondition(line, &s.Knowledge)
	if (e.When == nil) != (e.Boost == MinBoost) {
		line.Fail(stmt.Pos, "bad-declaration", "a boost above 1 and a condition go together", "end the line as in: boost 2 when stagnation >= 3")
	}
	if e.Successes > e.Uses {
		line.Fail(stmt.Pos, "out-of-range", "an edge cannot have more successes than uses", "")
	}
	if line.End() && r.checkEdge(s, e) {
		s.Edges = append(s.Edges, e)
	}
	return true
}

func (r *reader) role(line *document.Line) int {
	pos, name := line.Pos(), line.Name("a role")
	role := r.schema.Role(name)
	if role < 0 {
		line.Fail(pos, "unknown-role", unknownRole(r.schema, name), r.schema.mendRole(name))
	}
	return max(role, 0)
}

func unknownRole(schema *Schema, name string) string {
	return fmt.Sprintf("schema %s has no role %s", schema.Name, name)
}

func (s *Schema) mendRole(name string) string {
	return cmp.Or(diag.DidYouMean(name, s.RoleNames()), "use one of: "+strings.Join(s.RoleNames(), ", "))
}

// WithTopology returns a copy of s whose edges are the entry and edge lines of a text.
// Its error is a diag.List.
func (s *Snapshot) WithTopology(text string) (*Snapshot, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	r, c := reader{schema: s.Schema}, s.Clone()
	c.Pos, c.Edges, c.Bare = diag.Pos{Line: 1, Column: 1}, nil, false
	for _, stmt := range file.Body {
		if !r.readEdge(c, stmt) {
			r.Unknown(stmt, "entry", "edge")
		}
	}
	c.Rules = slices.DeleteFunc(c.Rules, c.lacksEdgeOf)
	if len(r.Faults) == 0 {
		r.checkGraph(c)
	}
	if len(r.Faults) > 0 {
		return nil, r.Sorted()
	}
	return c, nil
}
