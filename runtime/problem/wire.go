package problem

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Decoder rebuilds an instance from what its AppendContent wrote.
type Decoder func(content []byte) (Instance, error)

var decoders = map[string]Decoder{
	KindTSP:     decodeTSP,
	KindCVRP:    decodeCVRP,
	KindJobShop: decodeJobShop,
	KindQAP:     decodeQAP,
}

// Register lets Decode rebuild instances of another kind. Call it from an init function.
func Register(kind string, decode Decoder) { decoders[kind] = decode }

// Encode is an instance as it travels to a worker: its kind and content, without its name
// or best known cost. A family of kinds that share one Decoder, such as the problems that
// users define, gives the registered name by a method Family() string.
func Encode(inst Instance) []byte {
	kind := inst.Kind()
	if f, ok := inst.(interface{ Family() string }); ok {
		kind = f.Family()
	}
	return inst.AppendContent(append([]byte(kind), '\n'))
}

// Decode reads what Encode wrote.
func Decode(data []byte) (Instance, error) {
	kind, content, _ := bytes.Cut(data, []byte{'\n'})
	decode, ok := decoders[string(kind)]
	if !ok {
		return nil, fmt.Errorf("unknown kind of problem %.40q", kind)
	}
	return decode(content)
}

var errDamaged = errors.New("the encoded instance is damaged")

func appendInt[T int | int64](b []byte, v T) []byte { return binary.AppendVarint(b, int64(v)) }

func appendInts[T int | int64](b []byte, values []T) []byte {
	b = appendInt(b, len(values))
	for _, v := range values {
		b = appendInt(b, v)
	}
	return b
}

func appendFloat(b []byte, v float64) []byte {
	return binary.LittleEndian.AppendUint64(b, math.Float64bits(v+0)) // -0 and 0 are one content
}

func appendFloats(b []byte, values []float64) []byte {
	b = slices.Grow(appendInt(b, len(values)), 8*len(values)+64) // room for what follows a matrix, too
	for _, v := range values {
		b = appendFloat(b, v)
	}
	return b
}

// wireReader gives zeros once the data runs out, so that a decoder checks only at its end.
type wireReader struct {
	rest    []byte
	damaged bool
}

func (r *wireReader) int64() int64 {
	v, n := binary.Varint(r.rest)
	if n <= 0 {
		r.damaged = true
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

func (r *wireReader) int() int { return int(r.int64()) }

// count reads the length of a list whose items take at least itemSize bytes each.
func (r *wireReader) count(itemSize int) int {
	n := r.int()
	if n < 0 || n > len(r.rest)/itemSize {
		r.damaged = true
		return 0
	}
	return n
}

func (r *wireReader) float() float64 {
	if len(r.rest) < 8 {
		r.damaged = true
		return 0
	}
	v := math.Float64frombits(binary.LittleEndian.Uint64(r.rest))
	r.rest = r.rest[8:]
	return v
}

func (r *wireReader) floats() []float64 { return readList(r.count(8), r.float) }
func (r *wireReader) int64s() []int64   { return readList(r.count(1), r.int64) }

func readList[T any](n int, next func() T) []T {
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = next()
	}
	return list
}

// finish returns the decoded instance if all data was used and the instance is sound.
func (r *wireReader) finish(inst Instance, validate func() error) (Instance, error) {
	if r.damaged || len(r.rest) > 0 {
		return nil, errDamaged
	}
	if err := validate(); err != nil {
		return nil, err
	}
	return inst, nil
}
