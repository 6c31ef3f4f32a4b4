package learn

import (
	"context"
	"fmt"
	"slices"

	"geak/runtime/report/stats"
)

const (
	raceHeats = 4
	raceLevel = 0.05
)

// runner is one candidate value of a threshold.
type runner struct {
	value float64
	gaps  []float64 // on the same instances and seeds as the others'
}

// race settles each threshold in turn.
func (l *learner) race(ctx context.Context) error {
	for i, t := range l.graph.Thresholds {
		l.progress("racing " + t.Name)
		value, err := l.raceThreshold(ctx, i)
		if err != nil {
			return err
		}
		if l.graph.Thresholds[i].Value = value; value != t.Value {
			l.notify("threshold %s: %g in place of %g", t.Name, value, t.Value)
		}
	}
	return nil
}

// raceThreshold runs the candidates against the present value in heats, and drops each as soon as
// it is behind. The present value stays unless one that lasts is significantly better.
func (l *learner) raceThreshold(ctx context.Context, index int) (float64, error) {
	t := l.graph.Thresholds[index]
	field := []*runner{{value: t.Value}}
	for _, value := range t.Candidates {
		if value != t.Value {
			field = append(field, &runner{value: value})
		}
	}
	holder, level := field[0], raceLevel/float64(max(len(field)-1, 1))
	for heat := 0; heat < raceHeats && len(field) > 1; heat++ {
		for _, r := range field {
			trial := l.graph.Clone()
			trial.Thresholds[index].Value = r.value
			gaps, _, err := l.measure(ctx, fmt.Sprintf("race/%s/%g/%d", t.Name, r.value, heat), trial, heat)
			if err != nil {
				return 0, err
			}
			r.gaps = append(r.gaps, gaps...)
		}
		field = slices.DeleteFunc(field, func(r *runner) bool { return r != holder && chanceAhead(r.gaps, holder.gaps) > 0.6 })
	}
	winner := holder
	for _, r := range field[1:] {
		if chanceAhead(r.gaps, holder.gaps) < level && stats.Mean(r.gaps) < stats.Mean(winner.gaps) {
			winner = r
		}
	}
	return winner.value, nil
}

// chanceAhead is the p-value of x being as far below y as it is by chance alone.
func chanceAhead(x, y []float64) float64 {
	test, err := stats.Wilcoxon(x, y)
	if err != nil {
		return 1
	}
	return test.PLess
}
