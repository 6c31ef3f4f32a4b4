package interp

import (
	"math/bits"
	"slices"

	"geak/interp/kernel"
	"geak/lang/types"
)

// A set keeps its items in ascending order, so that loops and kernels read it as a list.
// One of small ints also gets a bitmap when it is first searched.
var setNatives = []Native{
	{Name: "set.of", Run: setOf},                             // (vector)
	{Name: "set.contains", Run: setContains},                 // (set, item)
	{Name: "set.add", Run: setAdd, Effects: Mutates},         // (set, item)
	{Name: "set.discard", Run: setDiscard, Effects: Mutates}, // (set, item, whether it must be there)
	{Name: "set.without", Run: setWithout},                   // (set, items...)
	{Name: "set.combine", Run: setCombine},                   // (set, set); Text is |, &, - or ^
	{Name: "set.become", Run: setBecome, Effects: Mutates},   // (set, set)
}

// hasBit gives 1 if i is in the bitmap.
func hasBit(bitmap []Word, i Word) Word {
	if i>>6 >= Word(len(bitmap)) {
		return 0
	}
	return bitmap[i>>6] >> (i & 63) & 1
}

// bitmapOf marks ints that lie from low to high, or gives nil if they are negative or too sparse.
func (c *Call) bitmapOf(items []Word, low, high int64) *object {
	if low < 0 || high > int64(64*len(items)+4096) {
		return nil
	}
	bitmap := c.allocate(nil, int(high>>6)+4)
	clear(bitmap.data)
	c.work(len(items))
	// Neighbours mostly share a word, which is gathered in a register to spare a chain of stores.
	var at, word Word
	for _, item := range items {
		if item>>6 != at {
			bitmap.data[at] |= word
			at, word = item>>6, 0
		}
		word |= 1 << (item & 63)
	}
	bitmap.data[at] |= word
	return bitmap
}

// indexSet gives a set's bitmap, or nil if it cannot have one.
func (c *Call) indexSet(o *object, t *types.Type) *object {
	if o.index == nil && t.IsInteger() {
		var low, high int64
		if n := len(o.data); n > 0 {
			low, high = int64(o.data[0]), int64(o.data[n-1])
		}
		o.index = c.bitmapOf(o.data, low, high)
	}
	return o.index
}

// locate finds where an item is, or belongs, in a set.
func (c *Call) locate(items []Word, t *types.Type, item Word) (int, bool) {
	c.work(2 * bits.Len(uint(len(items))))
	if !t.IsInteger() {
		return slices.BinarySearchFunc(items, item, func(a, b Word) int { return c.setOrder(t, a, b) })
	}
	at, n := 0, len(items)
	for n > 1 { // without branches, which would be mispredicted half the time
		half := n / 2
		at += half & -int(boolWord(int64(items[at+half-1]) < int64(item)))
		n -= half
	}
	if n == 1 && int64(items[at]) < int64(item) {
		at++
	}
	return at, at < len(items) && items[at] == item
}

// setOrder is compare, with None and NaN at the end.
func (c *Call) setOrder(t *types.Type, a, b Word) int {
	last := func(w Word) int {
		return int(boolWord(w == none) + boolWord(t.Required().Kind == types.FloatKind && float(w) != float(w)))
	}
	if last(a)+last(b) > 0 {
		return last(a) - last(b)
	}
	return c.compare(t, a, b)
}

func setOf(c *Call) {
	o, t := c.filled(c.site.Result, c.flat(c.object(0))), c.site.Result.Elem
	c.returnObject(o)
	if len(o.data) < 2 {
		return
	}
	if t.IsInteger() {
		low, high := kernel.MinMaxI(o.data)
		if o.index = c.bitmapOf(o.data, low, high); o.index != nil {
			o.resize(listBits(o.data, o.index.data))
			return
		}
	}
	c.chargeSort(4 * len(o.data))
	slices.SortFunc(o.data, func(a, b Word) int { return c.setOrder(t, a, b) })
	o.resize(len(slices.CompactFunc(o.data, func(a, b Word) bool { return c.setOrder(t, a, b) == 0 })))
}

// listBits writes the members of a bitmap in order, and counts them.
func listBits(items, bitmap []Word) int {
	n := 0
	for at, word := range bitmap {
		for ; word != 0; word &= word - 1 {
			items[n] = Word(at<<6 + bits.TrailingZeros64(word))
			n++
		}
	}
	return n
}

func setContains(c *Call) {
	o, t := c.object(0), c.site.Types[0].Elem
	if bitmap := c.indexSet(o, t); bitmap != nil {
		c.returnWord(hasBit(bitmap.data, c.word(1)))
		return
	}
	_, found := c.locate(o.data, t, c.word(1))
	c.ReturnBool(found)
}

// flip keeps a set's bitmap in step with an item that came or went.
func (v *view) flip(item Word) {
	if v.index != nil && item>>6 < Word(len(v.index.data)) {
		v.index.data[item>>6] ^= 1 << (item & 63)
	} else {
		v.index = nil
	}
}

func setAdd(c *Call) { c.addToSet(c.mutable(0), c.word(1)) }

func (c *Call) addToSet(o *object, item Word) {
	if at, found := c.locate(o.data, o.typ.Elem, item); !found {
		c.replace(o, at, at, item)
		o.flip(item)
	}
}

func setDiscard(c *Call) {
	o, t, item := c.mutable(0), c.site.Types[0].Elem, c.word(1)
	if at, found := c.locate(o.data, t, item); found {
		c.replace(o, at, at+1)
		o.flip(item)
	} else if c.word(2) != 0 {
		c.Failf("%s is not in the set", c.text(t, item))
	}
}

func setWithout(c *Call) {
	source, t := c.object(0).data, c.site.Result.Elem
	o := c.allocate(c.site.Result, len(source))
	at, found := c.locate(source, t, c.word(1))
	copy(o.data, source[:at])
	o.resize(at + copy(o.data[at:], source[at+int(boolWord(found)):]))
	for i := 2; i < len(c.site.Args); i++ {
		if at, found := c.locate(o.data, t, c.word(i)); found {
			c.replace(o, at, at+1)
		}
	}
	c.returnObject(o)
}

func setCombine(c *Call) {
	left, right, t, op := c.object(0).data, c.object(1).data, c.site.Result.Elem, c.site.Text[0]
	if op == '-' || op == '&' {
		if bitmap := c.indexSet(c.object(1), t); bitmap != nil {
			c.returnObject(c.filterByBitmap(left, bitmap.data, boolWord(op == '-')))
			return
		}
	}
	onlyLeft, both, onlyRight := op != '&', op == '|' || op == '&', op == '|' || op == '^'
	o := c.newContainer(c.site.Result, len(left)+len(right))
	c.work(4 * (len(left) + len(right)))
	items := o.data
	for len(left) > 0 || len(right) > 0 {
		order := len(right) - len(left)
		if len(left) > 0 && len(right) > 0 {
			order = c.setOrder(t, left[0], right[0])
		}
		switch {
		case order < 0 && onlyLeft, order == 0 && both:
			items = append(items, left[0])
		case order > 0 && onlyRight:
			items = append(items, right[0])
		}
		left, right = left[boolWord(order <= 0):], right[boolWord(order >= 0):]
	}
	o.resize(len(items))
	c.returnObject(o)
}

// filterByBitmap makes a set of the items that are in the bitmap or, if invert is 1, that are not.
func (c *Call) filterByBitmap(items, bitmap []Word, invert Word) *object {
	o := c.allocate(c.site.Result, len(items))
	c.work(len(items))
	kept, n := o.data, Word(0)
	for _, item := range items {
		kept[n] = item
		n += hasBit(bitmap, item) ^ invert
	}
	o.resize(int(n))
	return o
}

func setBecome(c *Call) {
	o := c.mutable(0)
	c.replace(o, 0, len(o.data), c.apart(1, o)...)
	o.index = nil
}
