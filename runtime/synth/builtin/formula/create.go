package formula

import (
	"math"
	"slices"
	"strings"

	"geak/lang/syntax"
	"geak/runtime/synth/builtin/grammar"
)

// scoreName is the variable that holds a function's formula.
const scoreName = "score"

func isScore(name string) bool { return grammar.Stem(name) == scoreName }

// Create draws the body of a function whose result has the form of the seed's, or returns nil.
func (d Designer) Create(taken grammar.Names) (body []*syntax.Stmt) {
	d.atoms = d.Probe.atoms
	result := &syntax.Expr{Kind: syntax.Tuple}
	for _, like := range d.results {
		// keep holds a formula in a variable, so that the expression around it stays short.
		keep := func(t term) term {
			if t.value == nil {
				return t
			}
			name := grammar.Variable(taken.Fresh(scoreName))
			body = append(body, &syntax.Stmt{Kind: syntax.Assign, Targets: []*syntax.Expr{name}, Value: t.e.Clone()})
			return term{name, t.value}
		}
		item := d.resultLike(like, keep)
		if item.e == nil {
			return nil
		}
		result.Args = append(result.Args, item.e)
	}
	switch len(result.Args) {
	case 0:
		return nil
	case 1:
		result = result.Args[0]
	}
	return append(body, &syntax.Stmt{Kind: syntax.Return, Value: result.Clone()})
}

func (d Designer) resultLike(like *value, keep func(term) term) term {
	switch {
	case like.kind == truth:
		t := d.grow(like.axes, 1+d.Random.IntN(2))
		if t.value == nil || t.kind == truth {
			return t
		}
		return d.fill("A > 0", keep(d.choose(d.way(1, "A - B", t, d.level(t)), d.way(1, "B - A", t, d.level(t)))))
	case like.kind == fraction && d.function.Scores || d.function.Among != "":
		return d.scores(like.axes, like.low >= 0 && like.spread > 0 || like.low > 0)
	case like.kind == fraction:
		return d.choose(option{1, func() term { return d.amount(like) }}, option{when(like.axes != "", 1), func() term { return d.scores(like.axes, false) }})
	}
	options := slices.Concat(d.choices(like, keep), d.selections(like, keep))
	return d.choose(append(options, option{0.05 + when(like.interest() > 0.1, 0.25), func() term {
		amount := keep(d.amount(like))
		if like.low >= 0 {
			amount = d.fill("np.maximum(A, 0)", amount)
		}
		return d.choose(d.way(when(like.axes == "", 1), "int(np.round(A))", amount), d.way(when(like.axes != "", 1), "np.round(A).astype(int)", amount))
	}})...)
}

// scores draws a formula of either direction. If the seed's scores are positive, the task may need that.
func (d Designer) scores(axes string, positive bool) term {
	t := d.fresh(axes)
	if t.value != nil && t.kind != fraction && (t.kind == truth || !d.function.Scores) {
		t = d.fill("1.0 * A", t)
	}
	if t.value == nil {
		return t
	}
	return d.choose(d.way(1, "A", t), d.way(1-when(positive && t.low >= 0, 0.8), "-A", t), option{when(positive && t.low >= 0, 0.8), func() term {
		return d.fill("1 / A", d.divisor(t))
	}})
}

// amount draws a formula of about the size of the seed's result.
func (d Designer) amount(like *value) term {
	t := d.fresh(like.axes)
	if t.value == nil {
		return t
	}
	level := d.around(1, 0.3) * like.middle
	if like.size == 0 {
		level = d.around(t.size, 0.5)
	}
	number := when(t.kind != truth, 1)
	return d.choose(
		d.way(when(alike(t.size, math.Abs(level)), number), "1.0 * A", t), d.way(when(t.middle != 0, 1), "B * A", t, d.number(level/t.middle)),
		d.way(number, "B - A", t, d.number(level+t.middle)), d.way(0.5*number, "A + B", t, d.number(level-t.middle)),
		option{1, func() term { return d.plus(d.number(level), d.centred(t), 0.3) }},
	)
}

// choices lists the ways to read a result as one choice: a place along an axis, or an item of a list.
func (d Designer) choices(like *value, keep func(term) term) (options []option) {
	if like.axes != "" {
		return nil
	}
	offer := func(weight float64, axis string, places []int, template string, list term) {
		options = append(options, option{weight, func() term {
			score, allowed := keep(d.scores(axis, false)), d.allowed(axis, places, 0.25+when(list.axes != "", 0.5))
			switch {
			case allowed.value == nil:
				return d.fill(strings.ReplaceAll(template, "BEST", "np.argmax(A)"), score, list)
			case like.low < 0:
				template += " if C.any() else -1"
			}
			return d.fill(strings.ReplaceAll(template, "BEST", "np.argmax(np.where(C, A, -np.inf))"), score, list, allowed)
		}})
	}
	for _, axis := range []byte(d.axes) {
		if places := placesOf(like, d.places(string(axis))); places != nil {
			offer(0.5+when(strings.IndexByte(like.indexes, axis) >= 0, 1), string(axis), places, "BEST", d.integer(0))
		}
	}
	for _, list := range d.inputs {
		if places := placesOf(like, list.value); places != nil {
			offer(10, list.axes, places, "B[BEST]", list.term)
		}
	}
	return options
}

// placesOf gives the place of each call's choice in a list, where -1 is none. It is nil if a choice is not there.
func placesOf(choice, list *value) (places []int) {
	if len(list.axes) != 1 || list.kind != whole {
		return nil
	}
	for call, chosen := range choice.calls {
		place := -1
		for _, x := range chosen {
			if place = slices.Index(list.calls[call], x); place < 0 && x != -1 {
				return nil
			}
		}
		places = append(places, place)
	}
	return places
}

// allowed draws a condition that each of the seed's choices meets and that rules some others out, since the
// task may demand it. It gives no term if there is none, and with some chance even if there is.
func (d Designer) allowed(axis string, places []int, unmasked float64) term {
	if d.chance(unmasked) {
		return term{}
	}
	var options []option
	offer := func(weight float64, mask term) {
		if mask.value == nil || mask.axes != axis || mask.low > 0 {
			return
		}
		for call, place := range places {
			if place >= 0 && mask.calls[call][place] == 0 || place < 0 && slices.Contains(mask.calls[call], 1) {
				return
			}
		}
		options = append(options, d.way(weight, "A", mask))
	}
	for _, a := range d.atoms {
		if a.axes != axis || a.weight < 0.5 {
			continue
		}
		for _, template := range []string{"A != 0", "A == 0", "A < 0"} {
			offer(0.5+when(a.isSwitch(), 2), d.fill(template, a.term))
		}
		for _, b := range d.atoms {
			if a.kind == truth || b.kind == truth || b.key == a.key || b.axes != "" && b.axes != axis || b.weight < 0.5 {
				continue
			}
			offer(1, d.fill("A >= B", a.term, b.term))
			offer(1, d.fill("A <= B", a.term, b.term))
			for _, limit := range d.inputs {
				if limit.axes == "" && limit.key != b.key && limit.kind != truth && limit.indexes == "" {
					offer(1, d.fill("A + B <= C", a.term, b.term, limit.term))
				}
			}
		}
	}
	return d.choose(options...)
}

// selections lists the ways to read a result as the best few along an axis or of a list, or as all in order.
func (d Designer) selections(like *value, keep func(term) term) (options []option) {
	if len(like.axes) != 1 {
		return nil
	}
	count := d.integer(slices.Max(d.lengths[like.axes[0]]))
	for _, input := range d.inputs {
		if input.counts == like.axes {
			count = input.term
		}
	}
	offer := func(axis, template string, list term) {
		if axis != like.axes {
			template += "[:C]"
		}
		options = append(options, option{1, func() term { return d.fill(template, keep(d.scores(axis, false)), list, count) }})
	}
	for _, axis := range []byte(d.axes) {
		if d.within(like, axis, 0) {
			offer(string(axis), `np.argsort(-A, kind="stable")`, count)
		}
		if strings.IndexByte(like.indexes, axis) >= 0 && like.interest() > 0.1 { // a label for each
			options = append(options, option{0.3, func() term { return d.fill("np.argmax(A, axis=1)", keep(d.scores(like.axes+string(axis), false))) }})
		}
	}
	for _, list := range d.inputs {
		if placesOf(like, list.value) != nil {
			offer(list.axes, `B[np.argsort(-A, kind="stable")]`, list.term)
		}
	}
	return options
}
