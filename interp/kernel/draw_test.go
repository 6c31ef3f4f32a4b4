package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestDrawsFollowTheWeights(t *testing.T) {
	const batch, rounds, limit = 5, 20_000, 2
	for _, width := range []int{16, 48, 64, 208} {
		var first []Draw
		eachCPU(t, func(t *testing.T) {
			s := newSampler()
			exact, weights, needs := distances(s, 2*width), make([]float32, 2*width), make([]int32, width)
			Narrow(weights, exact, DrawCeiling)
			for i := range needs {
				needs[i] = int32(s.IntN(5))
			}
			needs, scratch, draws := slices.Repeat(needs, batch), make([]float32, batch*width), make([]Draw, batch*rounds)
			for i := range draws {
				draws[i] = Draw{Random: s.Uint64(), Row: 1, Limit: limit}
			}
			for some := range slices.Chunk(draws, batch) {
				DrawEach(some, width, weights, needs, scratch)
			}
			if first == nil {
				first = draws
			}
			expect(t, "the twins agree", slices.Equal(first, draws), true)

			counts, allowed := make([]float64, width), Floats(exact[width:])
			for _, d := range draws {
				counts[d.Pick]++
			}
			for i := range allowed {
				allowed[i] = pick(needs[i] <= limit, allowed[i], 0)
			}
			for i, count := range counts {
				if want := allowed[i] / SumF(FromFloats(allowed)) * batch * rounds; math.Abs(count-want) > 4.5*math.Sqrt(want) {
					t.Errorf("column %d of %d came %v times, not about %v", i, width, count, want)
				}
			}
		})
	}
}

func TestDrawAmongNothingIsUndecided(t *testing.T) {
	eachCPU(t, func(t *testing.T) {
		weights, draws := make([]float32, 16), []Draw{{Random: 1}}
		Narrow(weights[:5], FromFloats([]float64{1e-40, 1e-20, 0, 0, 1e-40}), 1)
		expect(t, "dust", weights[0]+weights[4], 0)
		DrawEach(draws, 16, weights, make([]int32, 16), make([]float32, 16))
		expect(t, "pick", draws[0].Pick, -1)
	})
}
