package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// interruptible gives a context that ends at Ctrl-C. A second Ctrl-C ends the process at once, as does
// one in the first moment, before anything is written: catching signals takes threads, which a short run
// should not wait for.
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
