package interp

import (
	"io"
	"math"

	"geak/interp/kernel"
	"geak/lang/types"
)

// DefaultMemory is the cap on a program's live data, in bytes, unless Config sets another.
const DefaultMemory = 256 << 20

// Config holds what a series of runs shares.
type Config struct {
	Fuel   int64       // one unit is about a nanosecond of work
	Memory int64       // in bytes; 0 means DefaultMemory
	Seed   uint64      // of the program's random stream
	Print  io.Writer   // gets the first MaxPrint bytes that the program prints; may be nil
	Stop   func() bool // polled about every 0.1 ms; may be nil

	// The fuel and the seed of a program that is linked into the main one.
	GuestFuel int64
	GuestSeed uint64

	Engine   Engine // Auto follows GEAK_ENGINE, if that is bytecode or native
	Patience int64  // the fuel that Auto lets a program burn in bytecode; 0 means about what compiling costs
	Profile  bool   // make Machine.Profile precise
}

// Machine runs programs, one at a time. Reusing it keeps its arena, so that runs allocate nothing.
type Machine struct {
	call Call
}

// NewMachine makes a machine, which needs a Reset before its first run.
func NewMachine() *Machine {
	return &Machine{}
}

// Reset loads code and starts afresh: with full fuel, a new random stream, no arguments and nothing cached.
func (m *Machine) Reset(code *Code, config Config) {
	c := &m.call
	if config.Memory == 0 {
		config.Memory = DefaultMemory
	}
	if config.Engine == Auto {
		config.Engine = defaultEngine
	}
	c.noteShortRuns()
	c.code, c.config, c.printed, c.samples, c.program, c.hot = code, config, 0, c.samples[:0], nil, false
	c.accounts[Main].open(config.Fuel, config.Seed, config.Profile)
	c.accounts[Guest].open(config.GuestFuel, config.GuestSeed, config.Profile)
	c.resetCaches()
	c.resetArena(len(code.Args))
	clear(c.hosts)
	c.hosts = append(c.hosts[:0], make([]any, len(code.Args))...)
	for i, t := range code.Args {
		c.regs[i] = 0
		if t.IsObject() {
			c.regs[i] = m.borrow(i, nil, nil).handle
		}
	}
	copy(c.regs[len(code.Args):], code.Constants)
}

func (a *account) open(fuel int64, seed uint64, profiling bool) {
	a.meter = meter{}
	a.restart(seed)
	a.grant(fuel, profiling)
}

// SetInt sets an argument of type Int or Bool.
func (m *Machine) SetInt(arg int, value int64) { m.call.regs[arg] = Word(value) }

// SetFloat sets an argument of type Float.
func (m *Machine) SetFloat(arg int, value float64) { m.call.regs[arg] = math.Float64bits(value) }

// SetHost sets a host object, which its methods get back from Call.Host.
func (m *Machine) SetHost(arg int, value any) { m.call.hosts[arg], m.call.regs[arg] = value, Word(arg) }

// SetInts lends a list or a row-major array to the program. With no shape it has rank 1.
func (m *Machine) SetInts(arg int, values []int64, shape ...int) {
	m.borrow(arg, kernel.FromInts(values), shape)
}

// SetFloats is SetInts for floats.
func (m *Machine) SetFloats(arg int, values []float64, shape ...int) {
	m.borrow(arg, kernel.FromFloats(values), shape)
}

// SetLists lends a list of lists of ints, which must not be Writable.
func (m *Machine) SetLists(arg int, lists [][]int64) {
	c := &m.call
	outer, inner := c.objects[arg], c.code.Args[arg].Elem
	for len(outer.buffer) < len(lists) {
		o := newObject()
		o.rank, o.steps[0], o.frozen = 1, 1, true
		c.objects, outer.buffer = append(c.objects, o), append(outer.buffer, o.handle)
	}
	for i, list := range lists {
		o := deref(outer.buffer[i])
		o.data, o.dims[0], o.typ = kernel.FromInts(list[:len(list):len(list)]), len(list), inner
	}
	m.borrow(arg, outer.buffer[:len(lists)], nil)
}

// SetMark tags a list argument. Any write by the program clears the tag, and copies have none.
func (m *Machine) SetMark(arg int, mark uint64) { m.call.objects[arg].mark = mark }

func (m *Machine) borrow(arg int, data []Word, shape []int) *object {
	code, o := m.call.code, m.call.objects[arg]
	o.view = view{} // in two steps, which spares a copy of the whole struct
	o.data, o.rank, o.typ, o.frozen = data[:len(data):len(data)], 1, code.Args[arg], !code.Writable[arg]
	o.dims[0], o.steps[0] = len(data), 1
	if len(shape) > 0 {
		o.setShape(shape)
	}
	return o
}

// FuelUsed tells how much fuel was burnt since Reset.
func (m *Machine) FuelUsed() int64 { return m.call.accounts[Main].used() }

// GuestFuelUsed is FuelUsed for the linked program.
func (m *Machine) GuestFuelUsed() int64 { return m.call.accounts[Guest].used() }

// SetFuel sets how much fuel is left.
func (m *Machine) SetFuel(left int64) {
	m.call.noteShortRuns()
	m.call.accounts[Main].grant(left, m.call.config.Profile)
}

// Run calls the program with the arguments last set. A failure is an *Error, and leaves the machine usable.
func (m *Machine) Run() (result Result, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	c := &m.call
	c.pc, c.stack, c.depth = 0, c.stack[:0], 0
	last := c.run()
	return Result{
		Which: int(last.X), Line: int(c.code.Lines[c.pc]),
		call: c, word: c.regs[last.A], typ: c.code.Results[last.X],
	}, nil
}

// Result is what a program returned. It is valid until the machine's next Run or Reset.
type Result struct {
	Which int // its type's place among the slot's results
	Line  int // of the return statement
	call  *Call
	word  Word
	typ   *types.Type
}

// Int reads an Int or a Bool.
func (r Result) Int() int64 { return int64(r.word) }

// Float reads a Float.
func (r Result) Float() float64 { return math.Float64frombits(r.word) }

// Ints reads a list, or an array row by row. The slice may be one that the host lent.
func (r Result) Ints() []int64 { return kernel.Ints(deref(r.word).words()) }

// Floats is Ints for floats.
func (r Result) Floats() []float64 { return kernel.Floats(deref(r.word).words()) }

// Shape gives the length of each axis of a list or an array.
func (r Result) Shape() []int { return deref(r.word).shape() }

// Mark gives the tag of a list; see Machine.SetMark.
func (r Result) Mark() uint64 { return deref(r.word).mark }

// Item reads one item of a tuple.
func (r Result) Item(k int) Result {
	r.word, r.typ = deref(r.word).data[k], r.typ.Items[k]
	return r
}
