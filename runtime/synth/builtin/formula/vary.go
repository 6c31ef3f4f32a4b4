package formula

import (
	"maps"
	"slices"
	"strings"

	"geak/lang/syntax"
	"geak/runtime/synth/builtin/grammar"
)

// maxNodes bounds an expression, which keeps a formula within a few lines.
const maxNodes = 110

// Mutate changes one quantity of a function in place. It returns the new expression, or nil if it changed none.
func (d Designer) Mutate(def *syntax.Stmt) *syntax.Expr {
	r := d.read(def)
	if len(r.opaque) > 0 && (len(r.sites) == 0 || d.chance(0.3)) {
		return d.extendOpaque(r.opaque[d.Random.IntN(len(r.opaque))])
	}
	at, found := d.pickSite(r.sites, 0.55)
	if !found {
		return nil
	}
	d.enter(at.scope)
	x, outermost, long := at.term, when(at.e == at.within, 1), float64(nodes(at.within))/maxNodes
	return at.replace(d.choose(
		option{1.5 + 3*outermost, func() term { return d.extended(x, d.addend(x.axes)) }},
		option{2, func() term { return d.modulated(x, d.operand(x.axes, d.Random.IntN(3))) }},
		option{3, func() term {
			other := d.operand(x.axes, d.Random.IntN(2))
			d.plain = d.chance(0.6)
			return d.combined(x, other)
		}},
		option{1.5 - outermost, func() term { return d.bent(x) }},
		option{2 - 1.5*outermost, func() term { return d.resized(d.fresh(x.axes), x) }},
		option{0.8 - 0.6*outermost, func() term { return d.fill("B * A", x, d.number(d.around(1, 0.5))) }},
		option{0.4, func() term { return d.fill("A + B", x, d.number(d.Random.Normal()*x.scale())) }},
		option{0.5, func() term {
			return d.fill("np.where(A, B, C)", d.condition(d.operand(x.axes, d.Random.IntN(2))), x, d.resized(d.fresh(x.axes), x))
		}},
		option{1 + 4*long, func() term { return d.part(at) }},
		option{when(d.Factor != nil, 5), func() term { return d.fromBlocks(x) }},
	))
}

// Extend joins one quantity, most often a whole formula, with a short term in the plainest ways. A rule that lacks
// one argument is then a few dozen draws from having it. It returns the new expression, or nil.
func (d Designer) Extend(def *syntax.Stmt) *syntax.Expr {
	at, found := d.pickSite(d.read(def).sites, 0.6)
	if !found {
		return nil
	}
	d.enter(at.scope)
	used := grammar.NamesIn(def.Body)
	a, found := grammar.Pick(d.Random, d.atoms, func(a atom) float64 {
		names := grammar.NamesIn([]*syntax.Stmt{{Kind: syntax.Eval, Value: a.e}})
		maps.DeleteFunc(names, func(name string, _ bool) bool { return used[name] || name == "np" || name == "len" })
		return when(strings.HasSuffix(at.axes, a.axes) && (a.axes != "" || at.axes == "" || at.e != at.within), a.weight*(1+when(len(names) > 0, 3)))
	})
	x, t := at.term, a.term
	if !found || d.chance(0.5) {
		t = d.short(x.axes)
	}
	if t.value == nil {
		return nil
	}
	positive := when(t.low >= 0, 1)
	return at.replace(d.choose(
		d.way(0.3+positive, "A * B", x, t), option{1.3 * positive, func() term { return d.fill("A / B", x, d.divisor(t)) }},
		option{0.8, func() term { return d.modulated(x, t) }}, option{1.5, func() term { return d.extended(x, t) }},
	))
}

// Prune puts a part of one quantity in its place. It returns that part, or nil.
func (d Designer) Prune(def *syntax.Stmt) *syntax.Expr {
	at, found := d.pickSite(d.read(def).sites, 0.2)
	if !found {
		return nil
	}
	return at.replace(d.part(at))
}

// Cross adds one of donor's quantities to one of def's, or puts it in its place. It returns the new
// expression, or nil.
func (d Designer) Cross(def, donor *syntax.Stmt) *syntax.Expr {
	at, found := d.pickSite(d.read(def).sites, 0.7)
	if !found {
		return nil
	}
	from, found := d.pickSite(slices.DeleteFunc(d.read(donor).sites, func(s site) bool { return s.axes != at.axes }), 0.25)
	if !found {
		return nil
	}
	d.enter(at.scope)
	given := term{e: from.scope.expanded(from.e)}
	if given.value = (evaluator{Probe: d.Probe, scope: at.scope}).evaluate(given.e); given.value == nil {
		return nil
	}
	return at.replace(d.choose(
		option{3, func() term { return d.extended(at.term, given) }},
		d.way(when(alike(given.scale(), at.scale()), 1), "A + B", at.term, given),
		option{1, func() term { return d.modulated(at.term, given) }},
		option{when(at.e != at.within, 2), func() term { return d.resized(given, at.term) }},
	))
}

// enter makes the designer draw terms for a place in a program.
func (d *Designer) enter(s scope) {
	d.atoms = d.atomsIn(s)
	d.local = slices.ContainsFunc(d.atoms, func(a atom) bool { return a.sketchy })
}

// pickSite draws a site. With some chance it is the whole expression of a statement.
func (d Designer) pickSite(sites []site, outermost float64) (site, bool) {
	whole := d.chance(outermost) && slices.ContainsFunc(sites, func(s site) bool { return s.e == s.within && s.indexes == "" })
	return grammar.Pick(d.Random, sites, func(s site) float64 {
		weight := 0.5 + when(s.axes != "" || s.sketchy, 0.5)
		if s.indexes != "" {
			weight = when(s.e != s.within, 0.15) // alone, it most likely names something
		}
		return when(!whole || s.e == s.within, weight)
	})
}

// replace puts a term at the site, if it fits.
func (s site) replace(t term) *syntax.Expr {
	if t.value == nil || t.axes != s.axes || t.kind == truth || t.nan && !s.nan || t.infinite && !s.infinite {
		return nil
	}
	if grown := nodes(t.e) - nodes(s.e); grown > 0 && nodes(s.within)+grown > maxNodes {
		return nil
	}
	*s.e = *t.e.Clone()
	return s.e
}

// addend draws a term to add. In a matrix it may be one for each row or column.
func (d Designer) addend(axes string) term {
	if len(axes) > 1 && d.chance(0.4) {
		return d.operand(axes, d.Random.IntN(3))
	}
	return d.fresh(axes)
}

// extended adds a term to x: mostly as a correction, at times only to break ties, or to decide before x does.
func (d Designer) extended(x, t term) term {
	if !d.function.Scores && d.function.Among == "" && d.chance(0.6) { // the level of the result may matter
		t = d.centred(t)
	}
	if t.value != nil && t.kind != truth && alike(x.scale(), t.scale()) && d.chance(0.3) { // they may well have one unit
		return d.choose(d.way(1, "A + B", x, t), d.way(1, "A - B", x, t))
	}
	return d.plus(x, t, d.around([]float64{0.002, 0.1, 0.1, 0.3, 0.3, 0.3, 1, 1, 3, 50}[d.Random.IntN(10)], 0.6))
}

// centred takes its typical number from a term.
func (d Designer) centred(t term) term {
	if t.value == nil || t.kind == truth || t.middle == 0 || t.spread == 0 {
		return t
	}
	return d.fill("A - B", t, d.number(t.middle))
}

// modulated multiplies x by a positive factor that follows t.
func (d Designer) modulated(x, t term) term {
	if t.value == nil {
		return term{}
	}
	positive, size := when(t.low >= 0, 1), d.number(d.around(2*t.scale(), 1))
	power := func(template string) option {
		return option{positive, func() term { return d.fill(template, x, d.divisor(t), d.number(d.around(0.5, 0.8))) }}
	}
	return d.choose(
		power("A * np.power(B, C)"), power("A / np.power(B, C)"),
		d.way(positive, "A * (1 + B / C)", x, t, size), d.way(positive, "A / (1 + B / C)", x, t, size),
		d.way(when(t.kind != truth, 0.3+positive), "A * np.exp(-B / C)", x, t, size), d.way(0.3, "A * np.exp(B / C)", x, t, size),
	)
}

// resized makes a term as large as the one that it replaces, unless it is near that already.
func (d Designer) resized(t, old term) term {
	switch {
	case t.value == nil:
		return term{}
	case t.kind != truth && alike(t.size, old.size) && (old.high > 0 || t.high <= 0):
		return t
	case old.high <= 0 && t.low >= 0:
		return d.fill("B * A", t, d.number(-old.scale()/t.scale()))
	}
	return d.fill("B * A", t, d.number(old.scale()/t.scale()))
}

// part draws one of a site's operands.
func (d Designer) part(at site) term {
	if at.e.Kind == syntax.Binary && at.e.Args[1].Kind == syntax.Float && at.e.Args[1].Float <= 1e-6 {
		return term{} // it guards a division, however seldom that is needed
	}
	var options []option
	for _, e := range at.e.Args {
		if v := (evaluator{Probe: d.Probe, scope: at.scope}).evaluate(e); v != nil && v.axes == at.axes {
			options = append(options, d.way(float64(nodes(e)), "A", term{e, v}))
		}
	}
	return d.choose(options...)
}

// extendOpaque changes a result whose numbers are unknown, in ways that suit any scale.
func (d Designer) extendOpaque(at site) *syntax.Expr {
	d.enter(at.scope)
	t := d.fresh(at.axes)
	if t.value == nil {
		return nil
	}
	x := term{at.e, t.value}
	weight := d.number(d.around(0.2, 1) / t.scale())
	*at.e = *orSame(at.e, d.choose(
		option{2, func() term { return d.modulated(x, t) }}, option{when(d.Factor != nil, 3), func() term { return d.fromBlocks(x) }},
		d.way(when(at.e.Kind == syntax.Name, 1), "A + C * np.std(A) * B", x, t, weight),
		d.way(when(at.e.Kind == syntax.Name, 1), "A - C * np.std(A) * B", x, t, weight),
	).e).Clone()
	return at.e
}

func orSame(old, changed *syntax.Expr) *syntax.Expr {
	if changed == nil {
		return old
	}
	return changed
}

// fromBlocks multiplies x by a factor from the task's blocks, indexed to x's axes.
func (d Designer) fromBlocks(x term) term {
	matrix, found := grammar.PickAny(d.Random, d.inputs, func(a atom) bool { return len(a.axes) == 2 && a.axes[0] == a.axes[1] })
	if !found {
		return term{}
	}
	stand := matrix.term // for the factor, whose numbers are not known
	if d.chance(0.5) {
		stand = d.fill("A.mean(axis=1)", stand)
	}
	factor := atom{term{&syntax.Expr{Kind: syntax.Name, Text: "factor"}, stand.value}, 1}
	picks := append(d.picked([]atom{factor}, d.atoms), factor)
	pick, found := grammar.PickAny(d.Random, picks, func(a atom) bool { return a.axes == x.axes && a.sketchy == x.sketchy && a.spread > 0 })
	if !found {
		return term{}
	}
	name, e := d.Factor(len(stand.axes)), pick.e.Clone()
	if name == "" {
		return term{}
	}
	if e.Kind == syntax.Index {
		e.Args[0].Text = name
	} else {
		e.Text = name
	}
	return term{d.fill("A * B", x, term{e, x.value}).e, x.value}
}

// Promising reports whether a function may be worth a run: as far as the sample shows, it is quick, gives
// no NaN and nothing huge, and decides otherwise than each of its parents.
func (p *Probe) Promising(def *syntax.Stmt, parents ...*syntax.Stmt) bool {
	child := p.read(def)
	if slices.ContainsFunc(child.returned, func(v *value) bool { return v.nan }) {
		return false
	}
	allowed, huge := p.maxWork, slices.ContainsFunc(child.returned, (*value).isHuge)
	for _, def := range parents {
		parent := p.read(def)
		if child.returned != nil && slices.EqualFunc(child.returned, parent.returned, p.decidesAlike) {
			return false
		}
		allowed, huge = max(allowed, 1.2*parent.work), huge && !slices.ContainsFunc(parent.returned, (*value).isHuge)
	}
	return child.work <= allowed && !huge
}

// isHuge reports whether a value may well overflow on other instances, as np.exp of a price does.
func (v *value) isHuge() bool { return max(-v.low, v.high) > 1e40 }

// decidesAlike takes scores that are asked for step by step as equal if they are in the same order.
func (p *Probe) decidesAlike(a, b *value) bool {
	const fewestCalls = 24
	if a.axes != b.axes {
		return false
	}
	if a.kind == fraction && len(a.axes) == 1 && p.function.Scores && p.perSolve > 1 {
		if len(p.origins) < fewestCalls && p.elements(a.axes) < fewestCalls {
			return false
		}
		a, b = p.ordered(a), p.ordered(b)
	} else if a.kind != fraction { // a few choices say little
		return false
	}
	return a != nil && b != nil && slices.EqualFunc(a.calls, b.calls, slices.Equal)
}
