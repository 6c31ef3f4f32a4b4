package kernel

// NumPy adds blocks of up to 128 terms with 8 accumulators, and joins the blocks pairwise.
const (
	BlockSize    = 128
	Accumulators = 8
)

// firstHalf gives how many of n terms, which are more than a block, NumPy adds up before the rest.
func firstHalf(n int) int { return n / 2 &^ (Accumulators - 1) }

// pairwiseFour is pairwise for four sums at once.
func pairwiseFour(lo, hi int, block func(lo, hi int) [4]float64) [4]float64 {
	if hi-lo <= BlockSize {
		return block(lo, hi)
	}
	middle := lo + firstHalf(hi-lo)
	sums := pairwiseFour(lo, middle, block)
	for k, rest := range pairwiseFour(middle, hi, block) {
		sums[k] += rest
	}
	return sums
}

// pairwise adds the terms from lo to hi, given the sum of a block of them.
func pairwise(lo, hi int, block func(lo, hi int) float64) float64 {
	if hi-lo <= BlockSize {
		return block(lo, hi) + 0 // like NumPy, never -0
	}
	middle := lo + firstHalf(hi-lo)
	if hi-middle <= BlockSize {
		return block(lo, middle) + block(middle, hi) + 0
	}
	return pairwise(lo, middle, block) + pairwise(middle, hi, block)
}

// sumBlock is the twin of the AVX2 sums.
func sumBlock(a []float64) float64 {
	sum := 0.0
	if len(a) >= Accumulators {
		var r0, r1, r2, r3, r4, r5, r6, r7 float64
		for ; len(a) >= Accumulators; a = a[Accumulators:] {
			r0, r1, r2, r3 = r0+a[0], r1+a[1], r2+a[2], r3+a[3]
			r4, r5, r6, r7 = r4+a[4], r5+a[5], r6+a[6], r7+a[7]
		}
		sum = ((r0 + r1) + (r2 + r3)) + ((r4 + r5) + (r6 + r7))
	}
	for _, x := range a {
		sum += x
	}
	return sum
}

// SumF adds floats in exactly NumPy's order.
func SumF(a []Word) float64 {
	if !useAVX2 {
		return pairwise(0, len(a), func(lo, hi int) float64 { return sumBlock(Floats(a[lo:hi])) })
	}
	switch {
	case len(a) < Accumulators:
		return sumBlock(Floats(a))
	case len(a) <= BlockSize:
		return sumAVX2(&a[0], len(a)) + 0
	}
	return pairwise(0, len(a), func(lo, hi int) float64 { return sumAVX2(&a[lo], hi-lo) })
}

// SumSingle is SumF in float32.
func SumSingle(a []Word) float32 {
	if len(a) > BlockSize {
		middle := firstHalf(len(a))
		return SumSingle(a[:middle]) + SumSingle(a[middle:])
	}
	var r [Accumulators]float32
	whole := len(a) &^ (Accumulators - 1)
	for i, x := range Floats(a[:whole]) {
		r[i%Accumulators] += float32(x)
	}
	sum := ((r[0] + r[1]) + (r[2] + r[3])) + ((r[4] + r[5]) + (r[6] + r[7]))
	for _, x := range Floats(a[whole:]) {
		sum += float32(x)
	}
	return sum
}

// DotF is SumF of the products a[i]*b[i].
func DotF(a, b []Word) float64 {
	b = fit(b, len(a))
	switch {
	case len(a) < Accumulators:
		sum := 0.0
		for i := range a {
			sum += float64(floatOf(a[i]) * floatOf(b[i]))
		}
		return sum
	case useAVX2:
		return pairwise(0, len(a), func(lo, hi int) float64 { return dotAVX2(&a[lo], &b[lo], hi-lo) })
	}
	var terms [BlockSize]Word
	return pairwise(0, len(a), func(lo, hi int) float64 {
		mulFVV(terms[:hi-lo], a[lo:], b[lo:])
		return sumBlock(Floats(terms[:hi-lo]))
	})
}

// SumSquaresF is SumF of the squares of a[i] - mean.
func SumSquaresF(a []Word, mean float64) float64 {
	if useAVX2 && len(a) >= Accumulators {
		return pairwise(0, len(a), func(lo, hi int) float64 { return sumSquaresAVX2(&a[lo], mean, hi-lo) })
	}
	var terms [BlockSize]float64
	return pairwise(0, len(a), func(lo, hi int) float64 {
		for i, x := range Floats(a[lo:hi]) {
			terms[i] = (x - mean) * (x - mean)
		}
		return sumBlock(terms[:hi-lo])
	})
}

// SumI adds integers, and wraps on overflow.
func SumI(a []Word) int64 {
	var sum int64
	if useAVX2 && len(a) >= 8 {
		done := len(a) &^ 7
		sum, a = sumIntsAVX2(&a[0], done), a[done:]
	}
	for _, w := range a {
		sum += int64(w)
	}
	return sum
}
