package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"geak/lang/syntax"
	"geak/runtime/document"
)

// readSchema reads categories, then roles, then the rest, so that lines may come in any order.
func (r *reader) readSchema(stmt *syntax.Stmt) {
	line := r.Line(stmt)
	r.schema = &Schema{Pos: stmt.Pos, Name: line.Name("the schema's name"), Solutions: Permutations}
	if line.Accept("for") {
		kinds := []string{Permutations, Architectures, AnySolutions}
		r.schema.Solutions = kinds[line.OneOf("a kind of solution", kinds...)]
	}
	var body []*syntax.Stmt
	r.schema.Doc, body = document.Docstring(line.Body())
	line.End()

	body = r.each(body, "category", r.readCategory)
	if !slices.ContainsFunc(r.schema.Categories, func(c Category) bool { return c.Entry }) {
		r.Fault(stmt.Pos, "no-entry", "no category is an entry, so no path can start", "write: category NAME entry")
		return
	}
	body = r.each(body, "role", r.readRole)
	if len(r.Faults) > 0 {
		return
	}
	for i, c := range r.schema.Categories {
		if !slices.ContainsFunc(r.schema.Roles, func(role Role) bool { return role.Category == i }) {
			r.Fault(c.Pos, "empty-category", "category "+c.Name+" has no role", "write: role NAME in "+c.Name)
			return
		}
	}
	body = r.each(body, "transition", func(line *document.Line) { r.readPairs(line, &r.schema.Transitions) })
	body = r.each(body, "forbid", func(line *document.Line) { r.readPairs(line, &r.schema.Forbidden) })
	body = r.each(body, "axis", r.readAxis)
	for _, stmt := range r.readKnowledge(&r.schema.Knowledge, body) {
		r.Unknown(stmt, "category", "role", "transition", "forbid", "axis", "data", "threshold", "rule")
	}
}

// each reads the declarations that have the keyword, and returns the other statements.
func (r *reader) each(body []*syntax.Stmt, keyword string, read func(*document.Line)) (rest []*syntax.Stmt) {
	for _, stmt := range body {
		if stmt.Kind != syntax.Declaration || stmt.Name != keyword {
			rest = append(rest, stmt)
			continue
		}
		line := r.Line(stmt)
		read(line)
		line.End()
	}
	return rest
}

func (r *reader) readCategory(line *document.Line) {
	c := Category{Pos: line.Pos(), Name: line.Name("the category's name")}
	if slices.ContainsFunc(r.schema.Categories, func(o Category) bool { return o.Name == c.Name }) {
		line.Fail(c.Pos, "duplicate", "category "+c.Name+" is declared twice", "")
	}
	for line.More() {
		switch line.Option("entry", "revisit") {
		case "entry":
			c.Entry = true
		case "revisit":
			c.Revisit = true
		}
	}
	r.schema.Categories = append(r.schema.Categories, c)
}

func (r *reader) readRole(line *document.Line) {
	role := Role{Pos: line.Pos(), Name: line.Name("the role's name"), Phase: Refine, Level: 1}
	switch {
	case len(r.schema.Roles) == MaxRoles:
		line.Fail(role.Pos, "too-large", fmt.Sprintf("a schema has at most %d roles", MaxRoles), "")
		return
	case role.Name == startName:
		line.Fail(role.Pos, "duplicate", startName+" names the beginning of every path", "rename the role")
	case r.schema.Role(role.Name) >= 0:
		line.Fail(role.Pos, "duplicate", "role "+role.Name+" is declared twice", "")
	}
	line.Expect("in")
	role.Category = r.category(line)
	if r.schema.Categories[role.Category].Entry {
		role.Phase = Restart
	}
	for line.More() && !line.At(syntax.StringWord) {
		switch line.Option("phase", "level") {
		case "phase":
			role.Phase = Phase(line.OneOf("a phase", phaseNames[:]...))
		case "level":
			role.Level = line.Int("a level", 1, MaxLevel)
		}
	}
	if line.More() {
		role.Doc = line.Text("a description")
	}
	r.schema.Roles = append(r.schema.Roles, role)
}

func (r *reader) category(line *document.Line) int {
	pos, name := line.Pos(), line.Name("a category")
	var names []string
	for i, c := range r.schema.Categories {
		if c.Name == name {
			return i
		}
		names = append(names, c.Name)
	}
	line.Fail(pos, "unknown-category", "there is no category "+name, "use one of: "+strings.Join(names, ", "))
	return 0
}

// readPairs reads "a -> b, c".
func (r *reader) readPairs(line *document.Line, pairs *[]Pair) {
	from := r.category(line)
	line.Expect("->")
	for more := true; more; more = line.Accept(",") {
		if pair := (Pair{from, r.category(line)}); !slices.Contains(*pairs, pair) {
			*pairs = append(*pairs, pair)
		}
	}
}

func (r *reader) readAxis(line *document.Line) {
	pos, axis := line.Pos(), Axis{Name: line.Name("the axis's name")}
	if slices.ContainsFunc(r.schema.Axes, func(o Axis) bool { return o.Name == axis.Name }) {
		line.Fail(pos, "duplicate", "axis "+axis.Name+" is declared twice", "")
	}
	for more := true; more; more = line.Accept(",") {
		axis.Choices = append(axis.Choices, line.Text("a choice"))
	}
	r.schema.Axes = append(r.schema.Axes, axis)
}
