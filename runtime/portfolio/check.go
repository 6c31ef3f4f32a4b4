package portfolio

import (
	"errors"
	"strings"

	"geak/compile"
	"geak/lang/diag"
	"geak/runtime/backbone"
	"geak/runtime/document"
)

// Slots names the slots that a portfolio can be for.
func Slots() (names []string) {
	for _, slot := range backbone.Slots() {
		if !backbone.IsMutator(slot.Name) {
			names = append(names, slot.Name)
		}
	}
	return names
}

// Check reads a portfolio and compiles its members. Its error is a diag.List, with the faults of them all.
func Check(text string) (*Portfolio, error) {
	p, err := Parse(text)
	if err != nil {
		return nil, err
	}
	var r document.Reader
	slot := backbone.SlotNamed(p.Slot)
	if slot == nil || backbone.IsMutator(p.Slot) {
		r.Fault(p.slotPos, "unknown-slot", p.Slot+" is not a heuristic slot", "use one of: "+strings.Join(Slots(), ", "))
		return nil, r.Faults
	}
	for _, m := range p.Members {
		entry, stated := compile.Entry(m.body)
		if stated != "" && stated != p.Slot {
			r.Fault(entry.Pos, "wrong-slot", "member "+m.Name+" is for "+stated+", and the portfolio for "+p.Slot, "")
			continue
		}
		_, err := compile.Def(m.body, entry, slot, compile.Options{Unoptimised: true})
		if faults, ok := errors.AsType[diag.List](err); ok {
			r.Faults = append(r.Faults, faults...)
		} else if err != nil {
			return nil, err
		}
	}
	if len(r.Faults) > 0 {
		return nil, r.Sorted()
	}
	return p, nil
}
