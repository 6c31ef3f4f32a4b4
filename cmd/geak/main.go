// Command geak checks, runs, evolves and compares optimization heuristics written in gk.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"geak/runtime/program"
)

// A command is a struct of kong-tagged flags and arguments.
type command interface {
	// Run ends soon after ctx does, which is at Ctrl-C.
	Run(ctx context.Context) error
}

type commandEntry struct {
	name, help string
	command    command
}

// commands lists the commands in the order of the help page.
func commands() []commandEntry {
	return []commandEntry{
		{"fmt", "Lay out programs and documents in the standard way.", &fmtCmd{}},
		{"gen", "Write generated instances as standard files.", &genCmd{}},
		{"solve", "Solve instances with a snapshot or a baseline.", &solveCmd{}},
		{"verify", "Check a solution and print its cost.", &verifyCmd{}},
		{"evolve", "Evolve a portfolio of heuristics for a slot.", &evolveCmd{}},
		{"resume", "Go on with a run of evolve or learn.", &resumeCmd{}},
		{"prompts", "Write the prompts for models as templates to edit.", &promptsCmd{}},
		{"query", "Ask a snapshot about its paths, roles, edges and rules.", &queryCmd{}},
		{"worker", "Take evaluations from a NATS server.", &workerCmd{}},
		{"completion", "Print the script that makes a shell complete geak's words.", &completionCmd{}},
		{"version", "Print geak's version.", &versionCmd{}},
	}
}

const (
	exitFailure = 1 // a file was refused or a program failed
	exitUsage   = 2 // a wrong call
)

// errReported ends a command with exitFailure when it has already said why.
var errReported = errors.New("failed")

// usageError is a wrong call that kong cannot see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	cmd, err := parse(args)
	if err != nil {
		return exitStatus(usageError{err})
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	return exitStatus(cmd.Run(ctx))
}

// parse shows kong only the command that is called, since reflecting on all of them would
// be much of a short run's time.
func parse(args []string) (command, error) {
	entries, hint := commands(), "geak --help"
	if i := slices.IndexFunc(entries, func(e commandEntry) bool { return e.name == args[0] }); i >= 0 {
		entries, hint = entries[i:i+1], "geak "+args[0]+" --help"
	}
	parsed, err := newParser(entries).Parse(args)
	if err != nil {
		return nil, fmt.Errorf("%w\nSee '%s'", err, hint)
	}
	return parsed.Selected().Target.Addr().Interface().(command), nil
}

func newParser(entries []commandEntry) *kong.Kong {
	var root struct {
		Version versionFlag `help:"Print geak's version."`
	}
	options := []kong.Option{
		kong.Name("geak"),
		kong.Description("Check, run, evolve and compare optimization heuristics written in gk."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	}
	for _, e := range entries {
		options = append(options, kong.DynamicCommand(e.name, e.help, "", e.command))
	}
	return kong.Must(&root, options...)
}

// printError gives each of several joined errors its own line.
func printError(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && strings.Contains(err.Error(), "\n") {
		for _, err := range joined.Unwrap() {
			printError(err)
		}
	} else if errors.As(err, new(*program.Refusal)) {
		notef("%v", err)
	} else if !errors.Is(err, errReported) {
		notef("geak: %v", err)
	}
}

func exitStatus(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		notef("geak: interrupted")
	default:
		printError(err)
	}
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
}
