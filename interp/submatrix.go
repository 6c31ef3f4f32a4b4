package interp

import "geak/interp/kernel"

var firstIndices = [narrow]Word{0, 1, 2}

// submatrix copies some rows and columns of a matrix; nil means all.
func (c *Call) submatrix(source, rows, cols *object) *object {
	starts, width := c.rowStarts(source, rows), source.dims[1]
	var indices []Word
	if cols != nil {
		indices, width = c.flat(cols), cols.size()
	} else if width <= narrow {
		indices = firstIndices[:width]
	}
	o := c.newArray(len(starts), width)
	switch {
	case len(o.data) == 0: // the indices must still be valid
		c.work(len(indices))
		for _, index := range indices {
			c.position(int(index), source.dims[1])
		}
	case indices == nil || !c.gatherRows(o.data, source, starts, indices):
		for k, start := range starts {
			var l line
			c.work(lineFuel)
			if l.along(&source.view, int(start), 1); indices != nil {
				c.gather(o.data[k*width:(k+1)*width], &l, indices)
			} else {
				c.readLine(o.data[k*width:(k+1)*width], l.data, l.at, l.step)
			}
		}
	}
	return o
}

// rowStarts gives where some rows of a matrix start in its data; nil means all.
func (c *Call) rowStarts(source, rows *object) []Word {
	if rows == nil {
		starts := c.scratch(source.dims[0])
		kernel.Iota(starts, int64(source.offset), int64(source.steps[0]))
		return starts
	}
	indices, starts := c.flat(rows), c.scratch(rows.size())
	c.work(len(starts))
	for k, index := range indices {
		starts[k] = Word(source.offset + source.steps[0]*c.position(int(index), source.dims[0]))
	}
	return starts
}

// gatherRows is the fast way to read rows at indices. It declines gaps, and what is out of range or negative.
func (c *Call) gatherRows(dst []Word, source *object, starts, indices []Word) bool {
	c.chargeMisses(len(dst), source.dims[1])
	return source.steps[1] == 1 && kernel.GatherRows(dst, source.data, starts, indices, source.dims[1])
}

// arraySubmatrixReduce reduces rows as it reads them, and folds columns a few rows at a time, which then are still
// in the first-level cache.
func arraySubmatrixReduce(c *Call) {
	const strip = 12
	source, axis := c.object(0), c.axis(c.int(3), 2)
	starts, indices := c.rowStarts(source, c.object(1)), c.flat(c.object(2))
	height, width := len(starts), len(indices)
	// One column is summed as a vector is.
	if height == 0 || width < 2 || source.steps[1] != 1 || !kernel.Within(indices, source.dims[1]) {
		c.returnObject(c.reduceAlong(c.submatrix(source, c.object(1), c.object(2)).view, axis))
		return
	}
	o := c.allocate(c.site.Result, []int{width, height}[axis])
	c.work(2*lineFuel + height*(2+width/4))
	if axis == 1 {
		c.chargeMisses(height*width, source.dims[1])
		m, room := kernel.Submatrix{Data: source.data, Starts: starts, Indices: indices, Width: source.dims[1]}, c.scratch(width)
		switch c.site.Text {
		case "add.f":
			m.SumRows(o.data, room)
		case "min.f":
			m.MinRows(o.data, room)
		default:
			m.MaxRows(o.data, room)
		}
		c.returnObject(o)
		return
	}
	room := c.scratch(min(strip, height) * width)
	for done := 0; done < height; done += strip {
		some := starts[done:min(done+strip, height)]
		c.gatherRows(room[:len(some)*width], source, some, indices)
		for k := range some {
			if row := room[k*width : (k+1)*width]; done+k == 0 {
				copy(o.data, row)
			} else {
				c.site.Kernel.VV(o.data, o.data, row)
			}
		}
	}
	c.returnObject(o)
}
