package stdlib

import (
	"math"

	"geak/lang/check"
	"geak/lang/types"
)

func mathBuiltins() []*Builtin {
	builtins := []*Builtin{
		lowered("math.log", "x, base=None", "the natural logarithm, or that to a base", func(c *call) *value {
			log := func(i int) *value { return mathFunction(c, i, "log", types.Float, positive) }
			if c.Has(1) {
				return c.Binary("/", log(0), log(1))
			}
			return log(0)
		}),
		written("math.hypot", "*coordinates", "the distance from the origin", `
length = 0.0
for x in coordinates:
    length = float(np.hypot(length, x))
return length`),
		lowered("math.pow", "x, y", "x ** y as a float", func(c *call) *value {
			return check.Plain(c.Binary("**", mathArg(c, 0), mathArg(c, 1)))
		}),
	}
	for _, number := range []struct {
		name  string
		value float64
	}{{"pi", math.Pi}, {"e", math.E}, {"inf", math.Inf(1)}, {"nan", math.NaN()}} {
		for _, module := range []string{"math.", "np."} {
			builtins = append(builtins, constant(module+number.name, number.value))
		}
	}
	for _, f := range mathFunctions {
		builtins = append(builtins, lowered("math."+f.name, "x", "as in Python", func(c *call) *value {
			return mathFunction(c, 0, f.kernel, f.result, f.outside)
		}))
	}
	for _, name := range []string{"atan2", "copysign", "fmod"} {
		builtins = append(builtins, lowered("math."+name, "x, y", "as in Python", func(c *call) *value {
			return check.Plain(c.Zip(name, types.Float, mathArg(c, 0), mathArg(c, 1)))
		}))
	}
	return builtins
}

// domain tells whether x is outside what a function takes. NaN is not.
type domain func(c *call, x *value) *value

func positive(c *call, x *value) *value    { return c.Compare("<=", x, c.Float(0)) }
func nonNegative(c *call, x *value) *value { return c.Compare("<", x, c.Float(0)) }
func withinOne(c *call, x *value) *value {
	return c.Compare(">", c.Map("abs", types.Float, x), c.Float(1))
}

var mathFunctions = []struct {
	name, kernel string
	result       *types.Type
	outside      domain
}{
	{"sqrt", "sqrt", types.Float, nonNegative}, {"log2", "log2", types.Float, positive}, {"log10", "log10", types.Float, positive},
	{"log1p", "log1p", types.Float, nil}, {"exp", "exp", types.Float, nil}, {"exp2", "exp2", types.Float, nil},
	{"expm1", "expm1", types.Float, nil}, {"cbrt", "cbrt", types.Float, nil}, {"fabs", "abs", types.Float, nil},
	{"sin", "sin", types.Float, nil}, {"cos", "cos", types.Float, nil}, {"tan", "tan", types.Float, nil},
	{"asin", "asin", types.Float, withinOne}, {"acos", "acos", types.Float, withinOne}, {"atan", "atan", types.Float, nil},
	{"sinh", "sinh", types.Float, nil}, {"cosh", "cosh", types.Float, nil}, {"tanh", "tanh", types.Float, nil},
	{"asinh", "asinh", types.Float, nil}, {"acosh", "acosh", types.Float, nil}, {"atanh", "atanh", types.Float, withinOne},
	{"erf", "erf", types.Float, nil}, {"erfc", "erfc", types.Float, nil},
	{"gamma", "gamma", types.Float, nil}, {"lgamma", "lgamma", types.Float, nil},
	{"floor", "floor", types.Int, nil}, {"ceil", "ceil", types.Int, nil}, {"trunc", "trunc", types.Int, nil},
	{"isnan", "isnan", types.Bool, nil}, {"isinf", "isinf", types.Bool, nil}, {"isfinite", "isfinite", types.Bool, nil},
}

func mathArg(c *call, i int) *value { return c.Cast(single(c, i), types.Float) }

func mathFunction(c *call, i int, kernel string, result *types.Type, outside domain) *value {
	x := mathArg(c, i)
	if outside != nil {
		c.Require(c.Unary("not", outside(c, x)), "math domain error in "+c.Name)
	}
	if result == types.Int {
		return check.Plain(c.Cast(c.Map(kernel, types.Float, x), result))
	}
	return check.Plain(c.Map(kernel, result, x))
}
