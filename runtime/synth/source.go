// Package synth gets programs written: by a model behind an endpoint, through files, from a recorded run
// or by the built-in synthesizer. Every reply goes the same way: it is journalled, its code is extracted,
// checked and tried, and diagnostics go back for a bounded number of repairs.
package synth

import (
	"context"

	"geak/compile"
	"geak/runtime/journal"
	"geak/runtime/problem"
	"geak/runtime/task"
)

// Kind is what a request asks for, in terms that a source which reads no prompt can serve.
type Kind string

// The kinds of request.
const (
	Create Kind = "create" // a new program; Parents, if any, are what it should differ from
	Mutate Kind = "mutate" // a structural change to Parents[0]
	Cross  Kind = "cross"  // Parents[0], the better one, recombined with the others
	Tune   Kind = "tune"   // Parents[0] with other constants
	Extend Kind = "extend" // Parents[0] with one more part, which is that of another parent if there is one
	Prune  Kind = "prune"  // Parents[0] with a part left out
	Text   Kind = "text"   // prose or a document, such as a reflection or a topology
)

// Parent is a working program that a request starts from.
type Parent struct {
	ID          string
	Source      string // gk text
	Description string
}

// Subject says more of what a heuristic or a mutator is for. It is zero for an operator.
type Subject struct {
	Problem *problem.Domain
	// Task is that of a heuristic, and nil for a mutator. Its Check has the last word on a program: the Slot
	// is only that of its last function, and knows nothing of state or of what else the task could take.
	Task *task.Task
	// Starter is a working program: the task's seed, or a plain mutator.
	Starter string
	// Instances are up to Probed that the task's seeds solve under Settings, and the same for a whole run.
	// The built-in synthesizer learns from the calls that those solves make.
	Instances []problem.Instance
	Settings  task.Settings
	// Guide, if not "", is a good program to solve them with. A naive seed may never meet the states that it does.
	Guide string
}

// Probed is the most instances that a Subject has.
const Probed = 4

// Request is one question to a Source, both as a prompt and as its structure.
type Request struct {
	ID       string            // unique in its run, the same on resume, and fit for a file name
	Messages []journal.Message // empty for a source that reads no prompt
	Kind     Kind
	Slot     *compile.Slot // nil for Text
	Subject
	Parents []Parent
	Traits  map[string]string // an operator's design axes, such as "scope": "segment"
	// Seed is the request's own. A repair repeats the request with another seed, so a source that reads no
	// diagnostics just draws again.
	Seed      uint64
	MaxTokens int // the longest reply that the budget allows; 0 for no limit
	// Reworded says that another version of geak began the run, and may have put this request in other words.
	Reworded bool
}

// Reply is a Source's answer.
type Reply struct {
	// Text is the answer as it came. A program may be bare gk text, or stand in a fence after a description.
	Text   string
	Model  string        // who wrote it: the program's origin
	Usage  journal.Usage // zero if the source does not count tokens
	CutOff bool
	// Base is the text that a recorded reply's edits were made to, which a replay need not arrive at again.
	Base string
	// Failure says why there is no answer, when that should be counted and the run should go on.
	Failure string
	// Trouble is set where the fault may be the endpoint's, so that a streak of such replies stops the run.
	Trouble Trouble
}

// Source writes programs. Its methods are called concurrently.
type Source interface {
	// Ask answers a request. An error, such as a bad key, ends the run.
	Ask(ctx context.Context, request Request) (Reply, error)
	// ReadsPrompts is false for a source that works from a request's structure alone. Such a source gets
	// no messages and no Text request, and costs no tokens.
	ReadsPrompts() bool
}
