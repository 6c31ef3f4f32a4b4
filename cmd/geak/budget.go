package main

import (
	"fmt"
	"time"

	"geak/runtime/solve"
)

// budgetFlags is embedded in each command that runs snapshots.
type budgetFlags struct {
	Time  duration `group:"Budget of each run" placeholder:"5s" help:"Wall-clock time (default: 5s)."`
	Fuel  positive `group:"Budget of each run" placeholder:"N" help:"Units of work, of about a nanosecond each. A run's fuel repeats it exactly."`
	Evals positive `group:"Budget of each run" placeholder:"N" help:"Distinct architectures evaluated (default: 200); on other problems, operator calls."`
}

func (f *budgetFlags) budget() solve.Budget {
	return solve.Budget{Time: time.Duration(f.Time), Fuel: int64(f.Fuel), Evals: int(f.Evals)}
}

// duration is a flag that is a positive time, or 0 when it is not given.
type duration time.Duration

// UnmarshalText takes a bare number for seconds.
func (d *duration) UnmarshalText(text []byte) error {
	t, err := time.ParseDuration(string(text))
	if err != nil {
		t, _ = time.ParseDuration(string(text) + "s")
	}
	if t <= 0 {
		return fmt.Errorf("expected a time such as 500ms, 5s or 2m, not %q", text)
	}
	*d = duration(t)
	return nil
}

func checkRuns(runs positive) error {
	const most = 100_000
	if runs > most {
		return usagef("--runs: at most %d", most)
	}
	return nil
}
