package ir

import (
	"fmt"
	"regexp"
	"strings"

	"geak/lang/types"
)

var kindNames = [...]string{
	Do: "", Label: "label", Jump: "jump", Branch: "branch", Loop: "loop", Return: "return", Fail: "fail",
	Func: "func", Call: "call", Leave: "leave", Cached: "cached", Forget: "forget",
	Fused: "fused", Repeat: "repeat",
}

// String spells a variable by its number, and a constant by its value.
func (v *Var) String() string {
	switch {
	case !v.Const:
		return fmt.Sprintf("v%d", v.ID)
	case v.Bits == NoneBits:
		return "None"
	case v.Type.Required().Kind == types.FloatKind:
		return fmt.Sprintf("%#.4g", v.Float())
	}
	return fmt.Sprint(v.Int())
}

// String lists the program, one statement a line. It numbers the variables afresh, so that a listing does not
// depend on how many were made and dropped.
func (p *Program) String() string {
	names := map[*Stmt]string{}
	Walk(p.Body, func(s *Stmt) {
		if s.Kind == Label || s.Kind == Func || s.Kind == Cached {
			names[s] = fmt.Sprintf(" L%d", len(names))
		}
	})
	var out strings.Builder
	printBody(&out, p.Body, names, "")
	numbers := map[string]string{}
	return regexp.MustCompile(`\bv\d+\b`).ReplaceAllStringFunc(out.String(), func(name string) string {
		if numbers[name] == "" {
			numbers[name] = fmt.Sprint("v", len(numbers))
		}
		return numbers[name]
	})
}

func printBody(out *strings.Builder, body []*Stmt, names map[*Stmt]string, indent string) {
	for _, s := range body {
		fmt.Fprintf(out, "%3d%s%s", s.Line, map[bool]string{false: " ", true: "'"}[s.Guest], indent)
		if len(s.Outs) > 0 {
			fmt.Fprint(out, s.Outs, " = ")
		}
		fmt.Fprint(out, kindNames[s.Kind], s.Op.String(), names[s], names[s.Target], " ", s.Args)
		for _, field := range []struct {
			name  string
			value int
			shown bool
		}{{"number", s.Param, s.Op == Arg}, {"axis", s.Axis, s.Axis > 0}, {"over", s.Spare - 1, s.Spare > 0}} {
			if field.shown {
				fmt.Fprint(out, " ", field.name, " ", field.value)
			}
		}
		if s.Private {
			fmt.Fprint(out, " private")
		}
		if s.Text != "" {
			fmt.Fprintf(out, " %q", s.Text)
		}
		if s.Cond != nil {
			fmt.Fprint(out, " if ", s.Cond, " is ", s.When)
		}
		if s.Index != nil {
			fmt.Fprint(out, " for ", s.Index, " in ", s.Start, "..", s.Stop)
		}
		if s.Next != nil {
			fmt.Fprint(out, " next ", s.Next)
		}
		out.WriteByte('\n')
		printBody(out, s.Body, names, indent+"  ")
	}
}
