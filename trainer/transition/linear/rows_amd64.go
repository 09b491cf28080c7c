//go:build !noasm

package linear

import "golang.org/x/sys/cpu"

// SumRows sets sum to start plus the given rows of matrix. Rows are as long as sum, which is a Width.
func SumRows(sum, start, matrix []float32, rows []int32) {
	if cpu.X86.HasAVX2 {
		sumRowsAVX2(sum, start, matrix, rows)
	} else {
		sumRowsPlain(sum, start, matrix, rows)
	}
}

// ArgMax returns the first of the greatest scores in a row.
func ArgMax(scores []float32) int {
	if cpu.X86.HasAVX2 {
		return argMaxAVX2(scores)
	}
	return argMaxPlain(scores)
}

//go:noescape
func sumRowsAVX2(sum, start, matrix []float32, rows []int32)

//go:noescape
func argMaxAVX2(scores []float32) int

// Prefetch starts loading rows of a matrix, for a SumRows soon after. Training waits mostly on memory.
//
//go:noescape
func Prefetch(matrix []float32, width int, rows []int32)
