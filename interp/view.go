package interp

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

var viewNatives = []builtin{
	// Text has a letter for each index: i takes an int, s takes three slice bounds, : keeps an axis, n adds one.
	{ir.ArrayView, arrayView},
	{ir.ArraySwapAxes, arraySwapAxes},
	{ir.ArrayMoveAxis, arrayMoveAxis},
	{ir.ArrayReshape, arrayReshape},
	{ir.ArrayBroadcast, arrayBroadcast},
	{ir.ArrayReadOnly, func(c *Call) { c.returnWhole().frozen = true }},
	{ir.ArrayDiagonal, arrayDiagonal},
}

// returnView makes the result a view of source's memory, with no axes yet.
func (c *Call) returnView(source *object) *object {
	o := c.viewObject(source)
	o.data, o.offset, o.rank, o.owner, o.frozen = source.data, source.offset, 0, source.root(), source.frozen
	c.returnObject(o)
	return o
}

// viewObject gives the object for a view of source: the site's own, if it has one. Machine code needs no call where
// that last showed the same memory, so only then is it free.
func (c *Call) viewObject(source *object) *object {
	place := c.site.Buffer - 1
	if place >= 0 && c.buffers[place] != 0 {
		o := deref(c.buffers[place])
		if o.owner != source.root() {
			c.work(nativeFuel)
		}
		return o
	}
	if c.site.Fuel == 0 {
		c.work(nativeFuel)
	}
	o := c.allocate(c.site.Result, 0)
	if place >= 0 {
		c.buffers[place] = o.handle
	}
	return o
}

// returnWhole makes the result a view of all of parameter 0.
func (c *Call) returnWhole() *object {
	source := c.object(0)
	o := c.returnView(source)
	o.rank, o.dims, o.steps = source.rank, source.dims, source.steps
	return o
}

func (v *view) addAxis(length, step int) {
	v.dims[v.rank], v.steps[v.rank] = length, step
	v.rank++
}

func (c *Call) axis(axis, rank int) int {
	if axis < -rank || axis >= rank {
		c.Failf("an array with %d dimensions has no axis %d", rank, axis)
	}
	return (axis + rank) % rank
}

func arrayView(c *Call) {
	source := c.object(0)
	v := c.returnView(source)
	axis, arg := 0, 1
	for _, index := range []byte(c.site.Text) {
		if index == 'n' {
			v.addAxis(1, 0)
			continue
		}
		n, step := source.dims[axis], source.steps[axis]
		switch axis++; index {
		case 'i':
			v.offset += step * c.position(c.int(arg), n)
			arg++
		case 's':
			first, stride, count := c.span(n, c.word(arg), c.word(arg+1), c.word(arg+2))
			v.offset += step * first * min(count, 1)
			if count > 1 {
				step *= stride
			}
			v.addAxis(count, step)
			arg += 3
		default:
			v.addAxis(n, step)
		}
	}
}

func arraySwapAxes(c *Call) {
	v := c.returnWhole()
	a, b := c.axis(c.int(1), v.rank), c.axis(c.int(2), v.rank)
	v.swapAxes(a, b)
}

func (v *view) swapAxes(a, b int) {
	v.dims[a], v.dims[b] = v.dims[b], v.dims[a]
	v.steps[a], v.steps[b] = v.steps[b], v.steps[a]
}

func (v *view) moveAxis(from, to int) {
	for ; from < to; from++ {
		v.swapAxes(from, from+1)
	}
	for ; from > to; from-- {
		v.swapAxes(from, from-1)
	}
}

func arrayMoveAxis(c *Call) {
	v := c.returnWhole()
	v.moveAxis(c.axis(c.int(1), v.rank), c.axis(c.int(2), v.rank))
}

func arrayReshape(c *Call) {
	source := c.object(0)
	var lengths [types.MaxRank]int
	shape, size, known := lengths[:c.site.Result.Rank], source.size(), 1.0
	for axis := range shape {
		if shape[axis] = c.int(axis + 1); shape[axis] != -1 {
			known *= float64(shape[axis])
		}
	}
	if free := slices.Index(shape, -1); free >= 0 && known > 0 {
		shape[free] = int(float64(size) / known)
		known *= float64(shape[free])
	}
	if known != float64(size) || slices.Min(shape) < 0 || size == 0 && slices.Max(shape) > 1<<12 {
		c.Failf("an array of %d elements cannot take the shape %s", size, tupleText(slices.Clone(shape)))
	}
	if source.dense() || size == 0 {
		c.returnView(source).setShape(shape)
	} else if steps, ok := source.stepsFor(shape); ok {
		v := c.returnView(source)
		v.setShape(shape)
		v.steps = steps
	} else {
		// The variant "flat" stands for NumPy's flat iterator, whose writes a copy would lose.
		v := c.returnView(c.copyOf(c.site.Result, source))
		v.setShape(shape)
		v.frozen = c.site.Text == "flat"
	}
}

// stepsFor gives the steps with which v's elements, as they lie, take another shape of the same size, if any do.
func (v *view) stepsFor(shape []int) (steps [types.MaxRank]int, ok bool) {
	// From the last axis, each new one takes its share of a run of evenly spaced elements.
	axis, run, step := v.rank, 1, 1
	for i := len(shape) - 1; i >= 0; i-- {
		for run%shape[i] != 0 {
			if axis--; run == 1 {
				step = v.steps[axis]
			} else if v.dims[axis] > 1 && v.steps[axis] != run*step {
				return steps, false
			}
			run *= v.dims[axis]
		}
		steps[i], run, step = step, run/shape[i], step*shape[i]
	}
	return steps, true
}

func arrayBroadcast(c *Call) {
	source := c.object(0)
	// An array of the shape must be possible, since whoever reads the view pays only by its size.
	shape := c.arrayOfLengths(1).shape()
	stretched := c.stretch(&source.view, shape)
	v := c.returnView(source)
	v.rank, v.dims, v.steps, v.frozen = stretched.rank, stretched.dims, stretched.steps, true
}

func arrayDiagonal(c *Call) {
	source := c.object(0)
	rows, cols := source.dims[0], source.dims[1]
	offset := min(max(c.int(1), -rows), cols)
	row, col := max(-offset, 0), max(offset, 0)
	v := c.returnView(source)
	v.offset += row*source.steps[0] + col*source.steps[1]
	v.addAxis(min(rows-row, cols-col), source.steps[0]+source.steps[1])
}
