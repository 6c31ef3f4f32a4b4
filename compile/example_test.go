package compile_test

import (
	"fmt"

	"geak/compile"
	"geak/interp"
	"geak/lang/types"
)

// A host declares a slot, compiles a function for it, and runs it on a machine.
func Example() {
	slot := &compile.Slot{
		Name: "packing.priority",
		Params: []compile.Param{
			{Name: "item", Type: types.Float},
			{Name: "bins", Type: types.Array(types.Float, 1)},
		},
		Results: []*types.Type{types.Array(types.Float, 1)},
	}
	program, err := compile.Source(`
def priority(item, bins):
    return np.where(bins >= item, item - bins, -np.inf)
`, slot, compile.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	m := interp.NewMachine()
	m.Reset(program.Code, interp.Config{Fuel: 1_000_000})
	m.SetFloat(0, 3)
	m.SetFloats(1, []float64{2, 5, 4})
	result, err := m.Run()
	fmt.Println(result.Floats(), err)
	// Output: [-Inf -2 -1] <nil>
}
