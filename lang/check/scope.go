package check

import (
	"cmp"
	"slices"
	"strings"

	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// frame is one inlined call, comprehension or module.
type frame struct {
	site     *site
	parent   *frame // where its free names are
	locals   []string
	library  string // the builtin that this is part of; "" in the user's code
	exit     *label // nil in the entry function, which ends the program
	loop     *loopLabels
	yield    func(item *Value) // see closure
	repeated bool              // it stands in a loop or a recursive function
	over     bool              // its call has returned
}

type loopLabels struct{ next, end label }

// owner gives the frame that a name belongs to, or nil.
func (f *frame) owner(name string) *frame {
	for ; f != nil && !slices.Contains(f.locals, name); f = f.parent {
	}
	return f
}

// sees reports whether f, or a frame whose variables it sees, passes a test.
func (f *frame) sees(test func(*frame) bool) bool {
	return f != nil && (test(f) || f.parent.sees(test))
}

// inLoop reports whether the code being emitted may run more than once.
func (c *Checker) inLoop() bool { return c.body != &c.program.Body }

// InFunction reports whether the code being checked is inside a def, and not the module's own.
func (c *Checker) InFunction() bool { return c.frame.parent != nil || c.frame.library != "" }

// InLibrary reports whether the code being checked is the gk text of a builtin.
func (c *Checker) InLibrary() bool { return c.frame.library != "" }

// localsOf lists the names that a def binds.
func (c *Checker) localsOf(def *syntax.Stmt) []string {
	names, known := c.locals[def]
	if !known {
		names = boundNames(def.Body)
		for _, param := range def.Params {
			names = append(names, strings.TrimPrefix(param.Name, "*"))
		}
		c.locals[def] = names
	}
	return names
}

// boundNames lists the names that statements assign, apart from those that they declare nonlocal.
func boundNames(body []*syntax.Stmt) []string {
	bound, outer := map[string]bool{}, map[string]bool{}
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		for _, target := range s.Targets {
			switch s.Kind {
			case syntax.Nonlocal, syntax.Global:
				outer[target.Text] = true
			case syntax.Assign, syntax.AugAssign, syntax.For, syntax.Except, syntax.Del:
				targetNames(target, func(name string) { bound[name] = true })
			}
		}
		for _, alias := range s.Aliases {
			bound[importedName(alias)] = true
		}
		if s.Kind == syntax.Def {
			bound[s.Name] = true
		} else if s.Value != nil {
			s.Value.Walk(func(e *syntax.Expr) bool {
				if e.Kind == syntax.Walrus {
					bound[e.Text] = true
				}
				return true
			})
		}
		return s.Kind != syntax.Def && s.Kind != syntax.Declaration
	})
	var names []string
	for name := range bound {
		if !outer[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func targetNames(target *syntax.Expr, visit func(string)) {
	switch target.Kind {
	case syntax.Name:
		visit(target.Text)
	case syntax.Tuple, syntax.List, syntax.Starred:
		for _, item := range target.Args {
			targetNames(item, visit)
		}
	}
}

func (c *Checker) assignName(name string, v *Value) {
	owner := c.frame.owner(name)
	if owner == nil {
		c.Errorf("unknown-name", "assign it in the enclosing function first", "no enclosing function has a variable %s", name)
	}
	if v != nil && c.frame.library == "" {
		v = c.named(v)
	}
	id := c.variable(owner.site, name)
	if v != nil && owner != c.frame {
		if c.confine(v); v.closure != nil && c.isStorable(v) {
			c.confine(c.storedFunction(v))
		}
		c.nonlocals[id] = true
	}
	c.set(id, v)
}

// named gives v as a variable holds it, which may be read many times and much later.
func (c *Checker) named(v *Value) *Value {
	switch {
	case v.view != nil:
		return v.view
	case v.iterator != nil:
		return c.kept(v)
	case v.literal != nil:
		return &Value{Type: v.Type, Var: v.Var}
	case v.Kind() == types.NoneKind:
		return &Value{Type: v.Type, Var: v.Var, named: true}
	case v.Kind() == types.TupleKind && v.IsStatic():
		items := slices.Clone(v.Items)
		for i, item := range items {
			if item.iterator != nil {
				items[i] = c.kept(item)
			}
		}
		return c.Tuple(items...)
	}
	return v
}

func (c *Checker) lookup(name string) *Value {
	c.spend(len(c.frame.locals) / 64)
	owner := c.frame.owner(name)
	if owner == nil {
		return c.predeclared(name)
	}
	c.goOn()
	id := c.variable(owner.site, name)
	v := c.env.get(id)
	class := "UnboundLocalError"
	if owner != c.frame {
		class = "NameError"
	}
	if v == nil && c.catches(class) {
		c.Raise(class, name+" is used before it is assigned")
	}
	if v == nil {
		// A later iteration of a loop may yet assign it.
		c.Errorf("unassigned", "assign it before this line", "%s is used before it is assigned", name)
	}
	if v = c.result(v, name); v.unsure {
		if v.Type.Required() == v.Type && v.Kind() != types.NoneKind {
			c.Expect(c.Do(ir.NotEqualInt, types.Bool, cmp.Or(v.tag, v), c.None()), class, name+" is used before it is assigned")
		}
		v = v.As(v.Type)
	}
	return v
}

func (c *Checker) predeclared(name string) *Value {
	if name == "numpy" {
		name = "np"
	}
	if c.config.Library.has(name) && !methodOwner(name) && (name[0] != '_' || c.frame.library != "") {
		return c.member(name)
	}
	c.unknownName(name)
	return nil
}

// methodOwner reports whether name only groups methods in the library.
func methodOwner(name string) bool {
	return name == "ndarray" || name == "sequence" || name == "number"
}

// member gives a module, function or constant of the library.
func (c *Checker) member(path string) *Value {
	if b := c.config.Library.byName[path]; b != nil && b.Property {
		return c.callBuiltin(b, arguments{})
	}
	return &Value{Type: functionType, path: path}
}

func importedName(alias syntax.Alias) string {
	if alias.As != "" {
		return alias.As
	}
	name, _, _ := strings.Cut(alias.Name, ".")
	return name
}

// inlineImport gives the module of __import__("math"), which models write in place of an import, or "".
func inlineImport(e *syntax.Expr) string {
	if e.Kind != syntax.Call || len(e.Args) != 2 || e.Args[0].Kind != syntax.Name || e.Args[0].Text != "__import__" || e.Args[1].Kind != syntax.String {
		return ""
	}
	return map[string]string{"math": "math", "random": "random", "numpy": "np"}[e.Args[1].Text]
}

// importNames binds what an import names. Whether that exists matters only once it is used.
func (c *Checker) importNames(s *syntax.Stmt) {
	for _, alias := range s.Aliases {
		path := importedName(syntax.Alias{Name: alias.Name})
		if alias.As != "" {
			path = alias.Name
		}
		if s.Name != "" {
			path = s.Name + "." + alias.Name
		}
		if rest, isNumpy := strings.CutPrefix(path+".", "numpy."); isNumpy {
			path = strings.TrimSuffix("np."+rest, ".")
		}
		if alias.Name == "*" {
			c.Errorf("unsupported", "import the names one by one, or write "+s.Name+".name", "import * is not part of gk")
		}
		c.assignName(importedName(alias), c.member(path))
	}
}
