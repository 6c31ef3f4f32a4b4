package main

import "math"

func sin(l lanes, args []value) value {
	l.require(magnitude(args[0]), greater, 0)
	return quarterSine(l, args[0], 0)
}

func cos(l lanes, args []value) value { return quarterSine(l, args[0], 1) }

// quarterSine returns sin(x + quarters*π/2). It works out both series, and takes one without a branch.
func quarterSine(l lanes, x value, quarters uint64) value {
	// π/2 in parts, whose first two have exact products with k.
	const (
		first  = 0x1.921fb544p+0
		second = 0x1.0b4611a6p-34
		rest   = math.Pi/2 - first - second
	)
	l.require(magnitude(x), lessEqual, 0x1p19)
	shifted := x.times(2 / math.Pi).plus(roundShift)
	k := shifted.plus(-roundShift)
	near, next := x.sub(k.times(first)), k.times(second)
	r := near.sub(next)
	low := near.sub(r).sub(next).sub(k.times(rest))
	l.require(magnitude(r).sub(magnitude(k).times(0x1p-56)), greaterEqual, 0) // or too few of r's bits are right

	z := r.mul(r)
	half := z.times(0.5)
	nearOne := x.float(1).sub(half)
	sinSeries := polynomial(z, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880, -1.0/39916800, 1.0/6227020800, -1.0/1307674368000, 1.0/355687428096000)
	sine := r.add(r.mul(z).mul(sinSeries).add(low.mul(nearOne)))
	cosSeries := polynomial(z, 1.0/24, -1.0/720, 1.0/40320, -1.0/3628800, 1.0/479001600, -1.0/87178291200, 1.0/20922789888000)
	cosine := nearOne.add(x.float(1).sub(nearOne).sub(half).add(z.mul(z).mul(cosSeries).sub(r.mul(low))))

	quarter := shifted.addBits(x.word(quarters))
	isEven := quarter.mask(1).addBits(x.word(math.MaxUint64))
	return cosine.xorBits(cosine.xorBits(sine).andBits(isEven)).xorBits(quarter.mask(2).shiftLeft(62))
}

func atan2(l lanes, args []value) value {
	y, x := args[0], args[1]
	size := magnitude(y).add(magnitude(x))
	l.require(size, greater, 0)
	l.require(size, lessEqual, math.MaxFloat64)
	return angle(magnitude(y), x).orBits(y.mask(signBit))
}

func atan(l lanes, args []value) value {
	l.require(magnitude(args[0]), lessEqual, math.MaxFloat64)
	return angle(magnitude(args[0]), args[0].float(1)).orBits(args[0].mask(signBit))
}

func asin(l lanes, args []value) value {
	return angle(magnitude(args[0]), otherLeg(l, args[0])).orBits(args[0].mask(signBit))
}

func acos(l lanes, args []value) value { return angle(otherLeg(l, args[0]), args[0]) }

func otherLeg(l lanes, x value) value {
	l.require(magnitude(x), lessEqual, 1)
	return l.sqrt(x.plus(1).mul(x.float(1).sub(x)))
}

// angle is that of the point (x, rise), for a rise that is not negative. It expands the arctangent
// of the lesser slope around the nearest sixteenth, and mirrors it into its octant.
func angle(rise, x value) value {
	const halfPiLow = math.Pi/2 - 0x1.921fb54442d18p+0
	run := magnitude(x)
	isFlat := run.sub(rise).shiftRight(63).addBits(x.word(math.MaxUint64))
	swap := rise.xorBits(run).andBits(isFlat)
	slope := run.xorBits(swap).div(rise.xorBits(swap))

	shifted := slope.plus(roundShift / 16)
	c := shifted.plus(-roundShift / 16)
	row := x.row("atanTable", shifted.mask(31), 2)
	t := slope.sub(c).div(slope.mul(c).plus(1))
	z := t.mul(t)
	small := t.add(row[1].add(t.mul(z).mul(polynomial(z, -1.0/3, 1.0/5, -1.0/7, 1.0/9, -1.0/11))))

	// The axis to measure from, in quarter turns: 1 for a steep slope, else 0 or 2 by the side.
	side := x.mask(signBit)
	axis := x.float(1).sub(x.float(1).orBits(side).andBits(isFlat))
	flip := isFlat.mask(signBit).xorBits(side).xorBits(x.word(signBit))
	return axis.times(math.Pi / 2).add(row[0].xorBits(flip)).add(small.xorBits(flip).add(axis.times(halfPiLow)))
}
