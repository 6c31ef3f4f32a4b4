package check

import (
	"fmt"
	"slices"

	"geak/lang/diag"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// Link makes the function that is checked a host: some of its module's functions are openings, which the
// functions of other modules, the guests, fill.
//
// A guest's top level runs once, before the host's function, in a scope of its own. Each call of an opening
// is the guest's function inlined. Only copies of numbers and containers pass between the two, so a guest
// shares no name, object, function or type with its host.
type Link struct {
	Openings []*Opening
	// Noise, if not 0, is the number of an argument that perturbs scores: a host object with the methods
	// perturb(vector), argmax(vector) and recall(). The last gives the argmax of a call that it has seen, or -1.
	Noise int
	// ByName binds a guest's parameters by their names where it takes them all, in another order.
	ByName bool

	// The rest is what the check found.
	Reordered bool // ByName makes a difference
	Nodes     bool // Config.NodesAs does
}

// Guest is a module that fills openings.
type Guest struct {
	Body []*syntax.Stmt
	// Trusted is set where the guest's text is part of the host's, and so a fault in either is shown where
	// it is. With any other guest the host is known to be sound, and all faults are the guest's.
	Trusted bool
	// LineOffset is added to the lines of its statements, to tell them from another guest's.
	LineOffset int
}

// Opening is a function of the host that a guest replaces.
type Opening struct {
	Def   *syntax.Stmt // the host's, whose body is not used
	Guest *Guest
	Entry *syntax.Stmt // the guest's
	// Like are the types that the host is written for. A result must have the form of one, though it may
	// hold other numbers. With none, any result is passed on.
	Like   []*types.Type
	Scores bool // the result may be perturbed
	// Among names a parameter that holds candidates. The guest may then return a score for each, in place
	// of its choice, and the call gives the best candidate or, with Place, its index.
	Among string
	Place bool

	Found Usage
}

// Usage is what the calls of an opening show.
type Usage struct {
	Params   []*types.Type // nil if it is never called
	Results  []*types.Type
	Bound    []int      // for each of the guest's parameters, the opening's that it takes, or -1
	NodesAs  types.Kind // the form in which the guest gets a set of ints
	Repeated bool       // a call stands in a loop
	Scored   bool       // the guest returns scores that noise can change
}

// linker is the state of linking, which starts afresh in each pass.
type linker struct {
	*Link
	guest   *Guest // whose code is being checked; nil in the host's
	noise   *Value
	entries map[*Opening]*closure
	faults  diag.List // of the guests that are not trusted
	// stateless is set if no guest can keep anything from one call to the next.
	stateless bool
	// lastReturn is the line of the return statement that a guest ran last, if the host ever asks for it.
	lastReturn *Cell
	blame      diag.Diagnostic // for a fault of the host that a guest's result has caused
}

// startGuests runs the top level of each guest.
func (c *Checker) startGuests(module []*syntax.Stmt) {
	host := c.place
	defer func() { c.place = host }()
	if mentions(module, invalidName) {
		c.link.lastReturn = new(c.NewCell(c.Int(0)))
	}
	scopes, start := map[*Guest]*frame{}, len(*c.body)
	for _, o := range c.link.Openings {
		o.Found = Usage{}
		c.asGuest(o.Guest, func() {
			if scopes[o.Guest] == nil {
				c.frame, c.node = nil, nil
				c.runModule(o.Guest.Body, o.Entry, nil)
				scopes[o.Guest] = c.frame
			}
			c.frame, c.pos = scopes[o.Guest], o.Entry.Pos
			c.attempt(func() { c.link.entries[o] = c.entryFunction(o.Guest.Body, o.Entry) })
		})
	}
	c.link.stateless = len(*c.body) == start
	for guest := range scopes {
		syntax.Walk(guest.Body, func(s *syntax.Stmt) bool {
			c.link.stateless = c.link.stateless && s.Kind != syntax.Global && s.Kind != syntax.Nonlocal
			return true
		})
	}
}

// asGuest runs check with the guest's fuel, random numbers and diagnostics.
func (c *Checker) asGuest(guest *Guest, check func()) {
	swap := func() {
		if !guest.Trusted {
			c.errors, c.link.faults = c.link.faults, c.errors
		}
	}
	c.link.guest = guest
	swap()
	defer func() {
		swap()
		c.link.guest = nil
	}()
	check()
}

// asHost runs check as the host's code, in the midst of a guest's.
func (c *Checker) asHost(pos diag.Pos, check func()) {
	guest, guestPos := c.link.guest, c.pos
	c.link.guest, c.pos = nil, pos
	defer func() { c.link.guest, c.pos = guest, guestPos }()
	check()
}

// settleFaults leaves the diagnostics of one text.
func (c *Checker) settleFaults() {
	for _, o := range c.link.Openings {
		switch {
		case o.Guest.Trusted:
		case len(c.link.faults) > 0:
			c.errors = c.link.faults
			return
		case len(c.errors) > 0:
			blame := c.link.blame
			blame.Code, blame.Message = "result", blame.Message+c.errors[0].Message
			if blame.Pos.Line == 0 {
				blame.Pos = o.Entry.Pos
			}
			c.errors = diag.List{blame}
			return
		default:
			c.errors = c.forbidden(o.Guest.Body, o.Entry)
			c.link.faults = c.errors
		}
	}
}

// openingOf gives the opening that a function is, or nil.
func (c *Checker) openingOf(f *closure) *Opening {
	if c.link == nil || f == nil {
		return nil
	}
	if i := slices.IndexFunc(c.link.Openings, func(o *Opening) bool { return o.Def == f.def }); i >= 0 {
		return c.link.Openings[i]
	}
	return nil
}

// keywordArgument gives the value of a keyword argument, unless it is for a guest that does not take it.
func (c *Checker) keywordArgument(function *Value, keyword *syntax.Expr) *Value {
	if o := c.openingOf(function.closure); o != nil {
		i := slices.IndexFunc(o.Def.Params, func(p *syntax.Param) bool { return p.Name == keyword.Text })
		if i >= 0 && o.Def.Params[i].KeywordOnly && keyword.Text != o.Among && !slices.Contains(c.link.bind(o), i) {
			return c.None()
		}
	}
	return c.expr(keyword.Args[0])
}

// offer lists the parameters of an opening, and says how many of them go by position.
func (o *Opening) offer() (names []string, positional int) {
	for _, param := range o.Def.Params {
		if names = append(names, param.Name); !param.KeywordOnly {
			positional++
		}
	}
	return names, positional
}

// bind gives the opening's parameter for each of the guest's, or -1.
func (l *linker) bind(o *Opening) []int {
	names, positional := o.offer()
	bound := bindParameters(o.Entry.Params, names, positional)
	if len(bound) < positional {
		return bound
	}
	inOrder := slices.Clone(bound)
	for i, param := range o.Entry.Params[:positional] {
		if param.KeywordOnly || bound[i] >= positional {
			return bound
		}
		inOrder[i] = i
	}
	if l.Reordered = l.Reordered || !slices.Equal(inOrder, bound); l.ByName {
		return bound
	}
	return inOrder
}

// callGuest emits a call of an opening with a value for each of its parameters.
func (c *Checker) callGuest(o *Opening, args []*Value) *Value {
	f := c.link.entries[o]
	if f == nil {
		panic(abandoned{}) // the guest's top level has a fault
	}
	bound := c.link.bind(o)
	for i, arg := range args {
		if slices.Contains(bound, i) || o.Def.Params[i].Name == o.Among {
			args[i] = c.data(arg, "the argument "+o.Def.Params[i].Name)
		}
	}
	o.Found.note(c, args)
	o.Found.Bound, o.Found.NodesAs = bound, c.config.NodesAs
	call := &guestCall{Opening: o, args: args, pos: c.pos}
	if c.link.Noise == 0 || o.Among == "" || !o.Scores || !c.link.stateless || len(c.link.Openings) > 1 {
		return c.inlineGuest(call, f)
	}
	place := c.noise("recall")
	return c.Choose(c.Compare("<", place, c.Int(0)),
		func() *Value { return c.inlineGuest(call, f) },
		func() *Value { return Plain(c.candidate(call, place)) })
}

func (c *Checker) inlineGuest(call *guestCall, f *closure) (result *Value) {
	o, args, bound := call.Opening, call.args, call.Found.Bound
	host, start := c.place, len(*c.body)
	c.asGuest(o.Guest, func() {
		c.pos, c.frame = o.Entry.Pos, &frame{site: c.site("guest"), parent: f.scope, exit: &label{}, locals: c.localsOf(f.def), repeated: c.inLoop()}
		names, positional := o.offer()
		for i, v := range c.entryArguments(f, bound, names, positional, func(i int) *Value { return c.crossIn(args[i], &call.In) }) {
			c.assignName(f.def.Params[i].Name, v)
		}
		result = c.guestBody(call, f.def)
	})
	c.place = host
	call.Body = slices.Clone((*c.body)[start:])
	c.program.GuestCalls = append(c.program.GuestCalls, call.GuestCall)
	return c.result(result, "the result of "+o.Def.Name)
}

// guestCall is a call of an opening that is being checked.
type guestCall struct {
	*Opening
	ir.GuestCall
	args []*Value
	pos  diag.Pos // in the host
}

// guestBody emits the guest's function. Each return hands its value over by itself, since one may give a
// choice and another scores.
func (c *Checker) guestBody(call *guestCall, def *syntax.Stmt) *Value {
	callee := c.frame
	c.block(def.Body)
	c.pos = def.Body[len(def.Body)-1].Pos
	c.jump(callee.exit, c.None())
	var end label
	var misfit *diag.Diagnostic
	for _, e := range callee.exit.edges {
		c.pos = returnPos(def, e.jump.Line-call.Guest.LineOffset)
		e.env = c.without(e.env, callee)
		v := c.bind(&label{edges: []edge{e}})
		c.reachable(func() {
			if v == poison || !c.attempt(func() { c.within(fmt.Sprint(c.pos), func() { c.handOver(call, v, &end, &misfit) }) }) {
				c.jump(&end, poison)
			}
		})
	}
	if len(end.edges) == 0 && misfit != nil {
		c.pos = misfit.Pos
		c.report(misfit.Code, misfit.Mend, misfit.Message)
	}
	c.pos = def.Pos
	var result *Value
	c.asHost(call.pos, func() { result = c.bind(&end) })
	if result != nil && result.fault != "" {
		c.Errorf("type-conflict", "return one type on all paths", "the result is %s", result.fault)
	}
	return result
}

// returnPos gives the place of the return statement on a line.
func returnPos(def *syntax.Stmt, line int) diag.Pos {
	pos := diag.Pos{Line: line, Column: 1}
	syntax.Walk(def.Body, func(s *syntax.Stmt) bool {
		if s.Pos.Line == line {
			pos = s.Pos
		}
		return true
	})
	return pos
}

func (u *Usage) note(c *Checker, args []*Value) {
	u.Repeated = u.Repeated || c.inLoop()
	if u.Params == nil {
		u.Params = make([]*types.Type, len(args))
	}
	for i, arg := range args {
		if t := arg.Type.Clone(); u.Params[i] == nil {
			u.Params[i] = t
		} else if both := new(types.Joiner).Join(u.Params[i], t); both != nil {
			u.Params[i] = both
		}
	}
}

// mentions reports whether a name is read anywhere in statements.
func mentions(body []*syntax.Stmt, name string) (found bool) {
	syntax.WalkExprs(body, func(e *syntax.Expr) bool {
		found = found || e.Kind == syntax.Name && e.Text == name
		return !found
	})
	return found
}
