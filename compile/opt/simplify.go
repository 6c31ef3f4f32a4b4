package opt

import (
	"slices"

	"geak/lang/ir"
)

// simplify removes merged values that are the same on all paths, and all that is computed but never needed.
func simplify(p *ir.Program) {
	incoming := map[*ir.Stmt][]*[]*ir.Var{} // the argument lists of each label and loop
	var merges []*ir.Stmt
	ir.Walk(p.Body, func(s *ir.Stmt) {
		switch {
		case isJump(s):
			incoming[s.Target] = append(incoming[s.Target], &s.Args)
		case s.Kind == ir.Loop:
			if incoming[s] = append(incoming[s], &s.Args); s.Next != nil {
				incoming[s] = append(incoming[s], &s.Next)
			}
		}
		if s.Kind == ir.Label || s.Kind == ir.Loop {
			merges = append(merges, s)
		}
	})
	replaced := trivialMerges(merges, incoming)
	ir.Walk(p.Body, replaced.applyTo)
	needed := neededVariables(p, incoming)
	for _, merge := range merges {
		for i := len(merge.Outs) - 1; i >= 0; i-- {
			if !needed[merge.Outs[i].ID] {
				merge.Outs = slices.Delete(merge.Outs, i, i+1)
				for _, args := range incoming[merge] {
					*args = slices.Delete(*args, i, i+1)
				}
			}
		}
	}
	p.Body = rewriteBodies(p.Body, func(body []*ir.Stmt) []*ir.Stmt {
		body = slices.DeleteFunc(body, func(s *ir.Stmt) bool { return isOptional(s) && !needed[s.Outs[0].ID] })
		return dropEmptyJumps(body, incoming)
	})
}

func isOptional(s *ir.Stmt) bool { return len(s.Outs) == 1 && isTotal(s) }

func trivialMerges(merges []*ir.Stmt, incoming map[*ir.Stmt][]*[]*ir.Var) substitution {
	replaced := substitution{}
	for changed := true; changed; {
		changed = false
		for _, merge := range merges {
			for i, out := range merge.Outs {
				var only *ir.Var
				trivial := replaced[out.ID] == nil
				for _, args := range incoming[merge] {
					if arg := replaced.resolve((*args)[i]); arg.ID != out.ID {
						trivial, only = trivial && (only == nil || same(only, arg)), arg
					}
				}
				if trivial && only != nil {
					replaced[out.ID], changed = only, true
				}
			}
		}
	}
	return replaced
}

func neededVariables(p *ir.Program, incoming map[*ir.Stmt][]*[]*ir.Var) []bool {
	needed, defs := make([]bool, p.Vars), definitions(p)
	var pending []*ir.Var
	need := func(v **ir.Var) {
		if *v != nil && !needed[(*v).ID] {
			needed[(*v).ID], pending = true, append(pending, *v)
		}
	}
	ir.Walk(p.Body, func(s *ir.Stmt) {
		if isJump(s) || s.Kind == ir.Loop {
			for _, v := range []**ir.Var{&s.Cond, &s.Start, &s.Stop, &s.Watch} {
				need(v)
			}
		} else if !isOptional(s) {
			s.Uses(need)
		}
	})
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		def := defs[v.ID]
		if def != nil && def.Kind == ir.Do {
			def.Uses(need)
		}
		for _, args := range incoming[def] {
			if i := slices.IndexFunc(def.Outs, func(out *ir.Var) bool { return out.ID == v.ID }); i >= 0 {
				need(&(*args)[i])
			}
		}
	}
	return needed
}

// dropEmptyJumps removes a label whose only jump stands right before it.
func dropEmptyJumps(body []*ir.Stmt, incoming map[*ir.Stmt][]*[]*ir.Var) []*ir.Stmt {
	kept := body[:0]
	for _, s := range body {
		if last := len(kept) - 1; s.Kind == ir.Label && len(incoming[s]) == 1 && len(s.Outs) == 0 &&
			last >= 0 && kept[last].Kind == ir.Jump && kept[last].Target == s {
			kept = kept[:last]
		} else {
			kept = append(kept, s)
		}
	}
	return kept
}
