package check

// A generator function is inlined where its items are consumed, and each yield emits the consumer's code.

import "geak/lang/syntax"

func yields(def *syntax.Stmt) (found bool) {
	syntax.Walk(def.Body, func(s *syntax.Stmt) bool {
		found = found || s.Kind == syntax.Yield
		return !found && s.Kind != syntax.Def
	})
	return found
}

// generate gives the iterator that a call of a generator function makes.
func (c *Checker) generate(f *closure, args []*Value) *Value {
	return c.Generated(func(body func(*Value)) {
		consumer := c.place
		for a := c.calls; a != nil; a = a.caller {
			if a.closure.def == f.def {
				c.Errorf("unsupported", "append to a list and return it", "the generator %s cannot call itself", f.def.Name)
			}
		}
		running := *f
		running.yield = func(item *Value) {
			if c.try != consumer.try {
				c.Errorf("unsupported", "move the yield out of it", "yield cannot stand in a try statement")
			}
			inner := c.place
			c.place = consumer
			c.body = inner.body
			body(item)
			c.place = inner
		}
		site := c.site("generator")
		c.calls = &activation{caller: c.calls, closure: f, site: site}
		c.inline(&running, args, site)
		c.place = consumer
	})
}

func (c *Checker) yieldStmt(item *Value) {
	if c.frame.yield == nil {
		c.Errorf("unsupported", "return a list, or yield in a helper function", "yield cannot stand in the function to run, or outside a function")
	}
	c.confine(item)
	c.frame.yield(item)
}
