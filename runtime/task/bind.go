package task

import (
	"cmp"

	"geak/compile"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/runtime/document"
)

// Binding says how a function of a task reaches the def that replaces it, as linking has settled it.
type Binding struct {
	Module []*syntax.Stmt // the program, or the seeds
	Seed   bool           // the program leaves this function its seed
	Entry  *syntax.Stmt
	// Takes has, for each parameter of the entry, its place among the function's, or -1 if it keeps its default.
	Takes   []int
	NodesAs types.Kind // the form in which it gets a set of ints
	// CopiesMatrices is set if lending an array of several axes might let one side change what the other holds.
	CopiesMatrices bool
}

// Bind checks a program, and gives a binding for each of the task's functions, which then have their slots.
func (t *Task) Bind(program []*syntax.Stmt) (bindings []Binding, err error) {
	_, err = t.Check(program)
	if err = cmp.Or(err, t.described()); err != nil {
		return nil, err
	}
	crossings, copies := map[*ir.Stmt]bool{}, false
	watch := func(pass string, p *ir.Program) {
		for _, call := range p.GuestCalls {
			for _, s := range call.In {
				crossings[s] = len(s.Outs) == 1 && s.Outs[0].Type.Rank > 1
			}
		}
		if pass == "protect" {
			ir.Walk(p.Body, func(s *ir.Stmt) { copies = copies || crossings[s] })
		}
	}
	_, link, err := t.linkFitting(program, variant{Options: compile.Options{Unoptimised: true, AfterPass: watch}})
	if err != nil {
		return nil, err
	}
	for _, o := range link.Openings {
		b := Binding{Module: program, Seed: o.Guest.Trusted, Takes: o.Found.Bound, NodesAs: o.Found.NodesAs, CopiesMatrices: copies}
		if b.Seed {
			b.Module = t.seeds
		}
		b.Entry = document.LastDef(b.Module, o.Entry.Name)
		bindings = append(bindings, b)
	}
	return bindings, nil
}

// Module is the Python that solve sees, as it is written: the problem's, and then the task's.
func (t *Task) Module() []*syntax.Stmt { return t.module }
