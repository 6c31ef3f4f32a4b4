package operator

import (
	"math"

	"geak/interp/kernel"
)

// horizon is the fuel at which operators are told that the budget ends.
//
// Annealing gains several times over from knowing its end. But a timed search can only estimate that, and must
// still be the same as the search that is given its fuel. So the estimate is made once, as late as operators
// allow, and rounded to a rung of a ladder; near half way it is corrected once. The fuel that the search reports is then rounded up to a number
// whose last digits name both, and a search that is given such a number takes its horizon from them.
// The rounding cannot change the result, because a new best solution costs more fuel than it adds.
type horizon struct {
	asked, fixed bool
	rung         int  // until it is fixed, the lowest that agrees with the answers so far
	corrected    bool // correction is settled, though it holds only from near half way
	correction   int  // in pairs of rungs

	older, newer reading // half a doubling of fuel apart, since the start says little of the pace that follows
}

// reading is the fuel used when a share of the time had passed.
type reading struct{ fuel, spent float64 }

const (
	rungsPerDoubling = 16
	// A fuel names a horizon if it ends in the four digits of rungMark + code, and is not absurdly far from it.
	rungMark, rungModulus           = 7000, 10_000
	farthestRung                    = 7 * rungsPerDoubling
	rungCycle                       = 300 // the code has the rung modulo this, and then one digit for the correction
	leastCorrection, mostCorrection = -6, 3

	openEnded   = 200_000_000 // the horizon of a search that only a count of calls limits
	longestPlan = 64          // times the fuel used so far
)

func fuelAt(rung int) int64 { return int64(kernel.Exp2(float64(rung) / rungsPerDoubling)) }

func rungBelow(fuel float64) int { return int(rungsPerDoubling * kernel.Log2(min(max(fuel, 1), 1e18))) }

func (h *horizon) code() int { return h.rung%rungCycle*10 + h.correction - leastCorrection }

func (h *horizon) recall(fuel int64) {
	code, lowest := int(fuel%rungModulus)-rungMark, max(rungBelow(float64(fuel))-farthestRung, 0)
	if above := ((code/10-lowest)%rungCycle + rungCycle) % rungCycle; code >= 0 && above <= 2*farthestRung {
		h.fixed, h.rung, h.corrected, h.correction = true, lowest+above, true, code%10+leastCorrection
	}
}

// correctedBudgetWithin is BudgetWithin for a plan that can still bend, since a machine's pace changes.
func (s *Search) correctedBudgetWithin(limit int64) int64 {
	h, budget := &s.horizon, s.BudgetWithin(limit)
	if !h.fixed || s.Fuel() < fuelAt(h.rung)/5*2 {
		return budget
	}
	if !h.corrected {
		h.corrected, h.correction = true, min(max((rungBelow(s.estimateEnd())-h.rung)>>1, leastCorrection), mostCorrection)
	}
	return min(fuelAt(h.rung+2*h.correction), limit, longestPlan*s.Fuel())
}

// BudgetWithin is the horizon, or a limit if that is less.
func (s *Search) BudgetWithin(limit int64) int64 {
	h := &s.horizon
	if h.asked, limit = true, min(limit, longestPlan*s.Fuel()); h.fixed {
		return min(fuelAt(h.rung), limit)
	}
	above, estimate := rungBelow(float64(limit))+1, rungBelow(s.estimateEnd())
	h.fixed, h.rung = estimate < above, max(h.rung, min(estimate, above))
	return min(fuelAt(h.rung), limit)
}

func (s *Search) estimateEnd() float64 {
	h, end := &s.horizon, float64(s.budget.Fuel)
	if s.budget.Spent == nil && s.budget.Fuel == math.MaxInt64 && s.budget.Evals > 0 {
		return openEnded
	} else if s.budget.Spent == nil {
		return end
	}
	s.readClock()
	now := reading{float64(s.Fuel()), s.budget.Spent()}
	if now.spent > h.older.spent {
		end = min(end, now.fuel+(1-now.spent)*(now.fuel-h.older.fuel)/(now.spent-h.older.spent))
	}
	return end
}

// readClock notes the time now and then.
func (s *Search) readClock() {
	if h, fuel := &s.horizon, float64(s.Fuel()); !h.corrected && s.budget.Spent != nil && fuel > math.Sqrt2*h.newer.fuel {
		h.older, h.newer = h.newer, reading{fuel, s.budget.Spent()}
	}
}

// beforeBest charges for a new best solution.
func (s *Search) beforeBest() {
	if s.horizon.asked {
		s.meter.Add(rungModulus)
		s.meter.Settle()
	}
}

// FuelToRepeat is the budget with which a search does just what this one has done.
func (s *Search) FuelToRepeat() int64 {
	if !s.horizon.asked {
		return s.used
	}
	short := (int64(rungMark+s.horizon.code()) - s.used%rungModulus + rungModulus) % rungModulus
	return min(s.used+short, s.budget.Fuel)
}
