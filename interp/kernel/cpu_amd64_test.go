package kernel

import "testing"

// eachCPU runs a test on the AVX2 routines, if this CPU has them, and on their twins.
func eachCPU(t *testing.T, test func(t *testing.T)) {
	if useAVX2 {
		t.Run("avx2", test)
		useAVX2 = false
		defer func() { useAVX2 = true }()
	}
	t.Run("go", test)
}
