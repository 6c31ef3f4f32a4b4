package interp

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"geak/lang/types"
)

// object is an array, list, tuple, set or dict. All but arrays are laid out as a dense vector, so any of
// them can be read as one: a set's items are in ascending order, and a dict's are its keys.
type object struct {
	view
	handle  Word   // its address, which is how registers and other objects hold it
	buffer  []Word // what this object owns, and keeps while it waits to be reused
	class   uint8
	reached bool
	clone   *object // its copy, while a deep copy is being made
}

func newObject() *object {
	o := new(object)
	o.handle = Word(reflect.ValueOf(o).Pointer()) // which also keeps it off the stack, where it could move
	return o
}

// deref gives the object of a handle. Go's collector moves nothing, and the arena keeps every object alive.
func deref(handle Word) *object {
	address := uintptr(handle)
	return *(**object)(unsafe.Pointer(&address))
}

// view is the part of an object that starts afresh at each reuse.
type view struct {
	data     []Word
	dims     [types.MaxRank]int
	steps    [types.MaxRank]int
	offset   int // of the first element in data
	rank     int
	mark     uint64
	typ      *types.Type // nil for scratch space
	owner    *object     // whose buffer data is, if not the object's own
	values   *object     // a dict's values
	index    *object     // a dict's hash table, or an int set's bitmap
	frozen   bool
	searched bool // of a set
	// unordered is set once a dict's keys may be other than ascending ints.
	unordered bool
}

func (v *view) shape() []int { return v.dims[:v.rank] }

func (v *view) size() int {
	size := v.dims[0]
	for axis := 1; axis < v.rank; axis++ {
		size *= v.dims[axis]
	}
	return size
}

// setShape lays the elements out row by row.
func (v *view) setShape(shape []int) {
	v.rank = len(shape)
	step := 1
	for axis := v.rank - 1; axis >= 0; axis-- {
		v.dims[axis], v.steps[axis] = shape[axis], step
		step *= shape[axis]
	}
}

// dense reports whether the elements lie row by row with no gaps.
func (v *view) dense() bool {
	step := 1
	for axis := v.rank - 1; axis >= 0; axis-- {
		if v.steps[axis] != step && v.dims[axis] > 1 {
			return false
		}
		step *= v.dims[axis]
	}
	return true
}

// words gives the elements of a dense object.
func (v *view) words() []Word {
	size := v.size()
	if size == 0 {
		return nil
	}
	return v.data[v.offset : v.offset+size]
}

func (v *view) sameShape(other *view) bool {
	return v.rank == other.rank && v.dims[0] == other.dims[0] && v.dims[1] == other.dims[1] && v.dims[2] == other.dims[2]
}

// resize sets the length of a list within its capacity.
func (v *view) resize(n int) { v.data, v.dims[0] = v.data[:n], n }

func tupleText[T int | int64](items []T) string {
	if len(items) == 1 {
		return fmt.Sprintf("(%d,)", items[0])
	}
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(items), "[]"), " ", ", ") + ")"
}

// position turns an index, which may count from the end, into a place among n.
func (c *Call) position(index, n int) int {
	if uint(index) < uint(n) {
		return index
	}
	return c.positionFromEnd(index, n)
}

func (c *Call) positionFromEnd(index, n int) int {
	if index >= 0 || index < -n {
		c.Failf("index %d is out of range for length %d", index, n)
	}
	return index + n
}
