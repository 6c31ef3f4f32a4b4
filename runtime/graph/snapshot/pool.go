package snapshot

import (
	"fmt"
	"slices"

	"geak/lang/diag"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/document"
)

// Source returns an operator as a program of its own, after the helpers that it needs.
func (k *Knowledge) Source(op Operator) string {
	return format.Stmts(append(needed(op.Def, k.Scope), op.Def)...)
}

// needed returns the imports of a scope, and the helpers that def names, directly or through others.
func needed(def *syntax.Stmt, scope []*syntax.Stmt) []*syntax.Stmt {
	users := []*syntax.Stmt{def}
	for i := 0; i < len(users); i++ {
		for _, helper := range scope {
			if !slices.Contains(users, helper) && (helper.Kind == syntax.Import || mentions(users[i], helper)) {
				users = append(users, helper)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(scope), func(helper *syntax.Stmt) bool { return helper == def || !slices.Contains(users, helper) })
}

// mentions reports whether user has a name that helper defines.
func mentions(user, helper *syntax.Stmt) bool {
	defined := map[string]bool{helper.Name: true}
	for _, target := range helper.Targets {
		target.Walk(func(e *syntax.Expr) bool {
			defined[e.Text] = true
			return true
		})
	}
	found := false
	syntax.WalkExprs([]*syntax.Stmt{user}, func(e *syntax.Expr) bool {
		found = found || e.Kind == syntax.Name && defined[e.Text]
		return !found
	})
	return found
}

// Adopt returns a def of another program as one that can join the pool: it has a name that is free
// here, and holds those of the program's helpers that the pool does not have already. It also holds
// a copy of each operator of the pool that it calls, since that may be pruned.
func (k *Knowledge) Adopt(def *syntax.Stmt, program []*syntax.Stmt) *syntax.Stmt {
	helpers := needed(def, append(k.calledBy(program), program...))
	foreign := func(helper *syntax.Stmt) bool {
		return slices.ContainsFunc(append(needed(helper, helpers), helper), func(stmt *syntax.Stmt) bool {
			return stmt.Kind != syntax.Import && !k.shares(stmt)
		})
	}
	var own []*syntax.Stmt
	for _, helper := range helpers {
		if helper.Kind == syntax.Import && !k.shares(helper) || foreign(helper) {
			own = append(own, helper.Clone())
		}
	}
	adopted := def.Clone()
	doc, body := document.Docstring(adopted.Body)
	adopted.Decorators, adopted.Notes, adopted.Body = nil, nil, slices.Concat(document.Doc(doc), own, body)
	for n := 2; k.defines(adopted.Name); n++ {
		adopted.Name = fmt.Sprintf("%s_%d", def.Name, n)
	}
	return adopted
}

// calledBy returns the defs of the operators that a program calls, and does not define itself.
func (k *Knowledge) calledBy(program []*syntax.Stmt) (defs []*syntax.Stmt) {
	called := map[string]bool{}
	syntax.WalkExprs(program, func(e *syntax.Expr) bool {
		if e.Kind == syntax.Call && e.Args[0].Kind == syntax.Name {
			called[e.Args[0].Text] = true
		}
		return true
	})
	syntax.Walk(program, func(stmt *syntax.Stmt) bool {
		delete(called, definedName(stmt))
		return true
	})
	for _, op := range k.Operators {
		if called[op.Name()] {
			defs = append(defs, op.Def)
		}
	}
	return defs
}

func (k *Knowledge) shares(helper *syntax.Stmt) bool {
	return slices.ContainsFunc(k.Scope, func(own *syntax.Stmt) bool {
		return definedName(own) == definedName(helper) && format.Canonical(own) == format.Canonical(helper)
	})
}

func (k *Knowledge) defines(name string) bool {
	return k.Operator(name) >= 0 || slices.ContainsFunc(k.Scope, func(helper *syntax.Stmt) bool { return definedName(helper) == name })
}

// WithOperators returns a copy of s whose pool also has each def of a program that stands under
// @operator(ROLE). Those that name no origin get the given one. Its error is a diag.List.
func (s *Snapshot) WithOperators(text, origin string) (*Snapshot, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	r, c := reader{schema: s.Schema}, s.Clone()
	for _, def := range file.Body {
		if def.Kind != syntax.Def || len(def.Decorators) == 0 {
			continue
		}
		if op, ok := r.readOperator(def); ok {
			if op.Def = c.Adopt(def, file.Body); op.Origin == BaseOrigin {
				op.Origin = origin
			}
			op.Pheromone, op.Record = MaxPheromone, Record{}
			c.Operators = append(c.Operators, op)
		}
	}
	if len(r.Faults) == 0 && len(c.Operators) == len(s.Operators) {
		r.Fault(diag.Pos{Line: 1, Column: 1}, "no-operator", "the file has no operator", "put @operator(ROLE) above a def")
	}
	if len(r.Faults) > 0 {
		return nil, r.Sorted()
	}
	return c, nil
}
