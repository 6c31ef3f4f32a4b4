package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"geak/lang/syntax"
)

// Starting is most of the time of a short run, so what need not wait for the flags is done beside them.

// warmUp builds the grammar.
func warmUp() {
	_, _ = syntax.Parse("pass\n")
}

// interruptible gives a context that ends at Ctrl-C. A second Ctrl-C ends the process at once, as does
// one in the first moment, before anything is written.
func interruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		<-signalled.Done()
		cancel()
		// timeout(1) signals a process and then its group, which is no second Ctrl-C.
		time.AfterFunc(100*time.Millisecond, stop)
	}()
	return ctx
}

// prepareHeap serves the runs of a few milliseconds, which otherwise spend a fifth of their time on
// page faults and on one collection. The first collection comes at 16 MB and not at 4; the later
// ones come as usual.
func prepareHeap() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	useHugePages()
}
