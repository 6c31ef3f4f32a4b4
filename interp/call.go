package interp

import (
	"math"

	"geak/interp/kernel"
	"geak/interp/native"
	"geak/interp/rng"
	"geak/lang/types"
)

// Call is the running machine, as a native or a host's method sees it. Parameters are numbered from 0.
type Call struct {
	*account // of the party whose instruction is running
	accounts [2]account
	arena
	code    *Code
	site    *Site
	pc      int
	config  Config
	hosts   []any
	caches  []cache
	stack   []Word // the registers that recursive calls saved
	depth   int    // of those calls
	buffers []Word // the handles of the objects that sites give again, or 0
	blocks  []Word // room for the steps of a fusion
	keyRoom [MaxRecord]Word
	tail    [kernel.Accumulators]Word // room for machine code
	printed int
	samples []int64 // the ticks laid to each instruction, for the profile

	program *native.Program // nil while the machine interprets
	heat    int64           // see warm
	hot     bool

	regs [Registers]Word // last, so that Go's collector need not look at it
}

// account is what each party has to itself.
type account struct {
	meter
	streams
}

// Host gives the object whose method is being called.
func (c *Call) Host() any { return c.hosts[c.site.Host] }

// Rand gives the program's random stream.
func (c *Call) Rand() *rng.Stream { return &c.random }

// Int reads an Int or Bool parameter, or the index of a choice.
func (c *Call) Int(i int) int64 { return int64(c.word(i)) }

// Float reads a Float parameter.
func (c *Call) Float(i int) float64 { return math.Float64frombits(c.word(i)) }

// Ints reads a list or array parameter. Only a method that declares it may write to the slice.
func (c *Call) Ints(i int) []int64 { return kernel.Ints(c.flat(c.object(i))) }

// Floats is Ints for floats.
func (c *Call) Floats(i int) []float64 { return kernel.Floats(c.flat(c.object(i))) }

// Shape gives the length of each axis of a list or array parameter.
func (c *Call) Shape(i int) []int { return c.object(i).shape() }

// Mark gives the tag of a list parameter; see Machine.SetMark.
func (c *Call) Mark(i int) uint64 { return c.object(i).mark }

// SetMark tags a list parameter.
func (c *Call) SetMark(i int, mark uint64) { c.object(i).mark = mark }

// ReturnInt sets the result.
func (c *Call) ReturnInt(value int64) { c.returnWord(Word(value)) }

// ReturnFloat sets the result.
func (c *Call) ReturnFloat(value float64) { c.returnWord(math.Float64bits(value)) }

// ReturnBool sets the result.
func (c *Call) ReturnBool(value bool) { c.returnWord(boolWord(value)) }

// ReturnInts makes the result a new list or array of zeros for the caller to fill, row by row.
func (c *Call) ReturnInts(shape ...int) []int64 { return kernel.Ints(c.returnZeros(shape)) }

// ReturnFloats is ReturnInts for floats.
func (c *Call) ReturnFloats(shape ...int) []float64 { return kernel.Floats(c.returnZeros(shape)) }

// ReturnMark tags the list that ReturnInts made.
func (c *Call) ReturnMark(mark uint64) { deref(c.regs[c.site.Out]).mark = mark }

func (c *Call) returnZeros(shape []int) []Word {
	o := c.newArray(shape...)
	clear(o.data)
	c.returnObject(o)
	return o.data
}

func (c *Call) word(i int) Word        { return c.regs[c.site.Args[i]] }
func (c *Call) int(i int) int          { return int(c.word(i)) }
func (c *Call) object(i int) *object   { return deref(c.word(i)) }
func (c *Call) isObject(i int) bool    { return c.site.Types[i].Kind >= types.ArrayKind }
func (c *Call) returnWord(w Word)      { c.regs[c.site.Out] = w }
func (c *Call) returnObject(o *object) { c.returnWord(o.handle) }

// mutable gives an object parameter that is about to be changed.
func (c *Call) mutable(i int) *object {
	o := c.object(i)
	c.touch(o)
	return o
}

// touch notes a write. The compiler copies any argument that may be written to; this guards its work.
func (c *Call) touch(o *object) {
	if o.frozen {
		c.Failf("this array is read-only: change a copy of it")
	}
	o.mark = 0
}

func boolWord(b bool) Word {
	if b {
		return 1
	}
	return 0
}
