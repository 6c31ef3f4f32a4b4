package task_test

import (
	"strings"
	"testing"

	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/task"
)

// trial is a task that shows what it sees by printing.
type trial struct {
	params, seed string // of the marked function f
	solve        string // what solve does before it returns
	program      string
	want         string // the output, or else a part of the refusal or failure
}

const probe = `format 1
problem p:
    data w int n
    size n
    def evaluate(s):
        return w[s[0]]
task t for p:
    SECRET = [7]
    def helper():
        return w[0]
    @evolve
    def f(PARAMS):
        return SEED
    def solve():
        SOLVE
        return list(range(n))
`

func (c trial) document() string {
	return strings.NewReplacer("PARAMS", c.params, "SEED", c.seed, "SOLVE", strings.ReplaceAll(c.solve, "\n", "\n        ")).Replace(probe)
}

func open(t *testing.T, document, data string) (*task.Task, problem.Instance) {
	t.Helper()
	k, err := task.Parse(document)
	if err != nil {
		t.Fatalf("%v in\n%s", err, document)
	}
	inst, err := k.Own.Instance(data)
	if err != nil {
		t.Fatal(err)
	}
	return k, inst
}

func (c trial) run(t *testing.T) eval.Result {
	t.Helper()
	k, inst := open(t, c.document(), `{"w": [3, 1, 2]}`)
	return run(t, &task.Solve{Ref: k.Ref(), Source: c.program, Print: true, Fuel: 1e6}, inst)
}

func checkTrials(t *testing.T, trials map[string]trial) {
	t.Helper()
	for name, c := range trials {
		t.Run(name, func(t *testing.T) {
			got := c.run(t)
			if got.Status == eval.OK && (strings.TrimSpace(got.Output) != c.want || got.Cost != 3) || got.Status != eval.OK && !strings.Contains(got.Error, c.want) {
				t.Errorf("%s: cost %v, output %q, error %q; want %q", got.Status, got.Cost, got.Output, got.Error, c.want)
			}
		})
	}
}

func TestWhatAProgramWritesNeverReachesTheTask(t *testing.T) {
	const array = "a = w * 1\nf(a)\nprint(a.tolist())"
	checkTrials(t, map[string]trial{
		"the data":        {"a", "0", "f(w)\nprint(w.tolist())", "def g(a):\n a[:] = 0\n return 0", "[3, 1, 2]"},
		"an array":        {"a", "0", array, "def g(a):\n a.sort()\n return 0", "[3, 1, 2]"},
		"a view of it":    {"a", "0", array, "def g(a):\n v = a[::-1].reshape(1, -1).T\n v *= 0\n return 0", "[3, 1, 2]"},
		"a view as given": {"a", "0", "a = w * 1\nf(a[1:])\nprint(a.tolist())", "def g(a):\n a[0] = 9\n return 0", "[3, 1, 2]"},
		"an out":          {"a", "0", array, "def g(a):\n np.add(a, a, out=np.asarray(a))\n return 0", "[3, 1, 2]"},
		"a shuffle":       {"a", "0", array, "def g(a):\n for _ in range(9):\n  np.random.shuffle(a)\n a += 1\n return 0", "[3, 1, 2]"},
		"a closure":       {"a", "0", array, "def g(a):\n def spoil():\n  a[0] = 0\n  return 0\n return min([0], key=lambda _: spoil())", "[3, 1, 2]"},
		"a container":     {"a", "0", array, "def g(a):\n box = {0: [(a, 1)]}\n box[0][0][0][0] = 0\n return 0", "[3, 1, 2]"},
		"a join":          {"a", "0", array, "def g(a):\n b = a if a[0] > 0 else a.copy()\n b[0] = 0\n return 0", "[3, 1, 2]"},
		"a recursion":     {"a", "0", array, "def g(a):\n def r(b, k):\n  if k:\n   return r(b, k - 1)\n  b[0] = 0\n  return 0\n return r(a, 2)", "[3, 1, 2]"},
		"an inner list":   {"a", "0", "a = [[1], [2]]\nf(a)\nprint(a)", "def g(a):\n a[1].append(5)\n return 0", "[[1], [2]]"},
		"a tuple's item":  {"a", "0", "a = ([1], 2)\nf(a)\nprint(a)", "def g(a):\n a[0].clear()\n return 0", "([1], 2)"},
		"a dict's value":  {"a", "0", "a = {1: [2]}\nf(a)\nprint(a)", "def g(a):\n a[1][0] = 0\n a[5] = []\n return 0", "{1: [2]}"},
		"a set":           {"a", "0", "a = {1, 2}\nf(a)\nprint(a)", "def g(a):\n a.discard(1)\n return 0", "{1, 2}"},
		"a set as array":  {"a", "0", "a = {1, 2}\nf(a)\nprint(a)", "def g(a):\n a[0] = a.sum()\n return 0", "{1, 2}"},
		"a set as list":   {"a", "0", "a = {1, 2}\nf(a)\nprint(a)", "def g(a):\n a.append(0)\n return 0", "{1, 2}"},
		"an optional":     {"a", "0", "a = [1] if w[0] else None\nf(a)\nprint(a)", "def g(a):\n a.pop()\n return 0", "[1]"},
		"a list's type":   {"a", "0", "a = [[1]]\nf(a)\nprint(a)", "def g(a):\n a[0].append(0.5)\n return 0", "[[1]]"},
		"a kept argument": {"a", "0", "a = w * 1\nfor _ in w:\n    f(a)\nprint(a.tolist())", "kept = []\ndef g(a):\n for b in kept:\n  b[0] = 0\n kept.append(a)\n return 0", "[3, 1, 2]"},
		"a kept result":   {"", "np.zeros(1)", "a = f()\nf()\nprint(a.tolist())", "b = np.zeros(1)\ndef g():\n b[0] += 1\n return b", "[1.0]"},
		"a row twice":     {"", "[[0]]", "a = f()\na[0][0] = 5\nprint(a)", "def g():\n return [[0]] * 2", "[[5], [0]]"},
		"a record":        {"a", "0", "a = {'w': w * 1, 'k': 1.5}\nf(a)\nprint(a['w'].tolist())", "def g(a):\n a['w'][0] = 0\n return 0", "[3, 1, 2]"},
		"a kept row":      {"", "[[0]]", "a = f()\nf()\nprint(a)", "row = []\ndef g():\n row.append(1)\n return [row]", "[[1]]"},
		"a returned alias": {
			"a", "a * 1", "a = w * 1\nb = f(a)\nb[0] = 0\nprint(a.tolist(), b.tolist())", "def g(a):\n return a[:]", "[3, 1, 2] [0, 1, 2]",
		},
		"a result that follows its argument": {"a", "a * 1", "a = w * 1\nb = f(a)\na[0] = 0\nprint(b.tolist())", "def g(a):\n return a", "[3, 1, 2]"},
	})
}

func TestAProgramSeesOnlyItsArguments(t *testing.T) {
	const twice = "a = np.zeros(1, dtype=int)\nfor k in range(2):\n    f(a if k == 0 else a * 0)\n    a[0] = w[0]"
	checkTrials(t, map[string]trial{
		"a field":           {"", "0", "f()", "def g():\n return w[0]", "w belongs to the task"},
		"a length":          {"", "0", "f()", "def g():\n return n", "n belongs to the task"},
		"a helper":          {"", "0", "f()", "def g():\n return helper()", "helper is not defined"},
		"the judge":         {"", "0", "f()", "def g():\n return evaluate([0])", "evaluate is not defined"},
		"a variable":        {"", "0", "f()", "def g():\n global SECRET\n return SECRET[0]", "SECRET is used before it is assigned"},
		"a local of solve":  {"", "0", "hidden = 1\nf()", "def g():\n nonlocal hidden\n return hidden", "hidden is not defined"},
		"a native":          {"", "0", "f()", "def g():\n return native.argmax([1.0])", "native is not defined"},
		"invalid":           {"", "0", "f()", "def g():\n invalid('no')", "invalid is not defined"},
		"shared names":      {"", "0", "f()\nprint(helper(), SECRET, n)", "w = [0]\nSECRET = n = 0\ndef helper(): return 0\ndef evaluate(s): return 0\ndef solve(): return [1]\n@heuristic(t)\ndef g(): return 0", "3 [7] 3"},
		"a builtin's name":  {"", "0", "f()\nprint(len(w))", "len = 0\ndef g(): return 0", "3"},
		"a top-level exit":  {"", "0", "f()", "if True:\n return [1, 0, 2]\ndef g(): return 0", "return can only stand in a function"},
		"a function":        {"", "0", "f()", "def g():\n return lambda: 0", "cannot pass between a task and a program"},
		"a later write":     {"a", "0", twice, "first = None\ndef g(a):\n global first\n if first is None:\n  first = a\n print(first[0])\n return 0", "0\n0"},
		"the same by view":  {"a", "0", twice, "kept = []\ndef g(a):\n kept.append(a[:])\n print(kept[0][0])\n return 0", "0\n0"},
		"its result's fate": {"", "[0]", "for _ in range(2):\n    f()[0] = w[0]", "b = [0]\ndef g():\n print(b)\n return b", "[0]\n[0]"},
		"a factory":         {"a", "0", "import collections\na = collections.defaultdict(helper)\na[1] = 1\nf(a)", "def g(a):\n return a[5]", "5"},
	})
}

func TestTheRandomStreamsAreApart(t *testing.T) {
	c := trial{"", "0", "f()\nprint(np.random.rand(), random.random())\nf()", "", ""}
	own := c.run(t).Output
	c.program = "np.random.seed(1)\ndef g():\n random.seed(2)\n return np.random.rand(5)[0] > random.random()"
	if got := c.run(t).Output; got != own || own == "" {
		t.Errorf("the task draws %q, and %q beside a program that draws", own, got)
	}
	c.solve, c.program = "f()", "def g():\n print(np.random.rand(), random.random())\n return 0"
	theirs := c.run(t).Output
	c.solve = "np.random.seed(5)\nrandom.random()\nf()"
	if got := c.run(t).Output; got != theirs || theirs == own {
		t.Errorf("the program draws %q, and %q in a task that draws; the task draws %q", theirs, got, own)
	}
}

func TestAProgramKeepsStateThroughOneSolve(t *testing.T) {
	const thrice = "print([f() for _ in w])"
	checkTrials(t, map[string]trial{
		"a global":         {"", "0", thrice, "k = 0\ndef g():\n global k\n k += 2\n return k", "[2, 4, 6]"},
		"one made late":    {"", "0", thrice, "def start():\n global k\n k = [0]\nstart()\ndef g():\n k.append(1)\n return len(k)", "[2, 3, 4]"},
		"a default":        {"", "0", thrice, "def g(seen=[]):\n seen.append(0)\n return len(seen)", "[1, 2, 3]"},
		"an attribute":     {"", "0", thrice, "def g():\n g.k *= 2\n return g.k\ng.k = 1", "[2, 4, 8]"},
		"hasattr":          {"", "0", thrice, "def g():\n if not hasattr(g, 'seen'):\n  g.seen = []\n g.seen.append(1)\n return len(g.seen)", "[1, 2, 3]"},
		"one draw":         {"", "0", "print(len({f() for _ in w}))", "W = np.random.randint(0, 1 << 40)\ndef g(): return W", "1"},
		"a statement":      {"", "0", "print(f())", "W = np.ones((2, 2), dtype=int)\nnp.fill_diagonal(W, 0)\ndef g(): return W.sum()", "2"},
		"one top level":    {"", "0", thrice, "print('top')\ndef g(): return 0", "top\n[0, 0, 0]"},
		"a demonstration":  {"", "0", "print(f())", "import time\ndef g(): return 1\nprint(time.time(), g())", "1"},
		"the task's state": {"", "0", "global SECRET\nSECRET = [f()]\nprint(SECRET)", "def g(): return 4", "[4]"},
		"a missing draw":   {"", "0", "print(f())", "def g():\n return g.k\ndef h():\n g.k = 1\n@heuristic(t)\ndef e(): return g()", "g.k is used before it is assigned"},
	})
}

func TestParametersAndResults(t *testing.T) {
	const call = "print(f(1, 2, c=3, d=print('d') or 4))"
	const params = "a, b, *, c, d"
	checkTrials(t, map[string]trial{
		"by position":          {params, "0", call, "def g(b, a): return 10 * b + a", "12"},
		"fewer, by name":       {params, "0", call, "def g(b): return b", "2"},
		"after the star":       {params, "0", call, "def g(x, y, d, *, c, e=5): return 100 * d + 10 * c + e", "d\n435"},
		"one too many":         {params, "0", call, "def g(x, y, z): return 0", "nothing for the parameter z"},
		"the task's default":   {"a, b=n", "b", "print(f(1))", "def g(x, y): return y", "3"},
		"as a key":             {"a", "a", "print(max(w, key=f))", "def g(x): return -x", "1"},
		"in a recursion":       {"a", "a", "def r(k):\n    return f(k) + r(k - 1) if k else 0\nprint(r(3))", "def g(x): return x * x", "14"},
		"itself recursive":     {"a", "a", "print(f(4))", "def g(x): return x * g(x - 1) if x else 1", "24"},
		"a helper after it":    {"", "0", "print(f())", "def f(): return 1\ndef unused(): return 2", "1"},
		"floats for ints":      {"a", "a", "print(f(w).tolist())", "def g(a): return a / 2", "[1.5, 0.5, 1.0]"},
		"a list for an array":  {"a", "a", "print((2 * f(w)).tolist())", "def g(a): return [1, 2]", "[2, 4]"},
		"an array for a list":  {"a", "[0]", "print(f(w) + [0])", "def g(a): return a", "[3, 1, 2, 0]"},
		"a tuple":              {"a", "(0, [0])", "x, y = f((1, 2.5))\nprint(x, y)", "def g(a): return a[1], np.array([a[0]])", "2.5 [1]"},
		"None, if it is taken": {"a", "0", "print([f(x) is None for x in w])", "def g(a):\n if a > 1:\n  return a", "[False, True, False]"},
		"a number for scores":  {"a", "a", "f(w)[0]", "def g(a): return 1.0", "the function returns float, but f needs a 1-D int array"},
		"a float for an index": {"", "0", "w[f()]", "def g(): return 0.5", "the function returns a float, which its task cannot use"},
	})
}

func TestWhoseFault(t *testing.T) {
	for name, c := range map[string]struct {
		trial
		status eval.Status
		line   int
		inTask bool
	}{
		"its own line":       {trial{"", "0", "f()", "def g():\n return [1][3]", ""}, eval.RuntimeError, 2, false},
		"its top level":      {trial{"", "0", "f()", "x = [1][3]\ndef g(): return 0", ""}, eval.RuntimeError, 1, false},
		"its fuel":           {trial{"", "0", "f()", "def g():\n while True:\n  pass\n return 0", ""}, eval.OutOfFuel, 2, false},
		"an index":           {trial{"", "0", "print(w[f()])", "def g(): return 7", ""}, eval.InvalidResult, 15, true},
		"the task's assert":  {trial{"", "0", "assert f() < 5", "def g(): return 7", ""}, eval.InvalidResult, 15, true},
		"invalid":            {trial{"", "0", "if f() > 5:\n    invalid('too large')", "def g():\n pass\n return 7", ""}, eval.InvalidResult, 3, false},
		"no solution":        {trial{"", "0", "if f():\n    return [0, 0, 1]", "def g(): return 7", ""}, eval.InvalidResult, 16, true},
		"the task's own":     {trial{"", "0", "f()\nprint(w[n])", "def g(): return 7", ""}, eval.TaskError, 16, true},
		"the same, by seeds": {trial{"", "0", "f()\nprint(w[n])", "", ""}, eval.TaskError, 16, true},
		"in an argument":     {trial{"a", "-a", "print(f(w[w] * 2).sum())", "def g(a): return a + 1", ""}, eval.TaskError, 15, true},
		"in its result":      {trial{"a", "a", "print(f(w * 2).sum())", "def g(a):\n return a[a] + 1", ""}, eval.RuntimeError, 2, false},
		"never a solution":   {trial{"", "0", "if f() >= 0:\n    return [0]", "def g(): return 7", ""}, eval.TaskError, 16, true},
		"the seed's":         {trial{"", "[1][3]", "f()", "", ""}, eval.RuntimeError, 13, true},
	} {
		if got := c.run(t); got.Status != c.status || got.Line != c.line || got.InTask != c.inTask {
			t.Errorf("%s: %s on line %d, in the task: %v: %s", name, got.Status, got.Line, got.InTask, got.Error)
		}
	}
}

func TestAFaultOfTheJudgeIsTheTasks(t *testing.T) {
	c := trial{"", "0", "f()", "def g(): return 1", ""}
	k, inst := open(t, strings.Replace(c.document(), "w[s[0]]", "w[s[0] + 3]", 1), `{"w": [3, 1, 2]}`)
	if got := run(t, &task.Solve{Ref: k.Ref(), Source: c.program}, inst); got.Status != eval.TaskError || got.Line != 6 || !got.InTask {
		t.Errorf("%+v", got)
	}
}

func TestTheTasksWorkIsNotTheProgramsFuel(t *testing.T) {
	c := trial{"a", "0", "print(sum(k % 7 for k in range(3_000_000 * n)) + f(np.zeros(1_000_000)))", "def g(a): return len(a)", ""}
	if got := c.run(t); got.Status != eval.OK || got.Fuel > 100 {
		t.Errorf("%s with %d units of fuel, where a lent array costs none: %s", got.Status, got.Fuel, got.Error)
	}
}

func TestAProgramThatKeepsItsTaskBusyFailsAlone(t *testing.T) {
	k, inst := open(t, trial{"", "0", "while f():\n    pass", "", ""}.document(), `{"w": [3, 1, 2]}`)
	got := run(t, &task.Solve{Ref: k.Ref(), Source: "def g(): return 1", TaskFuel: 1e5}, inst)
	if got.Status != eval.OutOfFuel || !got.InTask || !strings.Contains(got.Error, "solve is out of fuel") {
		t.Errorf("%+v", got)
	}
}
