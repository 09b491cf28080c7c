//go:build !amd64 || noasm

package linear

// SumRows sets sum to start plus the given rows of matrix. Rows are as long as sum, which is a Width.
func SumRows(sum, start, matrix []float32, rows []int32) { sumRowsPlain(sum, start, matrix, rows) }

// ArgMax returns the first of the greatest scores in a row.
func ArgMax(scores []float32) int { return argMaxPlain(scores) }

// Prefetch is advice that only the assembly version can give.
func Prefetch([]float32, int, []int32) {}
