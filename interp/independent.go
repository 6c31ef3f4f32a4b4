package interp

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// independentLoop is a counted loop whose accesses all move along their last axis by one element in each iteration,
// and whose iterations pass nothing on in registers but sums, minima and maxima of ints. Unless two accesses lie
// close, four iterations can be done at once, each in a lane.
type independentLoop struct {
	top       int
	body      []Instr      // without the back edge
	next      *Instr       // the back edge
	slopes    map[Reg]int  // of the registers that are the index, or minus the index, plus something invariant
	varying   map[Reg]bool // all that the loop assigns
	totals    []total
	direction int // the slope of the first access, which orders the lanes
}

// total is a register that the iterations fold by a kernel whose order does not matter.
type total struct {
	reg    Reg
	kernel string
}

func (l *independentLoop) isTotal(r Reg) bool {
	return slices.ContainsFunc(l.totals, func(t total) bool { return t.reg == r })
}

// skips reports whether a jump stays within the iteration.
func (l *independentLoop) skips(in *Instr) bool {
	return l.top <= int(in.X) && int(in.X) <= l.top+len(l.body)
}

// kernelOf names what an instruction computes, or tests before it jumps, as the vector kernels do.
func (code *Code) kernelOf(in *Instr) (name string, negated bool) {
	switch in.Op {
	case OpUnary, OpBinary:
		if name = code.Kernels[in.X].Name; inlineKernels[name] == nil && comparisons[name] == nil {
			return "", false
		}
		return name, false
	case OpAnd, OpOr, OpNot, OpToFloat:
		return forms[in.Op].name + ".i", false
	case OpJumpIf, OpJumpIfNot:
		return "bool.i", in.Op == OpJumpIfNot
	case OpJumpNotLessFloat, OpJumpNotLessEqualFloat:
		return strings.TrimPrefix(forms[in.Op].name, "jump.n"), true
	}
	return strings.TrimPrefix(forms[in.Op].name, "jump."), false
}

// independent gives nil for any other loop, and for one that would gain nothing.
func (t *translator) independent(loop *Loop) *independentLoop {
	const longest = 64
	next := &t.code.Instrs[loop.End]
	if next.Op != OpNext || loop.End-loop.Top > longest || t.writtenIn(loop, next.B) {
		return nil
	}
	l := &independentLoop{top: loop.Top, body: t.code.Instrs[loop.Top:loop.End], next: next, slopes: map[Reg]int{next.A: 1}, varying: map[Reg]bool{next.A: true}}
	reads, writes := map[Reg]int32{}, map[Reg]int{}
	for k := range l.body {
		t.code.operands(&l.body[k], func(r Reg, written bool) {
			if written {
				l.varying[r], writes[r] = true, writes[r]+1
			} else {
				reads[r]++
			}
		})
	}
	for k := range l.body {
		in := &l.body[k]
		if in.Party != next.Party || !l.admits(t.code, in) || l.moves(in) && writes[in.A] > 1 {
			return nil
		}
		if kernel, uses := t.folds(l.body[:k+1]); kernel != "" && writes[in.A] == 1 && reads[in.A] == uses {
			l.totals = append(l.totals, total{in.A, kernel})
		}
	}
	// The rounds assign no register, so what is read after the loop must be assigned by the iteration after them.
	always, ok := l.assignments(t.code)
	for r := range writes {
		ok = ok && r != next.A && (always[r] || reads[r] == t.reads[r])
	}
	if !ok || !l.inOrder(t.marks) {
		return nil
	}
	return l
}

// admits reports whether an instruction can be done for four iterations, and notes the slope of its result.
func (l *independentLoop) admits(code *Code, in *Instr) bool {
	varies := func(r Reg) bool { return l.varying[r] }
	if in.accesses() {
		indices := in.indices()
		l.direction = cmp.Or(l.direction, l.slopeOf(in))
		return l.slopeOf(in) != 0 && !varies(in.B) && !slices.ContainsFunc(indices[:len(indices)-1], varies)
	}
	if in.Op >= OpAddInt && in.Op <= OpMulInt && varies(in.B) != varies(in.C) {
		left, right := l.slopes[in.B], l.slopes[in.C]
		factor, _ := code.constant(in.C)
		switch {
		case in.Op == OpAddInt:
			l.slopes[in.A] = left + right
		case in.Op == OpSubInt:
			l.slopes[in.A] = left - right
		case int64(factor) == -1:
			l.slopes[in.A] = -left
		}
	}
	name, _ := code.kernelOf(in)
	return l.moves(in) || in.Op == OpMove || in.Op == OpSelect || in.Op == OpMulAddFloat || in.Op == OpJump ||
		vectorKernels[name] != nil || vectorComparisons[name] != nil
}

// moves reports whether an instruction gives a register that has a slope.
func (l *independentLoop) moves(in *Instr) bool {
	return in.Op >= OpAddInt && in.Op <= OpMulInt && l.slopes[in.A] != 0
}

func (l *independentLoop) slopeOf(access *Instr) int {
	indices := access.indices()
	return l.slopes[indices[len(indices)-1]]
}

// folds gives the kernel by which the last of some instructions folds a number into its own result, and how often
// they read that result to do so.
func (t *translator) folds(body []Instr) (kernel string, reads int32) {
	in, test := &body[len(body)-1], &body[max(len(body)-2, 0)]
	switch name, _ := t.code.kernelOf(in); {
	case (name == "add.i" || name == "min.i" || name == "max.i") && (in.A == in.B) != (in.A == in.C):
		return name, 1
	case in.Op != OpSelect || test.Op != OpLessInt && test.Op != OpLessEqualInt || test.A != in.B || t.reads[in.B] != 1 || (in.A == in.C) == (in.A == in.D):
	case in.C == test.B && in.D == test.C:
		return "min.i", 2
	case in.C == test.C && in.D == test.B:
		return "max.i", 2
	}
	return "", 0
}

// assignments gives the registers that every iteration assigns before it may leave, and reports whether each is
// read only after the same iteration has assigned it.
func (l *independentLoop) assignments(code *Code) (always map[Reg]bool, ok bool) {
	const mostSkipped = 20 // the lanes do what one iteration would skip
	meet := func(a, b map[Reg]bool) map[Reg]bool {
		if a == nil {
			return maps.Clone(b)
		}
		maps.DeleteFunc(a, func(r Reg, _ bool) bool { return b != nil && !b[r] })
		return a
	}
	assigned, arriving, skipped := map[Reg]bool{l.next.A: true}, map[int]map[Reg]bool{}, 0
	for _, t := range l.totals {
		assigned[t.reg] = true
	}
	for k := range l.body {
		in := &l.body[k]
		assigned = meet(assigned, arriving[k])
		if delete(arriving, k); len(arriving) > 0 {
			skipped++
		}
		carried := assigned == nil || skipped > mostSkipped
		code.operands(in, func(r Reg, written bool) { carried = carried || !written && l.varying[r] && !assigned[r] })
		switch to := int(in.X) - l.top; {
		case carried || in.jumps() && l.skips(in) && to <= k || in.Op == OpJump && !l.skips(in):
			return nil, false
		case in.jumps() && l.skips(in):
			if arriving[to] = meet(arriving[to], assigned); in.Op == OpJump {
				assigned = nil
			}
		case in.jumps():
			always = meet(always, assigned)
		case !in.stores():
			assigned[in.A] = true
		}
	}
	return meet(meet(always, assigned), arriving[len(l.body)]), true
}

// inOrder reports whether the loop has a result, and nothing after its first store that would give a round up.
// If lists have marks, each store must happen, since the rounds clear the mark beforehand.
func (l *independentLoop) inOrder(marks bool) bool {
	var stored, branched, opposed bool
	for k := range l.body {
		in := &l.body[k]
		mayLeave := in.jumps() && !l.skips(in) || (in.Op == OpAddInt || in.Op == OpSubInt) && !l.moves(in)
		if stored && mayLeave || in.stores() && branched && marks {
			return false
		}
		stored, branched, opposed = stored || in.stores(), branched || in.jumps(), opposed || in.accesses() && l.slopeOf(in) != l.direction
	}
	return stored && !opposed || !stored && l.totals != nil && l.direction != 0
}
