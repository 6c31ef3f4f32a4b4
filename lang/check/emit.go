package check

import (
	"math"
	"math/big"

	"geak/lang/ir"
	"geak/lang/types"
)

func (c *Checker) emit(s *ir.Stmt) *ir.Stmt {
	if c.env == nil {
		panic(unreachable{})
	}
	c.size++
	c.spend(1)
	s.Origin = c.origin()
	*c.body = append(*c.body, s)
	if s.Ends() && s.Kind != ir.Loop {
		c.env = nil
	}
	return s
}

func (c *Checker) origin() ir.Origin {
	if c.link == nil || c.link.guest == nil {
		return ir.Origin{Line: c.pos.Line}
	}
	return ir.Origin{Line: c.pos.Line + c.link.guest.LineOffset, Guest: true}
}

// Do emits an operation. A nil result type gives None.
func (c *Checker) Do(op ir.Op, result *types.Type, args ...*Value) *Value {
	return c.DoVariant(op, "", result, args...)
}

// DoVariant is Do for an operation that takes a text.
func (c *Checker) DoVariant(op ir.Op, text string, result *types.Type, args ...*Value) *Value {
	if folded := c.fold(op, args); folded != nil {
		return folded
	}
	return c.do(&ir.Stmt{Op: op, Text: text}, result, args...)
}

func (c *Checker) do(s *ir.Stmt, result *types.Type, args ...*Value) *Value {
	if c.try != nil {
		c.anticipate(s, args)
	}
	s.Args = make([]*ir.Var, len(args))
	for i, arg := range args {
		s.Args[i] = c.variableOf(arg)
	}
	if s.Op.Has(ir.Mutates) {
		c.changing(args[0])
		for _, arg := range args[1:] {
			c.confine(arg)
		}
	}
	c.emit(s)
	if result == nil {
		return c.None()
	}
	s.Outs = []*ir.Var{c.program.NewVar(result)}
	return &Value{Type: resultOf(s.Op, result), Var: s.Outs[0]}
}

// variableOf gives the variable that holds v, as one of v's type.
func (c *Checker) variableOf(v *Value) *ir.Var {
	v = c.Stored(v)
	if v.Var.Type == v.Type {
		return v.Var
	}
	// Natives read the types of their arguments, so another view of a variable is a twin with its ID.
	twin := *v.Var
	twin.Type = v.Type
	return &twin
}

// Stored gives v as one word: it packs a tuple and collects an iterator.
func (c *Checker) Stored(v *Value) *Value {
	switch {
	case v.Var != nil:
		return v
	case v.tag != nil:
		return c.merged(v)
	case v.iterator != nil:
		return c.Collect(types.ListKind, v)
	case c.isStorable(v):
		return c.storedFunction(v)
	case v.Kind() == types.TupleKind:
		items := make([]*Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = c.Stored(item)
		}
		return c.Do(ir.Pack, c.Tuple(items...).Type, items...)
	}
	c.Errorf("type-mismatch", "call it, or give it a name and use that", "a %s cannot be used as a value here", v.Type)
	return nil
}

// Fail emits a runtime error. It does not return.
func (c *Checker) Fail(message string) {
	c.emit(&ir.Stmt{Kind: ir.Fail, Text: message})
	panic(unreachable{})
}

// Require emits a runtime error for when ok is false.
func (c *Checker) Require(ok *Value, message string) {
	if holds, known := ok.ConstInt(); !known || holds == 0 {
		c.DoVariant(ir.Check, message, nil, ok)
	}
}

// Select gives a if cond else b, of two values that are already computed.
func (c *Checker) Select(cond, a, b *Value) *Value {
	if t := c.Meet(a.Type, b.Type); t != nil && t.HasUnion() {
		return c.Choose(cond, func() *Value { return a }, func() *Value { return b })
	}
	t := c.Common(a.Type, b.Type)
	if holds, known := cond.ConstInt(); known {
		return c.Convert([]*Value{b, a}[holds], t)
	}
	return c.Do(ir.Select, t, cond, c.Convert(a, t), c.Convert(b, t))
}

// Length gives the length of a container, or of an array along an axis.
func (c *Checker) Length(v *Value, axis int) *Value {
	return Plain(c.do(&ir.Stmt{Op: ir.Len, Axis: axis}, types.Int, v))
}

// fold computes what branches on ranks and axes need to know, and the simplest arithmetic. Else it gives nil.
func (c *Checker) fold(op ir.Op, args []*Value) *Value {
	if len(args) == 0 || len(args) > 2 {
		return nil
	}
	for _, arg := range args {
		if arg.Var == nil || !arg.Var.Const {
			return nil
		}
	}
	left, right := args[0].Var, args[len(args)-1].Var
	switch x, y := left.Float(), right.Float(); op {
	case ir.NegFloat:
		return c.Float(-x)
	case ir.AddFloat:
		return c.Float(x + y)
	case ir.SubFloat:
		return c.Float(x - y)
	case ir.MulFloat:
		return c.Float(x * y)
	case ir.DivFloat:
		return c.Float(x / y)
	case ir.NotEqualFloat:
		return c.Bool(x != y)
	}
	return c.foldInts(op, left.Int(), right.Int())
}

func (c *Checker) foldInts(op ir.Op, a, b int64) *Value {
	small := max(a, b) <= math.MaxInt32 && min(a, b) >= math.MinInt32
	switch {
	case op == ir.ToFloat:
		return c.Float(float64(a))
	case op == ir.Not:
		return c.Bool(a == 0)
	case op == ir.LessInt:
		return c.Bool(a < b)
	case op == ir.LessEqualInt:
		return c.Bool(a <= b)
	case op == ir.EqualInt:
		return c.Bool(a == b)
	case op == ir.NotEqualInt:
		return c.Bool(a != b)
	case op == ir.AddInt && small:
		return c.Int(a + b)
	case op == ir.SubInt && small:
		return c.Int(a - b)
	case op == ir.MulInt && small:
		return c.Int(a * b)
	case op == ir.IntPow && b >= 0 && b < 64 && math.Abs(math.Pow(float64(a), float64(b))) < 1<<62:
		return c.Int(new(big.Int).Exp(big.NewInt(a), big.NewInt(b), nil).Int64())
	}
	return nil
}
