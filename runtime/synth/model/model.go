// Package model turns the text of --model into a source of programs.
package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"geak/runtime/journal"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin"
)

const (
	folderPrefix = "dir:"
	replayPrefix = "replay:"
)

// Settings say who writes a run's programs, and within which limits. They are stored in the run folder,
// so the key is not among them.
type Settings struct {
	// Name is builtin (or empty), dir:PATH, replay:RUN, or the name of a model behind an endpoint.
	Name        string                     `json:"name"`
	Prefix      string                     `json:"prefix,omitempty"` // of the files in a dir: that several runs share
	BaseURL     string                     `json:"base_url,omitempty"`
	Temperature *float32                   `json:"temperature,omitempty"`
	Timeout     time.Duration              `json:"timeout,omitempty"`
	Fields      map[string]json.RawMessage `json:"fields,omitempty"` // more fields of each request's body
	synth.Options
	// Others are further models that share the run. Of their Options only the Prices and ReplyTokens count.
	Others []Settings `json:"others,omitempty"`
}

// Split reads a list of models. A comma in a folder's path stays, unless another dir: follows it.
func Split(list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		if last := len(names) - 1; last >= 0 && isPath(names[last]) && !isPath(name) {
			names[last] += "," + name
		} else {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

func isPath(name string) bool {
	return strings.HasPrefix(name, folderPrefix) || strings.HasPrefix(name, replayPrefix)
}

// Named returns the settings of one model or of several. The run is the name of one in an experiment, or "":
// its files in an exchange folder start with that name, and it replays the run of that name. Paths are made
// absolute, so that the run can be resumed from any folder.
func Named(names []string, run string) (Settings, error) {
	var all []Settings
	for _, name := range names {
		s, err := named(name, run)
		switch {
		case err != nil:
			return s, err
		case len(names) > 1 && (s.Name == builtin.Name || strings.HasPrefix(s.Name, replayPrefix)):
			return s, fmt.Errorf("%q cannot be one of several models", name)
		case slices.ContainsFunc(all, func(other Settings) bool { return other.Name == s.Name }):
			return s, fmt.Errorf("the model %s is named twice", name)
		}
		all = append(all, s)
	}
	first := all[0]
	first.Others = all[1:]
	// A replay has as many seats as the recorded run, since a budget is planned for each model apart.
	if dir, found := strings.CutPrefix(first.Name, replayPrefix); found {
		if log, err := journal.Read(dir); err == nil && len(log.Header.Models) > 1 { // Source reports a fault
			first.Others = slices.Repeat(all, len(log.Header.Models)-1)
		}
	}
	return first, nil
}

func named(name, run string) (Settings, error) {
	if !isPath(name) {
		return Settings{Name: cmp.Or(name, builtin.Name)}, nil
	}
	kind, path, _ := strings.Cut(name, ":")
	if path == "" {
		return Settings{}, errors.New("a folder must follow " + name)
	}
	var s Settings
	if strings.HasPrefix(name, replayPrefix) && !journal.IsRun(path) {
		path = filepath.Join(path, run)
	} else if strings.HasPrefix(name, folderPrefix) && run != "" {
		s.Prefix = run + "-"
	}
	path, err := filepath.Abs(path)
	s.Name = kind + ":" + path
	return s, err
}

// Each returns the settings of each model, the first being s itself.
func (s *Settings) Each() []*Settings {
	all := []*Settings{s}
	for i := range s.Others {
		all = append(all, &s.Others[i])
	}
	return all
}

// Names has the name of each model.
func (s *Settings) Names() (names []string) {
	for _, m := range s.Each() {
		names = append(names, m.Name)
	}
	return names
}

// Remote reports whether the model, or the first of several, is behind an endpoint.
func (s *Settings) Remote() bool { return s.Name != "" && s.Name != builtin.Name && !isPath(s.Name) }

// Source opens the source. Getenv finds the keys: the first address gets that of OPENAI_API_KEY, a second
// that of OPENAI_API_KEY_2, and so on, so that no provider sees another's. Notify, which may be nil, hears of
// retries and waits.
func (s *Settings) Source(getenv func(string) string, notify func(string)) (synth.Source, error) {
	var panel synth.Panel
	var addresses []string
	for _, m := range s.Each() {
		address, keyName := synth.Address(m.BaseURL), synth.KeyName
		if m.Remote() && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
		if place := slices.Index(addresses, address); place > 0 {
			keyName += fmt.Sprint("_", place+1)
		}
		source, err := m.open(keyName, getenv(keyName), notify)
		if err != nil || len(s.Others) == 0 {
			return source, err
		}
		if folder, ok := source.(*synth.Folder); ok {
			folder.Model = folderPrefix + filepath.Base(m.Name)
		}
		panel = append(panel, synth.Panelist{Name: m.Name, Source: source, Prices: m.Prices})
	}
	return panel, nil
}

func (s *Settings) open(keyName, key string, notify func(string)) (synth.Source, error) {
	if dir, found := strings.CutPrefix(s.Name, folderPrefix); found {
		folder := synth.NewFolder(dir, notify)
		folder.Prefix = s.Prefix
		return folder, nil
	}
	if dir, found := strings.CutPrefix(s.Name, replayPrefix); found {
		return synth.NewReplay(dir, notify)
	}
	if !s.Remote() {
		return builtin.New(), nil
	}
	return synth.NewEndpoint(synth.EndpointConfig{
		Model: s.Name, BaseURL: s.BaseURL, Key: key, KeyName: keyName, Temperature: s.Temperature, Timeout: s.Timeout, Notify: notify,
		Fields: s.Fields, ReplyTokens: s.ReplyTokens,
	})
}
