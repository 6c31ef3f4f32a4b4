package main

import (
	"runtime"
	"runtime/debug"
)

// prepareHeap serves the runs of a few milliseconds, which otherwise spend a fifth of their time on
// page faults and on one collection. The first collection comes at 16 MB and not at 4; the later
// ones come as usual.
func prepareHeap() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	useHugePages()
}
