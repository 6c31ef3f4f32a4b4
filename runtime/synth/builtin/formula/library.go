package formula

import (
	"slices"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/lang/syntax"
)

// library lists plain terms with some axes, the shortest first. They have no constants, and no two put their
// places in the same order, or in opposite orders. Most textbook rules are one of them, or a step from one.
// Drawing from this list reaches a rare term as often as one that growth finds in a dozen forms.
func (p *Probe) library(axes string) []term {
	terms, _ := p.libraries.Get(axes, func() ([]term, error) {
		const fewest, most, numbers = 400, 2000, 4e7
		d := Designer{Probe: p, Random: new(rng.New(1)), plain: true, computed: new(0.0)}
		d.atoms = slices.DeleteFunc(slices.Clone(p.atoms), func(a atom) bool { return a.weight <= 0.1 && a.indexes == "" })
		var terms []term
		place := map[uint64]int{}
		for drawn := 0; drawn < fewest || drawn < most && *d.computed < numbers; drawn++ {
			t := d.grow(axes, []int{0, 0, 1, 1, 1, 2}[d.Random.IntN(6)])
			if t.value == nil {
				continue
			}
			order := t.order()
			if t.value = nil; place[order] == 0 { // the numbers of them all would fill the memory
				terms = append(terms, t)
				place[order] = len(terms)
			} else if twin := &terms[place[order]-1]; complexity(t) < complexity(*twin) {
				*twin = t
			}
		}
		slices.SortStableFunc(terms, func(a, b term) int { return complexity(a) - complexity(b) })
		return terms, nil
	})
	return terms
}

// complexity counts a term's operators, calls and quantities, and not what it takes to index or guard them.
func complexity(t term) (count int) {
	t.e.Walk(func(e *syntax.Expr) bool {
		switch {
		case e.Kind == syntax.Index:
			count += complexity(term{e: e.Args[0]})
			return false
		case e.Kind == syntax.Binary && e.Args[1].Kind == syntax.Float, e.Kind == syntax.Name && e.Text == "np":
		case e.Kind == syntax.Name, e.Kind == syntax.Binary, e.Kind == syntax.Call, e.Kind == syntax.Compare:
			count++
		}
		return true
	})
	return count
}

// order is a digest of how some pairs of a value's numbers compare.
func (v *value) order() uint64 {
	const pairs = 200
	random, digest, direction := rng.New(1), uint64(0), 0
	for i := range pairs {
		numbers, others := v.calls[i%len(v.calls)], v.calls[i%len(v.calls)]
		if v.axes == "" {
			others = v.calls[random.IntN(len(v.calls))]
		}
		if len(numbers) > 0 {
			sign := compare(numbers[random.IntN(len(numbers))], others[random.IntN(len(others))])
			if direction == 0 {
				direction = sign
			}
			digest = digest*1099511628211 + uint64(2+sign*direction)
		}
	}
	return digest
}

// isListed reports whether terms with some axes are worth a library: those that the result is made of.
func (p *Probe) isListed(axes string) bool {
	return len(axes) < 2 && slices.ContainsFunc(p.results, func(v *value) bool { return v.axes == axes || v.kind == whole && axes != "" })
}

// short draws a term of one or two operators.
func (d Designer) short(axes string) term {
	const shortest = 120
	if d.local || !d.isListed(axes) {
		d.nested = true
		return d.grow(axes, d.Random.IntN(2))
	}
	terms := d.library(axes)
	return d.listed(terms[:min(len(terms), shortest)])
}

// listed draws one of a library's terms, more often a short one.
func (d Designer) listed(terms []term) term {
	const flat = 40 // about so many of the first are equally likely
	if len(terms) == 0 {
		return term{}
	}
	at := int(flat*kernel.Pow(1+float64(len(terms))/flat, d.Random.Float64())) - flat
	e := terms[min(at, len(terms)-1)].e
	return term{e, evaluator{Probe: d.Probe}.evaluate(e)}
}
