package dense

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocate returns n zeros. For a large n it asks for huge pages, which spares
// most of the page faults on first use and most misses in address translation.
func allocate(n int) []float64 {
	const large = 4 << 20 // bytes
	data := make([]float64, n)
	if size := 8 * n; size >= large {
		start := unsafe.Pointer(unsafe.SliceData(data))
		skip := int(-uintptr(start) % uintptr(os.Getpagesize()))
		// This is only advice: the memory works the same if it is refused.
		_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[skip:], unix.MADV_HUGEPAGE)
	}
	return data
}
