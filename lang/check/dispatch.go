package check

// A function that is put in a container, or chosen by an if, becomes its number in a table. A call through such
// a number is emitted once for each function that it may be.
//
// The number does not say which call made a closure. So one that sees the variables of a call that is repeated
// is transient: it must not get out of that call.

import (
	"fmt"
	"slices"

	"geak/lang/types"
)

// tabled is a function that has a number.
type tabled struct {
	identity  string
	value     *Value
	transient bool
}

func (f *closure) transient() bool {
	return f.scope.sees(func(f *frame) bool { return f.repeated }) && f.closes()
}

// isStorable reports whether v is a function that needs no values of its own.
func (c *Checker) isStorable(v *Value) bool {
	if f := v.closure; f != nil {
		outlived := f.scope.sees(func(f *frame) bool { return f.repeated && f.over })
		return f.memo == nil && !outlived && !slices.ContainsFunc(f.defaults, func(v *Value) bool { return v != nil && (v.Var == nil || !v.Var.Const) })
	}
	return v.receiver == nil && c.config.Library.byName[v.path] != nil
}

// storedFunction gives a function that isStorable as its number.
func (c *Checker) storedFunction(v *Value) *Value {
	entry := tabled{identity: v.path, value: v}
	if f := v.closure; f != nil {
		entry.identity, entry.transient = f.identity(), f.transient()
	}
	number := slices.IndexFunc(c.functions, func(other tabled) bool { return other.identity == entry.identity })
	if number < 0 {
		number, c.functions = len(c.functions), append(c.functions, entry)
	}
	c.functions[number] = entry
	return c.constant(types.Functions(number), uint64(number))
}

// comparedFunction is Stored for one side of ==.
func (c *Checker) comparedFunction(v *Value) *Value {
	if v = c.Stored(v); !v.Type.Required().IsFunctions() {
		c.Errorf("type-mismatch", "", "a function cannot be compared with %s", article(v.Type))
	}
	return v
}

// confine refuses a value that may outlast the present call, if it holds a transient function.
func (c *Checker) confine(v *Value) {
	transient := func(t *types.Type) bool {
		return t.IsFunctions() && slices.ContainsFunc(t.Items, func(item *types.Type) bool { return c.functions[item.Rank].transient })
	}
	if len(c.functions) > 0 && c.frame.library == "" && v.Type.Holds(transient) {
		c.Errorf("unsupported", "write such functions out in one list, or pass them their data as arguments",
			"a function that sees the variables of a repeated call cannot be kept here")
	}
}

func (c *Checker) callStored(function *Value, args arguments) *Value {
	var end label
	for i, item := range function.Type.Items {
		var next label
		c.reachable(func() {
			if i+1 < len(function.Type.Items) {
				c.branch(c.Compare("==", function.As(types.Int), c.Int(int64(item.Rank))), false, &next)
			}
			c.goOn()
			c.within(fmt.Sprint("function ", item.Rank), func() { c.jump(&end, c.apply(c.functions[item.Rank].value, args)) })
		})
		c.bind(&next)
	}
	return c.result(c.bind(&end), "the result of these functions")
}
