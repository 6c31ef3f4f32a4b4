package graph

import (
	"math"
	"slices"

	"geak/interp/rng"
	"geak/runtime/binding"
	"geak/runtime/graph/condition"
	"geak/runtime/graph/snapshot"
	"geak/runtime/operator"
	"geak/runtime/problem"
)

// walk is one search: a series of episodes, each a path through the graph.
type walk struct {
	*Executor
	opts     Options
	search   *operator.Search
	random   rng.Stream
	state    condition.State
	workers  []worker // by operator
	failures []Failure
	started  bool
	aided    bool // the binding builds a first solution too, and no construction may take long

	leastEnergy, mostEnergy int
	assuredShare            float64 // of the effort, for each operator; 1 turns rationing off
	laps                    laps
	rounds                  rounds
	setbacks                setbacks
	bestOfRestart           float64
	usualGain               float64
	nextProgress            int64
	lastNews                int64 // the fuel at the last new evaluation

	// The episode under way.
	episode     Episode
	role        int
	edge        int   // that led to role
	visited     []int // by role: the number of the last episode that came to it
	kicks       []int // its explore operators
	refined     bool  // it has come to a refine role
	interrupted bool  // the last operator was still gaining when its turn ended
	gainer      int   // the operator that last improved the solution, or -1
	stamp       int   // counts the solutions that operators have been given
	began       spending
	offers      []offer
}

// worker is an operator with what this search has learned of it.
type worker struct {
	operator.Operator
	setAside    bool  // it has failed, or reads data that the instance lacks
	exhaustedOn int   // the stamp of the solution that it could not improve
	slice       int64 // the fuel that a call of it has turned out to need
	accounts    [situations]account
}

func newWalk(x *Executor, p binding.Bindable, inst problem.Instance, opts Options) *walk {
	s := x.Snapshot
	w := &walk{
		Executor: x, opts: opts,
		workers: make([]worker, len(s.Operators)), visited: make([]int, len(s.Schema.Roles)),
		role: snapshot.Start, stamp: 1,
	}
	budget := operator.Budget{Fuel: opts.Fuel, Evals: opts.Evals, Stop: opts.Stop, Spent: opts.Spent}
	if opts.Progress != nil { // one call or round may take most of a search
		budget.Stop = func() bool {
			w.showProgress()
			return opts.Stop != nil && opts.Stop()
		}
	}
	w.search = operator.NewSearch(p, budget, opts.Seed)
	w.aided = !opts.Unaided && s.Threshold("aided_start", 1) != 0 && !w.search.Counted()
	w.rounds = w.newRounds()
	w.assuredShare = s.Threshold("assured_share", 0)
	w.leastEnergy = int(min(max(s.Threshold("least_energy", 4), 1), 1e6))
	w.mostEnergy = max(int(min(s.Threshold("most_energy", 12), 1e6)), w.leastEnergy)
	w.state = condition.State{Size: float64(w.search.Binding().Size()), Diversity: 1, BudgetLeft: 1, Thresholds: s.ThresholdValues()}
	for i, op := range s.Operators {
		lend, applies := Lender(s, x.programs[i], inst)
		w.workers[i] = worker{Operator: operator.Operator{Program: x.programs[i], Key: rng.Hash(op.Name()), Lend: lend}, setAside: !applies}
	}
	return w
}

// run goes on until the budget aborts it, or nothing is left to try.
func (w *walk) run() {
	w.search.Start()
	w.started, w.bestOfRestart = true, w.search.Cost()
	// By the seed alone, all instances would begin with the same choices, and a test that pairs them would count that luck many times.
	w.random = rng.New(rng.Derive(w.opts.Seed, "walk", math.Float64bits(w.search.Cost())))
	if w.aided {
		w.search.Build()
	}
	for w.state.Size > 1 || w.search.Binding().State().Pos == nil {
		w.search.Spend(episodeFuel)
		if w.runEpisode(); w.noneLeft() || w.exhausted() {
			return
		}
		if w.roundIsDue() {
			w.runRound()
		}
	}
}

func (w *walk) noneLeft() bool {
	for i := range w.workers {
		if !w.workers[i].setAside {
			return false
		}
	}
	return true
}

func (w *walk) showProgress() {
	if fuel := w.search.Fuel(); w.started && fuel >= w.nextProgress {
		_, best := w.search.Best()
		w.opts.Progress(fuel, w.search.Evaluations(), best)
		w.nextProgress = fuel + 1e7
	}
}

// The executor's own work, in fuel.
const (
	episodeFuel = 120
	choiceFuel  = 40
)

// exhausted reports whether a search that only evaluations limit has long stopped making any.
func (w *walk) exhausted() bool {
	const patience = 2e9
	if w.search.Evaluations() > w.began.evaluations {
		w.lastNews = w.search.Fuel()
	}
	return w.opts.Fuel == 0 && w.opts.Evals > 0 && w.search.Fuel()-w.lastNews > patience
}

func (w *walk) runEpisode() {
	rule := w.holding(snapshot.DoRestart)
	if w.nextLap() && rule == NoRule && w.state.Episodes > 0 {
		w.search.ReturnToBest()
		w.state.Gap = 0
	}
	w.begin()
	if rule != NoRule || w.state.Episodes == 0 || !w.kick() {
		w.restart(rule)
	}
	energy := w.leastEnergy + w.random.IntN(w.mostEnergy-w.leastEnergy+1)
	for energy > 1 && (!w.refined || w.holding(snapshot.DoExplore) == NoRule) && w.goOn() {
		if !w.interrupted {
			energy--
		}
	}
	w.judge()
}

func (w *walk) begin() {
	w.episode = Episode{Steps: w.episode.Steps[:0], Declined: w.episode.Declined[:0], Before: w.search.Cost(), Rule: NoRule}
	w.kicks, w.refined, w.gainer, w.began = w.kicks[:0], false, -1, w.spent()
	w.state.Worsening, w.interrupted = 0, false
	w.stamp++
}

// holding is the first rule with an action whose condition holds.
func (w *walk) holding(action snapshot.Action) int {
	for _, i := range w.rules[action] {
		if w.Snapshot.Rules[i].When.Holds(&w.state) {
			return i
		}
	}
	return NoRule
}

// kick starts an episode with an explore operator, if the graph leads to one.
func (w *walk) kick() bool {
	for _, from := range [...]int{w.role, snapshot.Start} {
		for _, rationed := range [...]bool{true, false} {
			w.offers = w.offers[:0]
			if rule := w.offerEdges(w.exitsOf(from)[snapshot.Explore], rationed); len(w.offers) > 0 {
				return w.take(w.draw(), rule) || w.kick()
			}
		}
	}
	return false
}

// restart starts an episode from nothing: a random solution, which an entry's operator builds on.
func (w *walk) restart(rule int) {
	w.episode.Restart = true
	if w.state.Episodes > 0 {
		w.search.Restart()
		w.state.Restarts++
	}
	entries := w.exitsOf(snapshot.Start)
	for _, edges := range [...][]int{w.exitsOf(w.role)[snapshot.Restart], entries[snapshot.Restart], entries[snapshot.Explore], entries[snapshot.Refine]} {
		if w.enter(edges, rule) {
			return
		}
	}
	// No entry has an operator left, so the path goes on from one with the random solution.
	w.role = w.Snapshot.Edges[slices.Concat(entries[:]...)[0]].To
}

// enter takes one of some edges, and another if its operator fails.
func (w *walk) enter(edges []int, rule int) bool {
	w.offers = w.offers[:0]
	if w.offerEdges(edges, false); len(w.offers) == 0 {
		return false
	}
	o := w.draw()
	w.take(o, rule)
	return !w.workers[o.operator].setAside || w.enter(edges, rule)
}

// goOn takes the path's next step, if it has one. Until it has begun to refine, it may explore on.
func (w *walk) goOn() bool {
	w.offers = w.offers[:0]
	exits := w.exitsOf(w.role)
	rule := w.offerRefining(exits[snapshot.Refine], true)
	if w.interrupted && len(w.offers) == 0 {
		rule = w.offerRefining(exits[snapshot.Refine], false)
	}
	if !w.refined && (len(w.offers) > 0 || len(exits[snapshot.Refine]) == 0) {
		w.offerEdges(exits[snapshot.Explore], true)
	}
	if len(w.offers) == 0 {
		return false
	}
	return w.take(w.draw(), rule) || w.goOn()
}
