package interp

import (
	"geak/interp/kernel"
	"geak/lang/ir"
)

// These natives index by arrays. In pick and put, the index arrays stand on consecutive axes from the
// one that Text names.
var pickNatives = []builtin{
	{ir.ArrayGather, arrayGather},
	{ir.ArrayPick, arrayPick},
	{ir.ArraySubmatrix, func(c *Call) { c.returnObject(c.submatrix(c.object(0), c.object(1), c.object(2))) }},
	{ir.ArraySubmatrixReduce, arraySubmatrixReduce},
	{ir.ArrayPut, arrayPut},
	{ir.ArrayCompress, arrayCompress},
	{ir.ArrayDelete, arrayDelete},
	{ir.ArrayExcept, arrayExcept},
	{ir.ArrayPutMask, arrayPutMask},
	{ir.ArrayNonzero, arrayNonzero},
}

// line is one axis of an array.
type line struct {
	data             []Word
	at, step, length int
}

// along makes l the axis of v that starts at a place. Filling it in place spares a slow copy.
func (l *line) along(v *view, at, axis int) {
	l.data, l.at, l.step, l.length = v.data, at, v.steps[axis], v.dims[axis]
}

// tryGather is the fast way to read a line at indices. It declines what is out of range or negative.
func (l *line) tryGather(dst, indices []Word) bool {
	switch {
	case l.length == 0:
		return len(dst) == 0
	case l.step == 1:
		return kernel.Gather(dst, l.data[l.at:l.at+l.length], indices)
	}
	return l.step > 0 && kernel.GatherStrided(dst, l.data[l.at:], indices, l.step, l.length)
}

func (c *Call) gather(dst []Word, l *line, indices []Word) {
	c.work(len(dst) / 2)
	c.chargeMisses(len(dst), l.length*max(l.step, -l.step))
	if !l.tryGather(dst, indices) {
		c.work(2 * len(dst))
		for i := range dst {
			dst[i] = l.data[l.at+l.step*c.position(int(indices[i]), l.length)]
		}
	}
}

// gatherLine finds the line that a gather reads: all of a vector, or a row or a column of a matrix.
// It gives the indices.
func (c *Call) gatherLine(l *line, column bool) *object {
	o := c.object(0)
	if o.rank == 1 {
		l.along(&o.view, o.offset, 0)
		return c.object(1)
	}
	fixed := int(boolWord(column))
	l.along(&o.view, o.offset+o.steps[fixed]*c.position(c.int(1), o.dims[fixed]), 1-fixed)
	return c.object(2)
}

func arrayGather(c *Call) {
	var l line
	indices := c.gatherLine(&l, c.site.Text == "column")
	o := c.allocate(c.site.Result, indices.size())
	o.setShape(indices.shape())
	c.gather(o.data, &l, c.flat(indices))
	c.returnObject(o)
}

// places gives the shape that indexing by count arrays selects, and where each element lies in the data.
func (c *Call) places(count int) *object {
	o, first := c.object(0), int(c.site.Text[0]-'0')
	chosen := c.broadcast(1, 1+count)
	var shape view
	for _, part := range [][]int{o.dims[:first], chosen.shape(), o.dims[first+count : o.rank]} {
		for _, n := range part {
			shape.addAxis(n, 0)
		}
	}
	places := c.newArray(shape.shape()...)
	// Each term of a place is a strided walk over the result's shape: first those of the axes that are kept.
	kept := view{rank: shape.rank, dims: shape.dims, offset: o.offset}
	copy(kept.steps[:first], o.steps[:first])
	copy(kept.steps[first+chosen.rank:], o.steps[first+count:o.rank])
	n, last := shape.dims[shape.rank-1], shape.rank-1
	c.work(len(places.data) * (1 + 2*count))
	kept.lines(func(at, k int) { kernel.Iota(places.data[k*n:(k+1)*n], int64(at), int64(kept.steps[last])) })
	for i := range count {
		operand := c.operand(1 + i)
		index := c.stretch(&operand, chosen.shape())
		walk := view{rank: shape.rank, dims: shape.dims, offset: index.offset}
		copy(walk.steps[first:], index.steps[:index.rank])
		length, step := o.dims[first+i], o.steps[first+i]
		walk.lines(func(at, k int) {
			c.work(lineFuel)
			c.addPlaces(places.data[k*n:(k+1)*n], line{index.data, at, walk.steps[last], n}, length, step)
		})
	}
	return places
}

// addPlaces adds to each place where its index lies along an axis.
func (c *Call) addPlaces(places []Word, indices line, length, step int) {
	data, at := indices.data, indices.at
	for j := range places {
		index := data[at]
		if at += indices.step; index >= Word(length) {
			index = Word(c.positionFromEnd(int(index), length))
		}
		places[j] += Word(step) * index
	}
}

func arrayPick(c *Call) {
	source := c.object(0)
	if o := c.pickRows(source); o != nil {
		c.returnObject(o)
		return
	}
	if source.rank == 2 && c.site.Result.Rank == 1 && len(c.site.Args) == 3 && c.object(1).sameShape(&c.object(2).view) {
		o := c.allocate(c.site.Result, c.object(1).size())
		if c.work(len(o.data)); source.readPairs(o.data, c.flat(c.object(1)), c.flat(c.object(2))) {
			c.returnObject(o)
			return
		}
	}
	o := c.places(len(c.site.Args) - 1)
	for i, at := range o.data {
		o.data[i] = source.data[at]
	}
	c.returnObject(o)
}

// readPairs reads a matrix at two vectors of indices, unless one is negative or out of range.
func (v *view) readPairs(dst, rows, cols []Word) bool {
	rows, cols = rows[:len(dst)], cols[:len(dst)]
	data, height, width, offset, down, across := v.data, Word(v.dims[0]), Word(v.dims[1]), v.offset, v.steps[0], v.steps[1]
	for i, row := range rows {
		if row >= height || cols[i] >= width {
			return false
		}
		dst[i] = data[offset+int(row)*down+int(cols[i])*across]
	}
	return true
}

// pickRows serves d[rows], d[:, cols] and d[np.ix_(rows, cols)] a row at a time, and gives nil for the rest.
func (c *Call) pickRows(source *object) *object {
	if source.rank != 2 || c.site.Result.Rank != 2 {
		return nil
	}
	switch first := c.object(1); {
	case len(c.site.Args) == 2 && c.site.Text == "0":
		return c.submatrix(source, first, nil)
	case len(c.site.Args) == 2:
		return c.submatrix(source, nil, first)
	case first.rank == 2 && first.dims[1] == 1 && (c.object(2).rank == 1 || c.object(2).dims[0] == 1):
		return c.submatrix(source, first, c.object(2))
	}
	return nil
}

func arrayPut(c *Call) {
	o, last := c.mutable(0), len(c.site.Args)-1
	c.scatter(o, c.places(last-1), last)
}

// scatter writes parameter i to places in o's data.
func (c *Call) scatter(o, places *object, i int) {
	source := c.source(i, &places.view, o)
	n, step := places.dims[places.rank-1], source.steps[places.rank-1]
	c.work(len(places.data))
	places.lines(func(start, k int) {
		from := source.lineStart(k)
		for _, at := range places.data[start : start+n] {
			o.data[at] = source.data[from]
			from += step
		}
	})
}

// mask reads parameter 1, which must have the shape of parameter 0.
func (c *Call) mask() []Word {
	o, mask := c.object(0), c.object(1)
	if !o.sameShape(&mask.view) {
		c.Failf("a mask of shape %s does not fit an array of shape %s", tupleText(mask.shape()), tupleText(o.shape()))
	}
	return c.flat(mask)
}

// selectsAll finds the mask of a test that the caller has already made, as when a program keeps the bins that fit.
func selectsAll(mask []kernel.Word) bool {
	n := len(mask)
	return n > 0 && mask[0]&mask[n/2]&mask[n-1] != 0 && kernel.SumI(mask) == int64(n)
}

func arrayCompress(c *Call) {
	mask, items := c.mask(), c.flat(c.object(0))
	o := c.allocate(c.site.Result, len(items))
	c.sweep(len(items))
	if selectsAll(mask) {
		copy(o.data, items)
	} else {
		o.resize(kernel.Compress(o.data, items, mask))
	}
	c.returnObject(o)
}

func arrayPutMask(c *Call) {
	o, mask := c.mutable(0), c.mask()
	c.sweep(len(mask))
	if !c.isObject(2) && o.dense() && c.object(1).root() != o.root() {
		kernel.SelectSV(o.words(), mask, c.word(2), o.words())
		return
	}
	if c.isObject(2) && o.rank == 1 && o.dense() && selectsAll(mask) {
		if from := c.object(2); from.rank == 1 && from.dense() && from.dims[0] == len(mask) {
			c.sweep(len(mask))
			copy(o.words(), from.words())
			return
		}
	}
	places := c.allocate(nil, len(mask))
	n, step := o.dims[o.rank-1], o.steps[o.rank-1]
	o.lines(func(at, k int) { kernel.Iota(places.data[k*n:(k+1)*n], int64(at), int64(step)) })
	c.work(len(mask))
	places.resize(kernel.Compress(places.data, places.data, mask))
	c.scatter(o, places, 2)
}

func arrayNonzero(c *Call) {
	mask := c.flat(c.object(0))
	o := c.allocate(c.site.Result, len(mask))
	c.sweep(2 * len(mask))
	kernel.Iota(o.data, 0, 1)
	o.resize(kernel.Compress(o.data, o.data, mask))
	c.returnObject(o)
}

func arrayDelete(c *Call) {
	items := c.flat(c.object(0))
	at := c.position(c.int(1), len(items))
	c.returnObject(c.joined(c.site.Result, items[:at], items[at+1:]))
}

func arrayExcept(c *Call) {
	items, unwanted := c.flat(c.object(0)), c.word(1)
	o, n := c.allocate(c.site.Result, len(items)), 0
	c.sweep(len(items))
	for at := kernel.Index(items, unwanted); at >= 0; at = kernel.Index(items, unwanted) {
		c.work(lineFuel)
		n += copy(o.data[n:], items[:at])
		items = items[at+1:]
	}
	o.resize(n + copy(o.data[n:], items))
	c.returnObject(o)
}
