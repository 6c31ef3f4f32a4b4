package task

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"geak/compile"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/document"
)

// split makes two modules of the document's: the task's, in which a marked function has no body, and the seeds'.
func (r *reader) split() {
	var seeds []*syntax.Stmt
	r.scope = slices.Clone(r.module)
	for _, f := range r.Functions {
		stub, seed := *f.def, f.def.Clone()
		stub.Decorators, stub.Body = nil, []*syntax.Stmt{{Kind: syntax.Pass, Pos: f.def.Pos}}
		r.scope[slices.Index(r.module, f.def)] = &stub
		seed.Decorators, seed.Notes = slices.DeleteFunc(seed.Decorators, isMark), nil
		for _, param := range seed.Params {
			param.Default = nil // the task's calls fill them in
		}
		seeds = append(seeds, seed)
	}
	r.seeds = append(r.borrowed(seeds), seeds...)
	r.seed = sync.OnceValue(r.formatSeed)
	r.scope = compile.Stateful(r.scope)
	r.solve = document.LastDef(r.scope, "solve")
}

// borrowed gives the imports, helpers and variables of the task that the seeds use. They become part of the
// seeds' own text, since a program sees nothing of its task. A variable goes only if the copy means the same: it
// owes nothing to the instance, and either it never changes or the task leaves it to the seeds.
func (r *reader) borrowed(seeds []*syntax.Stmt) []*syntax.Stmt {
	wanted := r.reached(seeds)
	if !slices.ContainsFunc(wanted, func(s *syntax.Stmt) bool { return s.Kind == syntax.Assign }) {
		return wanted
	}
	roots := slices.DeleteFunc(slices.Clone(r.module), func(s *syntax.Stmt) bool {
		return slices.Contains(wanted, s) || s.Kind == syntax.Def && s != r.solve
	})
	own := slices.Concat(roots, r.reached(roots))
	var withheld []string
	for _, p := range r.slot().Globals {
		withheld = append(withheld, p.Name)
	}
	for _, s := range roots {
		withheld = append(withheld, rebound(s)...)
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(s *syntax.Stmt) bool {
		if s.Kind != syntax.Assign {
			return false
		}
		needs := append(r.reached([]*syntax.Stmt{s}), s)
		return slices.ContainsFunc(needs, func(s *syntax.Stmt) bool {
			return overlap(document.FreeNames(s), withheld) || s.Kind == syntax.Assign && slices.Contains(own, s) && !r.isConstant(s)
		})
	})
}

// reached gives the top-level statements that define what some statements use, and so on, in the module's order.
func (r *reader) reached(users []*syntax.Stmt) []*syntax.Stmt {
	found := map[*syntax.Stmt]bool{}
	for pending := slices.Clone(users); len(pending) > 0; pending = pending[1:] {
		names := document.FreeNames(pending[0])
		for _, s := range r.module {
			if !found[s] && overlap(r.defined(s), names) {
				found[s], pending = true, append(pending, s)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(r.module), func(s *syntax.Stmt) bool { return !found[s] })
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// defined lists the names that a top-level statement could give the seeds.
func (r *reader) defined(s *syntax.Stmt) (names []string) {
	switch {
	case s.Kind == syntax.Def && s != r.solve && !slices.ContainsFunc(s.Decorators, isMark):
		return []string{s.Name}
	case s.Kind == syntax.Import:
		for _, alias := range s.Aliases {
			root, _, _ := strings.Cut(alias.Name, ".")
			names = append(names, cmp.Or(alias.As, root))
		}
	case s.Kind == syntax.Assign:
		return document.Assigned([]*syntax.Stmt{s})
	}
	return names
}

// isConstant reports whether an assignment gives its variables their only values, and those cannot be changed:
// arithmetic on literals, on other variables and on the module math, or tuples of such.
func (r *reader) isConstant(assignment *syntax.Stmt) bool {
	constant := assignment.Value != nil
	assignment.Value.Walk(func(e *syntax.Expr) bool {
		switch e.Kind {
		case syntax.Int, syntax.Float, syntax.String, syntax.Constant, syntax.Unary, syntax.Binary, syntax.Tuple, syntax.Name:
		case syntax.Attribute:
			constant = constant && e.Args[0].Kind == syntax.Name && (e.Args[0].Text == "math" || slices.Contains([]string{"inf", "pi", "e"}, e.Text))
		case syntax.Call:
			constant = constant && (e.Args[0].Kind == syntax.Attribute || slices.Contains([]string{"float", "int"}, e.Args[0].Text))
		default:
			constant = false
		}
		return constant
	})
	names := document.Assigned([]*syntax.Stmt{assignment})
	for _, s := range r.module {
		constant = constant && (s == assignment || !overlap(names, rebound(s)))
	}
	return constant
}

// rebound lists the module's variables that a top-level statement may assign.
func rebound(stmt *syntax.Stmt) []string {
	names := document.Assigned([]*syntax.Stmt{stmt})
	syntax.Walk([]*syntax.Stmt{stmt}, func(s *syntax.Stmt) bool {
		for _, target := range s.Targets {
			if s.Kind == syntax.Global || s.Kind == syntax.AugAssign && stmt.Kind != syntax.Def {
				names = append(names, target.Text)
			}
		}
		return true
	})
	return names
}

// Seed is the marked functions as a program of their own, without their docstrings. It does what the task
// does when it is given no program.
func (t *Task) Seed() string { return t.seed() }

func (t *Task) formatSeed() string {
	seeds := syntax.Clone(t.seeds)
	for _, f := range t.Functions {
		def := document.LastDef(seeds, f.Name)
		if len(def.Body) > 1 && def.Body[0].IsText() {
			def.Body = def.Body[1:]
		}
		def.Params = neededParams(def)
	}
	t.Decorate(seeds)
	return format.Stmts(seeds...)
}

// neededParams leaves out the keyword-only parameters that a seed does not read, whose arguments then cost nothing.
func neededParams(def *syntax.Stmt) []*syntax.Param {
	return slices.DeleteFunc(slices.Clone(def.Params), func(p *syntax.Param) bool { return p.KeywordOnly && !mentions(def.Body, p.Name) })
}
