package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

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
		defer cancel()
		signalled, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		<-signalled.Done()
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
