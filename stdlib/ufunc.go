package stdlib

import (
	"strings"

	"geak/lang/check"
	"geak/lang/types"
)

// ufuncOptions are the parameters that every ufunc has after its operands.
const ufuncOptions = ", out=None, where=None, dtype=None"

// ufunc makes an elementwise function of count operands, which are numbers or arrays.
func ufunc(name string, count int, doc string, apply func(c *call, x []*value) *value) *Builtin {
	return lowered("np."+name, []string{"", "x", "x1, x2"}[count]+ufuncOptions, doc, func(c *call) *value {
		operands := make([]*value, count)
		for i := range operands {
			operands[i] = check.NumPy(c.Numeric(c.Args[i]))
			if c.Has(count + 2) {
				operands[i] = c.Cast(operands[i], dtype(c, count+2, nil))
			}
		}
		result := check.NumPy(apply(c, operands))
		if out, where := c.Args[count], c.Args[count+1]; c.Has(count) {
			if c.Has(count + 1) {
				result = c.CallBuiltin("np.where", where, result, out)
			}
			c.Store(out, everything(c), result)
			return out
		} else if c.Has(count + 1) {
			return c.CallBuiltin("np.where", where, result, c.Bool(false))
		}
		return result
	})
}

func everything(c *call) *value { return c.Slice(c.None(), c.None(), c.None()) }

// pairs visits a list of names, in which np_name:other gives the name of the kernel or operator.
func pairs(list string, visit func(name, other string)) {
	for field := range strings.FieldsSeq(list) {
		name, other, differs := strings.Cut(field, ":")
		if !differs {
			other = name
		}
		visit(name, other)
	}
}

func ufuncBuiltins() (builtins []*Builtin) {
	add := func(count int, doc, list string, apply func(c *call, op string, x []*value) *value) {
		pairs(list, func(name, op string) {
			builtins = append(builtins, ufunc(name, count, doc, func(c *call, x []*value) *value { return apply(c, op, x) }))
		})
	}
	add(1, "of each element, as a float", `sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh fabs:abs
		arcsin:asin arccos:acos arctan:atan arcsinh:asinh arccosh:acosh arctanh:atanh rint`,
		func(c *call, op string, x []*value) *value {
			return c.Map(op, types.Float, c.Promoted(x[0], types.Float))
		})
	add(1, "each element rounded", "floor ceil trunc fix:trunc", func(c *call, op string, x []*value) *value {
		if x[0].Type.Scalar().IsInteger() {
			return c.Unary("+", x[0])
		}
		return c.Map(op, types.Float, x[0])
	})
	add(1, "of each element", "abs absolute:abs sign negative:neg", func(c *call, op string, x []*value) *value {
		return c.Map(op, types.Promote(x[0].Type.Scalar(), types.Int), x[0])
	})
	add(1, "a test of each element", "isnan isinf isfinite",
		func(c *call, op string, x []*value) *value {
			return c.Map(op, types.Bool, c.Promoted(x[0], types.Float))
		})
	add(2, "an operator on each pair of elements", `add:+ subtract:- multiply:* divide:/ true_divide:/ floor_divide:// mod:%
		remainder:% power:** bitwise_and:& bitwise_or:| bitwise_xor:^`,
		func(c *call, op string, x []*value) *value { return c.Binary(op, x[0], x[1]) })
	add(2, "a comparison of each pair of elements", "less:< less_equal:<= greater:> greater_equal:>= equal:== not_equal:!=",
		func(c *call, op string, x []*value) *value { return c.Compare(op, x[0], x[1]) })
	add(2, "of the truth of each pair of elements", "logical_and:& logical_or:| logical_xor:^",
		func(c *call, op string, x []*value) *value {
			return c.Binary(op, c.Cast(x[0], types.Bool), c.Cast(x[1], types.Bool))
		})
	add(2, "of each pair of elements; NaN wins", "minimum:min maximum:max", func(c *call, op string, x []*value) *value {
		return c.Zip(op, types.Promote(x[0].Type.Scalar(), x[1].Type.Scalar()), x[0], x[1])
	})
	add(2, "of each pair of elements, as a float", "arctan2:atan2 hypot copysign logaddexp fmod fmin fmax float_power:pow",
		func(c *call, op string, x []*value) *value {
			return c.Zip(op, types.Float, c.Promoted(x[0], types.Float), x[1])
		})
	return append(builtins,
		ufunc("square", 1, "x * x", func(c *call, x []*value) *value { return c.Binary("**", x[0], c.Int(2)) }),
		ufunc("reciprocal", 1, "1 / x", func(c *call, x []*value) *value {
			return c.Cast(c.Binary("/", c.Float(1), x[0]), types.Promote(x[0].Type.Scalar(), types.Int))
		}),
		ufunc("logical_not", 1, "not of each element", func(c *call, x []*value) *value {
			return c.Map("not", types.Bool, c.Cast(x[0], types.Bool))
		}),
		lowered("np.where", "condition, x=None, y=None", "x where the condition holds, else y; alone, np.nonzero", where),
		method(lowered("np.clip", "a, a_min=None, a_max=None, out=None, min=None, max=None", "each element held within bounds", clip)),
		method(written("np.round", "a, decimals=0", "each element rounded; halves go to even", `
if a is not None and np.asarray(a).dtype != float:
    return a
scale = 10.0 ** decimals
return np.rint(np.multiply(a, scale)) / scale`)),
	)
}

func where(c *call) *value {
	if !c.Has(1) {
		return c.CallBuiltin("np.nonzero", c.Args[0])
	}
	mask, x, y := c.Cast(c.Numeric(c.Args[0]), types.Bool), c.Numeric(c.Args[1]), c.Numeric(c.Args[2])
	elem, rank := types.Promote(x.Type.Scalar(), y.Type.Scalar()), max(mask.Type.Rank, x.Type.Rank, y.Type.Rank)
	if rank == 0 {
		return check.NumPy(c.Select(mask, x, y))
	}
	return c.Do("array.where", types.Array(elem, rank), mask, c.Promoted(x, elem), c.Promoted(y, elem))
}

func clip(c *call) *value {
	a := c.Array(c.Args[0])
	for _, bound := range []struct {
		arg int
		op  string
	}{{1, "np.maximum"}, {4, "np.maximum"}, {2, "np.minimum"}, {5, "np.minimum"}} {
		if c.Has(bound.arg) {
			a = c.CallBuiltin(bound.op, a, c.Args[bound.arg])
		}
	}
	if c.Has(3) {
		c.Store(c.Args[3], everything(c), a)
		return c.Args[3]
	}
	return a
}
