package evolve

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"geak/interp/rng"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/problem/generate"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin"
	"geak/runtime/task"
)

// The work that burns no fuel: of a task's native search, and of starting a solve and judging its solution.
const nativeFuel, judgingFuel = 2e7, 5e4

// solveFuel is about what one solve costs with a program that uses some fuel.
func (t target) solveFuel(program, own int64) int64 {
	if seeds, err := t.Link("", nil); err == nil && seeds.Native() {
		own += nativeFuel
	}
	return program + own + judgingFuel
}

// usualEvaluations is the method geak's default budget: far more than the paper's, where programs cost no tokens
// and the seed's solve takes less than a millisecond or so.
func (t target) usualEvaluations(s Settings, inst problem.Instance) int {
	const lightFuel, many = 2e6, 3000
	job := &task.Solve{Ref: t.Ref(), Settings: s.TaskSettings, Fuel: lightFuel, TaskFuel: lightFuel}
	if cmp.Or(s.Model.Name, builtin.Name) != builtin.Name || t.solveFuel(0, 0) > lightFuel {
		return paperEvaluations
	}
	if result, _ := eval.NewPool(1).Run(context.Background(), eval.Task{Job: job, Instance: inst}); result.Status != eval.OK {
		return paperEvaluations
	}
	return many
}

// mostInstances is how large the training set may grow, by the budget, the time of a solve and memory.
func (r *run) mostInstances() int {
	const most, fewest, fuel, bytes = 512, 64, 8e8, 100 << 20
	heaviest := r.seedFuel
	for _, member := range r.members {
		heaviest = max(heaviest, member.fuel)
	}
	encoded := problem.Encode(r.training[0].Instance)
	return min(most, max(fewest, r.Evaluations/8), int(fuel/r.target.solveFuel(heaviest, r.ownFuel)), bytes/(1+len(encoded)))
}

// addFresh trains on up to count more instances, and returns their names.
func (r *run) addFresh(ctx context.Context, count int) (names []string, err error) {
	fresh, err := r.fresh(ctx, count, rng.Derive(r.Seed, "fresh", uint64(len(r.training))))
	if err != nil {
		return nil, err
	}
	for _, inst := range fresh {
		names = append(names, inst.Name())
		if err := r.journal.Add(journal.Record{Instance: &journal.Instance{Name: inst.Name(), Use: journal.Training}}); err != nil {
			return nil, err
		}
	}
	return names, r.train(ctx, fresh)
}

// fresh draws up to count instances of the training SPECs that the run does not have. An instance is named after
// its content, since scores go by name.
func (r *run) fresh(ctx context.Context, count int, seed uint64) (fresh []problem.Instance, err error) {
	if r.method.lacks == freshInstances || len(r.Specs) == 0 || r.target.Problem.Generator == nil {
		return nil, nil
	}
	known := map[problem.Hash]bool{}
	for _, inst := range slices.Concat(r.heldOut, r.trainingSet()) {
		known[problem.HashOf(inst)] = true
	}
	for i := 0; i < count && len(fresh) < count; i++ {
		drawn, err := r.drawFresh(ctx, i, rng.Derive(seed, "instance", uint64(i)))
		if err != nil {
			return nil, err
		}
		for _, inst := range drawn {
			if hash := problem.HashOf(inst); !known[hash] {
				inst.SetName(fmt.Sprintf("fresh-%016x", hash.Uint64()))
				known[hash], fresh = true, append(fresh, inst)
			}
		}
	}
	return fresh, nil
}

// drawFresh draws the i-th instance of a round, or one of each distribution if its SPEC asks for all.
func (r *run) drawFresh(ctx context.Context, i int, seed uint64) ([]problem.Instance, error) {
	spec, err := generate.ParseFor(r.Specs[i%len(r.Specs)], 1, r.target.Problem.Generator)
	if err != nil {
		return nil, err
	}
	spec.Count, spec.Seed = 1, seed
	drawn, err := spec.Generate()
	if err == nil && i%4 > 0 && r.target.mutator != nil && r.target.isTestedBeyond(spec) {
		drawn[0], err = r.mutated(ctx, drawn[0], spec.Seed)
	}
	return drawn, err
}

// isTestedBeyond reports whether the task's test line asks for other distributions than a SPEC's.
func (t target) isTestedBeyond(spec generate.Spec) bool {
	return spec.Distribution != generate.All && slices.ContainsFunc(t.Test, func(arg string) bool {
		tested, err := generate.ParseFor(arg, 1, t.Problem.Generator)
		return err == nil && tested.Distribution != spec.Distribution
	})
}

// mutated passes an instance through a mutator that is drawn for it alone. Many kinds of instance teach more
// than a few hard ones, whose hardness is mostly luck. The instance stays as it is if that fails.
func (r *run) mutated(ctx context.Context, base problem.Instance, seed uint64) (problem.Instance, error) {
	slot := r.target.mutator
	reply, err := builtin.New().Ask(ctx, synth.Request{Kind: synth.Create, Slot: slot.Slot, Subject: r.subject(slot), Seed: seed})
	if err != nil {
		return nil, err
	}
	mutant, t, err := r.mutate(ctx, reply.Text, base, seed)
	if err != nil || t.Status != "" {
		return base, err
	}
	inst, err := mutant.Instance(base.Name(), base)
	if err == nil {
		_, err = r.baselines(ctx, inst)
	}
	if err != nil {
		return base, ctx.Err()
	}
	return inst, nil
}
