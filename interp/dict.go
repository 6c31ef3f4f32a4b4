package interp

import (
	"slices"

	"geak/interp/kernel"
	"geak/lang/ir"
	"geak/lang/types"
)

// A dict keeps its keys and values in the order of insertion. It gets a hash table only
// when a search needs one, so the common dict of ascending nodes is filled as fast as two lists.
var dictNatives = []builtin{
	{ir.DictNew, func(c *Call) { c.returnObject(c.newDict(c.site.Result, 0)) }},
	{ir.DictCopy, func(c *Call) { c.returnObject(c.copyDict(c.object(0))) }},
	{ir.DictFind, dictFind},
	{ir.DictGet, dictGet},
	{ir.DictSet, dictSet},
	{ir.DictRemove, dictRemove},
	{ir.DictOfKeys, dictOfKeys},
	{ir.DictDiscard, dictDiscard},
	{ir.DictValues, dictValues},
	{ir.DictValue, dictValue},
}

func (c *Call) newDict(t *types.Type, room int) *object {
	o := c.newContainer(t, room)
	o.values = c.newContainer(nil, room)
	return o
}

func (c *Call) copyDict(source *object) *object {
	o := c.newDict(source.typ, len(source.data))
	c.replace(o, 0, 0, source.data...)
	c.replace(o.values, 0, 0, source.values.data...)
	o.unordered = source.unordered
	return o
}

// key reads the key of a dict from the parameters after it: one word, or the items of a tuple if it holds those flat.
func (c *Call) key(o *object) []Word {
	key := c.keyRoom[:o.width()]
	for k := range key {
		key[k] = c.word(1 + k)
	}
	return key
}

func (c *Call) keyText(o *object, key []Word) string {
	if len(key) == 1 {
		return c.text(o.typ.Key, key[0])
	}
	return tupleText(kernel.Ints(key))
}

func (c *Call) mustFind(o *object) int {
	at := c.find(o, c.key(o))
	if at < 0 {
		c.Failf("the key %s is not in the dict", c.keyText(o, c.key(o)))
	}
	return at
}

func dictFind(c *Call) { c.ReturnInt(int64(c.find(c.object(0), c.key(c.object(0))))) }

func dictGet(c *Call) { c.returnWord(c.object(0).values.data[c.mustFind(c.object(0))]) }

func dictSet(c *Call) {
	o := c.mutable(0)
	c.put(o, c.key(o), c.word(len(c.site.Args)-1))
}

func dictRemove(c *Call) {
	o := c.mutable(0)
	at := c.mustFind(o)
	if c.returnWord(o.values.data[at]); c.site.Text != "" || at == len(o.values.data)-1 {
		c.swapOut(o, at)
		return
	}
	c.replace(o, at*o.width(), (at+1)*o.width())
	c.replace(o.values, at, at+1)
	o.index = nil
}

func dictOfKeys(c *Call) {
	keys := c.flat(c.object(0))
	o := c.newDict(c.site.Result, max(len(keys), 16))
	c.work(2 * len(keys))
	for key := range slices.Chunk(keys, o.width()) {
		c.put(o, key, 0)
	}
	c.returnObject(o)
}

func dictDiscard(c *Call) {
	o := c.mutable(0)
	if at := c.find(o, c.key(o)); at >= 0 {
		c.swapOut(o, at)
	} else if c.word(len(c.site.Args)-1) != 0 {
		c.Failf("%s is not in the set", c.keyText(o, c.key(o)))
	}
}

func dictValues(c *Call) { c.returnObject(c.filled(c.site.Result, c.object(0).values.data)) }

func dictValue(c *Call) {
	values := c.object(0).values.data
	c.returnWord(values[c.position(c.int(1), len(values))])
}

func (c *Call) equalDicts(a, b *object) bool {
	for i := range a.data {
		c.work(nativeFuel)
		if at := c.find(b, a.keyAt(i)); at < 0 || !c.equal(a.typ.Elem, a.values.data[i], b.values.data[at]) {
			return false
		}
	}
	return len(a.data) == len(b.data)
}
