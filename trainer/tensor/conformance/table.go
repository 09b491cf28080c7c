package conformance

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
)

type testCase struct {
	name       string
	hasProduct bool
	run        func(*rig)
}

// variant is a way of leaving out or sharing an operation's operands.
type variant string

const (
	whole        variant = "all operands"
	bare         variant = "no optional operands"
	firstFrozen  variant = "no gradient for the first input"
	othersFrozen variant = "a gradient for the first input only"
	shared       variant = "one tensor as two inputs"
)

// apply drops the gradients that the variant does not want.
func (v variant) apply(first *tensor.Tensor, others ...*tensor.Tensor) {
	if v == firstFrozen {
		first.Grad = tensor.Matrix{}
	}
	if v == othersFrozen {
		for _, t := range others {
			t.Grad = tensor.Matrix{}
		}
	}
}

func table(form Form) []testCase {
	cases := []testCase{
		linear(13, 37, 50, whole), linear(16, 32, 16, bare),
		gather(11, 5, 37, whole), add(5, 37, whole), multiply(5, 37, whole), relu(5, 37, 0.1, whole),
		noise(5, 37, 0.33), mask(11, 3, 37, whole), zero(3, 37),
		lstm([]int{3, 2, 1}, 7, 18, 2, whole), pool([]int{4, 2, 1}, 37, 1, whole), arcs([]int{5, 3, 1}, 18, whole),
		bilinear(7, 9, 18, 3, whole), softmaxLoss(9, 37, 3, whole), adam(1031, 5), blend(1031),
	}
	if form == Short {
		return cases
	}
	return slices.Concat(cases, variants(), productShapes(), elementShapes(), sequenceShapes(), []testCase{
		adam(1, 0), adam(17, 1000), adam(70001, 5), adam(70001, 0), blend(1), blend(70001),
		changingWeights(), freshMemory(),
	})
}

func variants() (cases []testCase) {
	lengths := []int{4, 3, 3, 1}
	for _, v := range []variant{bare, firstFrozen, othersFrozen} {
		cases = append(cases, linear(9, 19, 21, v), add(3, 19, v), lstm(lengths, 5, 7, 2, v), arcs(lengths, 9, v))
	}
	for _, v := range []variant{firstFrozen, othersFrozen, shared} {
		cases = append(cases, multiply(3, 19, v), pool(lengths, 19, 1, v), bilinear(5, 7, 7, 3, v))
	}
	return append(cases, add(3, 19, shared), arcs(lengths, 9, shared), linear(19, 19, 19, shared),
		gather(5, 3, 19, firstFrozen), relu(3, 19, 0.1, firstFrozen), mask(5, 3, 19, firstFrozen), softmaxLoss(5, 7, 3, firstFrozen))
}

// productShapes straddle register tiles of 8, 16 and 48, and cache blocks of 256 and 512, in each dimension.
func productShapes() (cases []testCase) {
	for _, s := range [][3]int{
		{1, 1, 1}, {1, 7, 1}, {7, 1, 1}, {1, 1, 7}, {2, 3, 5}, {1, 300, 65}, {67, 1, 33}, {33, 67, 1},
		{7, 15, 47}, {8, 16, 48}, {9, 17, 49}, {47, 49, 15}, {48, 48, 16}, {49, 47, 17}, {31, 33, 95}, {64, 64, 96},
		{5, 255, 9}, {9, 256, 33}, {17, 257, 50}, {3, 511, 17}, {8, 512, 8}, {11, 513, 97}, {6, 1031, 20},
		{257, 19, 23}, {513, 33, 50}, {1031, 5, 7}, {13, 21, 257}, {10, 50, 513}, {3, 7, 1031}, {263, 269, 271},
	} {
		cases = append(cases, linear(s[0], s[1], s[2], whole))
	}
	for _, s := range [][4]int{{1, 1, 1, 1}, {3, 1, 5, 2}, {3, 5, 1, 7}, {17, 16, 16, 1}, {49, 33, 47, 11}, {263, 17, 9, 37}, {9, 101, 101, 6}} {
		cases = append(cases, bilinear(s[0], s[1], s[2], s[3], whole))
	}
	return cases
}

func elementShapes() (cases []testCase) {
	for _, s := range [][2]int{{1, 1}, {1, 8}, {7, 1}, {3, 15}, {2, 16}, {5, 17}, {4, 64}, {3, 257}, {523, 67}} {
		rows, cols := s[0], s[1]
		cases = append(cases, gather(rows, 1, cols, whole), gather(rows, 29, cols, whole), add(rows, cols, whole),
			multiply(rows, cols, whole), relu(rows, cols, 0, whole), relu(rows, cols, 0.1, whole), zero(rows, cols),
			noise(rows, cols, 0), noise(rows, cols, 0.5), mask(rows, 4, cols, whole),
			softmaxLoss(rows, cols, 3, whole), softmaxLoss(rows, cols, 200, whole))
	}
	return cases
}

func sequenceShapes() []testCase {
	many := slices.Concat(slices.Repeat([]int{4}, 17), slices.Repeat([]int{3}, 32), slices.Repeat([]int{2}, 9), slices.Repeat([]int{1}, 209))
	return []testCase{
		lstm([]int{1}, 1, 1, 1, whole), lstm([]int{1, 1, 1}, 3, 5, 2, whole), lstm([]int{5}, 4, 1, 2, whole),
		lstm([]int{3, 3}, 16, 16, 2, bare), lstm([]int{6, 4, 4, 1}, 17, 15, 1, whole), lstm([]int{4, 2}, 9, 8, 1, bare),
		lstm([]int{19, 7, 2}, 5, 12, 2, whole), lstm(many, 11, 17, 2, whole), lstm([]int{3, 3, 2}, 257, 49, 2, whole),
		lstm([]int{3, 2}, 8, 131, 2, whole), lstm([]int{2, 2}, 3, 257, 1, whole),
		pool([]int{1}, 1, 1, whole), pool([]int{1, 1}, 16, 1, whole), pool([]int{67, 33, 8}, 17, 1, whole),
		pool(many, 5, 1, whole), pool([]int{9, 5}, 257, 200, whole),
		arcs([]int{1}, 1, whole), arcs([]int{1, 1}, 5, whole), arcs([]int{16, 16}, 16, whole), arcs([]int{49, 17, 8, 2}, 33, whole),
		arcs(many, 7, whole), arcs([]int{7, 6}, 257, whole), arcs([]int{263, 3}, 3, bare),
	}
}
