package builtin

import (
	"slices"
	"strings"
)

// kind is what the elements of a value mean.
type kind uint8

const (
	unknown  kind = iota
	quantity      // a float that can be weighted
	count         // any other integer
	node
	truth
	extent // the length of each of its axes, as len and .shape give
	grid   // what np.ix_ gives: one index for each of its axes
)

// The axes of a shape are letters.
const (
	overNodes      = "n"
	overCandidates = "c"
	overXY         = "2"
	overOne        = "1" // it stretches to fit any other
	overUnknown    = "?"
)

// shape is a type that tells more than the checker's: not only that a value is a float array of
// rank 1, but that it has one quantity for each candidate.
type shape struct {
	kind kind
	axes string
}

// paramShape knows the parameters of the routing slots.
func paramShape(name string) shape {
	switch name {
	case "current_node", "destination_node", "depot":
		return shape{node, ""}
	case "unvisited_nodes":
		return shape{node, overCandidates}
	case "distance_matrix":
		return shape{quantity, overNodes + overNodes}
	case "coordinates":
		return shape{quantity, overNodes + overXY}
	case "demands":
		return shape{count, overNodes}
	case "rest_capacity", "capacity":
		return shape{count, ""}
	}
	return shape{}
}

// element is what iterating over the value gives.
func (s shape) element() shape {
	if s.axes == "" || s.kind >= extent {
		return shape{}
	}
	return shape{s.kind, s.axes[1:]}
}

func (s shape) firstAxis() string { return (s.axes + overUnknown)[:1] }

// number is the shape as an operand of arithmetic.
func (s shape) number() shape {
	switch s.kind {
	case extent:
		return shape{count, ""}
	case node, truth:
		return shape{count, s.axes}
	}
	return s
}

// broadcast is the shape of arithmetic on two values.
func broadcast(a, b shape) shape {
	a, b = a.number(), b.number()
	if a.kind == unknown || b.kind == unknown {
		return shape{}
	}
	if len(a.axes) < len(b.axes) {
		a, b = b, a
	}
	axes := []byte(a.axes)
	for i := range b.axes {
		if at := len(axes) - len(b.axes) + i; axes[at] == overOne[0] || axes[at] == overUnknown[0] && b.axes[i] != overOne[0] {
			axes[at] = b.axes[i]
		}
	}
	return shape{min(a.kind, b.kind), string(axes)}
}

// as keeps the axes of a known shape under another kind.
func (s shape) as(k kind) shape {
	if s.kind == unknown {
		return s
	}
	return shape{k, s.axes}
}

func (s shape) transposed() shape {
	axes := []byte(s.axes)
	slices.Reverse(axes)
	return shape{s.kind, string(axes)}
}

// reduced is the shape after a reduction along an axis, which counts from the end if negative.
func (s shape) reduced(axis int, keep bool) shape {
	if axis < 0 {
		axis += len(s.axes)
	}
	if axis < 0 || axis >= len(s.axes) {
		return shape{}
	}
	if keep {
		return shape{s.kind, s.axes[:axis] + overOne + s.axes[axis+1:]}
	}
	return shape{s.kind, s.axes[:axis] + s.axes[axis+1:]}
}

// certain reports whether values of equal shapes are sure to fit each other.
func (s shape) certain() bool { return !strings.Contains(s.axes, overUnknown) }
