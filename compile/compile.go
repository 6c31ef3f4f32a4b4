// Package compile turns gk text into programs for the machine of package interp. With interp, it is all
// that a Go program needs to declare a slot and run gk in it; see the example.
package compile

import (
	"slices"

	"geak/compile/emit"
	"geak/compile/opt"
	"geak/interp"
	"geak/lang/check"
	"geak/lang/diag"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
	"geak/stdlib"
)

// Options says how to compile.
type Options struct {
	Unoptimised bool // for testing the optimiser
	// AfterPass, if set, is shown the program as the checker and then each pass leaves it.
	AfterPass func(pass string, p *ir.Program)
}

// Program is a compiled function. It is never changed, so goroutines can share it.
type Program struct {
	Code    *interp.Code
	Checked *ir.Program // as the optimiser left it
	uses    []bool
	returns []bool
	random  bool
}

// Uses reports whether the program reads an argument. One that it does not read need not be set.
func (p *Program) Uses(arg int) bool { return p.uses[arg] }

// Returns reports whether some return statement gives the slot's result of that number.
func (p *Program) Returns(result int) bool { return p.returns[result] }

// Random reports whether the program may draw random numbers, itself or through a method of the host.
func (p *Program) Random() bool { return p.random }

// Source compiles the entry function of a text for slot. An error is a diag.List.
func Source(text string, slot *Slot, options Options) (*Program, error) {
	file, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	return File(file, slot, options)
}

// File is Source for a text that is already parsed.
func File(file *syntax.File, slot *Slot, options Options) (*Program, error) {
	if err := CheckPython(file.Body); err != nil {
		return nil, err
	}
	def, _ := Entry(file.Body)
	if def == nil {
		return nil, diag.List{{
			Code: "no-function", Pos: diag.Pos{Line: 1, Column: 1}, Message: "there is no function to run",
			Mend: "write a def for the slot " + slot.Name,
		}}
	}
	return Def(file.Body, def, slot, options)
}

// Def compiles one function, which can use the functions, constants and imports of scope.
func Def(scope []*syntax.Stmt, def *syntax.Stmt, slot *Slot, options Options) (*Program, error) {
	return build(scope, def, slot, nil, options)
}

func build(scope []*syntax.Stmt, def *syntax.Stmt, slot *Slot, link *Link, options Options) (*Program, error) {
	checked, errors := checkFor(scope, def, slot, link)
	if errors != nil && dropDemonstrations(&scope, link) {
		checked, errors = checkFor(scope, def, slot, link)
	}
	if errors != nil {
		return nil, errors
	}
	host := &emit.Host{Methods: map[string]func(*interp.Call){}}
	for _, result := range slot.Results {
		host.Results = append(host.Results, check.Flat(result))
	}
	var args []opt.Arg
	for _, param := range slot.Args() {
		host.Args, host.Writable = append(host.Args, param.Type), append(host.Writable, param.Owned)
		args = append(args, opt.Arg{Fixed: param.Fixed, Owned: param.Owned, Sorted: param.Nodes, Columns: param.Columns})
	}
	for owner, methods := range slot.Methods {
		for _, method := range methods {
			host.Methods[owner+"."+method.Name] = method.Func
		}
	}
	after := func(pass string) {
		if options.AfterPass != nil {
			options.AfterPass(pass, checked)
		}
	}
	if link != nil && link.Noise != 0 {
		perturbOnlyContenders(checked)
	}
	after("check")
	if errors := opt.Protect(checked, args); errors != nil {
		return nil, errors
	}
	if kept := opt.SetUpOnce(checked, len(args)); kept != nil {
		host.Args, host.Writable, args = append(host.Args, kept), append(host.Writable, true), append(args, opt.Arg{Owned: true})
	}
	after("protect")
	if !options.Unoptimised {
		opt.Optimise(checked, args, after)
	}
	code, err := emit.Program(checked, host)
	if err != nil {
		return nil, diag.List{{Code: "too-large", Pos: def.Pos, Message: err.Error(), Mend: "shorten it"}}
	}
	return describe(code, checked), nil
}

// dropDemonstrations takes the prints and asserts out of each top level, and reports whether there were any.
// They show a function at work, often with more of Python than the function itself needs.
func dropDemonstrations(scope *[]*syntax.Stmt, link *Link) (dropped bool) {
	modules := []*[]*syntax.Stmt{scope}
	if link != nil {
		modules = nil
		for _, o := range link.Openings {
			modules = append(modules, &o.Guest.Body)
		}
	}
	for _, module := range modules {
		kept := slices.DeleteFunc(slices.Clone(*module), func(s *syntax.Stmt) bool {
			return s.Kind == syntax.Assert || s.Kind == syntax.Eval && s.Value.Kind == syntax.Call && s.Value.Args[0].Text == "print"
		})
		*module, dropped = kept, dropped || len(kept) < len(*module)
	}
	return dropped
}

// checkFor checks def with its nodes as a set, an array or a list, whichever it treats them as. A guest's
// parameters go by their names only if they do not fit by position.
func checkFor(scope []*syntax.Stmt, def *syntax.Stmt, slot *Slot, link *Link) (*ir.Program, diag.List) {
	config := &check.Config{
		Slot: slot.Name, Positional: len(slot.Params), Named: len(slot.Extras), Results: slot.Results,
		Library: stdlib.Library(), Methods: methodLibrary(slot), Link: link,
	}
	hasNodes := false
	for _, param := range slot.Args() {
		config.Args = append(config.Args, check.Arg{Name: param.Name, Type: param.Type, Nodes: param.Nodes})
		hasNodes = hasNodes || param.Nodes
	}
	var fewest diag.List
	for _, config.NodesAs = range []types.Kind{types.SetKind, types.ArrayKind, types.ListKind} {
		checked, errors := check.Function(scope, def, config)
		if len(errors) == 0 {
			return checked, nil
		}
		// The form that gets furthest is the one that the author meant.
		if fewest == nil || errors[0].Pos.Line > fewest[0].Pos.Line ||
			errors[0].Pos.Line == fewest[0].Pos.Line && config.NodesAs == types.ArrayKind && len(errors) <= len(fewest) {
			fewest = errors
		}
		if errors[0].Code == "too-large" || !hasNodes && (link == nil || !link.Nodes) {
			break
		}
	}
	if link != nil && link.Reordered && !link.ByName {
		link.ByName = true
		return checkFor(scope, def, slot, link)
	}
	return nil, fewest
}

func isRandom(s *ir.Stmt) bool {
	return s.Op.Has(ir.Acts) && s.Op != ir.ValuePrint && s.Op != ir.ValueReject
}

func describe(code *interp.Code, checked *ir.Program) *Program {
	p := &Program{Code: code, Checked: checked, uses: make([]bool, len(code.Args)), returns: make([]bool, len(code.Results))}
	args := map[int]int{}
	ir.Walk(checked.Body, func(s *ir.Stmt) {
		s.Uses(func(v **ir.Var) {
			if arg, isArg := args[(*v).ID]; isArg {
				p.uses[arg] = true
			}
		})
		switch {
		case s.Op == ir.Arg:
			args[s.Outs[0].ID] = s.Param
		case s.Kind == ir.Return:
			p.returns[s.Result] = true
		case isRandom(s):
			p.random = true
		}
	})
	return p
}
