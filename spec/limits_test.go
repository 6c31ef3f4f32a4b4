package spec

import (
	"fmt"
	"strings"
	"testing"

	"geak/compile"
	"geak/interp"
)

func numbered(count int, line string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, line, i, i+1)
	}
	return text.String()
}

// Each of these is short enough to parse, and would take the checker far longer than its length.
func TestTheCheckerBoundsItsWork(t *testing.T) {
	for name, program := range map[string]string{
		"doubling calls":  numbered(40, "def f%d(): return f%[2]d() + f%[2]d()\n") + "def f40(): return 1\ndef main(): f0()",
		"doubling tuples": "def main():\n t = (1,)\n" + strings.Repeat(" t = t + t\n", 50),
		"many clauses":    "def main(): [1 " + strings.Repeat("for a in [1] ", 10_000) + "]",
		"many typos":      "def main():\n" + numbered(3000, " nme%d\n name%d = 1\n"),
		"many fields":     "def main(): print(f'" + strings.Repeat("{1}", 100_000) + "')",
	} {
		if _, text, _ := outcome(interp.NewMachine(), program, compile.Options{}); !strings.HasPrefix(text, "[too-large]") {
			t.Errorf("%s: got %.100s", name, text)
		}
	}
}
