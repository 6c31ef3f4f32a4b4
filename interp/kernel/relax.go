package kernel

import (
	"math"
	"unsafe"
)

// Relax is the inner step of Prim's algorithm. Wherever src[idx[i]] + (extra[i] + base) is less
// than keys[i], it becomes that key and parents[i] becomes parent. No key may be NaN. Relax returns
// the index of the first least key, or false if an index is outside src.
func Relax(keys, parents, src, idx, extra []Word, base float64, parent Word) (least int, ok bool) {
	parents, idx, extra = fit(parents, len(keys)), fit(idx, len(keys)), fit(extra, len(keys))
	if vectorised(len(keys)) {
		key, ok := relaxAVX2(&keys[0], &parents[0], &extra[0], base, parent, unsafe.SliceData(src), len(src), &idx[0], len(keys))
		return indexFloatAVX2(&keys[0], len(keys), bitsOf(key)), ok
	}
	leastKey := math.Inf(1)
	for i, k := range idx {
		if k >= Word(len(src)) {
			return 0, false
		}
		if key := floatOf(src[k]) + (floatOf(extra[i]) + base); key < floatOf(keys[i]) {
			keys[i], parents[i] = bitsOf(key), parent
		}
		if floatOf(keys[i]) < leastKey {
			least, leastKey = i, floatOf(keys[i])
		}
	}
	return least, true
}
