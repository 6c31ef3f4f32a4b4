package task

import (
	"context"
	"errors"
	"slices"

	"geak/compile"
	"geak/runtime/eval"
	"geak/runtime/problem"
)

// Perturbed is the job of solving an instance several times under noise: each score is multiplied
// by max(ε, 1 + Sigma·Z) for a standard normal Z of its own, as in Eq. 5 of the PIAC paper.
//
// The job's seed gives the program the same random stream as in a Solve. Each of Seeds gives one solve its
// noise and the task's own random numbers, so a Sigma of 0 shows what luck alone does. The solves pool
// their fuel. The result has no solution; its Detail is a Perturbations.
type Perturbed struct {
	Solve
	Sigma float64  `json:"sigma"`
	Seeds []uint64 `json:"seeds"`
}

// Perturbations is what a Perturbed job found.
type Perturbations struct {
	Costs  []float64 `json:"costs"`  // of the solves that succeeded
	Failed int       `json:"failed"` // the number of the others
}

// Kind implements eval.Job.
func (*Perturbed) Kind() string { return "perturbed" }

// Run implements eval.Job. It fails only if every solve does.
func (p *Perturbed) Run(ctx context.Context, w *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	if !(p.Sigma >= 0 && p.Sigma <= 1000) {
		return eval.Failed(errors.New("sigma must be from 0 to 1000"))
	}
	r, err := p.load(ctx, w, inst, seed, true)
	if err != nil {
		return eval.Failed(err)
	}
	// What has been worked out from the instance is kept from one solve to the next, unless a random stream
	// must begin again.
	restarts := r.linked.RandomIn(true) || r.linked.RandomIn(false)
	var found Perturbations
	r.sigma = p.Sigma
	r.forget()
	for i, solveSeed := range p.Seeds {
		switch {
		case i == 0 && !restarts:
			r.start(solveSeed, len(p.Seeds))
		case restarts:
			if i > 0 {
				r.spent += r.GuestFuelUsed()
				r.forget()
			}
			r.start(solveSeed, 1)
		default:
			r.reseed(solveSeed)
		}
		var cost float64
		if cost, err = r.cost(); err == nil {
			found.Costs = append(found.Costs, cost)
		} else if ctx.Err() != nil {
			break
		}
	}
	if found.Failed = len(p.Seeds) - len(found.Costs); len(found.Costs) > 0 {
		err = nil
	}
	return r.result(problem.Solution{}, err).WithDetail(found)
}

func (r *run) cost() (float64, error) {
	solution, err := r.solve()
	if err != nil {
		return 0, err
	}
	return r.inst.Cost(solution)
}

// Lucky reports whether the task itself draws random numbers, so that solves differ with no noise at all.
func (l *Linked) Lucky() bool {
	return l.RandomIn(false) || l.Calls(nativeName+".colony")
}

// Native reports whether the task calls a search that is written in Go, whose work burns no fuel.
func (l *Linked) Native() bool {
	return slices.ContainsFunc(Natives(), func(m compile.Method) bool { return l.Calls(nativeName + "." + m.Name) })
}

// Searches reports whether the task runs a local search, which often ends alike whatever steers it.
func (l *Linked) Searches() bool { return l.Calls(nativeName + ".guided_search") }
