package synth

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"text/template"

	"geak/compile"
	"geak/runtime/journal"
)

// ErrBudget is Start's answer when the tokens or the money that are left do not pay for the task.
var ErrBudget = errors.New("the budget is spent")

// The defaults of Options.
const (
	DefaultRepairs  = 2
	DefaultParallel = 8
)

// Options are the settings of a Writer. They are part of a run's settings: its result depends on each.
type Options struct {
	Tokens      int               `json:"tokens,omitempty"` // the budget; 0 for none
	Spend       journal.Money     `json:"spend,omitempty"`  // the budget in money, at Prices; 0 for none
	Prices      Prices            `json:"prices,omitzero"`
	ReplyTokens int               `json:"reply_tokens,omitempty"` // the longest reply; 0 for what the model needs under a budget, else no limit
	Repairs     int               `json:"repairs"`                // how often diagnostics go back for one task
	Parallel    int               `json:"parallel"`               // tasks under way at a time; 0 for DefaultParallel
	Prompts     map[string]string `json:"prompts,omitempty"`      // templates that replace the standard ones, by name
}

// Task asks for one program or text.
type Task struct {
	ID   string // unique in its run, the same on resume, and fit for a file name
	Kind Kind
	Slot *compile.Slot // its card becomes the system message; nil for none
	Subject
	Parents []Parent
	Traits  map[string]string
	Seed    uint64

	Template   string // the prompt's name
	Data       any    // the template's dot
	Reflection *Reflection
	Base       string // the program that the prompt quotes first, and that a reply may answer with edits to

	// Check accepts the extracted code, or returns a *Fault or a diag.List to ask for a repair. Any other
	// error ends the run. Checks of several tasks run at the same time. A Text task without one yields prose.
	Check func(ctx context.Context, code string) error
}

// Reflection is a question that comes before a task's own. Its answer is stored in a field of the task's
// Data, which both templates see. A source that reads no prompt skips it.
type Reflection struct {
	Template string
	Answer   *string
}

// Fault is a reason for which Check refuses code.
type Fault struct {
	Status  journal.Status
	Message string
}

func (f *Fault) Error() string { return f.Message }

// Draft is the outcome of a task: its last attempt.
type Draft struct {
	Source      string // the code or text; empty if the reply held none
	Description string
	Origin      string
	Status      journal.Status
	Failure     string
	Repairs     int
	Seat        int           // the place of its model in a Panel
	Usage       journal.Usage // of all its exchanges
}

// Writer turns tasks into checked drafts, several at a time, within a budget of tokens and money.
//
// Each task is granted its share when it starts, and gives back what it did not use only when a later
// Start needs it, oldest first. So what is asked never depends on the order in which replies arrive.
type Writer struct {
	seats     []*seat // one for each model
	journal   *journal.Journal
	options   Options
	templates func() (*template.Template, error)

	open   []*Job    // started and not yet settled, oldest first
	left   allowance // after the usage of settled jobs and the grants of open ones
	streak *streak
}

// NewWriter returns a writer that records every exchange in the journal, and asks nothing that is there.
func NewWriter(source Source, j *journal.Journal, options Options) *Writer {
	options.Parallel = cmp.Or(options.Parallel, DefaultParallel)
	w := &Writer{seats: seatsOf(source, options), journal: j, options: options, left: options.allowance(), streak: newStreak()}
	w.templates = sync.OnceValues(func() (*template.Template, error) { return parsePrompts(options.Prompts) })
	return w
}

// ReadsPrompts reports whether the source can serve a Text task.
func (w *Writer) ReadsPrompts() bool { return w.seats[0].Source.ReadsPrompts() }

// Spent is the number of tokens in the replies so far. It is for progress: a result must not depend on it.
func (w *Writer) Spent() (tokens int) {
	for _, a := range w.Accounts() {
		tokens += a.Usage.Total()
	}
	return tokens
}

// Start begins a task, first waiting for earlier ones if too many are under way or they hold the tokens
// that it needs. Call it from one goroutine, in an order that is the same in every run.
func (w *Writer) Start(ctx context.Context, task Task) (*Job, error) {
	job := &Job{writer: w, task: task, base: task.Base, done: make(chan struct{})}
	prompt, err := job.prompt()
	if err != nil {
		return nil, err
	}
	if err := w.admit(job, promptSize(prompt)); err != nil {
		return nil, err
	}
	if job.meter = job.seat.meter; task.Kind != Text {
		job.seat.asked++
	}
	w.left = w.left.minus(job.grant)
	w.open = append(w.open, job)
	go job.run(ctx)
	return job, nil
}

// admit finds a job its model and its grant: the preferred model, or the next that the budget still pays for.
// Work that the journal holds stays with its model, and is replayed whatever the budget seems to allow now,
// since the prompts that it was measured by may have been reworded.
func (w *Writer) admit(job *Job, size int) error {
	first := cmp.Or(w.journal.Exchange(job.task.ID+reflectSuffix), w.journal.Exchange(job.task.ID))
	for _, s := range w.preferred() {
		for len(w.open) >= w.options.Parallel || len(w.open) > 0 && w.budgeted() && w.ample(s, size).within(w.left) != w.ample(s, size) {
			if err := w.settleOldest(); err != nil {
				return err
			}
		}
		fits := !w.budgeted() || w.journal.Candidate(job.task.ID) != nil || s.meter.room(size, w.left, s.Prices) > 0 && w.journal.End() == nil
		if first != nil {
			fits = first.Seat == s.index
		}
		if fits {
			if job.seat = s; w.budgeted() {
				job.grant = w.ample(s, size).within(w.left)
			}
			return nil
		}
	}
	return ErrBudget
}

// Close waits for the tasks that are under way, so that the journal can be closed after it. To cut them
// short, cancel their context first.
func (w *Writer) Close() {
	for _, job := range w.open {
		<-job.done
	}
}

func (w *Writer) budgeted() bool { return w.options.Budgeted() && w.ReadsPrompts() }

// ample is a grant that pays for a reflection, a first try and every repair, each of which quotes a reply.
func (w *Writer) ample(s *seat, promptBytes int) allowance {
	prices, repairs, reply := s.Prices, w.options.Repairs, s.meter.limit
	prompt := s.meter.promptTokens(promptBytes, w.options.allowance(), prices)
	return prices.needed((2+repairs)*prompt+repairs*reply, (2+repairs)*reply+s.meter.longestReply+leastReplyTokens)
}

func (w *Writer) settleOldest() error {
	job := w.open[0]
	draft, err := job.Wait()
	w.open = w.open[1:]
	w.left = w.left.plus(job.grant).minus(spentOn(draft.Usage))
	for _, c := range job.costs {
		job.seat.meter.observe(c)
	}
	return err
}
