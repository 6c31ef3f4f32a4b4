package near

import (
	"cmp"
	"math"
	"slices"
)

type scored struct {
	index int32
	score float64
}

// shortlist keeps the entries with the lowest scores, in order, up to its capacity.
type shortlist []scored

// bound is the score that an entry must be below to get in.
func (l shortlist) bound() float64 {
	if len(l) < cap(l) {
		return math.Inf(1)
	}
	return l[len(l)-1].score
}

func (l shortlist) with(entry scored) shortlist {
	l = l[:min(len(l)+1, cap(l))]
	at := len(l) - 1
	for ; at > 0 && l[at-1].score > entry.score; at-- {
		l[at] = l[at-1]
	}
	l[at] = entry
	return l
}

// Lowest appends to dst the k indices below n, other than skip, that have the lowest scores:
// the lowest first, and ties in the order of their indices.
func Lowest(dst []int32, n, skip, k int, score func(index int) float64) []int32 {
	const longestShortlist = 64
	if k = min(k, n); k == 0 {
		return dst
	}
	best := make(shortlist, 0, k)
	for i := range n {
		if i == skip {
			continue
		}
		if entry := (scored{int32(i), score(i)}); k > longestShortlist {
			best = append(best, entry)
		} else if entry.score < best.bound() {
			best = best.with(entry)
		}
	}
	slices.SortStableFunc(best, func(a, b scored) int { return cmp.Compare(a.score, b.score) })
	for _, entry := range best[:min(k, len(best))] {
		dst = append(dst, entry.index)
	}
	return dst
}
