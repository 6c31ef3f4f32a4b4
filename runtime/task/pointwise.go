package task

import (
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/syntax"
	"geak/runtime/task/internal/pointwise"
)

// pointwiseName is the test by which a task asks about its program, as in is_pointwise(priority, "bins"): is it
// proved to give the same scores, for the values that are left, when that vector's repeats are left out?
const pointwiseName = "is_pointwise"

// answered gives the module of solve with each such test replaced by its answer. A link that is only checked
// needs no proof.
func (t *Task) answered(link *compile.Link, prove bool) (scope []*syntax.Stmt) {
	if !strings.Contains(t.Text, pointwiseName) {
		return t.scope
	}
	prove = prove && t.described() == nil
	answers := map[int]string{} // a proof may change the program, so each is made once
	for _, s := range t.scope {
		if mentions([]*syntax.Stmt{s}, pointwiseName) {
			s = s.Clone()
		}
		scope = append(scope, s)
		syntax.WalkExprs(scope[len(scope)-1:], func(e *syntax.Expr) bool {
			if e.Kind != syntax.Call || len(e.Args) != 3 || e.Args[0].Kind != syntax.Name || e.Args[0].Text != pointwiseName {
				return true
			}
			if i := slices.IndexFunc(t.Functions, func(f *Function) bool { return f.Name == e.Args[1].Text }); i >= 0 {
				if answers[i] == "" {
					answers[i] = "False"
					if prove && t.Functions[i].isPointwise(link.Openings[i], e.Args[2].Text) {
						answers[i] = "True"
					}
				}
				*e = syntax.Expr{Kind: syntax.Constant, Pos: e.Pos, Text: answers[i]}
			}
			return true
		})
	}
	return scope
}

// isPointwise proves nothing of a program that takes a positional parameter out of its place.
func (f *Function) isPointwise(o *compile.Opening, vector string) bool {
	offered, positional := slices.Concat(f.Slot.Params, f.Slot.Extras), len(f.Slot.Params)
	args := make([]pointwise.Arg, len(o.Entry.Params))
	for i, param := range o.Entry.Params {
		k := slices.IndexFunc(offered, func(p compile.Param) bool { return strings.EqualFold(p.Name, param.Name) })
		switch {
		case strings.EqualFold(param.Name, pointwise.PlacesName), i < positional && (param.KeywordOnly || k >= 0 && k != i), i >= positional && k >= 0 && k < positional:
			return false
		case i < positional:
			k = i
		case k < 0:
			continue
		}
		switch args[i] = pointwise.Other; {
		case offered[k].Name == vector:
			args[i] = pointwise.Vector
		case offered[k].Type.IsNumber():
			args[i] = pointwise.Number
		}
	}
	module, entry := slices.Clone(o.Guest.Body), o.Entry.Clone()
	module[slices.Index(module, o.Entry)] = entry
	canSpread := slices.ContainsFunc(f.def.Params, func(p *syntax.Param) bool { return p.Name == pointwise.PlacesName })
	module, proved := pointwise.Prove(module, entry, args, canSpread)
	if proved {
		o.Guest.Body, o.Entry = module, entry
	}
	return proved
}
