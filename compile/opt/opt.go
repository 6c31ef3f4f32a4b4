// Package opt holds the passes that make a checked program faster without changing what it computes.
//
// A pass may change how much fuel a program needs and, if it would fail in two ways, which comes first.
package opt

import "geak/lang/ir"

// Optimise runs all passes on a program that Protect has seen, and calls after with the name of each.
func Optimise(p *ir.Program, args []Arg, after func(pass string)) {
	var aliases *aliases
	for _, pass := range []struct {
		name string
		run  func()
	}{
		{"simplify", func() { simplify(p); aliases = analyseAliases(p) }},
		{"points", func() { unpackPoints(p, aliases, args) }},
		{"copies", func() { dropCopies(p, aliases, args) }},
		{"unroll", func() { unrollLoops(p); aliases = analyseAliases(p) }},
		{"share", func() { shareSubexpressions(p, aliases) }},
		{"rows", func() { dropRowViews(p, aliases) }},
		// Twice, since taking its length from a submatrix may leave it with one use.
		{"gathers", func() { joinGathers(p); joinGathers(p); simplify(p) }},
		{"selections", func() {
			if delaySelections(p, aliases, args) {
				aliases = analyseAliases(p)
			}
		}},
		{"sorts", func() { shortenSorts(p) }},
		{"unordered", func() { hashUnordered(p, aliases) }},
		{"tuples", func() { aliases = splitTuples(p, aliases) }},
		{"selects", func() { chooseWithoutBranches(p) }},
		{"members", func() { searchSets(p, aliases) }},
		{"forward", func() { forwardStores(p, aliases) }},
		{"cache", func() { cacheInvariants(p, aliases, args) }},
		{"hoist", func() { hoistInvariants(p, aliases) }},
		{"room", func() { reserveRoom(p, aliases) }},
		{"fuse", func() { fuseExpressions(p, analyseAliases(p)) }},
		{"reuse", func() { reuseTemporaries(p); reuseViews(p) }},
	} {
		pass.run()
		after(pass.name)
	}
}
