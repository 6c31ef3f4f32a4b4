package runnable

import (
	"cmp"
	"slices"
	"strings"

	"geak/compile"
	"geak/lang/diag"
	"geak/lang/syntax"
	"geak/runtime/backbone"
	"geak/runtime/graph"
	"geak/runtime/graph/snapshot"
	"geak/runtime/operator"
)

// AnyRole is the slot of an operator on permutations, whatever its role.
const AnyRole = "operator"

// SlotNamed is the slot of a heuristic or mutator, of a standard role or of AnyRole; else nil.
func SlotNamed(name string) *compile.Slot {
	if slot := backbone.SlotNamed(name); slot != nil {
		return slot
	}
	if name == AnyRole {
		return operator.Slot()
	}
	for _, schema := range snapshot.StandardSchemas() {
		if slices.Contains(schema.RoleNames(), name) {
			return graph.Slot(schema)
		}
	}
	return nil
}

// SlotNames lists all that SlotNamed knows.
func SlotNames() (names []string) {
	for _, slot := range backbone.Slots() {
		names = append(names, slot.Name)
	}
	names = append(names, AnyRole)
	for _, schema := range snapshot.StandardSchemas() {
		names = append(names, schema.RoleNames()...)
	}
	return names
}

// UnknownSlotAdvice says what to write in place of a name that is no slot.
func UnknownSlotAdvice(name string) string {
	return cmp.Or(diag.DidYouMean(name, SlotNames()), "'geak doc' lists them; for a role of your own schema, use --as "+AnyRole)
}

// evidentSlot is the slot that a function without one shows by its signature: only operators take ctx.
func evidentSlot(def *syntax.Stmt) string {
	if len(def.Params) >= 2 && def.Params[1].Name == "ctx" {
		return AnyRole
	}
	return ""
}

// slotAdvice suggests the slots that take as many parameters as a function without a decorator.
func slotAdvice(def *syntax.Stmt) string {
	var fitting []*compile.Slot
	for _, slot := range append(slices.Clip(backbone.Slots()), operator.Slot()) {
		if len(slot.Params) == len(def.Params) {
			fitting = append(fitting, slot)
		}
	}
	if len(fitting) == 0 {
		return "pass --as SLOT, or write a decorator such as @heuristic(tsp.greedy); 'geak doc' lists the slots"
	}
	var flags []string
	for _, slot := range fitting {
		flags = append(flags, "--as "+slot.Name)
	}
	return "pass " + strings.Join(flags, " or ") + ", or write a decorator such as @" + fitting[0].Decorator + "(" + fitting[0].Name + ")"
}
