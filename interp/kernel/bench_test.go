package kernel

import (
	"slices"
	"testing"
)

const typicalLength = 150

func distances(s sampler, n int) []Word {
	a := make([]Word, n)
	for i := range a {
		a[i] = bitsOf(s.Float64())
	}
	return a
}

// BenchmarkOps reports in the unit of Op.Cost.
func BenchmarkOps(b *testing.B) {
	s := newSampler()
	x, y, dst := distances(s, typicalLength), distances(s, typicalLength), make([]Word, typicalLength)
	for _, op := range Ops() {
		b.Run(op.Name, func(b *testing.B) {
			for b.Loop() {
				if op.One != nil {
					op.Map(dst, x)
				} else {
					op.VV(dst, x, y)
				}
			}
			b.ReportMetric(4*float64(b.Elapsed())/float64(b.N*typicalLength), "ns/4")
		})
	}
}

func BenchmarkKernels(b *testing.B) {
	const n, variants = typicalLength, 512 // too many for the branch predictor to learn
	s := newSampler()
	pool, idx, mask, dst, scratch := distances(s, n*variants), s.below(n, n), s.below(n, 2), make([]Word, n), make([]Word, n)
	for _, k := range []struct {
		name string
		run  func(a []Word)
	}{
		{"SumF", func(a []Word) { SumF(a) }},
		{"MinF", func(a []Word) { MinF(a) }},
		{"ArgMaxF", func(a []Word) { ArgMaxF(a) }},
		{"BestBelowF", func(a []Word) { BestBelowF(a, mask, 1) }},
		{"Compress", func(a []Word) { Compress(dst, a, mask) }},
		{"Gather", func(a []Word) { Gather(dst, a, idx) }},
		{"SortF", func(a []Word) { copy(dst, a); SortF(dst) }},
		{"slices.Sort", func(a []Word) { copy(dst, a); slices.Sort(Floats(dst)) }},
		{"ArgSortF", func(a []Word) { ArgSortF(dst, a, scratch) }},
	} {
		b.Run(k.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				k.run(pool[i%variants*n:][:n])
			}
		})
	}
}
