package task

import (
	"math"
	"strconv"

	"geak/interp"
	"geak/runtime/problem"
)

// taskShare is how many times a program's fuel the task's own code has.
const taskShare = 5

// times multiplies fuel, as far as an int goes.
func times(fuel int64, factor int) int64 {
	return min(fuel, math.MaxInt64/2/int64(factor)) * int64(factor)
}

// DefaultFuel is what a program may burn in one solve of an instance.
func (t *Task) DefaultFuel(inst problem.Instance) int64 {
	if t.Fuel > 0 {
		return t.Fuel
	}
	return UsualFuel(t.Problem, inst)
}

// UsualFuel is 2e9, a CPU second or two, for a small instance. It grows with the largest field, as from a
// matrix of 200 × 200, and with the square of the size, which is the work of a greedy construction.
func UsualFuel(d *problem.Domain, inst problem.Instance) int64 {
	size := int64(inst.Size())
	return max(2e9, 50_000*largestField(d, inst), 400*size*size)
}

// memoryFor grows where interp.DefaultMemory would not hold 16 copies of the largest field. The task gets
// room for three more.
func memoryFor(d *problem.Domain, inst problem.Instance) int64 {
	bytes := 8 * min(largestField(d, inst), 1<<26)
	return max(interp.DefaultMemory, min(16*bytes, 2<<30)) + 3*bytes
}

// largestField counts the numbers of an instance's largest field, without making it.
func largestField(d *problem.Domain, inst problem.Instance) (largest int64) {
	for _, f := range d.Fields {
		count := int64(1)
		for _, name := range f.Shape {
			if name[0] <= '9' {
				length, _ := strconv.ParseInt(name, 10, 64)
				count *= length
			} else if length, err := inst.(problem.Data).Field(name); err == nil {
				count *= length.Ints[0]
			}
		}
		largest = max(largest, count)
	}
	return largest
}
