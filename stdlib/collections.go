package stdlib

import "geak/lang/types"

// collectionBuiltins are the parts of collections that a file under source/ cannot express.
func collectionBuiltins() []*Builtin {
	builtins := []*Builtin{
		lowered("collections.defaultdict", "factory, items=None", "a dict that makes the value of a missing key", func(c *call) *value {
			if c.Args[0].Type.Required().IsFunctions() {
				c.Wrong(0, "one function that is known before the program runs")
			}
			dict := c.NewDefaultDict(c.Args[0], true)
			if c.Has(1) {
				c.CallBuiltin("dict.update", dict, c.Args[1])
			}
			return dict
		}),
		lowered("collections._counter", "", "", func(c *call) *value { return c.NewDefaultDict(c.Builtin("int"), false) }),
		lowered("collections._deque", "parts", "", func(c *call) *value { return c.NewInstance(types.DequeClass, c.Args[0]) }),
		lowered("collections._parts", "deque", "", func(c *call) *value { return c.Content(c.Args[0]) }),
		written(types.DequeClass+"._+", "self, other", "", "joined = self.copy()\njoined.extend(other)\nreturn joined"),
	}
	for _, b := range listBuiltins() {
		switch name := b.Name[len("list"):]; b.Name {
		case "list.clear", "list.count", "list.index", "list.remove", "list.reverse":
			builtins = append(builtins, lowered(types.DequeClass+name, b.Params, b.Doc, func(c *call) *value {
				c.Args[0] = c.Unboxed(c.Args[0])
				return c.CallBuiltin(b.Name, c.Args...)
			}))
		}
	}
	return builtins
}
