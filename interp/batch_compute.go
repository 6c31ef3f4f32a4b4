package interp

import (
	"math"

	"geak/interp/kernel"
)

// The operations of a batch that compute on numbers.

func mapLanes(b *batchRun, s *laneStep, dst []Word) lane {
	x := b.arg(s, 0)
	if x.vector == nil {
		return lane{value: s.kernel.One(x.value)}
	}
	s.kernel.Map(dst, x.vector)
	return lane{vector: dst}
}

func binaryLanes(b *batchRun, s *laneStep, dst []Word) lane {
	x, y := b.arg(s, 0), b.arg(s, 1)
	if x.vector == nil && y.vector == nil {
		return lane{value: s.kernel.Two(x.value, y.value)}
	}
	zipLanes(s.kernel, dst, x, y)
	return lane{vector: dst}
}

func chooseLanes(b *batchRun, s *laneStep, dst []Word) lane {
	mask := b.arg(s, 0)
	if mask.vector == nil {
		return *b.arg(s, 1+int(boolWord(mask.value == 0)))
	}
	selectLanes(dst, mask, b.arg(s, 1), b.arg(s, 2))
	return lane{vector: dst}
}

func bothLanes(b *batchRun, s *laneStep, dst []Word) lane {
	x, y := b.arg(s, 0), b.arg(s, 1)
	if y.vector == nil {
		x, y = y, x
	}
	switch {
	case x.vector != nil:
		kernel.SelectVS(dst, x.vector, y.vector, 0)
		return lane{vector: dst}
	case x.value == 0:
		return *x
	}
	return *y
}

func stopLanes(b *batchRun, s *laneStep, _ []Word) lane {
	b.stopAt(b.arg(s, 0), 1)
	return lane{}
}

func checkLanes(b *batchRun, s *laneStep, dst []Word) lane {
	ok := b.arg(s, 0)
	switch {
	case ok.vector == nil && ok.value == 0:
		b.faultAll(s)
	case ok.vector != nil && kernel.Index(ok.vector[:b.n], 0) >= 0:
		selectLanes(dst, &b.slots[s.Mask], ok, &lane{value: 1})
		b.stopAt(&lane{vector: dst}, 0)
	}
	return lane{}
}

// bounds gives the least and the greatest of a lane's ints.
func (b *batchRun) bounds(l *lane) (low, high int64) {
	switch {
	case l.vector == nil:
		return int64(l.value), int64(l.value)
	case l.ramp():
		return int64(l.vector[0]), int64(l.vector[b.n-1])
	}
	return kernel.MinMaxI(l.vector[:b.n])
}

// small reports whether a lane's ints fit 32 bits, so that no sum or product of two overflows.
func (b *batchRun) small(l *lane) bool {
	low, high := b.bounds(l)
	return low >= math.MinInt32 && high <= math.MaxInt32
}

func exactLanes(b *batchRun, s *laneStep, dst []Word) lane {
	x, y := b.arg(s, 0), b.arg(s, 1)
	if !b.small(x) || !b.small(y) {
		for i := range dst {
			if left, right := int64(x.at(i)), int64(y.at(i)); left != int64(int32(left)) || right != int64(int32(right)) {
				b.fault(s, i)
			}
		}
	} else if x.ramp() && y.vector == nil && s.Op != "mul.i" || y.ramp() && x.vector == nil && s.Op == "add.i" {
		return b.ramp(s.kernel.Two(x.at(0), y.at(0)), dst)
	}
	return binaryLanes(b, s, dst)
}

func divideLanes(b *batchRun, s *laneStep, dst []Word) lane {
	x, y := b.arg(s, 0), b.arg(s, 1)
	if low, _ := b.bounds(y); low <= 0 {
		for i := range dst {
			if int64(y.at(i)) <= 0 {
				b.fault(s, i)
			}
		}
		return binaryLanes(b, s, dst)
	}
	if s.Op != "mod.i" || x.vector == nil || y.vector != nil {
		return binaryLanes(b, s, dst)
	}
	// Positions on a tour wrap round at most once, which needs no division.
	n := int64(y.value)
	switch low, high := b.bounds(x); {
	case low >= 0 && high < n:
		return *x
	case low < -n || high-n >= n:
		b.work(2 * len(dst))
		return binaryLanes(b, s, dst)
	}
	for i, w := range x.vector[:len(dst)] {
		above := int64(w) - n
		dst[i] = Word(above + n&(above>>63) + n&(int64(w)>>63))
	}
	return lane{vector: dst}
}

func smallLanes(b *batchRun, s *laneStep, _ []Word) lane {
	if total := int64(b.arg(s, 1).value); !b.small(b.arg(s, 0)) || total > 1<<62 || total < -1<<62 {
		b.n = 0
	}
	return lane{}
}

func naturalLanes(b *batchRun, s *laneStep, _ []Word) lane {
	if int64(b.arg(s, 0).at(0)) < 0 {
		b.n = 0
	}
	return lane{}
}
