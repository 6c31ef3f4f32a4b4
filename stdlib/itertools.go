package stdlib

import (
	"math"

	"geak/lang/types"
)

// itertoolsBuiltins are the parts of itertools that a file under source/ cannot express.
func itertoolsBuiltins() []*Builtin {
	flatten := written("itertools.chain.from_iterable", "sources", "the items of the items", "return (item for source in sources for item in source)")
	return []*Builtin{
		lowered("itertools.product", "*sources, repeat=1", "each tuple of one item from each source", cartesian),
		lowered("itertools.chain", "*sources", "the items of one source after another", func(c *call) *value {
			sources := items(c, c.Args[0])
			return c.Generated(func(body func(*value)) {
				for _, source := range sources {
					c.Each(source, body)
				}
			})
		}),
		flatten, alias("_spread.itertools.chain", flatten),
		written("_spread.itertools.product", "sources, repeat=1", "", "return itertools._product(sources, repeat)"),
		lowered("itertools.islice", "iterable, *bounds", "a slice of the items, of which no more are read than it needs", lazySlice),
		lowered("itertools._is", "x, n", "", func(c *call) *value {
			x, known := c.Args[0].ConstInt()
			n, _ := c.Args[1].ConstInt()
			return c.Bool(known && x == n)
		}),
		lowered("itertools._row", "items, places, r", "", row),
	}
}

func lazySlice(c *call) *value {
	given := items(c, c.Args[1])
	if len(given) == 1 {
		given = []*value{c.None(), given[0]}
	}
	if len(given) == 0 || len(given) > 3 {
		c.Errorf("arguments", "", "islice takes a stop, or a start, a stop and a step")
	}
	bound := func(i int, otherwise int64) *value {
		if i >= len(given) {
			return c.Int(otherwise)
		}
		return c.Choose(c.IsNone(given[i]), func() *value { return c.Int(otherwise) }, func() *value { return c.Integer(given[i], "a bound") })
	}
	start, stop, step := bound(0, 0), bound(1, math.MaxInt64), bound(2, 1)
	c.Expect(c.Binary("&", c.Compare(">=", c.Binary("|", start, stop), c.Int(0)), c.Compare(">", step, c.Int(0))),
		"ValueError", "islice takes no negative bound, and a positive step")
	return c.Generated(func(body func(*value)) {
		place, end := c.NewCell(c.Int(0)), c.Zip("max", types.Int, start, stop)
		c.Block(func(leave func()) {
			c.If(c.Compare("==", end, c.Int(0)), leave)
			c.Each(c.Args[0], func(item *value) {
				ahead := c.Binary("-", place.Get(), start)
				place.Set(c.Binary("+", place.Get(), c.Int(1)))
				c.If(c.Binary("&", c.Compare(">=", ahead, c.Int(0)), c.Compare("==", c.Binary("%", ahead, step), c.Int(0))), func() { body(item) })
				c.If(c.Compare("==", place.Get(), end), leave)
			})
		})
	})
}

// maxRow is the longest tuple that itertools makes.
const maxRow = 8

// row gives the items at r places: as a tuple if r is known, else as one of any length.
func row(c *call) *value {
	picked := c.Walk(c.Args[1], func(_, place *value) *value { return c.Index(c.Args[0], place) })
	if r, known := c.Args[2].ConstInt(); known && 0 <= r && r <= maxRow {
		return c.Tuple(c.Unpack(picked, int(r))...)
	}
	return c.TupleOf(picked)
}

func cartesian(c *call) *value {
	repeat, known := c.Args[1].ConstInt()
	if !known || repeat > maxRow {
		return c.CallBuiltin("itertools._product", c.Args...)
	}
	c.Expect(c.Bool(repeat >= 0), "ValueError", "repeat is negative")
	var lists []*value
	for _, source := range items(c, c.Args[0]) {
		lists = append(lists, c.Collect(types.ListKind, source))
	}
	return c.Generated(func(body func(*value)) {
		var extend func(chosen []*value)
		extend = func(chosen []*value) {
			if n := len(chosen); n >= len(lists)*int(repeat) {
				body(c.Tuple(chosen...))
			} else {
				c.Each(lists[n%len(lists)], func(item *value) { extend(append(chosen[:n:n], item)) })
			}
		}
		extend(nil)
	})
}
