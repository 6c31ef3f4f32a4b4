package stdlib

import (
	"slices"
	"strings"

	"geak/lang/check"
	"geak/lang/ir"
	"geak/lang/types"
)

// reduction makes a function of a whole array or along one axis. It gives apply an axis that may be None.
// The options start with dtype if that is one of them, and are only taken by name.
func reduction(name, options, doc string, apply func(c *call, a, axis *value) *value) *Builtin {
	params := "a, axis=None, *, keepdims=False"
	rest, typed := strings.CutPrefix(options, ", dtype=None")
	if params += rest; typed {
		params = strings.Replace(params, "*", "dtype=None, *", 1)
	}
	return method(lowered("np."+name, params, doc, func(c *call) *value {
		if !typed {
			c.Args = slices.Insert(c.Args, dtypeArg, c.None())
		}
		if isMatrixObject(c.Arg(0)) && !c.Has(1) && !c.Has(dtypeArg) && !c.Flag(3) {
			return c.Apply(c.Attribute(c.Args[0], name))
		}
		a := array(c, 0)
		a = c.Cast(a, dtype(c, dtypeArg, a.Type.Elem))
		if c.Has(dtypeArg) && a.Type.Elem.Kind != types.FloatKind && name != "sum" && name != "prod" {
			c.Errorf("unsupported", "leave dtype out", "%s can only be computed in floats", c.Name)
		}
		axis := reducedAxis(c, a, c.Args[1])
		result := apply(c, a, axis)
		if c.Has(dtypeArg) {
			result = coerced(c, result, a.Type.Elem)
		}
		if c.Flag(3) && c.Numeric(c.Args[0]).Type.Rank > 0 {
			return keepDims(c, result, a, axis)
		}
		return result
	}))
}

// dtypeArg is the place of dtype among a reduction's arguments. After it come keepdims and the other options.
const dtypeArg = 2

// reducedAxis gives one axis as an int, or None for all.
func reducedAxis(c *call, a, axis *value) *value {
	if axis.Kind() == types.NoneKind {
		return axis
	}
	if axis.Kind() != types.TupleKind {
		return c.Integer(axis, "an axis")
	}
	axes := items(c, axis)
	if len(axes) == 1 {
		return c.Integer(axes[0], "an axis")
	}
	axisOrder(c, a, axes)
	return c.None()
}

// keepDims gives the reduction of a along an axis with that axis back, at length 1.
func keepDims(c *call, reduced, a, axis *value) *value {
	shape := shapeOf(c, a)
	for i := range shape {
		gone := c.Bool(true)
		if axis.Kind() != types.NoneKind {
			gone = c.Compare("==", c.Binary("%", axis, c.Int(int64(len(shape)))), c.Int(int64(i)))
		}
		shape[i] = c.Select(gone, c.Int(1), shape[i])
	}
	return c.CallBuiltin("np.reshape", reduced, c.Tuple(shape...))
}

// reduce folds a by a kernel into elements of type elem.
func reduce(c *call, kernel string, elem *types.Type, a, axis *value) *value {
	if kernel = foldKernel(kernel, a); axis.Kind() == types.NoneKind {
		return c.Narrowed(c.DoVariant(ir.ArrayReduce, kernel, elem.Wide(), a), elem)
	}
	return c.Narrowed(c.DoVariant(ir.ArrayReduce, kernel, types.Array(elem.Wide(), a.Type.Rank-1), a, axis), elem)
}

// foldKernel names the kernel that folds a. Narrow floats are added up in float32.
func foldKernel(kernel string, a *value) string {
	if elem := a.Type.Elem; kernel == "add" && elem.Kind == types.FloatKind && elem.IsNarrow() {
		kernel = "addsingle"
	}
	return ir.KernelName(kernel, a.Type)
}

// totalType is the type of a sum or a product of elements of type t.
func totalType(t *types.Type) *types.Type {
	switch {
	case t.Unsigned():
		return types.Uint64
	case t.IsInteger():
		return types.Int
	}
	return t
}

// reducedCount gives how many elements go into each result.
func reducedCount(c *call, a, axis *value) *value {
	if axis.Kind() == types.NoneKind {
		return check.NumPy(c.Size(a))
	}
	return check.NumPy(c.Index(c.Tuple(shapeOf(c, a)...), axis))
}

func mean(c *call, a, axis *value) *value {
	if a.Type.Elem.Kind == types.IntKind { // whose sum could wrap round
		a = c.Cast(a, types.Float)
	}
	total := reduce(c, "add", types.Arithmetic(a.Type.Elem).Wide(), a, axis)
	return c.Narrowed(c.Binary("/", total, reducedCount(c, a, axis)), types.Quotient(a.Type.Elem))
}

func variance(c *call, a, axis *value) *value {
	if elem := a.Type.Elem; elem.IsNarrow() {
		return c.Narrowed(variance(c, check.Widened(a), axis), types.Quotient(elem))
	}
	a = c.Promoted(a, types.Float)
	count := c.CallBuiltin("np.maximum", c.Binary("-", reducedCount(c, a, axis), c.Args[4]), c.Int(0))
	if axis.Kind() == types.NoneKind {
		return c.Binary("/", c.Do(ir.ArrayDeviation, types.Float, a), count)
	}
	deviation := c.Binary("-", a, keepDims(c, mean(c, a, axis), a, axis))
	return c.Binary("/", reduce(c, "add", types.Float, c.Binary("*", deviation, deviation), axis), count)
}

func reductionBuiltins() (builtins []*Builtin) {
	options := ", dtype=None, initial=None, where=None"
	add := func(doc, list string, apply func(c *call, kernel string, a, axis *value) *value) {
		pairs(list, func(name, kernel string) {
			builtins = append(builtins, reduction(name, options, doc, func(c *call, a, axis *value) *value { return apply(c, kernel, a, axis) }))
		})
	}
	add("of all elements, or along an axis", "sum:add prod:mul", func(c *call, kernel string, a, axis *value) *value {
		return partial(c, kernel, totalType(a.Type.Elem), a, axis)
	})
	options = ", initial=None, where=None"
	add("of all elements, or along an axis; NaN wins", "min max amin:min amax:max", func(c *call, kernel string, a, axis *value) *value {
		return partial(c, kernel, a.Type.Elem, a, axis)
	})
	options = ""
	add("the index of the first extreme", "argmin argmax", func(c *call, kernel string, a, axis *value) *value {
		return reduce(c, kernel, types.Int, a, axis)
	})
	add("how many elements are true", "count_nonzero:add", func(c *call, kernel string, a, axis *value) *value {
		return reduce(c, kernel, types.Int, c.Cast(a, types.Bool), axis)
	})
	add("whether some element is true", "any:add", func(c *call, kernel string, a, axis *value) *value {
		return c.Cast(reduce(c, kernel, types.Int, c.Cast(a, types.Bool), axis), types.Bool)
	})
	add("whether all elements are true", "all:add", func(c *call, kernel string, a, axis *value) *value {
		return c.Compare("==", reduce(c, kernel, types.Int, c.Cast(a, types.Bool), axis), reducedCount(c, a, axis))
	})
	pairs("cumsum:add cumprod:mul", func(name, kernel string) {
		builtins = append(builtins, method(lowered("np."+name, "a, axis=None, dtype=None", "the running totals", accumulate(kernel))))
	})
	matmul := lowered("np.matmul", "a, b", "the product of vectors or matrices", product)
	return append(builtins,
		reduction("mean", ", dtype=None, where=None", "the average of all elements, or along an axis", meanWhere),
		lowered("np._kept", "reduced, a, axis, keepdims", "", func(c *call) *value {
			if c.Flag(3) && c.Numeric(c.Args[1]).Type.Rank > 0 {
				return keepDims(c, c.Args[0], array(c, 1), c.Args[2])
			}
			return c.Args[0]
		}),
		reduction("var", ", dtype=None, ddof=0", "the variance", variance),
		reduction("std", ", dtype=None, ddof=0", "the standard deviation", func(c *call, a, axis *value) *value {
			return c.CallBuiltin("np.sqrt", variance(c, a, axis))
		}),
		matmul, method(alias("np.dot", matmul)),
	)
}

func accumulate(kernel string) func(c *call) *value {
	return func(c *call) *value {
		a := array(c, 0)
		elem := a.Type.Elem
		if kernel == "add" || kernel == "mul" {
			elem = totalType(elem)
		}
		elem = dtype(c, 2, elem)
		totals := alongLast(c, c.Promoted(c.Cast(a, dtype(c, 2, a.Type.Elem)), types.Int), c.Args[1], func(a *value) *value {
			return c.DoVariant(ir.ArrayAccumulate, foldKernel(kernel, a), check.Widened(a).Type, a)
		})
		return c.Cast(totals, elem)
	}
}

// partial is reduce with the options initial and where, which are arguments 4 and 5.
func partial(c *call, kernel string, elem *types.Type, a, axis *value) *value {
	if !c.Has(4) && !c.Has(5) {
		return reduce(c, kernel, elem, a, axis)
	}
	neutral := c.Args[4]
	switch {
	case kernel == "add" || kernel == "mul":
		neutral = c.Bool(kernel == "mul")
	case !c.Has(4):
		c.Errorf("arguments", "add initial=np.inf or -np.inf", "%s needs initial beside where", c.Name)
	}
	neutral = c.Cast(c.Number(neutral, "initial"), a.Type.Elem)
	if c.Has(5) {
		a = c.CallBuiltin("np.where", maskFor(c, a, 5), a, neutral)
	}
	var result *value
	if whole := func() *value { return reduce(c, kernel, elem, a, axis) }; a.Type.Rank == 1 || axis.Kind() == types.NoneKind {
		result = c.Choose(c.Truth(c.Size(a)), whole, func() *value { return c.Cast(neutral, elem) })
	} else {
		result = whole()
	}
	if c.Has(4) {
		return c.Zip(kernel, elem, result, c.Cast(c.Number(c.Args[4], "initial"), elem))
	}
	return result
}

// maskFor gives argument i, the option where, in the shape of a.
func maskFor(c *call, a *value, i int) *value {
	mask := c.Numeric(c.Args[i])
	if mask.Type.Scalar().Kind != types.BoolKind {
		c.Wrong(i, "bools")
	}
	return full(c, shapeOf(c, a), mask, types.Bool)
}

func meanWhere(c *call, a, axis *value) *value {
	if !c.Has(4) {
		return mean(c, a, axis)
	}
	chosen := maskFor(c, a, 4)
	return c.Binary("/", c.CallBuiltin("np.sum", c.CallBuiltin("np.where", chosen, a, c.Int(0)), axis), c.CallBuiltin("np.sum", chosen, axis))
}

// alongLast applies f, which works along the last axis, along another, or with None to the flat elements.
func alongLast(c *call, a, axis *value, f func(a *value) *value) *value {
	if axis.Kind() == types.NoneKind && a.Type.Rank > 1 {
		return f(c.CallBuiltin("np.ravel", a))
	}
	if n, known := axis.ConstInt(); axis.Kind() == types.NoneKind || known && (n == -1 || n == int64(a.Type.Rank-1)) {
		return f(a)
	}
	return dense(c, c.CallBuiltin("np.swapaxes", f(c.CallBuiltin("np.swapaxes", a, axis, c.Int(-1))), axis, c.Int(-1)))
}

func product(c *call) *value {
	a, b := c.Numeric(c.Args[0]), c.Numeric(c.Args[1])
	if a.Type.Rank == 0 || b.Type.Rank == 0 {
		return c.CallBuiltin("np.multiply", a, b)
	}
	if b.Type.Rank > 2 {
		c.Errorf("rank", "multiply and sum along an axis", "%s takes only a vector or a matrix on its right", c.Name)
	}
	if a.Type.Rank > 2 {
		shape := shapeOf(c, a)
		rows := c.CallBuiltin("np.reshape", a, c.Binary("*", shape[0], shape[1]), shape[2])
		return c.CallBuiltin("np.reshape", c.CallBuiltin("np.matmul", rows, b), c.Tuple(append(shape[:2], shapeOf(c, b)[1:]...)...))
	}
	both := types.Promote(a.Type.Elem, b.Type.Elem)
	elem := types.Arithmetic(both).Wide()
	return c.Cast(c.Do(ir.ArrayMatmul, types.Array(elem, a.Type.Rank+b.Type.Rank-2), c.Promoted(a, elem), c.Promoted(b, elem)), both)
}
