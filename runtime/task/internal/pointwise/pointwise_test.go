package pointwise_test

import (
	"strings"
	"testing"

	"geak/lang/syntax"
	"geak/runtime/task/internal/pointwise"
)

func holds(t *testing.T, body string, canSpread bool) bool {
	t.Helper()
	file, err := syntax.Parse("def f(x, v, other, k=2.0):\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n")
	if err != nil {
		t.Fatalf("%s: %v", body, err)
	}
	args := []pointwise.Arg{pointwise.Number, pointwise.Vector, pointwise.Other, pointwise.Default}
	_, proved := pointwise.Prove(file.Body, file.Body[0], args, canSpread)
	return proved
}

func TestProved(t *testing.T) {
	for _, body := range []string{
		"return x - k * v",
		"pass",
		"return np.where(v > x, np.exp(-v / v.max()), -np.inf) + v[0]",
		"s = np.zeros(len(v))\nif np.sum(v > x) > 0:\n    s[v > x] = 1 / v[v > x]\nelse:\n    s[:] = -1\nreturn s",
		"at = np.where(v > x)[0]\ns = np.zeros_like(v)\ns[at[v[at] < 9]] += 1\nreturn s",
		"s = np.zeros(v.shape)\nfor i, r in enumerate(v):\n    if r < x:\n        continue\n    t = r - x\n    s[i] += t / max(v)\nreturn s",
		"s = []\nfor r in v:\n    if r > x:\n        s.append(r)\n    else:\n        s.append(0)\nreturn s",
		"def g(r):\n    return r - x if r > x else 0\nreturn np.array([g(r) for r in v])",
		"b = 0.0\nif x > 3:\n    b = v * 2\nreturn v + b",
	} {
		if !holds(t, body, false) {
			t.Errorf("not proved:\n%s", body)
		}
	}
}

func TestSumsAndLengthsNeedThePlaces(t *testing.T) {
	for _, body := range []string{
		"return v - v.mean()",
		"return v / len(v)",
		"return v * np.sum(v > x)",
		"return v if len(v) > 1 else -v",
		"m = v > x\nw = v[m]\nreturn v * np.std(w[w < 9])",
	} {
		if holds(t, body, false) || !holds(t, body, true) {
			t.Errorf("wrongly judged:\n%s", body)
		}
	}
}

// Repeats, places or a history change what each of these gives, or whether it fails.
func TestNotProved(t *testing.T) {
	for _, body := range []string{
		"m = v > x\nw = v[m]\nm = None\nx += 1\nreturn v * w.sum()",
		"def g(a):\n    return a.sum()\nreturn v / g(v)",
		"return v - np.average(v, weights=v)",
		"_places = 1\nreturn v - v.mean()",
		"return v + np.arange(len(v))",
		"return v + np.random.rand(len(v))",
		"return v * random.random()",
		"return v + other",
		"return v + v[1]",
		"return v + v[-1]",
		"return v[v > x]",
		"return v[::-1]",
		"return v @ v",
		"return v[v]",
		"v[1:] -= v[:-1]\nreturn v",
		"v[0] = 0\nreturn v",
		"v[0] -= 1\nreturn v",
		"v[np.argmax(v)] = 0\nreturn v",
		"v[v > x] = v[v > 3]\nreturn v",
		"m = v > x\nw = v[m]\nalias = np.asarray(m)\nalias[v > 9] = False\nv[m] = w\nreturn v",
		"m = v > x\nw = v[m]\nx += 1\nv[v > x] = w\nreturn v",
		"m = v > x\nw = v[m]\nnp.logical_not(m, m)\nv[m] = w\nreturn v",
		"t = 0\nfor i in range(len(v)):\n    t += 1\n    v[i] = t\nreturn v",
		"for i in range(len(v)):\n    v[i] = i\nreturn v",
		"for i in range(len(v)):\n    v[i] = v.max() + 1\nreturn v",
		"for i in range(len(v)):\n    v[i] += v[0]\nreturn v",
		"for r in v:\n    v[v > r] -= 1\nreturn v",
		"for r in v:\n    pass\nreturn v - r",
		"for i, r in enumerate(v):\n    if r > x:\n        v[i] = 0\n        break\nreturn v",
		"s = []\nfor r in v:\n    if r > x:\n        s.append(r)\nreturn s",
		"s = []\nfor r in v:\n    s.append(r) if r > x else None\nreturn s",
		"s = []\nfor r in v:\n    s.append(r)\n    s.append(r)\nreturn s",
		"return [r for r in v if r > x]",
		"def max(a):\n    return a.sum()\nreturn v / max(v)",
		"def g(a):\n    return g(a)\nreturn g(v)",
		"global calls\ncalls += 1\nreturn v * calls",
		"print(v)\nreturn v",
	} {
		if holds(t, body, true) {
			t.Errorf("proved:\n%s", body)
		}
	}
}
