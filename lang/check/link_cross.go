package check

import (
	"fmt"

	"geak/lang/ir"
	"geak/lang/types"
)

// data gives v as something that can cross between a host and a guest. A function cannot: it would run with
// one side's variables at the other's bidding.
func (c *Checker) data(v *Value, what string) *Value {
	switch v = c.merged(v); {
	case v.iterator != nil:
		return c.Stored(v)
	case v.Var == nil && v.Kind() == types.TupleKind:
		items := make([]*Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = c.data(item, what)
		}
		return c.Tuple(items...)
	case v.IsStatic() || v.Type.Holds(func(t *types.Type) bool { return t.Kind == types.HostKind }):
		c.Errorf("type-mismatch", "use numbers, arrays and containers of them", "%s is %s, which cannot pass between a task and a program", what, article(v.Type))
	}
	return v
}

// crossIn gives a guest its argument. A set of ints ascends, so it can also stand for an array or a list.
func (c *Checker) crossIn(v *Value, copies *[]*ir.Stmt) *Value {
	if v.Kind() != types.SetKind || v.Type.Elem.Kind != types.IntKind {
		return c.cross(v, copies)
	}
	c.link.Nodes = true
	switch c.config.NodesAs {
	case types.ArrayKind:
		t := types.Array(types.Int, 1)
		v = c.copyAcross(ir.ArrayCopy, t, v.As(t), copies)
	case types.ListKind:
		v = c.crossContainer(types.ListKind, v, copies)
	default:
		return c.cross(v, copies)
	}
	v.nodes = true
	return v
}

// cross copies a value for the other side.
func (c *Checker) cross(v *Value, copies *[]*ir.Stmt) *Value {
	if !v.Type.IsObject() {
		return v
	}
	if v.Type.IsRecord() {
		return c.MapRecord(v, func(item *Value) *Value { return c.cross(item, copies) })
	}
	if v.Type.Name == types.DequeClass {
		return c.NewInstance(v.Type.Name, c.cross(c.Content(v), copies))
	}
	if v.Kind() != types.TupleKind && isImmutable(v) {
		plain := &types.Type{Kind: v.Kind(), Elem: v.Type.Elem}
		return like(v, c.crossContainer(v.Kind(), v.As(plain), copies))
	}
	switch v.Kind() {
	case types.OptionalKind:
		return c.Choose(c.IsNone(v), c.None, func() *Value { return c.cross(v.As(v.Type.Elem), copies) })
	case types.TupleKind:
		items := c.Unpack(v, len(v.Type.Items))
		for i, item := range items {
			items[i] = c.cross(item, copies)
		}
		return c.Tuple(items...)
	case types.ArrayKind:
		return c.copyAcross(ir.ArrayCopy, v.Type, v, copies)
	case types.SequenceKind:
		return c.crossContainer(types.ListKind, c.Collect(types.ListKind, v), copies)
	}
	return c.crossContainer(v.Kind(), v, copies)
}

// crossContainer gives the copy a type of its own, or a guest that puts a float in a list would make floats
// of its host's ints.
func (c *Checker) crossContainer(kind types.Kind, v *Value, copies *[]*ir.Stmt) *Value {
	t, like := c.Container(kind), v.Type.Clone()
	like.Kind = kind
	if !like.Holds(hasDefaults) && new(types.Joiner).Join(t, like.Clone()) != nil && types.Equal(t, like) {
		if kind != v.Kind() {
			return c.copyAcross(ir.ListOf, t, v, copies)
		}
		return c.copyAcross(ir.ValueClone, t, v, copies)
	}
	var copied *Value
	c.within(fmt.Sprintf("%p", t), func() { copied = c.crossItems(t, v, copies) })
	return copied
}

// crossItems copies a container item by item, into one of the type t.
func (c *Checker) crossItems(t *types.Type, v *Value, copies *[]*ir.Stmt) *Value {
	if t.Kind == types.DictKind {
		dict := c.Do(ir.DictNew, t)
		c.Each(v, func(key *Value) { c.Store(dict, c.cross(key, copies), c.cross(c.Index(v, key), copies)) })
		return dict
	}
	list := c.List()
	c.Each(v, func(item *Value) { c.Append(list, c.cross(item, copies)) })
	if t.Kind == types.SetKind {
		return c.Collect(t.Kind, list)
	}
	return list
}

// hasDefaults reports whether t is a defaultdict, whose factory must stay behind.
func hasDefaults(t *types.Type) bool { return t.Kind == types.DictKind && t.Name != "" }

// copyAcross emits a copy that opt.Protect may replace by its operand.
func (c *Checker) copyAcross(op ir.Op, t *types.Type, v *Value, copies *[]*ir.Stmt) *Value {
	s := &ir.Stmt{Op: op}
	if op == ir.ValueClone {
		s.Text = ir.Apart
	}
	*copies = append(*copies, s)
	return c.do(s, t, v)
}
