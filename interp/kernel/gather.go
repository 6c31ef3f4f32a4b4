package kernel

import (
	"math"
	"slices"
	"unsafe"
)

// Each function here reports false if an index is outside its source; what else it gives is then
// unspecified.

// Gather sets dst[i] to src[idx[i]]. dst may be idx, but not src.
func Gather(dst, src, idx []Word) bool {
	idx = fit(idx, len(dst))
	done := 0
	if vectorised(len(dst)) {
		done = len(dst) &^ 3
		if !gatherAVX2(&dst[0], unsafe.SliceData(src), len(src), &idx[0], done) {
			return false
		}
	}
	for i := done; i < len(dst); i++ {
		k := idx[i]
		if k >= Word(len(src)) {
			return false
		}
		dst[i] = src[k]
	}
	return true
}

// GatherStrided sets dst[i] to src[idx[i]*stride], for indices from 0 to limit-1.
func GatherStrided(dst, src, idx []Word, stride, limit int) bool {
	for i, k := range fit(idx, len(dst)) {
		if k >= Word(limit) {
			return false
		}
		dst[i] = src[int(k)*stride]
	}
	return true
}

// GatherSumF gives the same bits as Gather followed by SumF.
func GatherSumF(src, idx []Word) (float64, bool) {
	if len(idx) < accumulators {
		return GatherRunningSumF(0, src, idx, -1)
	}
	valid := true
	if useAVX2 {
		sum := pairwise(0, len(idx), func(lo, hi int) float64 {
			sum, ok := gatherSumAVX2(unsafe.SliceData(src), len(src), &idx[lo], hi-lo)
			valid = valid && ok
			return sum
		})
		return sum, valid
	}
	var terms [blockSize]Word
	sum := pairwise(0, len(idx), func(lo, hi int) float64 {
		valid = valid && Gather(terms[:hi-lo], src, idx[lo:])
		return sumBlock(Floats(terms[:hi-lo]))
	})
	return sum, valid
}

// GatherMinF gives the same as Gather followed by MinF.
func GatherMinF(src, idx []Word) (float64, bool) { return gatherExtreme(src, idx, least) }

// GatherMaxF gives the same as Gather followed by MaxF.
func GatherMaxF(src, idx []Word) (float64, bool) { return gatherExtreme(src, idx, greatest) }

func gatherExtreme(src, idx []Word, d direction) (best float64, ok bool) {
	if vectorised(len(idx)) {
		if d == greatest {
			best, ok = gatherMaxAVX2(unsafe.SliceData(src), len(src), &idx[0], len(idx))
		} else {
			best, ok = gatherMinAVX2(unsafe.SliceData(src), len(src), &idx[0], len(idx))
		}
		if ok && best == 0 { // the first zero gives the sign
			best = floatOf(src[idx[slices.IndexFunc(idx, func(k Word) bool { return src[k]<<1 == 0 })]])
		}
		return best, ok
	}
	best = extreme(nil, d)
	for _, k := range idx {
		if k >= Word(len(src)) {
			return 0, false
		}
		if x := floatOf(src[k]); d.beats(x, best) || math.IsNaN(x) {
			best = x
		}
	}
	return best, true
}

// GatherRunningSumF adds src[idx[i]] to acc from left to right, but for indices equal to skip.
// Those too must be within src.
func GatherRunningSumF(acc float64, src, idx []Word, skip int64) (float64, bool) {
	floats := Floats(src)
	for _, k := range idx {
		if k >= Word(len(floats)) {
			return 0, false
		}
		if k != Word(skip) { // one mispredicted branch costs less than masking every term
			acc += floats[k]
		}
	}
	return acc, true
}
