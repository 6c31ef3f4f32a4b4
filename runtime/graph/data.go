package graph

import (
	"slices"

	"geak/compile"
	"geak/interp"
	"geak/runtime/graph/snapshot"
	"geak/runtime/problem"
	"geak/runtime/problem/custom"
)

// SlotWithData is the Slot of a snapshot's schema, in which the fields of its data lines are names to read.
func SlotWithData(s *snapshot.Snapshot) *compile.Slot {
	slot := Slot(s.Schema)
	if len(s.Data) == 0 {
		return slot
	}
	with := *slot
	with.Globals = custom.Params(s.Data)
	return &with
}

// Lender gives an operator's machine the data that it reads. If the instance's problem does not declare them
// as the snapshot does, the operator does not apply there, and Lender reports false. The instance may be nil.
func Lender(s *snapshot.Snapshot, program *compile.Program, inst problem.Instance) (lend func(*interp.Machine), applies bool) {
	first, own := len(Slot(s.Schema).Args()), custom.Of(inst)
	values := map[int]problem.Value{} // by argument
	for i, f := range s.Data {
		if !program.Uses(first + i) {
			continue
		}
		if own == nil || !slices.ContainsFunc(own.Problem().Fields, func(g problem.Field) bool {
			return g.Name == f.Name && g.Float == f.Float && slices.Equal(g.Shape, f.Shape)
		}) {
			return nil, false
		}
		values[first+i], _ = own.Field(f.Name)
	}
	return func(m *interp.Machine) {
		for arg, value := range values {
			custom.Lend(m, arg, value)
		}
	}, true
}
