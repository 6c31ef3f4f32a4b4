package operator

import (
	"errors"
	"strings"
	"testing"

	"geak/compile"
	"geak/interp"
	"geak/runtime/problem"
	"geak/runtime/problem/load"
)

func instances(t *testing.T, specs ...string) []problem.Instance {
	t.Helper()
	all, err := load.Instances(specs, load.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func compiled(t *testing.T, body string) *compile.Program {
	t.Helper()
	program, err := compile.Source("def op(s, ctx):"+strings.ReplaceAll(body, "\t", "    "), Slot(), compile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// Each operator asserts what ctx promises, and must end on a better solution than it began with.
var improving = map[string]string{
	"the paper's way": `
	best = ctx.copy(s)
	best_cost = ctx.evaluate(best)
	for i in range(len(s)):
		for j in range(i + 1, len(s)):
			trial = best[:]
			trial[i], trial[j] = trial[j], trial[i]
			if ctx.valid(trial) and ctx.evaluate(trial) < best_cost:
				best, best_cost = trial, ctx.evaluate(trial)
	return best`,
	"a construction that prices partial solutions": `
	built = []
	assert ctx.evaluate(built) == 0 and ctx.evaluate([1, 1]) == ctx.evaluate([-1]) == math.inf
	for e in s:
		built = min([built[:k] + [e] + built[k:] for k in range(len(built) + 1)], key=ctx.evaluate)
		assert ctx.evaluate(built) < math.inf and ctx.valid(built) == (len(built) == len(s))
	assert ctx.delta(s, "insert", 0, len(s)) == ctx.delta(s, "insert", 0, -1)
	return built`,
	"delta, then changes by hand": `
	for i in range(len(s)):
		for j in range(i + 1, len(s)):
			before, change = ctx.evaluate(s), ctx.delta(s, "2opt", i, j)
			if change < 0:
				s[i : j + 1] = s[i : j + 1][::-1]
				assert ctx.evaluate(s) == before + change
			before, change = ctx.evaluate(s), ctx.delta(s, "swap", j, i)
			if change < 0:
				s[i], s[j] = s[j], s[i]
				assert ctx.evaluate(s) == before + change
	return s`,
	"apply beside changes by hand": `
	best = ctx.copy(s)
	for _ in range(200):
		i, j = random.randrange(len(s) - 2), random.randrange(len(s) - 2)
		t = list(s)
		t.insert(j, t.pop(i))
		block = t[i : i + 3]
		del t[i : i + 3]
		t[j:j] = block[::-1]
		cost = ctx.evaluate(s) + ctx.deltas(s, "insert", i, [0, j])[1]
		ctx.apply(s, "insert", i, j)
		cost += ctx.apply(s, "reversed_block", i, j, 3)
		assert s == t and cost == ctx.evaluate(t) and s[ctx.position(s, 5)] == 5
		if cost < ctx.evaluate(best):
			best = ctx.copy(s)
	return best`,
	"two lists in turn": `
	t = ctx.random_solution()
	for _ in range(100):
		i, j = random.randrange(len(s)), random.randrange(len(s))
		if ctx.delta(s, "swap", i, j) < 0:
			ctx.apply(s, "swap", i, j)
		before = ctx.evaluate(t)
		assert ctx.reinsert(t, [i, j, i]) + before == ctx.evaluate(t[:])
	return s`,
	"all is disturbed at first": `
	i = ctx.next_disturbed(s)
	while i >= 0:
		move = ctx.best_move(s, i)
		if move >= 0 and ctx.price(s, move) < 0:
			ctx.make(s, move)
		i = ctx.next_disturbed(s)
	assert len(ctx.disturbed(s)) == 0
	return s`,
	"proposed moves": `
	for _ in range(30):
		move = ctx.best_move(s)
		if move < 0:
			break
		assert move == ctx.moves(s)[np.argmin(ctx.estimates(s))]
		before, price = ctx.evaluate(s[:]), ctx.price(s, move)
		assert ctx.make(s, move) == price == ctx.evaluate(s[:]) - before
	assert ctx.best_cost() == ctx.evaluate(ctx.best_solution()) <= ctx.evaluate(s)
	return ctx.best_solution()`,
}

func TestOperatorsWorkOnEveryProblem(t *testing.T) {
	for name, body := range improving {
		program := compiled(t, body)
		for _, inst := range instances(t, "tsp:rue:25x1", "cvrp:rue:20x1", "jssp:6x4x1", "qap:12x1") {
			trial, err := Try(Operator{Program: program}, inst, 1, 0)
			if err != nil {
				t.Errorf("%s on %s: %v", name, inst.Kind(), err)
				continue
			}
			if cost, err := inst.Cost(trial.Solution); err != nil || cost != trial.After || cost >= trial.Before {
				t.Errorf("%s on %s: from %v to %v, which truly costs %v (%v)", name, inst.Kind(), trial.Before, trial.After, cost, err)
			}
		}
	}
}

func TestFaultsOfOperators(t *testing.T) {
	inst := instances(t, "tsp:rue:10x1")[0]
	for _, c := range []struct {
		body, want string
		status     interp.Status
	}{
		{"return s[1:]", "has 9 elements", interp.InvalidResult},
		{"return [3] * 10", "holds 3 twice", interp.InvalidResult},
		{"return [e + 1 for e in s]", "holds 10", interp.InvalidResult},
		{"ctx.cost(s + s, 0); return s", "has 20 elements", interp.RuntimeError},
		{`ctx.delta(s, "swap", 0, 10); return s`, "position 10 is out of range", interp.RuntimeError},
		{`ctx.apply(s, "block", 0, 8, 3); return s`, "does not fit", interp.RuntimeError},
		{"ctx.reinsert(s, [-1]); return s", "-1 is not an element", interp.RuntimeError},
		{"ctx.make(s, -1); return s", "-1 is not a move", interp.RuntimeError},
		{"ctx.make(s, (6 << 60) + 3); return s", "is not a move", interp.RuntimeError},
		{"while len(s) > 0: ctx.apply(s, 'swap', 0, 1)\n\treturn s", "loops without end", interp.OutOfFuel},
	} {
		_, err := Try(Operator{Program: compiled(t, "\n\t"+c.body)}, inst, 1, 1e6)
		if failure, ok := errors.AsType[*interp.Error](err); !ok || failure.Status != c.status || failure.Line != 2 || !strings.Contains(failure.Message, c.want) {
			t.Errorf("%s: got %v, want %v on line 2 with %q", c.body, err, c.status, c.want)
		}
	}
}
