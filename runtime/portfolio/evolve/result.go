package evolve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"geak/runtime/journal"
	"geak/runtime/portfolio"
	"geak/runtime/problem"
	"geak/runtime/problem/reference"
	"geak/runtime/synth"
)

// Result is a finished run.
type Result struct {
	Document    string          `json:"document"` // the path of the portfolio
	Slot        string          `json:"slot"`
	Method      string          `json:"method"`
	Model       string          `json:"model"`
	Models      []synth.Account `json:"models,omitempty"` // if there are several
	Seed        uint64          `json:"seed"`
	Reason      string          `json:"ended_by"` // "evaluations", "tokens" or "money"
	Evaluations int             `json:"evaluations"`
	Tokens      int             `json:"tokens"`
	Failures    journal.Tally   `json:"failures"`
	Instances   int             `json:"training_instances"`
	Members     []Member        `json:"members"`
	HeldOut     []HeldOut       `json:"held_out"`
	Gap         *float64        `json:"gap,omitempty"` // the mean of the held-out gaps
	// Baseline names the task whose seed costs are relative to.
	Baseline string `json:"baseline"`
	// Means are those of the held-out costs, in the instances' own units, for a run that starts from its seed.
	Means *Means `json:"held_out_means,omitempty"`
}

// Means sets a portfolio beside the seed.
type Means struct {
	Portfolio float64 `json:"portfolio"`
	Seed      float64 `json:"seed"`
}

// Member describes a member of the portfolio.
type Member struct {
	Name        string  `json:"name"`
	Origin      string  `json:"origin"`
	Description string  `json:"description"`
	Cost        float64 `json:"relative_cost"` // its mean on the training set, where the baseline has 1 and less is better
	Wins        int     `json:"wins"`          // the training instances on which no member is better
}

// HeldOut is the portfolio's result on an instance that it was not trained on.
type HeldOut struct {
	Instance  string   `json:"instance"`
	Member    string   `json:"member,omitempty"` // the best; empty if all failed
	Cost      float64  `json:"cost"`
	Reference float64  `json:"reference,omitempty"` // the best known cost, or else the reference solver's
	Gap       *float64 `json:"gap,omitempty"`       // in percent
}

// conclude saves the portfolio and measures it on the held-out instances.
func (r *run) conclude(ctx context.Context) (*Result, error) {
	if err := r.save(); err != nil {
		return nil, err
	}
	result := &Result{
		Document: r.journal.Path(Document), Slot: r.Slot, Method: r.Method, Model: strings.Join(r.Model.Names(), ","), Seed: r.Seed,
		Reason: "evaluations", Evaluations: r.evaluations, Tokens: r.writer.Spent(), Failures: append(journal.Tally{}, r.failures...),
		Instances: len(r.training), Baseline: r.target.baseline.Name,
	}
	if accounts := r.writer.Accounts(); len(accounts) > 1 {
		result.Models = accounts
	}
	if r.outOfTokens {
		result.Reason = r.Model.Binding(r.usage)
	}
	for _, c := range r.members {
		result.Members = append(result.Members, Member{c.ID, c.Origin, c.Description, c.Fitness, wins(c, r.members)})
	}
	var err error
	if result.HeldOut, err = r.testHeldOut(ctx); err != nil {
		return nil, err
	}
	result.Gap = meanGap(result.HeldOut)
	if result.Means, err = r.heldOutMeans(ctx, result.HeldOut); err != nil {
		return nil, err
	}
	end := &journal.End{Document: Document, Reason: result.Reason, Members: idsOf(r.members), HeldOutGap: result.Gap}
	if err := r.journal.Add(journal.Record{End: end}); err != nil {
		return nil, err
	}
	return result, r.journal.Sync()
}

// wins counts the training instances on which none of the rivals is better than c.
func wins(c *candidate, rivals []*candidate) (count int) {
	for x, cost := range c.costs {
		if !slices.ContainsFunc(rivals, func(rival *candidate) bool { return rival.costs[x] < cost }) {
			count++
		}
	}
	return count
}

// save writes the portfolio's document. Nothing in it depends on the machine, the folder or the time.
func (r *run) save() error {
	p := portfolio.Portfolio{Name: "evolved", Slot: r.Slot, Held: r.target.Task}
	p.Doc = fmt.Sprintf("Made by %s with seed %d, in %d evaluations on %d instances.", r.Method, r.Seed, r.evaluations, len(r.training))
	if r.Method == selectOnly {
		p.Name, p.Doc = "selected", fmt.Sprintf("Selected from %d programs on %d instances.", len(r.From), len(r.training))
	}
	for _, c := range r.members {
		p.Members = append(p.Members, portfolio.Member{Name: c.ID, Origin: c.Origin, Source: c.Source})
	}
	text, err := p.Format()
	if err != nil {
		return err
	}
	r.saved = r.members
	return r.journal.WriteFile(Document, []byte(text))
}

// testHeldOut runs the members on the held-out instances, with no less fuel than `geak eval` gives them.
func (r *run) testHeldOut(ctx context.Context) ([]HeldOut, error) {
	references, err := journal.Memo(r.journal, "held-out references", func() ([]float64, error) {
		return r.references(ctx, reference.Thorough, r.heldOut...)
	})
	if err != nil {
		return nil, err
	}
	rows := make([]HeldOut, len(r.heldOut))
	for x, inst := range r.heldOut {
		record := r.instanceRecord(inst, journal.HeldOut)
		record.Reference = references[x]
		if err := r.journal.Add(journal.Record{Instance: record}); err != nil {
			return nil, err
		}
		rows[x] = HeldOut{Instance: inst.Name(), Reference: references[x]}
	}
	for _, member := range r.members {
		scores, err := r.scores(ctx, member, r.heldOut, func(inst problem.Instance) int64 { return max(r.Fuel, r.target.DefaultFuel(inst)) })
		if err != nil {
			return nil, err
		}
		for x, score := range scores {
			r.offer(&rows[x], score)
		}
	}
	return rows, nil
}

// offer takes a member's score, if it is the best so far.
func (r *run) offer(h *HeldOut, score *journal.Score) {
	if score.Status != journal.OK || h.Member != "" && !r.better(score.Cost, h.Cost) {
		return
	}
	if h.Member, h.Cost = score.Candidate, score.Cost; h.Reference != 0 {
		h.Gap = new(100 * r.sign() * (h.Cost - h.Reference) / math.Abs(h.Reference))
	}
}

// heldOutMeans is nil unless the portfolio solves every held-out instance.
func (r *run) heldOutMeans(ctx context.Context, rows []HeldOut) (*Means, error) {
	if !r.target.seeded() || len(rows) == 0 || slices.ContainsFunc(rows, func(h HeldOut) bool { return h.Member == "" }) {
		return nil, nil
	}
	seeds, err := r.baselines(ctx, r.heldOut...)
	var means Means
	for x, seed := range seeds {
		means.Portfolio, means.Seed = means.Portfolio+rows[x].Cost, means.Seed+seed.Cost
	}
	return &Means{means.Portfolio / float64(len(rows)), means.Seed / float64(len(rows))}, err
}

// meanGap is nil unless every instance has a gap, since a mean over the easy ones would flatter.
func meanGap(rows []HeldOut) *float64 {
	var gaps portfolio.Costs
	for _, row := range rows {
		if row.Gap == nil {
			return nil
		}
		gaps = append(gaps, *row.Gap)
	}
	if len(gaps) == 0 {
		return nil
	}
	return new(portfolio.Performance(gaps))
}

// ErrNothingWorks ends a run that has spent its budget without one working heuristic.
var ErrNothingWorks = errors.New("no program worked")

func (r *run) nothingWorks() error {
	if len(r.failures) == 0 && r.outOfTokens && r.Model.Spend > 0 {
		return fmt.Errorf("%w: the budget does not pay for one prompt and its reply", ErrNothingWorks)
	}
	if len(r.failures) == 0 && r.outOfTokens {
		return fmt.Errorf("%w: a budget of %d tokens does not pay for one prompt and its reply", ErrNothingWorks, r.Model.Tokens)
	}
	var examples strings.Builder
	for _, f := range r.failures {
		fmt.Fprintf(&examples, "\nThe first %s was %s: %s", f.Status, f.First.ID, f.First.Failure)
	}
	return fmt.Errorf("%w: %s%s", ErrNothingWorks, r.failures, &examples)
}
