// Package check infers the types of a gk function and turns it into the typed statements of package ir.
//
// The checker executes the syntax tree on types, inlining each call, so a function needs no annotations and
// can be used at several types. What it cannot know yet (the items of an empty list, the types that come
// round a loop) it assumes to be nothing, notes at a site when it learns better, and starts again, until a
// pass learns nothing new. Only that last pass gives code and diagnostics.
package check

import (
	"cmp"
	"fmt"
	"slices"

	"geak/lang/diag"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// Limits on a program with all its calls inlined.
const (
	MaxStatements = 20_000
	maxSteps      = 1_500_000
	maxPasses     = 40
	maxErrors     = 20
)

// Config describes the slot that a function is checked for, and what it can call.
type Config struct {
	Slot       string
	Args       []Arg
	Positional int // how many of Args are bound by position
	Named      int // how many after those are bound by name; the rest are free names
	Results    []*types.Type
	NodesAs    types.Kind // what an Arg with Nodes set is to the program: a set, an array or a list
	Library    *Library
	Methods    *Library // of host objects; may be nil
	Link       *Link    // nil unless guests are linked into the function
}

// Arg is one of the host's arguments.
type Arg struct {
	Name  string
	Type  *types.Type
	Nodes bool
}

// Checker is the state of one check. Builtins use its exported methods to emit their code.
type Checker struct {
	config *Config
	types.Joiner
	sites     map[siteKey]*site
	variables int
	steps     int
	pass      int
	locals    map[*syntax.Stmt][]string
	lambdas   map[*syntax.Expr]*syntax.Stmt
	fstrings  map[*syntax.Expr][]*syntax.Expr
	missing   map[string]missing // by the Name of a dict's type
	functions []tabled
	nonlocals map[int]bool // the variables that a function other than their own assigns
	approach
	doubted      bool                     // the result depends on the class of a number that has several
	wholeChecked bool                     // an array that is made of a list of ints and floats must hold a fraction
	records      map[string][]*types.Type // the types of the records that were written out, by their class
	state
}

// approach holds the choices that one check is made under. A program may need several tries.
type approach struct {
	dicts map[string]bool // the classes of records that are plain dicts instead
	apart bool            // see types.Joiner.NumbersApart
}

// state starts afresh in each pass.
type state struct {
	program   *ir.Program
	strings   map[string]int
	size      int
	errors    diag.List
	learnt    bool                 // a site's hints changed
	blocked   []*types.Type        // containers whose items were needed while still unknown
	returned  bool                 // some return gave one of the slot's results
	guards    map[*ir.Stmt]*ir.Var // the statements that test an int's conversion, with its result
	converted []conversion
	misfit    *diag.Diagnostic
	link      *linker // nil unless Config.Link is set
	env       env     // nil where control cannot reach
	place
}

// place is where the checker is. It is restored when an error unwinds.
type place struct {
	body     *[]*ir.Stmt
	frame    *frame
	calls    *activation
	try      *try
	handling *handler // the except clause that is running
	depth    int
	builtin  string    // the one that the program has called, while its code is emitted
	variant  string    // see within
	fleeting bool      // the containers being made are gone when the current call of NumPy returns
	lowering bool      // a builtin in Go is emitting code
	node     *diag.Pos // the identity of the syntax node being checked
	pos      diag.Pos  // its position, or that of the user's call into the library
}

// What the checker panics with, to give up on a piece of code.
type (
	abandoned   struct{} // a statement has an error, or needs a type that is not yet known
	unreachable struct{} // control cannot go on in the current expression
	tooLarge    struct{}
)

// Function checks def, which can use what the statements of module define.
func Function(module []*syntax.Stmt, def *syntax.Stmt, config *Config) (*ir.Program, diag.List) {
	c := newChecker(config, approach{})
	program, errors := c.run(module, def)
	if dicts := c.uniformRecords(); len(errors) > 0 && len(dicts) > 0 {
		c = newChecker(config, approach{dicts: dicts})
		program, errors = c.run(module, def)
	}
	if !c.doubted {
		return program, errors
	}
	if program, errors := newChecker(config, approach{dicts: c.dicts, apart: true}).run(module, def); len(errors) == 0 {
		return program, nil
	}
	return newChecker(config, c.approach).run(module, def) // again, for what a check leaves in config.Link
}

func newChecker(config *Config, a approach) *Checker {
	return &Checker{
		config: config, approach: a, Joiner: types.Joiner{NumbersApart: a.apart}, sites: map[siteKey]*site{},
		locals: map[*syntax.Stmt][]string{}, lambdas: map[*syntax.Expr]*syntax.Stmt{}, fstrings: map[*syntax.Expr][]*syntax.Expr{},
		missing: map[string]missing{}, records: map[string][]*types.Type{}, nonlocals: map[int]bool{},
	}
}

// run makes passes until one learns nothing.
func (c *Checker) run(module []*syntax.Stmt, def *syntax.Stmt) (program *ir.Program, errors diag.List) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case tooLarge:
			program, errors = nil, diag.List{{
				Code: "too-large", Pos: def.Pos, Message: "the program is too large once its calls are inlined",
				Mend: "shorten it, or call long helper functions from fewer places",
			}}
		default:
			panic(r)
		}
	}()
	for c.pass = 1; c.pass <= maxPasses; c.pass++ {
		c.state, c.Widened = state{program: &ir.Program{}, strings: map[string]int{}, guards: map[*ir.Stmt]*ir.Var{}, env: env{}}, false
		c.body = &c.program.Body
		c.entry(module, def)
		if !c.learnt && !c.Widened && !c.settleEmpty() {
			if len(c.errors) == 0 {
				c.errors = append(c.forbidden(module, def), c.staleCopies()...)
				c.dropIdleGuards()
			}
			slices.SortStableFunc(c.errors, func(a, b diag.Diagnostic) int {
				return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
			})
			return c.program, c.errors
		}
	}
	return nil, diag.List{{
		Code: "unstable-type", Pos: def.Pos, Message: "the types of this function's variables do not settle",
		Mend: "give each variable and container one type, and do not nest a list in itself",
	}}
}

// settleEmpty settles the containers that nothing is ever put in, and reports whether there were any.
func (c *Checker) settleEmpty() bool {
	for _, t := range c.blocked {
		t.Elem = types.Int.From(types.Nowhere)
	}
	return len(c.blocked) > 0
}

// spend bounds the checker's own work.
func (c *Checker) spend(steps int) {
	if c.steps += steps; c.steps > maxSteps || c.size > MaxStatements {
		panic(tooLarge{})
	}
}

// Errorf reports a fault at the current place and gives up on the statement. It does not return.
func (c *Checker) Errorf(code, mend, format string, args ...any) {
	c.report(code, mend, fmt.Sprintf(format, args...))
	panic(abandoned{})
}

func (c *Checker) report(code, mend, message string) {
	if c.frame != nil && c.frame.library != "" {
		message = "in " + c.frame.library + ": " + message
	}
	same := func(d diag.Diagnostic) bool { return d.Pos == c.pos }
	if len(c.errors) < maxErrors && !slices.ContainsFunc(c.errors, same) {
		c.errors = append(c.errors, diag.Diagnostic{Code: code, Pos: c.pos, Message: message, Mend: mend})
	}
}

// visit makes a node the current one.
func (c *Checker) visit(node *diag.Pos) {
	c.spend(1)
	if c.node = node; c.frame.library == "" && node.Line > 0 {
		c.pos = *node
	}
}

// reachable runs f, and stops it where control can go no further.
func (c *Checker) reachable(f func()) {
	if c.env == nil {
		return
	}
	saved := c.place
	defer func() {
		if c.env == nil {
			if r := recover(); r != nil && r != (unreachable{}) {
				panic(r)
			}
			c.place = saved
		}
	}()
	f()
}

// attempt runs f, and reports whether it was free of errors. If not, the checker is as it was before.
func (c *Checker) attempt(f func()) (ok bool) {
	saved, env := c.place, c.env
	defer func() {
		if !ok {
			if r := recover(); r != (abandoned{}) || saved.frame.library != "" {
				panic(r)
			}
			c.place, c.env = saved, env
		}
	}()
	c.reachable(f)
	return true
}
