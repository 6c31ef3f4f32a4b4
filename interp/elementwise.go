package interp

import (
	"slices"

	"geak/interp/kernel"
	"geak/lang/ir"
	"geak/lang/types"
)

// Operands are arrays or numbers, which broadcast as in NumPy. Text names the kernel.
var elementwiseNatives = []builtin{
	{ir.ArrayMap, arrayMap},
	{ir.ArrayZip, arrayZip},
	{ir.ArrayUpdate, arrayUpdate},
	{ir.ArrayWhere, arrayWhere},
}

// operand gives parameter i as a view, of rank 0 if it is a number.
func (c *Call) operand(i int) view {
	if c.isObject(i) {
		return c.object(i).view
	}
	r := int(c.site.Args[i])
	return view{data: c.regs[r : r+1]}
}

// broadcast gives the shape that the parameters from first up to end stretch to.
func (c *Call) broadcast(first, end int) (shape view) {
	for i := first; i < end; i++ {
		if c.isObject(i) {
			shape.rank = max(shape.rank, c.object(i).rank)
		}
	}
	for axis := range shape.rank {
		shape.dims[axis] = 1
	}
	for i := first; i < end; i++ {
		if c.isObject(i) {
			o := c.object(i)
			for axis, n := range o.shape() {
				if length := &shape.dims[axis+shape.rank-o.rank]; *length == 1 {
					*length = n
				}
			}
		}
	}
	return shape
}

// stretch gives v with the given shape, repeating along the axes that it lacks or has once.
func (c *Call) stretch(v *view, shape []int) view {
	stretched := view{data: v.data, offset: v.offset, rank: len(shape)}
	copy(stretched.dims[:], shape)
	for axis, n := range v.shape() {
		target := axis + len(shape) - v.rank
		switch {
		case n == 1:
		case target >= 0 && n == shape[target]:
			stretched.steps[target] = v.steps[axis]
		default:
			c.Failf("shapes %s and %s do not broadcast", tupleText(slices.Clone(v.shape())), tupleText(slices.Clone(shape)))
		}
	}
	return stretched
}

// lane is a run of values for a kernel: a vector or, if that is nil, one value repeated.
// With no more than these four words, Go keeps one in registers.
type lane struct {
	vector []Word
	value  Word
}

// laneAt reads run number k of v, through room if it has gaps.
func (c *Call) laneAt(v *view, k int, room []Word) lane {
	at, n := v.lineStart(k), v.dims[v.rank-1]
	switch step := v.steps[v.rank-1]; step {
	case 0:
		return lane{value: v.data[at]}
	case 1:
		return lane{vector: v.data[at : at+n]}
	default:
		c.readLine(room[:n], v.data, at, step)
		return lane{vector: room[:n]}
	}
}

// whole gives parameter i as one lane, if it is a number or lies just as the dense array like does.
func (c *Call) whole(i int, like *object) (lane, bool) {
	if !c.isObject(i) {
		return lane{value: c.word(i)}, true
	}
	o := c.object(i)
	if o.sameShape(&like.view) && o.dense() && o.size() > 0 {
		return lane{vector: o.words()}, true
	}
	return lane{}, false
}

// zipLanes gives the extra fuel that its operands cost.
func zipLanes(op *kernel.Op, dst []Word, a, b *lane) (extra int) {
	switch {
	case a.vector != nil && b.vector != nil:
		return op.VV(dst, a.vector, b.vector)
	case a.vector != nil:
		return op.VS(dst, a.vector, b.value)
	case b.vector != nil:
		return op.SV(dst, a.value, b.vector)
	}
	kernel.Fill(dst, op.Two(a.value, b.value))
	return 0
}

func selectLanes(dst []Word, mask, a, b *lane) {
	switch {
	case mask.vector == nil:
		if mask.value == 0 {
			a = b
		}
		a.copyTo(dst)
	case a.vector != nil && b.vector != nil:
		kernel.Select(dst, mask.vector, a.vector, b.vector)
	case a.vector != nil:
		kernel.SelectVS(dst, mask.vector, a.vector, b.value)
	case b.vector != nil:
		kernel.SelectSV(dst, mask.vector, a.value, b.vector)
	default:
		for i, chosen := range mask.vector[:len(dst)] { // dst may be the mask
			dst[i] = b.value ^ (a.value^b.value)&-chosen
		}
	}
}

func (l *lane) copyTo(dst []Word) {
	if l.vector == nil {
		kernel.Fill(dst, l.value)
	} else {
		copy(dst, l.vector)
	}
}

func (c *Call) chargeKernel(op *kernel.Op, n int) { c.work(n * op.Cost >> 2) }

// destination gives the array for an elementwise result: the spare operand if it has the shape, else a new one.
func (c *Call) destination(shape []int) *object {
	if c.site.Spare > 0 {
		if o := c.object(c.site.Spare - 1); slices.Equal(o.shape(), shape) {
			c.sweep(len(o.data) / 2)
			o.typ = c.site.Result
			return o
		}
	}
	if len(shape) == 1 {
		return c.allocate(c.site.Result, shape[0])
	}
	return c.newArray(shape...)
}

func arrayMap(c *Call) {
	source := c.object(0)
	o := c.destination(source.shape())
	c.chargeKernel(c.site.Kernel, len(o.data))
	words := o.data
	if source.dense() {
		words = source.words()
	} else {
		c.readAll(words, &source.view)
	}
	c.work(c.site.Kernel.Map(o.data, words))
	c.returnObject(o)
}

// narrow is the length up to which rows, such as points, are too short to be worth a kernel each.
const narrow = 3

// elementwise fills a new array from all parameters, in one piece if they lie alike, else row by row.
func (c *Call) elementwise(apply func(dst []Word, lanes [3]lane)) {
	count := len(c.site.Args)
	shape := c.broadcast(0, count)
	o := c.destination(shape.shape())
	var lanes [3]lane
	alike := true
	for i := 0; i < count && alike; i++ {
		lanes[i], alike = c.whole(i, o)
	}
	if alike {
		apply(o.data, lanes)
		c.returnObject(o)
		return
	}
	var views [3]view
	for i := range count {
		operand := c.operand(i)
		views[i] = c.stretch(&operand, o.shape())
	}
	out, last := o.view, o.rank-1
	if last > 0 && out.dims[last] <= narrow && out.dims[last-1] > 4*narrow {
		out.swapAxes(last-1, last)
		for i := range count {
			views[i].swapAxes(last-1, last)
		}
	}
	n := out.dims[last]
	room := c.scratch((count + 1) * n)
	out.lines(func(at, k int) {
		c.work(2 * lineFuel)
		for i := range count {
			lanes[i] = c.laneAt(&views[i], k, room[i*n:])
		}
		if out.steps[last] == 1 {
			apply(o.data[at:at+n], lanes)
			return
		}
		apply(room[count*n:], lanes)
		c.writeLine(o.data, at, out.steps[last], room[count*n:])
	})
	c.returnObject(o)
}

func arrayZip(c *Call) {
	op := c.site.Kernel
	if a, b, ok := c.vectorPair(); ok {
		o := c.destination([]int{max(len(a.vector), len(b.vector))})
		c.chargeKernel(op, len(o.data))
		c.work(zipLanes(op, o.data, &a, &b))
		c.returnObject(o)
		return
	}
	c.elementwise(func(dst []Word, lanes [3]lane) {
		c.chargeKernel(op, len(dst))
		c.work(zipLanes(op, dst, &lanes[0], &lanes[1]))
	})
}

// vectorPair reads two parameters in the case that matters most: short vectors that need no broadcasting.
func (c *Call) vectorPair() (a, b lane, ok bool) {
	if c.site.Result.Rank != 1 {
		return a, b, false
	}
	read := func(i int) lane {
		if c.site.Types[i].Kind < types.ArrayKind {
			return lane{value: c.word(i)}
		}
		vector := c.flat(c.object(i))
		ok = ok && len(vector) > 0
		return lane{vector: vector}
	}
	ok = true
	a, b = read(0), read(1)
	return a, b, ok && (a.vector == nil || b.vector == nil || len(a.vector) == len(b.vector))
}

func arrayWhere(c *Call) {
	c.elementwise(func(dst []Word, lanes [3]lane) { selectLanes(dst, &lanes[0], &lanes[1], &lanes[2]) })
}

func arrayUpdate(c *Call) {
	o, op := c.mutable(0), c.site.Kernel
	c.chargeKernel(op, o.size())
	if other, ok := c.whole(1, o); ok && o.dense() && (other.vector == nil || c.object(1).root() != o.root()) {
		c.work(zipLanes(op, o.words(), &lane{vector: o.words()}, &other))
		return
	}
	source := c.source(1, &o.view, o)
	n, step := o.dims[o.rank-1], o.steps[o.rank-1]
	room := c.scratch(3 * n)
	o.lines(func(at, k int) {
		c.work(2 * lineFuel)
		a, b := c.laneAt(&o.view, k, room[n:]), c.laneAt(&source, k, room[2*n:])
		c.work(zipLanes(op, room[:n], &a, &b))
		c.writeLine(o.data, at, step, room[:n])
	})
}
