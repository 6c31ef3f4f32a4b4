package check

import (
	"fmt"
	"slices"
	"strings"

	"geak/lang/ir"
	"geak/lang/types"
)

// hold widens part, the Elem or Key of a container, for values of type t.
func (c *Checker) hold(container *types.Type, part **types.Type, t *types.Type) {
	if !c.Widen(container, part, t) {
		c.Errorf("mixed-items", "keep one type in a container, or use a tuple",
			"%s cannot also hold %s", article(container), article(t))
	}
	if container.Kind == types.SetKind || part == &container.Key {
		if k := t.Required().Kind; k == types.ArrayKind || k == types.DictKind || t.IsRecord() ||
			(k == types.ListKind || k == types.SetKind) && t.Required().Name == "" && c.frame.library == "" {
			c.Errorf("type-mismatch", "use a number or a tuple", "%s cannot be in a set or be a dict's key", article(t))
		}
	}
}

// Admit converts v for storing in a list or set, or as a dict's value.
func (c *Checker) Admit(container, v *Value) *Value {
	return c.admit(container.Type, &container.Type.Elem, v)
}

// AdmitKey converts v for storing as a dict's key.
func (c *Checker) AdmitKey(dict, v *Value) *Value { return c.admit(dict.Type, &dict.Type.Key, v) }

func (c *Checker) admit(container *types.Type, part **types.Type, v *Value) *Value {
	if v = c.merged(v); v.IsStatic() {
		v = c.lasting(v)
	}
	c.hold(container, part, v.Type)
	return c.Convert(v, *part)
}

// AdmitAll gives the items of v as a list or vector whose words can be copied into container.
func (c *Checker) AdmitAll(container, v *Value) *Value {
	if v = c.Present(v); v.Var == nil || v.Kind() == types.TupleKind || v.Kind() == types.InstanceKind || v.Type.Rank > 1 || !v.Type.IsObject() {
		v = c.Collect(types.ListKind, v)
	}
	t := container.Type
	if c.hold(t, &t.Elem, ItemType(v.Type)); differs(ItemType(v.Type), t.Elem) {
		v = c.Collect(types.ListKind, v)
		c.hold(v.Type, &v.Type.Elem, t.Elem)
	}
	return v
}

// Probe converts v for searching among items of type t. What cannot be among them becomes a word that is not.
func (c *Checker) Probe(t *types.Type, v *Value) *Value {
	switch v = c.merged(v); {
	case t.Kind == types.UnknownKind:
		return c.Int(0)
	case t.Required().IsInteger() && v.Type.Required().Kind == types.FloatKind:
		whole := c.Do(ir.ToInt, types.Int, v)
		exact := c.Do(ir.EqualFloat, types.Bool, c.Do(ir.ToFloat, types.Float, whole), v)
		return c.Do(ir.Select, t, exact, whole, c.None())
	case v.Kind() == types.TupleKind && t.Kind == types.TupleKind && len(t.Items) == len(v.Type.Items):
		items := c.Unpack(v, len(t.Items))
		for i, item := range items {
			items[i] = c.Probe(t.Items[i], item)
		}
		return c.Stored(c.Tuple(items...))
	}
	both := c.Join(t, v.Type)
	if both == nil || differs(t, both) || both.Required().Kind == types.SequenceKind {
		c.Errorf("type-mismatch", "", "%s cannot be found among items of type %s", article(v.Type), t)
	}
	return c.Stored(c.Convert(v, both))
}

// List makes a new list.
func (c *Checker) List(items ...*Value) *Value {
	t := c.Container(types.ListKind)
	stored := make([]*Value, len(items))
	for i, item := range items {
		stored[i] = c.admit(t, &t.Elem, item)
	}
	return c.Do(ir.Pack, t, stored...)
}

// TupleOf gives tuple(v).
func (c *Checker) TupleOf(v *Value) *Value {
	if v = c.Present(v); v.Type.IsTuple() {
		return v
	}
	return asTuple(c.Collect(types.ListKind, v))
}

// asTuple gives a new list as a tuple.
func asTuple(list *Value) *Value { return list.As(types.LooseTuple(list.Type.Elem)) }

// Frozen gives a new set as a frozenset.
func Frozen(set *Value) *Value {
	return set.As(&types.Type{Kind: types.SetKind, Elem: set.Type.Elem, Name: types.FrozenName})
}

// like gives a new list or set as a tuple or a frozenset, if its model is one.
func like(model, v *Value) *Value {
	if !isImmutable(model) || model.Kind() == types.SetKind && v.Kind() != types.SetKind {
		return v
	}
	if v.Kind() == types.ListKind {
		return asTuple(v)
	}
	return v.As(&types.Type{Kind: v.Kind(), Elem: v.Type.Elem, Name: model.Type.Name})
}

func isImmutable(v *Value) bool {
	return v.Type.IsTuple() || v.Kind() == types.SetKind && v.Type.Name != ""
}

// Append adds an item to a list.
func (c *Checker) Append(list, item *Value) { c.Do(ir.ListAppend, nil, list, c.Admit(list, item)) }

// Extend adds items to a list. A generator sees each of its items there before it makes the next.
func (c *Checker) Extend(list, items *Value) {
	if items.IsOneShot() {
		c.Each(items, func(item *Value) { c.Append(list, item) })
		return
	}
	c.Do(ir.ListExtend, nil, list, c.AdmitAll(list, items))
}

// NewDict makes an empty dict.
func (c *Checker) NewDict() *Value { return c.Do(ir.DictNew, c.Container(types.DictKind)) }

// missing says what a defaultdict or a Counter does for a key that it lacks.
type missing struct {
	factory *Value
	stores  bool
}

const counterClass = "collections.Counter"

// NewDefaultDict makes an empty dict whose missing values come from a function, and are kept if stores is set.
func (c *Checker) NewDefaultDict(factory *Value, stores bool) *Value {
	dict := c.NewDict()
	if dict.Type.Name = fmt.Sprint(factory.path, stores); factory.closure != nil {
		dict.Type.Name = factory.closure.identity()
	} else if !stores {
		dict.Type.Name = counterClass
	}
	c.missing[dict.Type.Name] = missing{factory, stores}
	return dict
}

// dictItem gives dict[key].
func (c *Checker) dictItem(dict, key *Value) *Value {
	get := func() *Value {
		return c.Do(ir.DictGet, c.Known(dict.Type.Elem, dict), dict, c.Probe(dict.Type.Key, key))
	}
	m, hasDefault := c.missing[dict.Type.Name]
	if !hasDefault {
		return get()
	}
	return c.Choose(c.Contains(dict, key), get, func() *Value {
		item := c.Apply(m.factory)
		if m.stores {
			item = c.Stored(c.Admit(dict, item))
			c.Store(dict, key, item)
		}
		return item
	})
}

// Find gives the place of item in a list, sequence or flattened array, or among a dict's keys, or -1.
func (c *Checker) Find(container, item *Value) *Value {
	if container.Kind() == types.DictKind {
		return Plain(c.Do(ir.DictFind, types.Int, container, c.Probe(container.Type.Key, item)))
	}
	if container.Kind() == types.ListKind && container.Type.Elem.Kind == types.FloatKind && item.Kind() == types.FloatKind {
		c.If(c.Compare("!=", item, item), func() {
			c.Require(c.none(c.CallBuiltin("np.isnan", container)), "Python finds a NaN in a list only if it is the same object: use np.isnan")
		})
	}
	return Plain(c.Do(ir.ItemsFind, types.Int, container, c.Probe(container.Type.Elem, item)))
}

// Contains gives item in container.
func (c *Checker) Contains(container, item *Value) *Value {
	container = c.Unboxed(c.Present(container))
	if it := container.iterator; it != nil && it.step != nil && item.Type.IsInteger() {
		if step, _ := it.step.ConstInt(); step == 1 {
			return c.Binary("&", c.Compare("<=", it.start, item), c.Compare("<", item, it.stop))
		}
		place := c.Binary("//", c.Binary("-", item, it.start), it.step)
		return c.Binary("&", c.Contains(c.Range(c.Int(0), it.count(), c.Int(1)), place), c.Compare("==", it.at(place), item))
	}
	switch {
	case container.Kind() == types.TupleKind:
		found := c.Bool(false)
		for _, other := range c.Unpack(container, len(container.Type.Items)) {
			found = c.Binary("|", found, c.Truth(c.Compare("==", item, other)))
		}
		return found
	case container.Kind() == types.SetKind:
		return c.Do(ir.SetContains, types.Bool, container, c.Probe(container.Type.Elem, item))
	case container.Type.IsRecord():
		return c.Bool(c.field(container, item) >= 0)
	case container.IsOneShot():
		return c.CallBuiltin("any", c.Walk(container, func(_, other *Value) *Value { return c.Compare("==", item, other) }))
	case container.iterator != nil:
		container = c.Stored(container)
	case !container.Type.IsObject() || container.Kind() == types.InstanceKind:
		c.Errorf("type-mismatch", "", "'in' needs a list, set, dict or array on its right, not %s", container.Type)
	}
	return c.Compare(">=", c.Find(container, item), c.Int(0))
}

// SetOf gives v as a set, which may be v itself.
func (c *Checker) SetOf(v *Value) *Value {
	if v = c.Present(v); v.Kind() == types.SetKind {
		return v
	}
	return c.Collect(types.SetKind, v)
}

// Combine gives a | b, a & b, a - b or a ^ b of two sets.
func (c *Checker) Combine(op string, a, b *Value) *Value {
	result := &Value{Type: c.Container(types.SetKind)}
	left, right := c.AdmitAll(result, a), c.AdmitAll(result, b)
	return like(a, c.DoVariant(ir.SetCombine, op, result.Type, c.SetOf(left), c.SetOf(right)))
}

// containerBinary gives the operators of lists, tuples and sets, or nil if there is none for a and b.
func (c *Checker) containerBinary(op string, a, b *Value) *Value {
	isSet := func(v *Value) bool { return v.Kind() == types.SetKind }
	isList := func(v *Value) bool { return v.Kind() == types.ListKind && !v.Type.IsTuple() }
	switch c.refuseAmbiguousNodes(op, a, b); {
	case a.Type.Name == counterClass && b.Type.Name == counterClass && strings.Contains("+ - & |", op):
		return c.CallBuiltin(counterClass+"._combine", a, b, c.Text(op))
	case isSet(a) && (isSet(b) || b.nodes) || a.nodes && isSet(b), a.view != nil && !isArray(b) && b.Type.IsObject() && op != "+", isSet(a) && b.view != nil:
		if op == "|" || op == "&" || op == "-" || op == "^" {
			return c.Combine(op, a, b)
		}
	case op == "+" && a.Kind() == types.TupleKind && b.Kind() == types.TupleKind:
		return c.Tuple(append(c.Unpack(a, len(a.Type.Items)), c.Unpack(b, len(b.Type.Items))...)...)
	case op == "+" && (isList(a) && isList(b) || a.Type.IsTuple() && b.Type.IsTuple()):
		result := &Value{Type: c.Container(types.ListKind)}
		return like(a, c.Do(ir.ListConcat, result.Type, c.AdmitAll(result, a), c.AdmitAll(result, b)))
	case op == "*" && a.Kind() == types.TupleKind && b.Type.IsInteger():
		if times, known := b.ConstInt(); known && times <= types.MaxRank {
			return c.Tuple(slices.Repeat(c.Unpack(a, len(a.Type.Items)), int(max(times, 0)))...)
		}
		return asTuple(c.containerBinary(op, c.Collect(types.ListKind, a), b))
	case op == "*" && a.Type.IsInteger() && (isList(b) || b.Type.IsTuple()):
		return c.containerBinary(op, b, a)
	case op == "*" && a.Kind() == types.ListKind && b.Type.IsInteger():
		result := &Value{Type: c.Container(types.ListKind)}
		return like(a, c.Do(ir.ListRepeat, result.Type, c.AdmitAll(result, a), b))
	}
	return nil
}

// refuseAmbiguousNodes refuses an operator that means one thing if the node list is an array, and another if
// it is a list. The program is then checked with a list.
func (c *Checker) refuseAmbiguousNodes(op string, a, b *Value) {
	beside := func(nodes, other *Value) bool {
		return nodes.nodes && isArray(nodes) && (other.Type.Required().Kind == types.ListKind || other.nodes && op == "+")
	}
	if (beside(a, b) || beside(b, a)) && slices.Contains([]string{"+", "==", "!=", "<", "<="}, op) && c.frame.library == "" && !c.lowering {
		c.Errorf("type-mismatch", "write list(...) round the nodes to use them as a list, or np.array(...) to compute with each",
			"the nodes are used as an array elsewhere, so %s with a list would apply to each node", op)
	}
}
