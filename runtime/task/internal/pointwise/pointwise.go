// Package pointwise proves that a function scores each element of a vector by its value alone, or by that and
// by things that repeats do not change, such as the greatest element. Its task may then leave the repeats out.
//
// The proof compares two runs in the abstract: one with the whole vector, and one with only the first of each
// value. Every expression must be a scalar that both runs agree on, or a vector that agrees place by place, or
// one of the few things that serve to make such vectors. Whatever is not known to be so ends the proof, so
// "no" is always safe. An operation that fails does so in both runs. Where the function takes a sum or a length,
// it is changed to put the repeats back for that alone.
package pointwise

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"geak/lang/syntax"
)

// Arg is what a function is given for a parameter.
type Arg uint8

// The arguments.
const (
	Default Arg = iota // nothing
	Number
	Vector // the one whose repeats are left out
	Other
)

// Prove reports whether the entry of a module is pointwise, given an Arg for each of its parameters. If canSpread,
// the caller can pass PlacesName, and the proof may change entry and add to the module, which it gives.
func Prove(module []*syntax.Stmt, entry *syntax.Stmt, args []Arg, canSpread bool) (_ []*syntax.Stmt, proved bool) {
	p := &prover{numbers: map[string]int{}, changed: map[int]int{}, scope: &scope{names: names{}}}
	p.changes = map[*syntax.Expr]func(*syntax.Expr) *syntax.Expr{}
	proved = holds(func() {
		p.module(module, entry, args)
		require(canSpread || len(p.changes) == 0)
		module = p.spread(module, entry)
	})
	return module, proved
}

func holds(proof func()) (proved bool) {
	defer func() {
		if r := recover(); r != nil && r != (unproved{}) {
			panic(r)
		}
	}()
	proof()
	return true
}

func (p *prover) module(module []*syntax.Stmt, entry *syntax.Stmt, args []Arg) {
	p.block(module)
	f, whole := p.scope.names[entry.Name], p.fresh()
	require(f.def == entry)
	p.whole, p.entryDef = whole, entry
	given := names{}
	for i, arg := range args {
		switch name := entry.Params[i].Name; arg {
		case Number:
			given[name] = value{kind: scalar, number: p.fresh()}
		case Vector:
			given[name] = p.array(whole, p.fresh())
		case Other:
			given[name] = value{}
		case Default:
		}
	}
	for _, result := range p.invoke(f, given) {
		require(result.kind == scalar || result.kind == nothing || (result.kind == vector || result.kind == list) && result.domain == whole)
	}
}

type kind uint8

const (
	unknown  kind = iota // it may not be read
	scalar               // a number, a text or None
	vector               // an element for each place of its domain
	list                 // the same, as a list
	count                // the size of its domain
	shape                // that, in a tuple
	places               // where its domain lies in the parent domain
	found                // those, in a tuple
	index                // the place that a loop over its domain has reached
	empty                // a list that a loop has yet to append to in this round
	appended             // one that it has
	nothing              // an array with no elements
	function
	library // a module or a name in one
)

// value is what is known of an expression. A domain is a number that stands for some places of the vector.
type value struct {
	kind           kind
	domain, parent int
	number         int   // two values of one number are equal, as long as neither has changed
	mask           bool  // a vector of bools
	broadcast      bool  // a vector that may be a scalar instead
	memory         []int // the arrays that a vector may be
	path           string

	def      *syntax.Stmt
	scope    *scope
	defaults names
}

type names map[string]value

type scope struct {
	names  names
	parent *scope
}

type prover struct {
	spreader
	numbers map[string]int // of operations on numbered values
	last    int
	changed map[int]int // for each array, a number for its last change
	steps   int

	scope   *scope
	results []value // of the function that is being run
	loop    *loop   // the one that is open in it
	looping *loop   // or in any of its callers
}

// loop is one over the places of a domain. Its rounds must not depend on each other.
type loop struct {
	ends          []names
	read, written []int // the arrays that it reads whole, and those that it stores to
}

type unproved struct{}

func require(ok bool) {
	if !ok {
		panic(unproved{})
	}
}

func (p *prover) fresh() int {
	p.last++
	return p.last
}

// numbered gives the number of an operation's result.
func (p *prover) numbered(op string, operands ...value) int {
	var key strings.Builder
	key.WriteString(op)
	for _, v := range operands {
		change := 0
		for _, array := range v.memory {
			change = max(change, p.changed[array])
		}
		fmt.Fprintf(&key, " %d.%d%s", v.number, change, v.path)
	}
	if p.numbers[key.String()] == 0 {
		p.numbers[key.String()] = p.fresh()
	}
	return p.numbers[key.String()]
}

// array is a new vector.
func (p *prover) array(domain, number int) value {
	return value{kind: vector, domain: domain, number: number, memory: []int{p.fresh()}}
}

// change notes a write to a vector. A loop may write only to its own place.
func (p *prover) change(v value, ownPlace bool) {
	require(v.kind == vector && ownPlace == (p.looping != nil))
	for _, array := range v.memory {
		p.changed[array] = p.fresh()
	}
	if ownPlace {
		p.looping.written = append(p.looping.written, v.memory...)
	}
}

// join is what a value is where two paths meet.
func (p *prover) join(a, b value) value {
	if a.kind == scalar && b.kind == vector {
		a, b = b, a
	}
	broadcast := a.kind == vector && b.kind == scalar
	if !broadcast && (a.kind != b.kind || a.domain != b.domain || a.parent != b.parent || a.path != b.path || a.kind == function && a.number != b.number) {
		return value{}
	}
	if a.number != b.number || !slices.Equal(a.memory, b.memory) {
		a.number, a.mask, a.broadcast = p.fresh(), a.mask && b.mask, a.broadcast || b.broadcast || broadcast
		a.memory = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.memory, b.memory))))
	}
	return a
}

// joinNames takes nil for a path that has ended. Reading a name that its path has not set fails in both runs.
func (p *prover) joinNames(a, b names) names {
	if a == nil {
		return b
	}
	for name, v := range b {
		if other, both := a[name]; both {
			v = p.join(other, v)
		}
		a[name] = v
	}
	return a
}

// invoke gives what each path of a function returns.
func (p *prover) invoke(f value, given names) []value {
	for _, param := range f.def.Params {
		if _, isGiven := given[param.Name]; !isGiven {
			given[param.Name] = f.defaults[param.Name]
		}
	}
	require(len(given) == len(f.def.Params))
	caller, results, open := p.scope, p.results, p.loop
	p.scope, p.results, p.loop = &scope{given, f.scope}, nil, nil
	if f.def == p.entryDef {
		require(p.entry == nil)
		p.entry = p.scope
	}
	if p.block(f.def.Body); p.scope.names != nil || len(p.results) == 0 {
		p.results = append(p.results, value{kind: scalar, number: p.numbered("None")})
	}
	p.scope.names = nil
	p.scope, p.results, p.loop, results = caller, results, open, p.results
	return results
}

// block leaves the scope's names nil if no path reaches its end.
func (p *prover) block(body []*syntax.Stmt) {
	for _, s := range body {
		if p.scope.names != nil {
			p.stmt(s)
		}
	}
}

func (p *prover) stmt(s *syntax.Stmt) {
	switch s.Kind {
	case syntax.Pass:
	case syntax.Eval:
		p.evaluate(s.Value)
	case syntax.Assign:
		if s.Value != nil {
			p.assign(s)
		}
	case syntax.AugAssign:
		p.update(s)
	case syntax.If:
		p.branch(s)
	case syntax.For:
		require(len(s.Else) == 0)
		p.forLoop(s)
	case syntax.Continue:
		require(p.loop != nil)
		p.loop.ends, p.scope.names = append(p.loop.ends, p.scope.names), nil
	case syntax.Return:
		require(p.loop == nil)
		result := value{kind: scalar, number: p.numbered("None")}
		if s.Value != nil {
			result = p.expr(s.Value)
		}
		p.results, p.scope.names = append(p.results, result), nil
	case syntax.Raise:
		p.scope.names = nil
	case syntax.Assert:
		p.truth(s.Value)
	case syntax.With:
		require(len(s.Targets) == 0 && s.Value.Kind == syntax.Call && p.expr(s.Value.Args[0]).path == "np.errstate")
		p.block(s.Body)
	case syntax.Import:
		p.importNames(s)
	case syntax.Def:
		p.define(s)
	default:
		require(false)
	}
}

func (p *prover) evaluate(e *syntax.Expr) {
	if e.Kind != syntax.Call || e.Args[0].Kind != syntax.Attribute || e.Args[0].Text != "append" {
		p.expr(e)
		return
	}
	owner := e.Args[0].Args[0]
	require(p.loop != nil && owner.Kind == syntax.Name && len(e.Args) == 2 && p.expr(e.Args[1]).kind == scalar)
	require(p.scope.names[owner.Text].kind == empty)
	p.scope.names[owner.Text] = value{kind: appended}
}

func (p *prover) importNames(s *syntax.Stmt) {
	for _, alias := range s.Aliases {
		require(alias.Name != "*")
		name, path := alias.As, strings.TrimPrefix(s.Name+"."+alias.Name, ".")
		if name == "" && s.Name == "" {
			name, _, _ = strings.Cut(alias.Name, ".")
			path = name
		} else if name == "" {
			name = alias.Name
		}
		if rest, isNumPy := strings.CutPrefix(path, "numpy"); isNumPy {
			path = "np" + rest
		}
		p.scope.names[name] = value{kind: library, path: path}
	}
}

func (p *prover) define(s *syntax.Stmt) {
	for _, d := range s.Decorators {
		require(d.Kind == syntax.Call && d.Args[0].Kind == syntax.Name && d.Args[0].Text == "heuristic")
	}
	f := value{kind: function, number: p.fresh(), def: s, scope: p.scope, defaults: names{}}
	for _, param := range s.Params {
		if param.Default != nil {
			f.defaults[param.Name] = p.expr(param.Default)
		}
	}
	require(p.looping == nil)
	p.scope.names[s.Name] = f
}

func (p *prover) branch(s *syntax.Stmt) {
	if s.Value.Kind == syntax.Compare && s.Value.Args[0].Text == "__name__" && len(s.Else) == 0 && p.scope.parent == nil {
		return
	}
	p.truth(s.Value)
	before := maps.Clone(p.scope.names)
	p.block(s.Body)
	then := p.scope.names
	p.scope.names = before
	p.block(s.Else)
	p.scope.names = p.joinNames(then, p.scope.names)
}

func (p *prover) assign(s *syntax.Stmt) {
	if target := s.Targets[0]; len(s.Targets) == 1 && target.Kind == syntax.Tuple && s.Value.Kind == syntax.Tuple {
		require(len(target.Args) == len(s.Value.Args))
		for i, v := range p.exprs(s.Value.Args) {
			p.store(target.Args[i], v)
		}
		return
	}
	if s.Value.Kind == syntax.List && len(s.Value.Args) == 0 && len(s.Targets) == 1 && s.Targets[0].Kind == syntax.Name {
		require(p.looping == nil && p.scope.parent != nil)
		p.scope.names[s.Targets[0].Text] = value{kind: empty}
		return
	}
	v := p.expr(s.Value)
	for _, target := range s.Targets {
		p.store(target, v)
	}
}

func (p *prover) store(target *syntax.Expr, v value) {
	if target.Kind == syntax.Name {
		p.scope.names[target.Text] = v
		return
	}
	require(target.Kind == syntax.Index && !isFirst(target))
	array, part := p.indexed(target)
	require(v.kind == scalar || v.kind == vector && part.kind == vector && v.domain == part.domain)
	p.change(array, part.kind == scalar)
}

func (p *prover) update(s *syntax.Stmt) {
	target := s.Targets[0]
	old := p.expr(target)
	v := p.elementwise(s.Name, old, p.asNumbers([]*syntax.Expr{s.Value}, []value{p.expr(s.Value)})[0])
	if target.Kind == syntax.Name && old.kind == vector {
		p.change(old, false)
		v.number, v.mask, v.memory = p.fresh(), old.mask, slices.Concat(old.memory, v.memory)
	}
	p.store(target, v)
}

// forLoop makes the names that the loop assigns unknown, so that no round and nothing after it can read what
// another round has left.
func (p *prover) forLoop(s *syntax.Stmt) {
	var assigned []string
	syntax.Walk([]*syntax.Stmt{s}, func(s *syntax.Stmt) bool {
		require(s.Kind != syntax.Import)
		for _, target := range s.Targets {
			target.Walk(func(e *syntax.Expr) bool {
				if e.Kind == syntax.Name {
					assigned = append(assigned, e.Text)
				}
				return e.Kind == syntax.Tuple
			})
		}
		return true
	})
	domain, items := p.source(s.Value)
	for _, name := range assigned {
		p.scope.names[name] = value{}
	}
	before := maps.Clone(p.scope.names)
	var after names
	p.rounds(s.Targets[0], items, func() {
		p.block(s.Body)
		for _, end := range append(p.loop.ends, p.scope.names) {
			after = p.joinNames(after, end)
		}
	})
	for name, v := range before {
		if v.kind == empty && after[name].kind == appended {
			before[name] = value{kind: list, domain: domain, number: p.fresh()}
		} else if v.kind == empty && after[name].kind != empty {
			before[name] = value{}
		}
	}
	p.scope.names = before
}

// rounds runs the body of a loop or a comprehension once, for any place.
func (p *prover) rounds(target *syntax.Expr, items []value, body func()) {
	require(p.looping == nil)
	p.loop = &loop{}
	p.looping = p.loop
	targets := []*syntax.Expr{target}
	if len(items) > 1 {
		require(target.Kind == syntax.Tuple && len(target.Args) == len(items))
		targets = target.Args
	}
	for i, item := range items {
		require(targets[i].Kind == syntax.Name)
		p.store(targets[i], item)
	}
	body()
	require(!slices.ContainsFunc(p.loop.written, func(array int) bool { return slices.Contains(p.loop.read, array) }))
	p.loop, p.looping = nil, nil
}

// source gives the domain that a loop goes through, and what it takes in each round.
func (p *prover) source(e *syntax.Expr) (domain int, items []value) {
	one := func(e *syntax.Expr) {
		v := p.expr(e)
		require((v.kind == vector || v.kind == list || v.kind == places) && (domain == 0 || domain == v.domain))
		if domain = v.domain; v.kind == places {
			items = append(items, value{kind: index, domain: v.parent})
		} else {
			items = append(items, value{kind: scalar, number: p.fresh()})
		}
	}
	path := ""
	if e.Kind == syntax.Call && e.Args[0].Kind == syntax.Name {
		path = p.expr(e.Args[0]).path
	}
	switch {
	case path == "range" && len(e.Args) == 2:
		size := p.expr(e.Args[1])
		require(size.kind == count)
		return size.domain, []value{{kind: index, domain: size.domain}}
	case path == "enumerate" && len(e.Args) == 2:
		one(e.Args[1])
		return domain, []value{{kind: index, domain: domain}, items[0]}
	case path == "zip" && len(e.Args) > 2:
		for _, arg := range e.Args[1:] {
			one(arg)
		}
	default:
		one(e)
	}
	return domain, items
}
