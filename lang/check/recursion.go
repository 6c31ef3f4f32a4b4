package check

// A recursive function is emitted once for each call from outside it. A variable of another function that it
// assigns goes through a list of one item at each call and return.

import (
	"fmt"
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// signature is what a recursive function is called with and gives.
type signature struct {
	params []*types.Type // Unknown for a static argument
	result *types.Type
	shared []int // the variables from outside that it assigns
}

// widenSignature makes *t hold another type too.
func (c *Checker) widenSignature(t **types.Type, other *types.Type) {
	wider := c.Common(*t, other)
	if !wider.Small() {
		c.Errorf("unstable-type", "", "the type of this recursive call grows without end")
	}
	if !types.Identical(wider, *t) {
		*t, c.learnt = wider, true
	}
}

// recurse emits a call of the recursive function of a.
func (c *Checker) recurse(a *activation, args []*Value) *Value {
	if a.site.recursion == nil {
		a.site.recursion, c.learnt = &signature{result: types.Unknown}, true
	}
	if a.function == nil {
		c.Fail("this pass only finds the recursion")
	}
	call := &ir.Stmt{Kind: ir.Call, Target: a.function}
	for i, arg := range c.recursiveArguments(a, args) {
		if t := a.site.recursion.params[i]; t != types.Unknown {
			call.Args = append(call.Args, c.Stored(c.Convert(arg, t)).Var)
		}
	}
	result := a.site.recursion.result
	call.Outs = []*ir.Var{c.program.NewVar(result)}
	c.putShared(a)
	if c.emit(call); result.Kind == types.UnknownKind {
		c.Fail("the recursion never returns")
	}
	c.getShared(a)
	return &Value{Type: result, Var: call.Outs[0]}
}

// recursiveArguments widens the parameters for args. Those that are functions keep the type Unknown.
func (c *Checker) recursiveArguments(a *activation, args []*Value) []*Value {
	sig := a.site.recursion
	for len(sig.params) < len(args) {
		sig.params = append(sig.params, types.Unknown)
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if first := a.args[i]; first.Type != functionType {
			args[i] = c.lasting(arg)
			c.widenSignature(&sig.params[i], args[i].Type)
		} else if arg != first {
			c.Errorf("unsupported", "pass the parameter on as it is", "a recursive call cannot take another function")
		}
	}
	return args
}

func (c *Checker) defineRecursive(a *activation) {
	sig := a.site.recursion
	args := c.recursiveArguments(a, a.args)
	for _, id := range sig.shared {
		c.within(fmt.Sprint("shared ", id), func() { a.cells = append(a.cells, c.List(c.sharedValue(a, id))) })
	}
	a.function = c.emit(&ir.Stmt{Kind: ir.Func})
	for i, t := range sig.params {
		if t != types.Unknown {
			args[i] = &Value{Type: t, Var: c.program.NewVar(t)}
			a.function.Outs = append(a.function.Outs, args[i].Var)
		}
	}
	outer, env := c.place, c.env
	c.body, c.try, c.handling = &a.function.Body, nil, nil // no jump leads out of a function
	c.reachable(func() {
		c.getShared(a)
		result := c.lasting(c.inline(a.closure, args, a.site))
		for id, v := range c.env {
			// What may have no value outside, and is not nonlocal, is the function's own.
			before := env.get(id)
			outer := c.nonlocals[id] || before != nil && !before.unsure && before.Type != faultType
			if outer && v != nil && v != before && !slices.Contains(sig.shared, id) {
				sig.shared, c.learnt = append(sig.shared, id), true
			}
		}
		c.putShared(a)
		c.widenSignature(&sig.result, result.Type)
		c.emit(&ir.Stmt{Kind: ir.Leave, Args: []*ir.Var{c.Stored(c.Convert(result, sig.result)).Var}})
	})
	c.place, c.env = outer, env
}

func (c *Checker) sharedValue(a *activation, id int) *Value {
	c.goOn()
	v := c.env.get(id)
	if v == nil || v.unsure {
		c.Errorf("unassigned", "give it a value before the first call",
			"the recursive function %s assigns a nonlocal variable that may have no value yet", a.closure.def.Name)
	}
	return c.result(v, "a nonlocal variable of "+a.closure.def.Name)
}

func (c *Checker) putShared(a *activation) {
	for i, cell := range a.cells {
		c.Store(cell, c.Int(0), c.sharedValue(a, a.site.recursion.shared[i]))
	}
}

func (c *Checker) getShared(a *activation) {
	for i, cell := range a.cells {
		c.set(a.site.recursion.shared[i], c.item(cell, c.Int(0)))
	}
}
