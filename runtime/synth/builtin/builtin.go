// Package builtin writes gk programs with no model, by type-directed search over syntax trees.
//
// For any task it writes formulas over the arguments, guided by a sample of the seed's real calls (package
// formula). The same edits work in place on any other program, such as a model's. Where a task, a problem
// or an operator's role brings building blocks, it draws programs from those, and varies a parent that they
// can derive as a derivation (package grammar). A reply depends on its request alone.
package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"geak/compile"
	"geak/interp/rng"
	"geak/lang/format"
	"geak/lang/syntax"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin/formula"
	"geak/runtime/synth/builtin/grammar"
	"geak/runtime/task"
)

// Name is the origin of the synthesizer's programs, and its name for --model.
const Name = "builtin"

// attempts is how often a child is drawn again because it does not compile or equals a parent.
const attempts = 24

type source struct{}

// New returns the built-in synthesizer.
func New() synth.Source { return source{} }

func (source) ReadsPrompts() bool { return false }

func (source) Ask(ctx context.Context, request synth.Request) (synth.Reply, error) {
	s, err := newSearch(ctx, request)
	if err != nil {
		return synth.Reply{}, err
	}
	text, err := s.answer(request)
	if err != nil {
		return synth.Reply{Model: Name, Failure: err.Error()}, nil
	}
	return synth.Reply{Model: Name, Text: text}, nil
}

// search serves one request, by writing or changing one function.
type search struct {
	grammar.Designer
	slot *compile.Slot

	task      *task.Task // these three are nil but for a heuristic
	function  *task.Function
	probe     *formula.Probe // also nil if the calls could not be sampled
	unwatched error          // and then this says why
}

func newSearch(ctx context.Context, request synth.Request) (s search, err error) {
	s = search{slot: request.Slot, task: request.Task}
	s.Random, s.Traits = new(rng.New(rng.Derive(request.Seed, "synthesizer"))), request.Traits
	if functions := s.functions(); len(functions) > 0 {
		if s.function = functions[0]; len(functions) > 1 {
			s.function = functions[s.Random.IntN(len(functions))]
		}
		s.slot = s.function.Slot
		if s.probe, err = probeFor(ctx, request.Subject, s.function); errors.Is(err, errUnwatched) {
			s.unwatched = err
		} else if err != nil {
			return s, err
		}
	}
	s.Grammar, err = grammarOf(s.blocks(request.Problem))
	return s, err
}

func (s search) functions() []*task.Function {
	if s.task == nil {
		return nil
	}
	return s.task.Functions
}

func (s search) formulas() formula.Designer {
	return formula.Designer{Probe: s.probe, Random: s.Random}
}

func (s search) answer(request synth.Request) (string, error) {
	kind, starter := request.Kind, s.parse(request.Starter)
	var parents []*program
	seen := map[string]bool{}
	for _, parent := range request.Parents {
		p := s.parse(parent.Source)
		if p == nil && len(s.functions()) > 1 { // it leaves this function to the seed
			p = s.completed(parent.Source, starter)
		}
		if p != nil {
			parents, seen[p.canonical()] = append(parents, p), true
		}
	}
	for attempt := range 4 * attempts {
		if attempt > 0 && attempt%attempts == 0 {
			kind = widened(kind)
		}
		child := s.draw(kind, parents, starter)
		if child == nil || seen[child.canonical()] || attempt < 3*attempts && !s.promising(child, parents) {
			continue
		}
		if text := s.text(child); s.compiles(text) {
			return text, nil
		}
	}
	return "", errors.Join(fmt.Errorf("the built-in synthesizer found no new program that compiles for %s", s.slot.Name), s.unwatched)
}

// completed is a program that lacks the search's function, with the starter's.
func (s search) completed(text string, starter *program) *program {
	file, err := syntax.Parse(text)
	if err != nil || starter == nil {
		return nil
	}
	return s.read(slices.Concat(syntax.Clone(starter.own()), file.Body))
}

func (s search) promising(child *program, parents []*program) bool {
	if s.probe == nil || child.tree != nil {
		return true
	}
	var defs []*syntax.Stmt
	for _, p := range parents {
		if format.Canonical(p.scope...) == format.Canonical(child.scope...) && format.Canonical(p.siblings...) == format.Canonical(child.siblings...) {
			defs = append(defs, p.def)
		}
	}
	return s.probe.Promising(child.def, defs...)
}

// text is the program as an evolution will keep it.
func (s search) text(p *program) string {
	if s.task == nil {
		return format.Stmts(p.statements()...)
	}
	if p.tree == nil && s.probe != nil {
		s.probe.Unfold(p.def)
		s.requireExtras(p.def, p.def.Body)
	}
	s.task.Decorate(p.statements())
	return format.Stmts(p.statements()...)
}

// compiles links a heuristic in full: the task keeps the code, so that trying it compiles nothing again.
func (s search) compiles(text string) bool {
	if s.task != nil {
		_, err := s.task.Link(text, nil)
		return err == nil
	}
	_, err := compile.Source(text, s.slot, compile.Options{Unoptimised: true})
	return err == nil
}

// widened is what to try when a kind of request gives nothing, as tuning does for a program with no constant.
func widened(kind synth.Kind) synth.Kind {
	if kind == synth.Mutate {
		return synth.Create
	}
	return synth.Mutate
}

// draw returns one child, or nil.
func (s search) draw(kind synth.Kind, parents []*program, starter *program) *program {
	switch {
	case kind == synth.Create || len(parents) == 0:
		if child := s.create(starter); child != nil || starter == nil || s.probe != nil && s.Random.IntN(4) > 0 {
			return child
		}
		return s.mutate(starter)
	case kind == synth.Tune:
		return s.tune(parents[0])
	case kind == synth.Prune:
		return s.prune(parents[0])
	case kind == synth.Extend:
		return s.extend(parents[0], parents[len(parents)-1])
	case kind == synth.Cross && len(parents) > 1:
		return s.cross(parents[0], parents[1+s.Random.IntN(len(parents)-1)])
	default:
		return s.mutate(parents[0])
	}
}

// create writes the function anew. The task's others stay as they are in a base, which may be nil.
func (s search) create(base *program) *program {
	if s.Grammar.Has(programSort) {
		return s.beside(base, s.write(s.Generate(programSort)))
	}
	if s.probe == nil {
		return nil
	}
	def := &syntax.Stmt{Kind: syntax.Def, Name: s.function.Name, Params: s.params()}
	taken := grammar.NamesIn([]*syntax.Stmt{def})
	for _, extra := range s.slot.Extras {
		taken[extra.Name] = true
	}
	if def.Body = s.formulas().Create(taken); def.Body == nil {
		return nil
	}
	s.describeFormula(def)
	return s.beside(base, &program{def: def})
}

// beside gives a new child the task's other functions as another program has them.
func (s search) beside(other, child *program) *program {
	if other != nil && child != nil && len(other.siblings) > 0 {
		other = other.clone()
		child.include(grammar.Needed(other.scope, other.siblings), other.siblings)
		child.siblings = other.siblings
	}
	return child
}

func (s search) tune(parent *program) *program {
	if parent.tree != nil {
		return s.beside(parent, s.write(s.Tune(parent.tree)))
	}
	return s.edited(parent, s.nudgeConstants)
}

func (s search) prune(parent *program) *program {
	switch {
	case parent.tree != nil:
		return s.beside(parent, s.write(s.Prune(parent.tree)))
	case s.probe == nil:
		return nil
	}
	return s.edited(parent, func(p *program) string { return now(s.formulas().Prune(p.def)) })
}

// extend takes the new part from donor, unless that is the parent itself.
func (s search) extend(parent, donor *program) *program {
	switch {
	case parent.tree != nil && donor.tree != nil:
		return s.beside(parent, s.write(s.Extend(parent.tree, donor.tree)))
	case parent != donor:
		return s.cross(parent, donor)
	case s.probe == nil:
		return s.mutate(parent)
	}
	return s.edited(parent, func(p *program) string { return now(s.formulas().Extend(p.def)) })
}

func (s search) mutate(parent *program) *program {
	switch {
	case parent.tree != nil:
		return s.beside(parent, s.write(s.Mutate(parent.tree)))
	case len(s.Traits) > 0 && s.Random.IntN(2) == 0:
		return s.create(parent) // small edits cannot move a program along a design axis
	case s.probe != nil && s.Random.IntN(16) == 0:
		return s.create(parent) // nor from one idea to another
	case s.Grammar.Has(wrapSort) && s.Random.IntN(5) == 0:
		return s.framed(wrapSort, parent)
	default:
		return s.edited(parent, s.anyEdit())
	}
}

func (s search) cross(parent, donor *program) *program {
	switch {
	case len(parent.siblings) > 0 && s.Random.IntN(3) == 0:
		own := donor.clone()
		return s.beside(parent, &program{scope: grammar.Needed(own.scope, []*syntax.Stmt{own.def}), def: own.def})
	case parent.tree != nil && donor.tree != nil:
		return s.beside(parent, s.write(s.Cross(parent.tree, donor.tree)))
	case s.probe == nil || s.Grammar.Has(mixSort) && s.Random.IntN(4) == 0:
		return s.framed(mixSort, parent, donor)
	default:
		return s.edited(parent, func(p *program) string { return now(s.formulas().Cross(p.def, donor.def)) })
	}
}
