package builtin

import (
	"slices"
	"strings"

	"geak/lang/syntax"
	"geak/runtime/synth/builtin/grammar"
)

const (
	// maxSpliced bounds the names in an expression that moves between programs.
	maxSpliced = 24
	// maxFramedLines keeps frames from doubling a program in every generation.
	maxFramedLines = 90
)

// splice adds one of donor's quantities to a quantity of p that has the same shape, or puts it in its place.
func (s search) splice(p, donor *program) string {
	at, ok := choose(s, sitesOf(p.def))
	if !ok {
		return ""
	}
	from, ok := grammar.PickAny(s.Random, sitesOf(donor.def), func(from site) bool {
		return from.axes == at.axes && len(from.nodes) <= len(at.nodes) && len(from.axes)+len(from.nodes) > 0
	})
	if !ok {
		return ""
	}
	given := newExport(donor, from.nodes, at.nodes[len(at.nodes)-len(from.nodes):]).expression(from.e)
	if given == nil {
		return ""
	}
	s.requireExtras(p.def, []*syntax.Stmt{{Kind: syntax.Eval, Value: given}})
	if s.Random.IntN(3) == 0 {
		did := brief(given) + " for " + brief(at.e)
		*at.e = *given
		return did
	}
	weighted := binary(grammar.Literal(grammar.Nudge(0.2, false, s.Random), false), "*", given)
	*at.e = *binary(at.e.Clone(), []string{"+", "-"}[s.Random.IntN(2)], weighted)
	return "a term in " + brief(given)
}

// export rewrites a program's expressions so that they depend on its parameters alone.
type export struct {
	values map[string]*syntax.Expr // of the program's variables; nil for one that has no single value
	nodes  map[string]string       // the receiver's name for each loop variable
	budget int
}

func newExport(p *program, nodes, as []string) *export {
	x := &export{values: map[string]*syntax.Expr{}, nodes: map[string]string{}, budget: maxSpliced}
	for i, name := range nodes {
		x.nodes[name] = as[i]
	}
	for _, param := range p.def.Params {
		if param.Default != nil {
			x.values[param.Name] = param.Default
		}
	}
	syntax.Walk(p.statements(), func(st *syntax.Stmt) bool {
		x.note(st)
		return true
	})
	return x
}

func (x *export) note(st *syntax.Stmt) {
	if name := grammar.Defined(st); name != "" {
		if _, again := x.values[name]; !again && paramShape(name).kind == unknown {
			x.values[name] = st.Value
		} else {
			x.values[name] = nil
		}
		return
	}
	changed := st.Targets
	if st.Kind == syntax.Eval {
		_, args := callee(st.Value) // a call that stands alone changes its first argument
		changed = args[:min(1, len(args))]
	}
	for _, target := range changed {
		for target.Kind == syntax.Index {
			target = target.Args[0]
		}
		for name := range grammar.NamesIn([]*syntax.Stmt{{Value: target}}) {
			x.values[name] = nil
		}
	}
}

// expression returns e with its variables written out, or nil if that cannot be done.
func (x *export) expression(e *syntax.Expr) *syntax.Expr {
	e = e.Clone()
	e.Walk(func(name *syntax.Expr) bool {
		if name.Kind != syntax.Name || x.budget < 0 {
			return x.budget >= 0
		}
		x.budget--
		if as, looped := x.nodes[name.Text]; looped {
			name.Text = as
		} else if value, local := x.values[name.Text]; local {
			x.inline(name, value)
		}
		return false
	})
	if x.budget < 0 {
		return nil
	}
	return e
}

func (x *export) inline(name, value *syntax.Expr) {
	if value == nil {
		x.budget = -1
	} else if written := x.expression(value); written != nil {
		*name = *written
	}
}

// framed draws a body of a sort that calls whole parents, where it says `first` and `second`.
func (s search) framed(sort grammar.Sort, parents ...*program) *program {
	if !s.Grammar.Has(sort) {
		return nil
	}
	child := s.write(s.Generate(sort))
	for i, parent := range parents {
		part := parent.clone()
		name := part.def.Name
		part.def.Name = grammar.NamesIn(slices.Concat(child.statements(), part.scope)).Fresh(grammar.Stem(name))
		rename(part.def.Body, map[string]string{name: part.def.Name})
		child.include(part.scope, []*syntax.Stmt{part.def})
		child.scope = append(child.scope, part.def)
		callAt(child.def, []string{"first", "second"}[i], part.def)
	}
	s.requireExtras(child.def, child.def.Body)
	if strings.Count(child.canonical(), "\n") > maxFramedLines {
		return nil
	}
	return child
}

// callAt replaces a placeholder in def by a call that hands on the callee's own parameters.
func callAt(def *syntax.Stmt, placeholder string, callee *syntax.Stmt) {
	syntax.WalkExprs(def.Body, func(e *syntax.Expr) bool {
		if e.Kind != syntax.Name || e.Text != placeholder {
			return true
		}
		*e = syntax.Expr{Kind: syntax.Call, Args: []*syntax.Expr{grammar.Variable(callee.Name)}}
		for _, p := range callee.Params {
			if p.Default == nil {
				e.Args = append(e.Args, grammar.Variable(p.Name))
			}
		}
		return false
	})
}
