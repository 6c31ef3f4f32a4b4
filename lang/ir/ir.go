// Package ir is the form of a checked program: typed statements in static single assignment.
//
// A body is a flat list in which jumps only go forward, to labels that take their merged values as
// parameters. Only loops and recursive functions nest. All other calls are already inlined.
package ir

import (
	"math"

	"geak/lang/diag"
	"geak/lang/types"
)

// NoneBits is how None is stored, whatever the type. No arithmetic gives this NaN.
const NoneBits = 0x7FFD_EAD0_0000_0001

// Var is a value that is assigned in one place, or a constant. Its ID is its identity: a use may see it
// through a twin of another type that is stored alike, such as a list read as an array.
type Var struct {
	ID    int
	Type  *types.Type
	Const bool
	Bits  uint64 // of a constant
}

// Int gives the value of an integer constant.
func (v *Var) Int() int64 { return int64(v.Bits) }

// Float gives the value of a float constant.
func (v *Var) Float() float64 { return math.Float64frombits(v.Bits) }

// Kind tells which fields of a Stmt are in use.
type Kind uint8

// The kinds of statement, each with the fields that it uses.
const (
	Do     Kind = iota // Outs[0] = Op(Args), with Text; Outs may be empty
	Label              // a place to jump to, which assigns Outs; control never falls into it
	Jump               // go to Target with Args
	Branch             // go to Target with Args if Cond is When
	Loop               // Outs = Args, then repeat Body and Outs = Next; see Stmt.Index
	Return             // end the program with Args[0]
	Fail               // end the program with the error Text
	Func               // define a recursive function with parameters Outs and Body
	Call               // Outs[0] = the Func Target, called with Args
	Leave              // end a Func's call with Args[0]
	Cached             // run Body, which assigns Outs, unless it already ran with the key Args since the last Forget
	Forget             // empty the cache of the Cached statement Target
	Fused              // Body, which assigns Outs by operations on vectors, is done in one pass where its operands allow
	Repeat             // the statements before it in a loop's Body run in the first iteration only
)

// Origin says where a statement is written.
type Origin struct {
	Line int
	// Guest marks the code of a program that is linked into another. It has fuel and random numbers of its own.
	Guest bool
}

// Stmt is a statement.
type Stmt struct {
	Kind Kind
	Origin
	Op     Op
	Text   string // which variant of Op is meant, or a message
	Args   []*Var
	Outs   []*Var
	Cond   *Var
	When   bool
	Target *Stmt
	Body   []*Stmt
	Next   []*Var // nil if the end of Body is never reached

	Param   int  // of Arg
	Axis    int  // of Len
	Result  int  // of Return: its place among the slot's results
	Invalid bool // of Fail: the program's result is at fault
	Private bool // of Fused and of a view: its result may take the place of the one that it gave last
	Spare   int  // of an elementwise native: one more than the place of an operand that it may write over, or 0

	// A counted loop runs Index from Start up to Stop and then falls through. With no Index, only a jump ends it.
	Index, Start, Stop *Var
	// Watch is the container that a loop walks, whose length may change meanwhile.
	Watch *Var
}

// Shared is an object that Python would keep between calls, so that changing it would be state.
type Shared struct {
	Name string
	Pos  diag.Pos
	Var  *Var
}

// Program is a checked entry function.
type Program struct {
	Body    []*Stmt
	Vars    int      // the number of Vars made so far
	Strings []string // a string is its index here
	Shared  []Shared
	Setup   int // how many statements of Body compute Shared

	GuestCalls []GuestCall // until opt.Protect has dealt with them
}

// NewVar makes a variable of type t.
func (p *Program) NewVar(t *types.Type) *Var {
	p.Vars++
	return &Var{ID: p.Vars - 1, Type: t}
}

// NewConst makes a constant of type t.
func (p *Program) NewConst(t *types.Type, bits uint64) *Var {
	v := p.NewVar(t)
	v.Const, v.Bits = true, bits
	return v
}

// Walk visits the statements of body in order, each before those nested in it.
func Walk(body []*Stmt, visit func(*Stmt)) {
	for _, s := range body {
		visit(s)
		Walk(s.Body, visit)
	}
}

// Users lists the statements that read each variable, once for each place where they do.
func (p *Program) Users() map[int][]*Stmt {
	users := map[int][]*Stmt{}
	Walk(p.Body, func(s *Stmt) { s.Uses(func(v **Var) { users[(*v).ID] = append(users[(*v).ID], s) }) })
	return users
}

// Uses visits each place where s itself reads a variable.
func (s *Stmt) Uses(visit func(**Var)) {
	for i := range s.Args {
		visit(&s.Args[i])
	}
	for i := range s.Next {
		visit(&s.Next[i])
	}
	for _, place := range [...]**Var{&s.Cond, &s.Start, &s.Stop, &s.Watch} {
		if *place != nil {
			visit(place)
		}
	}
}

// Defs visits each variable that s itself assigns.
func (s *Stmt) Defs(visit func(*Var)) {
	if s.Kind == Cached || s.Kind == Fused {
		return // its Outs are assigned in its Body
	}
	for _, v := range s.Outs {
		visit(v)
	}
	if s.Index != nil {
		visit(s.Index)
	}
}

// Ends reports whether control never passes from s to the statement after it.
func (s *Stmt) Ends() bool {
	switch s.Kind {
	case Jump, Return, Fail, Leave:
		return true
	case Loop:
		return s.Index == nil
	}
	return false
}
