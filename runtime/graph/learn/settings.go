package learn

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geak/runtime/graph/snapshot"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/synth/model"
)

// Command names learning in a journal's header.
const Command = "learn"

// The files of a run folder.
const (
	SnapshotFile = "snapshot.gk" // the result so far
	UniformFile  = "uniform.gk"  // the same without what L2 learned, to compare with
	startFile    = "start.gk"
)

// Settings are all that a run's result depends on, besides its graph, its instances and its replies.
type Settings struct {
	Name       string         `json:"name"`       // of the snapshot
	Topology   bool           `json:"topology"`   // a model proposes the edges
	Rounds     int            `json:"rounds"`     // of training, then writing operators for the weak roles; one more of training follows
	Iterations int            `json:"iterations"` // pheromone updates in a round
	Ants       int            `json:"ants"`       // searches of each instance in an iteration
	Fuel       int64          `json:"fuel"`       // of one search; 0 for fuelPerElement, or for no limit on a table
	Evals      int            `json:"evals"`      // of one search; 0 for no limit
	Focus      int            `json:"focus"`      // the power that the final pheromones are raised to
	ByLevel    bool           `json:"by_level"`   // choices are held against those of their own level alone
	Audit      bool           `json:"audit"`      // new operators leave if searches are better without them
	Hybrid     Hybrid         `json:"hybrid"`
	Model      model.Settings `json:"model"`
	Seed       uint64         `json:"seed"`
}

const (
	fuelPerElement = 50_000
	maxFocus       = 10
	maxAnts        = 10_000
	maxIterations  = 10_000
)

// Complete checks the settings for a start, and fills in the defaults: for zeros, and for
// Rounds below 0. Prompted tells whether the source of operators reads prompts.
func (s *Settings) Complete(start *snapshot.Snapshot, prompted bool) error {
	const rounds, mostRounds = 3, 30
	if len(s.Model.Others) > 0 {
		return errors.New("a graph is learnt with one model; only an evolution takes several")
	}
	if s.Rounds < 0 {
		if s.Rounds = rounds; prompted && s.Model.Budgeted() {
			s.Rounds = mostRounds
		}
	}
	if start.Schema.Solutions == snapshot.Architectures {
		// A search of a table makes few advances, so its evidence bears less weight.
		s.Evals, s.Focus = cmp.Or(s.Evals, 100), cmp.Or(s.Focus, 1)
	}
	s.Focus = cmp.Or(s.Focus, 3)
	s.Name, s.Iterations, s.Ants, s.Hybrid.Steps = cmp.Or(s.Name, start.Name), cmp.Or(s.Iterations, 10), cmp.Or(s.Ants, 10), cmp.Or(s.Hybrid.Steps, 20)
	s.Topology, s.Audit = prompted && start.Bare, true
	// Only a climb rule ever lets the walk choose between levels.
	s.ByLevel = !slices.ContainsFunc(start.Rules, func(r snapshot.Rule) bool { return r.Action == snapshot.DoClimb })
	named := start.Clone()
	named.Name = s.Name
	switch back, err := snapshot.Parse(named.Text()); {
	case err != nil || back.Name != s.Name:
		return fmt.Errorf("%q cannot name a snapshot: use letters, digits and _", s.Name)
	case s.Ants > maxAnts || s.Iterations > maxIterations || s.Focus > maxFocus:
		return fmt.Errorf("a run has at most %d ants, %d iterations and a focus of %d", maxAnts, maxIterations, maxFocus)
	case s.Hybrid.Role != "" && len(start.OperatorsOf(start.Schema.Role(s.Hybrid.Role))) == 0:
		return fmt.Errorf("there is no role %q to evolve; the roles are %s", s.Hybrid.Role, strings.Join(start.Schema.RoleNames(), ", "))
	case s.Hybrid.Role != "" && !(s.Hybrid.Share > 0 && s.Hybrid.Share <= 1):
		return errors.New("the hybrid's share must be above 0, and at most 1")
	}
	return nil
}

// stored is what a journal's header keeps of a run.
type stored struct {
	Settings
	Instances []journal.StoredInstance `json:"instances"`
}

// Create starts a run folder that holds all that Run needs. The settings must be complete.
func Create(dir string, start *snapshot.Snapshot, instances []problem.Instance, settings Settings) (*journal.Journal, error) {
	run := stored{Settings: settings}
	files := journal.Files{Inputs: map[string][]byte{startFile: []byte(start.Text())}, Outputs: []string{SnapshotFile, UniformFile}}
	for _, inst := range instances {
		entry, _ := files.Store(inst)
		run.Instances = append(run.Instances, entry)
	}
	header := journal.Header{Command: Command, Subject: start.Schema.Name, Model: settings.Model.Name, Seed: settings.Seed, Tokens: settings.Model.Tokens}
	var err error
	if header.Settings, err = json.Marshal(run); err != nil {
		return nil, err
	}
	return journal.Create(dir, header, files)
}

// SettingsOf returns the settings that a run was created with.
func SettingsOf(j *journal.Journal) (Settings, error) {
	run, err := storedOf(j)
	return run.Settings, err
}

func storedOf(j *journal.Journal) (run stored, err error) {
	if err := json.Unmarshal(j.Header().Settings, &run); err != nil || len(run.Instances) == 0 || run.Ants < 1 || run.Iterations < 1 {
		return run, fmt.Errorf("the settings of the run in %s are damaged", j.Dir())
	}
	return run, nil
}

// load reads back what Create stored, so that a new run and a resumed one start alike.
func (l *learner) load() error {
	run, err := storedOf(l.journal)
	if err != nil {
		return err
	}
	l.Settings = run.Settings
	if l.instances, err = l.journal.LoadInstances(run.Instances); err != nil {
		return err
	}
	if l.graph, err = snapshot.Load(l.journal.Path(startFile)); err != nil {
		return fmt.Errorf("%s: %w", startFile, err)
	}
	l.trials, err = trialInstances(l.graph.Schema, l.instances)
	return err
}
