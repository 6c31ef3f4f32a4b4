package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/synth/builtin/grammar"
)

// An edit changes any program in place and says what it did, or returns "" if it found no place.
type edit func(*program) string

// changeMark opens the part of a docstring that tells how a program differs from its parent.
const changeMark = "Changed:"

func (s search) edited(parent *program, change edit) *program {
	child := parent.clone()
	did := change(child)
	if did == "" {
		return nil
	}
	doc, _, _ := strings.Cut(syntax.Docstring(child.def.Body), changeMark)
	describe(child.def, doc+" "+changeMark+" "+did+".")
	return child
}

func (s search) anyEdit() edit {
	edits := []edit{s.modulate, s.modulate, s.modulate, s.reweigh, s.dropTerm, s.exchangeWord, s.nudgeConstants}
	return edits[s.Random.IntN(len(edits))]
}

func choose[T any](s search, items []T) (T, bool) {
	return grammar.PickAny(s.Random, items, func(T) bool { return true })
}

func binary(left *syntax.Expr, op string, right *syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Binary, Text: op, Args: []*syntax.Expr{left, right}}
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

// nudgeConstants changes one to three constants.
func (s search) nudgeConstants(p *program) string {
	constants := tunable(p.statements())
	var changes []string
	for _, i := range s.Random.Perm(len(constants))[:min(len(constants), 1+s.Random.IntN(3))] {
		e := constants[i]
		old, whole := brief(e), e.Kind == syntax.Int
		*e = *grammar.Literal(grammar.Nudge(grammar.Value(e), whole, s.Random), whole)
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
		case !structural[e] && value < 1e5 && (e.Kind == syntax.Float && value > 1e-4 || e.Kind == syntax.Int && value > 1):
			constants = append(constants, e)
		}
		return true
	})
	return constants
}

// reweigh gives a quantity a weight, which later tuning can work on.
func (s search) reweigh(p *program) string {
	at, ok := choose(s, sitesOf(p.def))
	if !ok {
		return ""
	}
	did := "a weight on " + brief(at.e)
	*at.e = *binary(grammar.Literal(grammar.Nudge(1, false, s.Random), false), "*", at.e.Clone())
	return did
}

// dropTerm takes one operand out of a sum or a product of quantities.
func (s search) dropTerm(p *program) string {
	at, ok := grammar.PickAny(s.Random, sitesOf(p.def), func(at site) bool {
		return at.e.Kind == syntax.Binary && among(at.e.Text, "+ - *") && at.e.Args[1].Kind != syntax.Float
	})
	if !ok {
		return ""
	}
	did := "without " + brief(at.e.Args[1])
	*at.e = *at.e.Args[0]
	return did
}

// modulate multiplies a quantity by a newly drawn factor of its shape. A factor has no unit, so it
// fits whatever the program's scale is.
func (s search) modulate(p *program) string {
	at, ok := choose(s, sitesOf(p.def))
	if !ok {
		return ""
	}
	sort, subscript := s.factorFor(at)
	if !s.Grammar.Has(sort) {
		return ""
	}
	tree, taken := s.Generate(sort), grammar.NamesIn(p.statements())
	code := s.Grammar.Code(tree, taken)
	p.include(code.Helpers, code.Body)
	s.requireExtras(p.def, code.Body)

	factor, last := grammar.Variable(taken.Fresh("factor")), code.Body[len(code.Body)-1]
	last.Kind, last.Targets = syntax.Assign, []*syntax.Expr{factor.Clone()}
	start := slices.IndexFunc(p.def.Body, func(st *syntax.Stmt) bool { return !st.IsText() && st.Kind != syntax.Import })
	p.def.Body = slices.Insert(p.def.Body, start, code.Body...)
	if subscript != nil {
		factor = &syntax.Expr{Kind: syntax.Index, Args: []*syntax.Expr{factor, subscript}}
	}
	did := brief(at.e) + " has a factor from " + cmp.Or(tree.Ingredients(), "the distances")
	*at.e = *binary(at.e.Clone(), "*", factor)
	return did
}

// factorFor returns the sort of factor that suits a site, and the subscript that gives it the site's shape.
func (s search) factorFor(at site) (grammar.Sort, *syntax.Expr) {
	pair := func(a, b string) *syntax.Expr {
		return &syntax.Expr{Kind: syntax.Tuple, Args: []*syntax.Expr{grammar.Variable(a), grammar.Variable(b)}}
	}
	stepwise := declares(s.slot.Params, "current_node")
	var target string
	switch loops := len(at.nodes); {
	case at.axes == overNodes+overNodes:
		return edgeFactorSort, nil
	case at.axes == overNodes:
		return nodeFactorSort, nil
	case at.axes == overCandidates:
		target = "unvisited_nodes"
	case at.axes != "" || loops == 0:
		return "", nil
	case loops > 1:
		return edgeFactorSort, pair(at.nodes[loops-2], at.nodes[loops-1])
	default:
		target = at.nodes[0]
	}
	if stepwise && s.Random.IntN(2) == 0 {
		return edgeFactorSort, pair("current_node", target)
	}
	return nodeFactorSort, grammar.Variable(target)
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
	functions := [][]string{{"mean", "min", "max", "sum", "std"}, {"mean", "median"}, {"sqrt", "log1p", "tanh"}}
	options := s.methodOptions()
	syntax.WalkExprs(p.statements(), func(e *syntax.Expr) bool {
		switch e.Kind {
		case syntax.Attribute:
			offer(&e.Text, functions...)
		case syntax.String:
			offer(&e.Text, options...)
		case syntax.Compare:
			offer(&e.Ops[0], []string{"<", "<="}, []string{">", ">="})
		}
		return true
	})
	for _, at := range sitesOf(p.def) {
		if at.e.Kind == syntax.Binary {
			offer(&at.e.Text, []string{"+", "-"})
		}
	}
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
