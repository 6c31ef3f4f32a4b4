package compare

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"geak/runtime/report/stats"
)

// Grouping says which instances share a row.
type Grouping string

// The groupings.
const (
	ByInstance     Grouping = "instance"
	ByDistribution Grouping = "distribution"
	// Auto is by instance, unless there are many and distributions make far fewer rows.
	Auto Grouping = "auto"
)

// Overall names the group of all instances.
const Overall = "all"

// Group is the contenders' figures on some instances.
type Group struct {
	Name      string
	Instances int
	Summaries []Summary // by contender
	Tests     []Test    // of each pair of contenders
}

// Summary is one contender's figures in a group. It has no means if a run failed, since those of
// the other runs would flatter it. A spread is a standard deviation: over instances, of their means
// over seeds; for one instance, over seeds.
type Summary struct {
	Group     string   `json:"group"`
	Contender string   `json:"contender"`
	Runs      int      `json:"runs"`
	Failed    int      `json:"failed"`
	Cost      *float64 `json:"cost,omitempty"`
	CostSD    *float64 `json:"cost_sd,omitempty"`
	Gap       *float64 `json:"gap,omitempty"`
	GapSD     *float64 `json:"gap_sd,omitempty"`
	Seconds   float64  `json:"seconds"` // of a run
	// Leading is set for the lowest mean gap, and for those that a test with enough pairs cannot tell from it.
	Leading bool `json:"leading"`
}

// Test is a paired Wilcoxon signed-rank test on two contenders' gaps. The pairs are instances, since
// runs on one instance are not independent; for one instance they are seeds. A failure loses to any solution.
type Test struct {
	Group     string  `json:"group"`
	A         string  `json:"a"`
	B         string  `json:"b"`
	Wins      int     `json:"wins"` // of A
	Ties      int     `json:"ties"`
	Losses    int     `json:"losses"`
	Statistic float64 `json:"statistic"`
	P         float64 `json:"p"`
	Holm      float64 `json:"p_holm"`           // corrected for all pairs of the group
	Better    string  `json:"better,omitempty"` // the contender, if Holm is below the level
}

// Distribution is the family that an instance's name puts it in: tsp-cluster-200 for
// tsp-cluster-200-07, and the leading letters for names such as X-n101-k25 and la21.
func Distribution(name string) string {
	stem := strings.TrimRightFunc(name, unicode.IsDigit)
	if family := strings.TrimRight(stem, "-_#"); stem != name && family != stem && family != "" {
		return family
	}
	if end := strings.IndexFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }); end > 0 {
		return name[:end]
	}
	return name
}

// Groups summarises the comparison and tests it at a significance level. The last group holds all instances.
func (c *Comparison) Groups(by Grouping, level float64) (groups []Group) {
	names, members := c.partition(by)
	var all []int
	for i, instances := range members {
		groups, all = append(groups, c.group(names[i], instances, level)), append(all, instances...)
	}
	if len(groups) > 1 {
		groups = append(groups, c.group(Overall, all, level))
	}
	return groups
}

func (c *Comparison) partition(by Grouping) (names []string, members [][]int) {
	const manyInstances = 20
	place := map[string]int{}
	for i, inst := range c.Instances {
		name := inst.Name()
		if by != ByInstance {
			name = Distribution(name)
		}
		if _, seen := place[name]; !seen || by == ByInstance {
			place[name], names, members = len(names), append(names, name), append(members, nil)
		}
		members[place[name]] = append(members[place[name]], i)
	}
	if by == Auto && (len(c.Instances) <= manyInstances || 3*len(names) > len(c.Instances)) {
		return c.partition(ByInstance)
	}
	return names, members
}

// sample is a contender's observations in a group.
type sample struct{ costs, gaps []float64 }

func (c *Comparison) group(name string, instances []int, level float64) Group {
	g := Group{Name: name, Instances: len(instances)}
	samples := make([]sample, len(c.Contenders))
	for k, contender := range c.Contenders {
		summary := Summary{Group: name, Contender: contender.Name, Runs: len(instances) * len(c.Seeds)}
		samples[k] = c.observe(k, instances, &summary)
		if summary.Failed == 0 {
			summary.Cost, summary.CostSD = meanAndSpread(samples[k].costs)
			summary.Gap, summary.GapSD = meanAndSpread(samples[k].gaps)
		}
		g.Summaries = append(g.Summaries, summary)
	}
	g.test(samples, level)
	g.markLeaders(len(samples[0].gaps), level)
	return g
}

// observe returns one value for each pair of a test, and adds failures and time to the summary.
func (c *Comparison) observe(contender int, instances []int, summary *Summary) (all sample) {
	for _, i := range instances {
		var bySeed sample
		for seed := range c.Seeds {
			run, cost, gap := c.run(i, seed, contender), math.Inf(1), math.Inf(1)
			if run.Cost != nil {
				cost, gap = *run.Cost, *run.Gap
			} else {
				summary.Failed++
			}
			summary.Seconds += run.Seconds / float64(summary.Runs)
			bySeed = sample{append(bySeed.costs, cost), append(bySeed.gaps, gap)}
		}
		if len(instances) == 1 {
			return bySeed
		}
		// In one order, equal values from different seeds have equal means, and so stay a tie.
		slices.Sort(bySeed.gaps)
		all = sample{append(all.costs, stats.Mean(bySeed.costs)), append(all.gaps, stats.Mean(bySeed.gaps))}
	}
	return all
}

func meanAndSpread(values []float64) (mean, spread *float64) {
	if mean = new(stats.Mean(values)); len(values) > 1 {
		spread = new(stats.StdDev(values))
	}
	return mean, spread
}

func (g *Group) test(samples []sample, level float64) {
	var outcomes []stats.SignedRank
	var pValues []float64
	for a := range samples {
		for b := a + 1; b < len(samples); b++ {
			w, _ := stats.Wilcoxon(samples[a].gaps, samples[b].gaps) // of one size, and never NaN
			outcomes, pValues = append(outcomes, w), append(pValues, w.P)
			g.Tests = append(g.Tests, Test{
				Group: g.Name, A: g.Summaries[a].Contender, B: g.Summaries[b].Contender,
				Wins: w.Lower, Ties: w.Equal, Losses: w.Higher, Statistic: w.Statistic, P: w.P,
			})
		}
	}
	for i, adjusted := range stats.Holm(pValues) {
		t := &g.Tests[i]
		switch t.Holm = adjusted; {
		case adjusted >= level:
		case outcomes[i].PLess < outcomes[i].PGreater:
			t.Better = t.A
		default:
			t.Better = t.B
		}
	}
}

func (g *Group) markLeaders(pairs int, level float64) {
	var best *Summary
	for i, s := range g.Summaries {
		if s.Gap != nil && (best == nil || *s.Gap < *best.Gap) {
			best = &g.Summaries[i]
		}
	}
	// With too few pairs even a clean sweep is not significant, and marking all would say nothing.
	decisive := math.Ldexp(2*float64(len(g.Tests)), -pairs) < level
	for i, s := range g.Summaries {
		if s.Gap == nil || len(g.Tests) == 0 {
			continue
		}
		beaten := slices.ContainsFunc(g.Tests, func(t Test) bool {
			return t.Better == best.Contender && (t.A == s.Contender || t.B == s.Contender)
		})
		g.Summaries[i].Leading = *s.Gap == *best.Gap || decisive && !beaten
	}
}
