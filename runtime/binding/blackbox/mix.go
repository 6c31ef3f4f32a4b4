package blackbox

import (
	"math"

	"geak/interp/kernel"
)

// arm is one way to draw a move, with what it has lately achieved. Its sums fade.
type arm struct {
	kind   uint8
	source source
	blind  float64 // the share of a sweep that a move is, if it is blind; see Tally

	draws, fuel float64
	pricing     float64 // the fuel of pricing one of its moves, lately
	screened    bool
	reward      float64 // of the moves made that changed the cost; see Walker.reward
	level       float64 // how many did not
	levelReward float64 // of one such, for the gates
	byModel     gate
	byMemory    gate
}

// mix shares a walk's fuel among the arms by their reward for each unit of it.
type mix struct {
	arms  []arm
	wheel [wheelSize]uint8 // each arm, as often as it is to be drawn
	odds  []float64
}

const wheelSize = 1 << 10

func newMix(arms []arm) *mix {
	m := &mix{arms: arms, odds: make([]float64, len(arms))}
	for i := range arms {
		arms[i].draws, arms[i].fuel, arms[i].pricing = 1, 100, 1000
	}
	m.plan()
	return m
}

// plan fades the records, sets the wheel and the gates from them, and tells the fuel that this took.
func (m *mix) plan() int {
	window := K[0] // the reward that the records hold at most
	evenShare := K[1]
	var reward, fuel, rates, total float64
	for i := range m.arms {
		reward, fuel = reward+m.arms[i].reward, fuel+m.arms[i].fuel
	}
	fade := min(1, window/(reward+1e-9))
	for i := range m.arms {
		a := &m.arms[i]
		a.draws, a.fuel, a.reward = fade*a.draws, fade*a.fuel, fade*a.reward
		// A level move may cross a plateau, or change nothing that matters. So all of them together are worth
		// no more than a share of the others.
		a.level *= fade
		a.levelReward = min(K[12], K[15]*(a.reward+1)/(a.level+1))
		// An arm that has had little fuel counts as average.
		m.odds[i] = (a.reward + K[16]*a.level*a.levelReward + 0.5) / (a.fuel + 0.5*fuel/(reward+0.5))
		if K[2] != 1 {
			m.odds[i] = kernel.Pow(m.odds[i], K[2])
		}
		rates += m.odds[i]
		// Once screening takes longer than the evaluations that are left, stopping more moves saves nothing.
		if a.screened = a.pricing > K[20]; a.screened {
			least := math.Sqrt(min(K[19]*screenFuel/a.pricing, 1))
			a.byModel.plan(K[3], least)
			a.byMemory.plan(K[4], least)
		}
	}
	for i := range m.arms {
		share := (1-evenShare)*m.odds[i]/rates + evenShare/float64(len(m.arms))
		m.odds[i] = share * m.arms[i].draws / m.arms[i].fuel
		total += m.odds[i]
	}
	// Each arm keeps one place, so that its record stays true.
	free, at, sum := float64(wheelSize-len(m.arms)), 0, 0.0
	for i, odds := range m.odds {
		sum += odds
		for end := min(i+1+int(free*sum/total+0.5), wheelSize); at < end; at++ {
			m.wheel[at] = uint8(i)
		}
	}
	return wheelSize + 300*len(m.arms)
}
