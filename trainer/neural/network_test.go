package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/cpu"
	"github.com/parsetune/parsetune/trainer/tensor/reference"
	"github.com/parsetune/parsetune/trainer/vectors"
)

// Between them these use every part of the network.
var designs = []struct{ name, sets string }{
	{"joint", ""},
	{"paper", "tags=given tagging=pipeline char_model=attention word_join=sum label_scorer=biaffine residual=false distance=false"},
	{"given", "tags=given char_model=none"},
	{"tagger", "tagging=pipeline"},
}

const tiny = "hidden=5 word_dim=6 char_dim=4 char_hidden=5 arc_dim=7 label_dim=4 batch_words=25 learning_rate=0.03 " +
	"dropout=0.2 word_dropout=0.2 vector_dropout=0.2 clip=1"

func tinyLearner(t *testing.T, d tensor.Device, sets string) *Learner {
	t.Helper()
	var short []conllu.Sentence
	for _, s := range sample.Train() {
		if len(s.Words) < 9 && len(short) < 12 {
			short = append(short, s)
		}
	}
	table := &vectors.Table{Words: []string{short[0].Words[1].Form, "."}, Dim: 2, Values: []float32{1, -2, 0.5, 3}}
	c := Course{Settings: settings.Default(), Train: short[:8], Related: [][]conllu.Sentence{short[8:]}, Vectors: NewVectors(table), Seed: 3}
	for set := range strings.FieldsSeq(tiny + " " + sets) {
		key, value, _ := strings.Cut(set, "=")
		if err := c.Settings.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	if tagger := c.NewTagger(d); tagger != nil {
		return tagger
	}
	l, err := c.NewParser(d, nil)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func openCPU(t *testing.T, o cpu.Options) tensor.Device {
	t.Helper()
	d, err := cpu.Open(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func lossOf(t *testing.T, l *Learner) float64 {
	t.Helper()
	loss, err := l.Loss()
	if err != nil {
		t.Fatal(err)
	}
	return loss
}

func TestTenStepsMatchReference(t *testing.T) {
	losses := func(t *testing.T, d tensor.Device, sets string) (all []float64) {
		l := tinyLearner(t, d, sets)
		for range 10 {
			l.Step(1)
			all = append(all, lossOf(t, l))
		}
		return all
	}
	for _, design := range designs {
		t.Run(design.name, func(t *testing.T) {
			want := losses(t, reference.Open(), design.sets)
			if want[9] > 0.97*want[0] {
				t.Fatalf("ten steps learnt nothing: %v", want)
			}
			agree := func(o cpu.Options, tolerance float64) {
				for step, got := range losses(t, openCPU(t, o), design.sets) {
					if !(math.Abs(got-want[step]) <= tolerance*want[step]) {
						t.Errorf("%+v: the loss of step %d is %g, want %g", o, step+1, got, want[step])
					}
				}
			}
			for _, kernels := range cpu.KernelSets() {
				agree(cpu.Options{Kernels: kernels, Precision: "fp32", Threads: 3}, 1e-4)
			}
			agree(cpu.Options{Threads: 1}, 1e-2)
		})
	}
}

// Each weight matrix is moved along a random direction of its own, so that a fault in a small one cannot hide.
func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for _, design := range designs {
		t.Run(design.name, func(t *testing.T) {
			d, random := openCPU(t, cpu.Options{Precision: "fp32", Threads: 1}), rand.New(rand.NewPCG(1, 2))
			l := tinyLearner(t, d, design.sets)
			values := make([]float32, l.graph.size)
			for i := range values {
				values[i] = float32(0.5 * random.NormFloat64())
			}
			lossAt := func(direction []float32, m *weight, distance float32) float64 {
				moved := append([]float32(nil), values...)
				for i, x := range direction {
					moved[m.offset+i] += distance * x
				}
				d.Write(l.weights.Matrix, moved)
				l.gradient([]int32{0, 1, 2, 3, 9})
				return lossOf(t, l)
			}
			lossAt(nil, nil, 0)
			gradient := download(d, l.weights.Grad)
			for number, m := range l.graph.matrices {
				own := gradient[m.offset:][:m.rows*m.cols]
				direction, want := make([]float32, len(own)), 0.0
				for i, g := range own {
					// Uphill, so that the terms do not cancel; a weight with no gradient moves too.
					direction[i] = float32(math.Copysign(random.Float64(), float64(g)))
					want += float64(direction[i] * g)
				}
				// A step that crosses a ReLU's corner measures neither slope, and a shorter one then does.
				var slopes []float64
				for _, step := range []float32{1e-3, 2e-4} {
					slopes = append(slopes, (lossAt(direction, m, step)-lossAt(direction, m, -step))/float64(2*step))
				}
				if want == 0 || !slices.ContainsFunc(slopes, func(got float64) bool { return math.Abs(got-want) <= 0.01*want+1e-3 }) {
					t.Errorf("matrix %d (%dx%d): the loss rises by %g, and its gradient says %g", number, m.rows, m.cols, slopes, want)
				}
			}
		})
	}
}
