package interp

import (
	"slices"
	"unsafe"

	"geak/interp/native"
	"geak/lang/types"
)

// translator turns bytecode into the low-level code of package native, one group for each instruction.
//
// A register's home is its place in the bank. Machine code does only what the VM's instruction would do with
// no charge and no failure; for all else it puts the operands in their homes and has the VM execute that one
// instruction. Objects are always in their homes too, where the collector looks for them. So both engines
// give the same values, fuel and failures.
type translator struct {
	*native.Builder
	code   *Code
	vars   []native.Var   // of each register
	labels []native.Label // of the instructions that forward jumps lead to
	tops   []bool         // which instructions are the first of a loop
	tanks  []native.Var   // of each party that has code
	reads  []int32        // how many instructions read each register
	writes [][]int        // the instructions that write each register
	pc     int
	in     *Instr
	test   *test           // a comparison that waits for the next instruction to use it
	loops  []native.Label  // the tops of those that are open
	rounds native.Label    // where the present loop starts to go four iterations at a time, if it does
	spare  [3][]native.Var // by class: the variables that borrowers take turns to use
	arrays
	calls
}

// The frame is the bank of registers. The rest of the machine lies before it.
const frameOffset = unsafe.Offsetof(Call{}.regs)

func machineField(offset uintptr) int32 { return int32(offset) - int32(frameOffset) }

func accountField(party Party, offset uintptr) int32 {
	return machineField(unsafe.Offsetof(Call{}.accounts) + uintptr(party)*unsafe.Sizeof(account{}) + offset)
}

// MachineCode compiles the program. Entry 0 is its start. Unless pc is -1, entry 1 is before that
// instruction, which must be a native or a back edge.
func (code *Code) MachineCode(pc int) (*native.Program, error) {
	if !native.Supported() {
		return nil, native.ErrUnsupported
	}
	t := &translator{Builder: native.NewBuilder(int32(8*len(code.Types)), 8*Registers, len(code.Instrs)), code: code}
	t.study()
	t.studyArrays()
	entries := []native.Label{t.NewLabel()}
	if pc >= 0 {
		entries = append(entries, t.NewLabel())
		t.Start(entries[1])
		t.enterAt(pc)
	}
	t.Start(entries[0])
	for r := range code.Args {
		t.assigned(Reg(r))
	}
	t.body()
	return t.Compile(entries...)
}

func (t *translator) study() {
	code := t.code
	t.labels, t.reads, t.writes = make([]native.Label, len(code.Instrs)+1), make([]int32, len(code.Types)), make([][]int, len(code.Types))
	parties := Main
	for pc := range code.Instrs {
		in := &code.Instrs[pc]
		if parties = max(parties, in.Party); in.jumps() && in.Op != OpNext && in.Op != OpRepeat {
			t.labelAt(int(in.X))
		}
		code.operands(in, func(r Reg, written bool) {
			if written {
				t.writes[r] = append(t.writes[r], pc)
			} else {
				t.reads[r]++
			}
		})
	}
	for party := range parties + 1 {
		t.tanks = append(t.tanks, t.At(accountField(party, unsafe.Offsetof(account{}.tank)), native.Int, false))
	}
	reported := map[Reg]bool{}
	t.tops = make([]bool, len(t.labels))
	for _, loop := range code.Loops {
		t.tops[loop.Top] = true
		for _, r := range loop.Rounds {
			reported[r] = true
		}
	}
	for r, typ := range code.Types {
		class := native.Int
		if typ.Required().Kind == types.FloatKind {
			class = native.Float
		}
		if w, known := code.constant(Reg(r)); known {
			t.vars = append(t.vars, t.Bits(w))
		} else {
			t.vars = append(t.vars, t.At(int32(8*r), class, typ.IsObject() || reported[Reg(r)]))
		}
	}
}

func (t *translator) labelAt(pc int) native.Label {
	if t.labels[pc] == 0 {
		t.labels[pc] = t.NewLabel()
	}
	return t.labels[pc]
}

// enterAt works out what machine code keeps beside the registers, and goes on at pc.
func (t *translator) enterAt(pc int) {
	var live []Reg
	if in := &t.code.Instrs[pc]; in.callsNative() {
		live = t.code.Sites[in.X].Live
	} else {
		live = t.code.loopEnding(pc).Live
	}
	for r := range t.code.Args {
		t.assigned(Reg(r))
	}
	for _, r := range live {
		t.assigned(r)
	}
	for i := range t.code.Loops {
		if loop := &t.code.Loops[i]; loop.Top <= pc && pc <= loop.End {
			t.findRows(loop)
		}
	}
	t.Start(0)
	t.Jump(t.labelAt(pc))
}

// weights guesses how often each instruction runs: eight times as often in a loop, and half as often where
// a branch may skip it.
func (code *Code) weights() []float32 {
	steps, ends := make([]int, len(code.Instrs)+1), make([]int, len(code.Instrs))
	main := len(code.Instrs)
	for main > 0 && code.Instrs[main-1].Op == OpFail {
		main--
	}
	for pc := range ends {
		ends[pc] = main - 1
	}
	for _, loop := range code.Loops {
		steps[loop.Top] += 3
		steps[loop.End+1] -= 3
		for pc := loop.Top; pc <= loop.End; pc++ {
			ends[pc] = loop.End
		}
	}
	for pc, in := range code.Instrs {
		if guardsLoop := pc+1 < len(ends) && ends[pc+1] == int(in.X)-1 && ends[pc+1] != ends[pc]; in.jumps() && in.Op != OpJump &&
			int(in.X) > pc && int(in.X) <= ends[pc] && !guardsLoop {
			steps[pc+1]--
			steps[in.X]++
		}
	}
	weights, power := make([]float32, len(code.Instrs)), 0
	for pc := range weights {
		power += steps[pc]
		weights[pc] = float32(uint64(1)<<min(max(power+12, 0), 60)) / (1 << 12)
	}
	return weights
}

func (t *translator) body() {
	loops, weights := t.code.Loops, t.code.weights()
	for pc := range t.code.Instrs {
		t.pc, t.in = pc, &t.code.Instrs[pc]
		if t.test == nil {
			t.Weigh(weights[max(pc-1, 0)])
			t.Start(t.labels[pc])
			for ; len(loops) > 0 && loops[0].Top == pc; loops = loops[1:] {
				t.findRows(&loops[0])
				t.rounds = t.inRounds(&loops[0], weights[pc])
				t.EnterLoop()
				t.loops = append(t.loops, t.NewLabel())
				t.Weigh(weights[pc])
				t.Start(t.loops[len(t.loops)-1])
			}
			t.Weigh(weights[pc])
			t.Start(0)
		}
		t.instruction(t.in)
		if in := t.in; in.Op != OpRecall && in.Op != OpSave && in.Op != OpCall {
			t.code.operands(in, func(r Reg, written bool) {
				if written {
					t.assigned(r)
				}
			})
		}
	}
	t.returns()
}

func (t *translator) instruction(in *Instr) {
	switch op := in.Op; {
	case op <= OpBinary:
		t.scalar(in)
	case op == OpLen:
		t.Move(t.vars[in.A], t.dim(t.vars[in.B], int(in.X)))
	case op == OpIndex:
		t.orExecute(func(slow native.Label) { t.within(in.A, t.vars[in.B], slow) })
	case op <= OpStore3:
		t.access(in)
	case in.callsNative():
		t.native(&t.code.Sites[in.X])
	case op == OpJump:
		t.Jump(t.labels[in.X])
	case op <= OpJumpNotLessEqualFloat:
		test := t.jumpTest(in)
		t.Branch(test.left, test.cond, test.right, t.labels[in.X])
	case op == OpRepeat || op == OpNext:
		t.backEdge(in)
	case op == OpCharge:
		t.charge()
	case op == OpRecall || op == OpRemember || op == OpForget:
		t.cache(in)
	case op == OpSave || op == OpCall || op == OpLeave:
		t.recursion(in)
	default:
		t.spillOperands()
		t.stop(exitToExecute)
	}
}

// backEdge closes the innermost loop.
func (t *translator) backEdge(in *Instr) {
	top, refill := t.loops[len(t.loops)-1], t.NewLabel()
	next := func(to native.Label) {
		if t.Start(0); in.Op == OpNext {
			t.Branch(t.Do(native.Add, t.vars[in.A], t.vars[in.A], t.Int(1)), native.Less, t.vars[in.B], to)
		} else {
			t.Jump(to)
		}
	}
	if t.rounds == 0 {
		t.charge()
	} else {
		t.spend(refill)
	}
	next(top)
	t.LeaveLoop()
	if t.loops = t.loops[:len(t.loops)-1]; t.rounds == 0 {
		return
	}
	// With a full tank, the loop can go back to its rounds of four.
	t.Weigh(t.Weigh(0) / 8)
	t.Start(0)
	t.Jump(t.labelAt(t.pc + 1))
	t.Weigh(0)
	t.Start(refill)
	t.aside(t.Jump, func() { t.exit(exitToRefill) })
	next(t.rounds)
	t.rounds = 0
}

// charge takes the ticks of the present instruction.
func (t *translator) charge() { t.aside(t.spend, func() { t.exit(exitToRefill) }) }

func (t *translator) spend(overdrawn native.Label) {
	tank := t.tanks[t.in.Party]
	t.Emit(native.Instr{Op: native.Sub, Dst: tank, A: tank, B: t.Int(int(t.in.E)), Cond: native.Negative, To: overdrawn})
}

// aside adds usual code, and cold code that it may go to instead of finishing.
func (t *translator) aside(usual func(unusual native.Label), unusual func()) {
	other, done := t.NewLabel(), t.NewLabel()
	usual(other)
	t.Cold(other, func() {
		unusual()
		t.Jump(done)
	})
	t.Mark(done)
}

// orExecute adds code that leaves the present instruction to the VM by going to slow, before it has changed anything.
func (t *translator) orExecute(usual func(slow native.Label)) { t.aside(usual, t.execute) }

// execute has the VM execute the present instruction.
func (t *translator) execute() {
	t.spillOperands()
	t.exit(exitToExecute)
	t.code.operands(t.in, func(r Reg, written bool) {
		if written && t.in.Op != OpSave {
			t.Emit(native.Instr{Op: native.Fill, Dst: t.vars[r]})
		}
	})
}

func (t *translator) spillOperands() {
	t.code.operands(t.in, func(r Reg, written bool) {
		if !written && !t.code.Types[r].IsObject() {
			t.Emit(native.Instr{Op: native.Spill, A: t.vars[r]})
		}
	})
}

func (t *translator) spillTanks() {
	for _, tank := range t.tanks {
		t.Emit(native.Instr{Op: native.Spill, A: tank})
	}
}

func (t *translator) exit(kind int) {
	t.spillTanks()
	t.Emit(native.Instr{Op: native.Exit, N: int32(t.pc*exitKinds + kind)})
	for _, tank := range t.tanks {
		t.Emit(native.Instr{Op: native.Fill, Dst: tank})
	}
}

func (t *translator) stop(kind int) {
	t.spillTanks()
	t.Emit(native.Instr{Op: native.Stop, N: int32(t.pc*exitKinds + kind)})
}

// writtenIn reports whether a loop writes a register.
func (t *translator) writtenIn(loop *Loop, r Reg) bool {
	at, _ := slices.BinarySearch(t.writes[r], loop.Top)
	return at < len(t.writes[r]) && t.writes[r][at] <= loop.End
}

func (t *translator) local() native.Var { return t.Local(native.Int) }

// compute gives x op y in a new local.
func (t *translator) compute(op native.Op, x, y native.Var) native.Var {
	return t.Do(op, t.local(), x, y)
}

func (t *translator) load(dst, base, index native.Var, words int) native.Var {
	t.Emit(native.Instr{Op: native.Load, Dst: dst, A: base, B: index, N: int32(8 * words)})
	return dst
}

func (t *translator) store(base, index native.Var, words int, value native.Var) {
	t.Emit(native.Instr{Op: native.Store, A: base, B: index, N: int32(8 * words), C: value})
}
