package interp

import (
	"geak/interp/kernel"
	"geak/lang/types"
)

// The operations of a batch that read objects. The object is the same in all iterations, but may be None
// if none of them reaches the operation.

func (b *batchRun) subject(s *laneStep) *object {
	if w := b.arg(s, 0).value; w != none {
		return b.objects[w]
	}
	return nil
}

// lineOf gives the line of o that an access runs along, with its indices, if only one axis varies.
// With no such axis the indices are nil. It fails if a fixed index is out of range.
func (b *batchRun) lineOf(l *line, s *laneStep, o *object) (indices *lane, varying int, ok bool) {
	l.data, l.at = o.data, o.offset
	for axis := range o.rank {
		index, n := b.arg(s, axis+1), o.dims[axis]
		if index.vector != nil {
			l.step, l.length, indices = o.steps[axis], n, index
			varying++
		} else if i := int(index.value); i >= -n && i < n {
			l.at += (i + n&(i>>63)) * o.steps[axis]
		} else {
			return nil, 0, false
		}
	}
	return indices, varying, true
}

// place finds the element of iteration i in o's data.
func (b *batchRun) place(s *laneStep, o *object, i int) (at int, ok bool) {
	at = o.offset
	for axis := range o.rank {
		index, n := int(b.arg(s, axis+1).at(i)), o.dims[axis]
		if index < -n || index >= n {
			return 0, false
		}
		at += (index + n&(index>>63)) * o.steps[axis]
	}
	return at, true
}

// within reports whether all of a lane's ints are indices of a line that need no wrapping.
func (b *batchRun) within(indices *lane, length int) bool {
	low, high := b.bounds(indices)
	return low >= 0 && high < int64(length)
}

func loadLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o := b.subject(s)
	if o == nil {
		return b.faultAll(s)
	}
	var l line
	indices, varying, ok := b.lineOf(&l, s, o)
	switch {
	case !ok:
		return b.faultAll(s)
	case varying == 0:
		return lane{value: l.data[l.at]}
	case varying > 1:
		if o.rank == 2 && o.readPairs(dst, b.arg(s, 1).vector, b.arg(s, 2).vector) {
			return lane{vector: dst}
		}
	case indices.ramp() && b.within(indices, l.length):
		first := l.at + int(indices.vector[0])*l.step
		if l.step == 1 && s.Text != CopiedLoad {
			return lane{vector: l.data[first : first+len(dst)]}
		}
		b.readLine(dst, l.data, first, l.step)
		return lane{vector: dst}
	case l.tryGather(dst, indices.vector):
		return lane{vector: dst}
	}
	b.work(2 * len(dst))
	for i := range dst {
		if at, ok := b.place(s, o, i); ok {
			dst[i] = o.data[at]
		} else {
			dst[i] = 0
			b.fault(s, i)
		}
	}
	return lane{vector: dst}
}

func inRangeLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o := b.subject(s)
	if o == nil || o.frozen {
		return b.faultAll(s)
	}
	inside := true
	for axis := 1; axis < len(s.Args); axis++ {
		inside = inside && b.within(b.arg(s, axis), o.dims[axis-1])
	}
	for i := 0; !inside && i < len(dst); i++ {
		if _, ok := b.place(s, o, i); !ok {
			b.fault(s, i)
		}
	}
	return lane{}
}

func placeLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o := b.subject(s)
	if o == nil || o.frozen {
		return b.faultAll(s)
	}
	at, inside := lane{value: Word(o.offset)}, true
	for axis := 0; axis < o.rank && inside; axis++ {
		index, step := b.arg(s, axis+1), Word(o.steps[axis])
		if inside = b.within(index, o.dims[axis]); index.vector == nil && at.vector == nil {
			at.value += index.value * step
		} else if axis == 0 && step == 1 && at.value == 0 && o.rank == 1 {
			at = lane{vector: index.vector}
		} else {
			for i, base := range at.spread(dst) {
				dst[i] = base + index.at(i)*step
			}
			at = lane{vector: dst}
		}
	}
	if inside {
		return at
	}
	for i := range dst {
		place, ok := b.place(s, o, i)
		if dst[i] = Word(place); !ok {
			b.fault(s, i)
		}
	}
	return lane{vector: dst}
}

func lengthLanes(b *batchRun, s *laneStep, _ []Word) lane {
	if o := b.subject(s); o != nil {
		return lane{value: Word(o.dims[s.N])}
	}
	return b.faultAll(s)
}

// each gives f of the keys, of which one value needs one call. A result of None is a fault.
func (b *batchRun) each(s *laneStep, keys *lane, dst []Word, f func(key Word) (Word, bool)) lane {
	if keys.vector == nil {
		if value, ok := f(keys.value); ok {
			return lane{value: value}
		}
		return b.faultAll(s)
	}
	for i := range dst {
		if i >= b.n { // a fault lowers n
			break
		}
		var ok bool
		if dst[i], ok = f(keys.vector[i]); !ok {
			b.fault(s, i)
		}
	}
	return lane{vector: dst}
}

func containsLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o := b.subject(s)
	if o == nil {
		return b.faultAll(s)
	}
	if bitmap := b.indexSet(o, types.Int); bitmap != nil {
		return b.members(bitmap.data, b.arg(s, 1), dst)
	}
	return b.each(s, b.arg(s, 1), dst, func(key Word) (Word, bool) {
		_, found := b.locate(o.data, types.Int, key)
		return boolWord(found), true
	})
}

func (b *batchRun) members(bitmap []Word, keys *lane, dst []Word) lane {
	if keys.vector == nil {
		return lane{value: hasBit(bitmap, keys.value)}
	}
	for i, key := range keys.vector[:len(dst)] {
		dst[i] = hasBit(bitmap, key)
	}
	return lane{vector: dst}
}

func lookUpLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o := b.subject(s)
	if o == nil {
		return b.faultAll(s)
	}
	placeOnly := s.Op == "dict.find"
	return b.each(s, b.arg(s, 1), dst, func(key Word) (Word, bool) {
		at := b.find(o, key)
		if placeOnly || at < 0 {
			return Word(at), placeOnly
		}
		return o.values.data[at], true
	})
}

// findLanes searches a vector for many ints, through a table of first places if they are small.
func findLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o, keys := b.subject(s), b.arg(s, 1)
	if o == nil {
		return b.faultAll(s)
	}
	items := b.flat(o)
	const tabulated = 4 * batchWidth
	if keys.vector == nil || len(items) <= 8 || !b.within(keys, tabulated) {
		return b.each(s, keys, dst, func(key Word) (Word, bool) {
			b.sweep(len(items))
			return Word(kernel.Index(items, key)), true
		})
	}
	_, high := b.bounds(keys)
	table := b.scratch(int(high) + 1)
	kernel.Fill(table, ^Word(0))
	b.work(len(items))
	for i := len(items) - 1; i >= 0; i-- {
		if items[i] < Word(len(table)) {
			table[items[i]] = Word(i)
		}
	}
	kernel.Gather(dst, table, keys.vector)
	return lane{vector: dst}
}

func recallLanes(b *batchRun, s *laneStep, dst []Word) lane {
	t, results := &b.caches[s.Cache], len(b.code.Caches[s.Cache].Regs)
	var keys [2]lane
	for i := range s.Args {
		keys[i] = *b.arg(s, i)
	}
	if keys[0].vector == nil && keys[1].vector == nil {
		if entry := t.entry(keys[0].value, keys[1].value, results); entry != nil && entry[0] == t.epoch {
			return lane{value: entry[1+s.N]}
		}
		return b.faultAll(s)
	}
	if keys[1].vector == nil && t.cols == 1 && keys[1].value == 0 && t.recallAll(dst, keys[0].vector, results, s.N) {
		return lane{vector: dst}
	}
	for i := range dst {
		if i >= b.n { // a fault lowers n
			break
		}
		if entry := t.entry(keys[0].at(i), keys[1].at(i), results); entry != nil && entry[0] == t.epoch {
			dst[i] = entry[1+s.N]
		} else {
			dst[i] = 0
			b.fault(s, i)
		}
	}
	return lane{vector: dst}
}
