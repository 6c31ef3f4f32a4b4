package evolve

import (
	"cmp"
	"math"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/synth/builtin/grammar"
)

// descent is a separable natural evolution strategy over some constants. It takes many small steps, and ends on
// the mean of the last ones.
type descent struct {
	axes         []axis
	taken, steps int
	slope, bend  level // of the differences within pairs, and of their sums
}

// axis is one constant. It moves by factors, but a weight that is below its unit does so in even steps, and can pass 0.
type axis struct {
	grammar.Constant
	centre, size float64
	sum          float64 // of the centres that count towards the result
	pairs        int     // that have been taken in, with those that the start is trusted as
}

func (a *axis) value(at float64) float64 {
	if a.Unit == 0 {
		return a.Value * kernel.Exp(at)
	}
	rising := float64((math.Sqrt(float64(a.Value*a.Value)+float64(a.Unit*a.Unit)) + a.Value) * kernel.Exp(at))
	return (rising - a.Unit*a.Unit/rising) / 2
}

// sprout reports whether an addition has yet to show its worth.
func (a *axis) sprout() bool { return a.Value < grammar.Faint*a.Unit }

// move keeps the centre where trials still differ.
func (a *axis) move(by float64) {
	if to := a.value(a.centre + by); (a.Low <= to || a.Unit > 0) && to <= a.High {
		a.centre += by
	}
}

// level follows the deviation about 0 of a series whose early numbers matter less and less.
type level struct{ weight, squares float64 }

func (l *level) add(x float64) {
	const memory = 0.97
	if x-x == 0 {
		*l = level{float64(memory*l.weight) + 1, float64(memory*l.squares) + float64(x*x)}
	}
}

// standardised is bounded, so that a failure or an outlier counts as no more than a clear loss.
func (l *level) standardised(x float64) float64 {
	const bound = 2.5
	z := x / math.Sqrt(l.squares/max(l.weight, 1))
	if z != z {
		return 0
	}
	return min(max(z, -bound), bound)
}

// newDescent starts with steps as small as they would be after some settled pairs of trials. A constant that an
// earlier descent knew takes the size of its trials from there.
func newDescent(constants []grammar.Constant, sizes map[string]float64, steps, settled int) *descent {
	const trusted, usualSize, shapeSize, sproutSize = 24, 0.35, 0.48, 0.6
	d := &descent{steps: steps}
	for _, c := range constants {
		a := axis{Constant: c, size: usualSize, pairs: trusted + settled}
		switch {
		case a.sprout():
			a.size, a.pairs = sproutSize, trusted
		case c.Unit == 0 && c.Name != "": // a block's other numbers matter less than its weight
			a.size = shapeSize
		}
		a.size = cmp.Or(sizes[c.Name], a.size)
		d.axes = append(d.axes, a)
	}
	return d
}

func (d *descent) sizes() map[string]float64 {
	sizes := map[string]float64{}
	for _, a := range d.axes {
		if a.Name != "" {
			sizes[a.Name] = a.size
		}
	}
	return sizes
}

// direction draws a standard normal number for each constant. Those of one role have a part in common.
func (d *descent) direction(random *rng.Stream) (z []float64) {
	const own, common = 0.87, 0.5
	shared := map[string]float64{}
	for _, a := range d.axes {
		if _, drawn := shared[a.Role]; !drawn {
			shared[a.Role] = random.Normal()
		}
		if a.sprout() {
			z = append(z, random.Normal())
		} else {
			z = append(z, float64(own*random.Normal())+float64(common*shared[a.Role]))
		}
	}
	return z
}

// trial gives the constants at some multiple of a direction from the centre.
func (d *descent) trial(direction []float64, times float64) (values []float64) {
	for i, a := range d.axes {
		values = append(values, a.value(a.centre+float64(times*a.size*direction[i])))
	}
	return values
}

// step takes in the losses along some directions and against them, all on the same instances. A toll adds so many
// deviations to a pair's difference. The steps shrink as the evidence grows, and the trials widen where that costs little.
func (d *descent) step(directions [][]float64, losses [][2]float64, tolls []float64) {
	const travel, adaptation, growth, widest = 1.5, 0.15, 0.08, 0.65
	var sum, working float64
	for _, loss := range losses {
		if both := loss[0] + loss[1]; both-both == 0 {
			sum, working = sum+both, working+1
		}
	}
	usual := sum / max(working, 1)
	for _, loss := range losses {
		d.slope.add(loss[0] - loss[1])
		d.bend.add(loss[0] + loss[1] - usual)
	}
	for pair, loss := range losses {
		slope, bend := d.slope.standardised(loss[0]-loss[1])+tolls[pair], d.bend.standardised(loss[0]+loss[1]-usual)
		for i, z := range directions[pair] {
			a := &d.axes[i]
			rate := 1 / math.Sqrt(float64(a.pairs))
			a.pairs++
			a.move(float64(-travel * rate * slope * z * a.size))
			a.size = min(widest, a.size*kernel.Exp(-adaptation*rate*(float64(bend*(float64(z*z)-1))-growth)))
		}
	}
	if d.taken++; d.taken > d.steps-d.averaged() {
		for i := range d.axes {
			d.axes[i].sum += d.axes[i].centre
		}
	}
}

func (d *descent) averaged() int { return 1 + d.steps/3 }

// result has 0 for the weights that are faint, and for the sprouts that have risen by no more than chance would have it.
func (d *descent) result() (values []float64) {
	for _, a := range d.axes {
		at := a.sum / float64(d.averaged())
		value := a.value(at)
		if value < grammar.Faint*a.Unit || a.sprout() && at < a.size/2 {
			value = 0
		}
		values = append(values, value)
	}
	return values
}
