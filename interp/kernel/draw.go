package kernel

import "unsafe"

// DrawClasses divides every row that [DrawEach] reads.
const DrawClasses = 16

// A Draw picks a column of one row of weights, in proportion to the weights, among the columns
// whose need is at most Limit.
type Draw struct {
	Random uint64 // uniform bits
	Row    int
	Limit  int32
	Pick   int32 // the outcome, or -1
}

// Weights that Narrow scales to at most DrawCeiling have finite sums. Those below drawDust vanish,
// which is harmless until all the allowed ones together are below drawFloor.
const (
	DrawCeiling = 0x1p100
	drawFloor   = 0x1p-60
	drawDust    = 0x1p-110
)

// DrawEach makes several draws at once, so that they overlap in the processor. The rows of weights
// are width long. needs and scratch hold one such row for each draw.
//
// A pick is -1 if the allowed weights are too small to tell apart, and about once in ten million
// draws from rounding: the caller then draws in float64.
//
// Column i belongs to class i%16. A draw picks a class by the totals, and then a column by the
// class's running sums.
func DrawEach(draws []Draw, width int, weights []float32, needs []int32, scratch []float32) {
	if len(draws) == 0 {
		return
	}
	_, _ = needs[len(draws)*width-1], scratch[len(draws)*width-1]
	for i := range draws {
		if uint(draws[i].Row) >= 1<<31 || (draws[i].Row+1)*width > len(weights) || width%DrawClasses != 0 {
			panic("kernel: a draw's row is not in the weights")
		}
	}
	if useAVX2 {
		drawEachAVX2((*uint64)(unsafe.Pointer(&draws[0])), len(draws), width, &weights[0], &needs[0], &scratch[0])
		return
	}
	for i := range draws {
		draws[i].make(weights[draws[i].Row*width:][:width], needs[i*width:][:width], scratch[:width])
	}
}

func (d *Draw) make(weights []float32, needs []int32, sums []float32) {
	for i, w := range unsafe.Slice((*int32)(unsafe.Pointer(&weights[0])), len(weights)) {
		w &^= int32((int64(d.Limit) - int64(needs[i])) >> 63)
		sums[i] = *(*float32)(unsafe.Pointer(&w))
	}
	for i := DrawClasses; i < len(sums); i++ {
		sums[i] += sums[i-DrawClasses]
	}
	totals := sums[len(sums)-DrawClasses:]
	column := pickClass(totals, uniform(d.Random))
	if d.Pick = -1; column < 0 || totals[column] == 0 {
		return
	}
	for target := uniform(d.Random>>32) * totals[column]; sums[column] <= target; {
		column += DrawClasses
	}
	d.Pick = int32(column)
}

func uniform(random uint64) float32 { return float32(uint32(random)>>8) * 0x1p-24 }

// pickClass takes the classes in the order 0, 8, 1, 9 and so on, and adds as eight lanes would.
func pickClass(totals []float32, u float32) int {
	var through [8]float32
	for i := range through {
		through[i] = totals[i] + totals[i+8]
	}
	for span := 1; span < 8; span *= 2 {
		for i := range through {
			if i&span != 0 {
				through[i] += through[i&^(span-1)-1]
			}
		}
	}
	if through[7] < drawFloor {
		return -1
	}
	target, passed := u*through[7], Word(0)
	for i, sum := range through {
		passed += truth(sum <= target) + truth(sum-totals[i+8] <= target)
	}
	return int(passed>>1 | passed&1<<3)
}

// Narrow sets dst[i] to a[i]*scale as a weight for [DrawEach]. No product is negative or NaN.
func Narrow(dst []float32, a []Word, scale float64) {
	a = fit(a, len(dst))
	done := 0
	if vectorised(len(dst)) {
		done = len(dst) &^ 3
		narrowAVX2(&dst[0], &a[0], scale, done)
	}
	for i := done; i < len(dst); i++ {
		x := floatOf(a[i]) * scale
		dst[i] = float32(pick(x < drawDust, 0, x))
	}
}
