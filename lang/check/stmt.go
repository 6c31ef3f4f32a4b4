package check

import (
	"cmp"
	"slices"

	"geak/lang/format"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// block checks statements for as long as control can reach them. An error costs only its statement.
func (c *Checker) block(body []*syntax.Stmt) {
	node, pos := c.node, c.pos
	for _, s := range body {
		if c.env == nil {
			break
		}
		c.visit(&s.Pos)
		if !c.attempt(func() { c.stmt(s) }) {
			c.giveUp(s)
		}
	}
	c.node, c.pos = node, pos
}

// giveUp goes on after a faulty statement so that no further error follows from it.
func (c *Checker) giveUp(s *syntax.Stmt) {
	for _, name := range boundNames([]*syntax.Stmt{s}) {
		if c.frame.owner(name) != nil {
			c.assignName(name, poison)
		}
	}
	if s.Kind != syntax.Return {
		return
	}
	if c.frame.exit != nil {
		c.jump(c.frame.exit, poison)
	} else {
		c.returned, c.env = true, nil
	}
}

func (c *Checker) stmt(s *syntax.Stmt) {
	switch s.Kind {
	case syntax.Eval:
		if s.Value.Kind != syntax.String {
			c.expr(s.Value)
		}
	case syntax.Assign:
		if s.Value != nil {
			v := c.expr(s.Value)
			if len(s.Targets) > 1 && v.iterator != nil {
				v = c.kept(v)
			}
			for _, target := range s.Targets {
				c.assign(target, v)
			}
		}
	case syntax.AugAssign:
		c.augmented(s)
	case syntax.If:
		c.ifStmt(s)
	case syntax.While, syntax.For:
		c.loopStmt(s)
	case syntax.Break, syntax.Continue:
		c.leaveLoop(s)
	case syntax.Return:
		c.returnStmt(c.exprs([]*syntax.Expr{s.Value})[0])
	case syntax.Yield:
		c.yieldStmt(c.exprs([]*syntax.Expr{s.Value})[0])
	case syntax.Raise:
		c.raiseStmt(s.Value)
	case syntax.Try:
		c.tryStmt(s)
	case syntax.With:
		c.withStmt(s)
	case syntax.Assert:
		c.assert(s)
	case syntax.Del:
		c.del(s.Targets)
	case syntax.Global:
		c.declareGlobal(s)
	case syntax.Import:
		c.importNames(s)
	case syntax.Def:
		c.assignName(s.Name, c.decorated(s))
	}
}

// assert in the library stands for a limit of gk's, which no program may catch.
func (c *Checker) assert(s *syntax.Stmt) {
	class := "AssertionError"
	if c.frame.library != "" {
		class = ""
	}
	c.Expect(c.truthOf(s.Value), class, "assertion failed: "+format.Expr(append(slices.Clip(s.Targets), s.Value)[0]))
}

func (c *Checker) ifStmt(s *syntax.Stmt) {
	var otherwise, end label
	c.test(s.Value, false, &otherwise)
	c.block(s.Body)
	if len(s.Else) > 0 {
		c.jump(&end, nil)
	}
	c.bind(&otherwise)
	c.block(s.Else)
	c.bind(&end)
}

func (c *Checker) loopStmt(s *syntax.Stmt) {
	frame, outer := c.frame, c.frame.loop
	defer func() { frame.loop = outer }()
	labels := &loopLabels{}
	body := func() {
		frame.loop, labels.next = labels, label{}
		c.block(s.Body)
		c.bind(&labels.next)
		frame.loop = outer
	}
	if s.Kind == syntax.While {
		var done label
		c.loop(&ir.Stmt{}, func() {
			c.test(s.Value, false, &done)
			body()
		})
		c.bind(&done)
	} else {
		each := func(item *Value) {
			c.assign(s.Targets[0], item)
			body()
		}
		if source := c.expr(s.Value); c.unrolls(source) {
			for _, item := range c.Unpack(source, len(source.Type.Items)) {
				c.reachable(func() { each(item) })
			}
		} else {
			c.reachable(func() { c.Each(cmp.Or(source.view, source), each) })
		}
	}
	c.block(s.Else)
	c.bind(&labels.end)
}

// unrolls reports whether a loop over v is emitted once for each item, as for a few that differ in type.
func (c *Checker) unrolls(v *Value) bool {
	const fewItems = 8
	if v.Kind() != types.TupleKind {
		return false
	}
	items := v.Type.Items
	unlike := slices.ContainsFunc(items, func(t *types.Type) bool { return !types.Equal(t, items[0]) })
	return c.InLibrary() || len(items) <= fewItems && (unlike || v.IsStatic())
}

func (c *Checker) leaveLoop(s *syntax.Stmt) {
	loop := c.frame.loop
	if loop == nil {
		c.Errorf("syntax", "", "break and continue can only stand in a loop")
	}
	c.leaveTries(func(t *try) bool { return t.loop == loop })
	if s.Kind == syntax.Break {
		c.jump(&loop.end, nil)
	} else {
		c.jump(&loop.next, nil)
	}
}

func (c *Checker) returnStmt(v *Value) {
	frame := c.frame
	c.leaveTries(func(t *try) bool { return t.frame == frame })
	if c.frame.exit == nil {
		c.finish(v)
		return
	}
	c.confine(v)
	c.jump(c.frame.exit, v)
}

func (c *Checker) assign(target *syntax.Expr, v *Value) {
	switch target.Kind {
	case syntax.Name:
		c.assignName(target.Text, v)
	case syntax.Index:
		container, index := c.subscript(target)
		c.Store(container, index, v)
	case syntax.Tuple, syntax.List:
		for i, item := range c.destructure(target.Args, v) {
			c.assign(target.Args[i], item)
		}
	case syntax.Starred:
		c.assign(target.Args[0], v)
	default:
		c.Errorf("state", "use a variable", "attributes cannot be assigned: a program keeps no state between calls")
	}
}

// destructure gives a value for each target, of which one may be starred.
func (c *Checker) destructure(targets []*syntax.Expr, v *Value) []*Value {
	star := slices.IndexFunc(targets, isStarred)
	if star < 0 {
		return c.Unpack(v, len(targets))
	}
	if v.Kind() != types.TupleKind {
		v = c.Collect(types.ListKind, v)
		c.Expect(c.Compare(">=", c.Length(v, 0), c.Int(int64(len(targets)-1))), "ValueError", "there are too few values to unpack")
	}
	values := make([]*Value, len(targets))
	for i := range targets {
		switch {
		case i < star:
			values[i] = c.Index(v, c.Int(int64(i)))
		case i > star:
			values[i] = c.Index(v, c.Int(int64(i-len(targets))))
		case i == len(targets)-1:
			values[i] = c.Collect(types.ListKind, c.Index(v, c.Slice(c.Int(int64(i)), c.None(), c.None())))
		default:
			values[i] = c.Collect(types.ListKind, c.Index(v, c.Slice(c.Int(int64(i)), c.Int(int64(i+1-len(targets))), c.None())))
		}
	}
	return values
}

func (c *Checker) augmented(s *syntax.Stmt) {
	target := s.Targets[0]
	if target.Kind != syntax.Index {
		c.assign(target, c.update(s.Name, c.expr(target), c.expr(s.Value)))
		return
	}
	container, index := c.subscript(target)
	c.onBoth(container, index, func(container, index *Value) *Value {
		container = c.Present(container)
		updated := c.update(s.Name, c.Index(container, index), c.expr(s.Value))
		if !isArray(container) || !isArray(updated) || copies(index) {
			c.Store(container, index, updated)
		}
		return c.None()
	})
}

// copies reports whether indexing an array by index gives a copy and not a view.
func copies(index *Value) bool {
	if index.Var == nil && index.Kind() == types.TupleKind {
		return slices.ContainsFunc(index.Items, func(v *Value) bool { return v.Type.IsObject() || v.iterator != nil })
	}
	return index.Type.IsObject() || index.iterator != nil || index.Kind() == types.BoolKind
}

func (c *Checker) del(targets []*syntax.Expr) {
	for _, target := range targets {
		switch target.Kind {
		case syntax.Index:
			c.Delete(c.expr(target.Args[0]), c.expr(target.Args[1]))
		case syntax.Tuple, syntax.List:
			c.del(target.Args)
		default:
			if c.expr(target); target.Kind == syntax.Name {
				c.assignName(target.Text, nil)
			}
		}
	}
}
