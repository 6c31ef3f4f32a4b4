package journal

import "encoding/json"

// Header is the first record of a journal: what the run was asked to do.
type Header struct {
	Format   int      `json:"format"`
	Version  string   `json:"version,omitempty"` // of the geak that began the run; empty for 0.1.0
	Command  string   `json:"command"`           // "evolve" or "learn"
	Subject  string   `json:"subject"`           // the slot or the schema
	Method   string   `json:"method,omitempty"`
	Model    string   `json:"model"`            // as given to --model
	Models   []string `json:"models,omitempty"` // each, if there are several
	Seed     uint64   `json:"seed"`
	Maximise bool     `json:"maximise,omitempty"` // a higher cost is the better one
	// Evaluations and Tokens are the budgets; 0 means none.
	Evaluations int `json:"evaluations,omitempty"`
	Tokens      int `json:"tokens,omitempty"`
	// Inputs has the digest of each document that the run was started with. Instances are named by theirs.
	Inputs map[string]string `json:"inputs,omitempty"`
	// Settings is everything that the command needs to go on with the run, in its own terms.
	Settings json.RawMessage `json:"settings,omitempty"`
}

// Message is one turn of a conversation with a model.
type Message struct {
	Role    string `json:"role"` // "system", "user" or "assistant"
	Content string `json:"content"`
}

// Exchange is one request to a source of programs, with its reply.
type Exchange struct {
	ID      string    `json:"id"`
	Task    string    `json:"task"`             // the ID of the Candidate, or of the text, that it serves
	Repair  int       `json:"repair,omitempty"` // 0 for the first try
	Prompt  []Message `json:"prompt,omitempty"` // empty for a source that reads no prompt
	Reply   string    `json:"reply"`
	Base    string    `json:"base,omitempty"` // the program that the reply's edits apply to, if it has any
	Model   string    `json:"model"`          // who answered
	Seat    int       `json:"seat,omitempty"` // its place among Header.Models
	Usage   Usage     `json:"usage"`
	CutOff  bool      `json:"cut_off,omitempty"` // the reply ended at a length limit
	Failure string    `json:"failure,omitempty"` // why no reply came, after all retries
}

// Status says what became of a candidate. Beside the constants below it takes the statuses of a failed
// evaluation: runtime_error, out_of_fuel, out_of_memory and invalid_result.
type Status string

// The statuses that a candidate can have before it is evaluated, and that of success.
const (
	OK        Status = "ok"
	NoReply   Status = "no_reply"
	CutOff    Status = "cut_off"
	NoCode    Status = "no_code"
	BadEdit   Status = "bad_edit" // an edit has no one place in the program
	Rejected  Status = "rejected" // the checker refused it
	Duplicate Status = "duplicate"
)

// Given is the Operation of a candidate that the user brought. It is outside the budget of evaluations.
const Given = "given"

// Candidate is one program that was asked for, whether or not it worked.
type Candidate struct {
	ID          string   `json:"id"`
	Slot        string   `json:"slot"`
	Phase       int      `json:"phase"`     // the phase or round, from 0
	Operation   string   `json:"operation"` // the method's own word, such as "init", "complement" or "e2"
	Parents     []string `json:"parents,omitempty"`
	Origin      string   `json:"origin"` // a model's name, "builtin", or a user's file
	Source      string   `json:"source,omitempty"`
	Description string   `json:"description,omitempty"`
	Repairs     int      `json:"repairs,omitempty"`
	Status      Status   `json:"status"`
	Failure     string   `json:"failure,omitempty"` // the cause, with diagnostics
	// Fitness is the figure that the run ranked it by when it was made: a heuristic's mean scaled cost on
	// the training set of its phase, a mutator's mean potential gain. It has a meaning only if Status is OK.
	Fitness float64 `json:"fitness"`
}

// Score is one program's result on one instance.
type Score struct {
	Candidate string  `json:"candidate"`
	Instance  string  `json:"instance"`
	Status    Status  `json:"status"`
	Failure   string  `json:"failure,omitempty"`
	Cost      float64 `json:"cost"` // in the instance's own units
	Fuel      int64   `json:"fuel"`
}

// Use says what an instance is for.
type Use string

// The uses of an instance.
const (
	Training  Use = "training"  // given at the start
	Generated Use = "generated" // made by a mutator; Step.Added says which joined the training set
	HeldOut   Use = "held_out"  // only measures the final result
)

// Instance describes an instance of the run.
type Instance struct {
	Name      string    `json:"name"`
	Use       Use       `json:"use"`
	Phase     int       `json:"phase"`
	Points    []float64 `json:"points,omitempty"` // x0, y0, x1, y1, ... in the unit square, to four decimals
	Scale     float64   `json:"scale,omitempty"`  // the length, in its own units, that Points show as 1
	Demands   []int64   `json:"demands,omitempty"`
	Capacity  int64     `json:"capacity,omitempty"`
	Reference float64   `json:"reference,omitempty"` // the best known cost, or a reference solver's; 0 if unknown
	Mutator   string    `json:"mutator,omitempty"`   // the Candidate that made it
	Base      string    `json:"base,omitempty"`      // the instance it was made from
	Potential *Gain     `json:"potential,omitempty"`
}

// Gain is how a portfolio did on a generated instance. Costs are in the instance's own units.
type Gain struct {
	Cost          float64 `json:"cost"`                     // the portfolio's
	BestPerturbed float64 `json:"best_perturbed,omitempty"` // 0 if the method perturbs nothing
	MeanPerturbed float64 `json:"mean_perturbed,omitempty"`
	Gain          float64 `json:"gain"` // PIAC's potential gain, as a fraction
	// Control is the gain of as many runs with no noise at all: the share of luck, for ACO. It is
	// measured on a sample of the instances.
	Control *float64 `json:"control,omitempty"`
}

// Step is the state of a run after an evaluation or a round.
type Step struct {
	Index       int      `json:"index"` // from 0, without gaps
	Phase       int      `json:"phase"`
	Evaluations int      `json:"evaluations"`
	Tokens      int      `json:"tokens"`
	Best        float64  `json:"best"`              // the objective of the result so far, on the current training set
	Initial     float64  `json:"initial,omitempty"` // the same on the first training set, comparable across phases
	Members     []string `json:"members,omitempty"` // the Candidates in that result, by rank
	Added       []string `json:"added,omitempty"`   // instances that joined the training set at this step
}

// End is the last record of a finished run.
type End struct {
	Document string   `json:"document"` // the result's file in the run folder
	Reason   string   `json:"reason"`   // which budget ended the run
	Members  []string `json:"members,omitempty"`
	// HeldOutGap is the result's mean gap in percent on the held-out instances, if any have a reference.
	HeldOutGap *float64 `json:"held_out_gap,omitempty"`
}

// Note is the outcome of a costly deterministic step, kept so that a resumed run need not repeat it.
type Note struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// Record is one line of a journal. Exactly one field is set.
type Record struct {
	Header    *Header    `json:"header,omitempty"`
	Exchange  *Exchange  `json:"exchange,omitempty"`
	Candidate *Candidate `json:"candidate,omitempty"`
	Score     *Score     `json:"score,omitempty"`
	Instance  *Instance  `json:"instance,omitempty"`
	Step      *Step      `json:"step,omitempty"`
	Note      *Note      `json:"note,omitempty"`
	End       *End       `json:"end,omitempty"`
}

// key is a record's identity: a journal holds each key once.
type key struct {
	kind, name, second string
	index              int
}

func (r Record) key() key {
	switch {
	case r.Header != nil:
		return key{kind: "header"}
	case r.Exchange != nil:
		return key{kind: "exchange", name: r.Exchange.ID}
	case r.Candidate != nil:
		return key{kind: "candidate", name: r.Candidate.ID}
	case r.Score != nil:
		return key{kind: "score", name: r.Score.Candidate, second: r.Score.Instance}
	case r.Instance != nil:
		return key{kind: "instance", name: r.Instance.Name}
	case r.Step != nil:
		return key{kind: "step", index: r.Step.Index}
	case r.Note != nil:
		return key{kind: "note", name: r.Note.Key}
	case r.End != nil:
		return key{kind: "end"}
	}
	return key{}
}
