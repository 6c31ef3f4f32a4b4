package spec

import (
	"fmt"
	"strings"
	"testing"

	"geak/compile"
	"geak/interp"
	"geak/stdlib"
)

// Generated programs seldom hand a builtin these values, which are stored unlike anything that it expects.
func TestNoBuiltinPanicsOnAnOddArgument(t *testing.T) {
	m := interp.NewMachine()
	for _, b := range stdlib.Builtins() {
		if strings.HasPrefix(b.Params, "self") || strings.HasPrefix(b.Name, "ndarray.") {
			continue // a method is reached only through its own class
		}
		for _, odd := range []string{`"ab"`, "collections.deque([1, 0])", "[min, max][1]", "bin(5)"} {
			for _, args := range []string{"x", "[1, 0], x"} {
				text := fmt.Sprintf("def main():\n x = %s\n print(%s(%s))\n", odd, b.Name, args)
				func() {
					defer func() {
						if r := recover(); r != nil {
							t.Errorf("%s: %v", text, r)
							m = interp.NewMachine()
						}
					}()
					if p, err := compile.Source(text, caseSlot, verified(compile.Options{})); err == nil {
						m.Reset(p.Code, interp.Config{Fuel: 1e5})
						_, _ = m.Run() // it may fail with a cause
					}
				}()
			}
		}
	}
}
