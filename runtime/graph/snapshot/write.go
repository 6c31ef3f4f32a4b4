package snapshot

import (
	"slices"

	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/document"
)

// Text returns the snapshot as a document that opens anywhere: it holds its schema, unless
// that is a standard one, and all its operators.
func (s *Snapshot) Text() string {
	var top []*syntax.Stmt
	if !s.Schema.Standard {
		top = append(top, s.Schema.declaration())
	}
	block := declare("snapshot", s.Name, "for", s.Schema.Name)
	block.Body = document.Doc(s.Doc)
	var edges []*syntax.Stmt
	for _, e := range s.Edges {
		edges = append(edges, s.Schema.edgeLine(e))
	}
	block.Body = slices.Concat(block.Body, paragraph(edges), s.Schema.knowledgeLines(&s.Knowledge))
	return format.File(document.New(append(top, block)...))
}

// paragraph sets lines off by a blank line.
func paragraph(lines []*syntax.Stmt) []*syntax.Stmt {
	if len(lines) > 0 {
		lines[0].Notes = &syntax.Notes{Before: []string{""}}
	}
	return lines
}

func declare(keyword string, names ...string) *syntax.Stmt {
	stmt := document.Declare(keyword)
	for _, name := range names {
		stmt.Words = append(stmt.Words, document.Name(name))
	}
	return stmt
}

func addOption(stmt *syntax.Stmt, name string, value float64) {
	stmt.Words = append(stmt.Words, document.Name(name), document.Number(value))
}

// addItem appends the i-th item of a list, after a comma unless it is the first.
func addItem(stmt *syntax.Stmt, i int, item syntax.Word) {
	if i > 0 {
		stmt.Words = append(stmt.Words, document.Symbol(","))
	}
	stmt.Words = append(stmt.Words, item)
}

func addArrow(stmt *syntax.Stmt, from, to string) {
	stmt.Words = append(stmt.Words, document.Name(from), document.Symbol("->"), document.Name(to))
}

func (s *Schema) declaration() *syntax.Stmt {
	block := declare("schema", s.Name, "for", s.Solutions)
	block.Body = append(document.Doc(s.Doc), paragraph(s.vocabulary())...)
	for _, axis := range s.Axes {
		line := declare("axis", axis.Name)
		for i, choice := range axis.Choices {
			addItem(line, i, document.String(choice))
		}
		block.Body = append(block.Body, line)
	}
	block.Body = append(block.Body, s.knowledgeLines(&s.Knowledge)...)
	return block
}

func (s *Schema) vocabulary() (lines []*syntax.Stmt) {
	for _, c := range s.Categories {
		names := []string{c.Name}
		if c.Entry {
			names = append(names, "entry")
		}
		if c.Revisit {
			names = append(names, "revisit")
		}
		lines = append(lines, declare("category", names...))
	}
	for _, role := range s.Roles {
		line := declare("role", role.Name, "in", s.Categories[role.Category].Name, "phase", role.Phase.String())
		addOption(line, "level", float64(role.Level))
		if role.Doc != "" {
			line.Words = append(line.Words, document.String(role.Doc))
		}
		lines = append(lines, line)
	}
	return slices.Concat(lines, s.pairLines("transition", s.Transitions), s.pairLines("forbid", s.Forbidden))
}

func (s *Schema) pairLines(keyword string, pairs []Pair) (lines []*syntax.Stmt) {
	for i, pair := range pairs {
		to := s.Categories[pair.To].Name
		if i > 0 && pairs[i-1].From == pair.From {
			addItem(lines[len(lines)-1], i, document.Name(to))
			continue
		}
		line := declare(keyword)
		addArrow(line, s.Categories[pair.From].Name, to)
		lines = append(lines, line)
	}
	return lines
}

func (s *Schema) edgeLine(e Edge) *syntax.Stmt {
	line := declare("entry", s.RoleName(e.To))
	if e.From != Start {
		line = declare("edge")
		addArrow(line, s.RoleName(e.From), s.RoleName(e.To))
	}
	addOption(line, "weight", e.Weight)
	addOption(line, "pheromone", e.Pheromone)
	if e.Uses > 0 {
		addOption(line, "uses", float64(e.Uses))
		addOption(line, "successes", float64(e.Successes))
	}
	if e.When != nil {
		addOption(line, "boost", e.Boost)
		line.When = &syntax.Word{Text: e.When.Text}
	}
	return line
}

func (s *Schema) knowledgeLines(k *Knowledge) (lines []*syntax.Stmt) {
	for _, f := range k.Data {
		lines = append(lines, dataLine(f))
	}
	for _, t := range k.Thresholds {
		line := declare("threshold")
		addOption(line, t.Name, t.Value)
		if len(t.Candidates) > 0 {
			line.Words = append(line.Words, document.Name("try"))
		}
		for i, x := range t.Candidates {
			addItem(line, i, document.Number(x))
		}
		lines = append(lines, line)
	}
	for _, rule := range k.Rules {
		lines = append(lines, s.ruleLine(rule))
	}
	lines = append(paragraph(lines), k.Scope...)
	for _, op := range k.Operators {
		lines = append(lines, s.decorated(op))
	}
	return lines
}

func (s *Schema) ruleLine(rule Rule) *syntax.Stmt {
	line := declare("rule", rule.Action.String())
	if rule.Action.OnEdge() {
		addArrow(line, s.RoleName(rule.From), s.RoleName(rule.To))
	}
	if rule.Support > 0 || rule.Confidence > 0 {
		addOption(line, "support", float64(rule.Support))
		addOption(line, "confidence", rule.Confidence)
	}
	if rule.When != nil {
		line.When = &syntax.Word{Text: rule.When.Text}
	}
	return line
}

func (s *Schema) decorated(op Operator) *syntax.Stmt {
	role := &syntax.Expr{Kind: syntax.Name, Text: s.RoleName(op.Role)}
	if e, err := syntax.ParseExpr(role.Text); err != nil || e.Kind != syntax.Name {
		role.Kind = syntax.String
	}
	call := &syntax.Expr{Kind: syntax.Call, Args: []*syntax.Expr{{Kind: syntax.Name, Text: decorator}, role}}
	keyword := func(name string, value syntax.Expr) {
		call.Args = append(call.Args, &syntax.Expr{Kind: syntax.Keyword, Text: name, Args: []*syntax.Expr{&value}})
	}
	if op.Pheromone != MaxPheromone {
		keyword("pheromone", syntax.Expr{Kind: syntax.Float, Float: op.Pheromone})
	}
	if op.Origin != BaseOrigin {
		keyword("origin", syntax.Expr{Kind: syntax.String, Text: op.Origin})
	}
	if op.Uses > 0 {
		keyword("uses", syntax.Expr{Kind: syntax.Int, Int: int64(op.Uses)})
		keyword("successes", syntax.Expr{Kind: syntax.Int, Int: int64(op.Successes)})
	}
	def := *op.Def
	def.Decorators = []*syntax.Expr{call}
	return &def
}
