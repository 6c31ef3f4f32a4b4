package compile

import (
	"fmt"
	"slices"
	"strings"

	"geak/lang/check"
	"geak/lang/diag"
	"geak/lang/ir"
	"geak/lang/types"
)

// Signature spells the method's parameters as a def does.
func (m *Method) Signature() string {
	var params []string
	for _, param := range m.Params {
		params = append(params, strings.TrimSuffix(param.Name+"="+param.Default, "="))
	}
	return strings.Join(params, ", ")
}

// methodLibrary presents a slot's methods to the checker as builtins.
func methodLibrary(slot *Slot) *check.Library {
	var builtins []*check.Builtin
	for owner, methods := range slot.Methods {
		for i := range methods {
			method := &methods[i]
			builtins = append(builtins, &check.Builtin{Name: owner + "." + method.Name, Params: "self, " + method.Signature(), Lower: method.lower})
		}
	}
	return check.NewLibrary(builtins)
}

func (m *Method) lower(c *check.Call) *check.Value {
	args := []*check.Value{c.Args[0]}
	for i, param := range m.Params {
		arg := c.Unboxed(c.Arg(i + 1))
		if arg.IsIterator() {
			arg = c.Stored(arg)
		}
		switch {
		case param.Choices != nil:
			arg = choice(c, arg, &param)
		case !c.Fits(arg.Type, param.Type):
			c.Errorf("type-mismatch", "", "%s needs %s for %s, not %s", c.Name, param.Type, param.Name, arg.Type)
		case m.Mutates && i == 0 && arg.Kind() != param.Type.Kind:
			c.Errorf("type-mismatch", "", "%s changes %s in place, so it must be %s, not %s", c.Name, param.Name, param.Type, arg.Type)
		default:
			arg = c.Deliver(arg, param.Type)
		}
		args = append(args, arg)
	}
	call := &ir.Stmt{Op: ir.Method, Text: c.Name}
	if m.Mutates {
		call.Op = ir.Change
	}
	return c.Host(call, m.Result, args...)
}

// choice gives the place of a string among the choices of param.
func choice(c *check.Call, arg *check.Value, param *Param) *check.Value {
	needs := fmt.Sprintf("%s needs one of %q for %s", c.Name, param.Choices, param.Name)
	if arg.Kind() != types.StrKind {
		c.Errorf("type-mismatch", "", "%s, not %s", needs, arg.Type)
	}
	if text, known := c.ConstText(arg); known {
		if !slices.Contains(param.Choices, text) {
			c.Errorf("arguments", diag.DidYouMean(text, param.Choices), "%s, not %q", needs, text)
		}
		return c.Int(int64(slices.Index(param.Choices, text)))
	}
	place := c.Int(-1)
	for i, text := range param.Choices {
		place = c.Select(c.Compare("==", arg, c.Text(text)), c.Int(int64(i)), place)
	}
	c.Require(c.Compare(">=", place, c.Int(0)), needs)
	return place
}
