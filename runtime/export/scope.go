package export

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"geak/compile"
	"geak/lang/check"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/document"
)

// scope is a gk module as the body of a Python function, which returns some of its names.
type scope struct {
	name       string
	params     []string
	body       []*syntax.Stmt
	results    []string
	remembered []string      // helpers whose last result is kept
	isTask     bool          // its asserts judge the data, and it calls members through helpers
	slot       *compile.Slot // has the methods of the host; may be nil
}

// hidden are the names outside a scope that gk lacks, and that code which gk never runs may still mention.
const hidden = `members solve scale builtins types open input eval exec compile setattr delattr globals locals vars dir type
	object super breakpoint help exit quit memoryview license credits copyright`

func (s scope) text() string {
	// gk passes over a program's demonstrations if they do not check.
	body := slices.DeleteFunc(syntax.Clone(s.body), func(stmt *syntax.Stmt) bool {
		isPrint := stmt.Kind == syntax.Eval && stmt.Value.Kind == syntax.Call && stmt.Value.Args[0].Text == "print"
		return check.IsInert(stmt) || isPrint || stmt.Kind == syntax.Assert && !s.isTask
	})
	body = reachable(body, s.results)

	// An annotation alone makes a name the scope's own: global can then reach it, and nothing outside shows through.
	own := slices.DeleteFunc(mentioned(body...), func(name string) bool {
		return !isHidden(name) || s.isTask && (name == "_chosen" || name == "_as_form") || slices.Contains(s.params, name) || document.LastDef(body, name) != nil
	})
	syntax.Walk(body, func(stmt *syntax.Stmt) bool {
		if stmt.Kind == syntax.Global {
			stmt.Kind, own = syntax.Nonlocal, append(own, mentioned(stmt)...)
		}
		return true
	})
	slices.Sort(own)
	var declarations []*syntax.Stmt
	for _, name := range slices.Compact(own) {
		declarations = append(declarations, &syntax.Stmt{Kind: syntax.Assign, Targets: []*syntax.Expr{named(name)}, Annotation: named("Any")})
	}

	body = newTranslator(body, s.slot).block(withoutTopGlobals(body))
	for _, name := range s.remembered {
		document.LastDef(body, name).Decorators = []*syntax.Expr{named("_remembered")}
	}
	def := &syntax.Stmt{Kind: syntax.Def, Name: s.name, Body: append(declarations, body...)}
	for _, name := range s.params {
		def.Params = append(def.Params, &syntax.Param{Name: name})
	}
	return format.Stmts(def) + "\n    return " + strings.Join(s.results, ", ")
}

// isHidden also holds of a name beyond ASCII, since Python may read it as another.
func isHidden(name string) bool {
	return slices.Contains(strings.Fields(hidden), name) && !library().has(name) || len(name) > 1 && name[0] == '_' ||
		strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
}

func named(name string) *syntax.Expr { return &syntax.Expr{Kind: syntax.Name, Text: name} }

// withoutTopGlobals drops what was a global statement of the top level, where it says nothing.
func withoutTopGlobals(body []*syntax.Stmt) []*syntax.Stmt {
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		if s.Kind == syntax.Nonlocal {
			*s = syntax.Stmt{Kind: syntax.Pass}
		}
		return s.Kind != syntax.Def
	})
	return body
}

// reachable drops the top-level functions that nothing mentions, which gk has not checked.
func reachable(body []*syntax.Stmt, roots []string) []*syntax.Stmt {
	names, kept := slices.Clone(roots), map[*syntax.Stmt]bool{}
	for grown := true; grown; {
		grown = false
		for _, s := range body {
			registered := slices.ContainsFunc(s.Decorators, func(e *syntax.Expr) bool { return isOwn(body, e) })
			if !kept[s] && (s.Kind != syntax.Def || registered || slices.Contains(names, s.Name)) {
				kept[s], grown, names = true, true, append(names, mentioned(s)...)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(body), func(s *syntax.Stmt) bool { return !kept[s] })
}

// isOwn reports whether a decorator is a function of the program, or a call of one.
func isOwn(body []*syntax.Stmt, decorator *syntax.Expr) (own bool) {
	if decorator.Kind == syntax.Call {
		decorator = decorator.Args[0]
	}
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		own = own || s.Kind == syntax.Def && s.Name == decorator.Text || slices.Contains(document.Assigned([]*syntax.Stmt{s}), decorator.Text) ||
			slices.ContainsFunc(s.Params, func(p *syntax.Param) bool { return p.Name == decorator.Text })
		return !own
	})
	return own && decorator.Kind == syntax.Name
}

// isPure reports whether a top-level function's result depends on its arguments alone: all else that it can
// reach is such functions, constant numbers, and library functions that neither draw nor print.
func isPure(body []*syntax.Stmt, name string) (pure bool) {
	if document.LastDef(body, name) == nil {
		return false
	}
	defs := reachable(slices.DeleteFunc(slices.Clone(body), func(s *syntax.Stmt) bool { return s.Kind != syntax.Def }), []string{name})
	used, text := mentioned(defs...), format.Canonical(defs...)
	pure = !strings.Contains(text, "random") && !slices.Contains(used, "print")
	for _, s := range body {
		names := document.Assigned([]*syntax.Stmt{s})
		for _, alias := range s.Aliases {
			if strings.Contains(s.Name+alias.Name, "random") {
				names = append(names, cmp.Or(alias.As, alias.Name))
			}
		}
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(used, name) }) {
			pure = pure && s.Kind == syntax.Assign && isNumber(s.Value)
		}
	}
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		pure = pure && s.Kind != syntax.Global
		return pure
	})
	// Decorators, defaults and attributes of functions can all hold state.
	return pure && len(check.AttributesAsGlobals(body)) == len(body) && !slices.ContainsFunc(defs, func(def *syntax.Stmt) bool {
		return len(def.Decorators) > 0 || slices.ContainsFunc(def.Params, func(p *syntax.Param) bool { return !isNumber(p.Default) })
	})
}

// isNumber also holds of nil.
func isNumber(e *syntax.Expr) bool {
	plain := true
	e.Walk(func(e *syntax.Expr) bool {
		plain = plain && slices.Contains([]syntax.ExprKind{syntax.Int, syntax.Float, syntax.Constant, syntax.Unary, syntax.Binary, syntax.Tuple}, e.Kind)
		return plain
	})
	return plain
}
