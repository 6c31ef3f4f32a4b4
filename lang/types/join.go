package types

import "slices"

// MaxParts bounds the size of a type, so that no program can make one grow without end.
const MaxParts = 64

// Joiner finds the types that values take where they meet.
type Joiner struct {
	// Widened is set when the items of a container took a wider type, which outdates code already checked.
	Widened bool
	// NumbersApart makes Meet keep ints from floats, and Python's numbers from NumPy's, which is slower.
	NumbersApart bool
}

// Join gives the narrowest type that holds both a and b, or nil if there is none.
// Containers can be aliased, so they are never converted: both widen in place instead. An array is converted,
// and its traits say so.
func (j *Joiner) Join(a, b *Type) *Type {
	switch a, b = j.Merged(a), j.Merged(b); {
	case a == b || b.Kind == UnknownKind:
		return a
	case a.Kind == UnknownKind:
		return b
	case a.Kind == NoneKind:
		return Optional(b)
	case b.Kind == NoneKind:
		return Optional(a)
	case a.Kind == OptionalKind || b.Kind == OptionalKind:
		if both := j.Join(a.Required(), b.Required()); both != nil {
			return Optional(both)
		}
		return nil
	case a.IsNumber() && b.IsNumber():
		return joinNumbers(a, b)
	case a.IsTuple() && b.IsTuple() && (a.Kind != TupleKind || b.Kind != TupleKind || len(a.Items) != len(b.Items)):
		return j.joinLoose(a, b)
	case a.Kind != b.Kind || a.Kind == SequenceKind || a.IsTuple() != b.IsTuple():
		return j.joinSequences(a, b)
	}
	return j.joinSameKind(a, b)
}

func (j *Joiner) joinSameKind(a, b *Type) *Type {
	switch a.Kind {
	case ArrayKind:
		if a.Rank == b.Rank {
			elem := joinNumbers(a.Elem, b.Elem)
			traits := elem.Traits
			traits.Copied = traits.Copied || !Equal(a, b)
			return Array(elem.With(traits), a.Rank)
		}
	case TupleKind:
		return joinTuples(a, b, j.Join)
	case InstanceKind:
		if a.Name == b.Name && (Equal(a, b) || a.Elem.Kind == TupleKind) && j.Join(a.Elem, b.Elem) != nil {
			return a
		}
	case DictKind, ListKind, SetKind:
		if a.Kind == DictKind && (a.Name != b.Name || !j.Widen(a, &a.Key, b.Key) || !j.Widen(b, &b.Key, a.Key)) {
			return nil
		}
		if !j.Widen(a, &a.Elem, b.Elem) || !j.Widen(b, &b.Elem, a.Elem) {
			return nil
		}
		if a.Range != b.Range {
			a.Range, b.Range, j.Widened = true, true, true
		}
		if a.Kind == SetKind && a.Name != b.Name {
			return &Type{Kind: SetKind, Elem: a.Elem, Name: MaybeFrozenName}
		}
		return a
	default:
		if a.IsFunctions() && b.IsFunctions() {
			return joinFunctions(a, b)
		}
		if Equal(a, b) {
			return a
		}
	}
	return nil
}

func joinTuples(a, b *Type, join func(a, b *Type) *Type) *Type {
	items := make([]*Type, len(a.Items))
	for i := range items {
		if items[i] = join(a.Items[i], b.Items[i]); items[i] == nil {
			return nil
		}
	}
	return Tuple(items...)
}

// joinLoose joins tuples of different lengths. Nothing changes a tuple, so it can be converted.
func (j *Joiner) joinLoose(a, b *Type) *Type {
	elem := Unknown
	for _, part := range slices.Concat(a.Parts(), b.Parts()) {
		if elem = j.Join(elem, part); elem == nil {
			return nil
		}
	}
	return LooseTuple(elem)
}

// joinSequences lets a list meet a set or a vector with the same items.
func (j *Joiner) joinSequences(a, b *Type) *Type {
	for _, t := range []*Type{a, b} {
		if t.Kind != ListKind && t.Kind != SetKind && t.Kind != SequenceKind && t.Rank != 1 {
			return nil
		}
	}
	elem := j.Join(a.Elem, b.Elem)
	if elem == nil {
		return nil
	}
	for _, t := range []*Type{a, b} {
		if (t.Kind == ListKind || t.Kind == SetKind) && !t.IsTuple() && !Equal(t.Elem, elem) {
			j.Widen(t, &t.Elem, elem)
		}
		if !Equal(t.Elem, elem) && t.Elem != Unknown {
			return nil
		}
	}
	return &Type{Kind: SequenceKind, Elem: elem}
}

// Widen makes part, which is the Elem or Key of container, hold values of type t too, and reports whether it can.
func (j *Joiner) Widen(container *Type, part **Type, t *Type) bool {
	if !t.fitsIn(container) {
		return false
	}
	wider := j.Join(*part, t)
	if wider == nil || !wider.fitsIn(container) {
		return false
	}
	if !Identical(wider, *part) {
		*part = wider
		j.Widened = true
	}
	return true
}

// Small reports whether t has at most MaxParts parts.
func (t *Type) Small() bool { return t.fitsIn(nil) }

// fitsIn reports whether t is small and does not hold container, which would make a cycle.
func (t *Type) fitsIn(container *Type) bool {
	budget := MaxParts
	var fits func(t *Type) bool
	fits = func(t *Type) bool {
		if budget--; budget < 0 || t == container {
			return false
		}
		for _, part := range t.Parts() {
			if !fits(part) {
				return false
			}
		}
		return true
	}
	return fits(t)
}
