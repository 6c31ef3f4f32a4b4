// Package tour holds what the local searches over a distance matrix share: a tour that can be
// changed by reversals, and a queue of the nodes that are worth a look.
package tour

import (
	"math"
	"slices"

	"geak/interp/kernel"
)

// A Tour is a cycle through the nodes 0 to n-1.
type Tour struct {
	Order []int32
	place []int32 // the inverse of Order
}

// Set makes t a copy of the given order.
func (t *Tour) Set(order []int32) {
	t.Order, t.place = append(t.Order[:0], order...), append(t.place[:0], order...)
	for i, node := range order {
		t.place[node] = int32(i)
	}
}

// Next is the node after a node.
func (t *Tour) Next(node int32) int32 {
	if i := int(t.place[node]) + 1; i < len(t.Order) {
		return t.Order[i]
	}
	return t.Order[0]
}

// Prev is the node before a node.
func (t *Tour) Prev(node int32) int32 {
	if i := t.place[node]; i > 0 {
		return t.Order[i-1]
	}
	return t.Order[len(t.Order)-1]
}

// Steps is the number of edges from a forward to b.
func (t *Tour) Steps(a, b int32) int {
	steps := int(t.place[b] - t.place[a])
	return steps + steps>>63&len(t.Order)
}

// Reverse turns around the path from a forward to b.
func (t *Tour) Reverse(a, b int32) {
	order, place := t.Order, t.place
	i, j := int(place[a]), int(place[b])
	for swaps := (t.Steps(a, b) + 1) / 2; swaps > 0; {
		run := min(swaps, len(order)-i, j+1) // until one end wraps
		for range run {
			x, y := order[i], order[j]
			order[i], order[j], place[x], place[y] = y, x, int32(j), int32(i)
			i, j = i+1, j-1
		}
		if swaps -= run; i == len(order) {
			i = 0
		}
		if j < 0 {
			j = len(order) - 1
		}
	}
}

// Exchange replaces the edges (a, b) and (c, d), which point the same way round, by (a, c) and
// (b, d). It reverses the shorter side, so the tour's direction is not kept.
func (t *Tour) Exchange(a, b, c, d int32) {
	if t.Next(a) != b {
		a, b, c, d = b, a, d, c
	}
	if 2*t.Steps(b, c) < len(t.Order) {
		t.Reverse(b, c)
	} else {
		t.Reverse(d, a)
	}
}

// SwapPaths turns a, b..c, d..e into a, d..e, b..c, and keeps every direction.
func (t *Tour) SwapPaths(b, c, d, e int32) {
	t.Reverse(b, c)
	t.Reverse(d, e)
	t.Reverse(c, d)
}

// Relocate moves a node to just after another, and keeps the tour's direction.
func (t *Tour) Relocate(node, after int32) {
	order, place := t.Order, t.place
	steps, way := t.Steps(node, after), 1
	if 2*steps > len(order) {
		steps, way = len(order)-1-steps, -1
	}
	i := int(place[node])
	for range steps {
		j := i + way
		if uint(j) >= uint(len(order)) {
			j -= way * len(order)
		}
		order[i], place[order[j]], i = order[j], int32(i), j
	}
	order[i], place[node] = node, int32(i)
}

// Length is the tour's length under an n × n matrix.
func (t *Tour) Length(distances []float64) float64 {
	n, length := len(t.Order), 0.0
	from := t.Order[n-1]
	for _, to := range t.Order {
		length, from = length+distances[int(from)*n+int(to)], to
	}
	return length
}

// NearestNeighbour is the order that always goes on to the nearest new node, from node 0.
func NearestNeighbour(distances []float64, n int) []int32 {
	order, unvisited := make([]int32, 1, n), make([]kernel.Word, n)
	kernel.Fill(unvisited[1:], 1)
	for len(order) < n {
		row := distances[int(order[len(order)-1])*n:][:n]
		next := kernel.BestBelowF(kernel.FromFloats(row), unvisited, math.Inf(1))
		order, unvisited[next] = append(order, int32(next)), 0
	}
	return order
}

// FromZero is a cyclic order as a solution writes it, from node 0.
func FromZero[T int | int32 | int64](order []T) []int {
	start, rotated := slices.Index(order, 0), make([]int, len(order))
	for i := range rotated {
		rotated[i] = int(order[(start+i)%len(order)])
	}
	return rotated
}

// Routes cuts a walk at the depot, node 0.
func Routes[T int | int32 | int64](walk []T) [][]int {
	routes, customers, start := [][]int{}, make([]int, 0, len(walk)), 0
	for i, node := range walk {
		if node != 0 {
			customers = append(customers, int(node))
		}
		if end := len(customers); end > start && (node == 0 || i == len(walk)-1) {
			routes, start = append(routes, customers[start:end:end]), end
		}
	}
	return routes
}
