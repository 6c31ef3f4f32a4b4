package main

import (
	"context"
	"runtime"

	"github.com/alecthomas/kong"

	"geak/runtime/version"
)

type versionCmd struct{}

func (*versionCmd) Run(context.Context) error {
	printVersion()
	return nil
}

type versionFlag bool

// BeforeReset is kong's earliest hook, so --version needs no command.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	printVersion()
	app.Exit(0)
	return nil
}

func printVersion() {
	printf("geak %s (%s, %s/%s)", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
