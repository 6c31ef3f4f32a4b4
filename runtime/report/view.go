package report

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"geak/runtime/graph/learn"
	"geak/runtime/internal/svg"
	"geak/runtime/journal"
	"geak/runtime/report/table"
)

// The size of a chart across the page.
const chartWidth, chartHeight = 1040, 320

// trainingFigure is what the steps of an evolution measure.
const trainingFigure = "mean scaled cost"

// muted is the colour of what stands in the background of a picture.
const muted = "#8f9aa8"

// view is a journal with the indices that the sections need.
type view struct {
	*journal.Log
	order  map[string]int               // of each candidate in Candidates
	result []*journal.Candidate         // the members of the result so far, by rank
	scores map[[2]string]*journal.Score // by candidate and instance
}

func newView(log *journal.Log) *view {
	v := &view{Log: log, order: map[string]int{}, scores: map[[2]string]*journal.Score{}}
	for i, c := range log.Candidates {
		v.order[c.ID] = i
	}
	for _, s := range log.Scores {
		v.scores[[2]string{s.Candidate, s.Instance}] = s
	}
	members := v.lastStep().Members
	if log.End != nil && len(log.End.Members) > 0 {
		members = log.End.Members
	}
	for _, id := range members {
		if i, known := v.order[id]; known {
			v.result = append(v.result, log.Candidates[i])
		}
	}
	return v
}

func (v *view) lastStep() journal.Step {
	if len(v.Steps) == 0 {
		return journal.Step{}
	}
	return *v.Steps[len(v.Steps)-1]
}

// measured leaves out the steps of an evolution in which no program worked yet: they have no cost.
func (v *view) measured() []*journal.Step {
	return slices.DeleteFunc(slices.Clone(v.Steps), func(step *journal.Step) bool { return !v.learns() && len(step.Members) == 0 })
}

func (v *view) learns() bool { return v.Header.Command == learn.Command }

func (v *view) objective() string {
	if v.learns() {
		return "mean gap (%)"
	}
	return trainingFigure
}

func (v *view) tiles() (tiles []tile) {
	outOf := func(used, budget int) string {
		if budget == 0 {
			return strconv.Itoa(used)
		}
		return fmt.Sprintf("%d of %d", used, budget)
	}
	if v.End != nil && v.End.HeldOutGap != nil {
		tiles = append(tiles, tile{percent(*v.End.HeldOutGap), "gap on held-out instances"})
	}
	if len(v.measured()) > 0 {
		tiles = append(tiles, tile{table.Float(v.lastStep().Best, 4).String(), v.objective() + " in training"})
	}
	tiles = append(tiles, tile{outOf(v.lastStep().Evaluations, v.Header.Evaluations), "evaluations"})
	working := 0
	for _, c := range v.Candidates {
		if c.Status == journal.OK {
			working++
		}
	}
	tiles = append(tiles, tile{outOf(working, len(v.Candidates)), "programs were new and worked"})
	usage := v.Usage()
	if usage.Money > 0 {
		tiles = append(tiles, tile{usage.Money.String(), "money spent"})
	}
	tiles = append(tiles, v.modelTiles()...)
	if usage.Estimated {
		return append(tiles, tile{outOf(usage.Total(), v.Header.Tokens), "tokens, partly estimated"})
	}
	return append(tiles, tile{outOf(usage.Total(), v.Header.Tokens), "tokens"})
}

func (v *view) convergence() template.HTML {
	steps := v.measured()
	if len(steps) == 0 {
		return ""
	}
	chart := svg.Chart{Width: chartWidth, Height: chartHeight, XLabel: "evaluations", YLabel: v.objective()}
	best := svg.Series{Name: "result, on the current training set", Color: svg.Color(0)}
	initial := svg.Series{Name: "result, on the first training set", Color: svg.Color(1)}
	if v.learns() {
		best.Name = "the searches of each pheromone update"
	}
	for i, step := range steps {
		x := float64(step.Evaluations)
		best.Points = append(best.Points, svg.Point{X: x, Y: step.Best})
		if !v.learns() && (step.Initial != step.Best || len(initial.Points) > 0) {
			initial.Points = append(initial.Points, svg.Point{X: x, Y: step.Initial})
		}
		if i > 0 && step.Phase != steps[i-1].Phase {
			chart.Dividers = append(chart.Dividers, float64(steps[i-1].Evaluations))
		}
	}
	chart.Series = []svg.Series{v.eachAlone(), initial, best}
	return picture(chart.String())
}

// eachAlone is the fitness of each heuristic that worked, at its evaluation. A user's own count as none.
func (v *view) eachAlone() svg.Series {
	series, evaluations := svg.Series{Name: "each program alone", Mark: svg.Haze, Color: muted}, 0
	for _, c := range v.Candidates {
		if v.learns() || c.Slot != v.Header.Subject {
			continue
		}
		if c.Operation != journal.Given {
			evaluations++
		}
		if c.Status == journal.OK {
			series.Points = append(series.Points, svg.Point{X: float64(evaluations), Y: c.Fitness})
		}
	}
	return series
}

// modelTiles split the spending of a run among its models, if it has several.
func (v *view) modelTiles() (tiles []tile) {
	for seat, name := range v.Header.Models {
		var usage journal.Usage
		for _, e := range v.Exchanges {
			if e.Seat == seat {
				usage = usage.Plus(e.Usage)
			}
		}
		label := "tokens of " + name
		if usage.Money > 0 {
			label += ", which cost " + usage.Money.String()
		}
		tiles = append(tiles, tile{fmt.Sprint(usage.Total()), label})
	}
	return tiles
}

func (v *view) tokens() template.HTML {
	if v.Usage().Total() == 0 {
		return ""
	}
	prompts := svg.Series{Name: "prompts", Color: svg.Color(0), Points: []svg.Point{{}}}
	replies := svg.Series{Name: "replies", Color: svg.Color(1), Points: []svg.Point{{}}}
	repairs := svg.Series{Name: "both, in repairs", Color: svg.Color(3), Points: []svg.Point{{}}}
	var all, repairing journal.Usage
	for i, e := range v.Exchanges {
		if all = all.Plus(e.Usage); e.Repair > 0 {
			repairing = repairing.Plus(e.Usage)
		}
		x := float64(i + 1)
		prompts.Points = append(prompts.Points, svg.Point{X: x, Y: float64(all.Prompt)})
		replies.Points = append(replies.Points, svg.Point{X: x, Y: float64(all.Reply)})
		repairs.Points = append(repairs.Points, svg.Point{X: x, Y: float64(repairing.Total())})
	}
	series := []svg.Series{prompts, replies, repairs}
	return picture(svg.Chart{Width: chartWidth, Height: 240, XLabel: "requests", YLabel: "tokens so far", Series: series}.String())
}

// outcome is a row of the table of statuses.
type outcome struct {
	journal.Outcome
	Share   float64
	Example string // the first such program's cause
}

func (v *view) outcomes() (rows []outcome) {
	var tally journal.Tally
	for _, c := range v.Candidates {
		tally.Add(*c)
	}
	for _, o := range tally {
		rows = append(rows, outcome{o, float64(o.Count) / float64(len(v.Candidates)), svg.Shorten(o.First.Failure, 140)})
	}
	return rows
}
