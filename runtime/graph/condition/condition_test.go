package condition

import (
	"fmt"
	"strings"
	"testing"

	"github.com/expr-lang/expr"
	"pgregory.net/rapid"
)

func number(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"size", "gap", "patience", "3", "0.5"}).Draw(t, "leaf")
	}
	form := rapid.SampledFrom([]string{"(%s + %s)", "%s - %s", "%s * %s", "(%s + %s) / 4", "min(%s, %s)", "max(%s, 1, %s)", "abs(%s - %s)", "-(%s) * %s"})
	return fmt.Sprintf(form.Draw(t, "form"), number(t, depth-1), number(t, depth-1))
}

func TestAgreesWithExpr(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		compare := func() string {
			return number(t, 2) + rapid.SampledFrom([]string{" < ", " <= ", " > ", " >= ", " == ", " != "}).Draw(t, "op") + number(t, 1)
		}
		text := fmt.Sprintf(rapid.SampledFrom([]string{"%s and %s", "%s || %s", "not (%s) or %s"}).Draw(t, "logic"), compare(), compare())
		draw := func() float64 { return float64(rapid.IntRange(-4, 4).Draw(t, "value")) / 2 }
		state := State{Size: draw(), Gap: draw(), Thresholds: []float64{draw()}}
		c, err := Compile(text, []string{"patience"})
		if err != nil {
			t.Fatal(err)
		}
		want, err := expr.Eval(text, map[string]any{"size": state.Size, "gap": state.Gap, "patience": state.Thresholds[0]})
		if got := c.Holds(&state); err != nil || got != want {
			t.Fatalf("%s = %v; expr gives %v, %v", text, got, want, err)
		}
	})
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"stagnaton > 3":                  "the names are budget_left",
		"size + 1":                       "true or false",
		"size in 1..1000000000":          "not allowed",
		"all(1..9, # > 0)":               "",
		"let x = 1; x > 0":               "not allowed",
		"$env.size > 0":                  "not allowed",
		"'a' == 'a'":                     "not allowed",
		"size ** 2 > 1":                  "not allowed",
		"min() > 1":                      "argument",
		"":                               "",
		strings.Repeat("(", 5000) + "1 ": "longer than",
	} {
		if _, err := Compile(text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: got %v, want an error with %q", text, err, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("stagnation >= 3 and 0 < gap < min(0.1, size / 2)")
	f.Fuzz(func(_ *testing.T, text string) {
		if c, err := Compile(text, nil); err == nil {
			c.Holds(&State{})
		}
	})
}
