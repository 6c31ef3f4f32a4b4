package interp

import (
	"geak/interp/kernel"
	"geak/lang/ir"
	"geak/lang/types"
)

// Wherever a native reads an array, a list or set of numbers serves as one of rank 1.
var arrayNatives = []builtin{
	{ir.ArrayFull, arrayFull},
	{ir.ArrayCopy, arrayCopy},
	{ir.ArrayDense, arrayDense},
	{ir.ArrayOf, arrayOf},
	{ir.ArrayAssign, arrayAssign},
	{ir.ArrayConcat, arrayConcat},
}

// chargeMisses charges for the cache misses of n accesses that are spread over span words.
func (c *Call) chargeMisses(n, span int) {
	const cached, worst = 1 << 19, 4
	if span >= cached {
		c.work(n * min(span/cached, worst))
	}
}

// chargeStride is chargeMisses for a line, whose neighbours share a cache line unless they lie far apart.
func (c *Call) chargeStride(n, step int) {
	if step = max(step, -step); step >= 8 {
		c.chargeMisses(n, n*step)
	}
}

// readLine fills dst from source, from the place at on, in steps that may be negative or zero.
func (c *Call) readLine(dst, source []Word, at, step int) {
	switch {
	case len(dst) == 0:
	case step == 1:
		copy(dst, source[at:at+len(dst)])
	case step == 0:
		kernel.Fill(dst, source[at])
	default:
		c.work(len(dst) / 2)
		c.chargeStride(len(dst), step)
		for i := range dst {
			dst[i] = source[at]
			at += step
		}
	}
}

func (c *Call) writeLine(dst []Word, at, step int, source []Word) {
	if step == 1 && len(source) > 0 {
		c.sweep(len(source))
		copy(dst[at:at+len(source)], source)
		return
	}
	c.work(len(source))
	c.chargeStride(len(source), step)
	for _, w := range source {
		dst[at] = w
		at += step
	}
}

// lines visits the start of each run of v along its last axis, in order.
func (v *view) lines(visit func(at, k int)) {
	switch {
	case v.size() == 0:
	case v.rank == 1:
		visit(v.offset, 0)
	case v.rank == 2:
		for i := range v.dims[0] {
			visit(v.offset+i*v.steps[0], i)
		}
	default:
		for i := range v.dims[0] {
			for j := range v.dims[1] {
				visit(v.offset+i*v.steps[0]+j*v.steps[1], i*v.dims[1]+j)
			}
		}
	}
}

// lineFuel is the price of starting on one more row.
const lineFuel = 4

// readAll fills dst with the elements of v, row by row.
func (c *Call) readAll(dst []Word, v *view) {
	if v.dense() {
		copy(dst, v.words())
		return
	}
	n, step := v.dims[v.rank-1], v.steps[v.rank-1]
	v.lines(func(at, k int) {
		c.work(lineFuel)
		c.readLine(dst[k*n:(k+1)*n], v.data, at, step)
	})
}

// flat gives the elements of o row by row, copied only if they do not lie so.
func (c *Call) flat(o *object) []Word {
	if o.rank == 1 && o.steps[0] == 1 && o.dims[0] > 0 {
		return o.data[o.offset : o.offset+o.dims[0]]
	}
	if o.dense() {
		return o.words()
	}
	words := c.scratch(o.size())
	c.readAll(words, &o.view)
	return words
}

// copyOf makes a dense copy of source, of type t.
func (c *Call) copyOf(t *types.Type, source *object) *object {
	o := c.allocate(t, source.size())
	o.setShape(source.shape())
	c.readAll(o.data, &source.view)
	return o
}

// arrayOfLengths is newArray with the lengths that start at parameter first.
func (c *Call) arrayOfLengths(first int) *object {
	var shape [types.MaxRank]int
	for axis := range c.site.Result.Rank {
		shape[axis] = c.int(first + axis)
	}
	return c.newArray(shape[:c.site.Result.Rank]...)
}

func arrayFull(c *Call) {
	o := c.arrayOfLengths(1)
	kernel.Fill(o.data, c.word(0))
	c.returnObject(o)
}

func arrayCopy(c *Call) { c.returnObject(c.copyOf(c.site.Result, c.object(0))) }

func arrayDense(c *Call) {
	if c.object(0).dense() {
		c.returnWord(c.word(0))
	} else {
		arrayCopy(c)
	}
}

func arrayOf(c *Call) {
	var shape [types.MaxRank]int
	t, o := c.site.Types[0], c.object(0)
	for axis := 0; axis < c.site.Result.Rank; axis++ {
		axis += copy(shape[axis:], o.shape()) - 1
		if t.Kind == types.ArrayKind || o.dims[0] == 0 || !partType(t, 0).IsObject() {
			break
		}
		t, o = partType(t, 0).Required(), c.present(o.data[0])
	}
	result := c.newArray(shape[:c.site.Result.Rank]...)
	c.unnest(result.data, result.shape(), c.site.Types[0], c.word(0))
	c.returnObject(result)
}

func (c *Call) present(w Word) *object {
	if w == none {
		c.Failf("an array cannot hold None")
	}
	return deref(w)
}

// unnest writes a value of type t, which must have the given shape, as elements of the result's type.
func (c *Call) unnest(dst []Word, shape []int, t *types.Type, w Word) {
	if t = t.Required(); len(shape) == 0 {
		if w == none {
			c.present(w)
		}
		dst[0] = w
		c.widenElements(dst, t)
		return
	}
	o := c.present(w)
	c.work(2 * lineFuel)
	for axis, n := range o.shape() {
		if n != shape[axis] {
			c.Failf("the rows of an array must have the same length, but have %d and %d items", shape[axis], n)
		}
	}
	if t.Kind != types.TupleKind && t.Elem.IsNumber() {
		c.readAll(dst, &o.view)
		c.widenElements(dst, t.Elem)
		return
	}
	c.work(2 * shape[0])
	for i := range shape[0] {
		size := len(dst) / shape[0]
		c.unnest(dst[i*size:(i+1)*size], shape[1:], partType(t, i), o.data[i])
	}
}

func (c *Call) widenElements(words []Word, from *types.Type) {
	if from.Kind != types.FloatKind && c.site.Result.Elem.Kind == types.FloatKind {
		floats := kernel.Floats(words)
		for i, w := range words {
			floats[i] = float64(int64(w))
		}
	}
}

// root is the object that owns v's memory.
func (o *object) root() *object {
	if o.owner != nil {
		return o.owner
	}
	return o
}

// source gives parameter i stretched to the shape of target, and apart from the memory of written.
func (c *Call) source(i int, target *view, written *object) view {
	if c.isObject(i) && c.object(i).root() == written.root() {
		return c.stretch(&c.copyOf(nil, c.object(i)).view, target.shape())
	}
	operand := c.operand(i)
	return c.stretch(&operand, target.shape())
}

func arrayAssign(c *Call) {
	o := c.mutable(0)
	source := c.source(1, &o.view, o)
	c.assign(&o.view, &source)
}

// assign copies between views of one shape.
func (c *Call) assign(dst, source *view) {
	n, step, sourceStep := dst.dims[dst.rank-1], dst.steps[dst.rank-1], source.steps[dst.rank-1]
	var room []Word
	if step != 1 {
		room = c.scratch(n)
	}
	dst.lines(func(at, k int) {
		c.work(lineFuel + n/4)
		if step == 1 {
			c.readLine(dst.data[at:at+n], source.data, source.lineStart(k), sourceStep)
		} else {
			c.readLine(room, source.data, source.lineStart(k), sourceStep)
			c.writeLine(dst.data, at, step, room)
		}
	})
}

// lineStart is where the run number k along the last axis starts.
func (v *view) lineStart(k int) int {
	switch v.rank {
	case 1:
		return v.offset
	case 2:
		return v.offset + k*v.steps[0]
	}
	return v.offset + k/v.dims[1]*v.steps[0] + k%v.dims[1]*v.steps[1]
}

func arrayConcat(c *Call) {
	parts, rank := c.object(0).data, c.site.Result.Rank
	if len(parts) == 0 {
		c.Failf("there are no arrays to join")
	}
	axis := c.axis(c.int(1), rank)
	shape := deref(parts[0]).dims
	shape[axis] = 0
	c.work(2 * lineFuel * len(parts))
	for _, part := range parts {
		dims := deref(part).dims
		dims[axis] += shape[axis]
		if shape[axis] = dims[axis]; dims != shape {
			c.Failf("arrays of shapes %s and %s cannot be joined along axis %d",
				tupleText(deref(parts[0]).shape()), tupleText(deref(part).shape()), axis)
		}
	}
	o := c.newArray(shape[:rank]...)
	window := o.view
	for _, part := range parts {
		window.dims[axis] = deref(part).dims[axis]
		c.assign(&window, &deref(part).view)
		window.offset += window.dims[axis] * window.steps[axis]
	}
	c.returnObject(o)
}
