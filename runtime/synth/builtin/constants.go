package builtin

import (
	"context"
	"strconv"

	"geak/lang/syntax"
	"geak/runtime/synth"
	"geak/runtime/synth/builtin/grammar"
)

// Constants are the numbers of a program that a tuner may change all at once.
type Constants struct {
	// Roles has a word for each constant. Those that share one, as the weights of a sum do, may be best
	// moved together.
	Roles  []string
	search search
	parent *program
}

// ConstantsOf finds the constants of a request's first parent, in the function that its seed chooses.
func ConstantsOf(ctx context.Context, request synth.Request) (Constants, error) {
	s, err := newSearch(ctx, request)
	if err != nil {
		return Constants{}, err
	}
	c := Constants{search: s, parent: s.parse(request.Parents[0].Source)}
	switch {
	case c.parent == nil:
	case c.parent.tree != nil:
		c.Roles = c.parent.tree.Roles()
	default:
		for i := range fractions(c.parent) {
			c.Roles = append(c.Roles, strconv.Itoa(i))
		}
	}
	return c, nil
}

// Scaled is the program with each constant multiplied by its factor.
func (c Constants) Scaled(factors []float64) string {
	s := c.search
	if c.parent.tree != nil {
		return s.text(s.beside(c.parent, s.write(c.parent.tree.Scaled(factors))))
	}
	return s.text(s.edited(c.parent, func(p *program) string {
		for i, e := range fractions(p) {
			*e = *grammar.Literal(threeDigits(e.Float*factors[i]), false)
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
