package decode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var decoders = map[string]func(*Decoder, []float32, int, int, bool, []int32){"mst": (*Decoder).MST, "eisner": (*Decoder).Eisner}

func valid(heads []int32, singleRoot, projective bool) bool {
	roots := 0
	for d := 1; d < len(heads); d++ {
		word := int32(d)
		for steps := 0; word != 0; steps++ {
			if word = heads[word]; steps > len(heads) {
				return false
			}
		}
		if heads[d] == 0 {
			roots++
		}
		for e := 1; projective && e < len(heads); e++ {
			a, b := min(d, int(heads[d])), max(d, int(heads[d]))
			if x, y := min(e, int(heads[e])), max(e, int(heads[e])); a < x && x < b && b < y {
				return false
			}
		}
	}
	return heads[0] == -1 && (roots <= 1 || !singleRoot)
}

func total(scores []float32, stride int, heads []int32) (sum float32) {
	for d := 1; d < len(heads); d++ {
		sum += scores[d*stride+int(heads[d])]
	}
	return sum
}

func eachAssignment(heads []int32, d int, visit func()) {
	if d == len(heads) {
		visit()
		return
	}
	for h := range heads {
		heads[d] = int32(h)
		eachAssignment(heads, d+1, visit)
	}
}

// Whole numbers make sums exact, and ties common.
func randomScores(rng *rand.Rand, size int) []float32 {
	scores := make([]float32, size)
	for i := range scores {
		scores[i] = float32(rng.IntN(41) - 20)
	}
	return scores
}

func TestMatchesBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var dec Decoder
	for name, decode := range decoders {
		for round := range 700 {
			n, singleRoot := 1+round%7, round%2 == 0
			stride := n + rng.IntN(3)
			scores := randomScores(rng, n*stride)
			before, heads := slices.Clone(scores), make([]int32, n)
			decode(&dec, scores, stride, n, singleRoot, heads)
			if !valid(heads, singleRoot, name == "eisner") || !slices.Equal(scores, before) {
				t.Fatalf("%s: invalid tree %v, or changed scores", name, heads)
			}
			got, other := total(scores, stride, heads), slices.Clone(heads)
			eachAssignment(other, 1, func() {
				if total(scores, stride, other) > got && valid(other, singleRoot, name == "eisner") {
					t.Fatalf("%s: %v beats %v under %v", name, other, heads, scores)
				}
			})
		}
	}
}

func TestAnyScoresGiveATree(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	odd := []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), math.MaxFloat32, 0}
	var dec Decoder
	for name, decode := range decoders {
		for round := range 600 {
			n := 2 + rng.IntN(30)
			scores, heads := randomScores(rng, n*n), make([]int32, n)
			for i := range scores {
				if round%3 == 0 {
					scores[i] = odd[round%len(odd)]
				} else if rng.IntN(2) == 0 {
					scores[i] = odd[rng.IntN(len(odd))]
				}
			}
			if decode(&dec, scores, n, n, round%2 == 0, heads); !valid(heads, round%2 == 0, name == "eisner") {
				t.Fatalf("%s: %v is no tree", name, heads)
			}
		}
	}
}

func TestLongSentencesAllocateNothingWhenWarm(t *testing.T) {
	for name, decode := range decoders {
		for _, n := range []int{60, 2001} {
			var dec Decoder
			scores, heads := randomScores(rand.New(rand.NewPCG(5, 6)), n*n), make([]int32, n)
			allocations := testing.AllocsPerRun(1, func() { decode(&dec, scores, n, n, true, heads) })
			if allocations > 0 || !valid(heads, true, false) {
				t.Errorf("%s, %d words: %v allocations, or no tree", name, n, allocations)
			}
		}
	}
}

func BenchmarkLongest(b *testing.B) {
	for name, n := range map[string]int{"mst": 2001, "eisner": MaxProjective + 1} {
		b.Run(name, func(b *testing.B) {
			var dec Decoder
			scores, heads := randomScores(rand.New(rand.NewPCG(5, 6)), n*n), make([]int32, n)
			for b.Loop() {
				decoders[name](&dec, scores, n, n, true, heads)
			}
		})
	}
}
