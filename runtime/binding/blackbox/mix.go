package blackbox

import "math"

// arm is one way to draw a move, with what it has lately achieved. Its sums fade.
type arm struct {
	kind   uint8
	source source
	blind  float64 // the share of a sweep that a move is, if it is blind; see Tally

	draws, fuel float64
	reward      float64 // of the moves made that changed the cost; see Walker.reward
	level       float64 // how many did not, each times its novelty
	levelReward float64 // of one such
	pricing     float64 // the fuel of pricing one move
	screened    bool    // that is dear enough to be worth sparing

	byModel, byMemory gate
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
	const (
		window    = 2000 // the reward that the records hold at most
		evenShare = 0.04
		prior     = 0.5 // of reward, at the mean rate, so that an arm which has had little fuel counts as average
	)
	var reward, fuel, merits, total float64
	for i := range m.arms {
		reward, fuel = reward+m.arms[i].reward, fuel+m.arms[i].fuel
	}
	for i := range m.arms {
		a := &m.arms[i]
		a.plan(min(1, window/(reward+1e-9)))
		rate := (a.reward + float64(a.level*a.levelReward) + prior) / (a.fuel + prior*fuel/(reward+prior))
		m.odds[i] = float64(rate * math.Sqrt(rate))
		merits += m.odds[i]
	}
	for i := range m.arms {
		share := (1-evenShare)*m.odds[i]/merits + evenShare/float64(len(m.arms))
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

func (a *arm) plan(fade float64) {
	const worthScreening = 300
	a.draws, a.fuel, a.reward, a.level = float64(fade*a.draws), float64(fade*a.fuel), float64(fade*a.reward), float64(fade*a.level)
	// A level move may cross a plateau, or change nothing that matters. So all of them together are worth no more
	// than the others.
	a.levelReward = min(leastReward, (a.reward+1)/(a.level+1))
	if a.screened = a.pricing > worthScreening; a.screened {
		// Once screening takes longer than the evaluations that are left, stopping more moves saves nothing.
		least := math.Sqrt(screenFuel / 2 / a.pricing)
		a.byModel.plan(1.5, least)
		a.byMemory.plan(1, least)
	}
}
