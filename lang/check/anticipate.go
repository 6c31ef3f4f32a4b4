package check

import (
	"strings"

	"geak/lang/ir"
	"geak/lang/types"
)

// raisesAsPython reports whether a missing item in the code being checked is the same exception in Python.
// In most of the library it would only be a detail of how gk computes.
func (c *Checker) raisesAsPython() bool {
	library := c.frame.library
	owner := library[:max(strings.LastIndexByte(library, '.'), 0)]
	return library == "" || library == "dict.pop" || owner == "heapq" || owner == "list" || owner == types.DequeClass
}

// missingItem gives the class that Python raises for an item that a container lacks.
func missingItem(container *Value) string {
	if container.Kind() == types.DictKind || container.Kind() == types.SetKind {
		return "KeyError"
	}
	return "IndexError"
}

// foresee is Expect for a test that the VM makes too, so that it is needed only if a try catches the class.
func (c *Checker) foresee(class, message string, ok func() *Value) {
	if c.catches(class) {
		c.Expect(ok(), class, message)
	}
}

// anticipate tests beforehand for the common ways in which the VM would fail s.
func (c *Checker) anticipate(s *ir.Stmt, args []*Value) {
	switch kernel, _, _ := strings.Cut(strings.TrimPrefix(s.Text, "arg"), "."); {
	case s.Op.Has(ir.Acts):
		c.anticipateDraw(s.Op, args)
	case !c.raisesAsPython():
	case s.Op == ir.DictGet || s.Op == ir.DictRemove:
		c.foresee("KeyError", "the key is not in the dict", func() *Value {
			return c.Compare(">=", c.Do(ir.DictFind, types.Int, args[:2]...), c.Int(0))
		})
	case s.Op == ir.SetDiscard:
		c.foresee("KeyError", "the item is not in the set", func() *Value {
			return c.Binary("|", c.Do(ir.SetContains, types.Bool, args[:2]...), c.Unary("not", args[2]))
		})
	case s.Op == ir.ItemsBest:
		c.foresee("ValueError", s.Text+" of no items", func() *Value { return c.Truth(c.Length(args[0], 0)) })
	case s.Op == ir.ArrayReduce && len(args) == 1 && (kernel == "min" || kernel == "max"):
		c.foresee("ValueError", kernel+" of an empty array", func() *Value { return c.Truth(c.Size(args[0])) })
	default:
		c.anticipateIndices(s, args)
	}
}

func (c *Checker) anticipateIndices(s *ir.Stmt, args []*Value) {
	within := func(axis int, index *Value) {
		c.foresee(missingItem(args[0]), "the index is out of range", func() *Value {
			n := c.Length(args[0], axis)
			return c.none(c.Binary("|", c.Compare(">=", index, n), c.Compare("<", index, c.Unary("-", n))))
		})
	}
	switch {
	case s.Op == ir.ListPop, (s.Op == ir.Load || s.Op == ir.Store) && isIndexed(args[0]):
		for axis := range max(args[0].Type.Rank, 1) {
			within(axis, args[1+axis])
		}
	case s.Op == ir.ArrayGather:
		for i, index := range args[1:] {
			if s.Text == "column" {
				i = 1 - i
			}
			within(i, index)
		}
	case s.Op == ir.ArrayView:
		bounds := args[1:]
		for axis, letter := range strings.ReplaceAll(s.Text, "n", "") {
			if letter == 'i' {
				within(axis, bounds[0])
			}
			bounds = bounds[map[rune]int{'i': 1, 's': 3}[letter]:]
		}
	}
}

func isIndexed(v *Value) bool {
	return isArray(v) || v.Kind() == types.ListKind || v.Kind() == types.SequenceKind
}

// anticipateDraw takes the operands of a native that starts with its stream.
func (c *Checker) anticipateDraw(op ir.Op, args []*Value) {
	switch {
	case op == ir.RandomBelow && len(args) == 2:
		class := "ValueError"
		if c.builtin == "random.choice" || c.builtin == "random.choices" {
			class = "IndexError"
		}
		c.foresee(class, "there is nothing to choose from", func() *Value { return c.Compare(">", args[1], c.Int(0)) })
	case op == ir.RandomSample:
		c.foresee("ValueError", "the sample is larger than the population", func() *Value { return c.Compare("<=", args[2], args[1]) })
	case op == ir.RandomWeighted:
		c.foresee("ValueError", "the weights do not sum to a positive number", func() *Value {
			return c.Compare(">", c.CallBuiltin("np.sum", args[1]), c.Int(0))
		})
	}
}
