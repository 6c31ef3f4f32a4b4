package interp

import (
	"math"
	"math/bits"
	"slices"

	"geak/interp/kernel"
	"geak/lang/ir"
	"geak/lang/types"
)

// The array natives work along the last axis and give a new array. Each sort may be told, in one more
// argument, that only so many of its first results are read.
var sortNatives = []builtin{
	{ir.ListSort, listSort},
	{ir.ItemsBest, itemsBest},
	{ir.ArraySort, arraySort},
	{ir.ArrayArgsort, arrayArgsort},
	{ir.ArrayPartition, arrayPartition},
}

func (c *Call) chargeSort(n int) { c.work(2*lineFuel + n*bits.Len(uint(n))) }

func (c *Call) sortNumbers(t *types.Type, items []Word) {
	c.chargeSort(len(items))
	if t.Kind == types.FloatKind {
		kernel.SortF(items)
	} else {
		kernel.SortI(items)
	}
}

// order fills places with the stable order of keys. It needs room for twice as many words.
func (c *Call) order(t *types.Type, places, keys, room []Word) {
	c.chargeSort(2 * len(keys))
	switch {
	case t.Kind == types.FloatKind:
		kernel.ArgSortF(places, keys, room)
	case t.IsInteger():
		kernel.ArgSortI(places, keys, room)
	default:
		kernel.Iota(places, 0, 1)
		slices.SortFunc(places, func(a, b Word) int {
			if order := c.compare(t, keys[a], keys[b]); order != 0 {
				return order
			}
			return int(a) - int(b)
		})
	}
}

// keyType finds that keys which may be None, as those of key=scores.get may, are all numbers.
func keyType(t *types.Type, keys []Word) *types.Type {
	if t.Kind == types.OptionalKind && t.Elem.IsNumber() && kernel.Index(keys, none) < 0 {
		return t.Elem
	}
	return t
}

func listSort(c *Call) {
	o, keys, t, descending := c.mutable(0), c.object(1), c.site.Types[1].Elem, c.word(2) != 0
	t = keyType(t, keys.data)
	width := o.width()
	n := len(o.data) / width
	if len(keys.data) != n*keys.width() {
		c.Failf("the list changed size while it was sorted")
	}
	var places []Word
	switch wanted := c.wanted(3, n); {
	case keys.width() > 1:
		places = c.orderRecords(keys, wanted, descending)
	case t.Kind == types.FloatKind && c.allNaN(keys.data), t.Kind == types.TupleKind && c.allStartWithNaN(t, keys.data):
		return
	case keys == o && t.IsNumber() && (wanted == n || t.Kind != types.FloatKind):
		if c.sortNumbers(t, o.data); descending {
			slices.Reverse(o.data)
		}
		return
	default:
		places = c.orderKeys(t, keys.data, wanted, descending)
	}
	sorted := c.scratch(len(places) * width)
	c.work(len(sorted) / 2)
	for i, place := range places {
		for k := range width {
			sorted[i*width+k] = o.data[int(place)*width+k]
		}
	}
	copy(o.data, sorted)
}

// orderKeys gives the places of the first so many keys in stable order, or of all.
func (c *Call) orderKeys(t *types.Type, keys []Word, wanted int, descending bool) []Word {
	n := len(keys)
	if wanted < n && t.Kind == types.FloatKind {
		if room := c.scratch(n + wanted); c.leaders(room[n:], keys, room[:n], descending) {
			return room[n:]
		}
	}
	room := c.scratch(4 * n)
	places, turned := room[:n], room[n:2*n]
	if !descending {
		c.order(t, places, keys, room[2*n:])
		return places
	}
	// Reversing before and after keeps equal keys in their order.
	copy(turned, keys)
	slices.Reverse(turned)
	c.order(t, places, turned, room[2*n:])
	slices.Reverse(places)
	for i, place := range places {
		places[i] = Word(n-1) - place
	}
	return places
}

// allNaN reports whether all keys are NaN, which leaves Python's sort nothing to do. If only some are, its
// result is in no order, and depends on its version.
func (c *Call) allNaN(keys []Word) bool {
	c.sweep(len(keys))
	if len(keys) == 0 || !math.IsNaN(kernel.MinF(keys)) {
		return false
	}
	if slices.ContainsFunc(kernel.Floats(keys), func(x float64) bool { return !math.IsNaN(x) }) {
		c.Failf("NaN cannot be sorted among numbers: replace it first, or use np.argsort, which puts it last")
	}
	return true
}

// allStartWithNaN is allNaN for the first items of tuples.
func (c *Call) allStartWithNaN(t *types.Type, tuples []Word) bool {
	if len(t.Items) == 0 || t.Items[0].Kind != types.FloatKind {
		return false
	}
	firsts := c.scratch(len(tuples))
	for i, tuple := range tuples {
		firsts[i] = c.items(t, tuple)[0]
	}
	return c.allNaN(firsts)
}

// rows visits each run of a dense array along its last axis.
func (v *view) rows(visit func(row []Word, start int)) {
	words, n := v.words(), v.dims[v.rank-1]
	for start := 0; start < len(words); start += n {
		visit(words[start:start+n], start)
	}
}

// maxLeaders is up to how many results it is faster to search for one by one than to sort.
const maxLeaders = 12

// wanted reads from parameter i how many of n sorted keys are needed. It gives n unless they are few.
func (c *Call) wanted(i, n int) int {
	if i < len(c.site.Args) && c.word(i) <= maxLeaders && 4*c.int(i) < n {
		return c.int(i)
	}
	return n
}

// leaders fills places with the start of the stable order of floats. It declines NaN and infinities.
func (c *Call) leaders(places, keys, room []Word, descending bool) bool {
	search, taken := kernel.ArgMinF, math.Inf(1)
	if descending {
		search, taken = kernel.ArgMaxF, math.Inf(-1)
	}
	c.sweep((1 + len(places)) * (len(keys) + 32))
	copy(room, keys)
	for i := range places {
		at := search(room)
		if x := float(room[at]); x-x != 0 {
			return false
		}
		places[i], room[at] = Word(at), floatWord(taken)
	}
	return true
}

// least starts row with the least so many floats, in order, and uses the rest of it as room. It declines NaN and -0.
func (c *Call) least(row, keys []Word, wanted int) bool {
	const negativeZero = 1 << 63
	c.sweep((1 + wanted) * (len(keys) + 32))
	copy(row, keys)
	for i := range wanted {
		x, last := kernel.MinF(row[i:]), i == wanted-1
		if math.IsNaN(x) || floatWord(x) == negativeZero || last && x == 0 && kernel.Index(row[i:], negativeZero) >= 0 {
			return false
		}
		if !last {
			row[i+kernel.Index(row[i:], floatWord(x))] = row[i]
		}
		row[i] = floatWord(x)
	}
	return true
}

func arraySort(c *Call) { c.sortRows(true) }

func arrayArgsort(c *Call) { c.sortRows(false) }

// sortRows gives each row of parameter 0 in order, as its values or as their places.
func (c *Call) sortRows(values bool) {
	source, t := c.object(0), c.site.Types[0].Elem
	all, o := c.flat(source), c.newArray(source.shape()...)
	n := o.dims[o.rank-1]
	wanted := n
	if t.Kind == types.FloatKind {
		wanted = c.wanted(1, n)
	}
	var room []Word
	if !values {
		room = c.scratch(2 * n)
	}
	o.rows(func(row []Word, start int) {
		switch keys := all[start : start+n]; {
		case wanted < n && values && c.least(row, keys, wanted):
		case wanted < n && !values && c.leaders(row[:wanted], keys, room[:n], false):
		case values:
			copy(row, keys)
			c.sortNumbers(t, row)
		default:
			c.order(t, row, keys, room)
		}
	})
	c.returnObject(o)
}

func arrayPartition(c *Call) {
	o := c.copyOf(c.site.Result, c.object(0))
	o.rows(func(row []Word, _ int) {
		kth := c.position(c.int(1), len(row))
		if o.typ.Elem.Kind == types.FloatKind {
			c.work(4 * len(row))
			kernel.SelectKthF(row, kth)
		} else {
			c.sortNumbers(o.typ.Elem, row)
		}
	})
	c.returnObject(o)
}

// shortList is the length up to which machine code finds the best of some numbers itself.
const shortList = 16

// itemsBest finds the place of Python's min or max: NaN wins only if it comes first.
func itemsBest(c *Call) {
	items, t, least := c.flat(c.object(0)), itemType(c.site.Types[0]), c.site.Text == "min"
	if len(items) == 0 {
		c.Failf("%s of an empty sequence", c.site.Text)
	}
	t = keyType(t, items)
	best := 0
	if c.site.Fuel > 0 || len(items) > shortList {
		c.sweep(2 * len(items))
	}
	switch {
	case c.object(0).width() > 1:
		c.work(len(items))
		for i, o := 1, c.object(0); i < len(items)/o.width(); i++ {
			if order := o.compareRecords(i, best); order != 0 && order < 0 == least {
				best = i
			}
		}
	case t.Kind == types.FloatKind && least:
		best = kernel.BestBelowF(items, nil, float(items[0]))
	case t.Kind == types.FloatKind:
		best = kernel.BestAboveF(items, nil, float(items[0]))
	case t.IsInteger() && least:
		best = kernel.ArgMinI(items)
	case t.IsInteger():
		best = kernel.ArgMaxI(items)
	default:
		c.work(3 * len(items))
		for i := 1; i < len(items); i++ {
			if order := c.compare(t, items[i], items[best]); order != 0 && order < 0 == least {
				best = i
			}
		}
	}
	c.ReturnInt(int64(max(best, 0)))
}
