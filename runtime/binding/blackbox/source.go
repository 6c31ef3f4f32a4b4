package blackbox

import (
	"slices"

	"geak/interp/rng"
)

// source is where the partner of a move's element comes from.
type source struct {
	kind    sourceKind
	width   int // of a column's table
	related *neighbours
}

type sourceKind uint8

const (
	anywhere   sourceKind = iota
	nearby                // in the row
	sameColumn            // of a table
	abreast               // about as far along another list
	related               // by a Relation
)

func sourcesOf(p Problem) []source {
	sources := []source{{kind: anywhere}, {kind: nearby}}
	form := p.Form()
	if form.Kind == Lists && form.K > 1 {
		sources = append(sources, source{kind: abreast})
	}
	if gridded, ok := p.(Gridded); ok && form.Kind != Lists {
		for _, width := range gridded.Widths() {
			sources = append(sources, source{kind: sameColumn, width: width})
		}
	}
	return append(sources, relatedSources(p, form.N)...)
}

func relatedSources(p Problem, count int) (sources []source) {
	for _, relation := range p.Relations(count) {
		sources = append(sources, source{kind: related, related: &neighbours{relation, make([][]int32, count)}})
	}
	return sources
}

// position draws a place that goes with i in a row, for a source that is not related. It may lie outside the row.
func (s *source) position(i, length, doublings int, r *rng.Stream) int {
	switch s.kind {
	case nearby:
		return i + logUniform(r, doublings, length)*(1-2*below(r, 2))
	case sameColumn:
		return i%s.width + s.width*below(r, length/s.width)
	}
	return below(r, length)
}

// neighbours keeps the answers of a Relation, which is asked when they are first needed.
type neighbours struct {
	relation Relation
	lists    [][]int32
}

const neighbourCount = 16

func (n *neighbours) of(element int) []int32 {
	if n.lists[element] == nil {
		n.lists[element] = append([]int32{}, n.relation(element, neighbourCount)...)
		n.lists[element] = slices.DeleteFunc(n.lists[element], func(e int32) bool { return int(e) >= len(n.lists) })
	}
	return n.lists[element]
}

// draw prefers the most related, and gives -1 if there is none.
func (n *neighbours) draw(element int, r *rng.Stream) int {
	list := n.of(element)
	if len(list) == 0 {
		return -1
	}
	bits := r.Uint64()
	return int(list[(bits>>48)*(bits&0xffff|0x4000)*uint64(len(list))>>32])
}
