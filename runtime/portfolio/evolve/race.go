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
	"geak/runtime/problem"
)

// raceStage runs a heuristic on more and more of the training set, for as long as it may yet beat its rival.
// One that drops out has no costs, and its fitness is an estimate.
type raceStage struct{ heuristicStage }

// try leaves it to the race to show that a program is nothing new. A model's is also run at full size, while
// it can still be repaired.
func (s raceStage) try(ctx context.Context, c *candidate, source string, _ bool) (trial, error) {
	instances := s.tinyOnes()
	if !c.redraws {
		instances = append(instances, s.largest())
	}
	scores, err := s.solve(ctx, c.ID, source, instances, s.fuelOf(c))
	if failed := firstFailure(scores); failed != nil {
		return trial{Status: failed.Status, Failure: failed.Failure}, err
	}
	return trial{}, err
}

// fuelOf keeps a variation from being much slower than its parent.
func (s raceStage) fuelOf(c *candidate) func(problem.Instance) int64 {
	const least, times = 1e7, 4
	if !c.proposal.polish {
		return s.trainingFuel
	}
	return func(inst problem.Instance) int64 {
		return min(s.trainingFuel(inst), max(least, times*c.proposal.parents[0].fuel))
	}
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

// race doubles the number of instances from one test to the next. Each candidate meets them in its own order.
func (s raceStage) race(ctx context.Context, c *candidate) (v verdict, err error) {
	const firstTest = 4
	contest, random := c.proposal.contest, rng.New(rng.Derive(s.Seed, "race", rng.Hash(c.ID)))
	order := random.Perm(len(s.training))
	demand, toll := s.demand(c), contest.tollOn(c)
	own := s.target.solveFuel(0, s.ownFuel)
	var scores []*journal.Score
	var losses []float64
	for v.Solves < len(order) {
		next := order[v.Solves:min(len(order), max(firstTest, 2*v.Solves))]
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
			if x := next[i]; contest.rival != nil {
				cost := s.training[x].relative(score.Cost)
				losses, v.Estimate = append(losses, contest.loss(x, cost)), v.Estimate+cost-contest.rival.costs[x]
			}
		}
		scores = append(scores, batch...)
		if contest.rival != nil && (s.method.lacks != racing || v.Solves == len(order)) && !mayWin(losses, len(order), demand, toll) {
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
	case growth > noticeable && s.Size == 1: // in a portfolio, to differ from the others is worth something too
		return 1
	}
	return 0.4
}

var notCode = regexp.MustCompile(`(?s)""".*?"""|\s+`)

// length counts the characters of a formatted program's code.
func length(source string) int { return len(notCode.ReplaceAllString(source, "")) }

// mayWin reports whether the losses on a sample of all instances leave a fair chance that their mean over all is
// below 0 by the demanded standard errors. With all of them, it reports whether that is so.
func mayWin(losses []float64, all int, demand, toll float64) bool {
	const patience, enoughTies = 0.5, 16 // standard errors; instances
	n := float64(len(losses))
	if !slices.ContainsFunc(losses, func(loss float64) bool { return loss != 0 }) {
		return demand < 0 || toll < 0 || len(losses) < min(all, enoughTies)
	}
	var mean, squares float64
	for _, loss := range losses {
		mean += loss / n
	}
	for _, loss := range losses {
		squares += float64((loss - mean) * (loss - mean))
	}
	deviation := math.Sqrt(squares / max(n-1, 1))
	return mean+toll < deviation*(float64(patience*math.Sqrt(1/n-1/float64(all)))-demand/math.Sqrt(float64(all)))
}
