package opt

import "geak/lang/ir"

// Optimise runs all passes on a program that Protect has seen.
func Optimise(p *ir.Program, args []Arg) {
}
