package types

// Traits say what CPython may have where gk has a number or an array's element. They never change how it is
// stored. The zero value is a NumPy number of exactly the type's kind.
type Traits struct {
	Origin Origin
	// Also has the other kinds that it may have in CPython: an int that met a float is stored as one, and an
	// array of the ints of a list is of floats if the list is empty.
	Also Kinds
	// Listed is set where an array is of ints if the list that it was made from held no float.
	Listed bool
	// Copied is set where an array may be a copy that was made only to give it this element type.
	Copied bool
	// Range is set on a list that may stand for a range, which equals no list.
	Range bool
}

// Origin tells Python's own numbers from NumPy's, which divide by zero and add bools in another way.
type Origin uint8

// The origins.
const (
	NumPy Origin = iota
	Python
	Either
	Nowhere // of the items of a list that nothing is ever put in
)

// Kinds is a set of the kinds of number.
type Kinds uint8

// KindsOf gives the set of one kind of number.
func KindsOf(k Kind) Kinds { return 1 << (k - BoolKind) }

// common holds the number types that differ from Bool, Int and Float only in their origin, which most do.
var common = func() (table [3][4]*Type) {
	for k, t := range []*Type{Bool, Int, Float} {
		table[k] = [4]*Type{NumPy: t}
		for origin := Python; origin <= Nowhere; origin++ {
			table[k][origin] = &Type{Kind: t.Kind, Traits: Traits{Origin: origin}}
		}
	}
	return table
}()

// With gives a number type with other traits.
func (t *Type) With(traits Traits) *Type {
	switch traits.Also &^= KindsOf(t.Kind); {
	case traits == t.Traits:
		return t
	case t.Name == "" && traits == Traits{Origin: traits.Origin}:
		return common[t.Kind-BoolKind][traits.Origin]
	}
	return &Type{Kind: t.Kind, Name: t.Name, Traits: traits}
}

// From gives a number type with another origin, and any other type as it is.
func (t *Type) From(origin Origin) *Type {
	if !t.IsNumber() {
		return t
	}
	traits := t.Traits
	traits.Origin = origin
	return t.With(traits)
}

// MayBe reports whether a number of type t may be of a kind in CPython.
func (t *Type) MayBe(k Kind) bool { return t.Kind == k || t.Also&KindsOf(k) != 0 }

// MayBePython reports whether t is a number that may be Python's own.
func (t *Type) MayBePython() bool { return t.Origin != NumPy }

// MayBeNumPy reports whether t is an array, or a number that may be NumPy's.
func (t *Type) MayBeNumPy() bool { return t.Origin == NumPy || t.Origin == Either }

// OriginOf gives the origin of the result of an operator, which is NumPy's if either operand is.
func OriginOf(a, b *Type) Origin {
	switch {
	case !a.MayBePython() || !b.MayBePython():
		return NumPy
	case a.MayBeNumPy() || b.MayBeNumPy():
		return Either
	}
	return Python
}

// promotedTraits gives the traits of the result of an operator, apart from its origin.
func promotedTraits(a, b *Type) (traits Traits) {
	if a.Also|b.Also == 0 {
		return traits
	}
	for left := BoolKind; left <= FloatKind; left++ {
		for right := BoolKind; right <= FloatKind; right++ {
			if a.MayBe(left) && b.MayBe(right) {
				traits.Also |= KindsOf(max(left, right))
			}
		}
	}
	traits.Listed = (a.Listed || b.Listed) && traits.Also != KindsOf(FloatKind)
	return traits
}

// joinedTraits gives the traits of a number that is of type a on one path and b on another.
func joinedTraits(a, b *Type) Traits {
	switch {
	case a.Origin == Nowhere:
		return b.Traits
	case b.Origin == Nowhere:
		return a.Traits
	}
	traits := Traits{Origin: a.Origin, Also: a.Also | b.Also | KindsOf(a.Kind) | KindsOf(b.Kind), Listed: a.Listed || b.Listed, Copied: a.Copied || b.Copied}
	if a.Origin != b.Origin {
		traits.Origin = Either
	}
	return traits
}

// Identical reports whether two types are Equal and have the same traits throughout.
func Identical(a, b *Type) bool {
	return a == b || a.Traits == b.Traits && alikeIn(a, b, Identical)
}
