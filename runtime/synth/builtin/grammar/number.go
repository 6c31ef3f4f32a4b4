package grammar

import (
	"math"
	"strconv"

	"geak/interp/rng"
	"geak/lang/syntax"
)

// Constants move along a geometric ladder, which needs no exp or log and so is the same on any CPU.
const rung = 1.1

// span is the range of a number, whose ends are positive.
type span struct {
	low, high float64
	whole     bool
}

// draw favours the geometric middle of the range, and leaves its ends to tuning.
func (s span) draw(random *rng.Stream) float64 {
	rungs := 0
	for x := s.low; x < s.high; x *= rung {
		rungs++
	}
	return s.fit(climb(s.low, (random.IntN(rungs+1)+random.IntN(rungs+1))/2))
}

func (s span) fit(value float64) float64 { return min(max(round(value, s.whole), s.low), s.high) }

// around is the span of a number that may have been tuned beyond its own.
func (s span) around(value float64) span {
	if value < s.low || value > s.high {
		return s.widened()
	}
	return s
}

// widened is as far as a number may go on the evidence of many trials. An int does not fall below its
// range, since other blocks may count on so many places.
func (s span) widened() span {
	const times = 8
	if s.whole {
		return span{s.low, s.high * times, true}
	}
	return span{low: s.low / times, high: s.high * times}
}

// Nudge returns a positive number near value but not equal to it: mostly within a half, at times three times off.
func Nudge(value float64, whole bool, random *rng.Stream) float64 {
	rungs := 1 + random.IntN(4)
	if random.IntN(3) == 0 {
		rungs += random.IntN(9)
	}
	direction := 1 - 2*random.IntN(2)
	if whole && value == 1 {
		direction = 1
	}
	nudged := round(climb(value, direction*rungs), whole)
	if whole && nudged == value {
		return value + float64(direction)
	}
	return nudged
}

func climb(value float64, rungs int) float64 {
	for ; rungs > 0; rungs-- {
		value *= rung
	}
	for ; rungs < 0; rungs++ {
		value /= rung
	}
	return value
}

// round keeps two significant digits, which is all that the evidence of a run can support.
func round(value float64, whole bool) float64 {
	if whole {
		return math.Round(value)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 1, 64), 64)
	return rounded
}

// Literal returns the syntax of a number that is not negative.
func Literal(value float64, whole bool) *syntax.Expr {
	if whole {
		return &syntax.Expr{Kind: syntax.Int, Int: int64(value)}
	}
	return &syntax.Expr{Kind: syntax.Float, Float: value}
}

// Value returns the number that a literal stands for.
func Value(literal *syntax.Expr) float64 {
	if literal.Kind == syntax.Int {
		return float64(literal.Int)
	}
	return literal.Float
}
