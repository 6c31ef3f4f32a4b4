package interp

import (
	"fmt"
	"strings"

	"geak/lang/types"
)

// String lists the instructions, each with its number and its source line. A guest's lines have a prime.
func (code *Code) String() string {
	var out strings.Builder
	for pc := range code.Instrs {
		in := &code.Instrs[pc]
		words := []string{forms[in.Op].name}
		switch {
		case in.callsNative():
			words = strings.Fields(code.Sites[in.X].Op.String() + " " + code.Sites[in.X].Text)
		case in.Op == OpUnary || in.Op == OpBinary:
			words[0] = code.Kernels[in.X].Name
		}
		var results []string
		code.operands(in, func(r Reg, written bool) {
			if !written {
				words = append(words, code.spell(r))
			} else if in.Op != OpSave {
				results = append(results, code.spell(r))
			}
		})
		if results != nil {
			words = append(append(results, "="), words...)
		}
		fmt.Fprintf(&out, "%4d %3d%c %s%s\n", pc, code.Lines[pc], " '"[in.Party], strings.Join(words, " "), code.details(in))
	}
	return out.String()
}

func (code *Code) details(in *Instr) (text string) {
	switch in.Op {
	case OpRecall, OpRemember, OpForget:
		text = fmt.Sprintf(" cache %d", in.A)
	case OpRepeat, OpNext, OpCall, OpCharge:
		text = fmt.Sprintf(" fuel %g", float64(in.E)/TicksPerUnit)
	case OpLen:
		text = fmt.Sprintf(" axis %d", in.X)
	case OpFail:
		text = fmt.Sprintf(" %q", code.Strings[in.X])
	}
	if in.jumps() {
		text += fmt.Sprintf(" -> %d", in.X)
	}
	return text
}

func (code *Code) spell(r Reg) string {
	switch w, known := code.constant(r); {
	case !known:
		return fmt.Sprint("r", r)
	case w == none:
		return "None"
	case code.Types[r].Required().Kind == types.FloatKind && w != 0:
		return floatText(float(w))
	default:
		return fmt.Sprint(int64(w))
	}
}
