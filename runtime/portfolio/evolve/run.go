// Package evolve builds portfolios of heuristics: by PIAC, which evolves them together with their training
// instances, and by the methods that it is compared with. All run on one loop, under the same budgets.
//
// A run is a deterministic function of its settings and its replies. Whatever costs time or tokens is kept
// in the journal, so Run both starts a run and resumes it.
package evolve

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin"
)

// The origins of the built-in synthesizer's programs, and of the task's seed, which is also its ID.
const builtinOrigin, seedOrigin = builtin.Name, "seed"

// Environment is what a run works with. Nothing in it but the source's replies changes the result.
type Environment struct {
	Source    synth.Source
	Evaluator eval.Evaluator
	Progress  func(Progress) // called after each candidate; may be nil
	Notify    func(string)   // hears of what the user should know; may be nil
}

// run is the state of one evolution. Only the goroutine of Run changes it, and it changes the training set
// only while no candidate is under way.
type run struct {
	Settings
	Environment
	target  target
	method  method
	journal *journal.Journal

	writer, polisher *synth.Writer
	outOfTokens      bool
	budgetShare      float64 // once this part of the tokens or the money is taken in, the present phase starts nothing more
	random           rng.Stream
	running          sync.WaitGroup
	abort            context.CancelCauseFunc

	phase      int
	training   []trainee
	initial    int // how many of them were given
	heldOut    []problem.Instance
	portraits  map[problem.Instance]*portrait // of training instances; only the goroutine of Run reads them
	tiny       problem.Instance               // may be nil
	leastScale float64                        // of any instance's costs
	seedFuel   int64                          // the most that the baseline's seed used on a given instance
	ownFuel    int64                          // and that its task did

	guide   string       // the program whose calls the built-in synthesizer learns from, if not the seed
	first   []*candidate // the first population
	members []*candidate // the portfolio, by rank
	// keep returns the portfolio that results from a new working heuristic.
	keep  func(*candidate) []*candidate
	saved []*candidate // the members as the document has them
	intake
}

// Run takes the run in a journal from wherever it stands to its end. If ctx ends first, the run folder
// keeps the best portfolio so far.
func Run(ctx context.Context, j *journal.Journal, env Environment) (*Result, error) {
	stored, err := storedOf(j)
	if err != nil {
		return nil, err
	}
	ctx, abort := context.WithCancelCause(ctx)
	r := newRun(stored.Settings, env, j)
	r.abort = abort
	defer func() {
		abort(nil)
		r.running.Wait()
		r.writer.Close()
		r.polisher.Close()
	}()
	result, err := r.all(ctx, stored)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return result, err
}

func newRun(settings Settings, env Environment, j *journal.Journal) *run {
	r := &run{Settings: settings, Environment: env, journal: j, random: rng.New(rng.Derive(settings.Seed, "evolve"))}
	r.target, _ = newTarget(r.ref()) // the settings are complete
	r.method, _ = methodNamed(r.Method)
	r.budgetShare, r.portraits = math.Inf(1), map[problem.Instance]*portrait{}
	r.writer = synth.NewWriter(env.Source, j, r.Model.Options)
	r.polisher = synth.NewWriter(builtin.New(), j, synth.Options{Repairs: synth.DefaultRepairs, Parallel: r.Model.Parallel})
	return r
}

func (r *run) all(ctx context.Context, stored stored) (*Result, error) {
	if err := r.takeInstances(ctx, stored); err != nil {
		return nil, err
	}
	r.tellOmissions()
	heuristics := &search{run: r, stage: heuristicStage{r}, slot: r.target.heuristic, prefix: "h", seen: newSeen()}
	if err := r.populate(ctx, heuristics); err != nil {
		return nil, err
	}
	if r.method.races() {
		if err := runLines(ctx, r, heuristics); err != nil {
			return nil, err
		}
		return r.conclude(ctx)
	}
	r.keep = r.replacing
	strategy := withPolish(r.method.strategy(ctx, r), r)
	for phase := 0; phase < r.Phases && !r.outOfTokens; phase++ {
		if r.phase = phase; phase > 0 {
			r.shareTokens(phase, phase)
			if err := r.instancePhase(ctx); err != nil {
				return nil, err
			}
		}
		r.shareTokens(phase+1, phase)
		end := (phase + 1) * r.Evaluations / r.Phases
		if err := heuristics.explore(ctx, strategy, end-r.evaluations); err != nil {
			return nil, err
		}
	}
	return r.conclude(ctx)
}

// shareTokens gives the run its part of the token budget up to the end of so many phases of each kind.
// Otherwise a budget that pays for a quarter of the evaluations would never reach an instance phase.
func (r *run) shareTokens(heuristicPhases, instancePhases int) {
	planned := r.Evaluations + (r.Phases-1)*r.Mutators
	if r.budgetShare = math.Inf(1); heuristicPhases < r.Phases {
		r.budgetShare = float64(heuristicPhases*r.Evaluations/r.Phases+instancePhases*r.Mutators) / float64(planned)
	}
}

// populate gathers the first population, from which the first portfolio is selected greedily (Eq. 10).
// While nothing works it goes on, to the end of the budget if need be.
func (r *run) populate(ctx context.Context, heuristics *search) error {
	first := &gatherer{given: r.given(r.target.heuristic), blank: fromNothing}
	if r.target.seeded() && r.Method != selectOnly {
		first.given = slices.Insert(first.given, 0, Program{Name: "the seed", Slot: r.Slot, Origin: seedOrigin, Source: r.target.Seed(), isSeed: true})
	}
	r.keep = func(c *candidate) []*candidate { return selected(append(slices.Clone(first.working), c), r.Size) }
	count := len(first.given) + min(r.method.initial, (r.Evaluations/r.Phases+1)/2)
	for {
		if err := heuristics.explore(ctx, first, count); err != nil {
			return err
		}
		if r.first = first.working; len(r.first) > 0 {
			return nil
		}
		if count = min(r.Model.Parallel, r.Evaluations-r.evaluations); count == 0 || r.outOfTokens {
			return r.nothingWorks()
		}
	}
}

// tellOmissions says what of the method this task does not allow.
func (r *run) tellOmissions() {
	if why := r.whyNoInstances(); why != "" && r.Phases > 1 {
		r.notify("this run evolves no instances: %s", why)
	} else if r.Lightened && r.Phases > 1 {
		r.notify("a solve of this task is heavy, so each new instance gets %d perturbed runs and not %d; --perturbations sets the number", r.Perturbations, paperPerturbations)
	}
	if len(r.heldOut) == 0 && r.target.Problem.Generator == nil {
		r.notify("this run holds out no instances: problem %s has no generate(size), and none were named", r.target.Problem.Kind)
	}
}

func (r *run) notify(format string, args ...any) {
	if r.Notify != nil {
		r.Notify(fmt.Sprintf(format, args...))
	}
}
