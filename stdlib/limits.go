package stdlib

import (
	"math"
	"strings"
)

func constant(name string, x float64) *Builtin {
	return property(lowered(name, "", "a constant", func(c *call) *value { return c.Float(x) }))
}

// limitBuiltins are np.finfo and np.iinfo, each of which gives a hidden module of constants.
func limitBuiltins() []*Builtin {
	info := func(narrow, wide string) func(c *call) *value {
		return func(c *call) *value {
			if dtype(c, 0, nil); strings.HasSuffix(c.Args[0].Path(), "32") {
				return c.Builtin(narrow)
			}
			return c.Builtin(wide)
		}
	}
	integer := func(name string, n int64) *Builtin {
		return property(lowered(name, "", "", func(c *call) *value { return c.Int(n) }))
	}
	return []*Builtin{
		lowered("np.finfo", "dtype", "the eps, tiny, min and max of a float type", info("np._float32", "np._float64")),
		constant("np._float64.eps", 0x1p-52), constant("np._float64.tiny", 0x1p-1022),
		constant("np._float64.max", math.MaxFloat64), constant("np._float64.min", -math.MaxFloat64),
		constant("np._float32.eps", 0x1p-23), constant("np._float32.tiny", 0x1p-126),
		constant("np._float32.max", math.MaxFloat32), constant("np._float32.min", -math.MaxFloat32),
		lowered("np.iinfo", "dtype", "the min and max of an int type", info("np._int32", "np._int64")),
		integer("np._int64.max", math.MaxInt64), integer("np._int64.min", math.MinInt64),
		integer("np._int32.max", math.MaxInt32), integer("np._int32.min", math.MinInt32),
	}
}
