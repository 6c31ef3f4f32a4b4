package main

import (
	"context"
	"os"
	"time"

	"geak/runtime/synth"
	"geak/runtime/synth/model"
)

// modelFlags is embedded in each command that has programs written.
type modelFlags struct {
	Model       string        `group:"Model" default:"builtin" placeholder:"NAME" help:"Who writes programs: builtin (the default; no LLM), a model's name, dir:PATH or replay:RUN."`
	BaseURL     string        `group:"Model" name:"base-url" env:"OPENAI_BASE_URL" placeholder:"URL" help:"An OpenAI-compatible endpoint. The key is read from OPENAI_API_KEY."`
	Tokens      positive      `group:"Model" placeholder:"N" help:"Spend at most so many tokens, prompts and replies together."`
	ReplyTokens positive      `group:"Model" placeholder:"N" help:"The longest reply (default: 8192 under --tokens, else the server's)."`
	Temperature *float32      `group:"Model" placeholder:"X" help:"The sampling temperature (default: none is sent)."`
	Timeout     time.Duration `group:"Model" placeholder:"10m" help:"How long one request may take."`
	Repairs     uint8         `group:"Model" default:"2" placeholder:"N" help:"How often a failed program goes back with its diagnostics (default: 2)."`
	Parallel    positive      `group:"Model" placeholder:"N" help:"Programs under way at a time (default: 8). Unlike --jobs, it changes the result."`
	Prompts     string        `group:"Model" placeholder:"DIR" help:"Templates that replace the standard prompts; see 'geak prompts'."`
}

// model returns the settings to store with a run, and the source that they name.
func (f *modelFlags) model() (model.Settings, synth.Source, error) {
	settings := model.Settings{
		Name: f.Model, BaseURL: f.BaseURL, Temperature: f.Temperature, Timeout: f.Timeout,
		Options: synth.Options{
			Tokens: int(f.Tokens), ReplyTokens: int(f.ReplyTokens), Repairs: int(f.Repairs), Parallel: f.Parallel.or(synth.DefaultParallel),
		},
	}
	err := settings.Anchor()
	switch {
	case err != nil:
		return settings, nil, usageError{err}
	case f.Timeout < 0 || f.Temperature != nil && !(*f.Temperature >= 0 && *f.Temperature <= 100):
		return settings, nil, usagef("--timeout must be above 0, and --temperature from 0 to 100")
	case f.Prompts != "":
		if settings.Prompts, err = synth.ReadPrompts(f.Prompts); err != nil {
			return settings, nil, err
		}
	}
	source, err := openSource(settings)
	return settings, source, err
}

func openSource(settings model.Settings) (synth.Source, error) {
	return settings.Source(os.Getenv("OPENAI_API_KEY"), notice)
}

func notice(message string) { notef("geak: %s", message) }

type promptsCmd struct {
	Dir string `arg:"" help:"The folder to write them in."`
}

func (c *promptsCmd) Run(context.Context) error {
	if err := synth.WritePrompts(c.Dir); err != nil {
		return err
	}
	printf("Wrote the templates to %s. Edit some, delete the others if you like, and pass --prompts %s.", c.Dir, c.Dir)
	return nil
}
