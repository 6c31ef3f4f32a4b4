package spec

import (
	"fmt"
	"math"

	"geak/interp"
	"geak/interp/rng"
)

// onAllEngines does some work in bytecode, then changing to machine code part of the way, then in machine code,
// and in both once more with too little fuel. The work words its outcome, which must not depend on the engine.
func onAllEngines(m *interp.Machine, config interp.Config, work func(interp.Config) string) error {
	with := func(engine interp.Engine) string {
		config.Engine = engine
		return fmt.Sprintf("%s, with %d units of fuel", work(config), m.FuelUsed())
	}
	compare := func(engines ...interp.Engine) error {
		want := with(interp.Bytecode)
		config.Patience = 1 + int64(rng.Hash(want)%uint64(m.FuelUsed()+1))
		for _, engine := range engines {
			if got := with(engine); got != want {
				return fmt.Errorf("bytecode gives %s\nand %+v %s", want, config, got)
			}
		}
		return nil
	}
	config.Profile = true // which refills the tank all the time
	if err := compare(interp.Auto); err != nil {
		return err
	}
	config.Profile = false
	if err := compare(interp.MachineCode); err != nil {
		return err
	}
	config.Fuel = config.Patience
	return compare(interp.MachineCode)
}

// exactly gives the first floats and a digest of all their bits, with all NaNs alike.
func exactly(values []float64) string {
	words := make([]uint64, len(values))
	for i, x := range values {
		if math.IsNaN(x) {
			x = math.NaN()
		}
		words[i] = math.Float64bits(x)
	}
	return fmt.Sprintf("%v... (%d, digest %x)", values[:min(len(values), 8)], len(values), rng.Derive(0, "", words...))
}
