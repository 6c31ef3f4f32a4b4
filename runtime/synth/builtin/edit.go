package builtin

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/synth/builtin/grammar"
)

// An edit changes any program in place and says what it did, or returns "" if it found no place.
type edit func(*program) string

// changeMark opens the part of a docstring that tells how a program differs from its parent.
const changeMark = "Changed:"

// formulaMark opens the docstring of a program that has none of another writer's.
const formulaMark = "A formula"

func (s search) edited(parent *program, change edit) *program {
	child := parent.clone()
	did := change(child)
	if did == "" {
		return nil
	}
	s.requireExtras(child.def, child.def.Body)
	if doc, _, _ := strings.Cut(syntax.Docstring(child.def.Body), changeMark); s.probe != nil && (doc == "" || strings.HasPrefix(doc, formulaMark)) {
		s.describeFormula(child.def)
	} else {
		describe(child.def, doc+" "+changeMark+" "+did+".")
	}
	return child
}

// describeFormula names the parameters that def uses, and drops the optional ones that it does not.
func (s search) describeFormula(def *syntax.Stmt) {
	used := s.probe.Mentioned(def)
	def.Params = slices.DeleteFunc(def.Params, func(p *syntax.Param) bool { return !used[p.Name] && declares(s.slot.Extras, p.Name) })
	var names []string
	for _, p := range slices.Concat(s.slot.Params, s.slot.Extras) {
		if used[p.Name] {
			names = append(names, p.Name)
		}
	}
	if names == nil {
		names = []string{"no argument"}
	}
	describe(def, formulaMark+" in "+strings.Join(names, ", ")+".")
}

func (s search) anyEdit() edit {
	switch draw := s.Random.IntN(10); {
	case s.probe != nil && draw < 8:
		return s.reshape
	case draw%2 == 0:
		return s.exchangeWord
	}
	return s.nudgeConstants
}

func choose[T any](s search, items []T) (T, bool) {
	return grammar.PickAny(s.Random, items, func(T) bool { return true })
}

// brief quotes an expression for a docstring.
func brief(e *syntax.Expr) string {
	const limit = 48
	text := []rune(format.Expr(e))
	if len(text) > limit {
		return string(text[:limit]) + "..."
	}
	return string(text)
}

// nudgeConstants changes one constant, or a few.
func (s search) nudgeConstants(p *program) string {
	constants := tunable(p.own())
	var changes []string
	for _, i := range s.Random.Perm(len(constants))[:min(len(constants), 1+s.Random.IntN(2)*s.Random.IntN(4))] {
		e := constants[i]
		old, whole := brief(e), e.Kind == syntax.Int
		value := grammar.Nudge(grammar.Value(e), whole, s.Random)
		if !whole && s.Random.IntN(5) == 0 { // a threshold may need a third digit
			value = threeDigits(e.Float * (1 + float64(0.04*s.Random.Normal())))
		}
		*e = *grammar.Literal(value, whole)
		changes = append(changes, old+" to "+brief(e))
	}
	return strings.Join(changes, ", ")
}

// tunable lists the numbers that are choices. Zeros, integer ones, guards against division by
// zero, stand-ins for infinity, axes, whole powers and plain subscripts are structure.
func tunable(body []*syntax.Stmt) (constants []*syntax.Expr) {
	structural := map[*syntax.Expr]bool{}
	syntax.WalkExprs(body, func(e *syntax.Expr) bool {
		switch value := grammar.Value(e); {
		case e.Kind == syntax.Keyword && e.Text == "axis":
			return false
		case e.Kind == syntax.Index, e.Kind == syntax.Binary && e.Text == "**" && e.Args[1].Kind == syntax.Int:
			structural[e.Args[1]] = true
		case e.Kind == syntax.Tuple:
			for _, item := range e.Args {
				structural[item] = structural[e]
			}
		case !structural[e] && !isGuard(value) && (e.Kind == syntax.Float && value > 0 || e.Kind == syntax.Int && value > 1):
			constants = append(constants, e)
		}
		return true
	})
	return constants
}

// isGuard reports whether a number is a round one that stands for next to nothing, or for infinity.
func isGuard(value float64) bool {
	return (value <= 1e-4 || value >= 1e5) && strings.HasPrefix(strconv.FormatFloat(value, 'e', -1, 64), "1e") || math.IsInf(value, 0)
}

// reshape changes one of a program's quantities.
func (s search) reshape(p *program) string {
	d := s.formulas()
	if s.Grammar.Has(nodeFactorSort) && s.Grammar.Has(edgeFactorSort) {
		d.Factor = func(axes int) string { return s.addFactor(p, []grammar.Sort{nodeFactorSort, edgeFactorSort}[axes-1]) }
	}
	return now(d.Mutate(p.def))
}

// now words a change by the expression that it has left, which is nil if there was none.
func now(e *syntax.Expr) string {
	if e == nil {
		return ""
	}
	return "now " + brief(e)
}

// addFactor has a program compute a newly drawn factor first of all, and returns its name. A factor has no
// unit, so it fits whatever the program's scale is.
func (s search) addFactor(p *program, sort grammar.Sort) string {
	taken := grammar.NamesIn(p.statements())
	code := s.Grammar.Code(s.Generate(sort), taken)
	p.include(code.Helpers, code.Body)
	name, last := taken.Fresh("factor"), code.Body[len(code.Body)-1]
	last.Kind, last.Targets = syntax.Assign, []*syntax.Expr{grammar.Variable(name)}
	start := slices.IndexFunc(p.def.Body, func(st *syntax.Stmt) bool { return !st.IsText() && st.Kind != syntax.Import })
	p.def.Body = slices.Insert(p.def.Body, start, code.Body...)
	return name
}

// exchangeWord replaces an operator, a library function or a method's option by another of the same type.
func (s search) exchangeWord(p *program) string {
	type exchange struct {
		word   *string
		others []string
	}
	var found []exchange
	offer := func(word *string, families ...[]string) {
		for _, family := range families {
			if slices.Contains(family, *word) {
				found = append(found, exchange{word, family})
			}
		}
	}
	functions := [][]string{{"mean", "min", "max", "sum", "std"}, {"mean", "median"}, {"sqrt", "log1p", "tanh"}, {"minimum", "maximum"}}
	options := s.methodOptions()
	syntax.WalkExprs(p.own(), func(e *syntax.Expr) bool {
		switch e.Kind {
		case syntax.Attribute:
			offer(&e.Text, functions...)
		case syntax.String:
			offer(&e.Text, options...)
		case syntax.Binary:
			if s.probe != nil {
				offer(&e.Text, []string{"+", "-"})
			}
		case syntax.Compare:
			offer(&e.Ops[0], []string{"<", "<="}, []string{">", ">="})
		}
		return true
	})
	x, ok := choose(s, found)
	if !ok {
		return ""
	}
	old := *x.word
	*x.word = x.others[s.Random.IntN(len(x.others))]
	if slices.ContainsFunc(options, func(family []string) bool { return slices.Contains(family, old) }) {
		replaceString(p, old, *x.word) // a move must be made as it was priced
	}
	return fmt.Sprintf("%s for %s", *x.word, old)
}

func (s search) methodOptions() (families [][]string) {
	for _, method := range methods(s.slot) {
		if method.Mutates {
			for _, param := range method.Params {
				families = append(families, param.Choices)
			}
		}
	}
	return families
}

func replaceString(p *program, old, by string) {
	syntax.WalkExprs(p.statements(), func(e *syntax.Expr) bool {
		if e.Kind == syntax.String && e.Text == old {
			e.Text = by
		}
		return true
	})
}
