package interp

import (
	"cmp"
	"slices"

	"geak/interp/kernel"
	"geak/lang/types"
)

const recordsName = "records"

// MaxRecord is the length up to which tuples of numbers can lie flat.
const MaxRecord = 8

// Records is the type of a list that holds the items of its tuples, which are numbers, side by side, or of a dict
// that holds its keys so. The optimiser scales the indices, and gives a key as so many operands.
func Records(container *types.Type, items []*types.Type) *types.Type {
	t := &types.Type{Kind: types.ListKind, Name: recordsName, Elem: types.Int, Items: items}
	switch container.Kind {
	case types.DictKind:
		t.Kind, t.Key, t.Elem = types.DictKind, types.Int, container.Elem
	case types.SetKind: // that a dict stands for
		t.Kind, t.Key = types.DictKind, types.Int
	}
	return t
}

// Width gives how many words each item of a list, or key of a dict, takes.
func Width(t *types.Type) int {
	if t != nil && t.Items != nil && t.Name == recordsName {
		return len(t.Items)
	}
	return 1
}

func (v *view) width() int { return Width(v.typ) }

// checkRecord words an index that is out of range as the program wrote it.
func (c *Call) checkRecord(o *object, index int) {
	if width, n := o.width(), len(o.data); width > 1 && (index >= n || index < -n) {
		c.position((index-(width-1)*int(boolWord(index < 0)))/width, n/width)
	}
}

// compareRecords is compare for the tuples at two places.
func (v *view) compareRecords(a, b int) int {
	width := len(v.typ.Items)
	for k, t := range v.typ.Items {
		x, y := v.data[a*width+k], v.data[b*width+k]
		order := cmp.Compare(int64(x), int64(y))
		if t.Kind == types.FloatKind {
			if order = compareFloats(float(x), float(y)); float(x) != float(y) {
				return order // a NaN decides too, for neither
			}
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// orderRecords gives the places of the first so many tuples in stable order, or of more. The kernels sort by the
// first item, and only ties are compared whole.
func (c *Call) orderRecords(o *object, wanted int, descending bool) []Word {
	t, n := o.typ.Items[0], len(o.data)/o.width()
	firsts := c.scratch(n)
	c.readLine(firsts, o.data, 0, o.width())
	whole := func(a, b Word) int {
		c.work(2)
		return cmp.Or(o.compareRecords(int(a), int(b))*(1-2*int(boolWord(descending))), int(a)-int(b))
	}
	tied := func(a, b Word) bool { return c.equal(t, firsts[a], firsts[b]) }
	if t.Kind == types.FloatKind && c.allNaN(firsts) {
		places := c.scratch(n)
		kernel.Iota(places, 0, 1)
		return places
	}
	places := c.orderKeys(t, firsts, min(wanted+1, n), descending)
	if len(places) < n && tied(places[wanted], places[max(wanted-1, 0)]) {
		places = c.orderKeys(t, firsts, n, descending)
	}
	for start, end := 0, 1; start < len(places); start, end = end, end+1 {
		for end < len(places) && tied(places[start], places[end]) {
			end++
		}
		slices.SortFunc(places[start:end], whole)
	}
	return places
}
