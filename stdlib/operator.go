package stdlib

import "strings"

func operatorBuiltins() []*Builtin {
	builtins := []*Builtin{
		written("operator.itemgetter", "index, *more", "a function that gives its argument's item at index, or a tuple of several", `
if len(more) == 0:
    return lambda items: items[index]
def get(items):
    row = (items[index],)
    for other in more:
        row += (items[other],)
    return row
return get`),
	}
	pairs("add:+ sub:- mul:* truediv:/ and_:& or_:| xor:^ eq:== ne:!= lt:< le:<= gt:> ge:>=", func(name, op string) {
		builtins = append(builtins, lowered("operator."+name, "a, b", "a "+op+" b", func(c *call) *value {
			if strings.ContainsAny(op, "=<>") {
				return c.Compare(op, c.Args[0], c.Args[1])
			}
			return c.Binary(op, c.Args[0], c.Args[1])
		}))
	})
	return builtins
}
