// Package types describes the static types of gk values.
package types

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is the outermost form of a type.
type Kind uint8

// The kinds of type. Those from ArrayKind on live in the arena.
const (
	UnknownKind Kind = iota // the items of a container that nothing was put in yet
	NoneKind
	BoolKind
	IntKind
	FloatKind
	StrKind
	HostKind
	UnionKind    // one of Items, depending on the path taken; only variables have such a type, and only in the checker
	OptionalKind // Elem or None
	ArrayKind
	ListKind
	SetKind
	DictKind
	TupleKind
	SequenceKind // a list, set or vector, depending on the path taken: it can only be read
	InstanceKind // an object of the library's class Name, such as a random generator: it holds one Elem
)

// MaxRank is the highest rank of an array.
const MaxRank = 3

// Type is a gk type. The Elem and Key of a container widen in place while a program is checked.
type Type struct {
	Kind   Kind
	Rank   int     // of an array
	Elem   *Type   // of an array, list, set, sequence or optional; the values of a dict
	Key    *Type   // of a dict
	Items  []*Type // of a tuple or a union
	Name   string  // of a host object, a class or a narrow number; of a dict, what a missing key gives; of a list or a set, that it cannot be changed
	Traits         // of a number or a list
}

// The types that have no parts.
var (
	Unknown = &Type{Kind: UnknownKind}
	None    = &Type{Kind: NoneKind}
	Bool    = &Type{Kind: BoolKind}
	Int     = &Type{Kind: IntKind}
	Float   = &Type{Kind: FloatKind}
	Str     = &Type{Kind: StrKind}
)

// Array is a NumPy array of Bool, Int or Float. Rank 0 gives elem itself.
func Array(elem *Type, rank int) *Type {
	if rank == 0 {
		return elem
	}
	return &Type{Kind: ArrayKind, Elem: elem.From(NumPy), Rank: rank}
}

// List is a Python list.
func List(elem *Type) *Type { return &Type{Kind: ListKind, Elem: elem} }

// The Names of lists and sets that cannot be changed.
const (
	TupleName       = "tuple"
	FrozenName      = "frozenset"
	MaybeFrozenName = "set or frozenset"
)

// LooseTuple is a Python tuple whose length is not fixed. It is stored as a list.
func LooseTuple(elem *Type) *Type { return &Type{Kind: ListKind, Elem: elem, Name: TupleName} }

// IsTuple reports whether t is a tuple, of a fixed length or not.
func (t *Type) IsTuple() bool {
	return t.Kind == TupleKind || t.Kind == ListKind && t.Name == TupleName
}

// Set is a Python set.
func Set(elem *Type) *Type { return &Type{Kind: SetKind, Elem: elem} }

// Dict is a Python dict.
func Dict(key, value *Type) *Type { return &Type{Kind: DictKind, Key: key, Elem: value} }

// Tuple is a Python tuple of fixed length.
func Tuple(items ...*Type) *Type { return &Type{Kind: TupleKind, Items: items} }

// Host is an opaque object of the embedding program, such as ctx.
func Host(name string) *Type { return &Type{Kind: HostKind, Name: name} }

// Instance is an object of one of the library's classes.
func Instance(class string, content *Type) *Type {
	return &Type{Kind: InstanceKind, Name: class, Elem: content}
}

// DequeClass is the class of a deque, which holds a list and the most items that this may have.
const DequeClass = "collections.deque"

// Optional is t or None.
func Optional(t *Type) *Type {
	switch t.Kind {
	case UnknownKind:
		return None
	case NoneKind, OptionalKind:
		return t
	}
	return &Type{Kind: OptionalKind, Elem: t}
}

// Required is t without its None.
func (t *Type) Required() *Type {
	if t.Kind == OptionalKind {
		return t.Elem
	}
	return t
}

// IsNumber reports whether t is Bool, Int or Float.
func (t *Type) IsNumber() bool { return t.Kind >= BoolKind && t.Kind <= FloatKind }

// IsInteger reports whether t is Bool or Int.
func (t *Type) IsInteger() bool { return t.Kind == BoolKind || t.Kind == IntKind }

// IsObject reports whether a value of type t refers to the arena.
func (t *Type) IsObject() bool { return t.Required().Kind >= ArrayKind }

// Scalar is the type of an array's elements, or t itself.
func (t *Type) Scalar() *Type {
	if t.Kind == ArrayKind {
		return t.Elem
	}
	return t
}

// Parts lists the types that t is made of.
func (t *Type) Parts() []*Type {
	switch {
	case t.Key != nil:
		return []*Type{t.Key, t.Elem}
	case t.Elem != nil:
		return []*Type{t.Elem}
	}
	return t.Items
}

// Holds reports whether t, or any type that it is made of, passes a test.
func (t *Type) Holds(test func(*Type) bool) bool {
	return test(t) || slices.ContainsFunc(t.Parts(), func(part *Type) bool { return part.Holds(test) })
}

// Equal reports whether two types have the same structure, whatever their traits.
func Equal(a, b *Type) bool { return a == b || alikeIn(a, b, Equal) }

func alikeIn(a, b *Type, parts func(a, b *Type) bool) bool {
	return a.Kind == b.Kind && a.Rank == b.Rank && a.Name == b.Name && slices.EqualFunc(a.Parts(), b.Parts(), parts)
}

// Clone copies t, so that widening the copy leaves t alone.
func (t *Type) Clone() *Type {
	if t == nil || t.Kind < OptionalKind {
		return t
	}
	clone := &Type{Kind: t.Kind, Rank: t.Rank, Name: t.Name, Elem: t.Elem.Clone(), Key: t.Key.Clone()}
	for _, item := range t.Items {
		clone.Items = append(clone.Items, item.Clone())
	}
	return clone
}

var kindNames = [...]string{
	UnknownKind: "?", NoneKind: "None", BoolKind: "bool", IntKind: "int", FloatKind: "float", StrKind: "str",
	HostKind: "host", UnionKind: "union", OptionalKind: "optional", ArrayKind: "ndarray", ListKind: "list", SetKind: "set",
	DictKind: "dict", TupleKind: "tuple", SequenceKind: "sequence", InstanceKind: "instance",
}

// String gives the Python name of the kind.
func (k Kind) String() string { return kindNames[k] }

// String spells t as diagnostics do.
func (t *Type) String() string {
	switch {
	case t.IsNarrow():
		return t.Name
	case t.IsRecord():
		return t.recordString()
	case t.Kind == ListKind && t.IsTuple():
		return fmt.Sprintf("tuple[%s, ...]", t.Elem)
	}
	switch t.Kind {
	case HostKind:
		return t.Name
	case InstanceKind:
		return t.Name + " object"
	case OptionalKind:
		return t.Elem.String() + " or None"
	case ArrayKind:
		return fmt.Sprintf("%d-D %s array", t.Rank, t.Elem)
	case ListKind, SetKind, DictKind, TupleKind, SequenceKind, UnionKind:
		var parts []string
		for _, part := range t.Parts() {
			parts = append(parts, part.String())
		}
		if t.Kind == UnionKind {
			return strings.Join(parts, " or ")
		}
		return fmt.Sprintf("%s[%s]", t.Kind, strings.Join(parts, ", "))
	}
	return t.Kind.String()
}
