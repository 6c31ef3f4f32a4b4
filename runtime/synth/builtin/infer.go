package builtin

import (
	"slices"
	"strings"

	"geak/lang/syntax"
)

// site is an expression whose value is a quantity, so that another of its shape may stand there.
type site struct {
	e     *syntax.Expr
	axes  string
	nodes []string // the variables of the loops over nodes around it, outermost first
}

// inference follows a def once from top to bottom. It gives up on what it does not know, and what it
// gets wrong costs a draw, since each child is compiled and tried.
type inference struct {
	shapes map[string]shape
	nodes  []string
	sites  []site
}

func sitesOf(def *syntax.Stmt) []site {
	in := inference{shapes: map[string]shape{}}
	for _, p := range def.Params {
		if in.shapes[p.Name] = paramShape(p.Name); p.Default != nil {
			in.shapes[p.Name] = in.shapeOf(p.Default)
		}
	}
	in.block(def.Body)
	return in.sites
}

func (in *inference) block(body []*syntax.Stmt) {
	for _, st := range body {
		outer := in.nodes
		switch st.Kind {
		case syntax.Assign:
			value := in.value(st.Value)
			for _, target := range st.Targets {
				in.bind(target, value)
			}
		case syntax.AugAssign:
			in.bind(st.Targets[0], broadcast(in.shapeOf(st.Targets[0]), in.value(st.Value)))
		case syntax.For:
			in.iterate(st.Targets[0], st.Value)
		case syntax.Return:
			if value := in.value(st.Value); value.kind == quantity && st.Value.Kind == syntax.Name {
				in.record(st.Value, value)
			}
		case syntax.If, syntax.Eval:
			in.shapeOf(st.Value)
		case syntax.Def:
			continue
		}
		in.block(st.Body)
		in.block(st.Else)
		in.nodes = outer
	}
}

func (in *inference) bind(target *syntax.Expr, value shape) {
	switch target.Kind {
	case syntax.Name:
		in.shapes[target.Text] = value
	case syntax.Tuple, syntax.List:
		for _, item := range target.Args {
			in.bind(item, shape{})
		}
	}
}

// iterate binds the target of a loop, and returns the shape of what it runs over.
func (in *inference) iterate(target, source *syntax.Expr) shape {
	if name, args := callee(source); name == "enumerate" && len(args) == 1 && len(target.Args) == 2 {
		in.bind(target.Args[0], shape{count, ""})
		target, source = target.Args[1], args[0]
	}
	items := in.shapeOf(source)
	in.bind(target, items.element())
	if items.element() == (shape{node, ""}) && target.Kind == syntax.Name {
		in.nodes = append(slices.Clone(in.nodes), target.Text)
	}
	return items
}

// value is shapeOf for an expression that is used whole, and so may be a site. The matrix in
// matrix[i, j] is not: a change to it would be computed for every element read.
func (in *inference) value(e *syntax.Expr) shape {
	s := in.shapeOf(e)
	if s.kind == quantity && (e.Kind == syntax.Binary || e.Kind == syntax.Call || e.Kind == syntax.Index) {
		in.record(e, s)
	}
	return s
}

func (in *inference) record(e *syntax.Expr, s shape) {
	if s.certain() {
		in.sites = append(in.sites, site{e, s.axes, in.nodes})
	}
}

func (in *inference) shapeOf(e *syntax.Expr) shape {
	if e == nil {
		return shape{}
	}
	switch e.Kind {
	case syntax.Name:
		return in.shapes[e.Text]
	case syntax.Int:
		return shape{count, ""}
	case syntax.Float:
		return shape{quantity, ""}
	case syntax.Unary:
		return in.value(e.Args[0])
	case syntax.Binary:
		return in.binary(e)
	case syntax.Compare:
		return broadcast(in.value(e.Args[0]), in.value(e.Args[1])).as(truth)
	case syntax.IfElse:
		return broadcast(in.value(e.Args[1]), in.value(e.Args[2]))
	case syntax.Attribute:
		return attribute(in.shapeOf(e.Args[0]), e.Text)
	case syntax.Index:
		return in.index(in.shapeOf(e.Args[0]), e.Args[1])
	case syntax.Call:
		return in.call(e)
	case syntax.ListComp, syntax.Generator, syntax.DictComp:
		return in.comprehension(e)
	case syntax.Tuple:
		for _, item := range e.Args {
			in.value(item)
		}
	}
	return shape{}
}

func (in *inference) binary(e *syntax.Expr) shape {
	left, right := in.value(e.Args[0]), in.value(e.Args[1])
	switch {
	case left.kind == node && left.axes != "" && e.Args[1].Kind == syntax.Set:
		return shape{node, overUnknown}
	case e.Text == "@":
		return shape{}
	case e.Text == "/":
		return broadcast(left, right).as(quantity)
	}
	return broadcast(left, right)
}

func attribute(of shape, name string) shape {
	switch name {
	case "T":
		return of.transposed()
	case "shape":
		return of.as(extent)
	case "size", "pi":
		return shape{count, ""}
	}
	return shape{}
}

func (in *inference) index(of shape, subscript *syntax.Expr) shape {
	if of.kind == extent && subscript.Kind == syntax.Int && int(subscript.Int) < len(of.axes) {
		return shape{extent, of.axes[subscript.Int : subscript.Int+1]}
	}
	indices := []*syntax.Expr{subscript}
	if subscript.Kind == syntax.Tuple {
		indices = subscript.Args
	}
	axes, rest := "", of.axes
	for _, index := range indices {
		gives, takes := in.subscript(index, rest)
		if takes > len(rest) {
			return shape{}
		}
		axes, rest = axes+gives, rest[takes:]
	}
	return shape{of.kind, axes + rest}
}

// subscript returns the axes that one index gives, and how many of the remaining ones it takes.
func (in *inference) subscript(index *syntax.Expr, rest string) (gives string, takes int) {
	switch s := in.shapeOf(index); {
	case index.Text == "None" || index.Text == "newaxis":
		return overOne, 0
	case index.Kind == syntax.Slice && rest != "" && !slices.ContainsFunc(index.Args, func(e *syntax.Expr) bool { return e != nil }):
		return rest[:1], 1
	case s.kind == grid:
		return s.axes, len(s.axes)
	case s.kind == truth:
		return overUnknown, len(s.axes)
	case s.kind == unknown:
		return overUnknown, 1
	default:
		return s.number().axes, 1
	}
}

func (in *inference) comprehension(e *syntax.Expr) shape {
	outer, axis := in.nodes, overUnknown
	for _, clause := range e.Clauses {
		if items := in.iterate(clause.Target, clause.Source); len(e.Clauses) == 1 && len(clause.Filters) == 0 {
			axis = items.firstAxis()
		}
	}
	item := in.value(e.Args[len(e.Args)-1])
	in.nodes = outer
	if e.Kind == syntax.DictComp {
		axis = overUnknown
	}
	return shape{item.kind, axis + item.axes}
}

// callee returns the last name of what e calls, and its positional arguments, the receiver first.
func callee(e *syntax.Expr) (name string, args []*syntax.Expr) {
	if e.Kind != syntax.Call {
		return "", nil
	}
	function := e.Args[0]
	if function.Kind == syntax.Attribute && !isModule(function.Args[0]) {
		args = append(args, function.Args[0])
	}
	for _, arg := range e.Args[1:] {
		if arg.Kind != syntax.Keyword {
			args = append(args, arg)
		}
	}
	return function.Text, args
}

func isModule(e *syntax.Expr) bool {
	if e.Kind == syntax.Attribute {
		return among(e.Text, "linalg random") && isModule(e.Args[0])
	}
	return e.Kind == syntax.Name && among(e.Text, "np numpy math random gk")
}

func keyword(call *syntax.Expr, name string) *syntax.Expr {
	for _, arg := range call.Args[1:] {
		if arg.Kind == syntax.Keyword && arg.Text == name {
			return arg.Args[0]
		}
	}
	return nil
}

// among reports whether a word is one of those in a list that blanks separate.
func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
