package check

import (
	"fmt"

	"geak/lang/ir"
	"geak/lang/types"
)

// meeting sums up the values that one variable has on several paths.
type meeting struct {
	typ           *types.Type
	unsure, nodes bool
	fault         string
}

func (m *meeting) add(c *Checker, v *Value) {
	switch {
	case v == poison:
	case v == nil:
		m.unsure = true
	case v.fault != "":
		m.fault = v.fault
	case v.iterator != nil && v.iterator.step != nil:
		list := types.List(types.Int.From(types.Python))
		list.Range = true
		m.addType(c, list)
	case c.isStorable(v):
		m.addType(c, c.storedFunction(v).Type)
	case v.iterator != nil:
		m.fault = "an iterator on some paths only, or another on each: list(...) makes one a list"
	case v.IsStatic():
		m.fault = "another function or iterator on each path"
	default:
		m.unsure, m.nodes = m.unsure || v.unsure, m.nodes || v.nodes
		m.addType(c, v.Type)
	}
}

func (m *meeting) addType(c *Checker, t *types.Type) {
	switch {
	case m.fault != "":
	case m.typ == nil:
		m.typ = t
	default:
		if both := c.Meet(m.typ, t); both != nil {
			m.typ = both
		} else {
			m.fault = fmt.Sprintf("%s on one path and %s on another", article(m.typ), article(t))
		}
	}
}

// settle makes the merged value, and adds its variables to outs. Clashing types are an error only if read.
func (m *meeting) settle(c *Checker, outs *[]*ir.Var) *Value {
	switch {
	case m.fault != "":
		return &Value{Type: faultType, fault: m.fault}
	case m.typ == nil:
		return poison
	}
	v := &Value{Type: m.typ, unsure: m.unsure, nodes: m.nodes}
	part := func(t *types.Type) *Value { return (&meeting{typ: t, nodes: m.nodes && t.Rank > 0}).settle(c, outs) }
	if m.typ.Kind == types.UnionKind {
		v.tag = part(types.Int.From(types.Python))
	} else if m.typ.Kind != types.TupleKind || m.unsure {
		v.Type = c.Merged(m.typ)
		v.Var = c.program.NewVar(v.Type)
		*outs = append(*outs, v.Var)
		return v
	}
	for _, t := range m.typ.Items {
		v.Items = append(v.Items, part(t))
	}
	return v
}

// spread adds to args what v passes to the variables of a merged value.
func (c *Checker) spread(args []*ir.Var, v, like *Value) []*ir.Var {
	if v != nil && v.Type == faultType {
		v = nil
	}
	switch {
	case like.tag != nil:
		return c.spreadUnion(args, v, like)
	case like.Var != nil && v == nil:
		return append(args, c.None().Var)
	case like.Var != nil:
		return append(args, c.Stored(c.Convert(v, like.Type)).Var)
	}
	items := make([]*Value, len(like.Items))
	if v != nil {
		items = c.Unpack(v, len(items))
	}
	for i, item := range items {
		args = c.spread(args, item, like.Items[i])
	}
	return args
}
