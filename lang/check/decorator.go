package check

import (
	"slices"

	"geak/lang/syntax"
)

// decorated gives the function that a def binds its name to.
func (c *Checker) decorated(def *syntax.Stmt) *Value {
	decorators := make([]*Value, len(def.Decorators))
	for i, e := range def.Decorators {
		if c.knownDecorator(e) == "" {
			decorators[i] = c.expr(e)
		}
	}
	f := c.closure(def)
	for i, e := range slices.Backward(def.Decorators) {
		switch name := c.knownDecorator(e); {
		case name == "":
			c.visit(&e.Pos)
			f = c.Apply(decorators[i], f)
		case (name == "cache" || name == "lru_cache") && f.closure != nil:
			cached := *f.closure
			cached.memo = c.CallBuiltin("functools._cache", c.cacheSize(name, e))
			f = &Value{Type: functionType, closure: &cached}
		}
	}
	return f
}

// knownDecorator gives the name of a decorator that caches results or leaves them alone, or "". Those of the
// second kind mark a function for FunSearch, for Numba or, as in @heuristic(tsp.greedy), for geak's host.
func (c *Checker) knownDecorator(e *syntax.Expr) string {
	called := e.Kind == syntax.Call
	if called {
		e = e.Args[0]
	}
	if e.Kind != syntax.Name && e.Kind != syntax.Attribute {
		return ""
	}
	var own *Value
	if owner := c.frame.owner(e.Text); owner != nil && e.Kind == syntax.Name {
		own = c.env.get(c.variable(owner.site, e.Text))
	}
	known := IsPythonDecorator(e.Text) || slices.Contains([]string{"operator", "evolve", "run"}, e.Text)
	if own == nil && called && e.Kind == syntax.Name || known && (own == nil || own.closure == nil) {
		return e.Text
	}
	return ""
}

// IsPythonDecorator reports whether gk knows a decorator of Python's or Numba's by that name.
func IsPythonDecorator(name string) bool {
	return slices.Contains([]string{"cache", "lru_cache", "wraps", "staticmethod", "njit", "jit"}, name)
}

// cacheSize gives the maxsize of the decorator e, which is cache or lru_cache.
func (c *Checker) cacheSize(name string, e *syntax.Expr) *Value {
	const pythonDefault = 128
	size := c.Int(pythonDefault)
	if name == "cache" {
		return c.None()
	}
	for i := 1; e.Kind == syntax.Call && i < len(e.Args); i++ {
		switch arg := e.Args[i]; {
		case arg.Kind == syntax.Keyword && arg.Text == "maxsize":
			size = c.expr(arg.Args[0])
		case arg.Kind != syntax.Keyword && i == 1:
			size = c.expr(arg)
		}
	}
	return size
}

// memoised calls f unless its cache has the result for these arguments.
func (c *Checker) memoised(f *closure, args []*Value) *Value {
	results := f.memo.Items[0]
	key := c.Stored(c.AdmitKey(results, c.Tuple(args...)))
	result := c.Choose(c.Contains(results, key), func() *Value { return c.Index(results, key) }, func() *Value {
		result := c.Stored(c.Admit(results, c.invoke(f, args)))
		c.Store(results, key, result)
		return result
	})
	c.CallBuiltin("functools._use", f.memo, key)
	return result
}
