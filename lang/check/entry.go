package check

import (
	"maps"
	"slices"
	"strings"

	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// entry checks the module's top level, then def with the host's arguments.
func (c *Checker) entry(module []*syntax.Stmt, def *syntax.Stmt) {
	c.node, c.pos = nil, def.Pos
	c.frame = &frame{site: c.site("host")}
	given := map[string]*Value{}
	free := c.config.Positional + c.config.Named
	for i, arg := range c.config.Args[free:] {
		given[arg.Name] = c.argument(free + i)
	}
	if link := c.config.Link; link != nil {
		c.link = &linker{Link: link, entries: map[*Opening]*closure{}, noise: given[c.config.Args[link.Noise].Name]}
		given[invalidName] = invalidFunction
		defer c.settleFaults()
		c.startGuests(module)
	}
	c.frame = nil
	c.runModule(module, def, given)
	c.pos = def.Pos
	c.attempt(func() {
		f := c.entryFunction(module, def)
		c.shareModule(module)
		var names []string
		for _, arg := range c.config.Args[:free] {
			names = append(names, arg.Name)
		}
		args := c.entryArguments(f, bindParameters(def.Params, names, c.config.Positional), names, c.config.Positional, c.argument)
		c.frame = &frame{site: c.site("entry"), parent: c.frame, locals: c.localsOf(def)}
		for i, param := range def.Params {
			c.assignName(param.Name, args[i])
		}
		c.block(def.Body)
		if c.env != nil {
			c.pos = def.Body[len(def.Body)-1].Pos
			c.finish(c.None())
		}
	})
	if !c.returned && c.misfit != nil && len(c.errors) == 0 {
		c.errors = append(c.errors, *c.misfit)
	}
}

// runModule makes the frame of a module, with some names given, and emits its top level.
func (c *Checker) runModule(module []*syntax.Stmt, def *syntax.Stmt, given map[string]*Value) {
	names := slices.Sorted(maps.Keys(given))
	c.frame = &frame{site: c.site("module"), locals: slices.Concat(boundNames(module), globalNames(module), names, []string{def.Name})}
	c.reachable(func() {
		for _, name := range names {
			c.assignName(name, given[name])
		}
	})
	c.block(slices.DeleteFunc(slices.Clone(module), func(s *syntax.Stmt) bool { return IsInert(s) || c.strayReturn(s) }))
}

// strayReturn refuses a statement of the top level that has a return in it, which would end the whole program.
func (c *Checker) strayReturn(stmt *syntax.Stmt) (found bool) {
	syntax.Walk([]*syntax.Stmt{stmt}, func(s *syntax.Stmt) bool {
		if s.Kind == syntax.Return {
			c.pos, found = s.Pos, true
			c.report("syntax", "indent it into its function", "return can only stand in a function")
		}
		return s.Kind != syntax.Def
	})
	return found
}

// entryFunction gives def as a function of the module that has just run, in which it need not stand.
func (c *Checker) entryFunction(module []*syntax.Stmt, def *syntax.Stmt) *closure {
	if !slices.Contains(module, def) {
		c.assignName(def.Name, c.decorated(def))
	}
	f := c.lookup(def.Name).closure
	if f == nil || f.def != def {
		c.Errorf("unsupported", "decorate a helper instead, or give the other value another name",
			"%s is the function to run, but a decorator or an assignment replaces it", def.Name)
	}
	return f
}

// IsInert reports whether a statement of the top level has no bearing on a solve: a script's main part, or
// a setting for warnings and logs.
func IsInert(s *syntax.Stmt) bool {
	switch s.Kind {
	case syntax.Declaration:
		return true
	case syntax.If:
		return s.Value.Kind == syntax.Compare && s.Value.Args[0].Text == "__name__" && len(s.Else) == 0
	case syntax.Eval:
		if s.Value.Kind == syntax.Call {
			callee := format.Expr(s.Value.Args[0])
			module, _, _ := strings.Cut(callee, ".")
			raises := len(s.Value.Args) > 1 && s.Value.Args[1].Text == "error" // warnings would become exceptions
			return module == "warnings" && !raises || module == "logging" || module == "torch" || strings.HasSuffix(callee, ".set_printoptions")
		}
	}
	return false
}

// shareModule notes the module's objects, which no call may change.
func (c *Checker) shareModule(module []*syntax.Stmt) {
	for _, s := range module {
		if s.Kind == syntax.Assign {
			for _, name := range boundNames([]*syntax.Stmt{s}) {
				c.share(name, s.Pos, c.env.get(c.variable(c.frame.site, name)))
			}
		}
	}
	if c.link == nil {
		c.program.Setup = len(c.program.Body)
	}
}

func (c *Checker) share(name string, pos diag.Pos, v *Value) {
	if v == nil || c.InFunction() || c.link != nil {
		return
	}
	if v.IsOneShot() {
		c.pos = pos
		c.report("state", "make it a list with list(...)", name+" is an iterator that calls would use up, but this function keeps no state between calls")
	}
	if v.Var != nil && v.Type.IsObject() {
		c.program.Shared = append(c.program.Shared, ir.Shared{Name: name, Pos: pos, Var: v.Var})
	}
	for _, item := range v.Items {
		c.share(name, pos, item)
	}
}

// argument gives the host's argument i.
func (c *Checker) argument(i int) *Value {
	arg := c.config.Args[i]
	v := c.do(&ir.Stmt{Op: ir.Arg, Param: i}, pythonType(arg.Type))
	switch {
	case arg.Nodes && c.config.NodesAs == types.ArrayKind:
		v.nodes = true
	case arg.Nodes:
		v = c.Collect(c.config.NodesAs, PythonItems(v))
		v.nodes = c.config.NodesAs == types.ListKind
	case arg.Type.Kind == types.ListKind:
		// The program may put None in the list, but the host's ints cannot become floats.
		s := c.site("argument")
		if s.container == nil {
			s.container = v.Type
		}
		if v.Type, v.Var.Type = s.container, s.container; differs(arg.Type.Elem, v.Type.Elem) {
			c.report("mixed-items", "use int(...) on what is put in it", arg.Name+" holds ints, but the program puts floats in it")
		}
	}
	return v
}

// bindParameters gives the place among the offered names that each parameter takes: that of its own name,
// else the next of those that go by position, else -1.
func bindParameters(params []*syntax.Param, offered []string, positional int) []int {
	bound := make([]int, len(params))
	for i, param := range params {
		if bound[i] = slices.Index(offered, param.Name); bound[i] < 0 {
			bound[i] = slices.IndexFunc(offered, func(name string) bool { return strings.EqualFold(name, param.Name) })
		}
	}
	next := 0
	for i, param := range params {
		if bound[i] < 0 && next < positional && !param.KeywordOnly && !slices.Contains(bound, next) {
			bound[i] = next
		}
		if bound[i] >= 0 {
			next = bound[i] + 1
		}
	}
	return bound
}

// entryArguments gives each parameter of f the argument that it is bound to, or else its default.
func (c *Checker) entryArguments(f *closure, bound []int, offered []string, positional int, argument func(i int) *Value) []*Value {
	values := make([]*Value, len(bound))
	for i, param := range f.def.Params {
		switch {
		case bound[i] >= 0:
			values[i] = argument(bound[i])
		case param.Default != nil:
			values[i] = f.defaults[i]
		default:
			mend := "its parameters are (" + strings.Join(offered[:positional], ", ") + ")"
			if len(offered) > positional {
				mend += ", and by name " + strings.Join(offered[positional:], ", ")
			}
			c.pos = param.Pos
			c.Errorf("signature", mend+"; give any other a default", "%s has nothing for the parameter %s", c.config.Slot, param.Name)
		}
	}
	return values
}
