package startup

import (
	"syscall"
	"unsafe"
)

// skipped holds the allocations that move the heap on to its next chunk. They are never touched, and so
// take no memory.
var skipped = make([][]byte, 0, 16)

func skip(bytes uintptr) (end uintptr) {
	block := make([]byte, bytes)
	skipped = append(skipped, block)
	return uintptr(unsafe.Pointer(&block[0])) + bytes
}

// useHugePages asks that the next 4 MB of the heap come in two page faults, not in 1024. It is only
// advice: nothing depends on where the runtime really allocates next.
func useHugePages() {
	const (
		chunk = 4 << 20   // Go maps so much at a time, which wipes out any advice given before
		large = 128 << 10 // so large a block comes from the end of the heap
		small = 40 << 10  // and so small a one from the pages that this processor has set aside
	)
	end := skip(large)
	boundary := (end + chunk - 1) &^ (chunk - 1)
	skip(max(boundary-end+1, large))
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, boundary, chunk, syscall.MADV_HUGEPAGE)
	for len(skipped) < cap(skipped) && skip(small) < boundary {
	}
}
