package interp

import "geak/lang/types"

// forms gives the name of each opcode, and a letter for each of its fields from A to E: w for a register
// that it writes, r for one that it reads, u for one that it updates, and # for a number.
var forms = [...]struct{ name, fields string }{
	OpMove: {"move", "wr"}, OpSelect: {"select", "wrrr"},
	OpAddInt: {"add.i", "wrr"}, OpSubInt: {"sub.i", "wrr"}, OpMulInt: {"mul.i", "wrr"},
	OpFloorDivInt: {"floordiv.i", "wrr"}, OpModInt: {"mod.i", "wrr"},
	OpAnd: {"and", "wrr"}, OpOr: {"or", "wrr"}, OpNot: {"not", "wr"},
	OpLessInt: {"lt.i", "wrr"}, OpLessEqualInt: {"le.i", "wrr"}, OpEqualInt: {"eq.i", "wrr"}, OpNotEqualInt: {"ne.i", "wrr"},
	OpToFloat: {"float", "wr"}, OpAddFloat: {"add.f", "wrr"}, OpSubFloat: {"sub.f", "wrr"}, OpMulFloat: {"mul.f", "wrr"},
	OpDivFloat: {"div.f", "wrr"}, OpMulAddFloat: {"muladd.f", "wrrr"},
	OpNegFloat: {"neg.f", "wr"}, OpAbsFloat: {"abs.f", "wr"}, OpSqrtFloat: {"sqrt.f", "wr"},
	OpLessFloat: {"lt.f", "wrr"}, OpLessEqualFloat: {"le.f", "wrr"},
	OpUnary: {"kernel", "wr"}, OpBinary: {"kernel", "wrr"}, OpLen: {"len", "wr"}, OpIndex: {"index", "rr"},
	OpLoadItem: {"item", "wrr"}, OpLoad1: {"load", "wrr"}, OpLoad2: {"load", "wrrr"}, OpLoad3: {"load", "wrrrr"},
	OpStoreItem: {"setitem", "rrr"}, OpStore1: {"store", "rrr"}, OpStore2: {"store", "rrrr"}, OpStore3: {"store", "rrrrr"},
	OpAppend: {"native", ""}, OpContains: {"native", ""}, OpNative: {"native", ""},
	OpJump: {"jump", ""}, OpJumpIf: {"jump.if", "r"}, OpJumpIfNot: {"jump.not", "r"},
	OpJumpLessInt: {"jump.lt.i", "rr"}, OpJumpLessEqualInt: {"jump.le.i", "rr"},
	OpJumpEqualInt: {"jump.eq.i", "rr"}, OpJumpNotEqualInt: {"jump.ne.i", "rr"},
	OpJumpLessFloat: {"jump.lt.f", "rr"}, OpJumpLessEqualFloat: {"jump.le.f", "rr"},
	OpJumpNotLessFloat: {"jump.nlt.f", "rr"}, OpJumpNotLessEqualFloat: {"jump.nle.f", "rr"},
	OpRepeat: {"repeat", ""}, OpNext: {"next", "ur"}, OpCall: {"call", "w"}, OpRecall: {"recall", "#rr"},
	OpCharge: {"charge", ""}, OpRemember: {"remember", "#rr"}, OpForget: {"forget", "#"},
	OpSave: {"save", ""}, OpLeave: {"leave", "r"}, OpReturn: {"return", "r"}, OpFail: {"fail", "#"},
}

func (in *Instr) fields() [5]Reg { return [...]Reg{in.A, in.B, in.C, in.D, in.E} }

func (in *Instr) callsNative() bool { return in.Op >= OpAppend && in.Op <= OpNative }

func (in *Instr) jumps() bool { return in.Op >= OpJump && in.Op <= OpRecall }

// operands visits the registers that an instruction reads, and those that it writes.
func (code *Code) operands(in *Instr, visit func(r Reg, written bool)) {
	for i, letter := range []byte(forms[in.Op].fields) {
		if letter == 'r' || letter == 'u' {
			visit(in.fields()[i], false)
		}
		if letter == 'w' || letter == 'u' {
			visit(in.fields()[i], true)
		}
	}
	switch {
	case in.callsNative() || in.Op == OpSave:
		site := &code.Sites[in.X]
		for _, r := range site.Args {
			if visit(r, false); in.Op == OpSave {
				visit(r, true) // when the call is over
			}
		}
		if site.Result != nil {
			visit(site.Out, true)
		}
	case in.Op == OpRecall || in.Op == OpRemember:
		for _, r := range code.Caches[in.A].Regs {
			visit(r, in.Op == OpRecall)
		}
	}
}

// constant gives the value of a register, if it holds a constant.
func (code *Code) constant(r Reg) (Word, bool) {
	if at := int(r) - len(code.Args); at >= 0 && at < len(code.Constants) {
		return code.Constants[at], true
	}
	return 0, false
}

func (in *Instr) accesses() bool { return in.Op >= OpLoadItem && in.Op <= OpStore3 }

func (in *Instr) stores() bool { return in.Op >= OpStoreItem && in.Op <= OpStore3 }

func (in *Instr) indices() []Reg { return []Reg{in.C, in.D, in.E}[:max(in.rank(), 1)] }

// rank gives that of the array which a load or store is for, and 0 for a list.
func (in *Instr) rank() int { return int(in.Op-OpLoadItem) % (types.MaxRank + 1) }
