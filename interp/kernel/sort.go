package kernel

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Everything is sorted as floats, by a quicksort without branches whose leaves go to a sorting
// network. Integers, and keys packed with their indices, are first made to look like floats.

const (
	networkSize = 256
	// asFloat turns an integer below 2^62 into a finite normal float, and keeps the order.
	asFloat = 1 << 52
)

// SortF sorts floats in ascending order, with -0 before 0 and NaN last.
func SortF(a []Word) { sortAround(a, everything) }

// SelectKthF moves to a[k] the float that SortF would, with none greater before it and none
// less after it.
func SelectKthF(a []Word, k int) { sortAround(a, k) }

// everything stands in place of the one index that must come right.
const everything = -1

func sortAround(a []Word, k int) {
	if vectorised(len(a)) && indexUnusualAVX2(&a[0], len(a), 0) < 0 {
		quicksort(Floats(a), k)
		return
	}
	numbers, negativeZeros := 0, 0
	for i, w := range a {
		if w == negativeZero {
			w = 0
			negativeZeros++
		}
		if !math.IsNaN(floatOf(w)) {
			a[i], a[numbers] = a[numbers], w
			numbers++
		}
	}
	if negativeZeros == 0 {
		quicksort(Floats(a[:numbers]), k)
		return
	}
	quicksort(Floats(a[:numbers]), everything)
	Fill(a[Index(a, 0):][:negativeZeros], negativeZero)
}

// quicksort takes neither NaN nor -0. Given a k, it leaves long stretches without it unsorted.
func quicksort(a []float64, k int) {
	if k == everything {
		sortStretch(a, 2*bits.Len(uint(len(a))))
		return
	}
	for depth := 2 * bits.Len(uint(len(a))); len(a) > networkSize && depth > 0; depth-- {
		below, above := partition(a)
		switch {
		case k < below:
			a = a[:below]
		case k >= above:
			a, k = a[above:], k-above
		default:
			return
		}
	}
	quicksort(a, everything)
}

func sortStretch(a []float64, depth int) {
	for ; ; depth-- {
		switch {
		case len(a) <= 4 || !useAVX2 && len(a) <= 12:
			insertionSort(a)
			return
		case useAVX2 && len(a) <= networkSize:
			sortByNetwork(FromFloats(a))
			return
		case depth == 0: // the pivots have been bad
			slices.Sort(a)
			return
		}
		below, above := partition(a)
		sortStretch(a[:below], depth-1)
		a = a[above:]
	}
}

func insertionSort(a []float64) {
	for i, x := range a {
		for ; i > 0 && x < a[i-1]; i-- {
			a[i] = a[i-1]
		}
		a[i] = x
	}
}

func sortByNetwork(a []Word) {
	var buffer [networkSize]Word
	padded := buffer[:(len(a)+15)&^15]
	Fill(padded[len(padded)-16:], bitsOf(math.Inf(1)))
	copy(padded, a)
	sortNetworkAVX2(&padded[0], len(padded))
	copy(a, padded)
}

// partition splits a around a pivot, so that a[below:above] is in its final place.
func partition(a []float64) (below, above int) {
	x, y, z := a[len(a)/4], a[len(a)/2], a[len(a)-1-len(a)/4]
	pivot := max(min(x, y), min(max(x, y), z))
	for i, x := range a {
		a[i], a[below] = a[below], x
		below += int(truth(x < pivot))
	}
	if below > 0 {
		return below, below
	}
	for i, x := range a { // the pivot is the least value, and may have many copies
		a[i], a[above] = a[above], x
		above += int(truth(x == pivot))
	}
	return 0, above
}

// SortI sorts integers in ascending order.
func SortI(a []Word) {
	lo, hi := MinMaxI(a)
	if Word(hi-lo) >= 1<<62 {
		slices.Sort(Ints(a))
		return
	}
	addIVS(a, a, asFloat-Word(lo))
	quicksort(Floats(a), everything)
	subIVS(a, a, asFloat-Word(lo))
}

// ArgSortF sets idx to the stable ascending order of a, with NaN last. scratch is at least as
// long as a.
func ArgSortF(idx, a, scratch []Word) {
	keys := fit(scratch, len(a))
	for i, x := range Floats(a) {
		size := int64(bitsOf(x) &^ signBit)
		negative := int64(bitsOf(x)) >> 63
		keys[i] = choose(truth(math.IsNaN(x)), math.MaxInt64, Word(size^negative-negative))
	}
	argSortKeys(fit(idx, len(a)), Ints(keys))
}

// ArgSortI sets idx to the stable ascending order of a. scratch is at least as long as a.
func ArgSortI(idx, a, scratch []Word) {
	keys := fit(scratch, len(a))
	copy(keys, a) // idx may be a
	argSortKeys(fit(idx, len(a)), Ints(keys))
}

// argSortKeys sorts the keys' leading bits, each packed with its index, and then orders any
// stretch that agrees in those bits by its whole keys.
func argSortKeys(idx []Word, keys []int64) {
	lo, hi := MinMaxI(FromInts(keys))
	indexBits := uint(bits.Len(uint(len(keys)))) & 63
	dropped := uint(max(0, bits.Len64(Word(hi-lo))+int(indexBits)-62)) & 63
	for i, key := range keys {
		idx[i] = Word(key-lo)>>dropped<<indexBits + Word(i) + asFloat
	}
	quicksort(Floats(idx), everything)
	indexMask := Word(1)<<indexBits - 1
	if dropped > 0 {
		byKey := func(a, b Word) int {
			return cmp.Or(cmp.Compare(keys[a&indexMask], keys[b&indexMask]), cmp.Compare(a, b))
		}
		for i := 1; i < len(idx); i++ {
			if start := i - 1; idx[i]^idx[start] <= indexMask {
				for i < len(idx) && idx[i]^idx[start] <= indexMask {
					i++
				}
				slices.SortFunc(idx[start:i], byKey)
			}
		}
	}
	andIVS(idx, idx, indexMask)
}
