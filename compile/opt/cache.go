package opt

import (
	"slices"

	"geak/lang/ir"
	"geak/lang/types"
)

// cacheInvariants finds costly runs of pure statements whose inputs stay the same through a whole solve or
// an outer loop, apart from at most two ints such as nodes, and has their results remembered by those ints.
// Unlike hoisting, this runs nothing that the program would not have run.
//
// Depth 0 is the solve, depth 1 a call, and each loop is one deeper.
func cacheInvariants(p *ir.Program, aliases *aliases, args []Arg) {
	c := &cacher{
		aliases: aliases, args: args, defs: definitions(p), uses: countUses(p), budget: 100_000,
		order: numberStatements(p), jumps: countJumps(p), writers: map[*region]int{},
		sealed: map[*region]bool{}, results: map[int]dependence{},
		forgets: map[*ir.Stmt][]*ir.Stmt{}, innerDefs: map[*ir.Stmt][]*ir.Stmt{},
	}
	c.scan = runScan{cacher: c, inner: map[int]int{}, arrived: map[*ir.Stmt]int{}, wrote: map[*region]int{}, inputs: map[*region]bool{}}
	ir.Walk(p.Body, func(s *ir.Stmt) {
		if v := written(s); v != nil {
			c.writers[c.of(v)]++
		}
	})
	first := 1 // with only fixed arguments there is one call
	if slices.ContainsFunc(args, func(arg Arg) bool { return !arg.Fixed }) {
		first = 0
	}
	p.Body = c.body(p.Body, first)
}

// dependence says that values stay the same at a depth for as long as the keys do.
type dependence struct {
	depth int
	keys  []*ir.Var
}

type enclosing struct {
	loop    *ir.Stmt
	changed map[*region]bool
}

type cacher struct {
	*aliases
	args      []Arg
	defs      []*ir.Stmt
	uses      []int
	order     map[*ir.Stmt]int
	jumps     map[*ir.Stmt]int // how many lead to each label
	writers   map[*region]int
	sealed    map[*region]bool // written only while a run that is the same all solve makes its objects
	results   map[int]dependence
	innerDefs map[*ir.Stmt][]*ir.Stmt // of the results of each Cached
	forgets   map[*ir.Stmt][]*ir.Stmt // by the loop that they go before
	loops     []enclosing             // number i opens depth i+2
	scan      runScan
	budget    int // bounds the search in huge programs
}

// body tries the kinds of cache that are reused most often first, for the depths from first on.
func (c *cacher) body(body []*ir.Stmt, first int) []*ir.Stmt {
	depth := len(c.loops) + 1
	for repeats := depth - first; repeats > 0; repeats-- {
		for keys := 0; keys <= 2 && depth-repeats-keys >= first; keys++ {
			body = c.wrapRuns(body, depth-repeats-keys, keys)
		}
	}
	var result []*ir.Stmt
	for _, s := range body {
		switch s.Kind {
		case ir.Cached:
			c.within(s, depth)
		case ir.Loop:
			c.loops = append(c.loops, enclosing{s, c.writes(s.Body)})
			s.Body = c.body(s.Body, first)
			c.loops = c.loops[:len(c.loops)-1]
			result = append(result, c.forgets[s]...)
		}
		result = append(result, s)
	}
	return result
}

// within looks for runs inside a cached one. What is known of its results holds only once it is over.
func (c *cacher) within(cached *ir.Stmt, depth int) {
	sealed, results := c.sealed, make([]dependence, len(cached.Outs))
	c.sealed = nil
	for i, out := range cached.Outs {
		results[i], c.defs[out.ID] = c.results[out.ID], c.innerDefs[cached][i]
		delete(c.results, out.ID)
	}
	cached.Body = c.body(cached.Body, depth)
	for i, out := range cached.Outs {
		c.results[out.ID], c.defs[out.ID] = results[i], cached
	}
	c.sealed = sealed
}

func (c *cacher) wrapRuns(body []*ir.Stmt, depth, maxKeys int) []*ir.Stmt {
	var result []*ir.Stmt
	for len(body) > 0 {
		r := c.longestRun(body, depth, maxKeys)
		if r.length == 0 {
			result, body = append(result, body[0]), body[1:]
			continue
		}
		stmts := body[:r.length:r.length]
		// What a run builds counts as finished from here on. That holds only if the run is kept whole,
		// or a later one could end between the making of an object and its first change.
		r.costly = r.costly || r.builds && depth == 0 && len(r.keys) == 0
		if body = body[r.length:]; r.costly || len(r.keys) == 0 {
			for _, out := range r.outs {
				if known, isResult := c.results[out.ID]; !isResult || depth < known.depth {
					c.results[out.ID] = dependence{depth, r.keys}
				}
				if depth == 0 {
					c.reach(out, func(r *region) { c.sealed[r] = true })
				}
			}
		}
		if !r.costly {
			result = append(result, stmts...)
			continue
		}
		cached := &ir.Stmt{Kind: ir.Cached, Origin: stmts[0].Origin, Args: r.keys, Outs: r.outs, Body: stmts}
		for _, key := range r.keys {
			c.uses[key.ID]++
		}
		c.order[cached] = c.order[stmts[0]]
		for _, out := range r.outs {
			c.innerDefs[cached], c.defs[out.ID] = append(c.innerDefs[cached], c.defs[out.ID]), cached
		}
		if depth > 0 {
			loop := c.loops[depth-1].loop
			c.forgets[loop] = append(c.forgets[loop], &ir.Stmt{Kind: ir.Forget, Origin: loop.Origin, Target: cached})
		}
		result = append(result, cached)
	}
	return result
}

// steady reports whether the objects of a region keep their content at a depth.
func (c *cacher) steady(r *region, depth int) bool {
	if depth == 0 {
		return !r.written || c.sealed[r]
	}
	return !c.loops[depth-1].changed[r]
}

// keysOf adds to keys the ints that decide v at a depth, and reports whether nothing else does.
func (c *cacher) keysOf(keys []*ir.Var, v *ir.Var, depth int) ([]*ir.Var, bool) {
	def := c.defs[v.ID]
	if c.budget--; c.budget < 0 {
		return nil, false
	}
	if v.Const || def.Op == ir.Arg && c.args[def.Param].Fixed || depth > 0 && c.order[def] < c.order[c.loops[depth-1].loop] {
		return keys, true
	}
	own, decided := c.derive(v, def, depth)
	// An int of a call's own, such as the current node, would never be the same again.
	if (!decided || len(own) > 1) && v.Type.Kind == types.IntKind && len(c.loops) > 0 && c.order[def] >= c.order[c.loops[0].loop] {
		own, decided = []*ir.Var{v}, true
	}
	for _, key := range own {
		if !slices.ContainsFunc(keys, func(other *ir.Var) bool { return other.ID == key.ID }) {
			keys = append(slices.Clip(keys), key)
		}
	}
	return keys, decided
}

// derive gives the keys of v from how it is computed.
func (c *cacher) derive(v *ir.Var, def *ir.Stmt, depth int) (keys []*ir.Var, decided bool) {
	var inputs []*ir.Var
	if known, isResult := c.results[v.ID]; isResult && known.depth <= depth {
		inputs, decided = known.keys, true
	} else if isPure(def) && def.Op != ir.Arg && c.stable(v) {
		inputs, decided = def.Args, true
		c.reads(def, func(r *region) { decided = decided && c.steady(r, depth) })
	}
	for i := 0; decided && i < len(inputs); i++ {
		keys, decided = c.keysOf(keys, inputs[i], depth)
	}
	return keys, decided
}
