package formula

import (
	"math"
	"slices"
	"strings"

	"geak/interp/rng"
	"geak/lang/types"
)

// kind is the type of a value's numbers.
type kind uint8

const (
	truth kind = iota
	whole
	fraction
)

// stretchy is the axis that None makes in a subscript. All others are later characters.
const stretchy = '1'

// value is what an expression comes to in each of a probe's calls. It never changes once it is measured.
// Operations give nil for what they do not know, and pass a nil on.
type value struct {
	axes  string
	kind  kind
	calls [][]float64 // row by row
	key   uint64      // equal for equal computations

	indexes string  // the axes that its numbers may be places along
	counts  string  // the axis whose length it is
	fixed   bool    // it stays the same throughout a solve, so that the compiler computes it once
	sketchy bool    // it stands for many values, as a loop's variable does
	work    float64 // the numbers that are computed for it in a call

	low, high     float64 // among its finite numbers
	middle        float64 // a typical number
	size          float64 // of a typical number that is not 0
	spread        float64 // the typical difference between two of a call's numbers or, for a scalar, between calls
	nan, infinite bool
}

// measure sets the statistics. They are medians, since a ratio has outliers where its divisor is near 0.
func (v *value) measure() *value {
	v.low, v.high = math.Inf(1), math.Inf(-1)
	widest := 0.0
	for _, numbers := range v.calls {
		low, high := math.Inf(1), math.Inf(-1)
		for _, x := range numbers {
			if x-x != 0 {
				v.nan, v.infinite = v.nan || x != x, true
				continue
			}
			if x < low { // min and max take three times as long
				low = x
			}
			if x > high {
				high = x
			}
		}
		v.low, v.high, widest = min(v.low, low), max(v.high, high), max(widest, high-low)
	}
	if v.low > v.high {
		v.low, v.high = 0, 0
	}
	if v.axes == "" {
		widest = v.high - v.low
	}
	const draws = 32
	var sizes, differences [draws]float64
	finite := make([]float64, 0, draws)
	random := rng.New(1)
	for i := range draws {
		numbers, others := v.calls[i%len(v.calls)], v.calls[i%len(v.calls)]
		if v.axes == "" {
			others = v.calls[random.IntN(len(v.calls))]
		}
		if len(numbers) > 0 {
			x, y := numbers[random.IntN(len(numbers))], others[random.IntN(len(others))]
			sizes[i], differences[i] = math.Abs(x), math.Abs(x-y)
			if x-x == 0 {
				finite = append(finite, x)
			}
		}
	}
	v.size, v.spread = positiveMedian(sizes[:], max(-v.low, v.high)), positiveMedian(differences[:], widest)
	if slices.Sort(finite); len(finite) > 0 {
		v.middle = finite[len(finite)/2]
	}
	if v.spread < 1e-9*v.size { // no more than rounding
		v.spread = 0
	}
	return v
}

func positiveMedian(numbers []float64, otherwise float64) float64 {
	if numbers = slices.DeleteFunc(numbers, func(x float64) bool { return !(x > 0 && x-x == 0) }); len(numbers) == 0 {
		return otherwise
	}
	slices.Sort(numbers)
	return numbers[len(numbers)/2]
}

// dims gives the lengths of some axes in a call, after as many ones as make them three.
func (p *Probe) dims(axes string, call int) [types.MaxRank]int {
	dims := [types.MaxRank]int{1, 1, 1}
	for i, axis := range []byte(axes) {
		if axis != stretchy {
			dims[types.MaxRank-len(axes)+i] = p.lengths[axis][call]
		}
	}
	return dims
}

// steps gives the distance between neighbours along each of dims, which is 0 where the value stretches.
func (p *Probe) steps(axes string, call int) (steps [types.MaxRank]int) {
	dims, step := p.dims(axes, call), 1
	for i, length := range slices.Backward(dims[:]) {
		if length > 1 {
			steps[i] = step
		}
		step *= length
	}
	return steps
}

// derive makes a value of others, or finds it if it was made lately. The name tells the operation from all
// others, and fill writes the numbers of one call.
func (p *Probe) derive(name string, v value, fill func(call int, out []float64), operands ...*value) *value {
	if len(v.axes) > types.MaxRank {
		return nil
	}
	v.key, v.fixed = rng.Hash(name), true
	numbers := p.elements(v.axes)
	for _, o := range operands {
		v.key = rng.Derive(v.key, "", o.key)
		v.fixed, v.sketchy, v.work = v.fixed && o.fixed, v.sketchy || o.sketchy, v.work+o.work
	}
	if v.work += numbers; v.fixed {
		v.work = 0
	}
	if numbers > 4*max(p.maxWork, p.largest) || numbers > 200*p.largest+1e4 {
		return nil
	}
	made, _ := p.known.Get(v.key, func() (*value, error) {
		v, room := v, make([]float64, int(math.Round(numbers*float64(len(p.origins)))))
		v.calls = make([][]float64, len(p.origins))
		for call := range v.calls {
			dims := p.dims(v.axes, call)
			size := dims[0] * dims[1] * dims[2]
			v.calls[call], room = room[:size:size], room[size:]
			fill(call, v.calls[call])
		}
		return v.measure(), nil
	})
	return made
}

// constant is a number in every call.
func (p *Probe) constant(x float64, k kind) *value {
	return &value{
		kind: k, calls: slices.Repeat([][]float64{{x}}, len(p.origins)), key: rng.Derive(math.Float64bits(x), "", uint64(k)),
		fixed: true, low: x, high: x, middle: x, size: math.Abs(x), infinite: math.IsInf(x, 0),
	}
}

// broadcast gives the axes of arithmetic on two arrays.
func broadcast(a, b string) (string, bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	axes := []byte(a)
	for i, axis := range []byte(b) {
		switch at := &axes[len(a)-len(b)+i]; {
		case *at == stretchy:
			*at = axis
		case *at != axis && axis != stretchy:
			return "", false
		}
	}
	return string(axes), true
}

// elementwise applies a function to up to three values, as NumPy broadcasts them.
func (p *Probe) elementwise(name string, k kind, f func(x, y, z float64) float64, operands ...*value) *value {
	var axes string
	for _, o := range operands {
		var fits bool
		if axes, fits = broadcast(axes, o.axes); !fits {
			return nil
		}
	}
	last := len(operands) - 1
	a, b, c := operands[0], operands[min(1, last)], operands[last]
	return p.derive(name, value{axes: axes, kind: k}, func(call int, out []float64) {
		dims, as, bs, cs := p.dims(axes, call), p.steps(a.axes, call), p.steps(b.axes, call), p.steps(c.axes, call)
		for row := 0; len(out) > 0; row, out = row+1, out[dims[2]:] {
			i, j := row/dims[1], row%dims[1]
			x, y, z := a.calls[call][i*as[0]+j*as[1]:], b.calls[call][i*bs[0]+j*bs[1]:], c.calls[call][i*cs[0]+j*cs[1]:]
			for k := range dims[2] {
				out[k] = f(x[k*as[2]], y[k*bs[2]], z[k*cs[2]])
			}
		}
	}, operands...)
}

// reduce applies a function along one dimension of a value, or to all of it if dim is negative.
func (p *Probe) reduce(name string, result value, f func([]float64) float64, v *value, dim int) *value {
	if dim >= 0 {
		result.axes = v.axes[:dim] + v.axes[dim+1:]
	}
	if v.fixed { // a fixed operand is not read again
		result.work = 0
	} else if v.work == 0 {
		result.work = p.elements(v.axes)
	}
	return p.derive(name+string(rune('1'+dim)), result, func(call int, out []float64) {
		if dim < 0 {
			out[0] = f(v.calls[call])
			return
		}
		inner, lane := p.dims(v.axes[dim+1:], call), make([]float64, p.dims(v.axes[dim:dim+1], call)[2])
		step := inner[1] * inner[2]
		for i := range out {
			for k := range lane {
				lane[k] = v.calls[call][(i/step*len(lane)+k)*step+i%step]
			}
			out[i] = f(lane)
		}
	}, v)
}

// places is np.arange along an axis.
func (p *Probe) places(axis string) *value {
	return p.derive("arange "+axis, value{axes: axis, kind: whole, indexes: axis}, func(_ int, out []float64) {
		for i := range out {
			out[i] = float64(i)
		}
	}, p.length(axis))
}

func (p *Probe) length(axis string) *value {
	if axis == string(stretchy) {
		return p.constant(1, whole)
	}
	return p.lens[axis]
}

// gather reads a value at an index for each of its dimensions. The indices broadcast, and wrap around.
func (p *Probe) gather(v *value, indices ...*value) *value {
	result := value{kind: v.kind, indexes: v.indexes}
	for _, index := range indices {
		var fits bool
		if result.axes, fits = broadcast(result.axes, index.axes); !fits {
			return nil
		}
	}
	return p.derive("gather", result, func(call int, out []float64) {
		dims, lengths := p.dims(result.axes, call), p.dims(v.axes, call)
		if len(v.calls[call]) == 0 {
			return
		}
		for dim, index := range indices { // out first holds offsets
			steps, length := p.steps(index.axes, call), lengths[types.MaxRank-len(indices)+dim]
			for i := range out {
				at := int(index.calls[call][i/dims[2]/dims[1]*steps[0]+i/dims[2]%dims[1]*steps[1]+i%dims[2]*steps[2]])
				out[i] = float64(int(out[i])*length + (at%length+length)%length)
			}
		}
		for i, offset := range out {
			out[i] = v.calls[call][int(offset)]
		}
	}, append([]*value{v}, indices...)...)
}

// widened gives a value stretchy axes before and after its own.
func (v *value) widened(before, after int) *value {
	w := *v
	w.axes = strings.Repeat(string(stretchy), before) + v.axes + strings.Repeat(string(stretchy), after)
	w.key = rng.Derive(v.key, w.axes)
	return &w
}

// transposed is .T for a matrix.
func (p *Probe) transposed(v *value) *value {
	if len(v.axes) != 2 {
		return nil
	}
	return p.gather(v, p.places(v.axes[:1]), p.places(v.axes[1:]).widened(0, 1))
}

// ordered is np.argsort for a vector.
func (p *Probe) ordered(v *value) *value {
	if len(v.axes) != 1 {
		return nil
	}
	const comparisons = 8 // for each number
	return p.derive("argsort", value{axes: v.axes, kind: whole, indexes: v.axes, work: comparisons * p.elements(v.axes)}, func(call int, out []float64) {
		for i := range out {
			out[i] = float64(i)
		}
		slices.SortStableFunc(out, func(i, j float64) int { return compare(v.calls[call][int(i)], v.calls[call][int(j)]) })
	}, v)
}

// compare takes numbers as equal if they differ only by rounding.
func compare(x, y float64) int {
	switch margin := 1e-12 * min(math.Abs(x), math.Abs(y), math.MaxFloat64); {
	case x < y-margin:
		return -1
	case x > y+margin:
		return 1
	}
	return 0
}

// item is what a loop over a value gives: one of its rows or numbers, which stands for all.
func (p *Probe) item(v *value) *value {
	if v == nil || v.axes == "" {
		return nil
	}
	index := p.derive("item", value{kind: whole, sketchy: true}, func(call int, out []float64) {
		out[0] = float64(rng.Derive(uint64(call), "item") % 1000)
	}, v)
	return p.subscript(v, []*value{index})
}

// subscript indexes a value as NumPy does. A nil index is a whole slice, as are those that are left out.
func (p *Probe) subscript(v *value, indices []*value) *value {
	if len(indices) > len(v.axes) {
		return nil
	}
	indices = append(slices.Clone(indices), make([]*value, len(v.axes)-len(indices))...)
	after, arrays := 0, 0 // the result's dimensions to the right, and those of them that index arrays make
	for dim, index := range slices.Backward(indices) {
		switch {
		case index == nil:
			indices[dim] = p.places(v.axes[dim:dim+1]).widened(0, after)
			after++
		case index.kind != whole:
			return nil
		case index.axes != "":
			indices[dim] = index.widened(0, after-arrays)
			after, arrays = after-arrays+max(arrays, len(index.axes)), max(arrays, len(index.axes))
		}
	}
	if after > types.MaxRank {
		return nil
	}
	return p.gather(v, indices...)
}
