package evolve

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"

	"geak/interp/kernel"
	"geak/interp/rng"
	"geak/runtime/journal"
	"geak/runtime/portfolio"
	"geak/runtime/problem"
)

// raceStage runs a heuristic on more and more of the training set, for as long as it may yet beat its rival.
// One that drops out has no costs, and its fitness is an estimate.
type raceStage struct{ heuristicStage }

// try leaves it to the race to show that a program is nothing new. A model's was paid for, so it meets the whole
// training set while it can still be repaired.
func (s raceStage) try(ctx context.Context, c *candidate, source string, _ bool) (trial, error) {
	var instances []problem.Instance
	if !c.redraws && !c.proposal.polish {
		instances = s.trainingSet()
	}
	return s.probe(ctx, c, source, instances, s.fuelOf(c))
}

func (s raceStage) fuelOf(c *candidate) func(problem.Instance) int64 {
	if !c.proposal.polish {
		return s.trainingFuel
	}
	return s.variationFuel(c.proposal.parents[0])
}

// variationFuel keeps a variation from being much slower than its parent.
func (r *run) variationFuel(parent *candidate) func(problem.Instance) int64 {
	const least, times = 1e7, 4
	return func(inst problem.Instance) int64 { return min(r.trainingFuel(inst), max(least, times*parent.fuel)) }
}

// solveFuel is about what one solve with a measured program costs.
func (r *run) solveFuel(c *candidate) int64 { return r.target.solveFuel(c.fuel, r.ownFuel) }

// batchFor is how many solves take about as long as it does to write and compile a program like this one.
// To judge it on fewer would save next to nothing.
func (r *run) batchFor(c *candidate) int {
	const fuel, fuelForEachCharacter, fewest = 1e6, 6e3, 2
	return min(len(r.training), max(fewest, int((fuel+fuelForEachCharacter*int64(length(c.Source)))/r.solveFuel(c))))
}

// verdict is the outcome of a race, as the journal notes it.
type verdict struct {
	Status   journal.Status `json:"status,omitempty"` // empty if it worked
	Failure  string         `json:"failure,omitempty"`
	Won      bool           `json:"won,omitempty"`
	Estimate float64        `json:"estimate,omitempty"` // of the fitness of one that lost
	Solves   int            `json:"solves"`
	Fuel     int64          `json:"fuel"`
}

func (s raceStage) evaluate(ctx context.Context, c *candidate) error {
	if c.trial.Probes != nil {
		return s.heuristicStage.evaluate(ctx, c)
	}
	v, err := journal.Memo(s.journal, "race "+c.ID, func() (verdict, error) { return s.race(ctx, c) })
	switch c.raced = v.Fuel; {
	case err != nil:
		return err
	case v.Status != "":
		c.fail(v.Status, v.Failure)
	case v.Won:
		return s.measure(ctx, c)
	default:
		c.Fitness = v.Estimate
	}
	return nil
}

// race takes half as many instances again from one test to the next. Each candidate meets them in its own order.
func (s raceStage) race(ctx context.Context, c *candidate) (v verdict, err error) {
	contest, random := c.proposal.contest, rng.New(rng.Derive(s.Seed, "race", rng.Hash(c.ID)))
	order := random.Perm(len(s.training))
	demand, toll := s.demand(c), contest.tollOn(c)
	const patience, cheapPatience = 0.7, 1.2
	firstTest, cheap, luck := 4, 0, contest.luck()
	if contest.rival != nil {
		cheap = s.batchFor(contest.rival)
	}
	if contest.trials > 0 || s.method.lacks == racing {
		firstTest = len(order)
	}
	own := s.target.solveFuel(0, s.ownFuel)
	var scores []*journal.Score
	var losses, expected []float64
	var heaviest int64
	for v.Solves < len(order) {
		next := order[v.Solves:min(len(order), max(firstTest, v.Solves*3/2))]
		var instances []problem.Instance
		for _, x := range next {
			instances = append(instances, s.training[x].Instance)
		}
		batch, err := s.solve(ctx, c.ID, c.Source, instances, s.fuelOf(c))
		if err != nil {
			return v, err
		}
		for i, score := range batch {
			if v.Solves, v.Fuel = v.Solves+1, v.Fuel+score.Fuel+own; score.Status != journal.OK {
				v.Status, v.Failure = score.Status, fmt.Sprintf("on %s: %s", score.Instance, score.Failure)
				return v, nil
			}
			heaviest = max(heaviest, score.Fuel)
			if x := next[i]; contest.rival != nil {
				cost := s.training[x].relative(score.Cost)
				losses, expected = append(losses, contest.loss(x, cost)), append(expected, luck[x])
				v.Estimate += cost - contest.rival.costs[x]
			}
		}
		scores = append(scores, batch...)
		if contest.rival == nil {
			continue
		}
		bar := bar{demand + s.slowness(float64(heaviest), float64(contest.rival.fuel)), toll, patience}
		if v.Solves < cheap {
			bar.patience = cheapPatience
		}
		if !bar.mayWin(losses, expected, len(order)) {
			v.Estimate = contest.rival.Fitness + v.Estimate/float64(v.Solves)
			return v, nil
		}
	}
	v.Won, v.Estimate = true, 0
	return v, s.keepScores(scores)
}

// loss is how much worse than the rival's a cost on an instance is. In a portfolio it counts fully where it is
// the best. Elsewhere it counts in part, since a program that is good on the whole is the more likely to win
// on instances yet unseen.
func (c *contest) loss(x int, cost float64) float64 {
	const alone = 0.3
	rival, others := c.rival.costs[x], math.Inf(1)
	for _, costs := range c.others {
		others = min(others, costs[x])
	}
	return float64(alone*(cost-rival)) + float64((1-alone)*(min(cost, others)-min(rival, others)))
}

// luck is how much more than usual the rival's peers lose to it on each instance. A child is likely to do so
// too, and that says nothing against it.
func (c *contest) luck() []float64 {
	if c.rival == nil {
		return nil
	}
	luck := make([]float64, len(c.rival.costs))
	for _, peer := range c.peers {
		for x, cost := range peer {
			luck[x] += c.loss(x, cost)
		}
	}
	mean := portfolio.Performance(luck)
	for x := range luck {
		luck[x] -= mean
	}
	return luck
}

func (c *contest) isWonBy(candidate *candidate) bool {
	total := 0.0
	for x, cost := range candidate.costs {
		total += c.loss(x, cost)
	}
	return total/float64(len(candidate.costs))+c.tollOn(candidate) < 0
}

// tollOn is what a candidate pays for being longer than its rival, or gets for being shorter.
func (c *contest) tollOn(candidate *candidate) float64 {
	if c.rival == nil {
		return 0
	}
	return float64(c.toll * kernel.Log2(float64(length(candidate.Source))/float64(length(c.rival.Source))))
}

// demand is by how many standard errors a candidate has to beat its rival. A longer program has to show more,
// since it has more ways to be lucky, and a shorter one may even tie.
func (s raceStage) demand(c *candidate) float64 {
	const noticeable, slight = 4, 1e-9
	contest, sampled := c.proposal.contest, len(s.training) > s.initial
	if contest.trials > 0 && sampled { // the rival has won by luck too, and this one has not been chosen at all
		return -min(3, float64(contest.trials)/60)
	}
	if contest.line == nil || s.method.lacks == pruning {
		return slight
	}
	switch growth := length(c.Source) - length(contest.rival.Source); {
	case growth < -noticeable && sampled:
		return -0.3
	case growth < -noticeable:
		return -slight
	case !sampled: // the given instances may be all that matters
		return slight
	case growth > noticeable:
		return 0.8
	}
	return 0.4
}

// slowness is how many more standard errors are demanded of a program for its fuel, since the search tells
// fewer slow ones apart. It is for the synthesizer's own programs alone.
func (r *run) slowness(fuel, rivals float64) float64 {
	const negligible, forTwice = 1e6, 0.4
	if r.Source.ReadsPrompts() || r.Fuel > 0 || len(r.From) > 0 || len(r.training) == r.initial {
		return 0
	}
	rest := negligible + float64(r.target.solveFuel(0, r.ownFuel))
	return forTwice * kernel.Log2((rest+fuel)/(rest+rivals))
}

var notCode = regexp.MustCompile(`(?s)""".*?"""|\s+`)

// length counts the characters of a formatted program's code.
func length(source string) int { return len(notCode.ReplaceAllString(source, "")) }

// bar is what a race asks of a candidate.
type bar struct {
	demand   float64 // the standard errors by which it has to win
	toll     float64 // is added to its mean loss
	patience float64 // the standard errors by which it may trail on the way
}

// mayWin reports whether the losses on a sample of all instances leave a fair chance that their mean over all is
// below 0 by the demanded standard errors. With all of them, it reports whether that is so. It allows for the part of
// the losses that follows the rival's luck, whose mean over all is 0.
func (b bar) mayWin(losses, luck []float64, all int) bool {
	const enoughTies, fewestToRegress = 12, 6 // instances
	n := float64(len(losses))
	if !slices.ContainsFunc(losses, func(loss float64) bool { return loss != 0 }) {
		return b.demand < 0 || b.toll < 0 || len(losses) < min(all, enoughTies)
	}
	mean, squares, freedom := portfolio.Performance(losses), products(losses, losses), max(n-1, 1)
	if together := products(losses, luck); together > 0 && n >= fewestToRegress {
		slope := together / products(luck, luck)
		mean, squares, freedom = mean-float64(slope*portfolio.Performance(luck)), max(0, squares-float64(slope*together)), n-2
	}
	return mean+b.toll < math.Sqrt(squares/freedom)*(float64(b.patience*math.Sqrt(1/n-1/float64(all)))-b.demand/math.Sqrt(float64(all)))
}

// products sums those of two series' deviations from their means.
func products(a, b []float64) (sum float64) {
	meanA, meanB := portfolio.Performance(a), portfolio.Performance(b)
	for i := range a {
		sum += float64((a[i] - meanA) * (b[i] - meanB))
	}
	return sum
}
