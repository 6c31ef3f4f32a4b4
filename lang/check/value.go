package check

import (
	"math"

	"geak/lang/ir"
	"geak/lang/types"
)

// Value is what the checker knows of an expression. It is never changed once made.
type Value struct {
	Type  *types.Type
	Var   *ir.Var  // where it is at run time; nil if it is known item by item, or is static
	Items []*Value // of a tuple that was not packed, or the bounds of a slice

	literal []*Value // the items of a list that was written out, until it is given a name

	plain  bool // certainly a Python number and not NumPy's, so dividing it by zero is an error
	nodes  bool // the slot's node list, which is true unless empty even as an array
	named  bool // a None that was read from a variable, and so is no np.newaxis
	unsure bool // it holds None if its variable was never assigned
	// stretches is set for an array that may meet a number, as after "total = 0" or in "a if ok else 0".
	// The number then counts as an array of one element.
	stretches bool
	wasNumber bool // it did meet one

	// A static value exists only in the checker.
	path     string // a module or builtin
	receiver *Value // of a method
	closure  *closure
	iterator *iterator
	fault    string // why the variable cannot be read
}

// The types of static values.
var (
	functionType = types.Host("function")
	iteratorType = types.Host("iterator")
	sliceType    = types.Host("slice")
	faultType    = types.Host("fault")
)

// poison is the value of a variable whose assignment was given up.
var poison = &Value{Type: faultType}

// Kind gives the kind of v's type.
func (v *Value) Kind() types.Kind { return v.Type.Kind }

// IsStatic reports whether v is a function, module, slice or iterator, or a tuple that holds one.
func (v *Value) IsStatic() bool {
	for _, item := range v.Items {
		if item.IsStatic() {
			return true
		}
	}
	return v.Var == nil && v.Kind() != types.TupleKind
}

// same reports whether two values, either of which may be nil, are one value or one builtin.
func (v *Value) same(other *Value) bool {
	return v == other || v != nil && other != nil && v.path != "" && v.path == other.path && v.receiver == other.receiver
}

// Literal gives the items of a list that is written out where it is used, as in np.zeros([n, n]), or nil.
func (v *Value) Literal() []*Value { return v.literal }

// Path gives the name of the module or builtin that v is, such as "np.float64", or "".
func (v *Value) Path() string { return v.path }

// ConstInt gives the value of an int or bool that is known before the program runs.
func (v *Value) ConstInt() (int64, bool) {
	if v.Var == nil || !v.Var.Const || !v.Type.IsInteger() {
		return 0, false
	}
	return v.Var.Int(), true
}

// ConstFloat gives the value of any number that is known before the program runs.
func (v *Value) ConstFloat() (float64, bool) {
	if v.Kind() == types.FloatKind && v.Var.Const {
		return v.Var.Float(), true
	}
	n, known := v.ConstInt()
	return float64(n), known
}

// ConstText gives a string that is known before the program runs.
func (c *Checker) ConstText(v *Value) (string, bool) {
	if v.Kind() != types.StrKind || !v.Var.Const {
		return "", false
	}
	return c.program.Strings[v.Var.Bits], true
}

func (c *Checker) constant(t *types.Type, bits uint64) *Value {
	return &Value{Type: t, Var: c.program.NewConst(t, bits), plain: true}
}

// Int makes a constant.
func (c *Checker) Int(n int64) *Value { return c.constant(types.Int, uint64(n)) }

// Float makes a constant.
func (c *Checker) Float(x float64) *Value { return c.constant(types.Float, math.Float64bits(x)) }

// None makes a constant.
func (c *Checker) None() *Value { return c.constant(types.None, ir.NoneBits) }

// Bool makes a constant.
func (c *Checker) Bool(b bool) *Value {
	if b {
		return c.constant(types.Bool, 1)
	}
	return c.constant(types.Bool, 0)
}

// Text makes a constant.
func (c *Checker) Text(text string) *Value {
	index, known := c.strings[text]
	if !known {
		index = len(c.program.Strings)
		c.strings[text], c.program.Strings = index, append(c.program.Strings, text)
	}
	return c.constant(types.Str, uint64(index))
}

// Tuple makes a tuple, which stays in registers unless it is stored.
func (c *Checker) Tuple(items ...*Value) *Value {
	t := types.Tuple(make([]*types.Type, len(items))...)
	for i, item := range items {
		t.Items[i] = item.Type
	}
	if !t.Small() {
		c.Errorf("too-large", "use a list", "a tuple cannot hold more than %d values in all", types.MaxParts)
	}
	return &Value{Type: t, Items: items}
}

// Slice makes the index start:stop:step, of ints or None.
func (c *Checker) Slice(start, stop, step *Value) *Value {
	bounds := []*Value{start, stop, step}
	for _, bound := range bounds {
		if t := bound.Type.Required(); !t.IsInteger() && t.Kind != types.NoneKind {
			c.Errorf("type-mismatch", "use int(...) or //", "a slice's bounds must be ints, not %s", bound.Type)
		}
	}
	return &Value{Type: sliceType, Items: bounds}
}

// Plain marks a number as Python's own, as len and float give it.
func Plain(v *Value) *Value { return v.withPlain(true) }

// NumPy marks a number as one of NumPy's, which can be divided by zero.
func NumPy(v *Value) *Value { return v.withPlain(false) }

func (v *Value) withPlain(plain bool) *Value {
	if v.plain == plain {
		return v
	}
	changed := *v
	changed.plain = plain
	return &changed
}

// stretching lets v, if it is an array, meet a number.
func (v *Value) stretching() *Value {
	if !isArray(v) || v.stretches {
		return v
	}
	changed := *v
	changed.stretches = true
	return &changed
}

// replacing gives v as the next value of a variable. Either value may be nil.
func (v *Value) replacing(old *Value) *Value {
	if v != nil && old != nil && old.Type.IsNumber() {
		return v.stretching()
	}
	return v
}

// As gives v another type that is stored in the same way.
func (v *Value) As(t *types.Type) *Value {
	if v.Type == t && !v.unsure {
		return v
	}
	return &Value{Type: t, Var: v.Var, plain: v.plain, nodes: v.nodes, stretches: v.stretches, wasNumber: v.wasNumber}
}
