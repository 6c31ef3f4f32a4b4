package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"geak/interp/rng"
	"geak/lang/diag"
	"geak/runtime/journal"
	"geak/runtime/version"
)

// reflectSuffix makes the ID of a task's reflection from the task's own.
const reflectSuffix = "-reflect"

// Job is a task under way.
type Job struct {
	writer *Writer
	task   Task
	seat   *seat
	grant  allowance // its share of the budget
	meter  meter
	costs  []cost
	base   string // what edits apply to: the task's Base, and in a repair the last attempt

	done  chan struct{}
	draft Draft
	err   error
}

// Wait returns the task's outcome; any goroutine may call it. A draft that failed is no error: an error
// means that the run cannot go on.
func (j *Job) Wait() (Draft, error) {
	<-j.done
	return j.draft, j.err
}

func (j *Job) run(ctx context.Context) {
	defer close(j.done)
	if j.err = j.reflect(ctx); j.err == nil {
		j.err = j.write(ctx)
	}
	j.draft.Seat = j.seat.index
	if recorded := j.writer.journal.Candidate(j.task.ID); recorded != nil && recorded.Status == journal.OK && j.draft.Status != journal.OK {
		j.draft.Recall(recorded) // the run has built on it
	}
}

// Recall gives the draft the outcome that a run recorded for it, perhaps under an earlier version of geak.
func (d *Draft) Recall(c *journal.Candidate) {
	d.Source, d.Description, d.Origin, d.Status, d.Failure, d.Repairs = c.Source, c.Description, c.Origin, c.Status, c.Failure, c.Repairs
}

// reflect asks the task's preliminary question, unless that would leave too little for the task itself.
func (j *Job) reflect(ctx context.Context) error {
	reflection := j.task.Reflection
	if reflection == nil || !j.writer.ReadsPrompts() {
		return nil
	}
	question, err := j.writer.render(reflection.Template, j.task.Data)
	if err != nil {
		return err
	}
	request := Request{ID: j.task.ID + reflectSuffix, Kind: Text, Messages: []journal.Message{{Role: "user", Content: question}}}
	exchange, err := j.exchange(ctx, request, 0, allowance{j.grant.tokens / 3, j.grant.money / 3})
	if exchange != nil {
		*reflection.Answer = prose(exchange.Reply)
	}
	return err
}

// write asks for the task's program, and for repairs until one passes or none is left.
func (j *Job) write(ctx context.Context) error {
	prompt, err := j.prompt()
	if err != nil {
		return err
	}
	j.draft.Status, j.draft.Failure = journal.NoReply, ErrBudget.Error()
	for repair, messages := 0, prompt; ; repair++ {
		exchange, err := j.exchange(ctx, j.request(repair, messages), repair, j.grant.minus(spentOn(j.draft.Usage)))
		if err != nil || exchange == nil {
			return err
		}
		if exchange.Failure != "" && repair > 0 {
			return nil // the last diagnostics say more than the silence after them
		}
		if err := j.judge(ctx, exchange); err != nil {
			return err
		}
		// A recorded repair is taken even if this version of geak would have passed the attempt before it.
		repaired := j.writer.journal.Exchange(j.request(repair+1, nil).ID) != nil
		if !repaired && (j.draft.Status == journal.OK || j.draft.Status == journal.NoReply || repair >= j.writer.options.Repairs) {
			return nil
		}
		if messages, err = j.repairPrompt(prompt); err != nil {
			return err
		}
	}
}

func (j *Job) request(repair int, messages []journal.Message) Request {
	task := j.task
	request := Request{ID: task.ID, Messages: messages, Kind: task.Kind, Slot: task.Slot, Subject: task.Subject, Parents: task.Parents, Traits: task.Traits, Seed: task.Seed}
	if repair > 0 {
		request.ID = fmt.Sprintf("%s-repair%d", task.ID, repair)
		request.Seed = rng.Derive(task.Seed, "repair", uint64(repair))
	}
	return request
}

// exchange returns the recorded answer to a request, or gets and records one. It returns nil if the
// request does not fit in what it is allowed, or if the journal shows that the task did without it.
func (j *Job) exchange(ctx context.Context, request Request, repair int, allowed allowance) (*journal.Exchange, error) {
	w := j.writer
	exchange := w.journal.Exchange(request.ID)
	if exchange == nil {
		request.MaxTokens = j.meter.limit
		if w.budgeted() {
			request.MaxTokens = min(request.MaxTokens, j.meter.room(promptSize(request.Messages), allowed, j.seat.Prices))
		}
		if w.budgeted() && request.MaxTokens == 0 || w.journal.Candidate(j.task.ID) != nil || w.journal.End() != nil {
			return nil, nil
		}
		var err error
		if exchange, err = j.ask(ctx, request, repair); err != nil {
			return nil, err
		}
	}
	spent := cost{promptSize(exchange.Prompt), exchange.Usage, starved(exchange)}
	j.costs = append(j.costs, spent)
	j.meter.observe(spent)
	j.draft.Usage = j.draft.Usage.Plus(exchange.Usage)
	j.seat.pay(exchange.Usage)
	return exchange, nil
}

// ask gets and records a reply, unless the source has stopped answering.
func (j *Job) ask(ctx context.Context, request Request, repair int) (*journal.Exchange, error) {
	w := j.writer
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	number, err := w.streak.begin()
	if err != nil {
		return nil, err
	}
	asked := w.journal.Now()
	request.Reworded = w.journal.Header().Version != version.String()
	reply, err := j.seat.Source.Ask(ctx, request)
	exchange := &journal.Exchange{
		ID: request.ID, Task: j.task.ID, Repair: repair, Prompt: request.Messages, Reply: plainText(reply.Text),
		Model: reply.Model, Seat: j.seat.index, Usage: reply.Usage, CutOff: reply.CutOff, Failure: plainText(reply.Failure),
	}
	if w.ReadsPrompts() && editsIn(exchange.Reply) != nil {
		exchange.Base = cmp.Or(reply.Base, j.base)
	}
	if err == nil {
		err = j.record(exchange, number, reply.Trouble, asked)
	}
	return exchange, w.streak.end(err)
}

// record has a reply that was paid for on the disk before anything uses it.
func (j *Job) record(exchange *journal.Exchange, number int, trouble Trouble, asked journal.Mark) error {
	w, record := j.writer, journal.Record{Exchange: exchange}
	if !w.ReadsPrompts() {
		return w.journal.Add(record)
	}
	if exchange.Usage.Total() == 0 && exchange.Failure == "" {
		exchange.Usage = estimateUsage(exchange.Prompt, exchange.Reply)
	}
	exchange.Usage.Money = j.seat.Prices.Of(exchange.Usage)
	cause := exchange.Failure
	switch {
	case trouble == Empty:
		cause = "the replies are empty (no_code)"
	case trouble == Starved && j.meter.raisable:
		return w.journal.Commit(record, asked) // the next request has a higher limit
	case trouble == Starved:
		cause = fmt.Sprintf("the model spends all %d tokens of a reply on reasoning (cut_off); "+
			"raise --reply-tokens, or lower --reasoning-effort, as `geak resume` can too", exchange.Usage.Reply)
	}
	if w.streak.note(failure{number, j.seat, trouble, cause}, w.journal); trouble == Refused || trouble == Exhausted {
		return w.journal.AddProvisional(record)
	}
	return w.journal.Commit(record, asked)
}

// judge makes the draft of a reply.
func (j *Job) judge(ctx context.Context, exchange *journal.Exchange) error {
	draft := &j.draft
	before := *draft
	*draft = Draft{Origin: exchange.Model, Repairs: exchange.Repair, Usage: draft.Usage, Status: journal.OK}
	var misfit error
	if exchange.Base == "" || exchange.CutOff {
		draft.Source, draft.Description = j.extract(exchange)
	} else {
		draft.Source, misfit = edited(exchange.Base, editsIn(exchange.Reply))
		draft.Description = describeEdits(exchange.Reply)
	}
	if (before.Source != "" || before.Status == journal.BadEdit) && before.Status != journal.Duplicate { // a repair's words, if any, are about the mending
		draft.Description = cmp.Or(before.Description, draft.Description)
	}
	j.base = cmp.Or(draft.Source, j.base)
	switch {
	case misfit != nil:
		draft.Status, draft.Failure = journal.BadEdit, misfit.Error()
	case exchange.Failure != "":
		draft.Status, draft.Failure = journal.NoReply, exchange.Failure
	case draft.Source == "" && exchange.CutOff:
		draft.Status, draft.Failure = journal.CutOff, "the reply was cut off at its length limit"
	case draft.Source == "" && strings.TrimSpace(exchange.Reply) == "":
		draft.Status, draft.Failure = journal.NoCode, "the reply was empty"
	case draft.Source == "":
		draft.Status, draft.Failure = journal.NoCode, "the reply held no code: "+oneLine(withoutReasoning(exchange.Reply), 120)
	case j.task.Check != nil:
		return draft.Refuse(j.task.Check(ctx, draft.Source))
	}
	return nil
}

// Refuse marks the draft with Check's verdict, and returns any error that is not one.
func (d *Draft) Refuse(err error) error {
	if fault, ok := errors.AsType[*Fault](err); ok {
		d.Status, d.Failure = fault.Status, plainText(fault.Message)
		return nil
	}
	if faults, ok := errors.AsType[diag.List](err); ok {
		d.Status, d.Failure = journal.Rejected, Explain(faults, d.Source)
		return nil
	}
	return err
}

func (j *Job) extract(exchange *journal.Exchange) (source, description string) {
	if !j.writer.ReadsPrompts() {
		return exchange.Reply, ""
	}
	if j.task.Kind == Text && j.task.Check == nil {
		return prose(exchange.Reply), ""
	}
	a := splitFences(withoutReasoning(exchange.Reply))
	switch {
	case exchange.CutOff && (a.endsInCode() || exchange.Base != ""): // a program's first half may well compile
		return "", ""
	case j.task.Kind != Text:
		return extractProgram(a)
	case len(a.blocks) > 0:
		return a.blocks[len(a.blocks)-1], describe(a.prose)
	}
	return dedent(strings.Split(a.prose, "\n")), ""
}

// prose is a reply as later prompts quote it.
func prose(reply string) string {
	const maxProse = 1200
	return oneLine(withoutReasoning(reply), maxProse)
}

// prompt renders the task's first messages.
func (j *Job) prompt() ([]journal.Message, error) {
	if !j.writer.ReadsPrompts() {
		return nil, nil
	}
	question, err := j.writer.render(j.task.Template, j.task.Data)
	messages := []journal.Message{{Role: "user", Content: question}}
	if err != nil || j.task.Slot == nil {
		return messages, err
	}
	card, err := j.writer.render("card", newCard(j.task.Slot, j.task.Subject))
	return append([]journal.Message{{Role: "system", Content: card}}, messages...), err
}

// repairPrompt quotes only the last attempt's code, without the reasoning and the attempts before it.
func (j *Job) repairPrompt(prompt []journal.Message) ([]journal.Message, error) {
	if !j.writer.ReadsPrompts() {
		return nil, nil
	}
	const maxQuoted = 32 << 10
	attempt, data := "(no code)", struct {
		Draft
		Edit bool
	}{Draft: j.draft}
	// Edits that did not fit leave the last attempt in place, so it is quoted again.
	if (j.draft.Source != "" || j.draft.Status == journal.BadEdit && j.base != j.task.Base) && len(j.base) <= maxQuoted {
		attempt, data.Edit = fenced(j.base), j.task.Kind != Text && Long(j.base)
	}
	complaint, err := j.writer.render("repair", data)
	return slices.Concat(prompt, []journal.Message{{Role: "assistant", Content: attempt}, {Role: "user", Content: complaint}}), err
}

// Explain words the faults of a text for its writer. The first few are enough to act on.
func Explain(faults diag.List, source string) string {
	const maxFaults = 6
	return strings.TrimSpace(faults[:min(len(faults), maxFaults)].Render("program", source))
}
