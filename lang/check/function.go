package check

import (
	"fmt"
	"slices"
	"strings"

	"geak/lang/ir"
	"geak/lang/syntax"
)

// maxCallDepth bounds the nesting of calls that are not recursive.
const maxCallDepth = 48

// closure is a def or a lambda with the frame that it was made in.
type closure struct {
	def      *syntax.Stmt
	scope    *frame
	defaults []*Value
	library  string
	yield    func(item *Value) // emits its consumer's code, if it is a generator that is running
	memo     *Value            // what functools._cache made for it, if it is cached
}

// identity tells f from other functions, in any pass. All that one def makes are the same, unless they close.
func (f *closure) identity() string {
	if f.closes() {
		return fmt.Sprintf("%p %p", f.def, f.scope.site)
	}
	return fmt.Sprintf("%p", f.def)
}

// closes reports whether f has defaults, or can see the variables of a call.
func (f *closure) closes() bool {
	closes := slices.ContainsFunc(f.defaults, func(v *Value) bool { return v != nil })
	syntax.WalkExprs(f.def.Body, func(e *syntax.Expr) bool {
		closes = closes || e.Kind == syntax.Name && f.scope.owner(e.Text) != nil && f.scope.owner(e.Text).parent != nil
		return true
	})
	return closes
}

// activation is a call of a user's function that is being checked.
type activation struct {
	caller   *activation
	closure  *closure
	site     *site
	args     []*Value
	function *ir.Stmt // set if the function is recursive, and so not inlined
	cells    []*Value // a list of one item for each variable of signature.shared
}

func (c *Checker) closure(def *syntax.Stmt) *Value {
	f := &closure{def: def, scope: c.frame, library: c.frame.library, defaults: make([]*Value, len(def.Params))}
	for i, param := range def.Params {
		if param.Default != nil {
			f.defaults[i] = c.expr(param.Default)
			c.share(param.Name, param.Pos, f.defaults[i])
		}
	}
	return &Value{Type: functionType, closure: f}
}

func (c *Checker) lambda(e *syntax.Expr) *Value {
	def := c.lambdas[e]
	if def == nil {
		def = &syntax.Stmt{
			Kind: syntax.Def, Pos: e.Pos, Name: "the lambda", Params: e.Params,
			Body: []*syntax.Stmt{{Kind: syntax.Return, Pos: e.Pos, Value: e.Args[0]}},
		}
		c.lambdas[e] = def
	}
	return c.closure(def)
}

func (c *Checker) callClosure(f *closure, args arguments) *Value {
	values := c.bindArguments(f.def, args, func(i int) *Value { return f.defaults[i] })
	if o := c.openingOf(f); o != nil {
		return c.callGuest(o, values)
	}
	if f.memo != nil {
		return c.memoised(f, values)
	}
	return c.invoke(f, values)
}

// invoke emits a call of f with a value for each parameter.
func (c *Checker) invoke(f *closure, values []*Value) *Value {
	if yields(f.def) {
		return c.generate(f, values)
	}
	for a := c.calls; a != nil; a = a.caller {
		if a.closure.def == f.def && a.closure.scope == f.scope {
			return c.recurse(a, values)
		}
	}
	a := &activation{caller: c.calls, closure: f, site: c.site("call"), args: values}
	c.calls = a
	defer func() { c.calls = a.caller }()
	if a.site.recursion != nil {
		c.defineRecursive(a)
		return c.recurse(a, values)
	}
	return c.inline(f, values, a.site)
}

// inline emits the body of f, and gives what it returns.
func (c *Checker) inline(f *closure, args []*Value, site *site) *Value {
	saved := c.place
	if c.depth++; c.depth > maxCallDepth {
		c.Errorf("too-large", "call fewer functions within one another", "calls nest more than %d deep", maxCallDepth)
	}
	c.lowering, c.fleeting = false, false
	c.frame = &frame{site: site, parent: f.scope, library: f.library, exit: &label{}, locals: c.localsOf(f.def), repeated: c.inLoop(), yield: f.yield}
	callee := c.frame
	c.goOn()
	c.env = c.without(c.env, callee) // an earlier call may have left its variables, if it raised
	for i, param := range f.def.Params {
		c.assignName(strings.TrimPrefix(param.Name, "*"), args[i])
	}
	c.block(f.def.Body)
	c.jump(callee.exit, c.None())
	c.place, callee.over = saved, true
	// Dropping the locals before the paths meet spares merging them, unless a returned function needs them.
	if !slices.ContainsFunc(callee.exit.edges, func(e edge) bool { return e.value.IsStatic() }) {
		for i := range callee.exit.edges {
			callee.exit.edges[i].env = c.without(callee.exit.edges[i].env, callee)
		}
	}
	return c.result(c.bind(callee.exit), "the result of "+f.def.Name)
}

func (c *Checker) without(e env, f *frame) env {
	shared := true
	for _, id := range f.site.variables {
		if e.get(id) != nil {
			if shared {
				e, shared = c.grown(e), false
			}
			e[id] = nil
		}
	}
	return e
}
