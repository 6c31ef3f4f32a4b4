package kernel

// Fill sets every element to w.
func Fill(dst []Word, w Word) {
	if vectorised(len(dst)) {
		fillAVX2(&dst[0], w, len(dst))
		return
	}
	for i := range dst {
		dst[i] = w
	}
}

// Iota sets dst[i] to start + i*step.
func Iota(dst []Word, start, step int64) {
	done := min(len(dst), 32)
	for i := range dst[:done] {
		dst[i] = Word(start)
		start += step
	}
	for ; done < len(dst); done *= 2 {
		addIVS(dst[done:min(2*done, len(dst))], dst, Word(int64(done)*step))
	}
}

// choose returns a if the mask is set and b otherwise, without a branch.
func choose(mask, a, b Word) Word {
	if mask == 0 {
		a = b
	}
	return a
}

// Select takes a[i] where the mask is set, and b[i] elsewhere.
func Select(dst, mask, a, b []Word) {
	mask, a, b = fit(mask, len(dst)), fit(a, len(dst)), fit(b, len(dst))
	if vectorised(len(dst)) {
		selectVVAVX2(&dst[0], &mask[0], &a[0], &b[0], len(dst))
		return
	}
	for i := range dst {
		dst[i] = choose(mask[i], a[i], b[i])
	}
}

// SelectVS takes a[i] where the mask is set, and b elsewhere.
func SelectVS(dst, mask, a []Word, b Word) {
	mask, a = fit(mask, len(dst)), fit(a, len(dst))
	if vectorised(len(dst)) {
		selectVSAVX2(&dst[0], &mask[0], &a[0], b, len(dst))
		return
	}
	for i := range dst {
		dst[i] = choose(mask[i], a[i], b)
	}
}

// SelectSV takes a where the mask is set, and b[i] elsewhere.
func SelectSV(dst, mask []Word, a Word, b []Word) {
	mask, b = fit(mask, len(dst)), fit(b, len(dst))
	if vectorised(len(dst)) {
		selectSVAVX2(&dst[0], &mask[0], a, &b[0], len(dst))
		return
	}
	for i := range dst {
		dst[i] = choose(mask[i], a, b[i])
	}
}

// Compress copies the elements whose mask is set to the front of dst, and returns their number.
// dst must be as long as src, and is unspecified beyond them.
func Compress(dst, src, mask []Word) int {
	dst, mask = fit(dst, len(src)), fit(mask, len(src))
	done, kept := 0, 0
	if vectorised(len(src)) {
		done = len(src) &^ 3
		kept = compressAVX2(&dst[0], &src[0], &mask[0], done)
	}
	for i := done; i < len(src); i++ {
		keep := truth(mask[i] != 0)
		dst[kept] = src[i]
		kept += int(keep)
	}
	return kept
}

// AxpyF adds k*x[i] to dst[i].
func AxpyF(dst, x []Word, k float64) {
	x = fit(x, len(dst))
	if vectorised(len(dst)) {
		axpyAVX2(&dst[0], &dst[0], &x[0], bitsOf(k), len(dst))
		return
	}
	for i := range dst {
		dst[i] = bitsOf(floatOf(dst[i]) + float64(k*floatOf(x[i])))
	}
}

// AddCross adds (a - x[i]) * (b - y[i]) to dst[i].
func AddCross(dst, x, y []float64, a, b float64) {
	out, xs, ys := FromFloats(dst), fit(FromFloats(x), len(dst)), fit(FromFloats(y), len(dst))
	if vectorised(len(dst)) {
		addCrossAVX2(&out[0], &out[0], &xs[0], &ys[0], bitsOf(a), bitsOf(b), len(dst))
		return
	}
	for i := range dst {
		dst[i] += float64((a - x[i]) * (b - y[i]))
	}
}
