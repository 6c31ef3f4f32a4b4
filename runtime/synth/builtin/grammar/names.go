package grammar

import (
	"slices"
	"strconv"
	"strings"

	"geak/lang/syntax"
)

// Variable returns the syntax of a name.
func Variable(name string) *syntax.Expr { return &syntax.Expr{Kind: syntax.Name, Text: name} }

// Names is a set of names in use.
type Names map[string]bool

// NamesIn returns the names that statements mention or define.
func NamesIn(body []*syntax.Stmt) Names {
	names := Names{}
	names.Add(body)
	return names
}

// Add adds the names that statements mention or define.
func (n Names) Add(body []*syntax.Stmt) {
	syntax.WalkExprs(body, func(e *syntax.Expr) bool {
		if e.Kind == syntax.Name {
			n[e.Text] = true
		}
		return true
	})
	syntax.Walk(body, func(s *syntax.Stmt) bool {
		if s.Kind == syntax.Def {
			n[s.Name] = true
			for _, p := range s.Params {
				n[p.Name] = true
			}
		}
		return true
	})
}

// Fresh takes a name, with a number after it if it is in use.
func (n Names) Fresh(stem string) string {
	name := stem
	for k := 2; n[name]; k++ {
		name = stem + "_" + strconv.Itoa(k)
	}
	n[name] = true
	return name
}

// Stem undoes Fresh.
func Stem(name string) string {
	if stem, numbered := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "_"); numbered {
		return stem
	}
	return name
}

// Defined returns the name that a def or a plain assignment binds, or "".
func Defined(s *syntax.Stmt) string {
	switch {
	case s.Kind == syntax.Def:
		return s.Name
	case s.Kind == syntax.Assign && len(s.Targets) == 1 && s.Targets[0].Kind == syntax.Name:
		return s.Targets[0].Text
	}
	return ""
}

// Needed returns scope without the definitions that body never reaches.
func Needed(scope, body []*syntax.Stmt) []*syntax.Stmt {
	used, kept := NamesIn(body), map[*syntax.Stmt]bool{}
	for grew := true; grew; {
		grew = false
		for _, s := range slices.Backward(scope) {
			if name := Defined(s); !kept[s] && (name == "" || used[name]) {
				kept[s], grew = true, true
				used.Add([]*syntax.Stmt{s})
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(scope), func(s *syntax.Stmt) bool { return !kept[s] })
}
