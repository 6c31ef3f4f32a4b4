package ir

import (
	"strings"

	"geak/interp/kernel"
	"geak/lang/types"
)

// Op is an operation: a primitive of this file, the scalar form of a kernel, or a native of the VM.
// Each declares its operands and its effects. The zero Op is that of statements other than Do.
type Op uint16

// Effects say what an operation does besides giving its result. One with none only reads its operands,
// gives a new object if it gives one, and may fail.
type Effects uint8

// The effects.
const (
	Mutates Effects = 1 << iota // it changes its first operand
	Views                       // its result may share memory with its first operand
	Acts                        // it draws random numbers, prints or calls the host, so it must run as often as written
	Total                       // it cannot fail but for fuel, or for memory in proportion to its operands
	Copies                      // its result holds no object that its operands hold
)

type declaration struct {
	name string
	// signature lists the operands, then "->" and the result if there is one. Each is int (which covers
	// bool, str and None), float, number, object or any; a ? marks an optional one, and a * any number.
	signature string
	effects   Effects
	kernel    *kernel.Op
	native    bool
}

var declarations = append(make([]declaration, 0, 256), declaration{})

func declare(d declaration) Op {
	declarations = append(declarations, d)
	return Op(len(declarations) - 1)
}

func primitive(name, signature string, effects Effects) Op {
	return declare(declaration{name: name, signature: signature, effects: effects})
}

func native(name, signature string, effects Effects) Op {
	return declare(declaration{name: name, signature: signature, effects: effects, native: true})
}

// The primitives.
var (
	Arg        = primitive("arg", "-> any", Total)                    // the host's argument number Stmt.Param
	Len        = primitive("len", "object -> int", Total)             // along Stmt.Axis
	Load       = primitive("load", "object int* -> any", 0)           // with one index for each axis
	Store      = primitive("store", "object int* any", Mutates)       // the same place = the last operand
	Select     = primitive("select", "int any any -> any", Total)     // the second if the first else the third
	Check      = primitive("check", "int", 0)                         // fail with Text unless the operand holds
	IndexCheck = primitive("index", "int int", 0)                     // fail unless the first is an index of so many items
	Identify   = primitive("identify", "object", Mutates)             // nothing; as a write, it keeps passes from sharing the object
	Method     = primitive("method", "int any* -> any?", Acts)        // the method Text of a host object
	Change     = primitive("change", "int object any* -> any?", Acts) // a Method that changes its first parameter
)

// firstScalar is the Op of the first of kernel.Ops.
var firstScalar = func() Op {
	first := Op(len(declarations))
	for _, k := range kernel.Ops() {
		d := declaration{name: k.Name, signature: "int int -> number", effects: Total, kernel: k}
		switch unary, floats := k.One != nil, strings.HasSuffix(k.Name, ".f"); {
		case unary && floats:
			d.signature = "float -> number"
		case unary:
			d.signature = "int -> number"
		case floats:
			d.signature = "float float -> number"
		}
		switch k.Name {
		case "add.i", "sub.i", "mul.i", "floordiv.i", "mod.i":
			d.effects = 0 // on numbers these fail where Python's ints would outgrow 64 bits, or divide by zero
		case "eq.i", "ne.i":
			d.signature = "any any -> int" // they compare bits, so they also tell None from any value
		}
		declare(d)
	}
	return first
}()

// Scalar gives a kernel, such as "exp", as an operation on numbers of type t. The kernel must exist.
func Scalar(name string, t *types.Type) Op { return scalar(KernelName(name, t)) }

// KernelName gives the name of a kernel for numbers or arrays of type t, such as "add.f".
func KernelName(name string, t *types.Type) string {
	if t.Scalar().Kind == types.FloatKind {
		return name + ".f"
	}
	return name + ".i"
}

func scalar(name string) Op {
	place, found := kernel.Find(name)
	if !found {
		panic("gk: no kernel " + name)
	}
	return firstScalar + Op(place)
}

// The scalar kernels that the compiler names.
var (
	AddInt, SubInt, MulInt        = scalar("add.i"), scalar("sub.i"), scalar("mul.i")
	FloorDivInt, ModInt           = scalar("floordiv.i"), scalar("mod.i")
	And, Or, Not                  = scalar("and.i"), scalar("or.i"), scalar("not.i")
	LessInt, LessEqualInt         = scalar("lt.i"), scalar("le.i")
	EqualInt, NotEqualInt         = scalar("eq.i"), scalar("ne.i")
	ToFloat, ToInt                = scalar("float.i"), scalar("int.f")
	AddFloat, SubFloat            = scalar("add.f"), scalar("sub.f")
	MulFloat, DivFloat            = scalar("mul.f"), scalar("div.f")
	NegFloat, AbsFloat, SqrtFloat = scalar("neg.f"), scalar("abs.f"), scalar("sqrt.f")
	LessFloat, LessEqualFloat     = scalar("lt.f"), scalar("le.f")
	EqualFloat, NotEqualFloat     = scalar("eq.f"), scalar("ne.f")
)

// String gives the operation's name.
func (op Op) String() string { return declarations[op].name }

// Has reports whether the operation has any of some effects.
func (op Op) Has(effects Effects) bool { return declarations[op].effects&effects != 0 }

// IsNative reports whether the VM does the operation in a Go function.
func (op Op) IsNative() bool { return declarations[op].native }

// Kernel gives the kernel of a scalar operation, and nil for any other.
func (op Op) Kernel() *kernel.Op { return declarations[op].kernel }

// Natives lists the operations that the VM does in Go functions.
func Natives() (ops []Op) {
	for op := range Op(len(declarations)) {
		if op.IsNative() {
			ops = append(ops, op)
		}
	}
	return ops
}

// Element gives the scalar operation that an elementwise native applies.
func (s *Stmt) Element() Op { return scalar(s.Text) }
