package export

import (
	"cmp"
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/document"
	"geak/runtime/internal/lazy"
)

// translator rewrites gk in place, where CPython would do otherwise or do more.
type translator struct {
	module  []*syntax.Stmt
	imports map[string]string // the library's path for each imported name
	methods []string          // of the host
}

func newTranslator(module []*syntax.Stmt, slot *compile.Slot) *translator {
	t := &translator{module: module, imports: map[string]string{"np": "np", "numpy": "np"}}
	syntax.Walk(module, func(s *syntax.Stmt) bool {
		for _, alias := range s.Aliases {
			name, path := imported(s, alias)
			t.imports[name] = path
		}
		return true
	})
	if slot != nil {
		for _, methods := range slot.Methods {
			for _, method := range methods {
				t.methods = append(t.methods, method.Name)
			}
		}
	}
	return t
}

// imported gives the name that an import binds, and what the library calls its value.
func imported(s *syntax.Stmt, alias syntax.Alias) (name, path string) {
	root, _, _ := strings.Cut(alias.Name, ".")
	if path = root; alias.As != "" || s.Name != "" {
		path = strings.TrimPrefix(s.Name+"."+alias.Name, ".")
	}
	if rest, isNumPy := strings.CutPrefix(path+".", "numpy."); isNumPy {
		path = strings.TrimSuffix("np."+rest, ".")
	}
	return cmp.Or(alias.As, root), path
}

func (t *translator) block(body []*syntax.Stmt) (kept []*syntax.Stmt) {
	for _, s := range body {
		if s.Kind == syntax.Import {
			kept = append(kept, aliases(s)...)
			continue
		}
		if s.Annotation = nil; s.Kind == syntax.Assign && s.Value == nil {
			continue
		}
		for _, p := range s.Params {
			p.Annotation = nil
		}
		s.Decorators = slices.DeleteFunc(s.Decorators, t.isMark)
		s.EachExpr(t.expr)
		if s.Else != nil {
			s.Else = append(t.block(s.Else), &syntax.Stmt{Kind: syntax.Pass})
			s.Else = s.Else[:max(1, len(s.Else)-1)]
		}
		s.Body, s.Clauses, kept = t.block(s.Body), t.block(s.Clauses), append(kept, s)
	}
	return kept
}

// aliases turns an import into assignments, since the exported module has the library's modules by their own names.
// A name that the library lacks is never read by code that runs.
func aliases(s *syntax.Stmt) (assignments []*syntax.Stmt) {
	for _, alias := range s.Aliases {
		if name, path := imported(s, alias); name != path && library().has(path) {
			value, _ := syntax.ParseExpr(path) // the library's names are Python's
			assignments = append(assignments, &syntax.Stmt{Kind: syntax.Assign, Targets: []*syntax.Expr{named(name)}, Value: value})
		}
	}
	return assignments
}

// isMark reports whether a decorator leaves its function alone in gk, as those of geak, FunSearch and Numba do.
// It gives a cache its full name.
func (t *translator) isMark(decorator *syntax.Expr) bool {
	callee := decorator
	if callee.Kind == syntax.Call {
		callee = callee.Args[0]
	}
	if isOwn(t.module, decorator) || callee.Kind != syntax.Name && callee.Kind != syntax.Attribute {
		return false
	}
	if callee.Text == "cache" || callee.Text == "lru_cache" {
		*callee = *named("functools." + callee.Text)
		return false
	}
	root, rest, _ := strings.Cut(format.Expr(callee), ".")
	path := strings.TrimSuffix(cmp.Or(t.imports[root], root)+"."+rest, ".")
	return library().builtins[path] == nil
}

func (t *translator) expr(root *syntax.Expr) {
	root.Walk(func(e *syntax.Expr) bool {
		switch e.Kind {
		case syntax.Set:
			*e = *call("_Set", &syntax.Expr{Kind: syntax.List, Args: e.Args})
		case syntax.SetComp:
			*e = *call("_Set", &syntax.Expr{Kind: syntax.ListComp, Args: e.Args, Clauses: e.Clauses})
		case syntax.FString:
			if !t.isSound(e.Text) {
				e.Kind = syntax.String
			}
		case syntax.Attribute:
			t.attribute(e)
		case syntax.Name:
			if e.Text == "getattr" {
				*e = *missing(e.Text)
			}
		case syntax.Call:
			t.call(e)
		}
		return true
	})
}

func call(callee string, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Call, Args: append([]*syntax.Expr{named(callee)}, args...)}
}

func missing(name string) *syntax.Expr {
	return call("_not_in_gk", &syntax.Expr{Kind: syntax.String, Text: name})
}

func (t *translator) attribute(e *syntax.Expr) {
	switch of := e.Args[0]; {
	case !t.hasAttribute(of, e.Text):
		*e = *missing(e.Text)
	case e.Text == "default_rng" || e.Text == "RandomState":
		*e = *named("_Generator")
	case e.Text == "integers" && of.Kind == syntax.Attribute && of.Text == "random":
		*of = *call("_Generator")
	}
}

func (t *translator) hasAttribute(of *syntax.Expr, name string) bool {
	isOwn := of.Kind == syntax.Name && (of.Text == "_guest" || document.LastDef(t.module, of.Text) != nil) && !strings.HasPrefix(name, "__")
	return isOwn || library().parts[name] || slices.Contains(t.methods, name)
}

func (t *translator) call(e *syntax.Expr) {
	callee, name, first := e.Args[0], "", 1 // first is the place of the first argument after the array
	switch {
	case callee.Kind == syntax.Attribute:
		if name = callee.Text; callee.Args[0].Kind == syntax.Name && t.imports[callee.Args[0].Text] == "np" {
			first = 2
		}
	case callee.Kind != syntax.Name:
	case callee.Text == "getattr" && len(e.Args) > 2 && e.Args[2].Kind == syntax.String && t.hasAttribute(e.Args[1], e.Args[2].Text):
		callee.Text = "builtins.getattr"
	case callee.Text == "__import__" && len(e.Args) == 2 && library().has(strings.Replace(e.Args[1].Text, "numpy", "np", 1)):
		*e = *named(strings.Replace(e.Args[1].Text, "numpy", "np", 1))
	case strings.HasPrefix(t.imports[callee.Text], "np."):
		name, first = strings.TrimPrefix(t.imports[callee.Text], "np."), 2
	}
	// In gk ties keep their order, and a partition is a whole sort.
	if name != "argsort" && name != "argpartition" && (name != "partition" || first == 1) {
		return
	}
	if sort := strings.Replace(name, "partition", "sort", 1); sort != name {
		if first < len(e.Args) && e.Args[first].Kind != syntax.Keyword {
			e.Args = slices.Delete(e.Args, first, first+1)
		}
		if callee.Text = sort; callee.Kind == syntax.Name {
			callee.Text = "np." + sort
		}
	}
	e.Args = slices.DeleteFunc(e.Args, func(arg *syntax.Expr) bool {
		return arg.Kind == syntax.Keyword && (arg.Text == "kind" || arg.Text == "kth" || arg.Text == "stable")
	})
	if first+1 < len(e.Args) && e.Args[first+1].Kind != syntax.Keyword {
		e.Args = slices.Delete(e.Args, first+1, first+2) // the kind, by position
	}
	e.Args = append(e.Args, &syntax.Expr{Kind: syntax.Keyword, Text: "kind", Args: []*syntax.Expr{{Kind: syntax.String, Text: "stable"}}})
}

var field = lazy.Regexp(`\{([^{}'"\\#]*?)=?(?:![rs])?(?::[\w .,<>^+%-]*)?\}`)

// isSound reports whether an f-string, which is kept as it was written, has only fields that need no rewriting.
func (t *translator) isSound(text string) bool {
	text = strings.NewReplacer("{{", "").Replace(text)
	for _, found := range field().FindAllStringSubmatch(text, -1) {
		e, err := syntax.ParseExpr(found[1])
		if err != nil {
			return false
		}
		before := format.Expr(e)
		t.expr(e)
		if format.Expr(e) != before || slices.ContainsFunc(mentioned(&syntax.Stmt{Value: e}), isHidden) {
			return false
		}
	}
	return !strings.Contains(field().ReplaceAllString(text, ""), "{")
}
