package incremental

import (
	"fmt"
	"slices"

	"geak/lang/syntax"
)

// loop is a for statement at a function's top level whose iterations only add to sums, so that any of them can
// be taken back and run again.
type loop struct {
	*syntax.Stmt
	count, item string // Python for the number of iterations, and for what iteration _k is given
	sums        []*sum
	inner       []*syntax.Stmt // loops in it that read s at their own index
}

// sum is a variable that a loop adds to, or in which it sets entries to a constant.
type sum struct {
	name     string
	constant *syntax.Expr // if it sets entries; what is summed is then how often
	peak     bool         // the function returns its largest entry, perhaps with more added
	shape    []int
}

// analysis follows a function's top level.
type analysis struct {
	solution string          // the name of its parameter
	refuses  bool            // it is a valid, whose loops may return False
	assigned map[string]bool // the variables so far, and whether each depends on the solution
}

// findLoops gives a function's statements, with each sum over a generator written as a loop, and its loops.
func findLoops(def *syntax.Stmt, refuses bool) (body []*syntax.Stmt, loops []*loop) {
	a := analysis{def.Params[0].Name, refuses, map[string]bool{}}
	for _, stmt := range syntax.Clone(def.Body) {
		body = append(a.appendSumsAsLoops(body, stmt), stmt)
	}
	for _, stmt := range body {
		if l := a.loop(stmt); l != nil {
			loops = append(loops, l)
		}
		tainted := a.dependsOnSolution(stmt)
		for _, name := range written(stmt) {
			if _, known := a.assigned[name]; known || stmt.Kind != syntax.For {
				a.assigned[name] = a.assigned[name] || tainted
			}
		}
	}
	for _, l := range loops {
		for _, sum := range l.sums {
			sum.peak = sum.constant == nil && addsLargest(body[len(body)-1].Value, sum.name)
		}
	}
	return body, loops
}

// addsLargest tells max(x), np.max(x) and x.max(), alone or as a term that is added.
func addsLargest(e *syntax.Expr, x string) bool {
	switch {
	case e == nil:
		return false
	case e.Kind == syntax.Binary && (e.Text == "+" || e.Text == "*"):
		return addsLargest(e.Args[0], x) || addsLargest(e.Args[1], x)
	case e.Kind == syntax.Binary && e.Text == "-":
		return addsLargest(e.Args[0], x)
	case len(e.Args) == 2 && (isCall(e, "float") || isCall(e, "int")):
		return addsLargest(e.Args[1], x)
	}
	return slices.Contains([]string{"max(" + x + ")", "np.max(" + x + ")", x + ".max()"}, text(e))
}

func name(text string) *syntax.Expr { return &syntax.Expr{Kind: syntax.Name, Text: text} }

func isCall(e *syntax.Expr, function string) bool {
	return e.Kind == syntax.Call && e.Args[0].Kind == syntax.Name && e.Args[0].Text == function
}

// appendSumsAsLoops takes out of a simple statement the sums that it is sure to compute.
func (a *analysis) appendSumsAsLoops(body []*syntax.Stmt, stmt *syntax.Stmt) []*syntax.Stmt {
	if stmt.Value == nil || stmt.Body != nil {
		return body
	}
	stmt.Value.Walk(func(e *syntax.Expr) bool {
		if !isCall(e, "sum") || len(e.Args) != 2 || e.Args[1].Kind != syntax.Generator && e.Args[1].Kind != syntax.ListComp {
			return e.Clauses == nil && e.Kind != syntax.IfElse && e.Kind != syntax.Logical && e.Kind != syntax.Lambda
		}
		total := fmt.Sprint("_total", len(body))
		nest := &syntax.Stmt{Kind: syntax.AugAssign, Name: "+", Targets: []*syntax.Expr{name(total)}, Value: e.Args[1].Args[0]}
		for _, clause := range slices.Backward(e.Args[1].Clauses) {
			for _, filter := range slices.Backward(clause.Filters) {
				nest = &syntax.Stmt{Kind: syntax.If, Value: filter, Body: []*syntax.Stmt{nest}}
			}
			nest = &syntax.Stmt{Kind: syntax.For, Targets: []*syntax.Expr{clause.Target}, Value: clause.Source, Body: []*syntax.Stmt{nest}}
		}
		body = append(body, &syntax.Stmt{Kind: syntax.Assign, Targets: []*syntax.Expr{name(total)}, Value: &syntax.Expr{Kind: syntax.Int, Text: "0"}}, nest)
		*e = *name(total)
		return false
	})
	return body
}

// root is the variable that a target such as x[i][j] belongs to.
func root(target *syntax.Expr) *syntax.Expr {
	for target.Kind == syntax.Index || target.Kind == syntax.Attribute {
		target = target.Args[0]
	}
	return target
}

// writes lists the variables that a statement itself may change.
func writes(stmt *syntax.Stmt) (names []string) {
	var add func(target *syntax.Expr)
	add = func(target *syntax.Expr) {
		if target = root(target); target.Kind == syntax.Name {
			names = append(names, target.Text)
		} else {
			target.EachChild(add)
		}
	}
	for _, target := range stmt.Targets {
		add(target)
	}
	if stmt.Kind == syntax.Eval && stmt.Value.Kind == syntax.Call { // such as x.append(i)
		stmt.Value.EachChild(add)
	}
	if stmt.Kind == syntax.Def {
		names = append(names, stmt.Name)
	}
	return names
}

func written(stmt *syntax.Stmt) (names []string) {
	syntax.Walk([]*syntax.Stmt{stmt}, func(s *syntax.Stmt) bool {
		names = append(names, writes(s)...)
		return true
	})
	return names
}

// walkReads visits expressions, but not the solution in len(s), which never changes.
func (a *analysis) walkReads(body []*syntax.Stmt, visit func(*syntax.Expr) bool) {
	syntax.WalkExprs(body, func(e *syntax.Expr) bool {
		return (!isCall(e, "len") || len(e.Args) != 2 || !a.isSolution(e.Args[1])) && visit(e)
	})
}

func (a *analysis) isSolution(e *syntax.Expr) bool {
	return e.Kind == syntax.Name && e.Text == a.solution
}

func (a *analysis) dependsOnSolution(stmts ...*syntax.Stmt) (found bool) {
	a.walkReads(stmts, func(e *syntax.Expr) bool {
		found = found || a.isSolution(e) || e.Kind == syntax.Name && a.assigned[e.Text]
		return true
	})
	return found
}

func (a *analysis) loop(stmt *syntax.Stmt) *loop {
	if stmt.Kind != syntax.For || stmt.Else != nil || !a.dependsOnSolution(stmt) {
		return nil
	}
	l := &loop{Stmt: stmt}
	if l.count, l.item = a.iteration(stmt.Value); l.count == "" || a.leaves(stmt.Body, true) {
		return nil
	}
	added := map[*syntax.Expr]bool{} // the names that stand for sums
	sound := true
	syntax.Walk(stmt.Body, func(s *syntax.Stmt) bool {
		for _, variable := range writes(s) {
			if _, outer := a.assigned[variable]; outer || variable == a.solution {
				sound = sound && variable != a.solution && l.noteSum(s, added)
			}
		}
		return true
	})
	syntax.Walk(stmt.Body, func(s *syntax.Stmt) bool {
		if a.refuses && isRefusal(s) { // a sum that is past its limit half way is so at the end
			s.Value.Walk(func(e *syntax.Expr) bool {
				added[e] = e.Kind == syntax.Name && l.sum(e.Text) != nil
				return true
			})
		}
		return true
	})
	indexed := map[*syntax.Expr]bool{}
	a.walkReads(stmt.Body, func(e *syntax.Expr) bool {
		if e.Kind == syntax.Index {
			indexed[e.Args[0]] = true
		}
		if e.Kind == syntax.Name && !added[e] {
			sound = sound && !a.assigned[e.Text] && l.sum(e.Text) == nil && (!a.isSolution(e) || indexed[e])
		}
		return true
	})
	if !sound {
		return nil
	}
	a.findInner(l)
	return l
}

// isRefusal tells `if ...: return False`.
func isRefusal(s *syntax.Stmt) bool {
	return s.Kind == syntax.If && s.Else == nil && len(s.Body) == 1 && s.Body[0].Kind == syntax.Return && s.Body[0].Value != nil && s.Body[0].Value.Text == "False"
}

// leaves reports whether statements can end the function, or the loop that they stand in if that counts.
func (a *analysis) leaves(body []*syntax.Stmt, own bool) (found bool) {
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		if s.Kind == syntax.For || s.Kind == syntax.While {
			found = found || a.leaves(s.Body, false) || a.leaves(s.Else, own)
			return false
		}
		found = found || s.Kind == syntax.Return || s.Kind == syntax.Def || s.Kind == syntax.Break && own
		return !a.refuses || !isRefusal(s)
	})
	return found
}

func (l *loop) sum(variable string) *sum {
	if i := slices.IndexFunc(l.sums, func(s *sum) bool { return s.name == variable }); i >= 0 {
		return l.sums[i]
	}
	return nil
}

// noteSum reports whether a statement only adds to a sum. It writes x = x + y as x += y.
func (l *loop) noteSum(s *syntax.Stmt, added map[*syntax.Expr]bool) bool {
	if len(s.Targets) != 1 || s.Value == nil || root(s.Targets[0]).Kind != syntax.Name {
		return false
	}
	target, v := s.Targets[0], s.Value
	if s.Kind == syntax.Assign && v.Kind == syntax.Binary && text(v.Args[0]) == text(target) {
		s.Kind, s.Name, s.Value = syntax.AugAssign, v.Text, v.Args[1]
	}
	found := &sum{name: root(target).Text}
	if s.Kind == syntax.Assign && target.Kind == syntax.Index && (v.Kind == syntax.Int || v.Kind == syntax.Float || v.Kind == syntax.Constant) {
		found.constant = v
	} else if s.Kind != syntax.AugAssign || s.Name != "+" && s.Name != "-" {
		return false
	}
	added[root(target)] = true
	if known := l.sum(found.name); known != nil {
		return text(known.constant) == text(found.constant)
	}
	l.sums = append(l.sums, found)
	return true
}

// iteration gives Python for how many items something has, and for item _k; or "" if the solution decides how many.
func (a *analysis) iteration(over *syntax.Expr) (count, item string) {
	switch args := over.Args; {
	case a.isSolution(over):
		return "len(" + over.Text + ")", over.Text + "[_k]"
	case isCall(over, "enumerate") && len(args) == 2:
		count, item = a.iteration(args[1])
		return count, "(_k, " + item + ")"
	case isCall(over, "zip") && len(args) > 2:
		for _, arg := range args[1:] {
			own, part := a.iteration(arg)
			if own == "" {
				return "", ""
			}
			count, item = count+own+", ", item+part+", "
		}
		return "min(" + count + ")", "(" + item + ")"
	case a.dependsOnSolution(&syntax.Stmt{Kind: syntax.Eval, Value: over}):
		return "", ""
	case isCall(over, "range") && len(args) == 2:
		return text(args[1]), "_k"
	case isCall(over, "range") && len(args) == 3:
		return "(" + text(args[2]) + ") - (" + text(args[1]) + ")", "(" + text(args[1]) + ") + _k"
	case over.Kind == syntax.Name:
		return "len(" + over.Text + ")", over.Text + "[_k]"
	}
	return "", ""
}

// findInner lists the loops `for j in range(...)` within a loop that read s[j], and nothing else of s that
// varies with j. For an iteration that has itself read nothing new, they need only visit the places that changed.
func (a *analysis) findInner(l *loop) {
	syntax.Walk(l.Body, func(s *syntax.Stmt) bool {
		if s.Kind != syntax.For || !isCall(s.Value, "range") || len(s.Value.Args) > 3 || s.Targets[0].Kind != syntax.Name || s.Else != nil {
			return true
		}
		varying, own, other := written(s), false, false
		syntax.WalkExprs(s.Body, func(e *syntax.Expr) bool {
			if a.readsAt(e, s) {
				own = true
			} else if e.Kind == syntax.Index && a.isSolution(e.Args[0]) {
				e.Args[1].Walk(func(e *syntax.Expr) bool {
					other = other || e.Kind == syntax.Name && slices.Contains(varying, e.Text)
					return true
				})
			}
			return true
		})
		if own && !other && !a.leaves(s.Body, true) {
			l.inner = append(l.inner, s)
			return false
		}
		return true
	})
}

// readsAt tells s[j] for the index of a loop.
func (a *analysis) readsAt(e *syntax.Expr, inner *syntax.Stmt) bool {
	return e.Kind == syntax.Index && a.isSolution(e.Args[0]) && e.Args[1].Kind == syntax.Name && e.Args[1].Text == inner.Targets[0].Text
}
