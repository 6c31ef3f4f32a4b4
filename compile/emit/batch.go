package emit

import "geak/lang/ir"

func (e *emitter) batch(s *ir.Stmt) { e.loop(s) }
