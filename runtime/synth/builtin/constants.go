package builtin

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"geak/lang/syntax"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin/grammar"
)

// Constants are the numbers of a program that a tuner may change all at once.
type Constants struct {
	All    []grammar.Constant
	search search
	parent *program
}

// ConstantsOf finds the constants of a request's first parent, in the function that its seed chooses. The parent
// first gets up to some sprouts: additions of a faint weight, which a tuner may raise or do away with.
func ConstantsOf(ctx context.Context, request synth.Request, sprouts int) (Constants, error) {
	s, err := newSearch(ctx, request)
	if err != nil {
		return Constants{}, err
	}
	c := Constants{search: s, parent: s.parse(request.Parents[0].Source)}
	switch {
	case c.parent == nil:
	case c.parent.tree != nil:
		for range sprouts {
			c.parent = cmp.Or(s.beside(c.parent, s.write(s.Sprout(c.parent.tree))), c.parent)
		}
		c.All = c.parent.tree.Constants()
	default:
		for i, e := range fractions(c.parent) {
			c.All = append(c.All, grammar.Constant{Role: strconv.Itoa(i), Value: e.Float, High: math.Inf(1)})
		}
	}
	return c, nil
}

// With is the program with other values for its constants.
func (c Constants) With(values []float64) string {
	s := c.search
	if c.parent.tree != nil {
		return s.text(s.beside(c.parent, s.write(c.parent.tree.With(values))))
	}
	return s.text(s.edited(c.parent, func(p *program) string {
		for i, e := range fractions(p) {
			*e = *grammar.Literal(threeDigits(values[i]), false)
		}
		return "its constants are tuned"
	}))
}

// fractions leaves out the ints. Outside the blocks' holes many are structure, and one wrong change spoils all others.
func fractions(p *program) (constants []*syntax.Expr) {
	for _, e := range tunable(p.own()) {
		if e.Kind == syntax.Float {
			constants = append(constants, e)
		}
	}
	return constants
}

func threeDigits(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return x
}
