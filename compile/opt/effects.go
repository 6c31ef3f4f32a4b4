// Package opt holds the passes that make a checked program faster without changing what it computes.
//
// A pass may change how much fuel a program needs and, if it would fail in two ways, which comes first.
package opt

import (
	"geak/interp"
	"geak/lang/ir"
)

// MutatingMethod is the N of a method call that changes its first parameter.
const MutatingMethod = 1

// effects tells what an operation does besides giving its result.
func effects(s *ir.Stmt) interp.Effects {
	switch s.Op {
	case ir.OpStore:
		return interp.Mutates
	case ir.OpMethod:
		return interp.Acts
	case ir.OpLoad, ir.OpCheck, "add.i", "sub.i", "mul.i", "floordiv.i", "mod.i":
		return 0
	}
	if native := interp.LookupNative(s.Op); native != nil {
		return native.Effects
	}
	return interp.Total
}

// isNative reports whether s is a call into Go, which costs more than a few instructions.
func isNative(s *ir.Stmt) bool { return s.Kind == ir.Do && interp.LookupNative(s.Op) != nil }

// isPure reports whether s gives the same result, or error, each time that its operands are the same.
func isPure(s *ir.Stmt) bool {
	return s.Kind == ir.Do && effects(s)&(interp.Mutates|interp.Acts) == 0
}

// isTotal reports whether s is pure and cannot fail, so that it can be dropped or run needlessly.
func isTotal(s *ir.Stmt) bool { return isPure(s) && effects(s)&interp.Total != 0 }

// written gives the object that s changes, or nil.
func written(s *ir.Stmt) *ir.Var {
	switch {
	case s.Kind != ir.Do:
		return nil
	case s.Op == ir.OpMethod && s.N == MutatingMethod:
		return s.Args[1]
	case effects(s)&interp.Mutates != 0:
		return s.Args[0]
	}
	return nil
}
