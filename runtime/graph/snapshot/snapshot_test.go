package snapshot

import (
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geak/lang/diag"
	"geak/lang/format"
	"geak/runtime/graph/condition"
	"geak/schemas"
)

const sample = `format 1

schema toy:
    category build entry
    category improve revisit
    role greedy in build
    role swap in improve
    role 2opt in improve level 2 "reverses"
    transition build -> improve
    transition improve -> improve
    threshold patience 3 try 1, 3, 9
    rule restart when failed_episodes > patience
    @operator(greedy)
    def start(s, ctx):
        return s
    @operator(swap)
    def exchange(s, ctx):
        return s
    @operator("2opt")
    def reverse(s, ctx):
        return s

snapshot learned for toy:
    entry greedy
    edge greedy -> 2opt weight 0.8 pheromone 0.5
    edge 2opt -> swap weight 0.5 boost 2 when stagnation >= patience
    threshold patience 9
    rule avoid 2opt -> swap support 40 confidence 0.9
    @operator(swap, pheromone=0.25, origin="me")
    def mine(s, ctx):
        return s
`

func mustParse(t interface{ Fatal(...any) }, text string) *Snapshot {
	s, err := Parse(text)
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	return s
}

func TestSnapshotTakesFromItsSchemaWhatItLeavesOut(t *testing.T) {
	s := mustParse(t, sample)
	var names []string
	for _, op := range s.Operators {
		names = append(names, op.Name()+" "+op.Origin)
	}
	if got := strings.Join(names, ", "); got != "mine me, start base, reverse base" {
		t.Errorf("operators: %s", got)
	}
	if len(s.Rules) != 2 || s.Threshold("patience", 0) != 9 || len(s.Thresholds[0].Candidates) != 3 {
		t.Errorf("rules %v, thresholds %v", s.Rules, s.Thresholds)
	}
	if u := s.Uniform(); len(u.Rules) != 1 || u.Threshold("patience", 0) != 3 || u.Edges[1].Pheromone != 1 || s.Edges[1].Pheromone != 0.5 {
		t.Errorf("the uniform graph kept something learned, or changed its source:\n%s", u.Text())
	}
}

func TestOddsFollowTheTransitionRule(t *testing.T) {
	s := mustParse(t, sample)
	odds := s.Odds(2)
	for stagnation, want := range map[float64]float64{8: 0.5 * 0.3, 9: 0.5 * 0.3 * 2} {
		if got := odds.In(&condition.State{Stagnation: stagnation, Thresholds: s.ThresholdValues()}); math.Abs(got-want*want) > 1e-12 {
			t.Errorf("stagnation %g: odds %g, want %g", stagnation, got, want*want)
		}
	}
}

func TestFaultsPointAtTheirLine(t *testing.T) {
	for _, c := range []struct {
		old, new, code string
		line           int
	}{
		{"format 1", "format 2", "newer-format", 1},
		{"format 1", "", "missing-format", 3},
		{"build entry", "build", "no-entry", 3},
		{"role swap in improve", "role swap in improv", "unknown-category", 7},
		{"role swap in improve", "role greedy in improve", "duplicate", 7},
		{"level 2", "level 2.5", "out-of-range", 8},
		{"improve revisit", "improve revisit\n    category idle", "empty-category", 6},
		{"threshold patience 3", "threshold size 3", "duplicate", 11},
		{"> patience", "> patients", "bad-condition", 12},
		{" when failed_episodes > patience", "", "bad-declaration", 12},
		{"@operator(greedy)", "@operator(gredy)", "unknown-role", 13},
		{"    @operator(greedy)\n", "", "no-operator", 22},
		{"def reverse", "def exchange", "duplicate", 20},
		{"for toy:", "for other:", "unknown-schema", 23},
		{"entry greedy", "entry swap", "bad-entry", 24},
		{"entry greedy", "pass", "no-entry", 23},
		{"entry greedy", "entyr greedy", "unknown-declaration", 24},
		{"edge greedy -> 2opt", "edge 2opt -> greedy", "bad-transition", 25},
		{"edge greedy -> 2opt", "edge swap -> 2opt", "unreachable", 23},
		{"edge greedy -> 2opt", "edge 2opt -> swap", "duplicate", 26},
		{"weight 0.8", "weight 1.8", "out-of-range", 25},
		{"weight 0.8", "weight 0.8 weight 0.7", "duplicate", 25},
		{"boost 2 ", "", "bad-declaration", 26},
		{"avoid 2opt -> swap", "avoid swap -> 2opt", "unknown-edge", 28},
		{"pheromone=0.25", "pheromone=25", "bad-decorator", 29},
	} {
		_, err := Parse(strings.Replace(sample, c.old, c.new, 1))
		var faults diag.List
		if !errors.As(err, &faults) || faults[0].Code != c.code || faults[0].Pos.Line != c.line {
			t.Errorf("%q for %q: got %v, want %s on line %d", c.new, c.old, err, c.code, c.line)
		}
	}
}

func TestTopologyTextIsHeldToTheSchema(t *testing.T) {
	s := mustParse(t, sample)
	if got, err := s.WithTopology("entry greedy\nedge greedy -> swap weight 0.9\n"); err != nil || len(got.Edges) != 2 || len(s.Edges) != 3 {
		t.Errorf("got %v", err)
	}
	for _, text := range []string{"", "entry greedy\n", "entry greedy\nedge swap -> greedy\n", "x = 1\n"} {
		if _, err := s.WithTopology(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// checkRoundTrip holds a written snapshot to be a fixed point of both reading and formatting.
func checkRoundTrip(t interface{ Fatal(...any) }, s *Snapshot) {
	text := s.Text()
	if again := mustParse(t, text).Text(); again != text {
		t.Fatal("reading changed\n", text, "into\n", again)
	}
	if formatted, _ := format.Source(text); formatted != text {
		t.Fatal("formatting changed\n", text, "into\n", formatted)
	}
}

func TestWrittenSnapshotsReadBack(t *testing.T) {
	toy, err := os.ReadFile("../../../examples/schemas/toy.gk")
	if err != nil {
		t.Fatal(err)
	}
	checkRoundTrip(t, mustParse(t, string(toy)))
	checkRoundTrip(t, mustParse(t, "\ufeff"+strings.ReplaceAll(sample, "\n", "\r\n")))
	rapid.Check(t, func(t *rapid.T) {
		s := mustParse(t, sample)
		pheromone := rapid.Float64Range(MinPheromone, MaxPheromone)
		s.Edges[0].Pheromone, s.Operators[0].Pheromone = pheromone.Draw(t, "edge"), pheromone.Draw(t, "operator")
		s.Operators[1].Origin, s.Operators[2].Record = rapid.String().Draw(t, "origin"), Record{Uses: 5, Successes: 2}
		checkRoundTrip(t, s)
		if back := mustParse(t, s.Text()); back.Edges[0].Pheromone != s.Edges[0].Pheromone || back.Operators[1].Origin != s.Operators[1].Origin {
			t.Fatal("a value changed")
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := Parse(text); err == nil {
			mustParse(t, s.Text())
		}
	})
}

func TestStandardSchemasAreThePapers(t *testing.T) {
	for name, want := range map[string][3]int{"optimization": {11, 3, 7}, "architecture": {18, 5, 12}} {
		s, err := Load("std:" + name)
		if err != nil {
			t.Fatal(name, err)
		}
		if got := [3]int{len(s.Schema.Roles), len(s.Schema.Categories), len(s.Schema.Transitions)}; got != want {
			t.Errorf("%s has %v roles, categories and transitions, want %v", name, got, want)
		}
		if checkRoundTrip(t, s); strings.Contains(s.Text(), "category ") {
			t.Errorf("a snapshot copies std:%s, which it need only name", name)
		}
	}
}

func TestAdoptedOperatorsCarryOnlyTheHelpersThatThePoolLacks(t *testing.T) {
	shared := "def inner(s):\n    return s\ndef outer(s):\n    return inner(s)\n"
	s := mustParse(t, sample+"    "+strings.ReplaceAll(shared, "\n", "\n    "))
	const entry = "def idle():\n    pass\n@operator(swap)\ndef mine(s, ctx):\n    return outer(s)\n"
	for program, want := range map[string]string{
		"@operator(swap)\ndef again(s, ctx):\n    return start(s, ctx)\n": "def again(s, ctx):\n    def start(s, ctx):\n        return s\n    return start(s, ctx)\n",
		shared + entry: "def mine_2(s, ctx):\n    return outer(s)\n",
		strings.Replace(shared, "return s", "return s[::-1]", 1) + entry: "def mine_2(s, ctx):\n    def inner(s):\n        return s[::-1]\n    def outer(s):\n        return inner(s)\n    return outer(s)\n",
	} {
		grown, err := s.WithOperators(program, "mine.gk")
		if err != nil {
			t.Fatal(err)
		}
		op := grown.Operators[len(s.Operators)]
		if got := format.Canonical(op.Def); got != want || op.Origin != "mine.gk" {
			t.Errorf("got %s from %s, want %s", got, op.Origin, want)
		}
		checkRoundTrip(t, grown)
	}
}

func TestStandardSnapshotsAreAsLearningWritesThem(t *testing.T) {
	for _, name := range []string{"permutation", "nas"} {
		text, err := schemas.FS.ReadFile(name + ".gk")
		if err != nil {
			t.Fatal(err)
		}
		if s := mustParse(t, string(text)); s.Text() != string(text) || s.Text() == s.Uniform().Text() {
			t.Errorf("std:%s changes when it is written again, or has learned nothing", name)
		}
	}
}
