package stdlib

import (
	"geak/lang/ir"
	"geak/lang/types"
)

func foldBuiltins() []*Builtin {
	return []*Builtin{
		lowered("sum", "items, start=0", "the sum of the items, from left to right", sum),
		lowered("min", "*items, key=None, default=_absent", "the first of the least items or arguments", extreme),
		lowered("max", "*items, key=None, default=_absent", "the first of the greatest items or arguments", extreme),
		lowered("any", "items", "whether some item is true", func(c *call) *value { return search(c, true) }),
		lowered("all", "items", "whether every item is true", func(c *call) *value { return search(c, false) }),
		lowered("sorted", "items, key=None, reverse=False", "a new list of the items in stable order", func(c *call) *value {
			list := c.Collect(types.ListKind, c.Args[0])
			c.CallBuiltin("list.sort", list, c.Args[1], c.Args[2])
			return list
		}),
		lowered("_absent", "", "", func(c *call) *value { return c.None() }),
	}
}

// sum adds back what rounding loses of Python's own floats, as CPython does since 3.12.
func sum(c *call) *value {
	total, lost := c.NewCell(c.Arg(1)), c.NewCell(c.Float(0))
	compensated := false
	c.Each(c.Args[0], func(item *value) {
		before := total.Get()
		after := c.Binary("+", before, item)
		if total.Set(after); after.Kind() == types.FloatKind && !after.Type.MayBeNumPy() {
			added := c.Binary("-", after, before)
			rest := c.Binary("+", c.Binary("-", before, c.Binary("-", after, added)), c.Binary("-", item, added))
			lost.Set(c.Binary("+", lost.Get(), rest))
			compensated = true
		}
	})
	result, rest := total.Take(), lost.Take()
	if !compensated {
		return result
	}
	owed := c.Binary("&", c.Truth(rest), c.Map("isfinite", types.Bool, rest))
	return c.Select(owed, c.Binary("+", result, rest), result)
}

func search(c *call, wanted bool) *value {
	result := c.NewCell(c.Bool(!wanted))
	c.Block(func(leave func()) {
		c.Each(c.Args[0], func(item *value) {
			c.If(c.Compare("==", c.Truth(item), c.Bool(wanted)), func() {
				result.Set(c.Bool(wanted))
				leave()
			})
		})
	})
	return result.Take()
}

func extreme(c *call) *value {
	args, key := items(c, c.Args[0]), c.Args[1]
	if len(args) == 0 {
		c.Errorf("arguments", "", "%s needs a sequence or several arguments", c.Name)
	}
	if len(args) == 1 && args[0].Kind() != types.TupleKind {
		return extremeItem(c, args[0], key)
	}
	if len(args) == 1 {
		args = items(c, args[0])
	}
	if len(args) == 0 {
		return extremeItem(c, c.List(), key)
	}
	best := c.Present(args[0])
	bestKey := keyOf(c, key, best)
	for _, arg := range args[1:] {
		arg = c.Present(arg)
		argKey := keyOf(c, key, arg)
		better := c.Truth(c.Compare(beats(c), argKey, bestKey))
		if best = c.Select(better, arg, best); c.Has(1) {
			bestKey = c.Select(better, argKey, bestKey)
		} else {
			bestKey = best
		}
	}
	return best
}

func beats(c *call) string {
	if c.Name == "min" {
		return "<"
	}
	return ">"
}

// extremeItem stores the keys, since one kernel then finds the best of them.
func extremeItem(c *call, source, key *value) *value {
	var keys *value
	if source = c.Unboxed(c.Present(source)); source.IsOneShot() && c.Has(1) { // each key is taken before the next item is
		all := c.List()
		keys = c.List()
		c.Each(source, func(item *value) {
			c.Append(all, item)
			c.Append(keys, c.Apply(key, item))
		})
		source = all
	} else if !source.Type.IsObject() || source.Type.IsRecord() {
		source = c.Collect(types.ListKind, source)
	}
	count, at := c.Places(source)
	switch owner := key.Receiver(); {
	case keys != nil:
	case key.Path() == "dict.get" && owner.Var != nil && source.Var != nil && owner.Var.ID == source.Var.ID:
		keys = c.CallBuiltin("dict.values", source)
	case c.Has(1):
		keys = c.Collect(types.ListKind, c.Indexed(count, func(i *value) *value { return c.Apply(key, at(i)) }))
	case source.Type.Rank > 1:
		c.Errorf("type-mismatch", "use np."+c.Name, "%s cannot compare the rows of a matrix", c.Name)
	default:
		keys = source
	}
	best := func() *value { return at(c.DoVariant(ir.ItemsBest, c.Name, types.Int, ordered(c, keys))) }
	if c.Args[2].Path() == "_absent" {
		return best()
	}
	return c.Choose(c.Truth(count), best, func() *value { return c.Args[2] })
}
