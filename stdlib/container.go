package stdlib

import (
	"slices"

	"geak/lang/check"
	"geak/lang/ir"
	"geak/lang/types"
)

func containerBuiltins() []*Builtin {
	item := lowered("list.__getitem__", "self, index", "", func(c *call) *value { return c.Index(c.Args[0], c.Args[1]) })
	return slices.Concat(listBuiltins(), setBuiltins(), dictBuiltins(), []*Builtin{
		item, alias("dict.__getitem__", item), alias("ndarray.__getitem__", item),
		lowered("copy.copy", "x", "a copy that shares x's items", func(c *call) *value {
			if x := c.Arg(0); x.Type.IsObject() && !x.Type.IsTuple() {
				return c.Apply(c.Attribute(x, "copy"))
			}
			return c.Args[0]
		}),
		lowered("copy.deepcopy", "x", "a copy of x and of all that it holds", func(c *call) *value {
			x := c.Stored(c.Args[0])
			return c.Do(ir.ValueClone, x.Type, x)
		}),
	})
}

func collect(kind types.Kind) func(c *call) *value {
	return func(c *call) *value {
		if !c.Has(0) {
			return c.Collect(kind, c.List())
		}
		return c.Collect(kind, c.Args[0])
	}
}

func clearItems(c *call) *value { return c.Do(ir.ItemsClear, nil, c.Args[0]) }

// placeOf finds argument 1 in a list.
func placeOf(c *call, list *value) *value {
	place := c.Find(list, c.Args[1])
	c.Expect(c.Compare(">=", place, c.Int(0)), "ValueError", "the item is not in the list")
	return place
}

func listBuiltins() []*Builtin {
	index := lowered("list.index", "self, item, start=None", "the first place of item", func(c *call) *value {
		if !c.Has(2) {
			return placeOf(c, c.Args[0])
		}
		rest := c.Index(c.Args[0], c.Slice(c.Args[2], c.None(), c.None()))
		return c.Binary("+", c.Binary("-", c.Length(c.Args[0], 0), c.Length(rest, 0)), placeOf(c, rest))
	})
	count := written("list.count", "self, item", "how often item occurs", "return sum(1 for other in self if other == item)")
	return []*Builtin{
		lowered("list", "items=None", "a new list", collect(types.ListKind)),
		lowered("tuple", "items=None", "the items as a tuple", func(c *call) *value {
			if !c.Has(0) {
				return c.Tuple()
			}
			return c.TupleOf(c.Args[0])
		}),
		lowered("list.append", "self, item", "add item at the end", func(c *call) *value {
			c.Append(c.Args[0], c.Args[1])
			return c.None()
		}),
		lowered("list.extend", "self, items", "add the items at the end", func(c *call) *value {
			c.Extend(c.Args[0], c.Args[1])
			return c.None()
		}),
		lowered("list.insert", "self, index, item", "put item before index", func(c *call) *value {
			return c.Do(ir.ListInsert, nil, c.Args[0], c.Integer(c.Args[1], "an index"), c.Admit(c.Args[0], c.Args[2]))
		}),
		lowered("list.pop", "self, index=-1", "remove and give the item at index", func(c *call) *value {
			return c.Do(ir.ListPop, c.Known(c.Args[0].Type.Elem, c.Args[0]), c.Args[0], c.Integer(c.Args[1], "an index"))
		}),
		lowered("list.remove", "self, item", "remove the first occurrence of item", func(c *call) *value {
			c.Delete(c.Args[0], placeOf(c, c.Args[0]))
			return c.None()
		}),
		lowered("list.sort", "self, key=None, reverse=False", "sort in place, keeping the order of equal items", func(c *call) *value {
			list, keys := c.Args[0], c.Args[0]
			if c.Has(1) {
				keys = c.Collect(types.ListKind, c.Walk(list, func(_, item *value) *value { return c.Apply(c.Args[1], item) }))
			}
			return c.Do(ir.ListSort, nil, list, ordered(c, keys), c.Truth(c.Args[2]))
		}),
		lowered("list.reverse", "self", "reverse in place", func(c *call) *value { return c.Do(ir.ListReverse, nil, c.Args[0]) }),
		lowered("list.copy", "self", "a new list of the same items", collect(types.ListKind)),
		lowered("list.clear", "self", "remove all items", clearItems),
		index, count, alias("tuple.count", count),
		written("tuple.index", "self, item", "the first place of item", "return list(self).index(item)"),
	}
}

// ordered refuses to rank sets, among which < only means "is a subset of".
func ordered(c *call, keys *value) *value {
	if check.ItemType(keys.Type).Kind == types.SetKind {
		c.Errorf("type-mismatch", "give a key, such as key=len or key=sorted", "sets have no order that %s could follow", c.Name)
	}
	return keys
}

func setBuiltins() []*Builtin {
	discard := func(c *call) *value {
		set := c.Args[0]
		return c.Do(ir.SetDiscard, nil, set, c.Probe(set.Type.Elem, c.Args[1]), c.Bool(c.Name == "set.remove"))
	}
	set := lowered("set", "items=None", "a new set; it is walked in ascending order", collect(types.SetKind))
	builtins := []*Builtin{
		set, lowered("frozenset", "items=None", "a set that cannot be changed", func(c *call) *value { return check.Frozen(set.Lower(c)) }),
		lowered("set.add", "self, item", "add item", func(c *call) *value {
			return c.Do(ir.SetAdd, nil, c.Args[0], c.Admit(c.Args[0], c.Args[1]))
		}),
		lowered("set.remove", "self, item", "remove item, which must be there", discard),
		lowered("set.discard", "self, item", "remove item if it is there", discard),
		lowered("set.pop", "self", "remove and give the least item", func(c *call) *value {
			return c.Do(ir.ListPop, c.Known(c.Args[0].Type.Elem, c.Args[0]), c.Args[0], c.Int(0))
		}),
		lowered("set.copy", "self", "a new set of the same items", collect(types.SetKind)),
		lowered("set.clear", "self", "remove all items", clearItems),
		written("_spread.set.union", "self, others", "", "return self.union(item for other in others for item in other)"),
		written("set.issubset", "self, other", "whether other has all the items", "return not self.difference(other)"),
		written("set.issuperset", "self, other", "whether it has all the items of other", "return not set(other) - self"),
		written("set.isdisjoint", "self, other", "whether no item is in both", "return not self.intersection(other)"),
	}
	for _, op := range []struct{ symbol, name, update string }{
		{"|", "union", "update"}, {"&", "intersection", "intersection_update"}, {"-", "difference", "difference_update"},
		{"^", "symmetric_difference", "symmetric_difference_update"},
	} {
		combine := func(c *call) *value {
			result := c.Args[0]
			for _, other := range items(c, c.Args[1]) {
				result = c.Combine(op.symbol, result, other)
			}
			if result == c.Args[0] {
				return c.Collect(types.SetKind, result)
			}
			return result
		}
		builtins = append(builtins,
			lowered("set."+op.name, "self, *others", "self "+op.symbol+" others", combine),
			lowered("set."+op.update, "self, *others", "self "+op.symbol+"= others", func(c *call) *value {
				for _, other := range items(c, c.Args[1]) {
					c.UpdateSet(op.symbol, c.Args[0], other)
				}
				return c.None()
			}))
	}
	return builtins
}

func dictBuiltins() []*Builtin {
	valueAt := func(c *call, place *value) *value {
		return c.Do(ir.DictValue, c.Known(c.Args[0].Type.Elem, c.Args[0]), c.Args[0], place)
	}
	return []*Builtin{
		lowered("dict", "items=None", "a new dict, from another or from pairs", func(c *call) *value {
			dict := c.NewDict()
			if c.Has(0) {
				c.CallBuiltin("dict.update", dict, c.Args[0])
			}
			return dict
		}),
		lowered("dict.update", "self, other", "store the pairs of a dict or a sequence", func(c *call) *value {
			pairs := c.Arg(1)
			if pairs.Kind() == types.DictKind {
				pairs = c.CallBuiltin("dict.items", pairs)
			}
			c.Each(pairs, func(pair *value) {
				both := c.Unpack(pair, 2)
				c.Store(c.Args[0], both[0], both[1])
			})
			return c.None()
		}),
		lowered("dict.get", "self, key, default=None", "the value of key, or the default", func(c *call) *value {
			place := c.Find(c.Args[0], c.Args[1])
			return c.Choose(c.Compare(">=", place, c.Int(0)), func() *value { return valueAt(c, place) }, func() *value { return c.Args[2] })
		}),
		lowered("dict.keys", "self", "the keys in the order of insertion", func(c *call) *value {
			return c.View(c.Args[0], c.Collect(types.ListKind, c.Args[0]), func(_, key *value) *value { return key })
		}),
		lowered("dict.values", "self", "the values in that order", func(c *call) *value {
			values := c.Collect(types.ListKind, c.Do(ir.DictValues, types.List(c.Args[0].Type.Elem), c.Args[0]))
			return c.View(c.Args[0], values, func(place, _ *value) *value { return valueAt(c, place) })
		}),
		lowered("dict.items", "self", "pairs of a key and its value", func(c *call) *value {
			return c.View(c.Args[0], nil, func(place, key *value) *value { return c.Tuple(key, valueAt(c, place)) })
		}),
		lowered("dict.copy", "self", "a new dict of the same pairs", func(c *call) *value {
			return c.Do(ir.DictCopy, c.Args[0].Type, c.Args[0])
		}),
		lowered("dict.clear", "self", "remove all pairs", clearItems),
		written("dict.pop", "self, key, *default", "remove key and give its value, or the default", `
if len(default) > 0 and key not in self:
    return default[0]
value = self[key]
del self[key]
return value`),
		written("dict.popitem", "self", "remove and give the last pair", `
key = list(self)[-1]
return key, self.pop(key)`),
		written("dict.setdefault", "self, key, default=None", "the value of key, which is first set if it is missing", `
if key not in self:
    self[key] = default
return self[key]`),
		written("_record.get", "self, key, default=None", "", "return self[key] if key in self else default"),
		written("_record.keys", "self", "", "return list(self)"),
		lowered("_record.copy", "self", "", func(c *call) *value { return c.MapRecord(c.Args[0], func(v *value) *value { return v }) }),
		written("dict.fromkeys", "keys, value=None", "a new dict with one value for all keys", "return {key: value for key in keys}"),
	}
}
