package blackbox

import (
	"math"
	"math/bits"
	"sync"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/binding"
)

// Walker holds a valid solution and its cost, and moves it. It settles its meter as it goes, so it may be
// unwound at any evaluation, after which it needs a Load.
type Walker struct {
	Form
	Cost float64

	problem Problem
	meter   *binding.Meter
	random  rng.Stream
	shape   shape
	*mix
	model model
	memos [1 << memoBits]memo
	shortcuts

	scale     float64 // the usual size of a delta that matters now
	clock     int64   // counts the moves made
	moved     []int64 // when each element last was
	nextPlan  int64
	evaluated int // since the last plan

	best     []int64
	bestCost float64
	atBest   bool // the solution in hand is the best, which is not yet copied

	move     move
	features features
	offers   []offer
}

// New makes a walker. Load it next.
func New(p Problem, meter *binding.Meter, seed uint64) *Walker {
	f := p.Form()
	w := &Walker{Form: f, problem: p, meter: meter, random: rng.New(seed), moved: make([]int64, f.N), best: make([]int64, f.Size())}
	if f.Permutes() {
		w.shape = newSequence(f)
	} else {
		w.shape = newLabelling(p)
	}
	w.mix, w.model = newMix(w.shape.arms(sourcesOf(p))), newModel(w.shape.featureCount())
	w.clock = binding.Never
	w.findShortcuts()
	return w
}

// Load takes a valid solution in hand.
func (w *Walker) Load(flat []int64, cost float64) {
	w.meter.Add(20 + 2*len(flat))
	w.shape.load(flat)
	w.Cost, w.atBest, w.offers = cost, false, w.offers[:0]
	w.clock += int64(w.N)
	w.guess.moved(nil)
}

// Store writes the solution in hand.
func (w *Walker) Store(flat []int64) {
	w.meter.Add(10 + len(flat)/4)
	w.Flatten(flat, w.shape.rows())
}

// Tally is what a walk did.
type Tally struct {
	Drawn, Priced, Downhill int
	// The moves made uphill, and the sum of their deltas. Each counts by its novelty.
	Uphill, Climbed float64
	// Blind moves pair two elements at random, whatever the walk has learned. A sweep of them is as many as
	// there are partners that matter to one element.
	BlindSweeps, BlindClimbed float64
}

// exponentials are evenly spaced quantiles of the exponential distribution.
var exponentials = sync.OnceValue(func() (table *[1 << 12]float64) {
	table = new([1 << 12]float64)
	for i := range table {
		table[i] = -kernel.Log((float64(i) + 0.5) / float64(len(table)))
	}
	return table
})

// The fuel of drawing and screening a move, and of learning from its delta.
const drawFuel, screenFuel, learnFuel = 35, 60, 50

// Walk makes moves by the Metropolis rule for about so much fuel. If it meets solutions that cost less than
// record, it returns the best of them, which is valid until the next call.
func (w *Walker) Walk(temperature float64, fuel int64, record float64, tally *Tally) (best []int64, cost float64) {
	w.bestCost, w.atBest, w.offers = record, false, w.offers[:0]
	w.checkpoint()
	slacks, now := exponentials(), w.meter.Total()
	for end := now + fuel; now < end; {
		coins := w.random.Uint64()
		a := &w.arms[w.wheel[coins%wheelSize]]
		if w.meter.Add(drawFuel); w.shape.draw(&w.move, a, -1, &w.random) {
			tally.Drawn++
			tally.BlindSweeps += a.blind
			if scale, slack := max(w.scale, temperature), float64(temperature*slacks[coins>>10%(1<<12)]); a.screened {
				w.screen(a, scale, slack, uint32(coins>>32), tally)
			} else {
				w.consider(a, scale, slack, tally)
			}
		}
		a.draws, a.fuel = a.draws+1, a.fuel+float64(w.meter.Total()-now)
		if now = w.meter.Total(); now >= w.nextPlan && w.evaluated >= 32 {
			work := w.plan()
			w.meter.Add(work)
			now = w.meter.Total()
			w.nextPlan, w.evaluated = now+100*int64(work), 0
		}
	}
	w.copyBest()
	if w.confirm(record); w.bestCost < record {
		return w.best, w.bestCost
	}
	return nil, record
}

// consider prices the move that was drawn, and makes it if it costs at most the slack. It gives no reward
// for one that it does not make.
func (w *Walker) consider(a *arm, scale, slack float64, tally *Tally) (delta, reward float64) {
	began := w.meter.Total()
	cost := w.price(&w.move, w.Cost+slack)
	a.pricing += float64((float64(w.meter.Total()-began) - a.pricing) / 64)
	w.evaluated, tally.Priced = w.evaluated+1, tally.Priced+1
	if delta = w.deltaTo(cost); delta < math.Inf(1) {
		delta += w.guess.strain()
	}
	if !(delta <= slack) || delta == 0 && w.move.wholesale {
		return delta, 0
	}
	novelty := w.novelty(&w.move)
	if delta == 0 {
		reward, a.level = float64(novelty*a.levelReward), a.level+novelty
	} else {
		reward = float64(novelty * w.reward(delta, scale))
		if w.Kind == Lists && w.move.a == w.move.b { // easy, and undone by the next move between lists
			reward = float64(reward / 8)
		}
		a.reward += reward
	}
	if delta > 0 {
		tally.Uphill, tally.Climbed = tally.Uphill+novelty, tally.Climbed+float64(novelty*delta)
		if a.blind > 0 {
			tally.BlindClimbed += delta
		}
	} else if delta < 0 {
		tally.Downhill++
	}
	w.make(&w.move, cost)
	return delta, reward
}

// screen is consider for a move that passes its arm's gates, and learns from its delta.
func (w *Walker) screen(a *arm, scale, slack float64, coins uint32, tally *Tally) {
	f := &w.features
	f.nGained, f.nLost = 0, 0
	w.shape.describe(&w.move, f)
	w.meter.Add(screenFuel)
	expected := w.model.expect(f)
	byModel := &a.byModel[excessClass((expected-slack)/scale)]
	if byModel.seen++; uint16(coins) < byModel.stops {
		return
	}
	key := f.key()
	memo, tag, byMemory := &w.memos[key>>(64-memoBits)], uint16(key>>32), &a.byMemory[forgotten]
	if memo.tag == tag {
		byMemory = &a.byMemory[excessClass((float64(memo.delta)-slack)/scale)*ageClasses+w.ageClass(uint16(w.clock)-memo.when)]
	}
	byModel.tried++
	if byMemory.seen++; uint16(coins>>16) < byMemory.stops {
		return
	}
	when := uint16(w.clock)
	delta, reward := w.consider(a, scale, slack, tally)
	w.meter.Add(learnFuel)
	w.model.learn(f, expected, delta, scale)
	memo.delta, memo.tag, memo.when = float32(delta), tag, when
	byMemory.tried++
	byModel.reward, byMemory.reward = byModel.reward+float32(reward), byMemory.reward+float32(reward)
}

// novelty is less than 1 for a move whose elements have all moved lately. A few that go to and fro lead nowhere.
func (w *Walker) novelty(m *move) float64 {
	last := w.moved[m.element]
	if m.partner >= 0 {
		last = min(last, w.moved[m.partner])
	}
	return min(1, float64(w.clock-last+1)/float64(w.N))
}

// ageClass sorts the number of moves since a memo by how much of the solution they can have changed.
func (w *Walker) ageClass(age uint16) int {
	if age == 0 {
		return 0
	}
	return min(1+bits.Len(uint(age)*8/uint(w.N))/2, ageClasses-1)
}

// deltaTo takes what is only rounding for no change.
func (w *Walker) deltaTo(cost float64) float64 {
	if delta := cost - w.Cost; math.Abs(delta) > 1e-13*math.Abs(w.Cost) {
		return delta
	}
	return 0
}

const leastReward, mostReward = 0.2, 2

// reward is the worth of a move that is made. A walk gets on by moving the cost, up as well as down.
func (w *Walker) reward(delta, scale float64) float64 {
	size := math.Abs(delta)
	if w.scale == 0 {
		w.scale = size
	}
	w.scale += float64((min(size, 8*w.scale) - w.scale) / 32)
	return max(leastReward, min(size/scale, mostReward))
}

// make makes a move whose outcome has a known cost.
func (w *Walker) make(m *move, cost float64) {
	if cost > w.Cost {
		w.copyBest()
	}
	w.meter.Add(10 + w.shape.try(m) + w.shape.keep(m))
	w.guess.moved(m)
	w.clock++
	if w.moved[m.element] = w.clock; m.partner >= 0 {
		w.moved[m.partner] = w.clock
	}
	if w.Cost = cost; cost < w.bestCost {
		w.bestCost, w.atBest = cost, true
	}
}

func (w *Walker) copyBest() {
	if w.atBest {
		w.Store(w.best)
		w.atBest = false
	}
}
