package evolve

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"geak/runtime/problem"
	"geak/runtime/report/stats"
)

// trait is a number that says what an instance is like. All instances of a problem have the same traits, in
// the same order, and NaN for one that does not apply.
type trait struct {
	name  string
	value float64
}

// portrait is what a prompt can say of an instance, whatever its problem.
type portrait struct {
	traits []trait
	ranges []span
}

// span holds all numbers of a field.
type span struct {
	name      string
	low, high float64
}

// portraitOf is made once for each training instance, and only if a prompt needs it.
func (r *run) portraitOf(x int) *portrait {
	inst := r.training[x].Instance
	if r.portraits[inst] == nil {
		r.portraits[inst] = r.target.portray(inst)
	}
	return r.portraits[inst]
}

// portray leaves out the arrays that no mutator can change, since they follow from the others.
func (t target) portray(inst problem.Instance) *portrait {
	var p portrait
	var previous problem.Field
	var previousValues []float64
	for _, f := range t.Problem.Fields {
		if f.Shape != nil && !f.Mutable {
			continue
		}
		values := numbersOf(inst, f.Name)
		if f.Name == pointsField && t.onMap() {
			p.traits = append(p.traits, mapTraits(values)...)
			continue
		}
		p.ranges = append(p.ranges, span{f.Name, slices.Min(values), slices.Max(values)})
		if f.Shape == nil {
			p.traits = append(p.traits, trait{f.Name, values[0]})
			continue
		}
		p.traits = append(p.traits, trait{"mean of " + f.Name, stats.Mean(values)}, trait{"deviation of " + f.Name, stats.StdDev(values)})
		if slices.Equal(f.Shape, previous.Shape) {
			correlation := trait{"correlation of " + previous.Name + " and " + f.Name, math.NaN()}
			if len(values) == len(previousValues) {
				correlation.value = stats.Pearson(previousValues, values)
			}
			p.traits = append(p.traits, correlation)
		}
		previous, previousValues = f, values
	}
	return &p
}

// numbersOf gives one NaN for a field that is empty, or that the instance cannot supply.
func numbersOf(inst problem.Instance, field string) []float64 {
	value, _ := inst.(problem.Data).Field(field)
	numbers := slices.Clone(value.Floats)
	for _, x := range value.Ints {
		numbers = append(numbers, float64(x))
	}
	if len(numbers) == 0 {
		return []float64{math.NaN()}
	}
	return numbers
}

// mapTraits describes points in the unit square, which come as x0, y0, x1, y1, ...
func mapTraits(xy []float64) []trait {
	const sampled = 200
	n := len(xy) / 2
	distance := func(i int, x, y float64) float64 {
		dx, dy := xy[2*i]-x, xy[2*i+1]-y
		return math.Sqrt(float64(dx*dx) + float64(dy*dy))
	}
	var gaps, reaches []float64
	for i := 0; i < n; i += 1 + n/sampled {
		nearest := math.Inf(1)
		for j := range n {
			if j != i {
				nearest = min(nearest, distance(i, xy[2*j], xy[2*j+1]))
			}
		}
		gaps, reaches = append(gaps, nearest), append(reaches, distance(i, xy[0], xy[1]))
	}
	return []trait{
		{"spacing of the points (1 if uniform, less if clustered)", 2 * math.Sqrt(float64(n)) * stats.Mean(gaps)},
		{"mean distance from node 0", stats.Mean(reaches)},
	}
}

// ranges words what the fields hold over the given instances, as in "n 100 to 200".
func (r *run) ranges() (texts []string) {
	const most = 8
	spans := slices.Clone(r.portraitOf(0).ranges)
	for x := range r.initial {
		for i, s := range r.portraitOf(x).ranges {
			spans[i].low, spans[i].high = min(spans[i].low, s.low), max(spans[i].high, s.high)
		}
	}
	for _, s := range spans {
		if s.low == s.high {
			texts = append(texts, s.name+" "+brief(s.low))
		} else if s.low < s.high {
			texts = append(texts, fmt.Sprintf("%s %s to %s", s.name, brief(s.low), brief(s.high)))
		}
	}
	return texts[:min(len(texts), most)]
}

// brief keeps three digits of a number, or all of its whole part.
func brief(x float64) string {
	if size := math.Abs(x); size >= 100 && size < 1e9 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}
