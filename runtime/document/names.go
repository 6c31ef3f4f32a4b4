package document

import (
	"slices"

	"geak/lang/syntax"
)

// FreeNames lists the names that a statement mentions, apart from the parameters and variables of the
// functions and comprehensions in it.
func FreeNames(stmt *syntax.Stmt) (names []string) {
	var local []string
	addParams := func(params []*syntax.Param) {
		for _, param := range params {
			local = append(local, param.Name)
		}
	}
	syntax.Walk([]*syntax.Stmt{stmt}, func(s *syntax.Stmt) bool {
		if addParams(s.Params); s.Kind == syntax.Def {
			local = append(local, Assigned(s.Body)...)
		}
		return true
	})
	syntax.WalkExprs([]*syntax.Stmt{stmt}, func(e *syntax.Expr) bool {
		if addParams(e.Params); e.Kind == syntax.Name {
			names = append(names, e.Text)
		}
		for _, clause := range e.Clauses {
			local = append(local, targetNames(clause.Target)...)
		}
		return true
	})
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(local, name) })
	for _, param := range stmt.Params { // a default is computed outside its function, as in k=k
		if param.Default != nil {
			names = append(names, FreeNames(&syntax.Stmt{Kind: syntax.Eval, Value: param.Default})...)
		}
	}
	return names
}

func targetNames(target *syntax.Expr) (names []string) {
	switch target.Kind {
	case syntax.Name:
		return []string{target.Text}
	case syntax.Tuple, syntax.List, syntax.Starred:
		target.EachChild(func(item *syntax.Expr) { names = append(names, targetNames(item)...) })
	}
	return names
}

// Assigned lists the variables that statements assign, apart from those that they declare global.
func Assigned(body []*syntax.Stmt) (names []string) {
	var global []string
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		for _, target := range s.Targets {
			switch s.Kind {
			case syntax.Global:
				global = append(global, target.Text)
			case syntax.Assign, syntax.For:
				names = append(names, targetNames(target)...)
			}
		}
		return s.Kind != syntax.Def
	})
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(global, name) })
}

// LastDef finds the def that a name stands for once a module has run, or nil.
func LastDef(module []*syntax.Stmt, name string) *syntax.Stmt {
	for _, s := range slices.Backward(module) {
		if s.Kind == syntax.Def && s.Name == name {
			return s
		}
	}
	return nil
}
