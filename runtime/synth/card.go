package synth

import (
	"maps"
	"slices"
	"strings"

	"geak/compile"
	"geak/stdlib"
)

// card is the dot of the template that teaches the language and a slot. Models know Python, and a whole
// run may have 10,000 tokens, so it spells out only what Python does not have.
type card struct {
	*compile.Slot
	Signature  string
	Returns    []string
	Calls      []cardCall          // the methods of host objects
	Primitives []*stdlib.Builtin   // the gk module
	Names      map[string][]string // every builtin, by module or type
}

type cardCall struct{ Signature, Doc string }

func newCard(slot *compile.Slot) card {
	c := card{Slot: slot, Names: map[string][]string{}}
	var names []string
	for _, param := range slot.Params {
		names = append(names, param.Name)
	}
	c.Signature = strings.Join(names, ", ")
	for _, result := range slot.Results {
		c.Returns = append(c.Returns, result.String())
	}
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
		if module == "gk" {
			c.Primitives = append(c.Primitives, builtin)
		}
	}
	return c
}
