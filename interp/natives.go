package interp

import (
	"sync"

	"geak/lang/ir"
)

// builtin is a native, an operation written in Go. It must charge for its work; allocating charges for one pass.
type builtin struct {
	op  ir.Op
	run func(*Call)
}

var natives = sync.OnceValue(func() map[ir.Op]func(*Call) {
	byOp := make(map[ir.Op]func(*Call), 128)
	for _, group := range [][]builtin{
		integerNatives, listNatives, sortNatives, setNatives, dictNatives, valueNatives, arrayNatives, viewNatives,
		elementwiseNatives, reduceNatives, pickNatives, productNatives, randomNatives, routingNatives, fusionNatives,
	} {
		for _, n := range group {
			byOp[n.op] = n.run
		}
	}
	return byOp
})

// Native gives the Go function of an operation, or nil if it is not a native.
func Native(op ir.Op) func(*Call) { return natives()[op] }
