package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// bar is the one progress bar, on the last line of standard error.
var bar struct {
	sync.Mutex
	line string    // what is on the screen
	next time.Time // when it may be drawn again
}

const barInterval = 100 * time.Millisecond

// showProgress draws the bar, if standard error is a terminal. Any goroutine may call it,
// as often as it likes. The bar stays until endProgress.
func showProgress(fraction float64, label string) {
	bar.Lock()
	defer bar.Unlock()
	now := time.Now()
	if now.Before(bar.next) {
		return
	}
	bar.next = now.Add(barInterval)
	columns, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || columns == 0 {
		return
	}
	const width = 24
	fraction = max(0, min(1, fraction))
	filled := strings.Repeat("=", int(fraction*width))
	line := []rune(fmt.Sprintf("[%-*s] %3.0f%% %s", width, filled, 100*fraction, safe(label)))
	eraseBar()
	bar.line = string(line[:min(len(line), columns-1)])
	fmt.Fprint(os.Stderr, bar.line)
}

// endProgress takes the bar off the screen.
func endProgress() {
	bar.Lock()
	defer bar.Unlock()
	eraseBar()
	bar.line = ""
}

// withoutProgress lets write print above the bar.
func withoutProgress(write func()) {
	bar.Lock()
	defer bar.Unlock()
	eraseBar()
	write()
	if bar.line != "" {
		fmt.Fprint(os.Stderr, bar.line)
	}
}

func eraseBar() {
	if bar.line != "" {
		fmt.Fprintf(os.Stderr, "\r%*s\r", len([]rune(bar.line)), "")
	}
}
