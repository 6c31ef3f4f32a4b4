package task_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"geak/lang/diag"
	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/task"
)

const sound = `format 1
problem p:
    data w int n
    data k int
    solution labels n of k
    def generate(size):
        return np.arange(size), 2
    def evaluate(s):
        return w[s == 0].sum()
task t for p:
    train "p:5"
    @evolve(scores)
    def f(x):
        return x % 2
    def solve():
        return [int(f(x) > 0) for x in w]
`

// admit does what geak check does.
func admit(t *testing.T, document string) error {
	k, err := task.Parse(document)
	if err != nil {
		return err
	}
	inst, err := k.Sample(nil)
	if err == nil {
		_, err = k.Try(t.Context(), pool, nil, 1, inst)
	}
	return err
}

func TestBadTasksAreRefusedWithTheirLine(t *testing.T) {
	for _, text := range []string{sound, "\uFEFF" + strings.ReplaceAll(sound, "\n", "\r\n")} {
		if err := admit(t, text); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		old, new string
		line     int
		want     string
	}{
		{"x % 2", "[1, 2][x]", 14, "fails with its own seed"},
		{"x % 2", "x % k", 14, "k belongs to the task"},
		{"return x % 2", "pass", 13, "returns nothing"},
		{"x % 2", "{x: 1}", 16, "dict"},
		{"return [int", "[int", 16, "solve returns no solution: it returns None"},
		{"[int(f(x) > 0) for x in w]", "f(1)", 16, "a solution is an int array of n values in range(k)"},
		{`"p:5"`, `"t:5x2"`, 11, "write p:5x2"},
		{"    @evolve(scores)\n    def f(x):\n        return x % 2", "    most = w.max()\n    @evolve(scores)\n    def f(x):\n        return x % most", 15, "pass it as one"},
		{"for x in w]", "for x in w[1:]]", 16, "s has the shape (4), not (5)"},
		{"int(f(x) > 0)", "int(2 * f(x))", 16, "s[1] is 2: it must lie from 0 to 1"},
		{"int(f(x) > 0)", "0", 13, "solve never calls f"},
		{"int(f(x) > 0)", "[0, 1][f(x)]", 16, "write @evolve alone"},
		{"f(x) > 0", "f(evaluate) > 0", 16, "cannot pass between"},
		{"def solve()", "def solve(n)", 15, "takes no parameters"},
		{"def solve", "def run", 10, "has no solve"},
		{"    @evolve(scores)\n", "", 10, "no function to evolve"},
		{"(scores)", "(score)", 12, "no such option"},
		{"(scores)", "(choose=y)", 12, "must name a parameter"},
		{"for p:", "for q:", 10, "the document's problem is p"},
		{`"p:5"`, `"p:five"`, 11, "SIZExCOUNT"},
		{`train "p:5"`, `setting k int 1`, 11, "k is taken"},
		{`train "p:5"`, `fuel 0`, 11, "the fuel must be"},
		{`train`, `trian`, 11, "did you mean train"},
		{"np.arange(size), 2", "np.arange(size)", 7, "generate needs a tuple[1-D int array, int]"},
		{"np.arange(size), 2", "np.ones(size), 2", 7, "generate needs"},
		{"np.arange(size), 2", "np.arange(size), 0", 7, "contradicts the data lines: k is 0"},
		{"data k int", "data n int\n    data k int", 8, "generate needs"},
		{"data w int n", "data w int n by 2", 7, "generate needs"},
		{"np.arange(size), 2", "np.arange(size), [2][size]", 7, "out of range"},
		{"    def generate(size):\n        return np.arange(size), 2\n", "", 9, "has no generate"},
		{"w[s == 0].sum()", "w[s == 0].mean() / 0", 9, "return a finite number"},
		{"    def evaluate", "    def valid(s):\n        return False\n    def evaluate", 17, "does not find the solution valid (line 9)"},
		{"labels n of k", "labels n of m", 5, "neither a length nor an int field"},
		{"labels n of k", "labels n", 5, "expected `of`"},
	} {
		faults, _ := errors.AsType[diag.List](admit(t, strings.Replace(sound, c.old, c.new, 1)))
		if len(faults) == 0 || faults[0].Pos.Line != c.line || !strings.Contains(faults.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q on line %d", c.new, faults, c.want, c.line)
		}
	}
}

func TestSolutionsHaveTheirFormInJSON(t *testing.T) {
	for _, c := range []struct{ form, solution, evaluate, json, wrong string }{
		{"subset n", "[w[0] > 1, False, True]", "w[s].sum()", "[true,false,true]", "[0,2,1]"},
		{"subset n", "np.array([1.0, 0, 1])", "w[s].sum()", "[true,false,true]", "[true]"},
		{"labels n of 4", "np.array([3, 0, 2])", "s.sum()", "[3,0,2]", "[4,0,2]"},
		{"lists n of k", "[[2, 0, 1], []]", "len(s) + len(s[0])", "[[2,0,1],[]]", "[[2,0],[0]]"},
		{"lists n of k", "[np.arange(2), np.arange(2, 3)]", "len(s + s) + len(s[1])", "[[0,1],[2]]", "[[0,1,2]]"},
		{"float k by 2", "[[1, 2], [0.5, 1.5]]", "s.sum()", "[[1,2],[0.5,1.5]]", "[[1,2],[3]]"},
		{"float k", "[2, 3]", "s.sum()", "[2,3]", `"text"`},
		{"int 1 by k", "np.array([[-1, 6]])", "s.sum()", "[[-1,6]]", "[[1.5,1]]"},
		{"int 1 by 1 by k", "np.array([[[-1, 6]]])", "s.sum()", "[[[-1,6]]]", "[[-1,6]]"},
	} {
		k, inst := open(t, "format 1\nproblem p:\n  data w int n\n  data k int\n  solution "+c.form+"\n  def evaluate(s): return "+c.evaluate+
			"\ntask t for p:\n  @evolve\n  def f(): return 0\n  def solve():\n    f()\n    return "+c.solution+"\n", `{"w": [3, 1, 2], "k": 2}`)
		got := run(t, &task.Solve{Ref: k.Ref()}, inst)
		text, _ := json.Marshal(got.Solution)
		var back, wrong problem.Solution
		if err := errors.Join(json.Unmarshal(text, &back), json.Unmarshal([]byte(c.wrong), &wrong)); err != nil {
			t.Fatal(err)
		}
		if cost, err := inst.Cost(back); string(text) != c.json || got.Cost != 5 || cost != 5 || err != nil {
			t.Errorf("%s: %s costs %v, and %v once read back; %s %v", c.form, text, got.Cost, cost, got.Error, err)
		}
		if _, err := inst.Cost(wrong); err == nil || errors.As(err, new(*problem.JudgeError)) {
			t.Errorf("%s: %s gives %v", c.form, c.wrong, err)
		}
	}
}

func TestAProgramMayReplaceSomeOfSeveralFunctions(t *testing.T) {
	k, inst := open(t, `format 1
problem p:
    data w int n
    size n
    def evaluate(s): return 0
task t for p:
    from math import floor
    HALF = 0.5
    def halved(x): return floor(HALF * x)
    @evolve
    def first(x): return [0, 0, 0, 0, halved(x)][x]
    @evolve
    def second(): return 4
    def solve():
        print(first(second()))
        return range(n)
`, `{"w": [1]}`)
	for program, want := range map[string]string{
		"": "2\n", k.Seed(): "2\n", "def first(x): return x": "4\n", "def halved(x): return 9\ndef second(): return 3 + 1": "2\n",
		"def third(): return 0": "write a def named first or second", "def second(): return 9": "index 9 is out of range",
	} {
		if got := run(t, &task.Solve{Ref: k.Ref(), Source: program, Print: true}, inst); !strings.Contains(got.Output+got.Error, want) || got.Status == eval.TaskError {
			t.Errorf("%q: %+v", program, got)
		}
	}
}

func TestSeedsTakeAlongWhatIsTheirsAlone(t *testing.T) {
	for _, c := range []struct{ top, seed, solve, want string }{
		{"A = [1, 2]\nB = np.log(A[0])", "return A[1] + B", "", "2.0 2.0"},
		{"A = math.sqrt(4) * 2\nB = (A, float('inf'))", "return B[0]", "print(A, B[0])", "4.0 4.0"},
		{"seen = {}", "seen[len(seen)] = 0; return len(seen)", "", "1 2"},
		{"calls = 0\ndef count():\n  global calls\n  calls += 1", "count(); return calls", "", "1 2"},
		{"A = [1]", "return A[0]", "A[0] = 2", "A belongs to the task"},
		{"A = [1]\nB = A", "return B[0]", "A[0] = 2", "B belongs to the task"},
		{"A = [1]\nA.append(2)", "return A[-1]", "", "A belongs to the task"},
		{"A = 1\nA += 1", "return A", "", "A belongs to the task"},
		{"A = 1", "return A", "global A; A = 2", "A belongs to the task"},
		{"def most(): return w.max()\nA = most()", "return A", "", "A belongs to the task"},
	} {
		document := "format 1\n" + c.top + "\nproblem p:\n  data w int n\n  size n\n  def evaluate(s): return 0\ntask t for p:\n  @evolve\n  def f():\n    " +
			c.seed + "\n  def solve():\n    " + c.solve + "\n    print(f(), f())\n    return range(n)\n"
		if _, err := task.Parse(document); err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q: %v", c.top, err)
			}
			continue
		}
		k, inst := open(t, document, `{"w": [1]}`)
		for _, source := range []string{"", k.Seed()} {
			if got := run(t, &task.Solve{Ref: k.Ref(), Source: source, Print: true}, inst); !strings.HasSuffix(got.Output, c.want+"\n") {
				t.Errorf("%q as %q: %+v", c.top, source, got)
			}
		}
	}
}

func TestAResultUnlikeTheSeedsPassesWhereTheTaskCanUseIt(t *testing.T) {
	k, inst := open(t, strings.Replace(sound, "[int(f(x) > 0) for x in w]", "w == max(w, key=f)", 1), `{"w": [3, 1, 2], "k": 2}`)
	if got := run(t, &task.Solve{Ref: k.Ref(), Source: "def g(x): return x % 2, -x"}, inst); got.Cost != 5 {
		t.Errorf("a tuple as the key: %+v", got)
	}
	if got := run(t, &task.Solve{Ref: k.Ref(), Source: "def g(x): return None"}, inst); got.Status == eval.OK {
		t.Errorf("None as the key: %+v", got)
	}
	k, inst = open(t, sound, `{"w": [3, 1, 2], "k": 2}`)
	if got := run(t, &task.Solve{Ref: k.Ref(), Source: "def g(x): return {x: 1}"}, inst); !strings.Contains(got.Error, "f needs a float") {
		t.Errorf("a dict to compare with 0: %+v", got)
	}
}

func TestAFunctionMayChooseOrScore(t *testing.T) {
	k, inst := open(t, strings.NewReplacer("(scores)", "(scores, choose_index=x)", "x % 2", "0", "[int(f(x) > 0) for x in w]", "np.arange(n) == f(w)").Replace(sound), `{"w": [3, 1, 2], "k": 2}`)
	for program, want := range map[string]float64{"def g(x): return 2": 4, "def g(x): return -x": 5, "def g(x):\n if x[0] < 0: return 2\n return list(x)": 3} {
		if got := run(t, &task.Solve{Ref: k.Ref(), Source: program}, inst); got.Cost != want {
			t.Errorf("%q: %+v", program, got)
		}
	}
}

func TestMutatorsFollowTheDataLines(t *testing.T) {
	_, base := open(t, sound, `{"w": [3, 1, 2], "k": 2}`)
	for statement, want := range map[string]string{
		"return w[::-1], k + 1": `{"k":3,"w":[2,1,3]}`, "return 2.0 * w": `{"k":2,"w":[6,2,4]}`,
		"return w / 2, k": "w[0] is 1.5: it must be a whole number", "return w[1:], k": "w has the shape (2), not (3)",
		"return w, 0": "k is 0", "return w * np.nan": "w[0] is NaN",
	} {
		result := run(t, &task.Mutate{Source: "def m(w, k):\n  " + statement}, base)
		got := result.Error
		if mutant, _ := eval.DetailOf[task.Mutant](result); result.Status == eval.OK {
			inst, err := mutant.Instance("m", base)
			if err != nil {
				t.Fatal(err)
			}
			got = string(inst.AppendContent(nil))
		} else if result.Status != eval.InvalidResult || result.Line != 2 {
			t.Errorf("%s: %+v", statement, result)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, not %s", statement, got, want)
		}
	}
}

func TestHeldOutInstancesHaveAnotherSeed(t *testing.T) {
	k, _ := open(t, sound, `{"w": [1], "k": 1}`)
	for want, got := range map[string][]string{
		"p:5@1000": k.HeldOut("", []string{"files"}, 1), "p:9x2@1000": k.HeldOut("", []string{"p:9x2@4", "files"}, 1),
		"p:9@1001": k.HeldOut("", []string{"p:9"}, 1000), "p:8@1001": k.HeldOut("", []string{"p:8@1000"}, 1),
	} {
		if !reflect.DeepEqual(got, []string{want}) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestStandardTasksAndTemplatesAreSound(t *testing.T) {
	for _, name := range task.Names() {
		if k, err := task.Named(name); err != nil || k.Name != name || k.Doc == "" {
			t.Errorf("%s: %v", name, err)
		}
	}
	template, _ := os.ReadFile(filepath.FromSlash("../../cmd/geak/templates/task.gk"))
	if err := admit(t, string(template)); err != nil {
		t.Error(err)
	}
}
