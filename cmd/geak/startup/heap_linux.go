package startup

import (
	"syscall"
	"unsafe"
)

// heapStart holds the allocations that move the heap on to a huge page. They are never touched, and
// so take no memory.
var heapStart [2][]byte

// useHugePages asks that the next 4 MB of the heap come in two page faults, not in 1024. It is only
// advice: nothing depends on where the runtime really allocates next.
func useHugePages() {
	const hugePage, large = 2 << 20, 40 << 10 // a large allocation comes from the end of the heap
	heapStart[0] = make([]byte, large)
	end := uintptr(unsafe.Pointer(&heapStart[0][0])) + large
	boundary := (end + hugePage - 1) &^ (hugePage - 1)
	heapStart[1] = make([]byte, boundary-end+1)
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, boundary, 2*hugePage, syscall.MADV_HUGEPAGE)
}
