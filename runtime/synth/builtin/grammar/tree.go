package grammar

import (
	"cmp"
	"slices"
	"strconv"
)

const (
	// maxCost bounds the summed cost of a tree's distinct blocks. A unit is about 0.1 ms of a greedy
	// solve at n = 200. Work that is done once for an instance counts less, as perturbed runs share it.
	maxCost = 12
	// maxParts bounds a tree's distinct blocks, which keeps its program within a screen.
	maxParts = 44
	// mostBulk is how many times those bounds a tree may reach, by extensions that have each proved their worth.
	mostBulk = 1.5
)

// Tree is a block with its holes filled, or a number. It never changes.
type Tree struct {
	block  *Block // nil for a number
	args   []*Tree
	number float64
	key    string // equal for equal trees
	form   string // equal for trees that differ only in their numbers
}

func newTree(b *Block, args []*Tree) *Tree {
	var keys, forms string
	for _, arg := range args {
		keys, forms = keys+arg.key+",", forms+arg.form
	}
	return &Tree{block: b, args: args, key: b.key + "(" + keys + ")", form: b.key + "(" + forms + ")"}
}

func newNumber(value float64) *Tree {
	return &Tree{number: value, key: strconv.FormatFloat(value, 'g', -1, 64)}
}

// with returns the tree with another argument in one hole.
func (t *Tree) with(hole int, arg *Tree) *Tree {
	args := slices.Clone(t.args)
	args[hole] = arg
	return newTree(t.block, args)
}

// parts lists the distinct subtrees that are not numbers, each after its own parts.
func (t *Tree) parts() []*Tree {
	var parts []*Tree
	seen := map[string]bool{}
	var visit func(*Tree)
	visit = func(part *Tree) {
		if part.block == nil || seen[part.key] {
			return
		}
		seen[part.key] = true
		for _, arg := range part.args {
			visit(arg)
		}
		parts = append(parts, part)
	}
	visit(t)
	return parts
}

// rewrite rebuilds the tree from its leaves up, passing each part through change.
func (t *Tree) rewrite(change func(old, rebuilt *Tree) *Tree) *Tree {
	if t.block == nil {
		return t
	}
	args := make([]*Tree, len(t.args))
	for i, arg := range t.args {
		args[i] = arg.rewrite(change)
	}
	return change(t, newTree(t.block, args))
}

// replace changes every occurrence of a part, as a change to a variable changes all its uses.
func (t *Tree) replace(part, by *Tree) *Tree {
	return t.rewrite(func(old, rebuilt *Tree) *Tree {
		if old.key == part.key {
			return by
		}
		return rebuilt
	})
}

// sound reports whether the tree is within a bulk, and adds nothing twice.
func (t *Tree) sound(bulk float64) bool {
	return t.bulk() <= bulk && !slices.ContainsFunc(t.parts(), (*Tree).repeats)
}

// bulk is the tree's cost or its length, whichever is the larger share of its bound.
func (t *Tree) bulk() float64 {
	parts, cost := t.parts(), 0.0
	for _, part := range parts {
		cost += part.block.cost
	}
	return max(cost/maxCost, float64(len(parts))/maxParts)
}

// repeats reports whether the tree extends one that already has the same addition, numbers aside.
func (t *Tree) repeats() bool {
	for below := t; below.block.inner() >= 0; {
		below = below.args[below.block.inner()]
		if below.addition() == t.addition() {
			return true
		}
	}
	return false
}

// addition is the form of a tree without the one that it extends.
func (t *Tree) addition() string {
	var forms string
	for i, arg := range t.args {
		if i != t.block.inner() {
			forms += arg.form
		}
	}
	return cmp.Or(forms, t.block.key)
}
