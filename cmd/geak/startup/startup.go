// Package startup shortens a run of a few milliseconds, which is mostly starting. Importing it is enough:
// it needs so little that Go initialises it before the network libraries, beside which its work then runs.
package startup

import (
	"runtime"
	"runtime/debug"

	"geak/lang/syntax"
	"geak/stdlib"
)

func init() {
	prepareHeap()
	go func() {
		_, _ = syntax.Parse("pass\n") // builds the grammar
		stdlib.Library()
	}()
}

// prepareHeap serves the runs of a few milliseconds, which otherwise spend a fifth of their time on
// page faults and on one collection. The first collection comes at 16 MB and not at 4; the later
// ones come as usual.
func prepareHeap() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	useHugePages()
}
