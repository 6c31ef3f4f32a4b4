package compare

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"geak/runtime/domain/qap"
	"geak/runtime/eval"
	"geak/runtime/problem"
	"geak/runtime/report/table"
)

// costs is a job whose cost follows from the instance's size and the seed. A negative one fails.
type costs func(size int, seed uint64) float64

func (costs) Kind() string { return "costs" }

func (c costs) Run(_ context.Context, _ *eval.Worker, inst problem.Instance, seed uint64) eval.Result {
	if cost := c(inst.Size(), seed); cost >= 0 {
		return eval.Result{Cost: cost}
	}
	return eval.Result{Status: eval.OutOfFuel, Error: "no fuel"}
}

func contender(name string, members ...costs) Contender {
	c := Contender{Name: name}
	for _, member := range members {
		c.Jobs = append(c.Jobs, member)
	}
	return c
}

// instances have the sizes 1 to count, and a best known cost of 100.
func instances(count int) (all []problem.Instance) {
	for size := 1; size <= count; size++ {
		inst := &qap.Instance{N: size}
		inst.SetName(fmt.Sprintf("%s-%02d", []string{"even", "odd"}[size%2], size))
		inst.SetBestKnown(100)
		all = append(all, inst)
	}
	return all
}

func execute(t *testing.T, plan Plan) *Comparison {
	t.Helper()
	c, err := Execute(t.Context(), eval.NewPool(2), plan, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func flat(int, uint64) float64 { return 100 }

func TestTablesOfAWorkedComparison(t *testing.T) {
	c := execute(t, Plan{Instances: instances(8), Seeds: []uint64{1, 3}, Contenders: []Contender{
		contender("steady", func(int, uint64) float64 { return 101 }),
		contender("slow", func(size int, seed uint64) float64 { return 100 + float64(size) + float64(seed) }),
		contender("erratic", func(size int, _ uint64) float64 { return 100 + 4*float64(size%2) }),
	}})
	groups := c.Groups(ByDistribution, 0.05)
	var out strings.Builder
	if err := errors.Join(WideTable(groups).Write(&out, table.Markdown), TestTable(groups[2].Tests).Write(&out, table.CSV)); err != nil {
		t.Fatal(err)
	}
	// Eight wins give p = 2/256, which Holm multiplies by 3. Four small losses and four large wins give 2 × 36/256.
	for _, want := range []string{
		"| odd (4) | 101 | **1.00% ± 0.00** | 106 | 6.00% ± 2.58 | 104 | 4.00% ± 0.00 |",
		"| all (8) | 101 | **1.00% ± 0.00** | 106.500 | 6.50% ± 2.45 | 102 | **2.00% ± 2.14** |",
		"all,steady,slow,8,0,0,0.0078125,0.0234375,steady\n",
		"all,steady,erratic,4,0,4,0.28125,0.28125,\n",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, out.String())
		}
	}
}

func TestOneInstanceIsPairedBySeed(t *testing.T) {
	c := execute(t, Plan{Instances: instances(1), Seeds: []uint64{1, 2, 3, 4, 5, 6}, Contenders: []Contender{
		contender("worse", func(_ int, seed uint64) float64 { return 100 + float64(seed) }), contender("best", flat),
	}})
	groups := c.Groups(Auto, 0.05)
	if test := groups[0].Tests[0]; len(groups) != 1 || test.Losses != 6 || test.Better != "best" || groups[0].Summaries[0].Leading {
		t.Errorf("groups: %+v", groups)
	}
}

func TestCopiesOfOneObservationCountOnce(t *testing.T) {
	worse := contender("worse", func(int, uint64) float64 { return 101 })
	for name, plan := range map[string]Plan{
		"seeds that change nothing": {Instances: instances(1), Seeds: []uint64{1, 2, 3, 4, 5, 6, 7, 8}},
		"one instance many times":   {Instances: slices.Repeat(instances(1), 8), Seeds: []uint64{1}},
	} {
		plan.Contenders = []Contender{worse, contender("best", flat)}
		if g := execute(t, plan).Groups(Auto, 0.05)[0]; g.Tests[0].P != 1 || g.Tests[0].Losses != 1 || g.Summaries[0].Leading {
			t.Errorf("%s: %+v", name, g)
		}
	}
}

func TestRoundingErrorsAreTies(t *testing.T) {
	c := execute(t, Plan{Instances: instances(8), Seeds: []uint64{1}, Contenders: []Contender{
		contender("a", flat), contender("b", func(int, uint64) float64 { return math.Nextafter(100, 101) }),
	}})
	if test := c.Groups(ByInstance, 0.05)[8].Tests[0]; test.Ties != 8 || test.P != 1 {
		t.Errorf("got %+v", test)
	}
}

// One lucky run wins on every instance, which says nothing about its method.
func TestMethodsArePairedByTheSeedsOfTheirRuns(t *testing.T) {
	method := func(name string, costBySeed map[uint64]float64) Contender {
		c := Contender{Name: name}
		for _, seed := range slices.Sorted(maps.Keys(costBySeed)) {
			c.Replicates = append(c.Replicates, Replicate{seed, []eval.Job{costs(func(int, uint64) float64 { return costBySeed[seed] })}})
		}
		return c
	}
	c := execute(t, Plan{Instances: instances(8), Seeds: []uint64{1}, Contenders: []Contender{
		method("a", map[uint64]float64{1: 101, 2: 110, 3: 104}), method("b", map[uint64]float64{2: 109, 3: 103, 7: 130}), contender("document", flat),
	}})
	all := c.Groups(ByInstance, 0.05)[8]
	if a := all.Summaries[0]; a.Runs != 24 || *a.Gap != 5 || *a.GapSD != math.Sqrt(21) {
		t.Errorf("a: %+v", a)
	}
	if ab, ad := all.Tests[0], all.Tests[1]; ab.Pairs != Replicates || ab.Wins != 1 || ab.Losses != 2 || ad.Losses != 3 || ad.P != 0.25 {
		t.Errorf("tests: %+v", all.Tests)
	}
}

func TestAFailureIsNoScoreAndAPortfolioOutlivesAMember(t *testing.T) {
	failsOnLarge := func(size int, _ uint64) float64 { return 90 - 100*float64(size/3) }
	c := execute(t, Plan{Instances: instances(3), Seeds: []uint64{1}, Contenders: []Contender{
		contender("alone", failsOnLarge), contender("portfolio", failsOnLarge, flat),
	}})
	all := c.Groups(ByInstance, 0.05)[3]
	alone, portfolio := all.Summaries[0], all.Summaries[1]
	if alone.Failed != 1 || alone.Gap != nil || alone.Leading || all.Tests[0].Losses != 1 || len(c.Failures()) != 1 {
		t.Errorf("alone: %+v, test %+v", alone, all.Tests[0])
	}
	if portfolio.Failed != 0 || *portfolio.Cost != 280.0/3 {
		t.Errorf("portfolio: %+v", portfolio)
	}
}

func TestWithNoBestKnownCostGapsAreToTheBestRun(t *testing.T) {
	zero := &qap.Instance{N: 1}
	zero.SetBestKnown(0) // of which there is no percentage
	for _, inst := range []problem.Instance{&qap.Instance{N: 1}, zero} {
		c := execute(t, Plan{Instances: []problem.Instance{inst}, Seeds: []uint64{1}, Contenders: []Contender{
			contender("a", func(int, uint64) float64 { return 150 }), contender("b", flat),
		}})
		if c.Unreferenced != 1 || *c.Runs[0].Gap != 50 || *c.Runs[1].Gap != 0 {
			t.Errorf("runs: %+v", c.Runs)
		}
	}
}

func TestAnInterruptedComparisonKeepsWholeInstances(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stops := func(size int, _ uint64) float64 {
		if size == 3 {
			cancel()
		}
		return 100
	}
	plan := Plan{Instances: instances(5), Seeds: []uint64{1}, Contenders: []Contender{contender("a", flat), contender("b", stops)}}
	c, err := Execute(ctx, eval.NewPool(1), plan, func(float64) {})
	if !errors.Is(err, context.Canceled) || len(c.Instances) != 2 || len(c.Runs) != 4 || len(c.Failures()) != 0 {
		t.Errorf("%v, with %d instances and runs %+v", err, len(c.Instances), c.Runs)
	}
}

func TestDistribution(t *testing.T) {
	for name, want := range map[string]string{
		"tsp-cluster-200-07": "tsp-cluster-200", "X-n101-k25": "X", "la21": "la", "tai020_20#3": "tai020_20",
		"tai50a": "tai", "Golden_1": "Golden", "berlin": "berlin", "42": "42", "-1": "-1",
	} {
		if got := Distribution(name); got != want {
			t.Errorf("%s is in %q, want %q", name, got, want)
		}
	}
}
