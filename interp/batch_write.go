package interp

import (
	"geak/interp/kernel"
)

// The operations that end a batch, by updating the loop's variables and objects. None of them can fail.

// maskOf gives a mask as the kernels take it, nil for all iterations, and reports whether it has any.
func (b *batchRun) maskOf(l *lane) (mask []Word, some bool) {
	if l.vector == nil {
		return nil, l.value != 0
	}
	return l.vector[:b.n], true
}

func sumFloatLanes(b *batchRun, s *laneStep, dst []Word) lane {
	total := b.variable(s, 0)
	if len(s.Args) == 3 {
		if mask, some := b.maskOf(b.arg(s, 2)); some {
			*total = floatWord(kernel.RunningSumF(float(*total), b.arg(s, 1).spread(dst), mask))
		}
		return lane{}
	}
	sum := float(*total)
	for i := range dst {
		for k := 1; k < len(s.Args); k += 2 {
			if b.arg(s, k+1).at(i) != 0 {
				sum += float(b.arg(s, k).at(i))
			}
		}
	}
	*total = floatWord(sum)
	return lane{}
}

func sumIntLanes(b *batchRun, s *laneStep, dst []Word) lane {
	for k := 1; k < len(s.Args); k += 2 {
		selectLanes(dst, b.arg(s, k+1), b.arg(s, k), &lane{})
		*b.variable(s, 0) += Word(kernel.SumI(dst))
	}
	return lane{}
}

// gatherSumLanes is a whole batch by itself, so it can still decline.
func gatherSumLanes(b *batchRun, s *laneStep, dst []Word) lane {
	total, matrix, row, columns, skipped := b.variable(s, 0), b.arg(s, 1).value, b.arg(s, 2), b.arg(s, 3), &lane{value: none}
	if len(s.Args) > 4 {
		skipped = b.arg(s, 4)
	}
	if matrix != none && row.vector == nil && skipped.vector == nil {
		if o := b.objects[matrix]; row.value < Word(o.dims[0]) && o.steps[1] == 1 && o.dims[1] > 0 {
			line := o.data[o.offset+int(row.value)*o.steps[0]:][:o.dims[1]]
			if sum, ok := kernel.GatherRunningSumF(float(*total), line, columns.spread(dst), int64(skipped.value)); ok {
				*total = floatWord(sum)
				return lane{}
			}
		}
	}
	b.n = 0
	return lane{}
}

// take gives each variable of s, from its second operand on, its value in iteration i.
func (b *batchRun) take(s *laneStep, i int) {
	for k := 1; i >= 0 && k < len(s.Args); k += 2 {
		*b.variable(s, k) = b.arg(s, k+1).at(i)
	}
}

func bestLanes(b *batchRun, s *laneStep, dst []Word) lane {
	mask, some := b.maskOf(b.arg(s, 0))
	if !some {
		return lane{}
	}
	bound, values := *b.variable(s, 1), b.arg(s, 2).spread(dst)
	switch s.Text {
	case "lt.f":
		b.take(s, kernel.BestBelowF(values, mask, float(bound)))
	case "gt.f":
		b.take(s, kernel.BestAboveF(values, mask, float(bound)))
	default:
		best, least := -1, s.Text == "lt.i"
		for i, value := range values {
			if value != bound && int64(value) < int64(bound) == least && (mask == nil || mask[i] != 0) {
				best, bound = i, value
			}
		}
		b.take(s, best)
	}
	return lane{}
}

func lastLanes(b *batchRun, s *laneStep, _ []Word) lane {
	last := b.n - 1
	for last >= 0 && b.arg(s, 0).at(last) == 0 {
		last--
	}
	b.take(s, last)
	return lane{}
}

// target gives the object that s changes and the mask of the iterations that do, or nil if there are none.
func (b *batchRun) target(s *laneStep) (o *object, mask []Word) {
	mask, some := b.maskOf(&b.slots[s.Mask])
	if !some || mask != nil && kernel.Index(mask, 1) < 0 {
		return nil, nil
	}
	o = b.subject(s)
	b.touch(o)
	return o, mask
}

func storeLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o, mask := b.target(s)
	if o == nil {
		return lane{}
	}
	value := b.arg(s, len(s.Args)-1)
	var l line
	indices, varying, _ := b.lineOf(&l, s, o)
	switch {
	case varying != 1 || !b.within(indices, l.length):
		b.work(2 * len(dst))
		for i := range dst {
			if at, _ := b.place(s, o, i); mask == nil || mask[i] != 0 {
				o.data[at] = value.at(i)
			}
		}
	case indices.ramp() && l.step == 1:
		row := l.data[l.at+int(indices.vector[0]):][:len(dst)]
		if mask == nil {
			value.copyTo(row)
		} else {
			kernel.Select(row, mask, value.spread(dst), row)
		}
	default:
		places := indices.vector[:len(dst)]
		for i, w := range value.spread(dst) {
			if mask == nil || mask[i] != 0 {
				l.data[l.at+int(places[i])*l.step] = w
			}
		}
	}
	return lane{}
}

func addAtLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o := b.subject(s)
	if o == nil {
		return lane{}
	}
	o.mark = 0
	floats := kernel.Floats(o.data)
	if places := b.arg(s, 1); len(s.Args) == 4 {
		mask, some := b.maskOf(b.arg(s, 3))
		switch terms := b.arg(s, 2).spread(dst); {
		case !some || mask != nil && kernel.Index(mask, 1) < 0:
		case places.vector == nil:
			floats[places.value] = kernel.RunningSumF(floats[places.value], terms, mask)
		default:
			for i, at := range places.vector[:len(terms)] {
				if mask == nil || mask[i] != 0 {
					floats[at] += float(terms[i])
				}
			}
		}
		return lane{}
	}
	first, second := [3]lane{*b.arg(s, 1), *b.arg(s, 2), *b.arg(s, 3)}, [3]lane{*b.arg(s, 4), *b.arg(s, 5), *b.arg(s, 6)}
	for i := range dst {
		if first[2].at(i) != 0 {
			floats[first[0].at(i)] += float(first[1].at(i))
		}
		if second[2].at(i) != 0 {
			floats[second[0].at(i)] += float(second[1].at(i))
		}
	}
	return lane{}
}

func appendLanes(b *batchRun, s *laneStep, dst []Word) lane {
	if o, mask := b.target(s); o != nil {
		b.appendAll(o, b.arg(s, 1), mask, dst)
	}
	return lane{}
}

func (b *batchRun) appendAll(o *object, items *lane, mask, room []Word) {
	n := len(o.data)
	b.ensure(o, n+b.n)
	if end := o.data[n : n+b.n]; mask == nil {
		items.copyTo(end)
		o.resize(n + b.n)
	} else {
		o.resize(n + kernel.Compress(end, items.spread(room), mask))
	}
}

func insertLanes(b *batchRun, s *laneStep, dst []Word) lane {
	o, mask := b.target(s)
	if o == nil {
		return lane{}
	}
	keys := b.arg(s, 1).spread(dst)
	if len(o.data) == 0 && ascending(keys) {
		o.index = nil
		if b.appendAll(o, b.arg(s, 1), mask, dst); o.values != nil {
			b.appendAll(o.values, b.arg(s, 2), mask, dst)
		}
		return lane{}
	}
	for i, key := range keys {
		switch {
		case mask != nil && mask[i] == 0:
		case o.values != nil:
			b.put(o, key, b.arg(s, 2).at(i))
		default:
			b.addToSet(o, key)
		}
	}
	return lane{}
}

func ascending(keys []Word) bool {
	for i := 1; i < len(keys); i++ {
		if int64(keys[i]) <= int64(keys[i-1]) {
			return false
		}
	}
	return true
}
