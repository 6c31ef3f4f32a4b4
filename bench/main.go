// Command bench measures geak beside CPython, Numba, gopher-lua and starlark-go, on the same work.
// README.md says how to run it.
package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

type cli struct {
	Compat    compatCmd    `cmd:"" help:"Count the published programs that run unchanged, and that give CPython's result."`
	Greedy    greedyCmd    `cmd:"" help:"Time the solves of published greedy programs, beside CPython."`
	Matrix    matrixCmd    `cmd:"" help:"Time published ACO and GLS programs, beside CPython."`
	Numba     numbaCmd     `cmd:"" help:"Time the published programs that Numba compiles unchanged."`
	Styles    stylesCmd    `cmd:"" help:"Time the programs of the folder programs, beside CPython and Numba."`
	Backbones backbonesCmd `cmd:"" help:"Time the ACO and GLS backbones, beside ReEvo's."`
	Loops     loopsCmd     `cmd:"" help:"Time programs of dependent loops, beside compiled Numba."`
	Anneal    annealCmd    `cmd:"" help:"Solve problems in gk, beside a tuned annealer in Numba."`
	Engines   enginesCmd   `cmd:"" help:"Check that bytecode and machine code agree on the published programs."`
	Tasks     tasksCmd     `cmd:"" help:"Check and time published programs on the standard tasks, beside evaluators in CPython."`
	Scan      scanCmd      `cmd:"" help:"Time a scalar 2-opt scan, beside gopher-lua and starlark-go."`
}

func main() {
	command := kong.Parse(&cli{}, kong.Name("bench"))
	scratch, err := os.MkdirTemp("", "geak-bench")
	command.FatalIfErrorf(err)
	err = command.Run(workspace(scratch))
	if err := os.RemoveAll(scratch); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	command.FatalIfErrorf(err)
}
