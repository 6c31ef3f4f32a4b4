package nas

import "math/bits"

// traits describes an architecture by sets of bits: architectures that share many tend to score alike.
type traits struct {
	choices uint64 // a bit for each choice that it makes
	all     tally  // its operations

	// The parts that the operations of a graph play, however its nodes are numbered.
	first, later, last tally  // they read the input, they read another operation, they feed the output
	pairs              uint64 // a bit for each operation that reads another
}

// tally counts each operation in unary, so that two tallies differ in as many bits as their counts do.
type tally uint64

const tallyWidth = 6 // a cell has six operations

func (t *tally) add(op int64) {
	field := tally(1<<tallyWidth-1) << (tallyWidth * op)
	*t |= (*t&field)<<1 | 1<<(tallyWidth*op)
}

// mask packs an architecture into one word with a bit for each choice that it makes.
func (s *Space) mask(a []int64) (mask uint64) {
	for i, choice := range a {
		mask = mask<<s.Choices[i] | 1<<choice
	}
	return mask
}

// traits describes a valid architecture. Only its choices depend on the encoding.
func (s *Space) traits(a []int64) traits {
	t := traits{choices: s.mask(a)}
	if s.Links == 0 {
		// In a cell, the position of an operation is the part that it plays.
		t.first, t.later, t.last = tally(t.choices), tally(t.choices), tally(t.choices)
		for _, op := range a {
			t.all.add(op)
		}
		return t
	}
	skip := int64(s.Skip)
	parents := [nodes]int64{0, a[0], a[1], a[2]}
	source := [nodes + 1]int64{skip} // by node: the last operation on the way to it that is no skip
	var read [nodes + 1]bool
	for i, op := range a[s.Links:] {
		from := source[parents[i]]
		read[parents[i]], source[i+1] = true, op
		switch {
		case op == skip:
			source[i+1] = from
		case from == skip:
			t.all.add(op)
			t.first.add(op)
		default:
			t.all.add(op)
			t.later.add(op)
			t.pairs |= 1 << (from*skip + op) // skip is the last operation
		}
	}
	for node, op := range source {
		if !read[node] {
			t.last.add(op)
		}
	}
	return t
}

// maxDistance is the number of bits in traits.
const maxDistance = 6 * 64

func (t *traits) distance(u *traits) int {
	return bits.OnesCount64(t.choices^u.choices) + bits.OnesCount64(t.pairs^u.pairs) +
		t.all.distance(u.all) + t.first.distance(u.first) + t.later.distance(u.later) + t.last.distance(u.last)
}

func (t tally) distance(u tally) int { return bits.OnesCount64(uint64(t ^ u)) }
func (t tally) shared(u tally) int   { return bits.OnesCount64(uint64(t & u)) }
