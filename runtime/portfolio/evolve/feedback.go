package evolve

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"geak/interp"
	"geak/runtime/eval"
	"geak/runtime/journal"
	"geak/runtime/portfolio"
	"geak/runtime/report/stats"
)

// standing says where a program wins and loses on the training set.
type standing struct {
	Against      string // whom it is set against
	Wins, Losses int
	// Strong and Weak are its mean lead on the best and on the worst third of the instances, in hundredths of
	// the baseline's cost.
	Strong, Weak float64
	Contrasts    []contrast // the traits that tell those thirds apart, the clearest first
}

// contrast is a trait with its mean on either third.
type contrast struct {
	Trait, Strong, Weak string
	clarity             float64
}

// standingOf sets a program against the best of some rivals on each instance, or with none against the
// baseline. It is nil if they tie everywhere.
func (r *run) standingOf(c *candidate, rivals []*candidate, against string) *standing {
	s := standing{Against: against}
	leads, order := make([]float64, len(c.costs)), make([]int, len(c.costs))
	for x, cost := range c.costs {
		best := 1.0
		if len(rivals) > 0 {
			best = slices.MinFunc(costsOf(rivals), func(a, b portfolio.Costs) int { return cmp.Compare(a[x], b[x]) })[x]
		}
		const rounding = 1e-10
		if leads[x], order[x] = 100*(best-cost), x; leads[x] > rounding {
			s.Wins++
		} else if leads[x] < -rounding {
			s.Losses++
		}
	}
	if s.Wins+s.Losses == 0 {
		return nil
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(leads[y], leads[x]) })
	third := (len(order) + 2) / 3
	thirds := func(values []float64) (strong, weak float64) {
		for i := range third {
			strong, weak = strong+values[order[i]], weak+values[order[len(order)-1-i]]
		}
		return strong / float64(third), weak / float64(third)
	}
	s.Strong, s.Weak = thirds(leads)
	for i, t := range r.portraitOf(0).traits {
		values := make([]float64, len(leads))
		for x := range values {
			values[x] = r.portraitOf(x).traits[i].value
		}
		strong, weak := thirds(values)
		found := contrast{t.name, brief(strong), brief(weak), math.Abs(stats.Pearson(values, leads))}
		if beyondChance(found.clarity, len(leads)) && found.Strong != found.Weak {
			s.Contrasts = append(s.Contrasts, found)
		}
	}
	const shown = 2
	slices.SortStableFunc(s.Contrasts, func(a, b contrast) int { return cmp.Compare(b.clarity, a.clarity) })
	s.Contrasts = s.Contrasts[:min(len(s.Contrasts), shown)]
	return &s
}

// beyondChance reports whether a correlation over n instances has a t statistic of 2.5, since a model would
// explain a chance one just as readily.
func beyondChance(correlation float64, n int) bool {
	const t = 2.5
	squared := float64(correlation * correlation)
	return n > 3 && squared*float64(n-2) >= t*t*(1-squared)
}

// fuelUse says how much of its fuel a program uses on the training instance where that is most, and on which lines.
type fuelUse struct {
	Percent float64      `json:"percent"`
	Lines   []costlyLine `json:"lines,omitempty"`
}

type costlyLine struct {
	Percent float64 `json:"percent"` // of the program's own
	Text    string  `json:"text"`
}

// fuelUseOf profiles a program once.
func (r *run) fuelUseOf(ctx context.Context, c *candidate) (fuelUse, error) {
	const shown, leastPercent, width = 2, 15, 80
	return journal.Memo(r.journal, "profile "+c.ID, func() (use fuelUse, err error) {
		share := func(t trainee) float64 {
			score := cmp.Or(r.journal.Score(c.ID, t.Name()), &journal.Score{})
			return float64(score.Fuel) / float64(r.trainingFuel(t.Instance))
		}
		inst := slices.MaxFunc(r.training, func(a, b trainee) int { return cmp.Compare(share(a), share(b)) }).Instance
		job := r.heuristicJob(c.Source, r.trainingFuel(inst))
		job.Profile = true
		results, err := eval.All(ctx, r.Evaluator, []eval.Task{{Job: job, Instance: inst, Seed: r.Seed}})
		if err != nil {
			return use, err
		}
		lines, err := eval.DetailOf[[]interp.LineFuel](results[0])
		used, texts := float64(max(results[0].Fuel, 1)), strings.Split(c.Source, "\n")
		use.Percent = 100 * used / float64(job.Fuel)
		for _, line := range lines[:min(len(lines), shown)] {
			if percent := min(100, 100*float64(line.Fuel)/used); percent >= leastPercent && line.Line >= 1 && line.Line <= len(texts) {
				use.Lines = append(use.Lines, costlyLine{percent, abridged(texts[line.Line-1], width)})
			}
		}
		return use, err
	})
}

// abridged cuts a text to one line of so many characters.
func abridged(text string, width int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > width {
		return string(line[:width]) + "..."
	}
	return string(line)
}

// giveFeedback says how the first parent of a proposal does, beside the other parent or else beside the
// programs that it competes with, and where each parent's fuel goes.
func (r *run) giveFeedback(ctx context.Context, p *proposal) error {
	parent := p.parents[0]
	rivals, against := p.parents[1:], "the other program"
	if len(rivals) == 0 {
		rivals, against = without(slices.Concat(r.members, p.rivals), parent), "the best other program on each"
	}
	if len(rivals) == 0 {
		against = p.prompt.Baseline
	}
	p.prompt.Standing = r.standingOf(parent, rivals, against)
	for i, parent := range p.parents {
		use, err := r.fuelUseOf(ctx, parent)
		if err != nil {
			return err
		}
		p.prompt.Parents[i].Fuel = &use
	}
	return nil
}
