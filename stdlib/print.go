package stdlib

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

func printValues(c *call) *value {
	values := slices.Clone(items(c, c.Args[0]))
	for i, v := range values {
		if values[i] = c.Unboxed(v); values[i].Type.Holds(func(t *types.Type) bool { return t.IsRecord() || t.Name == types.DequeClass }) {
			c.Errorf("unsupported", "print its values", "a dict whose values differ in type, or a deque in a container, cannot be printed")
		}
	}
	text := func(i int, otherwise string) string {
		if !c.Has(i) {
			return otherwise
		}
		given, known := c.ConstText(c.Args[i])
		if !known {
			c.Wrong(i, "a literal string")
		}
		return given
	}
	return c.DoVariant(ir.ValuePrint, text(1, " ")+"\x00"+text(2, "\n"), nil, values...)
}
