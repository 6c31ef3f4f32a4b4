package spec

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"geak/compile"
	"geak/interp"
	"geak/interp/rng"
)

var loops = flag.Int("loops", 200, "how many programs TestLoopsOverElementsAgreeOnAllEngines writes")

// Machine code does such loops four iterations at a time, and makes their views in place. These overlap their
// operands, and overflow, leave or go out of range at any iteration.
func TestLoopsOverElementsAgreeOnAllEngines(t *testing.T) {
	m, values := interp.NewMachine(), 0
	for seed := range *loops {
		text := elementLoop(rng.New(uint64(seed)))
		mark, got, _ := outcome(m, text, compile.Options{})
		plainMark, want, _ := outcome(m, text, compile.Options{Unoptimised: true})
		if mark != plainMark || mark == "->" && got != want || mark != "->" && mark != "error:" {
			t.Fatalf("seed %d gives %s %s\nand without the optimiser %s %s\n%s", seed, mark, got, plainMark, want, text)
		}
		if mark == "->" {
			values++
		}
	}
	if values < *loops/2 {
		t.Errorf("only %d of %d programs ran to their end", values, *loops)
	}
}

func elementLoop(s rng.Stream) string {
	pick := func(options ...string) string { return options[s.IntN(len(options))] }
	ints, index := s.IntN(2) == 0, pick("i", "i", "i", "70 - i")
	element := func() string {
		at := pick(index, index, index, index, index, index, index, "i", "72 - i") + pick("", "", "", " - 1", " + 1", " + 3", " - 4", " + k", " - k")
		return fmt.Sprintf(pick("a[%s]", "a[%s]", "b[%s]", "b[%s]", "m[k, %s]", "m[k - 1][%s]", "cube[1, k // 2, %s]", "xs[%s]"), at)
	}
	var expr func(depth int) string
	test := func(depth int) string {
		return expr(depth) + pick(" < ", " <= ", " == ", " != ", " > ") + expr(depth)
	}
	expr = func(depth int) string {
		if depth == 0 {
			return pick(element(), element(), element(), element(), "c", "3", "(i + k)")
		}
		x, y := expr(depth-1), expr(s.IntN(depth))
		form := pick("(%s + %s)", "(%s - %s)", "min(%s, %s)", "max(%s, %s)", "(abs(%s) - -%s)", "(%s if c < 4 else %s)", "(%s + (c < %s))")
		if s.IntN(3) == 0 && ints {
			form = pick("(%s & %s)", "(%s ^ %s)", "(%s | %s)")
		} else if s.IntN(3) == 0 && !ints {
			form = pick("(%s * %s + c)", "(%s / %s)", "(math.sqrt(%s) + %s)", "np.fmin(%s, %s)")
		}
		return fmt.Sprintf(form, x, y)
	}
	var body []string
	for range 1 + s.IntN(2) {
		store := element() + " = " + expr(s.IntN(3))
		if s.IntN(3) == 0 {
			x := expr(s.IntN(2))
			store = pick("total += "+x, "total = max(total, "+x+")", "total = min("+x+", total)", "total += int("+test(0)+")", "total = np.maximum(total, "+x+")", "total = "+x+" - total")
		}
		body = append(body, pick(store, store, store, "if "+test(0)+": "+store+"\n      else: "+element()+" = c",
			"x = c\n      if "+test(0)+pick(" and ", " or ")+test(0)+": x = "+expr(1)+"\n      "+element()+" = x",
			"for j in range(-1, 2): total += a["+index+" + j]", "if "+test(0)+": "+store, "if "+test(0)+": continue\n      "+store,
			"if "+element()+" == 11: break\n      "+pick("", "last = "+element()+"\n      ")+store, "if "+test(0)+": last = "+element()+"\n      "+store,
			"if maybe is not None: "+element()+" = maybe[i]", "a[i] = int(either[i])"))
	}
	bound := func() string {
		return pick("", "", "k", "-k", "k + 70", "k - 3", "200", "-200", "None if k == 2 else 4")
	}
	odd := pick("0.0", "0.0", "math.nan", "-0.0", "math.inf")
	if ints {
		odd = pick("0", "0", "0", "9223372036854775800", "-9223372036854775807")
	}
	return fmt.Sprintf(`def main():
  m = np.arange(480).reshape(6, 80) * 37 %% 23 + %s
  m[%d, %d] = %s
  a, b, xs, c, seen = %s, %s, m[1].tolist(), m[0, 1], []
  last, total, cube = c, c, m.reshape(2, 3, 80)
  for k in range(6):
    maybe, either = None if k %% 2 else b, np.arange(80) if k %% 3 else np.ones(80)
    for i in range(%s):
      %s
    a, b = b, a
    seen.append((a[%s:%s].sum(), m[k - 3, %s:%s].sum(), m[k:, k - 2].max(), m[-k][1:].size, min(xs[k:k + 9]), max(xs[k:19])))
  weights = np.arange(80) * 0.37 + 1
  print(np.nan_to_num(m * 1.0, nan=7, posinf=8, neginf=9) @ weights, np.nansum(a * weights), np.nansum(b * weights), np.nansum(xs * weights), last, total)
  print(seen)
`, map[bool]string{true: "1", false: "0.5"}[ints], s.IntN(6), s.IntN(80), odd,
		pick("m[2].copy()", "m[2]"), pick("m[3].copy()", "m[2]", "m.ravel()[161:241]", "m.ravel()[165:245]", "m[4, ::-1]"),
		pick("5, 64", "5, 66", "6, 20", "65, 4, -1", "0, 65", "9, 71", "5, 75 + k"), strings.Join(body, "\n      "),
		bound(), bound(), bound(), bound())
}
