package builtin

import (
	"geak/lang/syntax"
	"geak/runtime/synth/builtin/grammar"
)

// The library's functions, by what they do to a shape.
const (
	reductions  = "sum mean median std var min max amin amax average ptp prod norm percentile quantile"
	elementwise = "exp log log1p sqrt tanh sin cos arccos square float nan_to_num reciprocal"
	pairwise    = "maximum minimum power divide multiply add subtract clip hypot arctan2"
	conversions = "list tuple set array asarray copy abs tolist"
	likes       = "zeros_like ones_like full_like empty_like"
	fills       = "zeros ones full empty"
)

func (in *inference) call(e *syntax.Expr) shape {
	name, args := callee(e)
	if len(args) == 0 {
		return shape{}
	}
	switch {
	case name == "len":
		return shape{extent, in.shapeOf(args[0]).firstAxis()}
	case among(name, "range arange"):
		return in.numbersUpTo(args)
	case among(name, likes):
		return in.shapeOf(args[0]).as(quantity)
	case among(name, fills):
		return in.filled(args[0])
	case name == "ix_" && len(args) == 2:
		return shape{grid, in.shapeOf(args[0]).axes + in.shapeOf(args[1]).axes}
	case name == "append":
		in.value(args[len(args)-1])
	case keyword(e, "key") != nil:
		return in.keyed(name, args[0], keyword(e, "key"))
	default:
		return in.numeric(e, name, args)
	}
	return shape{}
}

func (in *inference) numeric(e *syntax.Expr, name string, args []*syntax.Expr) shape {
	switch {
	case among(name, conversions):
		return in.shapeOf(args[0])
	case among(name, elementwise):
		return in.value(args[0]).as(quantity)
	case name == "where" && len(args) == 3:
		return broadcast(in.shapeOf(args[0]), broadcast(in.value(args[1]), in.value(args[2])))
	case len(args) > 1 && (among(name, pairwise) || e.Args[0].Kind == syntax.Name && among(name, "min max")):
		return broadcast(in.value(args[0]), in.value(args[1]))
	case among(name, reductions):
		return reduction(in.value(args[0]), e)
	case among(name, "argmin argmax argsort"):
		in.value(args[0])
	}
	return shape{}
}

func reduction(of shape, call *syntax.Expr) shape {
	axis := keyword(call, "axis")
	switch {
	case of.kind != quantity:
		return shape{}
	case axis == nil:
		return shape{quantity, ""}
	case axis.Kind == syntax.Unary:
		return of.reduced(-int(axis.Args[0].Int), keyword(call, "keepdims") != nil)
	}
	return of.reduced(int(axis.Int), keyword(call, "keepdims") != nil)
}

// numbersUpTo is the shape of a range: of nodes, if it stops at their number.
func (in *inference) numbersUpTo(args []*syntax.Expr) shape {
	stop := in.shapeOf(args[min(1, len(args)-1)])
	axis := overUnknown
	if stop.kind == extent && len(args) == 1 {
		axis = stop.axes
	}
	if stop == (shape{extent, overNodes}) {
		return shape{node, axis}
	}
	return shape{count, axis}
}

// filled is the shape of a new array of some size.
func (in *inference) filled(size *syntax.Expr) shape {
	sizes := []*syntax.Expr{size}
	if size.Kind == syntax.Tuple {
		sizes = size.Args
	}
	filled := shape{kind: quantity}
	for _, e := range sizes {
		if s := in.shapeOf(e); s.kind == extent {
			filled.axes += s.axes
		} else {
			filled.axes += overUnknown
		}
	}
	return filled
}

// keyed follows min, max and sorted into their key function.
func (in *inference) keyed(name string, source, key *syntax.Expr) shape {
	var items shape
	if key.Kind == syntax.Lambda && len(key.Params) == 1 {
		outer := in.nodes
		items = in.iterate(grammar.Variable(key.Params[0].Name), source)
		in.value(key.Args[0])
		in.nodes = outer
	} else {
		items = in.shapeOf(source)
	}
	if name == "sorted" {
		return shape{items.kind, overUnknown}
	}
	return items.element()
}
