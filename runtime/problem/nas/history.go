package nas

import (
	"slices"
	"sort"
)

// History is all that one search knows of a table: the architectures that it has evaluated.
// It counts them against the budget, each distinct one once. Its costs are errors in percent,
// so lower is better.
type History struct {
	Space  *Space
	table  *Table
	budget int
	seen   []uint64 // a bit for each key
	ranked []entry  // best first; of equals, the earlier first
}

type entry struct {
	cost         float64
	architecture [maxPositions]int64
}

// NewHistory starts a search that may evaluate so many architectures; 0 stands for all of them.
func NewHistory(table *Table, budget int) *History {
	if budget <= 0 || budget > table.Space.Size {
		budget = table.Space.Size
	}
	return &History{Space: table.Space, table: table, budget: budget, seen: make([]uint64, len(table.rows)/64+1)}
}

// Len is the number of distinct architectures evaluated so far.
func (h *History) Len() int { return len(h.ranked) }

// Left is how many more the budget allows.
func (h *History) Left() int { return h.budget - len(h.ranked) }

// Ranked returns the i-th best architecture, in canonical form, and its cost. The slice is valid
// until the next evaluation.
func (h *History) Ranked(i int) ([]int64, float64) {
	e := &h.ranked[i]
	return e.architecture[:len(h.Space.Choices)], e.cost
}

// AppendBest appends to dst the k best architectures, or all if there are fewer, row by row.
func (h *History) AppendBest(dst []int64, k int) []int64 {
	for i := range min(k, h.Len()) {
		a, _ := h.Ranked(i)
		dst = append(dst, a...)
	}
	return dst
}

// Seen reports whether a valid architecture has been evaluated, under any of its encodings.
func (h *History) Seen(a []int64) bool { return h.has(h.Space.key(a)) }

func (h *History) has(key int) bool { return h.seen[key/64]>>(key%64)&1 != 0 }

// Evaluate returns the cost of a valid architecture. It reports false, and tells nothing,
// if the architecture is new and the budget is spent.
func (h *History) Evaluate(a []int64) (float64, bool) {
	key := h.Space.key(a)
	known := h.has(key)
	if !known && h.Left() == 0 {
		return 0, false
	}
	cost := 100 - float64(h.table.Percent(h.table.at(key)[h.table.Objective]))
	if !known {
		h.seen[key/64] |= 1 << (key % 64)
		e := entry{cost: cost}
		h.Space.decode(key, e.architecture[:])
		h.ranked = slices.Insert(h.ranked, sort.Search(len(h.ranked), func(i int) bool { return h.ranked[i].cost > cost }), e)
	}
	return cost, true
}

// AppendNeighbors appends to dst, row by row and in canonical form, each architecture that has not
// been evaluated and is one change away from one of the rows of from. None comes twice.
func (h *History) AppendNeighbors(dst, from []int64) []int64 {
	n := len(h.Space.Choices)
	var buffer [maxPositions]int64
	a, keys := buffer[:n], make([]int, 0, 512)
	for origin := range slices.Chunk(from, n) {
		copy(a, origin)
		for i, choices := range h.Space.Choices {
			for a[i] = 0; a[i] < int64(choices); a[i]++ {
				if a[i] == origin[i] || h.Space.empty(a) {
					continue
				}
				if key := h.Space.key(a); !h.has(key) {
					h.seen[key/64] |= 1 << (key % 64) // for the length of this call, to drop repeats
					keys = append(keys, key)
				}
			}
			a[i] = origin[i]
		}
	}
	for _, key := range keys {
		h.seen[key/64] &^= 1 << (key % 64)
		h.Space.decode(key, a)
		dst = append(dst, a...)
	}
	return dst
}
