package incremental

import (
	"fmt"
	"slices"
	"strings"

	"geak/lang/format"
	"geak/lang/syntax"
)

// This file writes the two programs that stand in for a function.

func text(e *syntax.Expr) string {
	if e == nil {
		return ""
	}
	return format.Expr(e)
}

// source is Python that is being written.
type source struct{ strings.Builder }

func (w *source) add(depth int, lines string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(lines, args...)) {
		w.WriteString(strings.Repeat("    ", depth) + strings.TrimSuffix(line, "\n") + "\n")
	}
}

// iterationBody is a copy of a loop's body that starts by taking item _k, with the copies of its inner loops.
func (l *loop) iterationBody() (body, inner []*syntax.Stmt) {
	item, _ := syntax.ParseExpr(l.item) // it is made of expressions that parsed
	body = append([]*syntax.Stmt{{Kind: syntax.Assign, Targets: []*syntax.Expr{l.Targets[0].Clone()}, Value: item}}, syntax.Clone(l.Body)...)
	var originals []bool
	syntax.Walk(l.Body, func(s *syntax.Stmt) bool {
		originals = append(originals, slices.Contains(l.inner, s))
		return true
	})
	syntax.Walk(body[1:], func(s *syntax.Stmt) bool {
		if originals[0] {
			inner = append(inner, s)
		}
		originals = originals[1:]
		return true
	})
	return body, inner
}

func dropReturns(body []*syntax.Stmt) {
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		if s.Kind == syntax.Return {
			*s = syntax.Stmt{Kind: syntax.Pass}
		}
		return s.Kind != syntax.Def
	})
}

// endOfIteration follows the places that an iteration has read, in what the recorder returns.
const endOfIteration = -1

// recorder is a program that returns, for each loop: the rank and shape of each sum, the number of iterations,
// and the places of s that each of them reads.
func (f *Function) recorder() string {
	var w source
	w.add(0, `def _record(%s):
    _log, _places, _seen, _turn = [0][:0], np.arange(len(%[1]s)), np.zeros(len(%[1]s), dtype=int), [0]
    def _note(place):
        if _seen[place] != _turn[0]:
            _seen[place] = _turn[0]
            _log.append(int(place))
    def _read(places, value):
        if np.ndim(places) == 0:
            _note(places)
        else:
            for place in places.ravel():
                _note(place)
        return value`, f.solution)
	a, loops := analysis{solution: f.solution}, f.loops
	for _, stmt := range f.body {
		if len(loops) == 0 {
			break
		}
		l := loops[0]
		if stmt != l.Stmt {
			other := syntax.Clone([]*syntax.Stmt{stmt})
			dropReturns(other)
			w.add(1, "%s", format.Stmts(other...))
			continue
		}
		for _, sum := range l.sums {
			w.add(1, "_log.append(np.ndim(%s))\nif np.ndim(%[1]s) > 0:\n    _log.extend(np.shape(%[1]s))", sum.name)
		}
		body, inner := l.iterationBody()
		dropReturns(body)
		unlogged := map[*syntax.Expr]bool{}
		for _, s := range inner {
			syntax.WalkExprs(s.Body, func(e *syntax.Expr) bool {
				unlogged[e] = a.readsAt(e, s)
				return true
			})
		}
		var reads []*syntax.Expr
		syntax.WalkExprs(body, func(e *syntax.Expr) bool {
			if e.Kind == syntax.Index && a.isSolution(e.Args[0]) && !unlogged[e] {
				reads = append(reads, e)
			}
			return true
		})
		for _, e := range reads {
			places := &syntax.Expr{Kind: syntax.Index, Args: []*syntax.Expr{name("_places"), e.Args[1]}}
			*e = syntax.Expr{Kind: syntax.Call, Args: []*syntax.Expr{name("_read"), places, new(*e)}}
		}
		w.add(1, "_log.append(max(int(%s), 0))\nfor _k in range(%[1]s):\n    _turn[0] += 1\n    for _once in range(1):", l.count)
		w.add(3, "%s", format.Stmts(body...))
		w.add(2, "_log.append(%d)", endOfIteration)
		loops = loops[1:]
	}
	w.add(1, "return _log")
	return w.String()
}

// updater is the function with each loop replaced by: take back what some iterations added for the solution
// _old, and add what they add now. Its parameters are the solution, _old, the places that differ, and whether
// there is anything to take back; then for each loop the iterations to run, a flag for each iteration that says
// whether it is among them, and its sums so far.
func (f *Function) updater(params []string) string {
	var w source
	w.add(0, "def _update(%s):", strings.Join(params, ", "))
	for _, stmt := range f.body {
		at := slices.IndexFunc(f.loops, func(l *loop) bool { return l.Stmt == stmt })
		if at < 0 {
			w.add(1, "%s", format.Stmts(stmt))
			continue
		}
		l := f.loops[at]
		for _, sum := range l.sums {
			if sum.shape == nil {
				w.add(1, "%s = %s[0]", sum.running(at), sum.param(at))
			}
		}
		w.add(1, "if _moved:\n    for _k in %s:", whichParam(at))
		w.add(3, "%s", f.pass(at, true, false))
		if l.inner != nil {
			w.add(2, "for _k in range(%s):\n    if %s[_k] == 0:\n        for _once in range(1):", l.count, amongParam(at))
			w.add(5, "%s", f.pass(at, true, true))
			w.add(4, "%s", f.pass(at, false, true))
		}
		w.add(1, "for _k in %s:", whichParam(at))
		w.add(2, "%s", f.pass(at, false, false))
		for _, sum := range l.sums {
			sum.handOver(&w, at)
		}
	}
	return w.String()
}

func whichParam(loop int) string { return fmt.Sprint("_which", loop) }
func amongParam(loop int) string { return fmt.Sprint("_among", loop) }

func (s *sum) param(loop int) string { return fmt.Sprint("_sums", loop, "_", s.name) }

// running is what the iterations add to.
func (s *sum) running(loop int) string {
	if s.shape == nil {
		return fmt.Sprint("_sum", loop, "_", s.name)
	}
	return s.param(loop)
}

// handOver gives the function's own variable what the whole loop would have.
func (s *sum) handOver(w *source, loop int) {
	if s.shape == nil {
		w.add(1, "%s[0] = %s\n%s += %[2]s", s.param(loop), s.running(loop), s.name)
		return
	}
	var indices []string
	for axis, length := range s.shape {
		indices = append(indices, fmt.Sprint("_i", axis))
		w.add(1+axis, "for %s in range(%d):", indices[axis], length)
	}
	own, kept := s.name+"["+strings.Join(indices, "][")+"]", s.param(loop)+"["+strings.Join(indices, ", ")+"]"
	if s.constant != nil {
		w.add(1+len(indices), "%s = %s if %s > 0 else %[1]s", own, text(s.constant), kept)
	} else {
		w.add(1+len(indices), "%s += %s", own, kept)
	}
}

// pass is an iteration that takes back or adds, in whole or with its inner loops cut down to the changed places.
func (f *Function) pass(at int, back, partial bool) string {
	l := f.loops[at]
	body, inner := l.iterationBody()
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		if back && isRefusal(s) {
			*s = syntax.Stmt{Kind: syntax.Pass}
		}
		if s.Kind != syntax.Assign && s.Kind != syntax.AugAssign || l.sum(root(s.Targets[0]).Text) == nil {
			return true
		}
		if s.Kind == syntax.Assign {
			s.Kind, s.Name, s.Value = syntax.AugAssign, "+", &syntax.Expr{Kind: syntax.Float, Text: "1.0", Float: 1}
		}
		if back {
			s.Name = map[string]string{"+": "-", "-": "+"}[s.Name]
		}
		return true
	})
	for _, s := range inner {
		if !partial {
			break
		}
		low, high := &syntax.Expr{Kind: syntax.Int, Text: "0"}, s.Value.Args[len(s.Value.Args)-1]
		if len(s.Value.Args) == 3 {
			low = s.Value.Args[1]
		}
		within := &syntax.Expr{Kind: syntax.Compare, Ops: []string{"<=", "<"}, Args: []*syntax.Expr{low, s.Targets[0], high}}
		s.Value, s.Body = name("_changed"), []*syntax.Stmt{{Kind: syntax.If, Value: within, Body: s.Body}}
	}
	syntax.WalkExprs(body, func(e *syntax.Expr) bool {
		if sum := l.sum(e.Text); e.Kind == syntax.Name && sum != nil {
			e.Text = sum.running(at)
		} else if e.Kind == syntax.Name && e.Text == f.solution && back {
			e.Text = "_old"
		}
		return true
	})
	return format.Stmts(body...)
}
