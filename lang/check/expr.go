package check

import (
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// expr gives the value of e, which may be optional.
func (c *Checker) expr(e *syntax.Expr) *Value {
	node, pos := c.node, c.pos
	c.visit(&e.Pos)
	v := c.evaluate(e)
	c.node, c.pos = node, pos
	return v
}

func (c *Checker) exprs(list []*syntax.Expr) []*Value {
	values := make([]*Value, len(list))
	for i, e := range list {
		if e == nil {
			values[i] = c.None()
		} else {
			values[i] = c.expr(e)
		}
	}
	return values
}

func (c *Checker) evaluate(e *syntax.Expr) *Value {
	switch e.Kind {
	case syntax.Name:
		return c.lookup(e.Text)
	case syntax.Unary:
		return c.Unary(e.Text, c.expr(e.Args[0]))
	case syntax.Binary:
		return c.binary(e)
	case syntax.Logical:
		return c.logical(e)
	case syntax.Compare:
		return c.chain(e, 0, c.expr(e.Args[0]))
	case syntax.IfElse:
		return c.choose(func(no *label) { c.test(e.Args[0], false, no) },
			func() *Value { return c.expr(e.Args[1]) }, func() *Value { return c.expr(e.Args[2]) })
	case syntax.Attribute:
		return c.Attribute(c.expr(e.Args[0]), e.Text)
	case syntax.Index:
		return c.Index(c.subscript(e))
	case syntax.Slice:
		bounds := c.exprs(e.Args)
		return c.Slice(bounds[0], bounds[1], bounds[2])
	case syntax.Call:
		return c.call(e)
	case syntax.Lambda:
		return c.lambda(e)
	case syntax.Walrus:
		c.assignName(e.Text, c.expr(e.Args[0]))
		return c.lookup(e.Text)
	case syntax.Tuple, syntax.List, syntax.Set, syntax.Dict:
		return c.display(e)
	case syntax.ListComp, syntax.SetComp, syntax.DictComp, syntax.Generator:
		return c.comprehension(e)
	}
	return c.literal(e)
}

func (c *Checker) literal(e *syntax.Expr) *Value {
	switch {
	case e.Kind == syntax.Int:
		return c.Int(e.Int)
	case e.Kind == syntax.Float:
		return c.Float(e.Float)
	case e.Kind == syntax.String:
		return c.Text(e.Text)
	case e.Kind == syntax.FString:
		c.Errorf("unsupported", NoStrings, "an f-string can only be printed")
	case e.Kind != syntax.Constant:
		c.Errorf("unsupported", "", "* cannot stand here")
	case e.Text == "None":
		return c.None()
	case e.Text == "...":
		return &Value{Type: types.Host("ellipsis"), path: e.Text}
	}
	return c.Bool(e.Text == "True")
}

func (c *Checker) binary(e *syntax.Expr) *Value {
	a, right := c.expr(e.Args[0]), e.Args[1]
	if a.Kind() == types.SetKind && e.Text == "-" && right.Kind == syntax.Set {
		return c.Without(a, c.exprs(right.Args)...) // which spares making the small set
	}
	b := c.expr(right)
	if e.Text == "**" && right.Kind == syntax.Unary && right.Text == "-" && b.Type.IsInteger() && types.OriginOf(a.Type, b.Type) != types.NumPy {
		if _, known := b.ConstInt(); !known { // 2 ** -k is a float, unless k is not positive
			b = c.Cast(b, types.Float.With(types.Traits{Also: types.KindsOf(types.IntKind)}))
		}
	}
	return c.Binary(e.Text, a, b)
}

// Without gives a new set that lacks some items.
func (c *Checker) Without(set *Value, items ...*Value) *Value {
	result := &Value{Type: c.Container(types.SetKind)}
	args := []*Value{c.SetOf(c.AdmitAll(result, set))}
	for _, item := range items {
		args = append(args, c.Probe(result.Type.Elem, item))
	}
	return like(set, c.Do(ir.SetWithout, result.Type, args...))
}

// subscript gives the two sides of an Index. It reads a[i][j] of an array as a[i, j], which needs no view.
func (c *Checker) subscript(e *syntax.Expr) (v, index *Value) {
	if inner := e.Args[0]; inner.Kind != syntax.Index {
		v = c.expr(inner)
	} else {
		node := c.node
		c.node = &inner.Pos
		array, first := c.subscript(inner)
		leading := []*Value{first}
		if first.Var == nil && first.Kind() == types.TupleKind {
			leading = first.Items
		}
		if allInts(leading) && array.Type.Required().Rank > len(leading) && e.Args[1].Kind != syntax.Tuple {
			c.node = node
			if index = c.expr(e.Args[1]); !index.Type.Required().IsTuple() && index.Kind() != types.BoolKind {
				return array, c.Tuple(append(leading[:len(leading):len(leading)], index)...)
			}
			return c.Index(array, first), index
		}
		v, c.node = c.Index(array, first), node
	}
	return v, c.expr(e.Args[1])
}

func allInts(values []*Value) bool {
	for _, v := range values {
		if v.Type.Required().Kind != types.IntKind {
			return false
		}
	}
	return true
}

// display gives a tuple, list, set or dict that is written out.
func (c *Checker) display(e *syntax.Expr) *Value {
	if keys := c.recordKeys(e); keys != nil {
		var values []*syntax.Expr
		for i := range keys {
			values = append(values, e.Args[2*i+1])
		}
		return c.record(keys, c.exprs(values))
	}
	if e.Kind == syntax.Dict {
		dict := c.NewDict()
		for i := 0; i < len(e.Args); i += 2 {
			c.Store(dict, c.expr(e.Args[i]), c.expr(e.Args[i+1]))
		}
		return dict
	}
	var items []*Value
	var list *Value // made at the first * whose length is not known
	for _, arg := range e.Args {
		if arg.Kind != syntax.Starred {
			if item := c.expr(arg); list == nil {
				items = append(items, item)
			} else {
				c.Append(list, item)
			}
			continue
		}
		rest := c.Present(c.expr(arg.Args[0]))
		if list == nil && rest.Kind() == types.TupleKind {
			items = append(items, c.Unpack(rest, len(rest.Type.Items))...)
			continue
		}
		if list == nil {
			list = c.List(items...)
		}
		c.Extend(list, rest)
	}
	switch {
	case list == nil && e.Kind == syntax.Tuple:
		return c.Tuple(items...)
	case list == nil:
		list = c.List(items...)
		list.literal = items
	case e.Kind == syntax.Tuple:
		return asTuple(list)
	}
	if e.Kind == syntax.Set {
		return c.SetOf(list)
	}
	return list
}

func (c *Checker) comprehension(e *syntax.Expr) *Value {
	scope := &frame{site: c.site("comprehension"), parent: c.frame, library: c.frame.library, repeated: true}
	for _, clause := range e.Clauses {
		targetNames(clause.Target, func(name string) { scope.locals = append(scope.locals, name) })
	}
	items := c.Derived(c.expr(e.Clauses[0].Source), func(source *Value, body func(*Value)) {
		consumer := c.place
		c.frame = scope
		c.clauses(e.Clauses, source, func() {
			item := c.expr(e.Args[0])
			if e.Kind == syntax.DictComp {
				item = c.Tuple(item, c.expr(e.Args[1]))
			}
			inner := c.place
			c.frame, c.node, c.pos = consumer.frame, consumer.node, consumer.pos
			body(item)
			c.place = inner
		})
		if c.place = consumer; c.env != nil {
			c.env = c.without(c.env, scope)
		}
	})
	items.iterator.nested = len(e.Clauses) > 1
	switch e.Kind {
	case syntax.ListComp:
		return c.Collect(types.ListKind, items)
	case syntax.SetComp:
		return c.Collect(types.SetKind, items)
	case syntax.DictComp:
		dict := c.NewDict()
		c.Each(items, func(pair *Value) { c.Store(dict, pair.Items[0], pair.Items[1]) })
		return dict
	}
	return items
}

// clauses emits the loops and filters of a comprehension round body. The first loop is over source.
func (c *Checker) clauses(clauses []*syntax.Clause, source *Value, body func()) {
	c.Each(source, func(item *Value) {
		var next label
		c.assign(clauses[0].Target, item)
		for _, filter := range clauses[0].Filters {
			c.test(filter, false, &next)
		}
		c.reachable(func() {
			if len(clauses) == 1 {
				body()
			} else {
				c.clauses(clauses[1:], c.expr(clauses[1].Source), body)
			}
		})
		c.bind(&next)
	})
}
