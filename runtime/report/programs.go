package report

import (
	"strconv"
	"strings"

	"geak/runtime/journal"
)

// programData is what the page's script browses. Prompts repeat the language card and their parents'
// code, so each long text is a list of indices into one table of paragraphs.
type programData struct {
	Paragraphs []string       `json:"paragraphs"`
	Programs   []programEntry `json:"programs"`
	index      map[string]int
}

type text []int

type programEntry struct {
	ID          string         `json:"id"`
	Slot        string         `json:"slot"`
	Phase       int            `json:"phase"`
	Operation   string         `json:"operation"`
	Parents     []string       `json:"parents,omitempty"`
	Origin      string         `json:"origin"`
	Status      journal.Status `json:"status"`
	Fitness     *float64       `json:"fitness,omitempty"`
	Tokens      int            `json:"tokens,omitempty"`
	Member      bool           `json:"member,omitempty"`
	Description text           `json:"description,omitempty"`
	Source      text           `json:"source,omitempty"`
	Failure     text           `json:"failure,omitempty"`
	Turns       []turn         `json:"turns,omitempty"`
}

// turn is one message to or from the model.
type turn struct {
	Role string `json:"role"`
	Text text   `json:"text"`
}

// programFragment is the part of a link that selects a program.
func programFragment(index int) string { return "program-" + strconv.Itoa(index) }

func (d *programData) intern(whole string) (t text) {
	if whole == "" {
		return nil
	}
	for paragraph := range strings.SplitSeq(whole, "\n\n") {
		i, known := d.index[paragraph]
		if !known {
			i, d.Paragraphs = len(d.Paragraphs), append(d.Paragraphs, paragraph)
			d.index[paragraph] = i
		}
		t = append(t, i)
	}
	return t
}

func (v *view) programs() programData {
	d := programData{index: map[string]int{}, Programs: make([]programEntry, len(v.Candidates))}
	for i, c := range v.Candidates {
		p := programEntry{
			ID: c.ID, Slot: c.Slot, Phase: c.Phase, Operation: c.Operation, Parents: c.Parents, Origin: c.Origin, Status: c.Status,
			Description: d.intern(c.Description), Source: d.intern(c.Source), Failure: d.intern(c.Failure),
		}
		if c.Status == journal.OK && !v.learns() {
			p.Fitness = &c.Fitness
		}
		d.Programs[i] = p
	}
	for _, c := range v.result {
		d.Programs[v.order[c.ID]].Member = true
	}
	for _, e := range v.Exchanges {
		if at, known := v.order[e.Task]; known && len(e.Prompt) > 0 {
			d.addExchange(&d.Programs[at], e)
		}
	}
	return d
}

func (d *programData) addExchange(p *programEntry, e *journal.Exchange) {
	p.Tokens += e.Usage.Total()
	messages := e.Prompt
	if len(p.Turns) > 0 {
		messages = messages[len(messages)-1:] // a repair repeats the conversation so far
	}
	for _, m := range messages {
		p.Turns = append(p.Turns, turn{m.Role + " prompt", d.intern(m.Content)})
	}
	p.Turns = append(p.Turns, turn{"reply of " + e.Model, d.intern(e.Reply + e.Failure)})
}
