package grammar

import (
	"slices"

	"geak/interp/rng"
)

const (
	// maxHeight is the height beyond which generation takes the shortest way to the leaves.
	maxHeight = 12
	// attempts is how often an unsound tree is drawn again.
	attempts = 50
)

// Designer draws and varies the trees of a grammar.
type Designer struct {
	Grammar *Grammar
	Random  *rng.Stream
	// Traits are the wanted choices on design axes. Blocks that stand for them are drawn far more often.
	Traits map[string]string

	bold bool // numbers are drawn from the upper part of their ranges
}

// boldly makes a new part count for enough that a noisy test can tell what it is worth.
func (d Designer) boldly() Designer {
	d.bold = true
	return d
}

// Generate draws a tree of a sort that the grammar has.
func (d Designer) Generate(sort Sort) *Tree {
	for range attempts {
		if t := d.share(d.grow(sort, maxHeight), nil); t.sound(1) {
			return t
		}
	}
	return d.share(d.grow(sort, 0), nil)
}

func (d Designer) grow(sort Sort, height int) *Tree {
	blocks := d.Grammar.blocks[sort]
	lowest := slices.MinFunc(blocks, func(a, b *Block) int { return a.height - b.height }).height
	b, _ := Pick(d.Random, blocks, func(b *Block) float64 {
		if b.height > max(height, lowest) {
			return 0
		}
		return d.weight(b)
	})
	return d.fill(b, height, nil)
}

// fill completes a block, with the trees of kept where their sorts fit and with new ones elsewhere.
func (d Designer) fill(b *Block, height int, kept []*Tree) *Tree {
	kept = slices.Clone(kept)
	args := make([]*Tree, len(b.holes))
	for i, h := range b.holes {
		fits := slices.IndexFunc(kept, func(t *Tree) bool { return t.block != nil && t.block.Sort == h.sort })
		switch {
		case h.sort == "":
			value := h.span.draw(d.Random)
			if d.bold {
				value = max(value, h.span.draw(d.Random), h.span.draw(d.Random))
			}
			args[i] = newNumber(value)
		case fits >= 0:
			args[i] = kept[fits]
			kept = slices.Delete(kept, fits, fits+1)
		default:
			args[i] = d.grow(h.sort, height-1)
		}
	}
	return newTree(b, args)
}

func (d Designer) weight(b *Block) float64 {
	const pull = 16 // a power of two, so that the order of the products cannot matter
	weight := b.weight
	for axis, choice := range b.traits {
		switch wanted := d.Traits[axis]; wanted {
		case "":
		case choice:
			weight *= pull
		default:
			weight /= 2
		}
	}
	return weight
}

// share gives each shared sort one value in t: the one that it has in model, or else its first.
func (d Designer) share(t, model *Tree) *Tree {
	values := map[Sort]*Tree{}
	if model != nil {
		for _, part := range model.parts() {
			values[part.block.Sort] = part
		}
	}
	return t.rewrite(func(_, rebuilt *Tree) *Tree {
		sort := rebuilt.block.Sort
		if !slices.Contains(d.Grammar.shared, sort) {
			return rebuilt
		}
		if values[sort] == nil {
			values[sort] = rebuilt
		}
		return values[sort]
	})
}

// Pick draws an item in proportion to its weight. It fails if no weight is positive.
func Pick[T any](random *rng.Stream, items []T, weight func(T) float64) (picked T, ok bool) {
	total := 0.0
	for _, item := range items {
		if w := weight(item); w > 0 {
			total += w
			if random.Float64()*total < w {
				picked, ok = item, true
			}
		}
	}
	return picked, ok
}

// PickAny draws uniformly among the items that qualify. It fails if none does.
func PickAny[T any](random *rng.Stream, items []T, qualifies func(T) bool) (T, bool) {
	return Pick(random, items, func(item T) float64 {
		if qualifies(item) {
			return 1
		}
		return 0
	})
}
