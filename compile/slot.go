package compile

import (
	"slices"

	"geak/interp"
	"geak/lang/types"
)

// Slot is a place in a host where a gk function fits. Its arguments are numbered in the order
// Params, Extras, Globals.
type Slot struct {
	Name, Doc string
	Decorator string              // such as "heuristic", for @heuristic(Name)
	Params    []Param             // bound by position, unless the function uses their names
	Extras    []Param             // bound by name
	Globals   []Param             // visible as free names
	Results   []*types.Type       // what the function may return; lists and arrays convert, and ints to floats
	Methods   map[string][]Method // by the name of a host type
}

// Param is a parameter of a slot or of a method.
type Param struct {
	Name, Doc string
	Type      *types.Type
	Fixed     bool     // it is the same in all runs between two Resets, so work on it alone is done once
	Nodes     bool     // an ascending int vector that a program may treat as a set, an array or a list
	Owned     bool     // a list that the program changes in place; other arguments are copied before a write
	Columns   int      // of a matrix of points that always has so many; their arithmetic then needs no arrays
	Choices   []string // of a method: a string out of these, which Call.Int reads as its index
	Default   string   // of a method: a literal
}

// Method is a function of a host object.
type Method struct {
	Name, Doc string
	Params    []Param
	Result    *types.Type // nil for None
	Mutates   bool        // it changes its first parameter in place
	Func      func(c *interp.Call)
}

// Args lists the slot's arguments by number.
func (s *Slot) Args() []Param { return slices.Concat(s.Params, s.Extras, s.Globals) }
