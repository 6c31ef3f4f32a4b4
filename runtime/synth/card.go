package synth

import (
	"maps"
	"slices"
	"strings"

	"geak/compile"
	"geak/runtime/problem"
	"geak/stdlib"
)

// card is the dot of the template that teaches the language and a slot. Models know Python, and a whole
// run may have 10,000 tokens, so it spells out only what Python does not have.
type card struct {
	cardFunction                     // the slot's, for templates that know of one alone
	Functions    []cardFunction      // all that are to be written
	About        string              // the problem, where a user has described it
	Stateful     bool                // a program may keep state between its calls
	Calls        []cardCall          // the methods of host objects
	Primitives   []*stdlib.Builtin   // the gk module
	Names        map[string][]string // every builtin, by module or type
}

type cardFunction struct {
	*compile.Slot
	Def       string // its name, or NAME if it may have any
	Doc       string
	Signature string
	Returns   []string
}

type cardCall struct{ Signature, Doc string }

// Signature lists the parameters that a slot's function must have.
func Signature(slot *compile.Slot) string {
	var names []string
	for _, param := range slot.Params {
		names = append(names, param.Name)
	}
	return strings.Join(names, ", ")
}

func newCardFunction(slot *compile.Slot, def, doc string) cardFunction {
	f := cardFunction{Slot: slot, Def: def, Signature: Signature(slot), Doc: strings.Join(strings.Fields(doc), " ")}
	for _, result := range slot.Results {
		f.Returns = append(f.Returns, result.String())
	}
	return f
}

// describe takes the functions, and what they are for, from the subject's documents.
func (c *card) describe(slot *compile.Slot, subject Subject) {
	var about []string
	if subject.Problem != nil && subject.Problem.Form == problem.OwnForm {
		about = append(about, subject.Problem.Doc)
	}
	switch t := subject.Task; {
	case t == nil:
		c.Functions = append(c.Functions, newCardFunction(slot, "NAME", slot.Doc))
	case len(t.Functions) == 1:
		c.Functions = append(c.Functions, newCardFunction(slot, "NAME", t.Doc+" "+slot.Doc))
	default:
		about = append(about, t.Doc)
		for _, f := range t.Functions {
			c.Functions = append(c.Functions, newCardFunction(f.Slot, f.Name, f.Slot.Doc))
		}
	}
	c.cardFunction, c.Stateful = c.Functions[len(c.Functions)-1], subject.Task != nil
	c.About = strings.Join(strings.Fields(strings.Join(about, " ")), " ")
}

// hasDistances reports whether the gk module, which works on distances, could serve a problem: whether it has a
// square matrix, or points.
func hasDistances(subject Subject) bool {
	return subject.Problem == nil || slices.ContainsFunc(subject.Problem.Fields, func(f problem.Field) bool {
		return len(f.Shape) == 2 && (f.Shape[0] == f.Shape[1] || f.Shape[1] == "2")
	})
}

func newCard(slot *compile.Slot, subject Subject) card {
	c := card{Names: map[string][]string{}}
	c.describe(slot, subject)
	for _, host := range slices.Sorted(maps.Keys(slot.Methods)) {
		for _, method := range slot.Methods[host] {
			call := cardCall{host + "." + method.Name + "(" + method.Signature() + ")", method.Doc}
			if method.Result != nil {
				call.Signature += " -> " + method.Result.String()
			}
			c.Calls = append(c.Calls, call)
		}
	}
	for _, builtin := range stdlib.Builtins() {
		dot := strings.LastIndex(builtin.Name, ".")
		module := builtin.Name[:max(dot, 0)]
		c.Names[module] = append(c.Names[module], builtin.Name[dot+1:])
		if module == "gk" && hasDistances(subject) {
			c.Primitives = append(c.Primitives, builtin)
		}
	}
	return c
}
