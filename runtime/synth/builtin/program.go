package builtin

import (
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/synth/builtin/grammar"
)

// program is a text as the search works on it. Its entry has the slot's own parameter names, so that
// code moves freely between programs and the grammar.
type program struct {
	scope []*syntax.Stmt // helpers, constants and imports
	def   *syntax.Stmt
	tree  *grammar.Tree // nil unless the grammar derives the program
}

func (p *program) statements() []*syntax.Stmt { return append(slices.Clone(p.scope), p.def) }

func (p *program) clone() *program { return &program{scope: syntax.Clone(p.scope), def: p.def.Clone()} }

// canonical is equal for programs that differ only in their entry's name and in comments.
func (p *program) canonical() string {
	return format.Canonical(p.scope...) + format.Canonical(p.def.Body...)
}

// parse returns nil for a text that has no entry.
func (s search) parse(text string) *program {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil
	}
	def, _ := compile.Entry(file.Body)
	if def == nil {
		return nil
	}
	def.Decorators = nil // they may tell the parent's origin
	scope := slices.DeleteFunc(file.Body, func(st *syntax.Stmt) bool { return st == def || st.IsText() })
	p := &program{scope: grammar.Needed(scope, []*syntax.Stmt{def}), def: def}
	s.adoptParams(def)
	p.tree = s.Grammar.Derive(programSort, grammar.Code{Helpers: p.scope, Body: def.Body})
	return p
}

// adoptParams gives def all the slot's parameters, in the slot's order and under its names.
func (s search) adoptParams(def *syntax.Stmt) {
	own := def.Params[:min(len(def.Params), len(s.slot.Params))]
	byPosition := slices.ContainsFunc(own, func(p *syntax.Param) bool {
		return p.Default == nil && !declares(s.slot.Params, p.Name) && !declares(s.slot.Extras, p.Name)
	})
	if byPosition {
		s.renameParams(def, own)
	}
	rest := slices.DeleteFunc(def.Params, func(p *syntax.Param) bool { return declares(s.slot.Params, p.Name) })
	def.Params = append(s.params(), rest...)
}

func (s search) renameParams(def *syntax.Stmt, own []*syntax.Param) {
	body := []*syntax.Stmt{def}
	taken, renames := grammar.NamesIn(body), map[string]string{}
	for _, p := range s.slot.Params {
		if taken[p.Name] {
			renames[p.Name] = taken.Fresh(p.Name)
		}
	}
	for i, p := range own {
		renames[p.Name] = s.slot.Params[i].Name
	}
	rename(body, renames)
}

func declares(params []compile.Param, name string) bool {
	return slices.ContainsFunc(params, func(p compile.Param) bool { return p.Name == name })
}

func (s search) params() (params []*syntax.Param) {
	for _, p := range s.slot.Params {
		params = append(params, &syntax.Param{Name: p.Name})
	}
	return params
}

// requireExtras adds to def the slot's optional parameters that some new code of it names.
func (s search) requireExtras(def *syntax.Stmt, added []*syntax.Stmt) {
	used := grammar.NamesIn(added)
	for _, extra := range slices.Backward(s.slot.Extras) {
		if used[extra.Name] && !slices.ContainsFunc(def.Params, func(p *syntax.Param) bool { return p.Name == extra.Name }) {
			def.Params = slices.Insert(def.Params, len(s.slot.Params), &syntax.Param{Name: extra.Name})
		}
	}
}

// write turns a tree into a program, and nil into nil.
func (s search) write(t *grammar.Tree) *program {
	if t == nil {
		return nil
	}
	code := s.Grammar.Code(t, grammar.Names{})
	def := &syntax.Stmt{Kind: syntax.Def, Name: t.Name(), Params: s.params(), Body: code.Body}
	s.requireExtras(def, def.Body)
	describe(def, t.Describe())
	return &program{scope: code.Helpers, def: def, tree: t}
}

// include adds another program's scope to p's. What p already has is shared, and a different
// thing under a name of p's is renamed, in that scope and in the statements that use it.
func (p *program) include(scope, users []*syntax.Stmt) {
	taken, held := grammar.NamesIn(p.statements()), map[string]bool{}
	for _, st := range p.scope {
		held[format.Canonical(st)] = true
	}
	all := slices.Concat(scope, users)
	free := grammar.NamesIn(slices.Concat(all, p.statements()))
	for _, st := range scope {
		if held[format.Canonical(st)] {
			continue
		}
		if name := grammar.Defined(st); taken[name] {
			rename(all, map[string]string{name: free.Fresh(grammar.Stem(name))})
		}
		p.scope = append(p.scope, st)
	}
}

// rename changes names at once, wherever they are bound or used.
func rename(body []*syntax.Stmt, renames map[string]string) {
	change := func(name *string) {
		if to, ok := renames[*name]; ok {
			*name = to
		}
	}
	syntax.Walk(body, func(st *syntax.Stmt) bool {
		if st.Kind == syntax.Def {
			change(&st.Name)
		}
		for _, p := range st.Params {
			change(&p.Name)
		}
		return true
	})
	syntax.WalkExprs(body, func(e *syntax.Expr) bool {
		if e.Kind == syntax.Name || e.Kind == syntax.Walrus {
			change(&e.Text)
		}
		for _, p := range e.Params {
			change(&p.Name)
		}
		return true
	})
}

// describe sets def's docstring, broken into lines.
func describe(def *syntax.Stmt, text string) {
	const width = 88
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	doc := &syntax.Stmt{Kind: syntax.Eval, Value: &syntax.Expr{Kind: syntax.String, Text: strings.Join(lines, "\n")}}
	if def.Body[0].IsText() {
		def.Body[0] = doc
	} else {
		def.Body = slices.Insert(def.Body, 0, doc)
	}
}
