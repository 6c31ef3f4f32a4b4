package emit

import (
	"slices"

	"geak/interp"
	"geak/lang/ir"
)

// fused tries an expression in one pass. If that declines, the operations run one by one, which also gives
// any failure its own line and message.
func (e *emitter) fused(s *ir.Stmt) {
	fusion, operands := interp.NewFusion(s.Body)
	result := s.Outs[0]
	if result.Type.IsObject() {
		buffer := e.program.NewVar(result.Type)
		e.native(&ir.Stmt{Op: ir.ArrayBuffer, Outs: []*ir.Var{buffer}, Private: s.Private}, operands[:1], interp.Site{Run: interp.Native(ir.ArrayBuffer)})
		operands = append(slices.Clip(operands), buffer)
	}
	e.native(&ir.Stmt{Op: ir.ArrayFused, Outs: s.Outs}, operands, interp.Site{Run: interp.Native(ir.ArrayFused), Fusion: fusion})
	done, cost := &step{form: label}, e.cost
	e.jump(interp.OpJumpNotEqualInt, done, result, e.program.NewConst(result.Type, ir.NoneBits))
	e.rare = true
	for _, member := range s.Body {
		e.origin = member.Origin
		e.operation(member)
	}
	e.rare, e.cost = false, cost+1
	e.add(done)
}
