package stdlib

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"geak/lang/check"
	"geak/lang/types"
)

func numberBuiltins() []*Builtin {
	return []*Builtin{
		lowered("float", "x=0.0", "x as a float; also float('inf') and float('nan')", toFloat),
		lowered("int", "x=0", "x rounded toward zero", func(c *call) *value { return check.Plain(c.Cast(single(c, 0), types.Int)) }),
		lowered("bool", "x=False", "the truth of x", func(c *call) *value { return check.Plain(c.Truth(c.Args[0])) }),
		lowered("abs", "x", "the absolute value of a number or of each element", absolute),
		written("pow", "base, exp, mod=None", "base ** exp, or its remainder by mod", `
if mod is None:
    return base ** exp
power, square = 1 % int(mod), int(base % mod)
if exp < 0:
    a, b, square, other, exp = square % abs(mod), abs(mod), 1, 0, -exp
    while b:
        a, b, square, other = b, a % b, other, square - a // b * other
    if a != 1:
        raise ValueError("the base has no inverse for this modulus")
while exp > 0:
    if exp & 1:
        power = power * square % mod
    square, exp = square * square % mod, exp >> 1
return power`),
		written("divmod", "x, y", "(x // y, x % y)", "return x // y, x % y"),
		lowered("round", "number, ndigits=None", "the nearest int, or the number to ndigits decimals; halves go to even", round),
		lowered("str", "*values", "the type of strings, for isinstance", func(c *call) *value {
			c.Errorf("unsupported", check.NoStrings, "str cannot be called")
			return nil
		}),
		lowered("bin", "x", "an int in binary, of which only count('1') can be asked", func(c *call) *value {
			return c.NewInstance("_binary", c.Integer(c.Args[0], "the argument of bin"))
		}),
		lowered("_binary.count", "self, digit", "", func(c *call) *value {
			c.CallBuiltin("_choice", c.Args[1], c.Text("1"))
			return c.CallBuiltin("number.bit_count", c.Content(c.Args[0]))
		}),
		written("number.bit_length", "self", "how many bits an int has, without its sign", `
rest, length = int(abs(self)), 0
while rest >> length:
    length += 1
return length`),
		written("number.bit_count", "self", "how many bits of an int are 1, without its sign", `
rest, count = int(abs(self)), 0
while rest:
    rest, count = rest & rest - 1, count + 1
return count`),
		lowered("hash", "x", "an int's hash, as in CPython", func(c *call) *value {
			x := c.Zip("fmod", types.Int, c.Integer(c.Args[0], "the argument of hash"), c.Int(1<<61-1))
			return check.Plain(c.Select(c.Compare("==", x, c.Int(-1)), c.Int(-2), x))
		}),
		lowered("isinstance", "x, kinds", "whether x is of a type, or of one in a tuple", isInstance),
		lowered("print", "*values, sep=None, end=None, flush=False", "write to standard error under geak eval, and nowhere else", printValues),
		lowered("_refuse", "message", "", func(c *call) *value {
			message, _ := c.ConstText(c.Args[0])
			c.Errorf("unsupported", "", "%s", message)
			return nil
		}),
		lowered("_may_be_int", "items", "", func(c *call) *value {
			elem := c.Args[0].Type.Elem.Scalar()
			return c.Bool(elem.Kind == types.FloatKind && elem.Also != 0)
		}),
		lowered("_numpy_ints", "items", "", func(c *call) *value {
			elem := c.Args[0].Type.Elem
			return c.Bool(elem.IsInteger() && !elem.MayBePython())
		}),
		lowered("_is_module", "x", "", func(c *call) *value { return c.Bool(c.Args[0].Path() != "") }),
		lowered("np.random.Generator", "", "the class of what default_rng makes, for isinstance", func(c *call) *value {
			c.Errorf("unsupported", "use np.random.default_rng", "np.random.Generator cannot be called")
			return nil
		}),
		lowered("_choice", "text, *options", "", choice),
		property(lowered("sys.maxsize", "", "the largest int", func(c *call) *value { return c.Int(math.MaxInt64) })),
		constant("sys.float_info.max", math.MaxFloat64),
		constant("sys.float_info.min", 0x1p-1022),
		constant("sys.float_info.epsilon", 0x1p-52),
	}
}

// single gives argument i as a number, which an array of one element also is.
func single(c *call, i int) *value {
	x := c.Arg(i)
	if x.Kind() != types.ArrayKind {
		return c.Number(x, "the argument of "+c.Name)
	}
	c.Require(c.Compare("==", c.Size(x), c.Int(1)), "only an array of one element can be made a number")
	return c.Index(x, c.Tuple(slices.Repeat([]*value{c.Int(0)}, x.Type.Rank)...))
}

func toFloat(c *call) *value {
	text, isText := c.ConstText(c.Args[0])
	if !isText {
		return check.Plain(c.Cast(single(c, 0), types.Float))
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		c.Errorf("arguments", "write float('inf') or a number", "%q is not a float", text)
	}
	return c.Float(x)
}

func absolute(c *call) *value {
	x := c.Arg(0)
	if x.Kind() == types.ArrayKind {
		return c.CallBuiltin("np.abs", x)
	}
	if x = c.Promoted(c.Number(x, "the argument of abs"), types.Int); x.Kind() == types.IntKind && !x.Type.Unsigned() {
		return c.Zip("max", x.Type, x, c.Unary("-", x)) // which fails on overflow
	}
	return c.Map("abs", x.Type.Scalar(), x)
}

// pythonNumber gives one of NumPy's numbers as Python's own.
func pythonNumber(x *value) *value { return check.Plain(check.Widened(x)) }

func round(c *call) *value {
	x := c.Promoted(c.Number(c.Args[0], "the argument of round"), types.Int)
	switch {
	case !c.Has(1) && x.Kind() == types.FloatKind:
		return check.Plain(c.Cast(c.Map("rint", types.Float, x), types.Int))
	case !c.Has(1):
		return pythonNumber(x)
	case x.Kind() == types.IntKind:
		return c.CallBuiltin("np.round", x, c.Args[1])
	}
	// Python rounds the exact value, and NumPy the product with a power of ten.
	exact := func() *value {
		return c.Zip("round", types.Float, x, check.Plain(c.Integer(c.Args[1], "the number of digits")))
	}
	if !x.Type.MayBeNumPy() {
		return exact()
	}
	scaled := c.CallBuiltin("np.round", x, c.Args[1])
	if x.Type.MayBePython() {
		c.Doubt()
		c.Require(c.Binary("|", c.Compare("==", exact(), scaled), c.Compare("!=", x, x)),
			"Python and NumPy round this number apart, and it may be either's: write float(...) round it")
	}
	return scaled.As(x.Type.With(types.Traits{Origin: x.Type.Origin}))
}

// choice gives a string, which must be one of the options.
func choice(c *call) *value {
	text, options := c.Arg(0), items(c, c.Args[1])
	var names []string
	for _, option := range options {
		name, _ := c.ConstText(option)
		names = append(names, name)
	}
	message := "this option can only be '" + strings.Join(names, "' or '") + "' in gk"
	if name, known := c.ConstText(text); text.Kind() != types.StrKind || known && !slices.Contains(names, name) {
		c.Errorf("unsupported", "", "%s", message)
	} else if !known {
		c.Require(c.Contains(c.Args[1], text), message)
	}
	return text
}
