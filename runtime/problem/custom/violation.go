package custom

import (
	"slices"

	"geak/compile"
	"geak/lang/syntax"
)

// valid says only yes or no, which gives a search for a first solution nothing to go by. So its text is rewritten
// into a violation: a number that is 0 where it says yes, and else the greater the further its tests are from
// holding. A violation only guides; valid has the last word.

// violationHelpers measure one comparison, of numbers or of arrays.
const violationHelpers = `
def _amiss(failed, by):
    return float(np.sum(failed * (np.abs(by) + 1e-3)))
`

const violationTotal = "_total"

// compileViolation reports whether the problem has one. A valid that compares other things than numbers is
// measured by how many of its tests fail.
func (p *Problem) compileViolation() bool {
	p.violationOnce.Do(func() {
		helpers, _ := syntax.Parse(violationHelpers) // a constant that parses
		for _, measures := range []bool{true, false} {
			g := &grader{measures: measures, scope: slices.Concat(p.Scope, helpers.Body)}
			def := g.function(p.def(valid))
			if program, err := compile.Def(g.scope, def, p.signature(violation, def), compile.Options{}); err == nil {
				p.programs[violation] = program
				return
			}
		}
	})
	return p.defines(violation)
}

// grader rewrites the tests of a function.
type grader struct {
	measures bool
	scope    []*syntax.Stmt // with the functions that it has rewritten
}

// fill parses a constant expression, and puts parts in place of the names A, B and C.
func fill(template string, parts ...*syntax.Expr) *syntax.Expr {
	root, _ := syntax.ParseExpr(template)
	root.Walk(func(e *syntax.Expr) bool {
		if k := slices.Index([]string{"A", "B", "C"}, e.Text); e.Kind == syntax.Name && k >= 0 {
			*e = *parts[k].Clone()
			return false
		}
		return true
	})
	return root
}

func (g *grader) find(name string) *syntax.Stmt { return findDef(g.scope, name) }

// function gives the violation of a function that says yes or no.
func (g *grader) function(test *syntax.Stmt) *syntax.Stmt {
	const prefix = "_violation_of_"
	if def := g.find(prefix + test.Name); def != nil {
		return def
	}
	def := test.Clone()
	g.scope = append(g.scope, def)
	start := &syntax.Stmt{Kind: syntax.Assign, Pos: def.Pos, Targets: []*syntax.Expr{fill(violationTotal)}, Value: fill("0.0")}
	def.Name, def.Annotation, def.Decorators = prefix+test.Name, nil, nil
	def.Body = append([]*syntax.Stmt{start}, def.Body...)
	syntax.Walk(def.Body, func(s *syntax.Stmt) bool {
		refuses := s.Kind == syntax.If && len(s.Body) == 1 && s.Body[0].Kind == syntax.Return && s.Body[0].Value != nil && s.Body[0].Value.Text == "False"
		switch {
		case refuses: // go on, so that the tests after this one count too
			s.Body[0] = &syntax.Stmt{Kind: syntax.AugAssign, Pos: s.Pos, Name: "+", Targets: []*syntax.Expr{fill(violationTotal)}, Value: g.distance(s.Value, false)}
		case s.Kind == syntax.Return && s.Value != nil:
			s.Value = fill(violationTotal+" + A", g.distance(s.Value, true))
		}
		return s.Kind != syntax.Def
	})
	return def
}

// distance is an expression for how far a test is from having a truth value.
func (g *grader) distance(test *syntax.Expr, want bool) *syntax.Expr {
	switch quantifier, over := quantified(test); {
	case test.Kind == syntax.Unary && test.Text == "not":
		return g.distance(test.Args[0], !want)
	case test.Kind == syntax.Logical && (test.Text == "and") == want:
		return fill("A + B", g.distance(test.Args[0], want), g.distance(test.Args[1], want))
	case test.Kind == syntax.Logical: // the second test may rely on the first
		return fill("0.0 if A == 0 else min(A, B)", g.distance(test.Args[0], want), g.distance(test.Args[1], want))
	case want && g.measures && test.Kind == syntax.Call && test.Args[0].Kind == syntax.Name && g.find(test.Args[0].Text) != nil:
		call := test.Clone()
		call.Args[0].Text = g.function(g.find(test.Args[0].Text)).Name
		return call
	case quantifier != "" && (quantifier == "all") == want && over.Clauses != nil:
		each := *over
		each.Args = []*syntax.Expr{g.distance(over.Args[0], want)}
		return fill("sum(A)", &each)
	case quantifier != "" && (quantifier == "all") == want && over.Kind == syntax.Compare && g.measures:
		return g.distance(over, want)
	case quantifier == "all" && want && g.measures:
		return fill("float(np.sum(np.asarray(A) == 0))", over)
	case quantifier == "any" && !want && g.measures:
		return fill("float(np.count_nonzero(A))", over)
	case test.Kind == syntax.Compare && g.measures && !slices.ContainsFunc(test.Ops, func(op string) bool { return opposites[op] == "" }):
		return comparison(test, want)
	case want:
		return fill("0.0 if A else 1.0", test)
	}
	return fill("1.0 if A else 0.0", test)
}

var opposites = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

// comparison measures each link of a chain. A bound on the greatest or least of an array is one on all of it.
func comparison(test *syntax.Expr, want bool) (total *syntax.Expr) {
	for k, op := range test.Ops {
		left, right, fails := test.Args[k], test.Args[k+1], op
		if want {
			fails = opposites[op]
		}
		if name, array := reduction(left); name == "max" && fails[0] == '>' || name == "min" && fails[0] == '<' {
			left = fill("np.asarray(A)", array)
		}
		link := fill("_amiss(A "+fails+" B, 1.0 * A - B)", left, right)
		if fails == "==" { // there is no nearer or farther
			link = fill("float(np.sum(A == B))", left, right)
		}
		switch {
		case total == nil:
			total = link
		case want:
			total = fill("A + B", total, link)
		default:
			total = fill("min(A, B)", total, link)
		}
	}
	return total
}

// reduction takes apart f(x), np.f(x) and x.f(). It gives "" for any other expression.
func reduction(e *syntax.Expr) (name string, of *syntax.Expr) {
	if e.Kind != syntax.Call {
		return "", nil
	}
	switch callee := e.Args[0]; {
	case len(e.Args) == 1 && callee.Kind == syntax.Attribute:
		return callee.Text, callee.Args[0]
	case len(e.Args) == 2 && (callee.Kind == syntax.Name || callee.Kind == syntax.Attribute && callee.Args[0].Text == "np"):
		if of = e.Args[1].Clone(); of.Kind == syntax.Generator {
			of.Kind = syntax.ListComp
		}
		return callee.Text, of
	}
	return "", nil
}

func quantified(e *syntax.Expr) (quantifier string, over *syntax.Expr) {
	if name, of := reduction(e); name == "all" || name == "any" {
		return name, of
	}
	return "", nil
}
