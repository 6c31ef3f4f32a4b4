package evolve

import (
	"cmp"
	"context"
	"slices"

	"geak/interp/rng"
	"geak/runtime/journal"
	"geak/runtime/synth"
)

// instanceRule says how a method gets new training instances.
type instanceRule int

const (
	fixedInstances  instanceRule = iota
	evolvedByGain                // evolved mutators; instances are ranked by potential gain
	evolvedByGap                 // evolved mutators; by the gap to a reference solver
	perturbedByGain              // one fixed random mutator; by potential gain
)

// method is one way to spend the budget.
type method struct {
	name      string
	initial   int // programs that are written from nothing before the strategy starts
	instances instanceRule
	strategy  func(ctx context.Context, r *run) strategy // nil for geak, which sets its own rounds
	lacks     part
}

func (m method) races() bool { return m.strategy == nil }

const selectOnly = "select"

func methods() []method {
	return []method{
		{name: "geak", initial: 4},
		{name: "geak-norace", initial: 4, lacks: racing},
		{name: "geak-nofresh", initial: 4, lacks: freshInstances},
		{name: "geak-nolines", initial: 4, lacks: severalLines},
		{name: "geak-noprune", initial: 4, lacks: pruning},
		{name: "geak-notune", initial: 4, lacks: descents},
		{name: "geak-noextend", initial: 4, lacks: extensions},
		{name: "piac", initial: 10, instances: evolvedByGain, strategy: newPIAC},
		{name: "piac-rnd", initial: 10, instances: perturbedByGain, strategy: newPIAC},
		{name: "piac-gap", initial: 10, instances: evolvedByGap, strategy: newPIAC},
		{name: "eohs", initial: 10, strategy: newEoHS},
		{name: "eoh", initial: 2 * eohPopulation, strategy: newEoH},
		{name: "reevo", initial: 30, strategy: newReEvo},
		{name: "funsearch", initial: 1, strategy: newFunSearch},
		{name: "mcts-ahd", initial: 1, strategy: newMCTS},
		{name: "llamea", initial: llameaPopulation, strategy: newLLaMEA},
		{name: "sample", initial: 0, strategy: newSampler},
		{name: selectOnly, initial: 0, strategy: newSampler},
	}
}

// Methods names the methods. The last, select, writes no program: it chooses among those that it is given.
func Methods() (names []string) {
	for _, m := range methods() {
		names = append(names, m.name)
	}
	return names
}

func methodNamed(name string) (method, bool) {
	i := slices.Index(Methods(), name)
	if i < 0 {
		return method{}, false
	}
	return methods()[i], true
}

// sampler asks for independent programs, with no feedback at all.
type sampler struct{}

func newSampler(context.Context, *run) strategy { return sampler{} }

func (sampler) propose(bool) *proposal { return fromNothing() }

func (sampler) accept(*candidate) {}

func fromNothing() *proposal { return newProposal("init", synth.Create, "create") }

// gatherer makes a first population: the given programs, and then programs from nothing.
type gatherer struct {
	given   []Program
	blank   func() *proposal
	working []*candidate
}

func (g *gatherer) propose(bool) *proposal {
	if len(g.given) == 0 {
		return g.blank()
	}
	p := &proposal{operation: journal.Given, given: &g.given[0]}
	g.given = g.given[1:]
	return p
}

func (g *gatherer) accept(c *candidate) {
	if c.ok() {
		g.working = append(g.working, c)
	}
}

// fittest returns the best n heuristics, best first. Of several with one fitness it keeps the earliest.
func fittest(population []*candidate, n int) []*candidate {
	sorted := slices.SortedStableFunc(slices.Values(population), byFitness)
	sorted = slices.CompactFunc(sorted, func(a, b *candidate) bool { return a.Fitness == b.Fitness })
	return sorted[:min(n, len(sorted))]
}

func byFitness(a, b *candidate) int { return cmp.Compare(a.Fitness, b.Fitness) }

func betterFirst(parents ...*candidate) []*candidate {
	return slices.SortedStableFunc(slices.Values(parents), byFitness)
}

// draw picks one of n places with a probability in proportion to its weight.
func draw(random *rng.Stream, n int, weight func(place int) float64) int {
	total := 0.0
	for i := range n {
		total += weight(i)
	}
	left := float64(random.Float64() * total)
	for i := range n - 1 {
		if left -= weight(i); left < 0 {
			return i
		}
	}
	return n - 1
}

// byInverseRank picks from a ranked list as PIAC does: in proportion to 1, 1/2, 1/3 and so on.
func byInverseRank[T any](random *rng.Stream, ranked []T) T {
	return ranked[draw(random, len(ranked), func(i int) float64 { return 1 / float64(i+1) })]
}

// byGentleRank picks from a ranked list as EoH does: the best is at most twice as likely as the worst.
func byGentleRank(random *rng.Stream, ranked []*candidate) *candidate {
	return ranked[draw(random, len(ranked), func(i int) float64 { return 1 / float64(i+1+len(ranked)) })]
}

func uniformly(random *rng.Stream, population []*candidate) *candidate {
	return population[random.IntN(len(population))]
}

// pickTwo picks twice without replacement, or once from a population of one.
func pickTwo(random *rng.Stream, population []*candidate, pick func(*rng.Stream, []*candidate) *candidate) []*candidate {
	first := pick(random, population)
	if len(population) == 1 {
		return []*candidate{first}
	}
	return []*candidate{first, pick(random, without(population, first))}
}

func without(population []*candidate, c *candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(population), func(other *candidate) bool { return other == c })
}

// crossOrMutate is the kind of a request that recombines these parents.
func crossOrMutate(parents []*candidate) synth.Kind {
	if len(parents) == 1 {
		return synth.Mutate
	}
	return synth.Cross
}
