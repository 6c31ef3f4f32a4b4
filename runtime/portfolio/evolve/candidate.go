package evolve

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
	"geak/runtime/portfolio"
	"geak/runtime/synth"
)

// candidate is a program that was asked for or given. Only one whose Status is OK is ever a parent.
type candidate struct {
	journal.Candidate
	proposal *proposal
	horizon  int   // how many candidates had been taken in when it was proposed
	redraws  bool  // its writer draws again after a duplicate, which costs the built-in synthesizer nothing
	trial    trial // of its last attempt
	usage    journal.Usage
	seat     int     // of the model that wrote it, among several
	gain     float64 // that it was credited with
	ancestor string  // the origin of the user's or model's program that it descends from, if any

	costs portfolio.Costs // of a heuristic: scaled, on the training set
	fuel  int64           // the most that it uses on one of those
	raced int64           // the fuel of its race
	made  []*generated    // by a mutator
}

func (c *candidate) ok() bool { return c.Status == journal.OK }

func (c *candidate) fail(status journal.Status, cause string) { c.Status, c.Failure = status, cause }

// trial is the outcome of one attempt at a candidate, as the journal notes it.
type trial struct {
	Status  journal.Status   `json:"status,omitempty"` // empty if it passed
	Failure string           `json:"failure,omitempty"`
	Marks   []mark           `json:"marks,omitempty"`  // of its canonical text, and of its behaviour
	Scores  bool             `json:"scores,omitempty"` // it returns scores, and so can be perturbed
	Probes  []*journal.Score `json:"probes,omitempty"` // its first results on training instances
}

// check is the test of each attempt at a candidate.
func (s *search) check(ctx context.Context, c *candidate, code string) (err error) {
	key := fmt.Sprintf("trial %s %x", c.ID, rng.Hash(code))
	if c.trial, err = journal.Memo(s.journal, key, func() (trial, error) { return s.try(ctx, c, code) }); err != nil {
		return err
	}
	if c.trial.Status != "" {
		return &synth.Fault{Status: c.trial.Status, Message: c.trial.Failure}
	}
	if twin := s.seen.twin(c, c.trial.Marks...); twin != "" && c.redraws {
		return &synth.Fault{Status: journal.Duplicate, Message: sameAs(twin)}
	}
	return nil
}

func (s *search) try(ctx context.Context, c *candidate, code string) (t trial, err error) {
	p, err := s.slot.read(code)
	if faults, ok := errors.AsType[diag.List](err); ok {
		return trial{Status: journal.Rejected, Failure: synth.Explain(faults, code)}, nil
	} else if err != nil {
		return t, err
	}
	form := markOf(p.form())
	if s.seen.twin(c, form) == "" {
		t, err = s.stage.try(ctx, c, p.source(""), p.scores)
	}
	t.Marks, t.Scores = append(t.Marks, form), p.scores
	return t, err
}

// develop takes a candidate from its draft to its fitness.
func (s *search) develop(ctx context.Context, c *candidate, wait func() (synth.Draft, error)) error {
	draft, err := wait()
	if err != nil {
		return err
	}
	c.Source, c.Description, c.Repairs, c.usage = draft.Source, draft.Description, draft.Repairs, draft.Usage
	c.Status, c.Failure, c.seat = draft.Status, draft.Failure, draft.Seat
	c.attribute(draft.Origin)
	if !c.ok() {
		c.trial = trial{}
		return nil
	}
	if err := s.tidy(c); err != nil {
		return err
	}
	if twin := s.seen.twin(c, c.trial.Marks...); twin != "" {
		c.fail(journal.Duplicate, sameAs(twin))
		return nil
	}
	return s.stage.evaluate(ctx, c)
}

// tidy gives a candidate the text under which it is kept. A replay finds that in the journal, and so
// parses nothing.
func (s *search) tidy(c *candidate) error {
	if recorded := s.journal.Candidate(c.ID); recorded != nil {
		c.Source, c.Description = recorded.Source, recorded.Description
		return nil
	}
	p, err := s.slot.parse(c.Source)
	if err != nil {
		return err
	}
	inherited := func(parent *candidate) bool {
		return strings.Contains(strings.Join(strings.Fields(parent.Source), " "), p.docstring())
	}
	if c.Description != "" && slices.ContainsFunc(c.proposal.parents, inherited) { // as edits leave it
		p.dropDocstring()
	}
	c.Source, c.Description = p.source(c.Description), cmp.Or(c.Description, p.docstring())
	return nil
}

// attribute sets the origin. The built-in synthesizer does not get the credit for a program it only changed.
func (c *candidate) attribute(writer string) {
	c.Origin, c.ancestor = writer, writer
	if writer == seedOrigin {
		c.ancestor = ""
	}
	if writer != builtinOrigin {
		return
	}
	c.ancestor = ""
	for _, parent := range c.proposal.parents {
		if parent.ancestor != "" && c.proposal.kind != synth.Create {
			c.Origin, c.ancestor = builtinOrigin+", from "+parent.ancestor, parent.ancestor
			return
		}
	}
}
