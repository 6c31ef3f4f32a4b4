package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"geak/runtime/journal"
	"geak/runtime/report/table"
	"geak/runtime/synth"
	"geak/runtime/synth/model"
	"geak/runtime/version"
)

// modelFlags is embedded in each command that has programs written.
type modelFlags struct {
	Model   []string `sep:"none" group:"Model" default:"builtin" placeholder:"NAME" help:"Who writes programs: builtin (the default; no LLM), a model's name, dir:PATH or replay:RUN. Evolve takes several, as A,B; --base-url, --price, --reasoning-effort and --extra-body may then be given once for each."`
	BaseURL []string `sep:"none" group:"Model" name:"base-url" env:"OPENAI_BASE_URL" placeholder:"URL" help:"An OpenAI-compatible endpoint. The key is read from OPENAI_API_KEY."`
	Tokens  positive `group:"Model" placeholder:"N" help:"Spend at most so many tokens, prompts and replies together."`
	Price   []string `sep:"none" group:"Model" placeholder:"IN,OUT[,CACHED]" help:"What a million tokens cost: of prompts, of replies, and of cached prompts. The money spent is then shown."`
	Spend   float64  `group:"Model" placeholder:"X" help:"Spend at most so much money, at --price."`
	requestFlags
	Temperature *float32 `group:"Model" placeholder:"X" help:"The sampling temperature (default: none is sent)."`
	Repairs     uint8    `group:"Model" default:"2" placeholder:"N" help:"How often a failed program goes back with its diagnostics (default: 2)."`
	Parallel    positive `group:"Model" placeholder:"N" help:"Programs under way at a time (default: 8). Unlike --jobs, it changes the result."`
	Prompts     string   `group:"Model" placeholder:"DIR" help:"Templates that replace the standard prompts; see 'geak prompts'."`

	runName string // in its experiment, if the run is part of one
}

// requestFlags shape the requests to an endpoint. A resumed run may change them.
type requestFlags struct {
	ReplyTokens     positive      `group:"Model" placeholder:"N" help:"The longest reply (default: under a budget 8192, or 32768 if the model reasons for longer; else the server's)."`
	ReasoningEffort []string      `sep:"none" group:"Model" placeholder:"LEVEL" help:"Sent as reasoning_effort, such as low or high."`
	ExtraBody       []string      `sep:"none" group:"Model" placeholder:"JSON" help:"An object whose fields join each request. It is stored in the run folder."`
	Timeout         time.Duration `group:"Model" placeholder:"10m" help:"How long one request may take."`
}

// forEach gives each model its value of a flag that is given once for all, or once for each.
func forEach(s *model.Settings, flag string, values []string, set func(*model.Settings, string) error) error {
	models := s.Each()
	if len(values) > 1 && len(values) != len(models) {
		return usagef("%s is given %d times: give it once, or once for each model in the order of --model", flag, len(values))
	}
	for i := 0; i < len(models) && len(values) > 0; i++ {
		if err := set(models[i], values[i%len(values)]); err != nil {
			return err
		}
	}
	return nil
}

// apply changes the settings by the flags that were given.
func (f *requestFlags) apply(s *model.Settings, baseURLs []string) error {
	if f.Timeout < 0 {
		return usagef("--timeout must be above 0")
	}
	for _, m := range s.Each() {
		m.Timeout, m.ReplyTokens = cmp.Or(f.Timeout, m.Timeout), f.ReplyTokens.or(m.ReplyTokens)
		if m.Fields == nil {
			m.Fields = map[string]json.RawMessage{}
		}
	}
	return cmp.Or(
		forEach(s, "--base-url", baseURLs, func(m *model.Settings, address string) error {
			if m.Remote() {
				m.BaseURL = cmp.Or(address, m.BaseURL)
			}
			return nil
		}),
		forEach(s, "--extra-body", f.ExtraBody, func(m *model.Settings, body string) error {
			var fields map[string]json.RawMessage
			if body != "" && (json.Unmarshal([]byte(body), &fields) != nil || fields == nil) {
				return usagef(`--extra-body takes a JSON object, as in '{"top_p": 0.9}'`)
			}
			maps.Copy(m.Fields, fields)
			return nil
		}),
		forEach(s, "--reasoning-effort", f.ReasoningEffort, func(m *model.Settings, effort string) error {
			if effort != "" {
				m.Fields["reasoning_effort"], _ = json.Marshal(effort) // any string has a JSON form
			}
			return nil
		}),
	)
}

const maxMoney = 1e6

func setPrices(m *model.Settings, text string) error {
	var prices []float64
	for word := range strings.SplitSeq(text, ",") {
		price, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil {
			price = -1
		}
		prices = append(prices, price)
	}
	if len(prices) == 2 {
		prices = append(prices, prices[0])
	}
	switch {
	case len(prices) != 3 || !(slices.Min(prices) >= 0 && slices.Max(prices) <= maxMoney):
		return usagef("--price IN,OUT or IN,OUT,CACHED must say what a million tokens cost, as in --price 0.3,1.2; repeat it for each model")
	case prices[2] > prices[0]:
		return usagef("--price IN,OUT,CACHED: a cached token cannot cost more than another of the prompt")
	}
	m.Prices = synth.Prices{Prompt: prices[0], Reply: prices[1], Cached: prices[2]}
	return nil
}

// model returns the settings to store with a run, and the source that they name.
func (f *modelFlags) model() (model.Settings, synth.Source, error) {
	var names []string
	for _, list := range f.Model {
		names = append(names, model.Split(list)...)
	}
	settings, err := model.Named(names, f.runName)
	settings.Options = synth.Options{Tokens: int(f.Tokens), Spend: journal.MoneyOf(f.Spend), Repairs: int(f.Repairs), Parallel: f.Parallel.or(synth.DefaultParallel)}
	for _, m := range settings.Each() {
		m.Temperature = f.Temperature
	}
	switch err := cmp.Or(err, f.apply(&settings, f.BaseURL), forEach(&settings, "--price", f.Price, setPrices)); {
	case err != nil:
		return settings, nil, usageError{err}
	case f.Spend != 0 && len(f.Price) == 0:
		return settings, nil, usagef("--spend needs --price IN,OUT, what a million tokens cost")
	case f.Spend != 0 && !(f.Spend >= 1e-6 && f.Spend <= maxMoney):
		return settings, nil, usagef("--spend must be above 0 and at most a million")
	case f.Temperature != nil && !(*f.Temperature >= 0 && *f.Temperature <= 100):
		return settings, nil, usagef("--temperature must be from 0 to 100")
	}
	if f.Prompts != "" {
		if settings.Prompts, err = synth.ReadPrompts(f.Prompts); err != nil {
			return settings, nil, err
		}
	}
	source, err := settings.Source(os.Getenv, notice)
	return settings, source, err
}

// printAccounts shows what each of several models has done.
func printAccounts(accounts []synth.Account) error {
	if len(accounts) == 0 {
		return nil
	}
	out := table.New("model", "programs", "valid", "gain", "spent")
	for _, a := range accounts {
		out.Add(table.Text(a.Model), table.Int(a.Programs), table.Int(a.Valid), table.Float(a.Gain, 1), table.Text(spending(a.Usage)))
	}
	printf("")
	return printTable(out)
}

// spending words a run's tokens, and their price if one was given.
func spending(u journal.Usage) string {
	text := fmt.Sprintf("%d tokens", u.Total())
	if u.Cached > 0 || u.Reasoning > 0 {
		text += fmt.Sprintf(" (%d cached, %d of reasoning)", u.Cached, u.Reasoning)
	}
	if u.Money > 0 {
		text += " that cost " + u.Money.String()
	}
	return text
}

// runFields join the JSON result of a run.
type runFields struct {
	Usage   journal.Usage `json:"usage"`
	Version string        `json:"version"`
}

func runFieldsOf(j *journal.Journal) runFields { return runFields{j.Usage(), version.String()} }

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
