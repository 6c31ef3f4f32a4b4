package grammar

import "slices"

// An edit returns a changed tree, or nil if it finds no place to work on.
type edit struct {
	weight float64
	apply  func(*Tree) *Tree
}

// Mutate returns a tree that differs from t in structure or in a constant, or nil if it finds none.
func (d Designer) Mutate(t *Tree) *Tree {
	return d.vary(t, []edit{{5, d.extend}, {2, d.exchange}, {1, d.regrow}, {1, d.shorten}, {2, d.tune}})
}

// Tune returns t with other constants, or nil if it has none.
func (d Designer) Tune(t *Tree) *Tree { return d.vary(t, []edit{{1, d.tune}}) }

// Prune returns t without one of its terms, factors or steps, or nil if it has none to spare.
func (d Designer) Prune(t *Tree) *Tree { return d.vary(t, []edit{{5, d.shorten}, {1, d.behead}}) }

// Cross returns t with parts or constants of donor, or nil if that gives nothing new.
func (d Designer) Cross(t, donor *Tree) *Tree {
	from := func(recombine func(t, donor *Tree) *Tree) func(*Tree) *Tree {
		return func(t *Tree) *Tree {
			if child := recombine(t, donor); child != nil && child.key != donor.key {
				return child
			}
			return nil
		}
	}
	return d.vary(t, []edit{{3, from(d.graft)}, {1, from(d.transplant)}, {2, from(d.blend)}})
}

// Extend returns t with one more term, factor or step, which is donor's unless that is t, or nil. It alone
// may take a tree beyond the usual bounds.
func (d Designer) Extend(t, donor *Tree) *Tree {
	if donor != t {
		return d.varyWithin(mostBulk, t, []edit{{1, func(t *Tree) *Tree { return d.graft(t, donor) }}})
	}
	return d.varyWithin(mostBulk, t, []edit{{1, d.boldly().extend}})
}

func (d Designer) vary(t *Tree, edits []edit) *Tree { return d.varyWithin(max(1, t.bulk()), t, edits) }

func (d Designer) varyWithin(bulk float64, t *Tree, edits []edit) *Tree {
	for range attempts {
		e, _ := Pick(d.Random, edits, func(e edit) float64 { return e.weight })
		child := e.apply(t)
		if child == nil {
			continue
		}
		if child = d.share(child, nil); child.key != t.key && child.sound(bulk) {
			return child
		}
	}
	return nil
}

// put replaces a part of t by a new tree, which takes the shared values that t has.
func (d Designer) put(t, part, by *Tree) *Tree {
	if !slices.Contains(d.Grammar.shared, part.block.Sort) {
		by = d.share(by, t)
	}
	return t.replace(part, by)
}

// extend wraps a part in a block of its own sort: one more term, factor or step.
func (d Designer) extend(t *Tree) *Tree {
	part, b := d.pickExtension(t, func(b *Block) bool { return b.inner() >= 0 })
	if b == nil {
		return nil
	}
	return d.put(t, part, d.fill(b, maxHeight, []*Tree{part}))
}

// pickExtension draws a part of t with a block of its sort that qualifies, or two nils.
func (d Designer) pickExtension(t *Tree, qualifies func(*Block) bool) (*Tree, *Block) {
	type site struct {
		part  *Tree
		block *Block
	}
	var sites []site
	for _, part := range t.parts() {
		for _, b := range d.Grammar.blocks[part.block.Sort] {
			if qualifies(b) {
				sites = append(sites, site{part, b})
			}
		}
	}
	s, _ := Pick(d.Random, sites, func(s site) float64 { return d.weight(s.block) })
	return s.part, s.block
}

// shorten undoes an extension.
func (d Designer) shorten(t *Tree) *Tree {
	part, ok := PickAny(d.Random, t.parts(), func(p *Tree) bool { return p.block.inner() >= 0 })
	if !ok {
		return nil
	}
	return t.replace(part, part.args[part.block.inner()])
}

// behead drops the first term of a sum. The second takes its place, if the two have holes of the same sorts.
func (d Designer) behead(t *Tree) *Tree {
	additions := func(p *Tree) []*Tree { return slices.Delete(slices.Clone(p.args), p.block.inner(), p.block.inner()+1) }
	second, ok := PickAny(d.Random, t.parts(), func(p *Tree) bool {
		if p.block.inner() < 0 {
			return false
		}
		first := p.args[p.block.inner()].block
		return first.inner() < 0 && first.Name == p.block.Name && slices.EqualFunc(first.holes, additions(p), hole.takes)
	})
	if !ok {
		return nil
	}
	return t.replace(second, newTree(second.args[second.block.inner()].block, additions(second)))
}

// exchange gives a part another block, and keeps what it can of the arguments.
func (d Designer) exchange(t *Tree) *Tree {
	part, ok := PickAny(d.Random, t.parts(), func(p *Tree) bool { return len(d.Grammar.blocks[p.block.Sort]) > 1 })
	if !ok {
		return nil
	}
	b, ok := Pick(d.Random, d.Grammar.blocks[part.block.Sort], func(b *Block) float64 {
		if b == part.block || (b.inner() >= 0) != (part.block.inner() >= 0) {
			return 0
		}
		return d.weight(b)
	})
	if !ok {
		return nil
	}
	return d.put(t, part, d.fill(b, maxHeight, part.args))
}

// regrow draws a part anew.
func (d Designer) regrow(t *Tree) *Tree {
	parts := t.parts()
	part := parts[d.Random.IntN(len(parts))]
	return d.put(t, part, d.grow(part.block.Sort, maxHeight))
}

// tune nudges one or two constants, or at times about half of them.
func (d Designer) tune(t *Tree) *Tree {
	numbers := 0
	for _, part := range t.parts() {
		for _, h := range part.block.holes {
			if h.sort == "" {
				numbers++
			}
		}
	}
	odds := max(2, numbers*2/3)
	if d.Random.IntN(4) == 0 {
		odds = 2
	}
	return t.renumber(func(part *Tree, i int) float64 {
		value, span := part.args[i].number, part.block.holes[i].span
		if d.Random.IntN(odds) == 0 {
			return span.around(value).fit(Nudge(value, span.whole, d.Random))
		}
		return value
	})
}

// renumber sets each constant to what choose gives, once for each distinct part.
func (t *Tree) renumber(choose func(part *Tree, hole int) float64) *Tree {
	done := map[string]*Tree{}
	return t.rewrite(func(old, rebuilt *Tree) *Tree {
		if done[old.key] == nil {
			for i, arg := range old.args {
				if arg.block == nil {
					rebuilt = rebuilt.with(i, newNumber(choose(old, i)))
				}
			}
			done[old.key] = rebuilt
		}
		return done[old.key]
	})
}

// graft adds one of donor's extensions to t, with the weight that it has there.
func (d Designer) graft(t, donor *Tree) *Tree {
	scion, ok := PickAny(d.Random, donor.parts(), func(p *Tree) bool { return p.block.inner() >= 0 })
	if !ok {
		return nil
	}
	stock, ok := d.partOfSort(t, scion.block.Sort)
	if !ok {
		return nil
	}
	return d.put(t, stock, scion.with(scion.block.inner(), stock))
}

// transplant replaces a part of t by one of donor's.
func (d Designer) transplant(t, donor *Tree) *Tree {
	parts := donor.parts()
	given := parts[d.Random.IntN(len(parts))]
	part, ok := d.partOfSort(t, given.block.Sort)
	if !ok {
		return nil
	}
	return d.put(t, part, given)
}

// blend moves each constant of t along the line to its counterpart in donor: between them, or away.
func (d Designer) blend(t, donor *Tree) *Tree {
	counterparts := donor.parts()
	share := []float64{0.5, 0.5, -0.5, 1}[d.Random.IntN(4)]
	return t.renumber(func(part *Tree, i int) float64 {
		value := part.args[i].number
		for _, other := range counterparts {
			if other.block == part.block && other.addition() == part.addition() {
				return part.block.holes[i].span.around(value).fit(value + float64(share*(other.args[i].number-value)))
			}
		}
		return value
	})
}

func (d Designer) partOfSort(t *Tree, sort Sort) (*Tree, bool) {
	return PickAny(d.Random, t.parts(), func(p *Tree) bool { return p.block.Sort == sort })
}
