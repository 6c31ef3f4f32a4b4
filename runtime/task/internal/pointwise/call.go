package pointwise

import (
	"slices"
	"strings"

	"geak/lang/syntax"
)

func prefixed(prefix, words string) (paths []string) {
	for word := range strings.FieldsSeq(words) {
		paths = append(paths, prefix+word)
	}
	return paths
}

var (
	constants = slices.Concat(prefixed("np.", "inf nan pi e"), prefixed("math.", "inf nan pi e"), prefixed("np.finfo.", "eps max min tiny"))
	// Each of these takes the number of arguments that is its place here, plus one. Another would be `out`.
	maps1To3 = [][]string{
		prefixed("np.", "abs absolute fabs exp exp2 expm1 log log2 log10 log1p sqrt cbrt square sign sin cos tan arctan sinh cosh tanh "+
			"floor ceil rint round negative reciprocal nan_to_num isfinite isinf isnan logical_not"),
		prefixed("np.", "maximum minimum fmax fmin power mod add subtract multiply divide true_divide floor_divide round hypot "+
			"isclose logical_and logical_or logical_xor"),
		prefixed("np.", "where clip"),
	}
	settings = strings.Fields("atol rtol nan posinf neginf decimals a_min a_max min max initial fill_value rel_tol abs_tol")
	// Repeats change none of these.
	reductions = slices.Concat(prefixed("np.", "max min amax amin nanmax nanmin ptp any all"), prefixed("", "max min any all"))
	onScalars  = slices.Concat(prefixed("", "float int bool round max min pow np.float64"),
		prefixed("math.", "exp log log2 log10 log1p sqrt pow fabs floor ceil sin cos tan tanh atan isclose isinf isnan isfinite"))
	methods = strings.Fields("max min ptp any all sum mean std var copy ravel astype clip round")
)

func (p *prover) call(e *syntax.Expr) value {
	callee, written := e.Args[0], []*syntax.Expr{} // those of args
	var f value
	var args []value
	if callee.Kind != syntax.Attribute {
		f = p.expr(callee)
	} else if f = p.expr(callee.Args[0]); f.kind == library {
		f = p.attribute(f, callee.Text)
	} else {
		require(f.kind == vector && slices.Contains(methods, callee.Text))
		f, args, written = value{kind: library, path: "np." + callee.Text}, []value{f}, callee.Args[:1:1]
	}
	if len(e.Args) > 1 && (f.path == "np.array" && e.Args[1].Kind == syntax.List && len(e.Args[1].Args) == 0 ||
		(f.path == "np.empty" || f.path == "np.zeros") && e.Args[1].Kind == syntax.Int && e.Args[1].Int == 0) {
		require(len(e.Args) == 2 || len(e.Args) == 3 && e.Args[2].Kind == syntax.Keyword && p.expr(e.Args[2].Args[0]).kind == library)
		return value{kind: nothing}
	}
	keywords := names{}
	for _, arg := range e.Args[1:] {
		if arg.Kind == syntax.Keyword {
			keywords[arg.Text] = p.expr(arg.Args[0])
		} else {
			args, written = append(args, p.expr(arg)), append(written, arg)
		}
	}
	if f.kind == library {
		require(len(args) > 0)
		if counts := args[0].mask && strings.HasSuffix(f.path, "sum"); args[0].kind == vector && !counts && slices.Contains(totals, f.path) {
			require(len(keywords) == 0)
			return p.total(f.path, written[0], args)
		}
		if slices.Contains(onScalars, f.path) || slices.Contains(maps1To3[0], f.path) {
			args = p.asNumbers(written, args)
		}
		return p.callLibrary(f.path, args, keywords)
	}
	require(f.kind == function && len(args) <= len(f.def.Params))
	for i, arg := range args {
		keywords[f.def.Params[i].Name] = arg
	}
	results := p.invoke(f, keywords)
	for _, other := range results[1:] {
		results[0] = p.join(results[0], other)
	}
	return results[0]
}

func (p *prover) callLibrary(path string, args []value, keywords names) value {
	for name, v := range keywords {
		require(name == "dtype" && v.kind == library || v.kind == scalar && slices.Contains(settings, name))
	}
	first, alone := args[0], len(args) == 1 && len(keywords) == 0
	switch {
	case path == "len" && alone:
		return p.sizeOf(first, count)
	case path == "np.finfo" && alone && first.kind == library:
		return value{kind: library, path: path, number: p.fresh()}
	case (path == "np.sum" || path == "np.count_nonzero" || path == "sum") && alone:
		return p.selection(first, count)
	case (path == "np.where" || path == "np.nonzero") && alone:
		return p.selection(first, found)
	case path == "np.flatnonzero" && alone:
		return p.selection(first, places)
	case slices.Contains(reductions, path) && len(args) == 1 && first.kind == vector:
		return value{kind: scalar, number: p.result(path, args, keywords).number}
	case slices.Contains(onScalars, path), path == "np.max" && alone, path == "np.min" && alone, path == "np.mean" && alone:
		v := p.result(path, args, keywords)
		require(v.kind == scalar)
		return v
	case path == "abs", path == "np.clip" && len(args) < 3, len(args) <= 3 && slices.Contains(maps1To3[len(args)-1], path):
		v := p.result(path, args, keywords)
		v.mask = v.kind == vector && !v.broadcast && (strings.HasPrefix(path, "np.is") || strings.HasPrefix(path, "np.logical_"))
		return v
	}
	return p.makeArray(path, args, keywords)
}

// result is elementwise for a call. One with keywords is not numbered.
func (p *prover) result(path string, args []value, keywords names) value {
	v := p.elementwise(path, args...)
	if len(keywords) > 0 {
		v.number = p.fresh()
	}
	return v
}

// makeArray gives the result of a function that fills or converts a vector.
func (p *prover) makeArray(path string, args []value, keywords names) value {
	first, dtype := args[0], keywords["dtype"]
	for _, v := range args[1:] {
		require(v.kind == scalar && strings.HasPrefix(path, "np.full") || v.kind == library)
		if v.kind == library {
			dtype = v
		}
	}
	switch name, like := strings.CutSuffix(path, "_like"); {
	case slices.Contains([]string{"np.array", "np.asarray", "np.ravel", "np.astype", "np.copy"}, path):
		require(first.kind == vector && !first.broadcast || first.kind == list)
	case slices.Contains([]string{"np.zeros", "np.ones", "np.full", "np.empty"}, name) && like:
		require(first.kind == vector && !first.broadcast || first.kind == places)
	case slices.Contains([]string{"np.zeros", "np.ones", "np.full", "np.empty"}, name):
		require(first.kind == count || first.kind == shape)
	default:
		panic(unproved{})
	}
	v := p.array(first.domain, p.fresh())
	v.mask = dtype.path == "bool" || dtype.kind == unknown && first.mask
	if path == "np.asarray" || path == "np.ravel" {
		v.memory = append(v.memory, first.memory...)
	}
	return v
}
