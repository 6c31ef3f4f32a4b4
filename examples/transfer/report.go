package main

import (
	"context"
	"math"
	"os"

	"geak/runtime/eval"
	"geak/runtime/problem/nas"
	"geak/runtime/report/stats"
	"geak/runtime/report/table"
	"geak/runtime/solve"
)

// score counts the pairs by how their mean accuracy compares with a rival's.
type score struct {
	wins, significant, tiesAtOptimum, ties, losses int
	own, other                                     []float64 // the mean of each pair
}

func (s *score) add(p pair, rival []float64) error {
	const rounding = 1e-9
	own, other := stats.Mean(p.accuracies), stats.Mean(rival)
	s.own, s.other = append(s.own, own), append(s.other, other)
	optimum, _ := p.target.BestKnown()
	test, err := stats.Wilcoxon(p.accuracies, rival)
	switch {
	case own > other+rounding:
		if s.wins++; test.P < 0.05 {
			s.significant++
		}
	case own < other-rounding:
		s.losses++
	case math.Abs(own-p.target.Percent(optimum)) < rounding:
		s.tiesAtOptimum++
	default:
		s.ties++
	}
	return err
}

// report holds the pairs against the baselines, and against the same operators under uniform pheromones.
func report(ctx context.Context, pool *eval.Pool, pairs []pair) error {
	t := table.New("against", "wins", "at p < 0.05", "ties at the optimum", "other ties", "losses", "geak", "rival", "p")
	for _, rival := range []string{"random", "regevo", "uniform"} {
		job := solve.Job{Baseline: rival}
		if rival == "uniform" {
			job = solve.Job{Document: pairs[0].learned.Uniform().Text()}
		}
		var s score
		results := map[*nas.Table][]float64{}
		for _, p := range pairs {
			var err error
			if results[p.target] == nil {
				results[p.target], err = search(ctx, pool, job, p.target)
			}
			if err == nil {
				err = s.add(p, results[p.target])
			}
			if err != nil {
				return err
			}
		}
		test, err := stats.Wilcoxon(s.own, s.other)
		if err != nil {
			return err
		}
		t.Add(table.Text(rival), table.Int(s.wins), table.Int(s.significant), table.Int(s.tiesAtOptimum), table.Int(s.ties), table.Int(s.losses),
			table.Float(stats.Mean(s.own), 2), table.Float(stats.Mean(s.other), 2), table.Probability(test.P))
	}
	return t.Write(os.Stdout, table.Terminal)
}
