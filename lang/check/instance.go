package check

import (
	"strings"

	"geak/lang/ir"
	"geak/lang/types"
)

// NewInstance makes an object of one of the library's classes, which holds one value. Its methods are the
// builtins whose names start with the class's.
func (c *Checker) NewInstance(class string, content *Value) *Value {
	return c.Do(ir.Pack, types.Instance(class, content.Type), content)
}

// Content gives the value that an instance holds.
func (c *Checker) Content(instance *Value) *Value {
	return c.Do(ir.Load, instance.Type.Elem, instance, c.Int(0))
}

// special gives the method of an instance that stands for an operator, or nil if v is no instance. Its name is
// _ and the operator, as in _+, _[] and _truth.
func (c *Checker) special(v *Value, name string) *Value {
	if v.Kind() != types.InstanceKind {
		return nil
	}
	if name = "_" + strings.TrimPrefix(name, "_"); c.config.Library.method(v.Type.Name, name) == nil {
		c.Errorf("type-mismatch", "use its methods", "%s cannot be used in this way", article(v.Type))
	}
	return c.Attribute(v, name)
}

// Unboxed gives the list in a deque, and any other value as it is.
func (c *Checker) Unboxed(v *Value) *Value {
	if v.Type.Name != types.DequeClass {
		return v
	}
	return c.tupleItem(c.Content(v), 0)
}
