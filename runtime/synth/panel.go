package synth

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"geak/runtime/journal"
)

// Panel is a Source of several models that read prompts. A Writer gives each task, with its reflection and its
// repairs, to the model that has gained most for its cost.
type Panel []Panelist

// Panelist is one model of a Panel.
type Panelist struct {
	Name   string
	Source Source
	Prices Prices
}

// ReadsPrompts is true.
func (Panel) ReadsPrompts() bool { return true }

// Ask asks the first model. Only a Writer chooses.
func (p Panel) Ask(ctx context.Context, request Request) (Reply, error) {
	return p[0].Source.Ask(ctx, request)
}

// Account is what one model has done in a run.
type Account struct {
	Model    string        `json:"model"`
	Programs int           `json:"programs"`
	Valid    int           `json:"valid"`
	Gain     float64       `json:"gain"`
	Usage    journal.Usage `json:"usage"`
}

// seat is a Writer's record of one model. But for paid, it changes only in the order of the tasks.
type seat struct {
	Panelist
	index   int
	meter   meter
	asked   int     // programs, those under way too
	account Account // of the drafts that were taken in

	mu   sync.Mutex
	paid journal.Usage // for all replies so far
}

func seatsOf(source Source, options Options) (seats []*seat) {
	panel, several := source.(Panel)
	if !several {
		panel = Panel{{Source: source, Prices: options.Prices}}
	}
	for i, p := range panel {
		s := &seat{Panelist: p, index: i, account: Account{Model: p.Name}, meter: meter{limit: options.ReplyTokens}}
		if endpoint, ok := p.Source.(*Endpoint); ok {
			s.meter.limit = cmp.Or(endpoint.config.ReplyTokens, s.meter.limit)
		}
		if s.meter.limit == 0 && options.Budgeted() {
			s.meter.limit, s.meter.raisable = defaultReplyTokens, true
		}
		seats = append(seats, s)
	}
	return seats
}

func (s *seat) pay(u journal.Usage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paid = s.paid.Plus(u)
}

// Take enters a program in the account of its Draft.Seat, with whether it has worked in the end. Call it and
// Credit from the goroutine that calls Start, in an order that is the same in every run.
func (w *Writer) Take(seat int, usage journal.Usage, valid bool) {
	a := &w.seats[seat].account
	if a.Programs, a.Usage = a.Programs+1, a.Usage.Plus(usage); valid {
		a.Valid++
	}
}

// Credit tells the writer what a model's program was worth, where 1 is a program that improved the result.
func (w *Writer) Credit(seat int, gain float64) { w.seats[seat].account.Gain += gain }

// Accounts has one entry for each model.
func (w *Writer) Accounts() (accounts []Account) {
	for _, s := range w.seats {
		s.mu.Lock()
		accounts = append(accounts, s.account)
		accounts[s.index].Usage = s.paid
		s.mu.Unlock()
	}
	return accounts
}

// preferred ranks the models by their gain for their cost. Each is taken to have one more success than it has,
// so all are tried, and one that has had bad luck is asked again once the others have spent as much.
func (w *Writer) preferred() []*seat {
	// A model that is all but free would otherwise use up the evaluations, whatever it writes.
	const cheapest = 1.0 / 16
	costs := make([]float64, len(w.seats))
	priced := slices.ContainsFunc(w.seats, func(s *seat) bool { return s.Prices != Prices{} })
	for i, s := range w.seats {
		costs[i] = s.usualCost(priced)
	}
	least := cheapest * slices.Max(costs)
	spentForGain := func(s *seat) float64 { return float64(s.asked) * max(costs[s.index], least) / (1 + s.account.Gain) }
	return slices.SortedStableFunc(slices.Values(w.seats), func(a, b *seat) int { return cmp.Compare(spentForGain(a), spentForGain(b)) })
}

// usualCost is that of a program with its repairs, in money or else in tokens.
func (s *seat) usualCost(priced bool) float64 {
	usage, count := s.account.Usage, float64(s.account.Programs)
	if usage.Total() == 0 {
		usage, count = journal.Usage{Prompt: 1000, Reply: 500}, 1
	}
	if priced {
		return float64(s.Prices.Of(usage)) / count
	}
	return float64(usage.Total()) / count
}
