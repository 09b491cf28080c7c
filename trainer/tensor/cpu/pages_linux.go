package cpu

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// preferHugePages spares the products, which walk down columns, a page-table look-up for every row.
func preferHugePages(values []float32) {
	if 4*len(values) >= hugePage {
		// It is only advice: a kernel that refuses it computes the same results.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values)), unix.MADV_HUGEPAGE)
	}
}
