package pointwise

import (
	"slices"
	"strings"

	"geak/lang/syntax"
)

// mostSteps ends the proof for a program whose calls multiply, or recur.
const mostSteps = 5000

func (p *prover) exprs(list []*syntax.Expr) (values []value) {
	for _, e := range list {
		values = append(values, p.expr(e))
	}
	return values
}

func (p *prover) expr(e *syntax.Expr) value {
	v := p.operand(e)
	p.read(v)
	p.noteMask(e, v)
	return v
}

func (p *prover) read(v value) {
	if p.looping != nil {
		p.looping.read = append(p.looping.read, v.memory...)
	}
}

// operand is expr for an array whose elements are not all read.
func (p *prover) operand(e *syntax.Expr) value {
	p.steps++
	require(p.steps < mostSteps)
	switch e.Kind {
	case syntax.Name:
		v := p.lookUp(e.Text)
		require(v.kind != unknown && v.kind != empty && v.kind != appended)
		return v
	case syntax.Int, syntax.Float, syntax.Constant:
		require(e.Text != "...")
		return value{kind: scalar, number: p.numbered(e.Text)}
	case syntax.String:
		return value{kind: scalar, number: p.fresh()}
	case syntax.Unary, syntax.Binary:
		if e.Text == "not" {
			return value{kind: scalar, number: p.numbered(e.Text, p.truth(e.Args[0]))}
		}
		return p.elementwise(e.Text, p.asNumbers(e.Args, p.exprs(e.Args))...)
	case syntax.Logical:
		operands := p.exprs(e.Args)
		require(operands[0].kind == scalar && operands[1].kind == scalar)
		return p.elementwise(e.Text, operands...)
	case syntax.Compare:
		return p.compare(e)
	case syntax.IfElse:
		p.truth(e.Args[0])
		return p.join(p.expr(e.Args[1]), p.expr(e.Args[2]))
	case syntax.Attribute:
		return p.attribute(p.operand(e.Args[0]), e.Text)
	case syntax.Index:
		_, part := p.indexed(e)
		return part
	case syntax.Call:
		return p.call(e)
	case syntax.ListComp:
		return p.comprehension(e)
	default:
		panic(unproved{})
	}
}

func (p *prover) lookUp(name string) value {
	for s := p.scope; s != nil; s = s.parent {
		require(s.names != nil) // the function that it was defined in has returned
		if v, isSet := s.names[name]; isSet {
			return v
		}
	}
	return value{kind: library, path: name}
}

// truth tests a condition. A domain is empty in both runs or in neither.
func (p *prover) truth(e *syntax.Expr) value {
	if e.Kind == syntax.Logical {
		return p.elementwise(e.Text, p.truth(e.Args[0]), p.truth(e.Args[1]))
	}
	v := p.expr(e)
	require(v.kind == scalar || v.kind == count)
	return value{kind: scalar, number: v.number}
}

func (p *prover) compare(e *syntax.Expr) value {
	operands, op := p.exprs(e.Args), strings.Join(e.Ops, " ")
	if operands[0].kind == count && e.Args[1].Kind == syntax.Int &&
		slices.Contains([]string{"== 0", "!= 0", "> 0", "<= 0", "< 1", ">= 1"}, op+" "+e.Args[1].Text) {
		return value{kind: scalar, number: p.numbered(op, operands...)}
	}
	v := p.elementwise(op, p.asNumbers(e.Args, operands)...)
	require(v.kind == scalar || slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, op))
	v.mask = v.kind == vector && slices.ContainsFunc(operands, func(v value) bool { return v.kind == vector && !v.broadcast })
	return v
}

// elementwise applies an operation to scalars, and to vectors of one domain.
func (p *prover) elementwise(op string, operands ...value) value {
	require(op != "@")
	result, masks, broadcast := value{kind: scalar, number: p.numbered(op, operands...)}, slices.Contains([]string{"&", "|", "^", "~"}, op), true
	for _, v := range operands {
		require(v.kind == scalar || v.kind == vector && (result.kind == scalar || v.domain == result.domain))
		if masks = masks && v.mask; v.kind == vector {
			result, broadcast = p.array(v.domain, result.number), broadcast && v.broadcast
		}
	}
	result.mask, result.broadcast = masks, broadcast && result.kind == vector
	return result
}

func (p *prover) attribute(v value, name string) value {
	switch {
	case v.kind == library && slices.Contains(constants, v.path+"."+name):
		return value{kind: scalar, number: p.numbered(v.path + "." + name)}
	case v.kind == library:
		v.path += "." + name
		return v
	case v.kind == vector && name == "dtype":
		return value{kind: library, path: "dtype", number: p.fresh()}
	case name == "size":
		return p.sizeOf(v, count)
	case name == "shape":
		return p.sizeOf(v, shape)
	}
	panic(unproved{})
}

func (p *prover) sizeOf(v value, as kind) value {
	require(v.kind == vector && !v.broadcast || v.kind == list || v.kind == places)
	return value{kind: as, domain: v.domain, number: v.domain}
}

// selection gives the places where a mask is true.
func (p *prover) selection(mask value, as kind) value {
	require(mask.kind == vector && mask.mask)
	domain := p.numbered("where", mask)
	return value{kind: as, domain: domain, parent: mask.domain, number: domain}
}

func isFirst(e *syntax.Expr) bool { return e.Args[1].Kind == syntax.Int && e.Args[1].Int == 0 }

// indexed gives the two values of an expression A[I]: A, and the whole.
func (p *prover) indexed(e *syntax.Expr) (array, part value) {
	array = p.operand(e.Args[0])
	if isFirst(e) && (array.kind == shape || array.kind == found) {
		part = array
		part.kind = map[kind]kind{shape: count, found: places}[array.kind]
		return array, part
	}
	require(array.kind == vector && !array.broadcast || array.kind == places)
	if all := e.Args[1]; all.Kind == syntax.Slice && all.Args[0] == nil && all.Args[1] == nil && all.Args[2] == nil {
		return array, array
	}
	if isFirst(e) && array.kind == vector { // the first of a value is never left out
		p.read(array)
		return array, value{kind: scalar, number: p.numbered("first", array)}
	}
	at := p.expr(e.Args[1])
	if at.kind == index {
		require(at.domain == array.domain)
		if array.kind == places {
			return array, value{kind: index, domain: array.parent}
		}
		return array, value{kind: scalar, number: p.fresh()}
	}
	if at.kind == vector {
		at = p.selection(at, places)
	}
	require((at.kind == places || at.kind == found) && at.parent == array.domain)
	if array.kind == places {
		return array, value{kind: places, domain: at.domain, parent: array.parent, number: p.fresh()}
	}
	p.read(array)
	part = p.array(at.domain, p.numbered("take", array, at))
	part.mask = array.mask
	return array, part
}

func (p *prover) comprehension(e *syntax.Expr) value {
	require(len(e.Clauses) == 1 && len(e.Clauses[0].Filters) == 0)
	domain, items := p.source(e.Clauses[0].Source)
	p.scope = &scope{names{}, p.scope}
	p.rounds(e.Clauses[0].Target, items, func() { require(p.expr(e.Args[0]).kind == scalar) })
	p.scope = p.scope.parent
	return value{kind: list, domain: domain, number: p.fresh()}
}
