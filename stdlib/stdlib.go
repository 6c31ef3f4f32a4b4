// Package stdlib is the table of all that gk programs can call. It feeds the checker, geak doc and prompts.
//
// A builtin is lowered in Go to the VM's natives, or written in gk on top of other builtins. Those that
// most programs use are in Go, since gk text must be parsed when it is first called. The rest are in the
// folder source, unless they need *args or have no module.
package stdlib

import (
	"slices"
	"strings"
	"sync"

	"geak/lang/check"
)

// Builtin is one entry of the table.
type Builtin = check.Builtin

type (
	call  = check.Call
	value = check.Value
)

var table = sync.OnceValue(func() []*Builtin {
	return slices.Concat(
		numberBuiltins(), iterationBuiltins(), foldBuiltins(), containerBuiltins(), mathBuiltins(),
		ufuncBuiltins(), creationBuiltins(), shapeBuiltins(), reductionBuiltins(), orderBuiltins(),
		randomBuiltins(), routingBuiltins(), operatorBuiltins(), dtypeBuiltins(), ufuncMethods(), sparseBuiltins(),
		itertoolsBuiltins(), collectionBuiltins(), sourceBuiltins(),
	)
})

// Library gives the table to the checker.
var Library = sync.OnceValue(func() *check.Library { return check.NewLibrary(table()) })

// Builtins lists what programs can call.
func Builtins() []*Builtin {
	return slices.DeleteFunc(slices.Clone(table()), func(b *Builtin) bool { return strings.Contains("."+b.Name, "._") })
}

// All also lists the builtins that only others call.
func All() []*Builtin { return slices.Clip(table()) }

// lowered makes a builtin whose code Go emits.
func lowered(name, params, doc string, lower func(c *call) *value) *Builtin {
	return &Builtin{Name: name, Params: params, Doc: doc, Lower: lower}
}

// written makes a builtin from gk text.
func written(name, params, doc, body string) *Builtin {
	return &Builtin{Name: name, Params: params, Doc: doc, Body: body}
}

// method lets arrays have an np function as a method too.
func method(b *Builtin) *Builtin {
	b.Method = true
	return b
}

// property makes a builtin that is used without parentheses.
func property(b *Builtin) *Builtin {
	b.Property = true
	return b
}

func constant(name string, x float64) *Builtin {
	return property(lowered(name, "", "a constant", func(c *call) *value { return c.Float(x) }))
}

// alias gives a builtin another name.
func alias(name string, b *Builtin) *Builtin {
	return &Builtin{Name: name, Params: b.Params, Doc: "the same as " + b.Name, Lower: b.Lower, Body: b.Body, Property: b.Property, Bound: b.Bound}
}

// items gives the values of a tuple, such as the arguments that *args gathered.
func items(c *call, tuple *value) []*value { return c.Unpack(tuple, len(tuple.Type.Items)) }
