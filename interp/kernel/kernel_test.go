package kernel

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var edgeFloats = []float64{
	0, math.Copysign(0, -1), 1, -1, 2, -2, 0.5, -0.5, 3, -3, 2.5, 1e-310, -1e-310, 1e300, -1e300, 709.5, -740, 1e-20,
	math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
}

var edgeInts = []int64{0, 1, -1, 2, -2, 7, 63, 64, 1<<53 + 1, math.MaxInt64, math.MinInt64}

// A sampler draws arrays whose share of edge cases and of repeats varies from one to the next.
type sampler struct{ *rand.Rand }

func newSampler() sampler { return sampler{rand.New(rand.NewPCG(1, 2))} }

func (s sampler) floats(n int) []Word {
	a, style := make([]Word, n), s.IntN(6)
	for i := range a {
		x := float64(float64(s.Int64N(1<<53)) * 0x1p-50)
		switch {
		case style == 0 && s.IntN(8) == 0:
			x = edgeFloats[s.IntN(len(edgeFloats))]
		case style == 1:
			x = edgeFloats[s.IntN(5)]
		case style == 2:
			x = math.Ldexp(x-4, s.IntN(40)-25)
		case style == 3:
			x = floatOf(bitsOf(1) + s.Uint64N(300))
		}
		a[i] = bitsOf(x)
	}
	return a
}

func (s sampler) ints(n int) []Word {
	a, style := make([]Word, n), s.IntN(3)
	for i := range a {
		a[i] = [...]Word{s.Uint64(), Word(s.IntN(20) - 10), Word(edgeInts[s.IntN(len(edgeInts))])}[style]
	}
	return a
}

func (s sampler) below(n, bound int) []Word {
	a := make([]Word, n)
	for i := range a {
		a[i] = Word(s.IntN(bound))
	}
	return a
}

func (s sampler) operand(op *Op, n int) []Word {
	if strings.HasSuffix(op.Name, ".i") {
		return s.ints(n)
	}
	return s.floats(n)
}

// eachLength runs a check on every short length and a few long ones, with and without AVX2.
func eachLength(t *testing.T, check func(t *testing.T, s sampler, n int)) {
	eachCPU(t, func(t *testing.T) {
		s := newSampler()
		for n := range 70 {
			for range 8 {
				check(t, s, n)
			}
		}
		for _, n := range []int{127, 128, 129, 199, 255, 256, 257, 300, 1000} {
			for range 12 {
				check(t, s, n)
			}
		}
	})
}

func same(a, b Word) bool { return a == b || math.IsNaN(floatOf(a)) && math.IsNaN(floatOf(b)) }

func expectEach(t *testing.T, name string, got []Word, want func(i int) Word) {
	t.Helper()
	for i, w := range got {
		if !same(w, want(i)) {
			t.Fatalf("%s, element %d of %d: got %#x, want %#x", name, i, len(got), w, want(i))
		}
	}
}

func expectFloat(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !same(bitsOf(got), bitsOf(want)) {
		t.Fatalf("%s: got %v, want %v", name, got, want)
	}
}

func expect[T comparable](t *testing.T, name string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", name, got, want)
	}
}

func TestArrayFormsMatchScalarsInPlace(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		for _, op := range Ops() {
			a, b, k := s.operand(op, n), s.operand(op, n), s.operand(op, 1)[0]
			run := func(form func(dst []Word), want func(i int) Word) {
				dst := append(slices.Clone(a), 42)
				form(dst[:n])
				expectEach(t, op.Name, dst[:n], want)
				expect(t, op.Name+" past the end", dst[n], 42)
			}
			if op.One != nil {
				run(func(dst []Word) { op.Map(dst, dst) }, func(i int) Word { return op.One(a[i]) })
				continue
			}
			run(func(dst []Word) { op.VV(dst, dst, b) }, func(i int) Word { return op.Two(a[i], b[i]) })
			run(func(dst []Word) { op.VS(dst, dst, k) }, func(i int) Word { return op.Two(a[i], k) })
			run(func(dst []Word) { op.SV(dst, k, dst) }, func(i int) Word { return op.Two(k, a[i]) })
		}
	})
}

func TestLookup(t *testing.T) {
	for _, op := range Ops() {
		expect(t, op.Name, Lookup(op.Name), op)
	}
	expect(t, "an unknown name", Lookup("add"), nil)
}

func TestShortSourcePanics(t *testing.T) {
	defer func() { expect(t, "panicked", recover() != nil, true) }()
	a := make([]Word, 8)
	Lookup("add.f").VV(a, a, a[:7])
}

func TestMoves(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		a, b, mask, dst := s.floats(n), s.floats(n), s.below(n, 2), make([]Word, n)
		Fill(dst, 7)
		expectEach(t, "Fill", dst, func(int) Word { return 7 })
		Iota(dst, 5, 3)
		expectEach(t, "Iota", dst, func(i int) Word { return Word(5 + 3*i) })
		Select(dst, mask, a, b)
		expectEach(t, "Select", dst, func(i int) Word { return [...]Word{b[i], a[i]}[mask[i]] })
		SelectVS(dst, mask, a, 9)
		expectEach(t, "SelectVS", dst, func(i int) Word { return [...]Word{9, a[i]}[mask[i]] })
		SelectSV(dst, mask, 9, b)
		expectEach(t, "SelectSV", dst, func(i int) Word { return [...]Word{b[i], 9}[mask[i]] })
		copy(dst, a)
		AxpyF(dst, b, 0.3)
		expectEach(t, "AxpyF", dst, func(i int) Word { return addF(a[i], mulF(bitsOf(0.3), b[i])) })

		copy(dst, a)
		AddCross(Floats(dst), Floats(a), Floats(b), 2, 3)
		expectEach(t, "AddCross", dst, func(i int) Word { return addF(a[i], mulF(subF(bitsOf(2), a[i]), subF(bitsOf(3), b[i]))) })

		var kept []Word
		for i, w := range a {
			if mask[i] != 0 {
				kept = append(kept, w)
			}
		}
		expect(t, "Compress", slices.Equal(a[:Compress(a, a, mask)], kept), true)
	})
}

func numpySum(a []float64) float64 {
	if len(a) > 128 {
		half := len(a) / 2 / 8 * 8
		return numpySum(a[:half]) + numpySum(a[half:])
	}
	var r [8]float64
	whole := len(a) / 8 * 8
	for i, x := range a[:whole] {
		r[i%8] += x
	}
	sum := r[0] + r[1] + (r[2] + r[3]) + (r[4] + r[5] + (r[6] + r[7]))
	for _, x := range a[whole:] {
		sum += x
	}
	return sum
}

func TestSums(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		a, b, terms := s.floats(n), s.floats(n), make([]Word, n)
		expectFloat(t, "SumF", SumF(a), numpySum(Floats(a)))
		mulFVV(terms, a, b)
		expectFloat(t, "DotF", DotF(a, b), SumF(terms))
		subFVS(terms, a, bitsOf(0.7))
		expectFloat(t, "SumSquaresF", SumSquaresF(a, 0.7), DotF(terms, terms))
		var whole Word
		for _, w := range a {
			whole += w
		}
		expect(t, "SumI", SumI(a), int64(whole))
	})
}

func TestSearches(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		a, ints, bound := s.floats(n+1), s.ints(n+1), floatOf(s.floats(1)[0])
		first := func(x float64) int {
			return slices.IndexFunc(Floats(a), func(y float64) bool { return x == y || math.IsNaN(y) })
		}
		lo, hi := first(slices.Min(Floats(a))), first(slices.Max(Floats(a)))
		expect(t, "ArgMinF", ArgMinF(a), lo)
		expect(t, "ArgMaxF", ArgMaxF(a), hi)
		expectFloat(t, "MinF", MinF(a), floatOf(a[lo]))
		expectFloat(t, "MaxF", MaxF(a), floatOf(a[hi]))
		expect(t, "ArgMinI", ArgMinI(ints), slices.Index(Ints(ints), slices.Min(Ints(ints))))
		expect(t, "ArgMaxI", ArgMaxI(ints), slices.Index(Ints(ints), slices.Max(Ints(ints))))
		expect(t, "Index", Index(ints, 3), slices.Index(ints, 3))
		stopped := append(slices.Clone(Floats(a)), -1)
		expect(t, "FirstBelow", FirstBelow(Floats(a), 0.1), slices.IndexFunc(stopped, func(x float64) bool { return x < 0.1 }))

		for _, mask := range [][]Word{nil, s.below(n+1, 2)} {
			below, above, low, high := -1, -1, bound, bound
			for i, x := range Floats(a) {
				if x < low && (mask == nil || mask[i] != 0) {
					below, low = i, x
				}
				if x > high && (mask == nil || mask[i] != 0) {
					above, high = i, x
				}
			}
			expect(t, "BestBelowF", BestBelowF(a, mask, bound), below)
			expect(t, "BestAboveF", BestAboveF(a, mask, bound), above)
		}
	})
}

func TestGathers(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		src, idx, dst := s.floats(100), s.below(n, 50), make([]Word, n)
		expect(t, "GatherStrided", GatherStrided(dst, src, idx, 2, 50), true)
		expectEach(t, "GatherStrided", dst, func(i int) Word { return src[2*idx[i]] })
		expect(t, "Gather", Gather(dst, src, idx), true)
		expectEach(t, "Gather", dst, func(i int) Word { return src[idx[i]] })
		if n == 0 {
			return
		}
		idx[s.IntN(n)] = [...]Word{100, math.MaxUint64, 1 << 61}[s.IntN(3)]
		expect(t, "a bad index", Gather(dst, src, idx) || GatherStrided(dst, src, idx, 2, 50), false)
	})
}

func stableOrder(n int, compare func(i, j Word) int) []Word {
	order := make([]Word, n)
	Iota(order, 0, 1)
	slices.SortStableFunc(order, compare)
	return order
}

func nanLast(x, y Word) int { return cmp.Compare(-floatOf(y), -floatOf(x)) }

func TestSorts(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		a, ints, idx, scratch := s.floats(n), s.ints(n), make([]Word, n), make([]Word, 2*n)
		ArgSortF(idx, a, scratch)
		expect(t, "ArgSortF", slices.Equal(idx, stableOrder(n, func(i, j Word) int { return nanLast(a[i], a[j]) })), true)
		ArgSortI(idx, ints, scratch)
		expect(t, "ArgSortI", slices.Equal(idx, stableOrder(n, func(i, j Word) int { return cmp.Compare(int64(ints[i]), int64(ints[j])) })), true)

		sortedInts := slices.Sorted(slices.Values(Ints(ints)))
		SortI(ints)
		expect(t, "SortI", slices.Equal(Ints(ints), sortedInts), true)

		want := slices.SortedFunc(slices.Values(a), func(x, y Word) int { return cmp.Or(nanLast(x, y), cmp.Compare(y, x)) })
		selected := slices.Clone(a)
		SortF(a)
		expectEach(t, "SortF", a, func(i int) Word { return want[i] })
		if n > 0 {
			k := s.IntN(n)
			SelectKthF(selected, k)
			SortF(selected[:k])
			SortF(selected[k+1:])
			expectEach(t, "SelectKthF", selected, func(i int) Word { return want[i] })
		}
	})
}

func TestRelax(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		old, src, idx, extra := distances(s, n+1), s.floats(50), s.below(n+1, 50), s.floats(n+1)
		keys, parents := slices.Clone(old), make([]Word, n+1)
		least, ok := Relax(keys, parents, src, idx, extra, -3, 1)
		offered := func(i int) Word { return addF(src[idx[i]], addF(extra[i], bitsOf(-3))) }
		expectEach(t, "parents", parents, func(i int) Word { return ltF(offered(i), old[i]) })
		expectEach(t, "keys", keys, func(i int) Word { return choose(parents[i], offered(i), old[i]) })
		expect(t, "the least key", ok && least == ArgMinF(keys), true)
		idx[n/2] = 50
		_, ok = Relax(keys, parents, src, idx, extra, -3, 1)
		expect(t, "a bad index", ok, false)
	})
}

// Fuel must not depend on the CPU, so an array costs as much on top as its elements do one by one, in Go.
func TestExtraFuelIsThatOfTheElements(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		for _, op := range Ops() {
			a, b, dst := s.operand(op, n), s.operand(op, n), make([]Word, n)
			extra := func(from, to int) int {
				if op.Map != nil {
					return op.Map(dst[from:to], a[from:to])
				}
				return op.VV(dst[from:to], a[from:to], b[from:to])
			}
			sum := 0
			for i := range n {
				sum += extra(i, i+1)
			}
			expect(t, op.Name, extra(0, n), sum)
		}
	})
	for name, x := range map[string]float64{"exp.f": -720, "sin.f": 1e300, "log.f": 1e-310} {
		cost := func(x float64) int { return Lookup(name).Map(make([]Word, 1), []Word{bitsOf(x)}) }
		expect(t, name+" costs more only off its fast path", cost(x) > 0 && cost(1) == 0, true)
	}
}

func TestRows(t *testing.T) {
	eachLength(t, func(t *testing.T, s sampler, n int) {
		const height = 9
		if n == 0 {
			return
		}
		stride := n + s.IntN(3)
		a, dst := s.floats(height*stride), make([]Word, height)
		for name, forms := range map[string]struct {
			all func(dst, a []Word, stride, n int)
			one func([]Word) float64
		}{"SumRows": {SumRows, SumF}, "MinRows": {MinRows, MinF}, "MaxRows": {MaxRows, MaxF}} {
			forms.all(dst, a, stride, n)
			for i, got := range Floats(dst) {
				expectFloat(t, name, got, forms.one(a[i*stride:][:n]))
			}
		}
		starts, idx, picked := s.below(height, (height-1)*stride), s.below(n, n), make([]Word, height*n)
		expect(t, "GatherRows", GatherRows(picked, a, starts, idx, n), true)
		expectEach(t, "GatherRows", picked, func(i int) Word { return a[starts[i/n]+idx[i%n]] })
		m := Submatrix{Data: a, Starts: starts, Indices: idx, Width: n}
		for name, forms := range map[string]struct {
			all func(dst, room []Word)
			one func([]Word) float64
		}{"SumRows": {m.SumRows, SumF}, "MinRows": {m.MinRows, MinF}, "MaxRows": {m.MaxRows, MaxF}} {
			some := dst[:1+s.IntN(height)]
			forms.all(some, make([]Word, n))
			for i, got := range Floats(some) {
				expectFloat(t, "Submatrix."+name, got, forms.one(picked[i*n:][:n]))
			}
		}
		idx[s.IntN(n)] = Word(n)
		expect(t, "a bad index", GatherRows(picked, a, starts, idx, n), false)
	})
}
