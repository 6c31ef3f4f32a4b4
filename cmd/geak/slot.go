package main

import (
	"geak/runtime/program/runnable"
)

// slotFlag is embedded in each command that takes programs.
type slotFlag struct {
	As string `placeholder:"SLOT" help:"The slot or role of a function that has no decorator, such as tsp.greedy."`
}

func (f *slotFlag) checkSlot() error {
	if f.As != "" && runnable.SlotNamed(f.As) == nil {
		return usagef("--as: there is no slot or role %s; %s", f.As, runnable.UnknownSlotAdvice(f.As))
	}
	return nil
}
