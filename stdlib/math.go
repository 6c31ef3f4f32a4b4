package stdlib

import (
	"math"

	"geak/lang/check"
	"geak/lang/types"
)

func mathBuiltins() []*Builtin {
	builtins := []*Builtin{
		lowered("math.log", "x, base=None", "the natural logarithm, or that to a base", func(c *call) *value {
			log := func(i int) *value {
				return mathFunction{kernel: "log", result: types.Float, outside: positive}.apply(c, i)
			}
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
		constant("math.tau", 2*math.Pi),
		lowered("math.pow", "x, y", "x ** y as a float", mathPow),
		written("math.gcd", "*integers", "the greatest common divisor", `
if len(integers) < 2:
    return int(np.gcd(sum(integers), 0))
divisor = integers[0]
for n in integers[1:]:
    divisor = int(np.gcd(divisor, n))
return divisor`),
		written("math.lcm", "*integers", "the least common multiple", `
multiple = 1
for n in integers:
    multiple = abs(multiple // max(math.gcd(multiple, n), 1) * int(n))
return multiple`),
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
		builtins = append(builtins, lowered("math."+f.name, "x", "as in Python", func(c *call) *value { return f.apply(c, 0) }))
	}
	for _, name := range []string{"atan2", "copysign", "fmod"} {
		builtins = append(builtins, lowered("math."+name, "x, y", "as in Python", func(c *call) *value {
			x, y := mathArg(c, 0), mathArg(c, 1)
			result := c.Zip(name, types.Float, x, y)
			if name == "fmod" {
				undefined := c.Binary("|", infinite(c, x), c.Compare("==", y, c.Float(0)))
				expectDomain(c, c.Binary("&", undefined, c.Binary("&", c.Compare("==", x, x), c.Compare("==", y, y))))
			}
			return check.Plain(result)
		}))
	}
	return builtins
}

// domain tells whether x is outside what a function takes. NaN is not.
type domain func(c *call, x *value) *value

func positive(c *call, x *value) *value      { return c.Compare("<=", x, c.Float(0)) }
func nonNegative(c *call, x *value) *value   { return c.Compare("<", x, c.Float(0)) }
func aboveMinusOne(c *call, x *value) *value { return c.Compare("<=", x, c.Float(-1)) }
func fromOne(c *call, x *value) *value       { return c.Compare("<", x, c.Float(1)) }
func withinOne(c *call, x *value) *value {
	return c.Compare(">", c.Map("abs", types.Float, x), c.Float(1))
}
func insideOne(c *call, x *value) *value {
	return c.Compare(">=", c.Map("abs", types.Float, x), c.Float(1))
}
func infinite(c *call, x *value) *value {
	return c.Compare(">", c.Map("abs", types.Float, x), c.Float(math.MaxFloat64))
}

// pole tells whether x is 0 or a negative int.
func pole(c *call, x *value) *value {
	return c.Binary("&", positive(c, x), c.Compare("==", c.Map("floor", types.Float, x), x))
}

// mathFunction is a function of one float.
type mathFunction struct {
	name, kernel string
	result       *types.Type
	outside      domain
	overflows    bool
}

var mathFunctions = []mathFunction{
	{"sqrt", "sqrt", types.Float, nonNegative, false}, {"cbrt", "cbrt", types.Float, nil, false}, {"fabs", "abs", types.Float, nil, false},
	{"log2", "log2", types.Float, positive, false}, {"log10", "log10", types.Float, positive, false}, {"log1p", "log1p", types.Float, aboveMinusOne, false},
	{"exp", "exp", types.Float, nil, true}, {"exp2", "exp2", types.Float, nil, true}, {"expm1", "expm1", types.Float, nil, true},
	{"sin", "sin", types.Float, infinite, false}, {"cos", "cos", types.Float, infinite, false}, {"tan", "tan", types.Float, infinite, false},
	{"asin", "asin", types.Float, withinOne, false}, {"acos", "acos", types.Float, withinOne, false}, {"atan", "atan", types.Float, nil, false},
	{"sinh", "sinh", types.Float, nil, true}, {"cosh", "cosh", types.Float, nil, true}, {"tanh", "tanh", types.Float, nil, false},
	{"asinh", "asinh", types.Float, nil, false}, {"acosh", "acosh", types.Float, fromOne, false}, {"atanh", "atanh", types.Float, insideOne, false},
	{"erf", "erf", types.Float, nil, false}, {"erfc", "erfc", types.Float, nil, false},
	{"gamma", "gamma", types.Float, pole, true}, {"lgamma", "lgamma", types.Float, pole, true},
	{"floor", "floor", types.Int, nil, false}, {"ceil", "ceil", types.Int, nil, false}, {"trunc", "trunc", types.Int, nil, false},
	{"isnan", "isnan", types.Bool, nil, false}, {"isinf", "isinf", types.Bool, nil, false}, {"isfinite", "isfinite", types.Bool, nil, false},
}

func mathArg(c *call, i int) *value { return c.Cast(single(c, i), types.Float) }

// apply gives the function of argument i.
func (f mathFunction) apply(c *call, i int) *value {
	if f.result.Kind == types.IntKind && c.Arg(i).Type.IsInteger() {
		return c.CallBuiltin("int", c.Args[i])
	}
	x := mathArg(c, i)
	if f.outside != nil {
		expectDomain(c, f.outside(c, x))
	}
	if f.result.Kind == types.IntKind {
		return c.CallBuiltin("int", c.Map(f.kernel, types.Float, x))
	}
	y := c.Map(f.kernel, f.result, x)
	if f.overflows {
		expectRange(c, c.Binary("&", infinite(c, y), c.Unary("not", infinite(c, x))))
	}
	return check.Plain(y)
}

func expectDomain(c *call, outside *value) {
	c.Expect(c.Unary("not", outside), "ValueError", "math domain error in "+c.Name)
}

func expectRange(c *call, overflow *value) {
	c.Expect(c.Unary("not", overflow), "OverflowError", "math range error: the result of "+c.Name+" is too large")
}

// mathPow fails where finite operands give no finite power.
func mathPow(c *call) *value {
	finite := func(x *value) *value { return c.Map("isfinite", types.Bool, x) }
	x, y := check.NumPy(mathArg(c, 0)), check.NumPy(mathArg(c, 1))
	power := c.Zip("pow", types.Float, x, y)
	c.If(c.Unary("not", finite(power)), func() {
		failed := c.Binary("&", finite(x), finite(y))
		expectDomain(c, c.Binary("&", failed, c.Binary("|", c.Compare("==", x, c.Float(0)), c.Compare("!=", power, power))))
		expectRange(c, failed)
	})
	return check.Plain(power)
}
