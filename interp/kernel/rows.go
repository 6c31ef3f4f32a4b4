package kernel

// Within reports whether all indices are from 0 to n - 1.
func Within(idx []Word, n int) bool {
	low, high := MinMaxI(idx)
	return low >= 0 && high < int64(n)
}

// GatherRows sets row i of dst to src[starts[i]+idx[j]] for each j. All of those must be places of src
// within the width of a row, which it checks once.
func GatherRows(dst, src, starts, idx []Word, width int) bool {
	if !Within(idx, width) {
		return false
	}
	n, i := len(idx), 0
	row := func(i int) []Word { return src[starts[i]:][:width] }
	for ; vectorised(n) && i+4 <= len(starts); i += 4 {
		gatherRowsAVX2(&fit(dst[i*n:], 4*n)[0], &row(i)[0], &row(i + 1)[0], &row(i + 2)[0], &row(i + 3)[0], &idx[0], n)
	}
	for ; i < len(starts); i++ {
		from := row(i)
		for j, k := range idx {
			dst[i*n+j] = from[k]
		}
	}
	return true
}

// rows reduces rows of n floats that start stride words apart: four at a time where four says that it did, else singly.
func rows(dst, a []Word, stride, n int, four func(out *[4]float64, a []Word) bool, one func([]Word) float64) {
	for i := 0; i < len(dst); i += 4 {
		if useAVX2 && i+4 <= len(dst) && four((*[4]float64)(Floats(dst[i:])), fit(a[i*stride:], 3*stride+n)) {
			continue
		}
		for k := i; k < min(i+4, len(dst)); k++ {
			dst[k] = bitsOf(one(a[k*stride:][:n]))
		}
	}
}

// SumRows sets each of dst to SumF of a row of n floats, for n of at least 1.
func SumRows(dst, a []Word, stride, n int) {
	rows(dst, a, stride, n, func(out *[4]float64, a []Word) bool {
		*out = pairwiseFour(0, n, func(lo, hi int) (sums [4]float64) {
			sumRowsAVX2(&sums, &a[lo], stride, hi-lo)
			return sums
		})
		return true
	}, SumF)
}

// MinRows is SumRows for MinF.
func MinRows(dst, a []Word, stride, n int) {
	rows(dst, a, stride, n, func(out *[4]float64, a []Word) bool { return n >= 4 && rowsMinAVX2(out, &a[0], stride, n) == 0 }, MinF)
}

// MaxRows is SumRows for MaxF.
func MaxRows(dst, a []Word, stride, n int) {
	rows(dst, a, stride, n, func(out *[4]float64, a []Word) bool { return n >= 4 && rowsMaxAVX2(out, &a[0], stride, n) == 0 }, MaxF)
}
