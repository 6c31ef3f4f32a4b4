package formula

import (
	"math"
	"slices"
	"strings"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/synth/builtin/grammar"
)

// Designer draws and varies formulas.
type Designer struct {
	*Probe
	Random *rng.Stream
	// Factor, if set, writes a positive factor near 1 from a task's blocks. It gives the name that holds
	// one for each place along so many axes of the function's square matrix, or "".
	Factor func(axes int) string

	atoms     []atom
	plain     bool     // terms get no constants
	local     bool     // the atoms include a loop's variables, which the library lacks
	nested    bool     // the term is part of one that is being grown
	attempted *int     // terms, within the one that is being grown
	computed  *float64 // if not nil, it counts the numbers of the terms that are drawn
	depth     int      // of the reductions and gathers that are being drawn
}

// option is one way to make a term, and how often it is taken.
type option struct {
	weight float64
	make   func() term
}

func (d Designer) choose(options ...option) term {
	o, found := grammar.Pick(d.Random, options, func(o option) float64 { return o.weight })
	if !found {
		return term{}
	}
	return o.make()
}

// way is the option of filling a template.
func (d Designer) way(weight float64, template string, args ...term) option {
	return option{weight, func() term { return d.fill(template, args...) }}
}

// when is a weight that counts only under a condition.
func when(condition bool, weight float64) float64 {
	if condition {
		return weight
	}
	return 0
}

// tuned is the weight of an option that brings a constant.
func (d Designer) tuned(weight float64) float64 { return when(!d.plain, weight) }

func (d Designer) chance(p float64) bool { return d.Random.Float64() < p }

// around draws a number whose logarithm is normal, with a median and a deviation.
func (d Designer) around(median, deviation float64) float64 {
	return median * kernel.Exp(deviation*d.Random.Normal())
}

// fresh draws a term with some axes, most often a small one.
func (d Designer) fresh(axes string) term {
	if !d.local && d.isListed(axes) && d.chance(0.6) {
		return d.listed(d.library(axes))
	}
	d.nested = true
	return d.grow(axes, []int{0, 0, 0, 1, 1, 1, 1, 2, 2, 3}[d.Random.IntN(10)])
}

// grow draws a term with some axes and about so many operators. It tells the places along them apart.
func (d Designer) grow(axes string, operators int) term {
	const attempts, allAttempts = 4, 400 // nested retries would take seconds where no term has the axes
	if d.attempted == nil {
		d.attempted = new(0)
	}
	for range attempts {
		if *d.attempted++; *d.attempted > allAttempts {
			break
		}
		if d.computed != nil {
			*d.computed += float64(d.elements(axes) * float64(len(d.origins)))
		}
		var t term
		switch first := d.Random.IntN(max(operators, 1)); {
		case operators == 0:
			t = d.basic(axes)
		case !d.plain && d.chance(0.22):
			t = d.bent(d.grow(axes, operators-1))
		default:
			t = d.combined(d.grow(axes, first), d.operand(axes, operators-1-first))
		}
		if t.value != nil && t.axes == axes && !t.nan && (t.spread > 0 || axes == "" && t.size > 0) && t.work <= d.maxWork {
			return t
		}
	}
	return term{}
}

// basic draws an atom, or a term that comes to some axes from others.
func (d Designer) basic(axes string) term {
	var options []option
	direct, wider := 0.0, map[string]float64{}
	var sources []string
	for _, a := range d.atoms {
		switch {
		case a.axes == axes:
			direct += a.weight
		case len(axes) == 2 && a.axes == axes[1:]+axes[:1]:
			options = append(options, d.way(0.3*a.weight, "A.T", a.term))
		case len(a.axes) == len(axes)+1 && (strings.HasPrefix(a.axes, axes) || strings.HasSuffix(a.axes, axes)):
			if wider[a.axes] == 0 {
				sources = append(sources, a.axes)
			}
			wider[a.axes] += a.weight
		}
	}
	options = append(options, option{direct, func() term {
		a, _ := grammar.Pick(d.Random, d.atoms, func(a atom) float64 { return when(a.axes == axes, a.weight) })
		return a.term
	}})
	const deepest = 3
	if d.depth++; d.depth > deepest || d.plain && d.depth == deepest && direct > 0 {
		return d.choose(options...)
	}
	rarity := 1 / float64(d.depth*d.depth)
	for _, source := range sources {
		weight := min(wider[source], 1.5) * rarity * (0.7 + when(axes != "" || d.depth == 1 && d.returnsNumber(), 1.3))
		options = append(options, option{weight, func() term { return d.reduced(source, axes) }})
	}
	for _, other := range []byte(d.axes) {
		if len(axes) == 1 { // one list set against another, as in the count of those that are larger
			options = append(options, option{0.06 * rarity, func() term { return d.reduced(axes+string(other), axes) }})
		}
		for _, index := range d.indexing(d.atoms, other) {
			if index.axes == axes && string(other) != axes {
				options = append(options, option{0.6 * rarity, func() term { return d.fill("A[B]", d.grow(string(other), d.Random.IntN(2)), index) }})
			}
		}
	}
	if len(axes) == 2 {
		options = append(options, option{0.2 + when(direct == 0, 1), func() term {
			return d.combined(d.fill("A[:, None]", d.grow(axes[:1], 0)), d.grow(axes[1:], 0))
		}})
	}
	return d.choose(options...)
}

// returnsNumber reports whether the function sums its arguments up in one number, and so has to reduce them.
func (p *Probe) returnsNumber() bool {
	return len(p.results) > 0 && p.results[0].axes == "" && p.results[0].indexes == ""
}

// reduced draws a term with one axis more, and reduces it along that.
func (d Designer) reduced(from, to string) term {
	a := d.grow(from, []int{0, 0, 0, 1, 1, 1, 1, 2}[d.Random.IntN(7+int(d.tuned(1)))])
	if a.value == nil {
		return term{}
	}
	dim := len(to)
	if !strings.HasPrefix(from, to) || strings.HasSuffix(from, to) && d.chance(0.2) {
		dim = 0
	}
	axis, comma := "axis=B", ", "
	if to == "" {
		axis, comma = "", ""
	}
	at := d.integer(dim)
	if slices.Min(d.lengths[from[dim]]) == 0 {
		return d.choose(
			d.way(3, "A.sum("+axis+")", a, at), d.way(2, "A.min("+axis+comma+"initial=C)", a, at, d.like(a, 2*a.high)),
			d.way(1, "A.max("+axis+comma+"initial=C)", a, at, d.like(a, min(0, a.low))),
		)
	}
	graded := a.kind != truth
	return d.choose(
		d.way(2+when(to != "", 2), "A.sum("+axis+")", a, at), d.way(1+when(to == "", 2), "A.mean("+axis+")", a, at),
		d.way(when(graded, 2), "A.min("+axis+")", a, at), d.way(when(graded, 1.5), "A.max("+axis+")", a, at),
		d.way(when(graded, 0.3), "A.std("+axis+")", a, at),
	)
}

// operand draws a term that broadcasts to some axes.
func (d Designer) operand(axes string, operators int) term {
	grow := func(weight float64, axes string) option {
		return option{weight, func() term {
			if operators > 0 && !d.plain && !d.nested && d.depth == 0 {
				return d.fresh(axes)
			}
			return d.grow(axes, operators)
		}}
	}
	if len(axes) < 2 {
		return d.choose(grow(2, axes), grow(1, ""))
	}
	return d.choose(grow(1.5, axes), grow(4, axes[len(axes)-1:]), grow(0.7, ""), option{when(len(axes) == 2, 1.5), func() term {
		return d.fill("A[:, None]", d.grow(axes[:1], operators))
	}})
}

// overlap reports whether two terms take values in the same range, as quantities in one unit often do.
func overlap(a, b term) bool {
	return a.low < b.high && b.low < a.high || a.spread*b.spread == 0 && alike(a.size, b.size)
}

func alike(x, y float64) bool { return x < 6*y && y < 6*x }

// scale is what a change to a value is measured against.
func (v *value) scale() float64 {
	if v.spread > 0 {
		return v.spread
	}
	if v.size > 0 {
		return v.size
	}
	return 1
}

// isSwitch reports whether a value is only ever on or off.
func (v *value) isSwitch() bool { return v.kind == truth || v.low == 0 && v.high == 1 && v.size == 1 }

// combined joins two terms by an operator that suits their signs and sizes.
func (d Designer) combined(a, b term) term {
	if a.value == nil || b.value == nil || a.key == b.key {
		return term{}
	}
	if a.isSwitch() && !b.isSwitch() || !b.isSwitch() && d.chance(0.3) {
		a, b = b, a
	}
	if b.isSwitch() {
		return d.masked(a, b)
	}
	same := overlap(a, b)
	related := when(same, 1) + d.tuned(0.15)
	scaled := func(weight float64, template string) option {
		return option{d.tuned(weight), func() term { return d.fill(template, a, b, d.number(d.around(a.size/b.size, 0.5))) }}
	}
	return d.choose(
		d.way(1.4*related+0.1, "A + B", a, b), d.way(1.8*related+0.1, "A - B", a, b),
		option{d.tuned(1), func() term { return d.plus(a, b, d.around(1, 0.7)) }},
		d.way(2, "A * B", a, b), option{when(b.low >= 0, 3), func() term { return d.fill("A / B", a, d.divisor(b)) }},
		d.way(when(same, 0.7), "np.maximum(A, B)", a, b), d.way(when(same, 0.9), "np.minimum(A, B)", a, b),
		scaled(0.15, "np.maximum(A, C * B)"), scaled(0.15, "np.minimum(A, C * B)"),
		d.way(when(same, 1), "np.maximum(A - B, 0)", a, b), d.way(when(same, 0.5), "np.abs(A - B)", a, b),
		d.way(when(same, 0.3), "A >= B", a, b), d.way(when(same, 0.3), "A > B", a, b),
		d.way(when(same && max(a.kind, b.kind) == whole, 0.3), "A == B", a, b),
		d.way(when(max(a.kind, b.kind) == whole && b.low > 0 && a.high > b.low, 0.1), "A % np.maximum(B, 1)", a, b),
		option{d.tuned(0.6) + when(b.kind == whole && b.low <= 0 && len(a.axes) > len(b.axes), 2), func() term { return d.masked(a, d.condition(b)) }},
	)
}

// masked lets a term count only where a switch is on, or only where it is off.
func (d Designer) masked(a, on term) term {
	if on.value == nil {
		return term{}
	}
	if d.chance(0.35) {
		on = d.choose(d.way(when(on.kind == truth && on.axes != "", 1), "~A", on), d.way(when(on.kind != truth || on.axes == "", 1), "A == 0", on))
	}
	return d.choose(
		d.way(4, "A * B", a, on), d.way(when(!a.isSwitch(), 1.5), "np.where(B, A, C)", a, on, d.number(a.high+a.scale())),
		option{d.tuned(1), func() term { return d.plus(a, on, d.around(1, 1)) }},
	)
}

// plus adds b to a or takes it away, with a weight that makes it count some times as much as a.
func (d Designer) plus(a, b term, times float64) term {
	if b.value == nil {
		return term{}
	}
	weight := d.number(times * a.scale() / b.scale())
	return d.choose(d.way(1, "A + C * B", a, b, weight), d.way(1, "A - C * B", a, b, weight))
}

// divisor keeps a term that is not negative from 0. An array of the task's that is far from it needs nothing,
// since NumPy's division does not fail.
func (d Designer) divisor(b term) term {
	if b.value == nil {
		return term{}
	}
	safe := b.low > 0 && b.axes != "" && slices.ContainsFunc(d.atoms, func(a atom) bool { return a.key == b.key })
	return d.choose(
		d.way(when(safe, 4), "A", b), d.way(when(!safe, 3), "A + 1e-9", b),
		d.way(d.tuned(1+when(b.low == 0, 2)), "A + B", b, d.number(d.around(0.3*b.size, 1))),
	)
}

// like is a constant of a term's own kind.
func (d Designer) like(a term, x float64) term {
	if a.kind <= whole && math.Abs(x) < 1e15 {
		return d.integer(int(x))
	}
	return d.number(x)
}

// level draws one of the numbers that a term takes, or 0 if that is within its range.
func (d Designer) level(a term) term {
	numbers := a.calls[d.Random.IntN(len(a.calls))]
	if len(numbers) == 0 || d.plain || a.low <= 0 && a.high > 0 && d.chance(0.3+when(a.low < 0, 0.3)) {
		return d.integer(0)
	}
	return d.number(numbers[d.Random.IntN(len(numbers))])
}

// condition compares a term with a threshold.
func (d Designer) condition(a term) term {
	if a.value == nil || a.kind == truth {
		return a
	}
	level := d.level(a)
	return d.choose(
		d.way(1, "A > B", a, level), d.way(1, "A < B", a, level), d.way(0.5, "A >= B", a, level), d.way(0.5, "A <= B", a, level),
		d.way(when(a.kind == whole && a.low <= 0, 0.7), "A == 0", a), d.way(when(a.axes != "", 0.2), "A == A.max()", a),
	)
}

// bent applies a function of one argument.
func (d Designer) bent(a term) term {
	if a.value == nil || a.isSwitch() {
		return term{}
	}
	positive, vector := when(a.low >= 0, 1), when(len(a.axes) == 1 && slices.Min(d.lengths[a.axes[0]]) > 0, 1)
	level, size := d.level(a), d.number(d.around(a.size, 0.9))
	return d.choose(
		d.way(1.2, "np.maximum(A, B)", a, level), d.way(0.8, "np.minimum(A, B)", a, level), d.way(0.8, "np.abs(A - B)", a, level),
		d.way(0.6, "np.square(A)", a), d.way(positive, "np.sqrt(A)", a), d.way(positive, "np.power(A, B)", a, d.number(d.around(1, 0.7))),
		d.way(0.5*positive, "np.log1p(A / B)", a, size), d.way(positive, "np.exp(-A / B)", a, size),
		d.way(0.4, "np.tanh(A / B)", a, size), option{positive, func() term { return d.fill("1 / A", d.divisor(a)) }},
		d.way(0.5*vector, "A / (np.abs(A).mean() + 1e-9)", a), d.way(0.3*vector, "A - A.min()", a), d.way(0.2*vector, "A - A.mean()", a),
		d.way(0.4*vector, `np.argsort(np.argsort(A, kind="stable")) / len(A)`, a),
		option{1, func() term { return d.condition(a) }},
	)
}
