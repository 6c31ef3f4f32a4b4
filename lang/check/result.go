package check

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// finish ends the program with v, as the first of the slot's results that it fits.
func (c *Checker) finish(v *Value) {
	if v.Type.HasUnion() {
		c.on(v, func(v *Value) *Value {
			c.finish(v)
			return nil
		})
	}
	if v.Kind() == types.OptionalKind {
		c.If(c.IsNone(v), func() { c.finish(c.None()) })
		v = v.As(v.Type.Elem)
	}
	if v = c.Unboxed(v); v.iterator != nil {
		v = c.Stored(v)
	}
	var wanted []string
	for _, exact := range []bool{true, false} {
		for which, t := range c.config.Results {
			if c.fits(v.Type, t, exact) {
				c.returned = true
				c.emit(&ir.Stmt{Kind: ir.Return, Result: which, Args: []*ir.Var{c.Stored(c.Deliver(v, t)).Var}})
				return
			} else if exact {
				wanted = append(wanted, article(t))
			}
		}
	}
	c.refuseResult(v.Type, c.config.Slot, wanted, &c.misfit)
}

// Fits reports whether Deliver can make a value of type from into what a host wants.
func (c *Checker) Fits(from, to *types.Type) bool { return c.fits(from, to, false) }

func (c *Checker) fits(from, to *types.Type, exact bool) bool {
	switch from = from.Required(); {
	case to.Kind == types.TupleKind:
		return from.Kind == to.Kind && slices.EqualFunc(from.Items, to.Items, func(a, b *types.Type) bool { return c.fits(a, b, exact) })
	case types.Equal(to, IntLists):
		return holdsIntLists(from)
	case to.IsNumber():
		return from.Kind == to.Kind || !exact && from.IsNumber() && (from.Kind < to.Kind || to.Kind == types.BoolKind)
	case !to.IsObject():
		return types.Equal(from, to)
	case from.Kind == types.ListKind && from.Elem == types.Unknown:
		return max(to.Rank, 1) == 1
	}
	array := c.arrayType(from)
	return array != nil && array.Rank == max(to.Rank, 1) && c.fits(array.Elem, to.Elem, exact)
}

// Deliver converts v to a type that it Fits, with each array dense.
func (c *Checker) Deliver(v *Value, t *types.Type) *Value {
	switch v = c.Present(v); {
	case t.Kind == types.TupleKind:
		items := c.Unpack(v, len(t.Items))
		for i, item := range items {
			items[i] = c.Deliver(item, t.Items[i])
		}
		return c.Tuple(items...)
	case types.Equal(t, IntLists):
		return c.callBuiltin(packLists, arguments{values: []*Value{v}})
	case t.IsNumber():
		return c.Cast(v, t)
	case !t.IsObject() || v.Kind() == types.ListKind && (v.Type.Elem == types.Unknown || v.Type.Elem.Kind == t.Elem.Kind):
		return v
	}
	array := c.Cast(c.Numeric(v), t.Elem)
	return c.Do(ir.ArrayDense, array.Type, array)
}

// IntLists is the type of lists of ints of any lengths, such as routes. As a result it is one vector, in
// which each list follows its length.
var IntLists = types.List(types.List(types.Int))

// Flat gives the type that a host reads for a result of type t.
func Flat(t *types.Type) *types.Type {
	if types.Equal(t, IntLists) {
		return IntLists.Elem
	}
	return t
}

func holdsIntLists(t *types.Type) bool {
	isList := func(t *types.Type) bool {
		return t.Kind == types.ListKind || t.Kind == types.SequenceKind || t.Rank > 0
	}
	if !isList(t) {
		return false
	}
	row := ItemType(t)
	return row == types.Unknown || (isList(row) || row.Kind == types.SetKind) && (ItemType(row) == types.Unknown || ItemType(row).Required().IsInteger())
}

var packLists = &Builtin{Name: "the result", Params: "lists", Body: `
flat = [0][:0]
for row in lists:
    flat.append(len(row))
    flat.extend(int(item) for item in row)
return flat`}
