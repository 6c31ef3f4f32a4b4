package evolve

import (
	"context"
	"errors"
	"fmt"

	"geak/interp/rng"
	"geak/runtime/journal"
	"geak/runtime/synth"
)

// proposal is what a strategy wants written.
type proposal struct {
	operation string // the method's own word for it
	kind      synth.Kind
	parents   []*candidate // the better first
	template  string
	reflect   string // the template of a question to ask first; may be empty
	prompt    prompt // the strategy starts it, and the loop completes it
	place     int    // where in the strategy's population the child belongs: an island, a node

	rivals []*candidate // whom the feedback sets a lone parent against, beside the members
	edits  bool         // a long first parent is to be edited, even though this is a crossover

	contest *contest // what it has to beat, if it is raced

	given  *Program // nothing is to be written: this is the program
	polish bool     // the built-in synthesizer writes it
}

func newProposal(operation string, kind synth.Kind, template string, parents ...*candidate) *proposal {
	return &proposal{operation: operation, kind: kind, template: template, parents: parents}
}

// strategy is what sets one method apart from the others.
type strategy interface {
	// propose returns the next program to ask for. Unless idle is set, which means that all earlier proposals
	// have been accepted, it may return nil to wait for one more of them.
	propose(idle bool) *proposal
	// accept hears of each candidate, failed ones too, in the order of proposal.
	accept(c *candidate)
}

// stage is a kind of program with the way to judge it: heuristics, or mutators.
type stage interface {
	// try runs a program briefly, while its writer can still repair it.
	try(ctx context.Context, c *candidate, source string, scores bool) (trial, error)
	// evaluate sets the fitness of a candidate that passed, or fails it. Several run at once.
	evaluate(ctx context.Context, c *candidate) error
	// commit records a candidate, failed or not. It is called in the order of proposal.
	commit(c *candidate) error
}

// search is the one evolution loop. It keeps a window of candidates under way, each being written or
// evaluated on a goroutine of its own, and takes in their results strictly in order. A proposal therefore
// sees the same population however fast the replies and the workers are.
type search struct {
	*run
	stage      stage
	slot       *slot
	prefix     string // of the candidates' IDs
	count      int    // candidates so far
	variations int    // those of them that are outside the budget
	seen       *seen
	window     []*pending
	written    []float64 // the fitness of the latest working programs that a model wrote
}

type pending struct {
	*candidate
	done chan error
}

// explore starts up to count of the strategy's proposals, fewer if the phase's tokens run out, and finishes them all.
func (s *search) explore(ctx context.Context, strategy strategy, count int) error {
	for {
		var p *proposal
		if count > 0 && !s.outOfTokens && s.Model.Share(s.usage) <= s.budgetShare && len(s.window) < s.Model.Parallel {
			p = strategy.propose(len(s.window) == 0)
		}
		var err error
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case p != nil:
			count--
			err = s.start(ctx, p)
		case len(s.window) > 0:
			err = s.finish(strategy)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (s *search) start(ctx context.Context, p *proposal) error {
	c := s.newCandidate(p)
	draft, err := s.write(ctx, c)
	if errors.Is(err, synth.ErrBudget) {
		s.outOfTokens = true
		return nil
	}
	if err != nil {
		return err
	}
	if c.ID != seedOrigin {
		s.count++
	}
	if s.isFree(p) {
		s.variations++
	}
	next := &pending{c, make(chan error, 1)}
	s.window = append(s.window, next)
	s.running.Go(func() {
		err := s.develop(ctx, c, draft)
		if err != nil {
			s.abort(err) // a bad key or a full disk need not wait for its turn
		}
		next.done <- err
	})
	return nil
}

// isFree reports whether a proposal is a variation of a model's idea, which the budget does not count.
func (r *run) isFree(p *proposal) bool {
	return p.polish && r.method.races() && r.Source.ReadsPrompts()
}

func (s *search) newCandidate(p *proposal) *candidate {
	c := &candidate{proposal: p, horizon: s.seen.count, redraws: p.given == nil && (p.polish || !s.writer.ReadsPrompts())}
	c.ID, c.Slot, c.Phase, c.Operation = fmt.Sprintf("%s%04d", s.prefix, s.count-s.variations+1), s.slot.Name, s.phase, p.operation
	if p.given != nil && p.given.isSeed {
		c.ID = seedOrigin
	}
	if s.isFree(p) { // a model's requests then keep their names, however many variations lie between them
		c.ID = fmt.Sprintf("v%04d", s.variations+1)
	}
	for _, parent := range p.parents {
		c.Parents = append(c.Parents, parent.ID)
	}
	return c
}

// write has the candidate's program written, and returns the way to wait for it.
func (s *search) write(ctx context.Context, c *candidate) (func() (synth.Draft, error), error) {
	p := c.proposal
	check := func(ctx context.Context, code string) error { return s.check(ctx, c, code) }
	if p.given != nil {
		return func() (synth.Draft, error) {
			draft := synth.Draft{Source: p.given.Source, Origin: p.given.Origin, Status: journal.OK}
			err := draft.Refuse(check(ctx, draft.Source))
			return draft, err
		}, nil
	}
	if !c.redraws { // the built-in synthesizer reads no prompt
		if err := s.completePrompt(ctx, p, s.slot, s.count-s.variations+1); err != nil {
			return nil, err
		}
	}
	task := synth.Task{
		ID: c.ID, Kind: p.kind, Slot: s.slot.Slot, Subject: s.subject(s.slot), Seed: rng.Derive(s.Seed, "write", rng.Hash(c.ID)),
		Template: p.template, Data: &p.prompt, Check: check,
	}
	for _, parent := range p.parents {
		task.Parents = append(task.Parents, synth.Parent{ID: parent.ID, Source: parent.Source, Description: parent.Description})
	}
	if len(p.prompt.Parents) > 0 {
		task.Base = p.prompt.Parents[0].Source
	}
	if p.reflect != "" && !s.NoReflection {
		task.Reflection = &synth.Reflection{Template: p.reflect, Answer: &p.prompt.Reflection}
	}
	writer := s.writer
	if p.polish {
		writer = s.polisher
	}
	job, err := writer.Start(ctx, task)
	if err != nil {
		return nil, err
	}
	return job.Wait, nil
}

// finish waits for the oldest candidate under way and takes it in.
func (s *search) finish(strategy strategy) error {
	next := s.window[0]
	s.window = s.window[1:]
	if err := <-next.done; err != nil {
		return err
	}
	c := next.candidate
	if twin := s.seen.add(c); c.ok() && twin != "" {
		c.fail(journal.Duplicate, sameAs(twin))
	}
	if err := s.stage.commit(c); err != nil {
		return err
	}
	s.credit(c)
	strategy.accept(c)
	return nil
}
