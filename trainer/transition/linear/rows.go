package linear

// Never is a starting score that no weights can make up for.
const Never = -1e30

// Width is the length of a row of scores: the classes, padded to whole cache lines.
func Width(classes int) int { return (classes + 15) &^ 15 }

// Start returns a row that holds score for each class, and Never in the padding.
func Start(classes int, score float32) []float32 {
	row := make([]float32, Width(classes))
	for class := range row {
		if row[class] = score; class >= classes {
			row[class] = Never
		}
	}
	return row
}

func sumRowsPlain(sum, start, matrix []float32, rows []int32) {
	copy(sum, start)
	for _, row := range rows {
		for class, weight := range matrix[int(row)*len(sum):][:len(sum)] {
			sum[class] += weight
		}
	}
}

func argMaxPlain(scores []float32) (best int) {
	top := scores[0]
	for class, score := range scores {
		if score > top {
			best, top = class, score
		}
	}
	return best
}
