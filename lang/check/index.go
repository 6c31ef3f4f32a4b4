package check

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// Index gives v[index].
func (c *Checker) Index(v, index *Value) *Value {
	if v.tag != nil || index.Type.HasUnion() {
		return c.onBoth(v, index, c.Index)
	}
	switch v = c.Unboxed(c.Present(v)); {
	case isArray(v) && v.nodes && index.Type == sliceType:
		part := c.selection(v, index).get()
		return &Value{Type: part.Type, Var: part.Var, nodes: true}
	case isArray(v):
		return c.selection(v, index).get()
	case v.Type.IsRecord():
		return c.item(c.cell(v, index), c.Int(0))
	case v.Kind() == types.InstanceKind:
		return c.Apply(c.special(v, "[]"), index)
	case v.Kind() == types.DictKind:
		return c.dictItem(v, index)
	case v.Kind() == types.TupleKind:
		return c.indexTuple(v, index)
	case v.iterator != nil && v.iterator.step != nil:
		return c.indexRange(v.iterator, index)
	case v.Kind() == types.StrKind && index.Type != sliceType:
		v = c.letters(v)
	case v.Kind() == types.SetKind:
		c.Errorf("type-mismatch", "write list(...) or sorted(...) round it", "a set cannot be indexed")
	case !v.Type.IsObject():
		c.Errorf("type-mismatch", "check how many dimensions the array has", "%s cannot be indexed", article(v.Type))
	case index.Type == sliceType:
		result := &Value{Type: c.Container(types.ListKind)}
		if v.Kind() == types.SequenceKind {
			result.Type = v.Type
		}
		return like(v, c.Do(ir.ListSlice, result.Type, append([]*Value{c.AdmitAll(result, v)}, index.Items...)...))
	}
	return c.item(v, c.listIndex(index))
}

func (c *Checker) listIndex(index *Value) *Value {
	if index.Type.IsObject() {
		c.Errorf("type-mismatch", "make the list an array with np.array(...), or index it as a[i][j]",
			"a list cannot be indexed by %s", article(index.Type))
	}
	return c.Integer(index, "an index")
}

func (c *Checker) indexRange(r *iterator, index *Value) *Value {
	n := r.count()
	if index.Type == sliceType {
		return c.CallBuiltin("_slice_range", append([]*Value{n, r.start, r.step}, index.Items...)...)
	}
	i := c.listIndex(index)
	i = c.Select(c.Compare("<", i, c.Int(0)), c.Binary("+", i, n), i)
	c.Expect(c.Contains(c.Range(c.Int(0), n, c.Int(1)), i), "IndexError", "the index is out of range")
	return r.at(i)
}

func (c *Checker) indexTuple(v, index *Value) *Value {
	n := int64(len(v.Type.Items))
	if i, known := index.ConstInt(); known {
		if i < -n || i >= n {
			c.Errorf("index-range", "", "index %d is out of range for %s", i, article(v.Type))
		}
		return c.tupleItem(v, int((i+n)%n))
	}
	items := c.Unpack(v, int(n))
	if index.Type == sliceType && index.Items[2].Kind() == types.NoneKind {
		bound := func(v *Value, otherwise int64) (int64, bool) {
			i, known := v.ConstInt()
			if i < 0 {
				i = max(i+n, 0)
			}
			if v.Kind() == types.NoneKind {
				return otherwise, true
			}
			return min(i, n), known
		}
		start, startKnown := bound(index.Items[0], 0)
		if stop, stopKnown := bound(index.Items[1], n); startKnown && stopKnown {
			return c.Tuple(items[start:max(start, stop)]...)
		}
	}
	if index.Type == sliceType {
		if step, _ := index.Items[2].ConstInt(); step == -1 && index.Items[0].Kind() == types.NoneKind && index.Items[1].Kind() == types.NoneKind {
			slices.Reverse(items)
			return c.Tuple(items...)
		}
		return asTuple(c.Index(c.List(items...), index))
	}
	return c.Index(c.List(items...), index)
}

// Store emits v[index] = item.
func (c *Checker) Store(v, index, item *Value) {
	if v.tag != nil || index.Type.HasUnion() || item.tag != nil {
		c.cases([]*Value{v, index, item}, func(args []*Value) *Value {
			c.Store(args[0], args[1], args[2])
			return c.None()
		})
		return
	}
	switch v = c.Unboxed(c.Present(v)); {
	case isArray(v):
		c.selection(v, index).set(item)
	case v.Type.IsRecord() && c.field(v, index) < 0:
		c.Errorf("mixed-items", "give it all its keys where it is written out", "%s cannot take a new key", article(v.Type))
	case v.Type.IsRecord():
		c.Store(c.cell(v, index), c.Int(0), item)
	case v.Kind() == types.DictKind:
		c.Do(ir.DictSet, nil, v, c.AdmitKey(v, index), c.Admit(v, item))
	case v.Kind() != types.ListKind:
		c.Errorf("type-mismatch", "use a list or an array", "the items of %s cannot be assigned", article(v.Type))
	case index.Type == sliceType:
		c.Do(ir.ListSplice, nil, v, index.Items[0], index.Items[1], index.Items[2], c.AdmitAll(v, item))
	default:
		c.Do(ir.Store, nil, v, c.listIndex(index), c.Admit(v, item))
	}
}

// Delete emits del v[index].
func (c *Checker) Delete(v, index *Value) {
	switch v = c.Unboxed(c.Present(v)); {
	case v.Kind() == types.DictKind:
		c.Do(ir.DictRemove, c.Known(v.Type.Elem, v), v, c.Probe(v.Type.Key, index))
	case v.Kind() != types.ListKind:
		c.Errorf("type-mismatch", "for an array, use np.delete", "the items of %s cannot be deleted", article(v.Type))
	case index.Type == sliceType:
		c.Do(ir.ListDelete, nil, append([]*Value{v}, index.Items...)...)
	default:
		c.Do(ir.ListPop, c.Known(v.Type.Elem, v), v, c.listIndex(index))
	}
}
