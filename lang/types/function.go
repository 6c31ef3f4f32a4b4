package types

import (
	"cmp"
	"slices"
)

// A function that is stored, or that differs between paths, is a number. Its type lists the functions that it may
// be, each as an item whose Rank is its number.
const functionsName = "function"

// Functions is the type of the one function with a number.
func Functions(number int) *Type {
	return &Type{Kind: HostKind, Name: functionsName, Items: []*Type{{Kind: HostKind, Rank: number}}}
}

// IsFunctions reports whether t is the type of a function that is stored.
func (t *Type) IsFunctions() bool { return t.Kind == HostKind && t.Items != nil }

func joinFunctions(a, b *Type) *Type {
	items := slices.Concat(a.Items, b.Items)
	slices.SortFunc(items, func(a, b *Type) int { return cmp.Compare(a.Rank, b.Rank) })
	return &Type{Kind: HostKind, Name: functionsName, Items: slices.CompactFunc(items, Equal)}
}
