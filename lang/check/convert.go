package check

import (
	"geak/lang/ir"
	"geak/lang/types"
)

// Common gives the type that two values take where they meet.
func (c *Checker) Common(a, b *types.Type) *types.Type {
	t := c.Join(a, b)
	if t == nil {
		c.Errorf("type-mismatch", "convert one of them, so that both have the same type", "%s and %s do not go together", a, b)
	}
	return t
}

// Convert widens v to a type that it was joined into.
func (c *Checker) Convert(v *Value, t *types.Type) *Value {
	switch v = c.merged(v); {
	case v.Kind() == types.NoneKind:
		return v.As(t)
	case v.Kind() == types.OptionalKind || v.unsure:
		return c.convertOptional(v, t)
	case t.Kind == types.OptionalKind:
		return c.Stored(c.Convert(v, t.Elem)).As(t)
	case t.Kind == types.TupleKind && (v.Var == nil || differs(v.Type, t)):
		items := c.Unpack(v, len(t.Items))
		for i, item := range items {
			items[i] = c.Convert(item, t.Items[i])
		}
		return c.Tuple(items...)
	case v.iterator != nil:
		return c.Convert(c.Stored(v), c.Common(c.Stored(v).Type, t))
	case t.IsTuple() && differs(v.Type, t):
		return c.loosened(v, t)
	case isArray(v) && t.Kind == types.ArrayKind && !types.Equal(v.Type, t):
		return c.convertArray(v, t)
	case differs(v.Type, t):
		return c.exactFloat(v).As(t)
	}
	return c.Stored(v).As(t)
}

// loosened gives a tuple as one of the type t, whose length is not fixed.
func (c *Checker) loosened(v *Value, t *types.Type) *Value {
	list := types.List(t.Elem)
	if v.Kind() != types.TupleKind {
		items := c.Do(ir.Pack, list)
		c.Each(v, func(item *Value) { c.Do(ir.ListAppend, nil, items, c.Convert(item, t.Elem)) })
		return items.As(t)
	}
	items := c.Unpack(v, len(v.Type.Items))
	for i, item := range items {
		items[i] = c.Convert(item, t.Elem)
	}
	return c.Do(ir.Pack, list, items...).As(t)
}

// differs reports whether widening from one type to another changes how a value is stored.
func differs(from, to *types.Type) bool {
	from, to = from.Required(), to.Required()
	switch {
	case from.Kind == types.NoneKind || from.Kind == types.UnknownKind:
		return false
	case to.Kind == types.ArrayKind:
		return from.Kind == to.Kind && from.Elem.Kind != to.Elem.Kind
	case to.Kind == types.ListKind && to.IsTuple():
		return from.Kind == types.TupleKind || differs(from.Elem, to.Elem)
	case to.Kind == types.TupleKind:
		for i, item := range from.Items {
			if differs(item, to.Items[i]) {
				return true
			}
		}
	}
	return to.Kind == types.FloatKind && from.Kind != types.FloatKind
}

func (c *Checker) convertOptional(v *Value, t *types.Type) *Value {
	if !differs(v.Type, t) {
		return v.As(t)
	}
	present, missing := v.As(v.Type.Required()), c.IsNone(v.As(types.Optional(v.Type)))
	widen := func() *Value { return c.Stored(c.Convert(present, t.Required())) }
	if present.Type.IsNumber() {
		present = c.Do(ir.Select, present.Type, missing, c.Int(0), present)
		return c.Do(ir.Select, t, missing, c.None(), widen())
	}
	return c.Choose(missing, func() *Value { return c.None().As(t.Required()) }, widen).As(t)
}

// IsNone gives v is None.
func (c *Checker) IsNone(v *Value) *Value {
	if v.tag != nil {
		return c.Compare("==", v.tag, c.Int(int64(c.Alternative(v.Type.Items, types.None))))
	}
	if v.Kind() == types.OptionalKind {
		return Plain(c.Do(ir.EqualInt, types.Bool, v, c.None()))
	}
	return c.Bool(v.Kind() == types.NoneKind)
}

// Present gives an optional value without its None, which becomes a runtime error, and a union as one type.
func (c *Checker) Present(v *Value) *Value {
	if v.tag != nil {
		v = c.merged(v)
	}
	if v.Kind() != types.OptionalKind {
		return v
	}
	c.Require(c.Do(ir.NotEqualInt, types.Bool, v, c.None()), "this value is None, where "+article(v.Type.Elem)+" is needed")
	return v.As(v.Type.Elem)
}

func article(t *types.Type) string {
	text := t.String()
	switch {
	case t.Kind == types.NoneKind:
		return text
	case text[0] == 'i':
		return "an " + text
	}
	return "a " + text
}

// Cast converts a number, or the elements of an array, to Bool, Int or Float. It copies only to convert.
func (c *Checker) Cast(v *Value, elem *types.Type) *Value {
	v = c.merged(v)
	from := v.Type.Scalar()
	switch {
	case from.IsNarrow() || elem.IsNarrow():
		return c.castNarrow(v, elem)
	case from.Kind == elem.Kind:
		return v.As(castType(v.Type, elem))
	case elem.Kind == types.BoolKind:
		return c.Zip("ne", types.Bool, v, c.Cast(c.Int(0), types.Promote(from, types.Int)))
	case elem.Kind == types.FloatKind:
		return c.Map("float", elem, v)
	case from.Kind == types.BoolKind && v.Type.Rank == 0:
		return v.As(castType(v.Type, elem))
	case from.Kind == types.BoolKind:
		return c.Do(ir.ArrayCopy, types.Array(elem, v.Type.Rank), v)
	case v.Type.Rank == 0:
		if c.try != nil && c.raisesAsPython() {
			c.Expect(c.Compare("==", v, v), "ValueError", "NaN cannot be made an int")
			c.Expect(c.Map("isfinite", types.Bool, v), "OverflowError", "infinity cannot be made an int")
		}
		c.Require(c.Do(ir.LessFloat, types.Bool, c.Map("abs", from, v), c.Float(1<<63)),
			"NaN, infinity or so large a float cannot be made an int")
	}
	return c.Map("int", elem, v)
}

// Promoted gives a number or an array with elements of at least the kind of elem, for reading only.
func (c *Checker) Promoted(v *Value, elem *types.Type) *Value {
	if elem.Kind <= v.Type.Scalar().Kind {
		return v
	}
	if elem.Kind == types.IntKind && v.Type.Scalar().Kind == types.BoolKind {
		return v.As(castType(v.Type, elem.Wide()))
	}
	return c.Cast(v, elem)
}

// Numeric gives v as a number or an array, for reading only: a list of numbers is not copied.
func (c *Checker) Numeric(v *Value) *Value {
	if v = c.Unboxed(c.Present(v)); v.Type.IsNumber() || v.Kind() == types.ArrayKind {
		return v
	}
	if v.Kind() == types.SetKind || v.Kind() == types.DictKind {
		c.Errorf("type-mismatch", "write list(...) round it", "NumPy cannot use %s as an array", article(v.Type))
	}
	if (v.view != nil || v.iterator != nil && v.iterator.step == nil) && (c.builtin == "" || isNumPyName(c.builtin)) {
		c.Errorf("type-mismatch", "write list(...) round it", "NumPy cannot use an iterator or a view of a dict as an array")
	}
	if v.iterator != nil {
		v = c.Stored(v)
	}
	v = c.merged(v)
	t := c.arrayType(v.Type)
	if t == nil {
		c.Errorf("type-mismatch", "", "a number or an array of up to %d dimensions is needed here, not %s", types.MaxRank, v.Type)
	}
	if v.Kind() != types.TupleKind && v.Type.Elem.IsNumber() {
		return c.listed(v, v.As(t))
	}
	return c.listed(v, c.Do(ir.ArrayOf, t, v))
}

// arrayType gives the type of np.array of nested containers, or nil if there is none.
func (c *Checker) arrayType(t *types.Type) *types.Type {
	if t = t.Required(); t.IsNumber() || t.Kind == types.ArrayKind {
		return t
	}
	if t.Kind != types.ListKind && t.Kind != types.SequenceKind && t.Kind != types.TupleKind || len(t.Parts()) == 0 {
		return nil
	}
	if t.Elem == types.Unknown {
		c.blocked = append(c.blocked, t)
		panic(abandoned{})
	}
	if t.Elem != nil && t.Elem.Origin == types.Nowhere {
		return types.Array(types.Float, 1)
	}
	elem, rank := types.Bool, 0
	for i, part := range t.Parts() {
		inner := c.arrayType(part)
		if inner == nil || i > 0 && inner.Rank != rank || inner.Rank == types.MaxRank ||
			t.Kind == types.SequenceKind && inner.Rank > 0 {
			return nil
		}
		elem, rank = types.Promote(elem, inner.Scalar()), inner.Rank
	}
	return types.Array(elem, rank+1)
}

// Array is Numeric for a result that may be kept or changed: a list is copied.
func (c *Checker) Array(v *Value) *Value {
	v = c.Present(v)
	a := c.Numeric(v)
	if a.Kind() == types.ArrayKind && v.Kind() != types.ArrayKind && a.Var.Type.Kind != types.ArrayKind {
		a = c.Do(ir.ArrayCopy, a.Type, a)
	}
	if v.Kind() == types.SequenceKind { // which may be an array, and then should not have been copied
		return a.As(types.Array(a.Type.Elem.With(types.Traits{Also: a.Type.Elem.Also, Copied: true}), a.Type.Rank))
	}
	return a
}

// Integer gives v, which must be an int. What is needed says what it is for.
func (c *Checker) Integer(v *Value, what string) *Value {
	if v.tag != nil {
		return c.on(v, func(v *Value) *Value { return NumPy(c.Integer(v, what)) }).from(c.Merged(v.Type).Required().Origin)
	}
	if v = c.Present(v); !v.Type.IsInteger() {
		c.doubted = c.doubted || v.Type.MayBe(types.IntKind)
		c.Errorf("type-mismatch", "use int(...), or // in place of /; a name that is a float on any path is a float",
			"%s must be an int, not %s", what, v.Type)
	}
	return v.As(types.Int.From(v.Type.Origin))
}

// Number gives v, which must be a single number.
func (c *Checker) Number(v *Value, what string) *Value {
	if v = c.Present(v); !v.Type.IsNumber() {
		c.Errorf("type-mismatch", "pick one element, or use the np function", "%s must be a number, not %s", what, v.Type)
	}
	return v
}
