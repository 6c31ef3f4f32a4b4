package grammar

import (
	"slices"
	"strings"

	"geak/lang/syntax"
)

// Code is a tree as gk syntax.
type Code struct {
	Helpers []*syntax.Stmt // the defs that it calls
	Body    []*syntax.Stmt // for a tree that is an expression, it ends with a return
}

// Code writes a tree out. Its variables take names that are not in taken, and are added to it.
func (g *Grammar) Code(t *Tree, taken Names) Code {
	w := writer{taken: taken}
	body := w.statements(t, t.block.body)
	return Code{syntax.Clone(Needed(g.helpers, body)), body}
}

// Name returns a name for the tree's function.
func (t *Tree) Name() string { return strings.TrimPrefix(t.block.Name, "_") }

// Describe says what the tree does and what it is made of.
func (t *Tree) Describe() string {
	if t.Ingredients() == "" {
		return t.block.Doc + "."
	}
	return t.block.Doc + ". It uses " + t.Ingredients() + "."
}

// Ingredients lists what the tree's parts stand for.
func (t *Tree) Ingredients() string {
	var docs []string
	for _, part := range t.parts() {
		if doc := part.block.Doc; part != t && doc != "" && !slices.Contains(docs, doc) {
			docs = append(docs, doc)
		}
	}
	return strings.Join(docs, "; ")
}

// writer puts the variables that a statement needs right before it, so that none is ever stale.
type writer struct {
	taken     Names
	variables map[string]string // by a tree's key
	pending   []*syntax.Stmt
}

func (w *writer) statements(t *Tree, template []*syntax.Stmt) (body []*syntax.Stmt) {
	for _, pattern := range template {
		if i := t.block.statementHole(pattern); i >= 0 {
			body = append(body, w.statements(t.args[i], t.args[i].block.body)...)
			continue
		}
		s := pattern.Clone()
		s.Notes = nil
		w.variables, w.pending = map[string]string{}, nil
		s.EachExpr(func(e *syntax.Expr) { w.fillHoles(t, e) })
		body = append(append(body, w.pending...), s)
		s.Body, s.Else = w.statements(t, pattern.Body), w.statements(t, pattern.Else)
	}
	return body
}

func (w *writer) fillHoles(t *Tree, template *syntax.Expr) {
	template.Walk(func(e *syntax.Expr) bool {
		i := t.block.hole(e)
		switch {
		case i < 0:
			return true
		case t.args[i].block == nil:
			*e = *Literal(t.args[i].number, t.block.holes[i].span.whole)
		default:
			*e = *w.expression(t.args[i])
		}
		return false
	})
}

func (w *writer) expression(t *Tree) *syntax.Expr {
	if name, done := w.variables[t.key]; done {
		return Variable(name)
	}
	e := t.block.expression().Clone()
	w.fillHoles(t, e)
	if !t.block.bound() {
		return e
	}
	s := &syntax.Stmt{Kind: syntax.Assign, Value: e}
	if i := t.block.inner(); i >= 0 && t.args[i].block.Name == t.block.Name && e.Kind == syntax.Binary {
		s.Kind, s.Name, s.Targets, s.Value = syntax.AugAssign, e.Text, e.Args[:1], e.Args[1]
	} else {
		s.Targets = []*syntax.Expr{Variable(w.taken.Fresh(t.block.Name))}
	}
	w.variables[t.key] = s.Targets[0].Text
	w.pending = append(w.pending, s)
	return s.Targets[0].Clone()
}
