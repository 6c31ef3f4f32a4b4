package evolve

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/synth"
	"geak/runtime/synth/model"
	"geak/runtime/task"
)

// Command is what the header of an evolution's journal calls it.
const Command = "evolve"

// Document is the file in the run folder that always holds the best portfolio so far.
const Document = "portfolio.gk"

// Settings decide a run's result, together with its instances and the model's replies. A number that
// is 0 takes its default, which for PIAC's is that of the paper's Table I.
type Settings struct {
	// Slot is the task: the name of a standard or a registered one, or a file. Complete makes it the name, and
	// keeps the document in Task, unless the task is a standard one.
	Slot string `json:"slot"`
	Task string `json:"task,omitempty"`

	Method      string `json:"method"`
	Seed        uint64 `json:"seed"`
	Evaluations int    `json:"evaluations"` // of heuristics, failed ones included
	Size        int    `json:"size"`        // of the portfolio
	Fuel        int64  `json:"fuel"`        // of one solve in training; see fuelFor

	Pairing       string  `json:"pairing"`
	NoReflection  bool    `json:"no_reflection,omitempty"`
	Phases        int     `json:"phases"`        // of heuristics; an instance phase lies between two of them
	Mutators      int     `json:"mutators"`      // evaluated in an instance phase
	Executions    int     `json:"executions"`    // of each mutator
	Added         int     `json:"added"`         // instances that join the training set in a phase
	Perturbations int     `json:"perturbations"` // perturbed runs on each generated instance
	Sigma         float64 `json:"sigma"`
	Lightened     bool    `json:"lightened,omitempty"` // Create chose fewer Perturbations than the paper's

	// Specs describe the training instances, if all were generated. The method geak draws more of them.
	Specs []string `json:"specs,omitempty"`

	Polish       int            `json:"polish,omitempty"` // tunings of each new member by the built-in synthesizer
	From         []Program      `json:"from,omitempty"`   // they join the first population, outside the budget
	TaskSettings task.Settings  `json:"backbone"`
	Model        model.Settings `json:"model"`
}

// Program is a heuristic or a mutator that the user brings.
type Program struct {
	Name   string `json:"name"` // where it was found, for messages
	Slot   string `json:"slot"`
	Origin string `json:"origin"`
	Source string `json:"source"`

	isSeed bool
}

// The paper's budgets: 30 mutators in each instance phase of a run of 400 evaluations.
const (
	paperEvaluations = 400
	paperMutators    = 30
	paperSigma       = 0.01

	paperPerturbations = 64
)

// Complete fills in the defaults and says what is wrong with the rest.
func (s *Settings) Complete() error {
	s.Method, s.Pairing = cmp.Or(s.Method, s.defaultMethod()), cmp.Or(s.Pairing, pairComplementary)
	m, known := methodNamed(s.Method)
	if !known {
		return fmt.Errorf("unknown method %q: use one of %s", s.Method, strings.Join(Methods(), ", "))
	}
	if err := s.completeTask(); err != nil {
		return err
	}
	if s.Size = cmp.Or(s.Size, 5); !m.races() { // whose budget Create sets, by the instances
		s.Evaluations = cmp.Or(s.Evaluations, paperEvaluations)
	}
	s.Executions, s.Added = cmp.Or(s.Executions, 4), cmp.Or(s.Added, 8)
	s.Sigma = cmp.Or(s.Sigma, paperSigma)
	// A short run keeps the paper's proportions, or it would be all instance phases.
	s.Phases = cmp.Or(s.Phases, max(1, min(4, s.Evaluations/s.Size)))
	s.Mutators = cmp.Or(s.Mutators, max(2, paperMutators*min(s.Evaluations, paperEvaluations)/paperEvaluations))
	if m.instances == fixedInstances {
		s.Phases = 1
	}
	if s.Method == selectOnly {
		s.Evaluations = 0
	}
	s.Model.Parallel = cmp.Or(s.Model.Parallel, synth.DefaultParallel)
	return s.validate()
}

// defaultMethod is geak, unless something is set that only PIAC uses.
func (s *Settings) defaultMethod() string {
	hasMutator := slices.ContainsFunc(s.From, func(p Program) bool { return task.MutatedKind(p.Slot) != "" })
	counts := s.Phases | s.Mutators | s.Executions | s.Added | s.Perturbations
	if hasMutator || counts != 0 || s.Pairing != "" || s.NoReflection || s.Sigma != 0 && s.Sigma != paperSigma {
		return "piac"
	}
	return "geak"
}

func (s *Settings) ref() task.Ref { return task.Ref{Name: s.Slot, Text: s.Task} }

func (s *Settings) completeTask() error {
	t, err := s.ref().Task()
	if s.Task == "" {
		t, err = task.Open(s.Slot)
	}
	if err != nil {
		return err
	}
	s.Slot, s.Task = t.Name, t.Ref().Text
	if s.TaskSettings, err = t.Complete(s.TaskSettings); err == nil {
		_, err = newTarget(s.ref())
	}
	return err
}

func (s *Settings) validate() error {
	const maxCount = 1_000_000
	counts := []int{s.Evaluations, s.Size, s.Phases, s.Mutators, s.Executions, s.Added, s.Perturbations, s.Polish, s.Model.Parallel, s.Model.Repairs}
	switch {
	case slices.Min(counts) < 0 || slices.Max(counts) > maxCount || s.Fuel < 0:
		return fmt.Errorf("a count of evaluations, members, phases, instances or runs must be from 1 to %d", maxCount)
	case !slices.Contains(Pairings(), s.Pairing):
		return fmt.Errorf("unknown pairing %q: use one of %s", s.Pairing, strings.Join(Pairings(), ", "))
	case !(s.Sigma > 0 && s.Sigma <= 10):
		return errors.New("sigma must be above 0 and at most 10")
	case s.Phases > max(s.Evaluations, 1):
		return fmt.Errorf("%d evaluations cannot fill %d phases", s.Evaluations, s.Phases)
	case s.Method == selectOnly && len(s.From) == 0:
		return errors.New("the method select needs programs to select from")
	}
	return nil
}

// stored is the Settings of a journal's header.
type stored struct {
	Settings
	Training []journal.StoredInstance `json:"training"`
	HeldOut  []journal.StoredInstance `json:"held_out"`
}

// Create starts a run folder. Held-out instances that are also training instances are left out.
func Create(dir string, settings Settings, training, heldOut []problem.Instance) (*journal.Journal, error) {
	if err := settings.Complete(); err != nil {
		return nil, err
	}
	target, err := newTarget(settings.ref())
	if err != nil {
		return nil, err
	}
	if err := target.admit(training, heldOut); err != nil {
		return nil, err
	}
	if settings.Evaluations == 0 && settings.Method != selectOnly {
		settings.Evaluations = target.usualEvaluations(settings, training[0])
	}
	if settings.Perturbations == 0 {
		settings.Perturbations = target.usualPerturbations(settings, training[0])
		settings.Lightened = settings.Perturbations < paperPerturbations
	}
	store := instanceStore{Files: journal.Files{Outputs: []string{Document}}, names: map[string]bool{}}
	text, err := json.Marshal(stored{settings, store.add(training), store.add(heldOut)})
	if err != nil {
		return nil, err
	}
	header := journal.Header{
		Command: Command, Subject: settings.Slot, Method: settings.Method, Model: settings.Model.Name, Seed: settings.Seed, Maximise: target.Maximises(),
		Evaluations: settings.Evaluations, Tokens: settings.Model.Tokens, Settings: text,
	}
	if len(settings.Model.Others) > 0 {
		header.Model, header.Models = strings.Join(settings.Model.Names(), ","), settings.Model.Names()
	}
	return journal.Create(dir, header, store.Files)
}

type instanceStore struct {
	journal.Files
	names map[string]bool
}

// add stores the instances that are new, each under a name of its own, since scores go by name.
func (s *instanceStore) add(instances []problem.Instance) (added []journal.StoredInstance) {
	for _, inst := range instances {
		entry, fresh := s.Store(inst)
		if !fresh {
			continue
		}
		if entry.Name == "" || s.names[entry.Name] {
			entry.Name += "-" + entry.Hash[:8]
		}
		s.names[entry.Name], added = true, append(added, entry)
	}
	return added
}

// SettingsOf returns the settings that a run was created with.
func SettingsOf(j *journal.Journal) (Settings, error) {
	s, err := storedOf(j)
	return s.Settings, err
}

// dropZeroSettings reads the routing settings of a run that a Go program began with geak 0.1.0, where all
// zeros stood for the defaults.
func (s *stored) dropZeroSettings() {
	if moves, stored := s.TaskSettings["moves"]; stored && moves == 0 && s.Task == "" {
		s.TaskSettings = nil
	}
}

func storedOf(j *journal.Journal) (s stored, err error) {
	if err = json.Unmarshal(j.Header().Settings, &s); err == nil {
		s.dropZeroSettings()
		err = s.Complete()
	}
	if err == nil && len(s.Training) == 0 {
		err = errors.New("there is no training instance")
	}
	if err != nil {
		return s, fmt.Errorf("the settings of the run in %s are damaged: %w", j.Dir(), err)
	}
	return s, nil
}
