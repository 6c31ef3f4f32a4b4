package stdlib

import (
	"geak/lang/check"
	"geak/lang/types"
)

func iterationBuiltins() []*Builtin {
	return []*Builtin{
		lowered("len", "x", "the number of items, or an array's first length", length),
		lowered("range", "start, stop=None, step=1", "the ints from start up to stop; range(n) starts at 0", makeRange),
		written("_slice_range", "n, first, stride, start, stop, step", "", `
step = 1 if step is None else step
low, high = (0, n) if step > 0 else (-1, n - 1)
place = lambda bound, otherwise: otherwise if bound is None else max(bound + n, low) if bound < 0 else min(bound, high)
start, stop = place(start, low if step > 0 else high), place(stop, high if step > 0 else low)
return range(first + start * stride, first + stop * stride, stride * step)`),
		lowered("enumerate", "items, start=0", "pairs of a count and an item", func(c *call) *value {
			start := check.Plain(c.Integer(c.Args[1], "the start of enumerate"))
			return c.Walk(c.Args[0], func(i, item *value) *value { return c.Tuple(c.Binary("+", i, start), item) })
		}),
		lowered("zip", "*sources", "tuples of one item from each source, as many as the shortest has", zip),
		lowered("_spread.zip", "rows", "", columns),
		written("_columns", "rows", "", "return (tuple(row[k] for row in rows) for k in range(min(map(len, rows), default=0)))"),
		lowered("reversed", "items", "the items from last to first", func(c *call) *value {
			if c.Args[0].IsOneShot() || c.Args[0].Kind() == types.SetKind {
				c.Wrong(0, "a list, tuple, range or array")
			}
			count, at := c.Places(c.Args[0])
			last := c.Binary("-", count, c.Int(1))
			return c.Indexed(count, func(i *value) *value { return at(c.Binary("-", last, i)) })
		}),
		lowered("iter", "items", "an iterator over the items", func(c *call) *value { return c.Iter(c.Args[0]) }),
		lowered("next", "items, *default", "the next item of an iterator, or the default", next),
		lowered("map", "function, *sources", "the function of each item", func(c *call) *value {
			return c.Walk(c.CallBuiltin("zip", items(c, c.Args[1])...), func(_, row *value) *value { return c.Apply(c.Args[0], items(c, row)...) })
		}),
		lowered("filter", "function, items", "the items for which the function is true", func(c *call) *value {
			return c.Derived(c.Args[1], func(source *value, body func(*value)) {
				c.Each(source, func(item *value) { c.If(c.Truth(keyOf(c, c.Args[0], item)), func() { body(item) }) })
			})
		}),
	}
}

// keyOf applies a function that may be None.
func keyOf(c *call, function, item *value) *value {
	if function.Kind() == types.NoneKind {
		return item
	}
	return c.Apply(function, item)
}

func length(c *call) *value {
	x := c.Arg(0)
	if x.Kind() == types.TupleKind {
		return c.Int(int64(len(x.Type.Items)))
	}
	if x.Type.IsRecord() {
		return c.Int(int64(len(x.Type.Keys())))
	}
	if !x.Type.IsObject() && !x.IsIterator() && x.Kind() != types.StrKind || x.IsOneShot() {
		c.Wrong(0, "a list, set, dict or array")
	}
	count, _ := c.Places(x)
	return check.Plain(count)
}

func makeRange(c *call) *value {
	bound := func(i int) *value { return c.Integer(c.Args[i], "a range's bound") }
	if !c.Has(1) {
		return c.Range(c.Int(0), bound(0), bound(2))
	}
	return c.Range(bound(0), bound(1), bound(2))
}

func zip(c *call) *value {
	sources := items(c, c.Args[0])
	if len(sources) == 0 {
		c.Errorf("arguments", "", "zip needs something to walk")
	}
	if len(sources) == 1 {
		return c.Walk(sources[0], func(_, item *value) *value { return c.Tuple(item) })
	}
	return c.Zipped(sources)
}

// columns gives zip(*rows). Tuples have a fixed number of columns, each with a type of its own.
func columns(c *call) *value {
	rows := c.Args[0]
	if rows.Kind() != types.ListKind {
		rows = c.Collect(types.ListKind, rows)
	}
	switch row := c.Known(rows.Type.Elem, rows); row.Kind {
	case types.ListKind, types.ArrayKind:
		return c.CallBuiltin("_columns", c.Collect(types.ListKind, rows))
	case types.TupleKind:
	default:
		c.Wrong(0, "tuples, lists or arrays")
	}
	c.Require(c.Truth(rows), "zip(*rows) has no columns, since there are no rows")
	all := make([]*value, len(rows.Type.Elem.Items))
	for k := range all {
		all[k] = c.TupleOf(c.Walk(rows, func(_, row *value) *value { return c.Index(row, c.Int(int64(k))) }))
	}
	return c.Tuple(all...)
}

func next(c *call) *value {
	if !c.Args[0].IsOneShot() {
		c.Errorf("type-mismatch", "write next(iter(items))", "next needs an iterator, not %s", c.Args[0].Type)
	}
	return c.Next(c.Args[0], func() *value {
		if len(c.Args[1].Items) == 0 {
			c.Raise("StopIteration", "next found no item")
		}
		return c.Args[1].Items[0]
	})
}
