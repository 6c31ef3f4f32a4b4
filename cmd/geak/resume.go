package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"geak/runtime/experiment"
	"geak/runtime/graph/learn"
	"geak/runtime/journal"
	"geak/runtime/portfolio/evolve"
	"geak/runtime/synth"
	"geak/runtime/synth/model"
)

type resumeCmd struct {
	Dir     string   `arg:"" help:"The folder of a run or of an experiment."`
	Jobs    positive `short:"j" placeholder:"N" help:"Evaluations at a time (default: all cores). Results do not depend on it."`
	JSON    bool     `help:"Print JSON."`
	BaseURL []string `sep:"none" name:"base-url" placeholder:"URL" help:"Where the run's model is now, if it has moved. With several models, give it once for each."`
	requestFlags
	natsFlags
}

func (c *resumeCmd) wantsJSON() bool { return c.JSON }

func (c *resumeCmd) Run(ctx context.Context) (err error) {
	if experiment.Is(c.Dir) {
		return c.experiment(ctx, experiment.Find(c.Dir))
	}
	j, err := journal.Open(c.Dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.Close()) }()
	common := commonFlags{Seed: j.Header().Seed, Jobs: c.Jobs, JSON: c.JSON}
	switch command := j.Header().Command; command {
	case evolve.Command:
		source, err := c.evolutionSource(j)
		if err != nil {
			return err
		}
		return runEvolution(ctx, j, source, common, c.natsFlags)
	case learn.Command:
		settings, err := learn.SettingsOf(j)
		if err != nil {
			return err
		}
		source, err := c.source(j, settings.Model)
		if err != nil {
			return err
		}
		return runLearning(ctx, j, source, common, c.natsFlags)
	default:
		return fmt.Errorf("%s holds a run of an unknown command, %q", c.Dir, command)
	}
}

func (c *resumeCmd) evolutionSource(j *journal.Journal) (synth.Source, error) {
	settings, err := evolve.SettingsOf(j)
	if err != nil {
		return nil, err
	}
	return c.source(j, settings.Model)
}

// source opens the model that the run was started with, and says where the key will go.
func (c *resumeCmd) source(j *journal.Journal, settings model.Settings) (synth.Source, error) {
	remote := slices.DeleteFunc(settings.Each(), func(m *model.Settings) bool { return !m.Remote() })
	if len(c.BaseURL) == 1 && slices.ContainsFunc(remote, func(m *model.Settings) bool { return m.BaseURL != remote[0].BaseURL }) {
		return nil, usagef("the run's models are at different addresses: give --base-url once for each, as '' for one that has not moved")
	}
	if err := c.apply(&settings, c.BaseURL); err != nil {
		return nil, err
	}
	if j.End() != nil {
		return settings.Source(func(string) string { return "none" }, notice) // a finished run asks nothing, so it needs no key
	}
	for _, m := range remote {
		notice(fmt.Sprintf("going on with %s at %s", m.Name, cmp.Or(m.BaseURL, "OpenAI")))
	}
	return settings.Source(os.Getenv, notice)
}

// unfinished tells the user of a run that stopped early what there is, and how to go on.
func unfinished(j *journal.Journal, document string, err error) error {
	exitStatus(err)
	if path := j.Path(document); fileExists(path) {
		notef("The best result so far is in %s.", path)
	}
	notef("Nothing that was recorded is lost: `geak resume %s` goes on.", j.Dir())
	return errReported
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
