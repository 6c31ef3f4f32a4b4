package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"geak/interp/rng"
	"geak/lang/format"
	"geak/runtime/binding"
	"geak/runtime/binding/blackbox"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
	"geak/runtime/problem/load"
	"geak/runtime/report/stats"
)

type annealCmd struct {
	pythonFlags
	Problems []string `arg:"" optional:"" help:"Documents named NAME_SIZE.gk, or instances. By default, all under anneal/tuned and anneal/fresh."`
	Seconds  float64  `default:"1" help:"The CPU time of each run."`
	Runs     int      `default:"5" help:"Runs of each side on each problem."`
	With     string   `default:"std:blackbox" help:"The document that geak solves with."`
	Tune     bool     `help:"Tune the annealer again, even for a problem and time that anneal/settings.json has."`
}

const settingsFile = "anneal/settings.json"

// annealing is what is tuned for each problem. The moves are drawn evenly from the list; anneal.py numbers them.
type annealing struct {
	Moves []int   `json:"moves"`
	Hot   float64 `json:"hot"`
	Cold  float64 `json:"cold"`
}

// contest is one problem, with the annealer that has compiled it.
type contest struct {
	inst  problem.Instance
	form  blackbox.Form
	sign  float64
	numba *python
}

func (c *annealCmd) Run() error {
	if c.Problems == nil {
		tuned, _ := filepath.Glob("anneal/tuned/*.gk") // the patterns are well formed
		fresh, _ := filepath.Glob("anneal/fresh/*.gk")
		c.Problems = slices.Concat(tuned, fresh)
	}
	document, err := snapshot.Load(c.With)
	if err != nil {
		return err
	}
	executor, err := graph.Compile(document)
	if err != nil {
		return err
	}
	numba, err := c.startScript("anneal.py")
	if err != nil {
		return err
	}
	fmt.Printf("%-20s %-7s %12s %8s %12s %8s %8s %11s\n", "problem", "kind", "geak", "±", "Numba", "±", "better", "Numba steps")
	for _, path := range c.Problems {
		if err := c.compare(path, executor, numba); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return numba.close()
}

var kindNames = [...]string{"order", "subset", "labels", "lists"}

// compare prints each side's mean and its standard error. The two take turns, so that both meet the same machine.
func (c *annealCmd) compare(path string, executor *graph.Executor, numba *python) error {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	k, err := newContest(path, name, numba)
	if err != nil {
		return err
	}
	settings, err := c.settings(name, k)
	if err != nil {
		return err
	}
	var ours, theirs []float64
	var steps float64
	for seed := range uint64(c.Runs) {
		cost, err := k.solve(executor, c.Seconds, 101+seed)
		peer, peerErr := k.anneal(settings, c.Seconds, 101+seed)
		if err := errors.Join(err, peerErr); err != nil {
			return err
		}
		ours, theirs, steps = append(ours, cost), append(theirs, k.sign*peer.Value), peer.Best
	}
	a, b := stats.Mean(ours), stats.Mean(theirs)
	fmt.Printf("%-20s %-7s %12.2f %8.2f %12.2f %8.2f %7.2f%% %11.2g\n", name, kindNames[k.form.Kind],
		a, standardError(ours), b, standardError(theirs), 100*k.sign*(b-a)/math.Abs(b)+0, steps)
	return nil
}

func standardError(values []float64) float64 {
	mean, squares, n := stats.Mean(values), 0.0, float64(len(values))
	for _, x := range values {
		squares += (x - mean) * (x - mean)
	}
	return math.Sqrt(squares / max(n-1, 1) / n)
}

func loadOwn(path, name string) (problem.Instance, error) {
	if filepath.Ext(path) != ".gk" {
		return load.One(path, load.Options{Formats: []load.Format{custom.Format{}}})
	}
	return load.One(strings.Replace(name, "_", ":", 1), load.Options{Seed: 1, Formats: []load.Format{custom.Format{Document: path}}})
}

// newContest gives the annealer the problem's own text, and its data.
func newContest(path, name string, numba *python) (*contest, error) {
	inst, err := loadOwn(path, name)
	if err != nil {
		return nil, err
	}
	k := &contest{inst: inst, sign: 1, numba: numba}
	if k.form = blackbox.Of(k.bind()).Form(); problem.Maximises(inst) {
		k.sign = -1
	}
	own, fields, floats := custom.Of(inst), map[string]json.RawMessage{}, []string{}
	for _, f := range own.Problem().Fields {
		value, _ := own.Field(f.Name) // it has all of its problem's
		if fields[f.Name] = value.AppendJSON(nil); f.Float {
			floats = append(floats, f.Name)
		}
	}
	_, err = numba.exchange(map[string]any{
		"source": format.Stmts(own.Problem().Scope...), "fields": fields, "floats": floats,
		"kind": kindNames[k.form.Kind], "n": k.form.N, "k": k.form.K, "sign": k.sign,
	})
	return k, err
}

func (k *contest) bind() binding.Binding { return k.inst.(binding.Bindable).Bind(new(binding.Meter)) }

// solve is geak solve --time, by the process's CPU time.
func (k *contest) solve(executor *graph.Executor, seconds float64, seed uint64) (float64, error) {
	start := cpuSeconds()
	spent := func() float64 { return (cpuSeconds() - start) / seconds }
	result, err := executor.Run(k.inst, graph.Options{Seed: seed, Spent: spent, Stop: func() bool { return spent() >= 1 }})
	if err != nil {
		return 0, err
	}
	return k.inst.Cost(result.Solution)
}

// anneal gives the annealer, at no charge, the kind of valid solution that geak starts from.
func (k *contest) anneal(settings annealing, seconds float64, seed uint64) (reply, error) {
	b, start, random := k.bind(), make([]int64, k.form.Size()), rng.New(seed)
	err := binding.Guard(func() {
		if b.Random(start, &random); !b.Valid(start) {
			b.Source().(binding.Seeker).Seek(start, &random)
		}
	})
	if err != nil {
		return reply{}, err
	}
	return k.numba.exchange(struct {
		annealing
		Start   [][]int64 `json:"start"`
		Seconds float64   `json:"seconds"`
		Seed    uint64    `json:"seed"`
	}{settings, k.form.Rows(nil, start), seconds, seed})
}

func (c *annealCmd) settings(name string, k *contest) (annealing, error) {
	all, key := map[string]annealing{}, fmt.Sprintf("%s in %g s", name, c.Seconds)
	if text, err := os.ReadFile(settingsFile); err == nil {
		if err := json.Unmarshal(text, &all); err != nil {
			return annealing{}, err
		}
	}
	if settings, known := all[key]; known && !c.Tune {
		return settings, nil
	}
	settings, err := k.tune(c.Seconds)
	if err != nil {
		return settings, err
	}
	all[key] = settings
	text, _ := json.Marshal(all) // finite numbers
	return settings, os.WriteFile(settingsFile, []byte(strings.ReplaceAll(string(text), "},", "},\n ")+"\n"), 0o644)
}

// tune scans seven orders of magnitude and the mixes of moves in short runs. It then halves and doubles either
// temperature in full runs, for as long as that gains. Its seeds are not those of the comparison.
func (k *contest) tune(seconds float64) (best annealing, err error) {
	least := math.Inf(1)
	try := func(settings annealing, seconds float64, runs uint64) bool {
		total := 0.0
		for seed := range runs {
			answer, failure := k.anneal(settings, seconds, seed)
			total, err = total+answer.Value, cmp.Or(err, failure)
		}
		if total >= least {
			return false
		}
		best, least = settings, total
		return true
	}
	mixes := [][]int{{0, 1}, {0}, {1}, {0, 0, 0, 1}}
	if k.form.Permutes() {
		mixes = [][]int{{0, 1, 2}, {0, 1}, {1, 2}, {0}, {1}}
	}
	for hot := 1.0 / 64; hot < 1e5; hot *= 4 {
		try(annealing{mixes[0], hot, hot / 16}, seconds/2, 1)
	}
	least = math.Inf(1)
	for _, moves := range mixes {
		try(annealing{moves, best.Hot, best.Cold}, seconds/4, 2)
	}
	least = math.Inf(1)
	try(best, seconds, 2)
	for _, step := range [][2]float64{{0.5, 1}, {2, 1}, {1, 2}, {1, 0.5}} {
		for best.Hot*step[0] >= best.Cold*step[1] && try(annealing{best.Moves, best.Hot * step[0], best.Cold * step[1]}, seconds, 2) {
		}
	}
	return best, err
}
