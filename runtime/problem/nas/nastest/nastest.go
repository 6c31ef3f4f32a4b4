// Package nastest makes up architecture tables for tests, so that they need no published file.
package nastest

import (
	"fmt"
	"strings"

	"geak/interp/rng"
)

// Cells returns a whole NAS-Bench-201 table as CSV, with the data sets "one" and "two". Accuracy is
// the sum of a worth for each operation at each edge, and a little noise.
func Cells() string {
	names := []string{"none", "skip_connect", "nor_conv_1x1", "nor_conv_3x3", "avg_pool_3x3"}
	random := rng.New(1)
	var worth [6][5]float64
	for edge := range worth {
		for op := range worth[edge] {
			worth[edge][op] = 10 * random.Float64()
		}
	}
	var csv strings.Builder
	csv.WriteString("index,cell,one_valid,one_test,two_valid,two_test\n")
	for index := range 15625 {
		var op [6]string
		sum := 20.0
		for edge, rest := 0, index; edge < len(op); edge, rest = edge+1, rest/len(names) {
			op[edge] = names[rest%len(names)]
			sum += worth[edge][rest%len(names)]
		}
		fmt.Fprintf(&csv, "%d,|%s~0|+|%s~0|%s~1|+|%s~0|%s~1|%s~2|,%.2f,%.2f,%.2f,%.2f\n", index, op[0], op[1], op[2], op[3], op[4], op[5],
			sum+random.Float64(), sum+random.Float64(), 99-sum+random.Float64(), 99-sum+random.Float64())
	}
	return csv.String()
}
