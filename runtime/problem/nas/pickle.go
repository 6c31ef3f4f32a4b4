package nas

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
)

// This file reads the part of Python's pickle format (protocols 3 to 5) that holds dicts of numbers.
// It calls nothing: the two NumPy constructors that tables name are recognised, and any other is refused.

// maxOpcodes bounds time and memory. A published table takes about 500,000.
const maxOpcodes = 4 << 20

type valueKind uint8

const (
	otherValue valueKind = iota
	numberValue
	textValue // a string or bytes
	tupleValue
	dictValue // items alternate keys and values
	scalarClass
	dtypeClass
	dtypeValue // text is its code, such as "f8"
)

type value struct {
	kind   valueKind
	number float64
	text   []byte
	items  []*value
}

func (v *value) get(key string) *value {
	for i := 0; v.kind == dictValue && i+1 < len(v.items); i += 2 {
		if string(v.items[i].text) == key {
			return v.items[i+1]
		}
	}
	return &value{}
}

const (
	opMark         = '('
	opStop         = '.'
	opShortBytes   = 'C'
	opFloat        = 'G'
	opInt          = 'J'
	opInt1         = 'K'
	opInt2         = 'M'
	opNone         = 'N'
	opReduce       = 'R'
	opUnicode      = 'X'
	opBuild        = 'b'
	opGlobal       = 'c'
	opGet          = 'h'
	opLongGet      = 'j'
	opPut          = 'q'
	opLongPut      = 'r'
	opSetItem      = 's'
	opTuple        = 't'
	opSetItems     = 'u'
	opEmptyDict    = '}'
	opProto        = 0x80
	opTuple1       = 0x85
	opTuple2       = 0x86
	opTuple3       = 0x87
	opTrue         = 0x88
	opFalse        = 0x89
	opShortUnicode = 0x8c
	opStackGlobal  = 0x93
	opMemoize      = 0x94
	opFrame        = 0x95
)

var (
	errCutShort  = errors.New("the pickle is cut short")
	errMalformed = errors.New("the pickle is malformed")
)

// unpickler gives zero values after its first error, so that each opcode is a line or two.
type unpickler struct {
	rest        []byte
	stack, memo []*value
	marks       []int
	slab        []value
	err         error
}

func unpickle(data []byte) (*value, error) {
	u := unpickler{rest: data}
	for range maxOpcodes {
		op := byte(u.uint(1))
		if op == opStop {
			return u.pop(1)[0], u.err
		}
		if u.step(op); u.err != nil {
			return nil, u.err
		}
	}
	return nil, fmt.Errorf("the pickle has more than %d opcodes", maxOpcodes)
}

func (u *unpickler) step(op byte) {
	switch op {
	case opProto:
		u.take(1)
	case opFrame:
		u.take(8)
	case opMark:
		u.marks = append(u.marks, len(u.stack))
	case opNone, opTrue, opFalse:
		u.push(value{})
	case opInt1:
		u.pushNumber(float64(u.uint(1)))
	case opInt2:
		u.pushNumber(float64(u.uint(2)))
	case opInt:
		u.pushNumber(float64(int32(u.uint(4))))
	case opFloat:
		u.pushNumber(math.Float64frombits(binary.BigEndian.Uint64(u.take(8))))
	case opShortBytes, opShortUnicode:
		u.pushText(u.uint(1))
	case opUnicode:
		u.pushText(u.uint(4))
	case opEmptyDict:
		u.push(value{kind: dictValue})
	case opTuple1, opTuple2, opTuple3:
		u.pushTuple(u.pop(int(op-opTuple1) + 1))
	case opTuple:
		u.pushTuple(u.popMarked())
	case opSetItem:
		u.setItems(u.pop(2))
	case opSetItems:
		u.setItems(u.popMarked())
	case opPut:
		u.put(u.uint(1))
	case opLongPut:
		u.put(u.uint(4))
	case opMemoize:
		u.put(uint64(len(u.memo)))
	case opGet:
		u.get(u.uint(1))
	case opLongGet:
		u.get(u.uint(4))
	case opGlobal:
		u.pushClass(u.line(), u.line())
	case opStackGlobal:
		names := u.pop(2)
		u.pushClass(string(names[0].text), string(names[1].text))
	case opReduce:
		call := u.pop(2)
		u.construct(call[0].kind, call[1].items)
	case opBuild:
		if state := u.pop(1)[0]; len(state.items) < 2 || string(state.items[1].text) != "<" {
			u.fail(errors.New("only little-endian numbers are read"))
		}
	default:
		u.fail(fmt.Errorf("pickle opcode %#02x is not needed for a dict of numbers, and is not read", op))
	}
}

func (u *unpickler) fail(err error) {
	if u.err == nil {
		u.err = err
	}
}

// take reads a fixed-size field of at most 8 bytes.
func (u *unpickler) take(n int) []byte {
	if len(u.rest) < n {
		u.fail(errCutShort)
		return make([]byte, n)
	}
	field := u.rest[:n]
	u.rest = u.rest[n:]
	return field
}

func (u *unpickler) uint(size int) uint64 {
	var field [8]byte
	copy(field[:], u.take(size))
	return binary.LittleEndian.Uint64(field[:])
}

func (u *unpickler) line() string {
	line, rest, _ := bytes.Cut(u.rest, []byte{'\n'})
	u.rest = rest
	return string(line)
}

func (u *unpickler) push(v value) {
	if len(u.slab) == cap(u.slab) {
		u.slab = make([]value, 0, 1024)
	}
	u.slab = append(u.slab, v)
	u.stack = append(u.stack, &u.slab[len(u.slab)-1])
}

func (u *unpickler) pushNumber(x float64) { u.push(value{kind: numberValue, number: x}) }

func (u *unpickler) pushText(length uint64) {
	if length > uint64(len(u.rest)) {
		u.fail(errCutShort)
		return
	}
	u.push(value{kind: textValue, text: u.take(int(length))})
}

func (u *unpickler) pushTuple(items []*value) {
	u.push(value{kind: tupleValue, items: append([]*value(nil), items...)})
}

// pop returns the top n values, which stay valid until the next push.
func (u *unpickler) pop(n int) []*value {
	if n < 0 || n > len(u.stack) {
		u.fail(errMalformed)
		return []*value{{}, {}, {}}
	}
	top := u.stack[len(u.stack)-n:]
	u.stack = u.stack[:len(u.stack)-n]
	return top
}

func (u *unpickler) popMarked() []*value {
	if len(u.marks) == 0 {
		return u.pop(-1)
	}
	mark := u.marks[len(u.marks)-1]
	u.marks = u.marks[:len(u.marks)-1]
	return u.pop(len(u.stack) - mark)
}

func (u *unpickler) top() *value {
	v := u.pop(1)[0]
	u.stack = append(u.stack, v)
	return v
}

func (u *unpickler) setItems(items []*value) {
	dict := u.top()
	if dict.kind != dictValue || len(items)%2 != 0 {
		u.fail(errMalformed)
	}
	dict.items = append(dict.items, items...)
}

// put relies on picklers numbering their memo without gaps.
func (u *unpickler) put(index uint64) {
	if index != uint64(len(u.memo)) {
		u.fail(errMalformed)
	}
	u.memo = append(u.memo, u.top())
}

func (u *unpickler) get(index uint64) {
	if index >= uint64(len(u.memo)) {
		u.fail(errMalformed)
		return
	}
	u.stack = append(u.stack, u.memo[index])
}

func (u *unpickler) pushClass(module, name string) {
	switch strings.Replace(module, "._core.", ".core.", 1) + "." + name {
	case "numpy.core.multiarray.scalar":
		u.push(value{kind: scalarClass})
	case "numpy.dtype":
		u.push(value{kind: dtypeClass})
	default:
		u.fail(fmt.Errorf("the pickle asks to run %.80q, and nothing in a file is ever run", module+"."+name))
	}
}

// construct stands in for numpy.dtype(code, ...) and for scalar(dtype, bytes).
func (u *unpickler) construct(class valueKind, args []*value) {
	scalar := func(code string, size int) bool {
		return class == scalarClass && len(args) == 2 && args[0].kind == dtypeValue && string(args[0].text) == code && len(args[1].text) == size
	}
	switch {
	case class == dtypeClass && len(args) > 0:
		u.push(value{kind: dtypeValue, text: args[0].text})
	case scalar("f8", 8):
		u.pushNumber(math.Float64frombits(binary.LittleEndian.Uint64(args[1].text)))
	case scalar("f4", 4):
		u.pushNumber(float64(math.Float32frombits(binary.LittleEndian.Uint32(args[1].text))))
	default:
		u.fail(errors.New("the pickle builds something other than a NumPy float"))
	}
}
