package check

import (
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// Compare gives a op b, for any comparison operator.
func (c *Checker) Compare(op string, a, b *Value) *Value {
	if a.Type.HasUnion() || b.Type.HasUnion() {
		return c.onBoth(a, b, func(a, b *Value) *Value { return c.Compare(op, a, b) })
	}
	switch op {
	case "in":
		return Plain(c.Contains(b, a))
	case "is":
		return Plain(c.identical(a, b))
	case "not in", "is not":
		return c.Unary("not", c.Compare(map[string]string{"not in": "in", "is not": "is"}[op], a, b))
	case ">":
		return c.Compare("<", b, a)
	case ">=":
		return c.Compare("<=", b, a)
	}
	if c.refuseAmbiguousNodes(op, a, b); op == "==" || op == "!=" {
		return c.equality(op, a, b)
	}
	a, b = c.Present(a), c.Present(b)
	switch {
	case a.Kind() == types.SetKind && b.Kind() == types.SetKind:
		within := c.Unary("not", c.Combine("-", a, b))
		return c.Binary("&", within, c.Compare(op, c.Length(a, 0), c.Length(b, 0)))
	case a.Type.IsTuple() && b.Type.IsTuple(), a.Kind() == b.Kind() && (a.Kind() == types.ListKind || a.Kind() == types.StrKind):
		t := c.comparedAs(a, b)
		a, b = c.Stored(c.Convert(a, t)), c.Stored(c.Convert(b, t))
		less := Plain(c.Do(ir.ValueLess, types.Bool, a, b))
		if op == "<=" {
			return c.Binary("|", less, Plain(c.Do(ir.ValueEqual, types.Bool, a, b)))
		}
		return less
	}
	if a, b = c.operands(op, a, b); op == "<" {
		return c.Zip("lt", types.Bool, a, b)
	}
	return c.Zip("le", types.Bool, a, b)
}

// comparedAs gives the type in which two values are compared.
func (c *Checker) comparedAs(a, b *Value) *types.Type {
	t := c.Common(a.Type, b.Type)
	if t.Holds(func(t *types.Type) bool { return t.Range }) {
		c.Errorf("type-mismatch", "write list(...) round each range", "this may compare a range, which equals no list")
	}
	if t.Required().Kind == types.SequenceKind || a.view != nil || b.view != nil {
		c.Errorf("type-mismatch", "make both lists with list(...)", "%s cannot be compared with %s", article(a.Type), article(b.Type))
	}
	return t
}

func (c *Checker) identical(a, b *Value) *Value {
	switch {
	case b.Kind() == types.NoneKind:
		return c.IsNone(a)
	case a.Kind() == types.NoneKind:
		return c.IsNone(b)
	case hasIdentity(a.Type) && hasIdentity(b.Type):
		for _, v := range []*Value{a, b} {
			c.Do(ir.Identify, nil, v.As(v.Type.Required()))
		}
		return c.Do(ir.EqualInt, types.Bool, a, b)
	case a.Type.IsObject() || b.Type.IsObject():
		c.Errorf("unsupported", "compare with ==", "'is' only compares lists, sets and dicts, or with None, True and False")
	case a.Type.Required().IsNumber() && b.Type.Required().IsNumber():
		return c.sameNumber(a, b)
	}
	return c.equality("==", a, b)
}

// hasIdentity reports whether gk makes a new object of type t just where Python does.
func hasIdentity(t *types.Type) bool {
	t = t.Required()
	return (t.Kind == types.ListKind || t.Kind == types.SetKind) && t.Name == "" && !t.Range || t.Kind == types.DictKind || t.IsRecord()
}

func (c *Checker) equality(op string, a, b *Value) *Value {
	name := map[bool]string{true: "eq", false: "ne"}[op == "=="]
	left, right := a.Type.Required(), b.Type.Required()
	var equal *Value
	switch {
	case left.Kind == types.NoneKind || right.Kind == types.NoneKind:
		if isArray(a) || isArray(b) {
			c.Errorf("type-mismatch", "write is None", "%s compares each element of an array with None", op)
		}
		equal = c.identical(a, b)
	case left.Kind == types.ArrayKind || right.Kind == types.ArrayKind || a.Type.IsNumber() && b.Type.IsNumber():
		return c.Zip(name, types.Bool, c.Numeric(a), c.Numeric(b))
	case left.IsInteger() && right.IsInteger():
		return c.Do(ir.Scalar(name, types.Int), types.Bool, a, b).from(types.OriginOf(left, right))
	case left.Kind == types.StrKind && right.Kind == types.StrKind:
		return Plain(c.Do(ir.Scalar(name, types.Int), types.Bool, a, b))
	case left.Name == counterClass && right.Name == counterClass:
		equal = c.CallBuiltin(counterClass+"._equal", a, b)
	case a.Type.Name == types.DequeClass && b.Type.Name == types.DequeClass:
		equal = c.equality("==", c.Unboxed(a), c.Unboxed(b))
	case a.path != "" && b.path != "":
		equal = c.Bool(a.path == b.path || DType(a) != nil && DType(a) == DType(b))
	case left.IsFunctions() || right.IsFunctions() || a.closure != nil && b.closure != nil:
		equal = c.Do(ir.EqualInt, types.Bool, c.comparedFunction(a), c.comparedFunction(b))
	case left.Kind == types.TupleKind && a.Var == nil && b.Var == nil && b.Kind() == types.TupleKind:
		equal = c.Bool(len(a.Items) == len(b.Items))
		for i := range min(len(a.Items), len(b.Items)) {
			equal = c.Binary("&", equal, c.Truth(c.equality("==", a.Items[i], b.Items[i])))
		}
	default:
		t := c.comparedAs(a, b)
		equal = c.Do(ir.ValueEqual, types.Bool, c.Convert(a, t), c.Convert(b, t))
	}
	if op == "!=" {
		return c.Unary("not", equal)
	}
	return Plain(equal)
}

// Truth gives bool(v).
func (c *Checker) Truth(v *Value) *Value {
	v = c.Unboxed(v)
	switch kind := v.Kind(); {
	case v.tag != nil:
		return c.on(v, c.Truth)
	case v.Type.IsNumber():
		return Plain(c.Cast(v, types.Bool))
	case v.Type.IsRecord():
	case kind == types.NoneKind:
		return c.Bool(false)
	case kind == types.OptionalKind:
		return c.Choose(c.IsNone(v), func() *Value { return c.Bool(false) }, func() *Value { return c.Truth(v.As(v.Type.Elem)) })
	case kind == types.InstanceKind:
		return c.Truth(c.Apply(c.special(v, "_truth")))
	case kind == types.StrKind:
		return c.Compare("!=", v, c.Text(""))
	case kind == types.TupleKind:
		return c.Bool(len(v.Type.Items) > 0)
	case kind == types.ArrayKind && !v.nodes:
		c.Expect(c.Compare("<=", c.Size(v), c.Int(1)), "ValueError",
			"the truth of an array of several elements is ambiguous: use len(a) > 0, a.any() or a.all()")
		return Plain(c.DoVariant(ir.ArrayReduce, "or.i", types.Bool, c.Cast(v, types.Bool)))
	case v.Type.IsObject() || v.iterator != nil && v.iterator.restarts:
		count, _ := c.Places(v)
		return c.Truth(count)
	}
	return c.Bool(true)
}

// Size gives the number of elements of an array.
func (c *Checker) Size(v *Value) *Value {
	size := c.Int(1)
	for axis := range v.Type.Rank {
		size = c.Binary("*", c.Length(v, axis), size)
	}
	return size
}

// test jumps to l if e's truth is when. It never computes a bool for and, or and not.
func (c *Checker) test(e *syntax.Expr, when bool, l *label) {
	switch {
	case e.Kind == syntax.Unary && e.Text == "not":
		c.test(e.Args[0], !when, l)
	case e.Kind == syntax.Logical:
		var skip label
		if decisive := e.Text == "or"; decisive == when {
			c.test(e.Args[0], when, l)
		} else {
			c.test(e.Args[0], decisive, &skip)
		}
		c.test(e.Args[1], when, l)
		c.bind(&skip)
	case c.env != nil:
		// After an error both branches are still checked.
		if !c.attempt(func() { c.branch(c.truthOf(e), when, l) }) {
			c.branch(&Value{Type: types.Bool, Var: c.program.NewVar(types.Bool)}, when, l)
		}
	}
}

func (c *Checker) truthOf(e *syntax.Expr) *Value {
	v := c.expr(e)
	c.visit(&e.Pos)
	return c.Truth(v)
}

func (c *Checker) logical(e *syntax.Expr) *Value {
	left := c.expr(e.Args[0])
	right := func() *Value { return c.expr(e.Args[1]) }
	if e.Text == "and" {
		return c.Choose(c.Truth(left), right, func() *Value { return left })
	}
	return c.Choose(c.Truth(left), func() *Value {
		if left.Kind() == types.OptionalKind {
			return left.As(left.Type.Elem)
		}
		return left
	}, right)
}

// chain gives the comparisons of e from number i on, where left is the value before it.
func (c *Checker) chain(e *syntax.Expr, i int, left *Value) *Value {
	right := c.expr(e.Args[i+1])
	result := c.Compare(e.Ops[i], left, right)
	if i+1 == len(e.Ops) {
		return result
	}
	return c.Choose(c.Truth(result), func() *Value { return c.chain(e, i+1, right) }, func() *Value { return result })
}
