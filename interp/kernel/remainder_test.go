package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRemainderIsExactAtAnyScale(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		x, y := math.Float64frombits(random.Uint64()), math.Float64frombits(random.Uint64()>>random.IntN(16))
		if got, want := remainder(x, y), math.Mod(x, y); got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
			t.Fatalf("fmod(%v, %v) = %v, want %v", x, y, got, want)
		}
	}
}
