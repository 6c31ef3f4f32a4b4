package check

import (
	"fmt"
	"slices"
	"strings"

	"geak/lang/diag"
	"geak/lang/ir"
	"geak/lang/syntax"
	"geak/lang/types"
)

// NaNCauses is the advice for a NaN among scores.
const NaNCauses = "look for 0/0, inf - inf, 0 * inf, the mean of nothing, or the root or logarithm of a negative number"

// handOver gives the host what a guest returns, and jumps to end with it. A result of the wrong form fails
// if its path is taken, and is noted in misfit.
func (c *Checker) handOver(call *guestCall, v *Value, end *label, misfit **diag.Diagnostic) {
	if v.Type.HasUnion() {
		c.on(v, func(v *Value) *Value {
			c.handOver(call, v, end, misfit)
			return nil
		})
	}
	if v.Kind() == types.OptionalKind {
		c.If(c.IsNone(v), func() { c.handOver(call, c.None(), end, misfit) })
		v = v.As(v.Type.Elem)
	}
	v = c.data(c.Unboxed(v), "the result")
	given, line := v.Type, c.Int(int64(c.origin().Line))
	if v = c.conformed(call.Opening, v); v == nil {
		c.refuseResult(given, call.Def.Name, call.wanted(), misfit)
		return
	}
	if !slices.ContainsFunc(call.Found.Results, func(t *types.Type) bool { return types.Equal(t, v.Type) }) {
		call.Found.Results = append(call.Found.Results, v.Type.Clone())
	}
	if !call.Guest.Trusted && !slices.ContainsFunc(call.Like, func(t *types.Type) bool { return types.Equal(t, v.Type) }) {
		c.link.blame = diag.Diagnostic{
			Pos: c.pos, Message: "the function returns " + article(given) + ", which its task cannot use: ",
			Mend: "return " + strings.Join(call.wanted(), " or "),
		}
	}
	if c.link.lastReturn != nil {
		c.link.lastReturn.Set(line)
	}
	if call.Among == "" {
		v = c.cross(v, &call.Out)
	}
	c.asHost(call.pos, func() {
		switch scored := v.Type.IsNumber() || v.Kind() == types.ArrayKind; {
		case call.Among != "" && v.Type.IsInteger():
			v = Plain(v.As(types.Int)) // a choice is Python's int, whatever the guest took it from
		case call.Among != "":
			call.Found.Scored, v = call.Scores, Plain(c.bestCandidate(call, v, line))
		case call.Scores && scored:
			call.Found.Scored, v = true, c.perturbed(v)
		}
		c.jump(end, v)
	})
}

// wanted describes the results that an opening takes.
func (o *Opening) wanted() (forms []string) {
	if o.Among != "" {
		return []string{article(types.Array(types.Float, 1)), article(types.Int)}
	}
	for _, t := range o.Like {
		forms = append(forms, article(t))
	}
	return forms
}

// conformed gives a result in a form that the host is written for, or nil if it has none.
func (c *Checker) conformed(o *Opening, v *Value) *Value {
	switch {
	case o.Among != "" && v.Type.IsInteger():
		return v
	case o.Among != "" && c.rankOf(v.Type) == 1:
		return c.vector(v)
	case o.Among != "":
		return nil
	case o.Like == nil && o.Scores && c.rankOf(v.Type) > 0 && v.Kind() != types.TupleKind:
		return c.conform(v, types.Array(types.Float, c.rankOf(v.Type)))
	case o.Like == nil, v.Kind() == types.NoneKind && (slices.Contains(o.Like, types.None) || !o.Scores && o.Entry.ReturnsValue()):
		return v // the host may well test for None
	}
	for _, like := range o.Like {
		if conformed := c.conform(v, like); conformed != nil {
			return conformed
		}
	}
	return nil
}

// rankOf gives the rank of np.array of a value, or -1 if there is none.
func (c *Checker) rankOf(t *types.Type) int {
	if t.Kind == types.ListKind && t.Elem == types.Unknown {
		return 1
	}
	if array := c.arrayType(t); array != nil {
		return array.Rank
	}
	return -1
}

// vector is Numeric for a list that may be one that nothing is put in.
func (c *Checker) vector(v *Value) *Value {
	if v.Type.Elem == types.Unknown {
		return v.As(types.Array(types.Float, 1))
	}
	return c.Numeric(v)
}

// conform makes an array of a list, or the reverse, where the host expects the other. The numbers stay as
// they are. It gives nil for a value of another form.
func (c *Checker) conform(v *Value, like *types.Type) *Value {
	switch t, like := v.Type.Required(), like.Required(); {
	case like.IsNumber() && t.IsNumber():
		return v
	case like.Kind == types.ArrayKind && c.rankOf(t) == like.Rank:
		if t.Kind == types.ArrayKind {
			return v
		}
		array := c.vector(c.Present(v))
		return c.Do(ir.ArrayCopy, array.Type, array)
	case like.Kind == types.TupleKind && t.IsObject() && t.Kind != types.DictKind && t.Kind != types.SetKind:
		if t.Kind == types.TupleKind && len(t.Items) != len(like.Items) {
			return nil
		}
		items := c.Unpack(v, len(like.Items))
		for i, item := range items {
			if item.Kind() == types.NoneKind || like.Items[i].Kind == types.NoneKind {
				continue
			}
			if items[i] = c.conform(item, like.Items[i]); items[i] == nil {
				return nil
			}
		}
		return c.Tuple(items...)
	case like.Kind == t.Kind && t.Kind != types.ArrayKind:
		return v
	case like.Kind == types.SetKind && t.IsObject():
		return c.Collect(types.SetKind, v)
	case (like.Kind == types.ListKind || like.Kind == types.SequenceKind) && t.IsObject() && t.Kind != types.DictKind:
		return c.Collect(types.ListKind, v)
	}
	return nil
}

func (c *Checker) candidates(call *guestCall) (count *Value, at func(place *Value) *Value) {
	candidates := c.Present(call.args[slices.IndexFunc(call.Def.Params, func(p *syntax.Param) bool { return p.Name == call.Among })])
	if !candidates.Type.IsObject() {
		c.Errorf("type-mismatch", "pass an array, a list or a set", "%s holds the candidates, so it cannot be %s", call.Among, article(candidates.Type))
	}
	return c.Places(candidates)
}

// candidate gives the choice that a place among the candidates stands for.
func (c *Checker) candidate(call *guestCall, place *Value) *Value {
	if call.Place {
		return place
	}
	_, at := c.candidates(call)
	return c.Integer(at(place), "a candidate")
}

// bestCandidate gives the candidate with the highest score, the first of them on a tie.
func (c *Checker) bestCandidate(call *guestCall, scores, line *Value) *Value {
	count, _ := c.candidates(call)
	given := c.Length(scores, 0)
	c.If(c.Compare("!=", given, count), func() {
		c.reject(line, c.Text("returned "), given, c.Text(" scores for "), count,
			c.Text(" candidates: give one for each of "+call.Among+", in their order"))
	})
	best := c.CallBuiltin("np.argmax", scores)
	if scores.Type.Elem.Kind == types.FloatKind {
		top := c.Index(scores, best)
		c.If(c.Compare("!=", top, top), func() {
			c.reject(line, c.Text("returned NaN as the score of candidate "), c.candidate(call, best), c.Text(", with "), count, c.Text(" left: "+NaNCauses))
		})
	}
	if call.Scores && c.link.Noise != 0 {
		best = c.noise("argmax", scores)
	}
	return c.candidate(call, best)
}

// perturbed multiplies each score by noise, if there is any.
func (c *Checker) perturbed(scores *Value) *Value {
	switch {
	case c.link.Noise == 0:
		return scores
	case scores.Type.IsNumber():
		return c.Index(c.noise("perturb", c.List(c.Cast(scores, types.Float))), c.Int(0))
	case scores.Type.Rank == 1:
		return c.noise("perturb", scores)
	}
	return c.CallBuiltin("np.reshape", c.noise("perturb", c.CallBuiltin("np.ravel", scores)), c.Attribute(scores, "shape"))
}

func (c *Checker) noise(method string, args ...*Value) *Value {
	return c.Apply(c.Attribute(c.link.noise, method), args...)
}

// reject ends the run with a message about a guest's result, on a line of the guest. It does not return.
func (c *Checker) reject(line *Value, message ...*Value) {
	c.Do(ir.ValueReject, nil, append([]*Value{line}, message...)...)
	c.Fail("the result was rejected")
}

// invalidName is the function by which a host says that a guest's result is at fault.
const invalidName = "invalid"

var invalidFunction = &Value{Type: functionType, path: invalidName}

// callInvalid emits invalid(text), where the text may be an f-string. It does not return.
func (c *Checker) callInvalid(e *syntax.Expr) {
	if len(e.Args) != 2 || e.Args[1].Kind != syntax.String && e.Args[1].Kind != syntax.FString {
		c.Errorf("arguments", `write invalid(f"returned {x}, which is too large")`, "invalid takes one text")
	}
	c.reject(c.link.lastReturn.Get(), c.exprs(c.textParts(e.Args[1]))...)
}

// refuseResult emits the failure of a return whose value fits nothing. A path that may never be taken, such
// as a guard for an empty list, fails only if it is: the caller reports misfit if no return fits.
func (c *Checker) refuseResult(t *types.Type, needer string, wanted []string, misfit **diag.Diagnostic) {
	message := fmt.Sprintf("the function returns %s, but %s needs %s", t, needer, strings.Join(wanted, " or "))
	if *misfit == nil || t.Kind != types.NoneKind {
		*misfit = &diag.Diagnostic{Code: "result", Pos: c.pos, Message: message, Mend: "return " + strings.Join(wanted, " or ")}
	}
	c.emit(&ir.Stmt{Kind: ir.Fail, Text: message, Invalid: true})
}
