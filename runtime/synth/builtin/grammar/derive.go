package grammar

import (
	"slices"
	"strconv"

	"geak/lang/format"
	"geak/lang/syntax"
)

// Derive returns the tree of a sort that Code writes as these helpers and this body, or nil if there
// is none. So the text of a program is all the state that the search needs.
func (g *Grammar) Derive(sort Sort, code Code) *Tree {
	r := reader{g: g, values: map[string]*syntax.Expr{}, known: map[question]*Tree{}}
	t, _ := r.statements(sort, r.withoutVariables(syntax.Clone(withoutText(code.Body))))
	if t == nil || !t.sound(mostBulk) {
		return nil
	}
	again := g.Code(t, Names{})
	if format.Canonical(again.Body...) != format.Canonical(code.Body...) ||
		format.Canonical(again.Helpers...) != format.Canonical(code.Helpers...) {
		return nil
	}
	return t
}

type reader struct {
	g      *Grammar
	values map[string]*syntax.Expr // of the variables that are named after blocks
	known  map[question]*Tree      // keeps backtracking from taking exponential time
}

type question struct {
	sort Sort
	e    *syntax.Expr
}

// withoutVariables moves the assignments that hold blocks' values from body to r.values.
func (r *reader) withoutVariables(body []*syntax.Stmt) []*syntax.Stmt {
	return slices.DeleteFunc(body, func(s *syntax.Stmt) bool {
		s.Body, s.Else = r.withoutVariables(s.Body), r.withoutVariables(s.Else)
		if s.Kind != syntax.Assign && s.Kind != syntax.AugAssign || !r.g.named[Stem(s.Targets[0].Text)] {
			return false
		}
		name, value := s.Targets[0].Text, s.Value
		if s.Kind == syntax.AugAssign {
			before := Stem(name) + "_0" + strconv.Itoa(len(r.values)) // Fresh makes no such name
			r.values[before] = r.values[name]
			value = &syntax.Expr{Kind: syntax.Binary, Text: s.Name, Args: []*syntax.Expr{Variable(before), value}}
		}
		r.values[name] = value
		return true
	})
}

// statements returns the tree of a sort that explains the longest start of body, and the rest.
func (r *reader) statements(sort Sort, body []*syntax.Stmt) (best *Tree, rest []*syntax.Stmt) {
	for _, b := range r.g.blocks[sort] {
		m := r.newMatch(b)
		if left, ok := m.statements(b.body, body); ok && (best == nil || len(left) < len(rest)) {
			best, rest = newTree(b, m.args), left
		}
	}
	return best, rest
}

func (r *reader) expression(sort Sort, e *syntax.Expr) *Tree {
	q := question{sort, e}
	if t, asked := r.known[q]; asked {
		return t
	}
	r.known[q] = nil // a variable that is defined by itself has no tree
	for _, b := range r.g.blocks[sort] {
		value := e
		if b.bound() {
			if e.Kind != syntax.Name || Stem(e.Text) != b.Name {
				continue
			}
			value = r.values[e.Text]
		}
		if m := r.newMatch(b); m.expression(b.expression(), value) {
			r.known[q] = newTree(b, m.args)
			break
		}
	}
	return r.known[q]
}

// match lays one block over syntax, and gathers what falls into its holes.
type match struct {
	*reader
	block *Block
	args  []*Tree
}

func (r *reader) newMatch(b *Block) match { return match{r, b, make([]*Tree, len(b.holes))} }

func (m match) statements(template, body []*syntax.Stmt) (rest []*syntax.Stmt, ok bool) {
	for _, pattern := range template {
		if i := m.block.statementHole(pattern); i >= 0 {
			var t *Tree
			if t, body = m.reader.statements(m.block.holes[i].sort, body); !m.bind(i, t) {
				return nil, false
			}
			continue
		}
		if len(body) == 0 || !m.statement(pattern, body[0]) {
			return nil, false
		}
		body = body[1:]
	}
	return body, true
}

func (m match) statement(pattern, s *syntax.Stmt) bool {
	whole := func(template, body []*syntax.Stmt) bool {
		rest, ok := m.statements(template, body)
		return ok && len(rest) == 0
	}
	return pattern.Kind == s.Kind && pattern.Name == s.Name &&
		slices.EqualFunc(pattern.Targets, s.Targets, m.expression) && m.expression(pattern.Value, s.Value) &&
		whole(pattern.Body, s.Body) && whole(pattern.Else, s.Else)
}

func (m match) expression(pattern, e *syntax.Expr) bool {
	if pattern == nil || e == nil {
		return pattern == e
	}
	if i := m.block.hole(pattern); i >= 0 {
		return m.bind(i, m.filling(m.block.holes[i], e))
	}
	if pattern.Kind == syntax.Int || pattern.Kind == syntax.Float {
		return pattern.Kind == e.Kind && Value(pattern) == Value(e)
	}
	return pattern.Kind == e.Kind && pattern.Text == e.Text && slices.Equal(pattern.Ops, e.Ops) &&
		slices.EqualFunc(children(pattern), children(e), m.expression)
}

func (m match) filling(h hole, e *syntax.Expr) *Tree {
	if h.sort != "" {
		return m.reader.expression(h.sort, e)
	}
	if span := h.span.widened(); e.Kind != Literal(0, span.whole).Kind || Value(e) < span.low || Value(e) > span.high {
		return nil
	}
	return newNumber(Value(e))
}

// bind fills a hole, which must get the same tree wherever the block uses it.
func (m match) bind(hole int, t *Tree) bool {
	if t == nil || m.args[hole] != nil && m.args[hole].key != t.key {
		return false
	}
	m.args[hole] = t
	return true
}

func children(e *syntax.Expr) (all []*syntax.Expr) {
	if e.Kind == syntax.Slice {
		return e.Args // with the parts that are left out, so that [k:] is not [:k]
	}
	e.EachChild(func(child *syntax.Expr) { all = append(all, child) })
	return all
}
