package check

import (
	"strings"

	"geak/lang/ir"
	"geak/lang/types"
)

// Range makes range(start, stop, step).
func (c *Checker) Range(start, stop, step *Value) *Value {
	c.Expect(c.Compare("!=", step, c.Int(0)), "ValueError", "a range's step cannot be zero")
	start, stop, step = Plain(start), Plain(stop), Plain(step)
	r := &iterator{start: start, stop: stop, step: step, restarts: true}
	r.at = func(i *Value) *Value { return c.Binary("+", start, c.Binary("*", Plain(i), step)) }
	r.count = func() *Value {
		count := c.Binary("-", stop, start)
		if n, _ := step.ConstInt(); n != 1 { // dividing so rounds up, for either sign
			count = c.Unary("-", c.Binary("//", c.Unary("-", count), step))
		}
		return c.Select(c.Compare("<", count, c.Int(0)), c.Int(0), count)
	}
	return &Value{Type: types.Host("range"), iterator: r}
}

// Places gives the length of anything that can be walked and a way to read each item, storing it if need be.
func (c *Checker) Places(v *Value) (count *Value, at func(i *Value) *Value) {
	it := c.iteratorOf(v)
	if it.count == nil {
		it = c.iteratorOf(c.Stored(v))
	}
	return it.count(), it.at
}

func (c *Checker) iteratorOf(v *Value) *iterator {
	if v.tag != nil && v.Type.Items[0].Rank > 0 {
		return &iterator{count: func() *Value { return c.CallBuiltin("len", v) }, at: func(i *Value) *Value { return c.Index(v, i) }}
	}
	switch v = c.Unboxed(c.Present(v)); {
	case v.iterator != nil:
		return v.iterator
	case v.Type.IsRecord():
		v = c.textList(v.Type.Keys())
	case v.Kind() == types.StrKind:
		v = c.letters(v)
	case v.Kind() == types.TupleKind:
		v = c.List(c.Unpack(v, len(v.Type.Items))...)
	case !v.Type.IsObject() || v.Kind() == types.InstanceKind:
		c.Errorf("type-mismatch", "to count up to a number, use range(...)", "%s has no items to loop over", article(v.Type))
	}
	it := &iterator{count: func() *Value { return c.Length(v, 0) }}
	if v.Kind() == types.ArrayKind {
		it.at = func(i *Value) *Value { return c.Index(v, i) }
	} else {
		it.over, it.at = v, func(i *Value) *Value { return c.item(v, i) }
	}
	return it
}

func (c *Checker) textList(texts []string) *Value {
	items := make([]*Value, len(texts))
	for i, text := range texts {
		items[i] = c.Text(text)
	}
	return c.List(items...)
}

// letters gives the list of a string's characters.
func (c *Checker) letters(v *Value) *Value {
	text, known := c.ConstText(v)
	if !known {
		c.Errorf("not-constant", "use a list of numbers", "only a string that is known before the program runs can be taken apart")
	}
	c.spend(len(text))
	return c.textList(strings.Split(text, ""))
}

// ItemType gives the type of what walking a container yields.
func ItemType(t *types.Type) *types.Type {
	switch t.Kind {
	case types.DictKind:
		return t.Key
	case types.ArrayKind:
		return resultOf(ir.Load, types.Array(t.Elem, t.Rank-1))
	}
	return t.Elem
}

// item reads place i of a list, set or sequence, or of a dict's keys.
func (c *Checker) item(v, i *Value) *Value {
	return c.Do(ir.Load, c.Known(ItemType(v.Type), v), v, i)
}

// Known gives t, the type of an item taken from container. If nothing is ever put there, that is an error.
func (c *Checker) Known(t *types.Type, container *Value) *types.Type {
	if t.Kind == types.UnknownKind {
		class := ""
		if c.raisesAsPython() {
			class = missingItem(container)
		}
		c.Raise(class, "there is no such item: the "+container.Kind().String()+" is empty")
	}
	return t
}

// Each emits a loop that runs body on each item of v.
func (c *Checker) Each(v *Value, body func(item *Value)) {
	it := c.iteratorOf(v)
	if it.each != nil {
		it.each(body)
		return
	}
	if it.step != nil {
		if step, _ := it.step.ConstInt(); step == 1 {
			c.Count(it.start, it.stop, body)
			return
		}
	}
	stop := it.count()
	s := &ir.Stmt{Start: c.Int(0).Var, Stop: stop.Var}
	if it.over != nil {
		s.Watch = c.variableOf(it.over)
	}
	c.count(s, func(i *Value) { body(it.at(i)) })
	if it.rigid && c.env != nil {
		c.Require(c.Compare("==", it.count(), stop), "a list changed its length while zip walked it")
	}
}

// Collect makes a new list or set of the items of v.
func (c *Checker) Collect(kind types.Kind, v *Value) *Value {
	t := c.Container(kind)
	if v.tag == nil || v.Type.Items[0].Rank == 0 {
		v = c.Unboxed(c.Present(v))
	}
	switch {
	case v.iterator != nil && v.iterator.step != nil:
		v = c.Do(ir.ItemsRange, types.List(types.Int), v.iterator.start, v.iterator.step, v.iterator.count())
		if c.hold(t, &t.Elem, types.Int.From(types.Python)); kind == types.ListKind && t.Elem.Kind == types.IntKind {
			v.Var.Type = t
			return v.As(t)
		}
		fallthrough
	case v.Var != nil && v.Type.IsObject() && v.Kind() != types.TupleKind && v.Kind() != types.InstanceKind && v.Type.Rank <= 1:
		if c.hold(t, &t.Elem, ItemType(v.Type)); !differs(ItemType(v.Type), t.Elem) {
			return c.Do(map[types.Kind]ir.Op{types.ListKind: ir.ListOf, types.SetKind: ir.SetOf}[kind], t, v)
		}
	}
	list := c.List()
	c.Each(v, func(item *Value) { c.Append(list, item) })
	if kind == types.ListKind {
		return list
	}
	c.hold(t, &t.Elem, list.Type.Elem)
	c.hold(list.Type, &list.Type.Elem, t.Elem)
	return c.Do(ir.SetOf, t, list)
}

// Unpack gives the n items of v.
func (c *Checker) Unpack(v *Value, n int) []*Value {
	items := make([]*Value, n)
	if v.tag != nil {
		return c.on(v, func(v *Value) *Value { return c.Tuple(c.Unpack(v, n)...) }).Items
	}
	if v = c.Present(v); v.Type.IsNumber() {
		c.Errorf("type-mismatch", "for places with items, use enumerate; for a dict's pairs, .items()", "%s cannot be unpacked into %d names", article(v.Type), n)
	} else if v.Kind() != types.TupleKind {
		count, at := c.Places(v)
		c.Expect(c.Compare("==", count, c.Int(int64(n))), "ValueError", "the number of values to unpack does not match the number of names")
		for i := range items {
			items[i] = at(c.Int(int64(i)))
		}
		return items
	}
	if len(v.Type.Items) != n {
		c.Errorf("type-mismatch", "", "cannot unpack %d values into %d names", len(v.Type.Items), n)
	}
	for i := range items {
		items[i] = c.tupleItem(v, i)
	}
	return items
}

func (c *Checker) tupleItem(v *Value, i int) *Value {
	if v.Var == nil {
		return v.Items[i]
	}
	return c.Do(ir.Load, v.Type.Items[i], v, c.Int(int64(i)))
}
