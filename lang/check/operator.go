package check

import (
	"math"
	"strings"

	"geak/lang/ir"
	"geak/lang/types"
)

// Map applies a unary kernel to a number or an array. The result has elements of type elem.
func (c *Checker) Map(name string, elem *types.Type, v *Value) *Value {
	if v = c.merged(v); elem.IsNarrow() {
		return c.Narrowed(c.Map(name, elem.Wide(), v), elem)
	}
	op := ir.Scalar(name, v.Type)
	if v.Kind() == types.ArrayKind {
		return c.DoVariant(ir.ArrayMap, op.String(), types.Array(elem, v.Type.Rank), v)
	}
	return c.Do(op, elem, v).from(v.Type.Origin)
}

// Zip applies a binary kernel to numbers or arrays, as floats if either is of floats.
func (c *Checker) Zip(name string, elem *types.Type, a, b *Value) *Value {
	if a, b = c.merged(a), c.merged(b); narrow(a) || narrow(b) || elem.IsNarrow() {
		return c.zipNarrow(name, elem, a, b)
	}
	operands := types.Promote(a.Type.Scalar(), b.Type.Scalar())
	origin := types.OriginOf(a.Type, b.Type)
	a, b, op := c.Promoted(a, operands), c.Promoted(b, operands), ir.Scalar(name, operands)
	if rank := max(a.Type.Rank, b.Type.Rank); rank > 0 {
		return c.DoVariant(ir.ArrayZip, op.String(), types.Array(elem, rank), a, b)
	}
	return c.Do(op, elem, a, b).from(origin)
}

// Unary gives -v, +v, ~v or not v.
func (c *Checker) Unary(op string, v *Value) *Value {
	if op == "not" {
		return Plain(c.Do(ir.Not, types.Bool, c.Truth(v)))
	}
	if v.tag != nil {
		return c.on(v, func(v *Value) *Value { return c.Unary(op, v) })
	}
	v = c.Present(v)
	elem := v.Type.Scalar()
	switch {
	case !elem.IsNumber() || op == "~" && !elem.IsInteger():
		c.Errorf("type-mismatch", "", "%s cannot be applied to %s", op, article(v.Type))
	case op == "~" && isNumPyBool(elem):
		return c.Map("not", elem, v)
	case op == "~" && mayBeNumPyBool(elem):
		c.Doubt()
		c.Errorf("type-conflict", "write not for a bool, or -x - 1 for an int", "~ negates NumPy's bools only, and this may or may not be one")
	case isNumPyBool(elem) && op != "~" && !c.inNumPy():
		c.Raise("TypeError", "NumPy's bools have no sign: use ~, or astype(int)")
	case op == "~":
		return c.Map("invert", types.Arithmetic(elem), v)
	case op == "+":
		return c.Binary("*", v, c.Int(1))
	case elem.IsInteger():
		return c.Binary("-", c.Int(0), v)
	}
	return c.Map("neg", elem, v)
}

func isArray(v *Value) bool { return v.Kind() == types.ArrayKind }

// operands gives two numbers or arrays. As in NumPy, a list counts as an array beside an array or one of its numbers.
func (c *Checker) operands(op string, a, b *Value) (left, right *Value) {
	numpyScalar := func(v, other *Value) bool {
		spreads := v.Type.IsNumber() && v.Type.MayBeNumPy() && (other.Kind() == types.ListKind || other.Kind() == types.TupleKind) && op != "*"
		if spreads && v.Type.MayBePython() {
			c.Doubt()
		}
		return spreads && (v.Kind() == types.FloatKind || !v.Type.MayBePython())
	}
	if isArray(a) || isArray(b) || numpyScalar(a, b) || numpyScalar(b, a) || a.Type.IsNumber() && b.Type.IsNumber() {
		return c.Numeric(a), c.Numeric(b)
	}
	mend := "for arithmetic on each item of a list, make it an array with np.array(...)"
	switch {
	case a.Kind() == types.StrKind || b.Kind() == types.StrKind:
		mend = NoStrings
	case a.Kind() == types.NoneKind || b.Kind() == types.NoneKind:
		mend = "start from a number, such as float('inf')"
	case a.Kind() == types.SetKind || b.Kind() == types.SetKind:
		mend = "make both sets with set(...)"
	}
	c.Errorf("type-mismatch", mend, "%s cannot be applied to %s and %s", op, article(a.Type), article(b.Type))
	return nil, nil
}

// Binary gives a op b, for an arithmetic or bit operator.
func (c *Checker) Binary(op string, a, b *Value) *Value {
	if a.tag != nil || b.tag != nil {
		return c.onBoth(a, b, func(a, b *Value) *Value { return c.Binary(op, a, b) })
	}
	a, b = c.Present(a), c.Present(b)
	if method := c.special(a, op); method != nil {
		return c.Apply(method, b)
	}
	if result := c.containerBinary(op, a, b); result != nil {
		return result
	}
	a, b = c.operands(op, a, b)
	switch op {
	case "@":
		return c.CallBuiltin("np.matmul", a, b)
	case "**":
		return c.powerAsPython(a, b)
	case "/", "//", "%":
		if op == "/" || !a.Type.IsInteger() || !b.Type.IsInteger() || c.catches("ZeroDivisionError") {
			c.divideAsPython(a, b)
		}
		if op == "%" && a.Kind() == types.FloatKind && a.Type.MayBe(types.IntKind) && b.Type.MayBe(types.IntKind) {
			c.Require(c.Unary("not", c.Compare(">=", c.Map("abs", types.Float, a), c.Float(1<<53))), inexactInt)
		}
	case ">>":
		if b.Type.IsInteger() && types.OriginOf(a.Type, b.Type) == types.Python {
			c.Expect(c.Compare(">=", b, c.Int(0)), "ValueError", "negative shift count")
		}
	}
	origin := types.OriginOf(a.Type, b.Type)
	name, elem := c.arithmetic(op, ResultType(a, b), c.logicalOperands(op, a, b))
	if elem.Kind == types.IntKind && (op == "+" || op == "*") && c.mayAddAsBools(op, a, b) {
		elem = elem.With(types.Traits{Also: types.KindsOf(types.BoolKind)})
	}
	if n, known := b.ConstInt(); known && a.Kind() == types.IntKind && (n == 0 && name == "add" || n == 1 && name == "mul") {
		return a.As(elem.From(origin))
	}
	if n, known := a.ConstInt(); known && b.Kind() == types.IntKind && n == 0 && name == "add" {
		return b.As(elem.From(origin))
	}
	if name == "shl" && !isArray(a) && !isArray(b) {
		return c.Narrowed(c.Do(ir.IntShift, types.Int, a, b), elem).from(origin)
	}
	return c.Zip(name, elem, c.Promoted(a, elem), b)
}

// arithmetic gives the kernel and the element type of an operator on operands that meet in the type both.
// If logical is set, bools are added and multiplied as NumPy's are.
func (c *Checker) arithmetic(op string, both *types.Type, logical bool) (name string, elem *types.Type) {
	elem = types.Arithmetic(both)
	switch op {
	case "+", "*":
		if logical && both.Kind == types.BoolKind {
			return map[string]string{"+": "or", "*": "and"}[op], both
		}
		if op == "*" {
			return "mul", elem
		}
		return "add", elem
	case "-":
		return "sub", elem
	case "/":
		return "div", types.Quotient(both)
	case "//":
		return "floordiv", elem
	case "%":
		return "mod", elem
	case "**":
		return "pow", elem
	}
	if !both.IsInteger() {
		c.Errorf("type-mismatch", "put each comparison in parentheses, as in (a < b) & (c < d)", "%s needs ints or bools, not floats", op)
	}
	if op == "<<" || op == ">>" {
		return map[string]string{"<<": "shl", ">>": "shr"}[op], elem
	}
	return map[string]string{"&": "and", "|": "or", "^": "xor"}[op], both
}

func (c *Checker) power(a, b *Value) *Value {
	elem := types.Arithmetic(ResultType(a, b))
	exponent, known := b.ConstFloat()
	if known && exponent < 0 {
		elem = types.Quotient(elem)
	}
	if narrow(a) || narrow(b) {
		return c.Narrowed(NumPy(c.power(c.Promoted(Widened(a), elem.Wide()), Widened(b))), elem)
	}
	a = c.Promoted(a, elem)
	switch {
	case known && exponent == 2:
		return c.Binary("*", a, a)
	case known && exponent == 3 && elem.Kind == types.IntKind:
		return c.Binary("*", c.Binary("*", a, a), a)
	case known && exponent == 1:
		return c.Binary("*", a, b)
	case known && exponent == -1:
		return c.Zip("div", elem, c.Float(1), a)
	case known && exponent == 0.5 && !isArray(a):
		root := c.Map("sqrt", types.Quotient(elem), a)
		return c.Do(ir.Select, root.Type, c.Compare("==", a, c.Float(math.Inf(-1))), c.Float(math.Inf(1)), root)
	case known && exponent == 0.5:
		return c.Map("sqrt", types.Quotient(elem), a)
	case elem.Kind == types.IntKind && !isArray(a) && !isArray(b):
		return c.Do(ir.IntPow, elem, a, b)
	}
	return c.Zip("pow", elem, a, b)
}

// update gives a after a op= b, which changes an array, list or set in place.
func (c *Checker) update(op string, a, b *Value) *Value {
	if a.tag != nil || b.tag != nil {
		return c.onBoth(a, b, func(a, b *Value) *Value { return c.update(op, a, b) })
	}
	a, b = c.Present(a), c.Present(b)
	c.refuseAmbiguousNodes(op, a, b)
	switch {
	case a.Type.Name == types.MaybeFrozenName, a.Kind() == types.SequenceKind:
		c.Errorf("type-conflict", "make it one type on all paths, or write a = a "+op+" b", "%s= may or may not change %s in place", op, article(a.Type))
	case a.Type.Name == types.DequeClass && op == "+":
		c.CallBuiltin(types.DequeClass+".extend", a, b)
	case a.Type.Name == counterClass:
		counts := c.Binary(op, a, b)
		c.CallBuiltin("dict.clear", a)
		c.CallBuiltin("dict.update", a, counts)
	case isImmutable(a):
		return c.Binary(op, a, b)
	case isArray(a) && op == "@":
		c.Store(a, c.Slice(c.None(), c.None(), c.None()), c.Binary(op, a, b))
	case isArray(a) && b.Kind() != types.SetKind:
		b = c.Numeric(b)
		name, elem := c.arithmetic(op, ResultType(a, b), c.logicalOperands(op, a, b))
		if elem.Kind != a.Type.Elem.Kind {
			c.doubted = c.doubted || a.Type.Elem.MayBe(elem.Kind)
			c.Errorf("type-mismatch", "make the array with dtype=float, or write a = a "+op+" b",
				"%s= cannot put %s results into %s", op, elem, article(a.Type))
		}
		if op == "**" || narrow(a) {
			c.Do(ir.ArrayAssign, nil, a, c.Cast(c.Binary(op, a, b), a.Type.Elem))
		} else {
			c.DoVariant(ir.ArrayUpdate, ir.KernelName(name, elem), nil, a, c.Promoted(Widened(b), elem))
		}
	case a.Kind() == types.ListKind && (isArray(b) || b.Type.IsNumber() && op != "*"):
		return c.Binary(op, a, b) // NumPy's operator comes first, and leaves the list alone
	case a.Kind() == types.ListKind && b.Kind() == types.SequenceKind:
		c.Errorf("type-conflict", "write extend", "%s= does one thing with a list and another with an array, and this may be either", op)
	case a.Kind() == types.ListKind && op == "+":
		c.Extend(a, b)
	case a.Kind() == types.ListKind && op == "*":
		c.Do(ir.ListSplice, nil, a, c.None(), c.None(), c.None(), c.AdmitAll(a, c.Binary(op, a, b)))
	case a.Kind() == types.SetKind && (b.Kind() == types.SetKind || b.nodes) && strings.Contains("| & - ^", op):
		c.UpdateSet(op, a, b)
	default:
		return c.Binary(op, a, b)
	}
	return a
}

// UpdateSet emits set op= other, for |, &, - or ^.
func (c *Checker) UpdateSet(op string, set, other *Value) {
	if op == "|" && other.IsOneShot() {
		c.Each(other, func(item *Value) { c.Do(ir.SetAdd, nil, set, c.Admit(set, item)) })
		return
	}
	c.DoVariant(ir.SetUpdate, op, nil, set, c.SetOf(c.AdmitAll(set, other)))
}
