package compile

import (
	"slices"
	"strings"

	"geak/lang/check"
	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
)

// Entry finds the function that a file is for: the decorated one, else the last that no other calls, since
// helpers may stand after it. It also gives the decorator's first argument, or "". With no function it gives nil.
func Entry(body []*syntax.Stmt) (def *syntax.Stmt, slotName string) {
	defs := defsOf(body)
	if len(defs) == 0 {
		return nil, ""
	}
	for _, def := range slices.Backward(defs) {
		if name := slotOf(def, defs); name != "" {
			return def, name
		}
	}
	called := calledByOthers(defs)
	for _, def := range slices.Backward(defs) {
		if !called[def.Name] {
			return def, ""
		}
	}
	return defs[len(defs)-1], ""
}

func defsOf(body []*syntax.Stmt) []*syntax.Stmt {
	return slices.DeleteFunc(slices.Clone(body), func(s *syntax.Stmt) bool { return s.Kind != syntax.Def })
}

// calledByOthers holds the names that some def of another name calls, passes as a key or is decorated with.
func calledByOthers(defs []*syntax.Stmt) map[string]bool {
	called := map[string]bool{}
	for _, def := range defs {
		for _, decorator := range def.Decorators {
			if decorator.Kind == syntax.Name {
				called[decorator.Text] = true
			}
		}
		syntax.WalkExprs([]*syntax.Stmt{def}, func(e *syntax.Expr) bool {
			if e.Kind == syntax.Call || e.Kind == syntax.Keyword && e.Text == "key" {
				if callee := e.Args[0]; callee.Kind == syntax.Name && callee.Text != def.Name {
					called[callee.Text] = true
				}
			}
			return true
		})
	}
	return called
}

// slotOf gives the slot that a decorator of def names, or "". One that Python would apply names none.
func slotOf(def *syntax.Stmt, defs []*syntax.Stmt) string {
	for _, decorator := range def.Decorators {
		if decorator.Kind != syntax.Call || len(decorator.Args) < 2 {
			continue
		}
		name := decorator.Args[0].Text
		if name == "evolve" || check.IsPythonDecorator(name) || slices.ContainsFunc(defs, func(s *syntax.Stmt) bool { return s.Name == name && s != def }) {
			continue
		}
		switch slot := decorator.Args[1]; slot.Kind {
		case syntax.String:
			return slot.Text
		case syntax.Name, syntax.Attribute:
			return format.Expr(slot)
		}
	}
	return ""
}

// EntryNamed is Entry for a function that its slot has a name for. Among the defs that no other calls, the
// last whose name starts with that one goes first, as priority or priority_v2 does.
func EntryNamed(body []*syntax.Stmt, name string) *syntax.Stmt {
	def, slot := Entry(body)
	if def == nil || slot != "" {
		return def
	}
	called := calledByOthers(defsOf(body))
	for _, s := range slices.Backward(body) {
		if s.Kind == syntax.Def && strings.HasPrefix(s.Name, name) && !called[s.Name] {
			return s
		}
	}
	return def
}

// Mark gives a def the decorator that names its slot, in place of any other that does.
func Mark(def *syntax.Stmt, decorator, slot string) {
	mark, err := syntax.ParseExpr(decorator + "(" + slot + ")")
	if err != nil || mark.Args[1].Kind != syntax.Name && mark.Args[1].Kind != syntax.Attribute { // the name of a declaration need not be one of Python's
		mark, _ = syntax.ParseExpr(decorator + "(" + format.Quote(slot) + ")")
	}
	others := slices.DeleteFunc(slices.Clone(def.Decorators), func(e *syntax.Expr) bool {
		if e.Kind == syntax.Call {
			e = e.Args[0]
		}
		return slices.Contains([]string{decorator, "heuristic", "mutator", "evolve"}, e.Text)
	})
	def.Decorators = append([]*syntax.Expr{mark}, others...)
}

// CheckPython refuses a program that has a line of a document in it. Its error is a diag.List.
func CheckPython(body []*syntax.Stmt) error {
	for _, s := range body {
		if s.Kind == syntax.Declaration {
			return diag.List{{
				Code: "syntax", Pos: s.Pos, Message: "this line is not Python",
				Mend: "remove it or make it a comment; a document starts with the line: format 1",
			}}
		}
	}
	return nil
}
