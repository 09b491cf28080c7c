package score_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/parsetune/parsetune/analysis/score"
)

// phase simulates two settings on 400 sentences of 8,000 words. Sentences differ in difficulty, each setting suits some
// sentences better than others, and each run has its own luck, both overall and on each sentence.
func phase(random *rand.Rand, seeds int, seedNoise, gain float64) (before, after [][]score.Tally) {
	const sentences = 400
	runs := make([][]score.Tally, 2*seeds)
	luck := make([]float64, len(runs))
	for r := range luck {
		luck[r] = seedNoise*random.NormFloat64() + gain*float64(r/seeds)
	}
	for range sentences {
		length, difficulty := 5+random.IntN(31), 75+8*random.NormFloat64()
		fit, draws := [2]float64{3 * random.NormFloat64(), 3 * random.NormFloat64()}, make([]float64, length)
		for w := range draws {
			draws[w] = 100 * random.Float64()
		}
		for r := range runs {
			tally := score.Tally{Total: int32(length)}
			for _, draw := range draws {
				if random.IntN(4) == 0 { // on most words two parsers stand or fall together
					draw = 100 * random.Float64()
				}
				if draw < difficulty+fit[r/seeds]+luck[r] {
					tally.Correct++
				}
			}
			runs[r] = append(runs[r], tally)
		}
	}
	return runs[:seeds], runs[seeds:]
}

func TestGainsAreClaimedOnlyWhenReal(t *testing.T) {
	for _, c := range []struct {
		seeds           int
		seedNoise, gain float64
		fewest, most    int // claims in 200 phases
	}{
		{1, 0.3, 0, 0, 10}, {1, 0.3, 2, 160, 200}, {3, 0.3, 0, 0, 10}, {3, 0.5, 2, 160, 200},
		{3, 1, 0, 0, 10}, // far noisier seeds than assumed
	} {
		random := rand.New(rand.NewPCG(uint64(c.seeds), 1))
		claims := 0
		for range 200 {
			before, after := phase(random, c.seeds, c.seedNoise, c.gain)
			gain := score.Compare(before, after, score.DefaultSeedNoise)
			if gain.OneSeed != (c.seeds == 1) {
				t.Fatalf("%+v with %d seeds", gain, c.seeds)
			}
			if gain.Reliable() {
				claims++
			}
		}
		if t.Logf("%+v: %d claims", c, claims); claims < c.fewest || claims > c.most {
			t.Fail()
		}
	}
}

func TestComparingOutputs(t *testing.T) {
	before, after := phase(rand.New(rand.NewPCG(1, 1)), 1, 0, -4)
	gain := score.CompareOutputs(before[0], after[0])
	if want := score.Percent(after[0]) - score.Percent(before[0]); math.Abs(gain.Points-want) > 1e-9 || gain.Reliable() || !gain.Significant() || gain.P > 0.01 {
		t.Errorf("a loss of %.2f gives %+v", want, gain)
	}
	if same := score.CompareOutputs(before[0], before[0]); same != (score.Gain{P: 1}) {
		t.Errorf("no difference gives %+v", same)
	}
	if lone := score.CompareOutputs([]score.Tally{{0, 5}, {5, 5}}, []score.Tally{{5, 5}, {5, 5}}); lone.Significant() {
		t.Errorf("one sentence gives %+v", lone)
	}
}
