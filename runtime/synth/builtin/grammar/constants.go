package grammar

import (
	"cmp"
	"math"
	"slices"
)

// Constant is a number that a tuner may set.
type Constant struct {
	// Name finds it again in a program's descendants. It is empty if nothing does.
	Name string
	// Role is shared by those that may be best moved together, as the weights of a sum are.
	Role             string
	Value, Low, High float64
	// Unit is the usual size of the weight of an addition, which is left out at 0. It is 0 for any other constant.
	Unit float64
}

// Faint is the share of its unit with which an addition starts out. Less is not worth keeping.
const Faint = 0.15

// weightHole is the place of the number that says how much an extension's addition counts, or -1.
func (b *Block) weightHole() int {
	if b.inner() < 0 || len(b.holes) < 3 {
		return -1
	}
	return slices.IndexFunc(b.holes, func(h hole) bool { return h.sort == "" && !h.span.whole })
}

func (s span) unit() float64 { return 2 * math.Sqrt(s.low*s.high) }

// Constants lists a tree's numbers in the order that With takes them.
func (t *Tree) Constants() (all []Constant) {
	t.renumber(func(part *Tree, i int) float64 {
		h := part.block.holes[i]
		c := Constant{Role: part.block.Name + " " + h.name, Value: part.args[i].number, Low: h.span.widened().low, High: h.span.widened().high}
		if c.Name = h.name + " " + part.addition(); i == part.block.weightHole() {
			c.Unit = h.span.unit()
		}
		all = append(all, c)
		return c.Value
	})
	return all
}

// With returns t with other constants, and without the additions whose weights are not positive.
func (t *Tree) With(values []float64) *Tree {
	return t.renumber(func(part *Tree, i int) float64 {
		value := values[0]
		if values = values[1:]; i == part.block.weightHole() && value <= 0 {
			return 0
		}
		return part.block.holes[i].span.widened().fit(value)
	}).rewrite(func(_, part *Tree) *Tree {
		if part.block.weightHole() >= 0 && part.args[part.block.weightHole()].number == 0 {
			return part.args[part.block.inner()]
		}
		return part
	})
}

// Sprout returns t with one more addition, of a faint weight, or nil. That takes over whatever parts of its
// forms t has, so that it brings little work and few constants.
func (d Designer) Sprout(t *Tree) *Tree {
	had := map[string]*Tree{}
	for _, part := range t.parts() {
		had[part.form] = part
	}
	return d.varyWithin(mostBulk, t, []edit{{1, func(t *Tree) *Tree {
		part, b := d.pickExtension(t, func(b *Block) bool { return b.weightHole() >= 0 })
		if b == nil {
			return nil
		}
		sprout := d.fill(b, maxHeight, []*Tree{part})
		for i, arg := range sprout.args {
			switch span := b.holes[i].span; i {
			case b.weightHole():
				sprout = sprout.with(i, newNumber(span.widened().fit(0)))
			case b.inner():
			default:
				sprout = sprout.with(i, arg.rewrite(func(_, drawn *Tree) *Tree { return cmp.Or(had[drawn.form], drawn) }))
			}
		}
		return d.put(t, part, sprout)
	}}})
}
