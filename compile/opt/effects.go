package opt

import "geak/lang/ir"

// isPure reports whether s gives the same result, or error, each time that its operands are the same.
func isPure(s *ir.Stmt) bool {
	return s.Kind == ir.Do && !s.Op.Has(ir.Mutates|ir.Acts)
}

// isTotal reports whether s is pure and cannot fail, so that it can be dropped or run needlessly.
func isTotal(s *ir.Stmt) bool { return isPure(s) && s.Op.Has(ir.Total) }

// written gives the object that s changes, or nil.
func written(s *ir.Stmt) *ir.Var {
	switch {
	case s.Kind != ir.Do:
		return nil
	case s.Op == ir.Change:
		return s.Args[1]
	case s.Op.Has(ir.Mutates):
		return s.Args[0]
	}
	return nil
}
