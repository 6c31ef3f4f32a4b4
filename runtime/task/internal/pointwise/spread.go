package pointwise

import (
	"slices"
	"strings"
	"sync"

	"geak/lang/syntax"
)

// PlacesName is the parameter by which an entry learns what was left out: for each element of the whole vector,
// its place in the short one. With it a sum or a length is taken of the whole, and the rest stays short.
const PlacesName = "_places"

// within gives the same for the elements that a mask selects.
var within = sync.OnceValue(func() []*syntax.Stmt {
	file, _ := syntax.Parse(`
def _places_within(places, mask):
    import numpy as np
    return places if mask.all() else (np.cumsum(mask) - 1)[places[mask[places]]]
`)
	return file.Body
})

// Each of these gives a number that depends on the repeats of its first argument.
var totals = append(prefixed("np.", "sum mean average std var median percentile quantile nansum nanmean prod linalg.norm"), "sum")

// spreader notes the changes that put the repeats back, in the entry's own body.
type spreader struct {
	entryDef *syntax.Stmt
	entry    *scope
	whole    int
	masks    []*syntax.Expr // which have been seen, and can be computed again
	changes  map[*syntax.Expr]func(old *syntax.Expr) *syntax.Expr
}

func (p *prover) noteMask(e *syntax.Expr, v value) {
	hasCall := false
	if v.kind == vector && v.mask && p.scope == p.entry && !slices.Contains(p.masks, e) {
		e.Walk(func(part *syntax.Expr) bool {
			hasCall = hasCall || part.Kind == syntax.Call
			return !hasCall
		})
		if !hasCall {
			p.masks = append(p.masks, e)
		}
	}
}

// placesOf gives an expression that spreads the vectors of a domain, from the masks that are at hand.
func (p *prover) placesOf(domain int) *syntax.Expr {
	if require(p.scope == p.entry); domain == p.whole {
		return name(PlacesName)
	}
	for _, e := range slices.Backward(p.masks) {
		var mask value
		if holds(func() { mask = p.expr(e) }) && mask.mask && p.numbered("where", mask) == domain {
			return node(syntax.Call, "", name(within()[0].Name), p.placesOf(mask.domain), e)
		}
	}
	panic(unproved{})
}

// total is the result of one of totals, whose vector is the expression e.
func (p *prover) total(path string, e *syntax.Expr, args []value) value {
	places := p.placesOf(args[0].domain)
	p.changes[e] = func(old *syntax.Expr) *syntax.Expr { return node(syntax.Index, "", old, places) }
	require(!args[0].broadcast && !slices.ContainsFunc(args[1:], func(v value) bool { return v.kind != scalar }))
	return value{kind: scalar, number: p.numbered(path, args...)}
}

// asNumbers makes a scalar of each count among the values of some expressions.
func (p *prover) asNumbers(list []*syntax.Expr, values []value) []value {
	for i, v := range values {
		if v.kind == count {
			length := node(syntax.Attribute, "size", p.placesOf(v.domain))
			p.changes[list[i]] = func(old *syntax.Expr) *syntax.Expr { // which says whether the int is Python's or NumPy's
				return node(syntax.Binary, "+", node(syntax.Binary, "*", old, node(syntax.Int, "0")), length)
			}
			values[i] = value{kind: scalar, number: p.numbered("count", v)}
		}
	}
	return values
}

// spread makes the changes in entry, and gives the module with what they need.
func (p *prover) spread(module []*syntax.Stmt, entry *syntax.Stmt) []*syntax.Stmt {
	if len(p.changes) == 0 {
		return module
	}
	syntax.WalkExprs(module, func(e *syntax.Expr) bool {
		require(e.Kind != syntax.Name || !strings.HasPrefix(e.Text, PlacesName))
		return true
	})
	for e, change := range p.changes {
		old := *e
		*e = *change(&old)
		e.Pos = old.Pos
	}
	entry.Params = append(slices.Clip(entry.Params), &syntax.Param{Name: PlacesName, KeywordOnly: true})
	return slices.Concat(within(), module)
}

func name(text string) *syntax.Expr { return node(syntax.Name, text) }

func node(kind syntax.ExprKind, text string, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Kind: kind, Text: text, Args: args}
}
