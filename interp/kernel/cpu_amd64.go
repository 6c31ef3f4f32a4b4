package kernel

import "golang.org/x/sys/cpu"

// useAVX2 follows GODEBUG=cpu.avx2=off.
var useAVX2 = cpu.X86.HasAVX2
