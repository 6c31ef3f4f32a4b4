package stdlib

import (
	"geak/lang/check"
	"geak/lang/ir"
	"geak/lang/types"
)

// The functions of np.random and random are also the methods of their generators. Argument 0 of each is a
// generator or the module itself, and says which stream to draw from.

// moduleNumber gives the number by which the VM knows a generator's module.
func moduleNumber(c *call, self *value) *value {
	return c.Bool(self.Path() == "random" || self.Type.Name == "random").As(types.Int)
}

// stream gives argument 0 as the natives take it.
func stream(c *call) *value {
	if c.Args[0].Kind() == types.InstanceKind {
		return c.Args[0]
	}
	return moduleNumber(c, c.Args[0])
}

// draw emits a native that gives one number or, with a size, an array of them.
func draw(c *call, native ir.Op, elem *types.Type, size *value, args ...*value) *value {
	args = append([]*value{stream(c)}, args...)
	if size.Kind() == types.NoneKind {
		return check.Plain(c.Do(native, elem, args...))
	}
	shape := lengths(c, size)
	return c.Do(native, types.Array(elem, len(shape)), append(args, shape...)...)
}

func floats(native ir.Op) func(c *call) *value {
	return func(c *call) *value { return draw(c, native, types.Float, c.Args[1]) }
}

func below(c *call, n, size *value) *value {
	return draw(c, ir.RandomBelow, types.Int, size, c.Integer(n, "a bound"))
}

func distinct(c *call, n, k *value) *value {
	return c.Do(ir.RandomSample, types.Array(types.Int, 1), stream(c), c.Integer(n, "a size"), c.Integer(k, "a size"))
}

// seed gives argument i, an int or None.
func seed(c *call, i int) *value {
	if t := c.Args[i].Type.Required(); c.Has(i) && !t.IsInteger() {
		c.Wrong(i, "an int")
	}
	return c.Args[i]
}

func randomBuiltins() []*Builtin {
	generator := func(name, params, module string) *Builtin {
		return lowered(name, params, "a generator with a stream of its own, and the functions of "+module+" as methods", func(c *call) *value {
			return c.Do(ir.RandomGenerator, types.Instance(module, types.Int), seed(c, 0), moduleNumber(c, c.Builtin(module)))
		})
	}
	methods := []*Builtin{
		lowered("random.random", "", "a float from 0 up to 1", func(c *call) *value { return draw(c, ir.RandomUniform, types.Float, c.None()) }),
		lowered("random.choice", "seq", "one of the items", func(c *call) *value {
			count, at := c.Places(c.Args[1])
			if c.Arg(1).Kind() == types.DictKind { // Python takes it for a sequence
				return c.Index(c.Args[1], below(c, count, c.None()))
			}
			return at(below(c, count, c.None()))
		}),
		lowered("random.sample", "population, k", "a list of k distinct items", func(c *call) *value {
			count, at := c.Places(c.Args[1])
			return c.Collect(types.ListKind, c.Walk(distinct(c, count, c.Args[2]), func(_, i *value) *value { return at(i) }))
		}),
		lowered("np.random.random", "size=None", "floats from 0 up to 1", floats(ir.RandomUniform)),
		lowered("np.random.rand", "*shape", "floats from 0 up to 1", floats(ir.RandomUniform)),
		lowered("np.random.randn", "*shape", "standard normal variates", floats(ir.RandomNormal)),
		lowered("np.random.standard_normal", "size=None", "standard normal variates", floats(ir.RandomNormal)),
		lowered("np.random.standard_exponential", "size=None", "exponential variates of mean 1", floats(ir.RandomExponential)),
	}
	for _, module := range []struct{ name, seed string }{{"np.random", "seed=None"}, {"random", "a=None"}} {
		methods = append(methods,
			lowered(module.name+".shuffle", "x", "put a list or an array's rows in random order, in place", shuffle),
			lowered(module.name+".seed", module.seed, "restart the stream of this module or generator, and of no other", func(c *call) *value {
				return c.Do(ir.RandomSeed, nil, stream(c), seed(c, 1), moduleNumber(c, c.Args[0]))
			}))
	}
	for _, b := range methods {
		b.Bound = true
	}
	return append(methods,
		generator("random.Random", "x=None", "random"),
		generator("np.random.default_rng", "seed=None", "np.random"), generator("np.random.RandomState", "seed=None", "np.random"),
		lowered("random._normal", "source", "", func(c *call) *value { return draw(c, ir.RandomNormal, types.Float, c.None()) }),
		lowered("random._exponential", "source", "", func(c *call) *value { return draw(c, ir.RandomExponential, types.Float, c.None()) }),
		lowered("random._below", "source, n, size=None", "", func(c *call) *value { return below(c, c.Args[1], c.Args[2]) }),
		lowered("random._distinct", "source, n, k", "", func(c *call) *value { return distinct(c, c.Args[1], c.Args[2]) }),
		lowered("random._weighted", "source, weights, size", "", func(c *call) *value {
			return draw(c, ir.RandomWeighted, types.Int, c.Args[2], c.Promoted(array(c, 1), types.Float))
		}),
	)
}

func shuffle(c *call) *value {
	x := c.Unboxed(c.Arg(1))
	switch {
	case x.Type.Rank > 1 && c.Name == "random.shuffle":
		c.Errorf("type-mismatch", "use np.random.shuffle", "random.shuffle would overwrite some rows of a matrix with others")
	case x.Type.Rank > 1:
		rows := c.Length(x, 0)
		c.Store(x, everything(c), c.Index(x, distinct(c, rows, rows)))
		return c.None()
	case x.Kind() != types.ListKind && x.Kind() != types.ArrayKind:
		c.Wrong(1, "a list or an array")
	}
	return c.Do(ir.RandomShuffle, nil, x, stream(c))
}
