package kernel

import (
	"math"
	"slices"
)

// A direction says which extreme is sought.
type direction bool

const least, greatest direction = false, true

// beats reports whether x is strictly further than y in that direction.
func (d direction) beats(x, y float64) bool {
	if d == greatest {
		return x > y
	}
	return x < y
}

// MinF returns the least float, NaN if there is one, or +Inf if a is empty.
func MinF(a []Word) float64 { return extreme(a, least) }

// MaxF returns the greatest float, NaN if there is one, or -Inf if a is empty.
func MaxF(a []Word) float64 { return extreme(a, greatest) }

// extreme gives a zero the sign of the first zero in a.
func extreme(a []Word, d direction) float64 {
	switch {
	case len(a) == 0:
		return pick(d == least, math.Inf(1), math.Inf(-1))
	case !vectorised(len(a)):
		return floatOf(a[argExtreme(a, d)])
	}
	x := vectorExtreme(a, d)
	if x == 0 {
		return floatOf(a[indexFloat(a, 0)])
	}
	return x
}

func vectorExtreme(a []Word, d direction) float64 {
	if d == greatest {
		return plainMaxAVX2(&a[0], len(a))
	}
	return plainMinAVX2(&a[0], len(a))
}

// ArgMinF returns the index of the first NaN, else of the first least float, or -1 if a is empty.
func ArgMinF(a []Word) int { return argExtreme(a, least) }

// ArgMaxF returns the index of the first NaN, else of the first greatest float, or -1 if a is empty.
func ArgMaxF(a []Word) int { return argExtreme(a, greatest) }

func argExtreme(a []Word, d direction) int {
	if len(a) == 0 {
		return -1
	}
	if vectorised(len(a)) {
		if x := vectorExtreme(a, d); !math.IsNaN(x) {
			return indexFloat(a, x)
		}
	}
	index, best := 0, floatOf(a[0])
	for i, x := range Floats(a) {
		if math.IsNaN(x) {
			return i
		}
		if d.beats(x, best) {
			index, best = i, x
		}
	}
	return index
}

// MinMaxI returns the least and the greatest integer, or MaxInt64 and MinInt64 if a is empty.
func MinMaxI(a []Word) (lo, hi int64) {
	if vectorised(len(a)) {
		return intRangeAVX2(&a[0], len(a))
	}
	lo, hi = math.MaxInt64, math.MinInt64
	for _, x := range Ints(a) {
		lo, hi = min(lo, x), max(hi, x)
	}
	return lo, hi
}

// ArgMinI returns the index of the first least integer, or -1 if a is empty.
func ArgMinI(a []Word) int {
	lo, _ := MinMaxI(a)
	return Index(a, Word(lo))
}

// ArgMaxI returns the index of the first greatest integer, or -1 if a is empty.
func ArgMaxI(a []Word) int {
	_, hi := MinMaxI(a)
	return Index(a, Word(hi))
}

// BestBelowF returns the index of the first least float among those strictly below bound whose
// mask is set, or -1. A nil mask takes all. NaN is never below anything.
func BestBelowF(a, mask []Word, bound float64) int { return bestBeyond(a, mask, bound, least) }

// BestAboveF is the mirror image of [BestBelowF].
func BestAboveF(a, mask []Word, bound float64) int { return bestBeyond(a, mask, bound, greatest) }

func bestBeyond(a, mask []Word, bound float64, d direction) int {
	if mask != nil {
		mask = fit(mask, len(a))
	}
	index := -1
	if !vectorised(len(a)) {
		for i, x := range Floats(a) {
			if d.beats(x, bound) && (mask == nil || mask[i] != 0) {
				index, bound = i, x
			}
		}
		return index
	}
	best := vectorBest(a, mask, bound, d)
	if !d.beats(best, bound) {
		return -1
	}
	for {
		index += 1 + indexFloat(a[index+1:], best)
		if mask == nil || mask[index] != 0 {
			return index
		}
	}
}

func vectorBest(a, mask []Word, bound float64, d direction) float64 {
	switch {
	case mask == nil && d == least:
		return bestMinAVX2(&a[0], len(a), bound)
	case mask == nil:
		return bestMaxAVX2(&a[0], len(a), bound)
	case d == least:
		return bestMinMaskedAVX2(&a[0], &mask[0], len(a), bound)
	}
	return bestMaxMaskedAVX2(&a[0], &mask[0], len(a), bound)
}

// Index returns the index of the first word equal to w, or -1.
func Index(a []Word, w Word) int {
	if vectorised(len(a)) {
		return indexWordAVX2(&a[0], len(a), w)
	}
	return slices.Index(a, w)
}

func indexFloat(a []Word, x float64) int {
	if vectorised(len(a)) {
		return indexFloatAVX2(&a[0], len(a), bitsOf(x))
	}
	return slices.Index(Floats(a), x)
}

// FirstBelow returns the index of the first float strictly below bound, or len(x).
func FirstBelow(x []float64, bound float64) int {
	var i int
	if vectorised(len(x)) {
		i = indexBelowAVX2(&FromFloats(x)[0], len(x), bitsOf(bound))
	} else {
		i = slices.IndexFunc(x, func(y float64) bool { return y < bound })
	}
	return int(min(uint(i), uint(len(x))))
}
