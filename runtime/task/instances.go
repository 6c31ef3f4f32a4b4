package task

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"geak/runtime/problem"
	"geak/runtime/problem/generate"
)

// heldOutSeed is that of held-out instances, unless the training set has it.
const heldOutSeed = 1000

// Training gives the task's default training set, as INSTANCE arguments. Paths start from dir, the folder of
// the document. It is empty if the document names none and the problem has no generator.
func (t *Task) Training(dir string) []string {
	if t.Train == nil && t.Problem.Generator != nil {
		size, _, _ := strings.Cut(t.Problem.Generator.Default, "@")
		return []string{t.Problem.Kind + ":" + size}
	}
	return t.located(t.Train, dir)
}

// Defaults gives the instances that a program is run on when none is named.
func (t *Task) Defaults(dir string) []string {
	if t.Test != nil {
		return t.located(t.Test, dir)
	}
	return t.Training(dir)
}

// HeldOut gives the instances to hold out from a run with a seed, which trains on some INSTANCE arguments:
// those of the document's test line, or else the training set's SPECs with another seed.
func (t *Task) HeldOut(dir string, training []string, seed uint64) (specs []string) {
	if t.Test != nil {
		return t.located(t.Test, dir)
	}
	if !slices.ContainsFunc(training, t.isSpec) {
		training = t.Train
	}
	for _, arg := range training {
		if t.isSpec(arg) {
			size, own, _ := strings.Cut(arg, "@")
			other := heldOutSeed
			if cmp.Or(own, strconv.FormatUint(seed, 10)) == strconv.Itoa(other) {
				other++
			}
			specs = append(specs, size+"@"+strconv.Itoa(other))
		}
	}
	return slices.Compact(specs)
}

// Specs gives some INSTANCE arguments if all are SPECs of the task's problem, and else nil.
func (t *Task) Specs(args []string) []string {
	if slices.ContainsFunc(args, func(arg string) bool { return !t.isSpec(arg) }) {
		return nil
	}
	return args
}

func (t *Task) isSpec(arg string) bool {
	return strings.EqualFold(generate.KindOf(arg), t.Problem.Kind)
}

func (t *Task) located(args []string, dir string) (located []string) {
	for _, arg := range args {
		if !t.isSpec(arg) && !filepath.IsAbs(arg) {
			arg = filepath.Join(dir, filepath.FromSlash(arg))
		}
		located = append(located, arg)
	}
	return located
}

// Sample draws one instance as the first SPEC of the default training set describes it, or gives nil if
// there is no such SPEC. The function size may be nil, or change the SPEC's sizes. An error is a diag.List.
func (t *Task) Sample(size func(generate.Spec) (first, second int)) (problem.Instance, error) {
	training := t.Training("")
	i := slices.IndexFunc(training, t.isSpec)
	if i < 0 {
		return nil, nil
	}
	if t.Problem.Generator == nil {
		return nil, t.faultAt("train", "missing-function", errors.New("problem "+t.Problem.Kind+" has no generate(size), so it has no SPECs"))
	}
	spec, err := generate.ParseFor(training[i], 1, t.Problem.Generator)
	if err != nil {
		return nil, t.faultAt("train", "bad-declaration", err)
	}
	if spec.Count, spec.Distribution = 1, generate.Uniform; size != nil {
		spec.Size, spec.Machines = size(spec)
	}
	instances, err := spec.Generate()
	if err != nil {
		if fault, ok := errors.AsType[*problem.JudgeError](err); ok {
			return nil, t.JudgeFault(fault)
		}
		return nil, t.faultAt("train", "task-error", err)
	}
	return instances[0], nil
}

// Generate draws the instances of a SPEC of the task's problem, with a seed unless the SPEC has its own.
func (t *Task) Generate(spec string, seed uint64) ([]problem.Instance, error) {
	if !t.isSpec(spec) || t.Problem.Generator == nil {
		return nil, fmt.Errorf("%s is no SPEC of the problem %s", spec, t.Problem.Kind)
	}
	parsed, err := generate.ParseFor(spec, seed, t.Problem.Generator)
	if err != nil {
		return nil, err
	}
	return parsed.Generate()
}
