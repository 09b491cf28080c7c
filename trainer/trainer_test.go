package trainer_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
	"github.com/parsetune/parsetune/trainer/tensor/cpu"
)

const small = "layers=1 hidden=32 word_dim=16 char_dim=12 char_hidden=16 arc_dim=32 label_dim=16 batch_words=200 " +
	"learning_rate=0.02 dropout=0.1 recurrent_dropout=0.1"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func smallJob(steps int, sets string) trainer.Job {
	job := trainer.Job{Settings: settings.Default(), Train: sample.Train(), Steps: steps, Seed: 1, Scoring: score.Standard(false)}
	for set := range strings.FieldsSeq(small + " " + sets) {
		key, value, _ := strings.Cut(set, "=")
		must(0, job.Settings.Set(key, value))
	}
	return job
}

func device(tb testing.TB, threads int) tensor.Device {
	d := must(cpu.Open(cpu.Options{Threads: threads}))
	tb.Cleanup(func() { _ = d.Close() })
	return d
}

func train(tb testing.TB, job trainer.Job) *trainer.Model {
	return must(trainer.Train(tb.Context(), device(tb, 1), job))
}

func predict(tb testing.TB, m *trainer.Model, sentences []conllu.Sentence) []conllu.Sentence {
	return must(must(trainer.NewParser(m, device(tb, 1))).Predict(sentences))
}

func las(tb testing.TB, m *trainer.Model) float64 {
	return score.Percent(score.Tallies(sample.Dev(), predict(tb, m, sample.Dev()), score.Standard(false)))
}

func TestEveryDesignLearnsAndSurvivesItsFile(t *testing.T) {
	for _, sets := range []string{
		"", "tagging=pipeline char_model=attention word_join=sum label_scorer=biaffine schedule=paper",
		"tagging=none decoder=eisner", "tags=given char_model=none",
	} {
		t.Run(sets, func(t *testing.T) {
			model := train(t, smallJob(150, sets))
			if got := las(t, model); got < 50 {
				t.Errorf("LAS is %.1f", got)
			}
			loaded := must(trainer.Decode(model.Encode(), "model"))
			if !reflect.DeepEqual(predict(t, loaded, sample.Dev()), predict(t, model, sample.Dev())) {
				t.Error("the loaded model parses differently")
			}
		})
	}
}

func TestScoresNeverUseTheInputsAnnotation(t *testing.T) {
	model, bare := train(t, smallJob(30, "tagging=pipeline")), conllu.Clone(sample.Dev())
	for s := range bare {
		for i, w := range bare[s].Words {
			bare[s].Words[i] = conllu.Word{Form: w.Form, Misc: w.Misc}
		}
	}
	if !reflect.DeepEqual(predict(t, model, bare), predict(t, model, sample.Dev())) {
		t.Error("annotation in the input changed the prediction")
	}
}

func TestSameSeedGivesSameModel(t *testing.T) {
	encoded := func(seed uint64) []byte {
		job := smallJob(20, "")
		job.Seed = seed
		model := must(trainer.Train(t.Context(), device(t, 3), job))
		model.Info.Seed = 0
		return model.Encode()
	}
	if first := encoded(1); !bytes.Equal(first, encoded(1)) || bytes.Equal(first, encoded(2)) {
		t.Error("the model does not follow from the seed")
	}
}

func TestResumingGivesTheSameModel(t *testing.T) {
	job := smallJob(24, "tagging=pipeline")
	var states [][]byte
	job.CheckpointEvery, job.Checkpoint = 1, func(state []byte) error {
		states = append(states, state)
		return nil
	}
	whole := train(t, job).Encode()
	job.Checkpoint = nil
	for _, step := range []int{5, 20} { // in the tagger's training, and in the parser's
		if job.Resume = states[step]; !bytes.Equal(train(t, job).Encode(), whole) {
			t.Errorf("resuming from checkpoint %d gives another model", step)
		}
	}
}

func TestChecksAndStopping(t *testing.T) {
	job := smallJob(30, "")
	var checks []trainer.Progress
	job.Dev, job.Checks, job.Observe = sample.Dev(), 3, func(p trainer.Progress) error {
		if p.Check > 0 {
			checks = append(checks, p)
		}
		return nil
	}
	final := las(t, train(t, job))
	if len(checks) != 3 || checks[0].Step != 10 || checks[2].Step != 30 || checks[2].Score != final {
		t.Errorf("the checks are %+v, and the model scores %g", checks, final)
	}
	job.Observe = func(trainer.Progress) error { return context.Canceled }
	if _, err := trainer.Train(t.Context(), device(t, 1), job); !errors.Is(err, context.Canceled) {
		t.Errorf("the observer's error became %v", err)
	}
}

func TestEnsembleOfDifferentDataBeatsItsMembers(t *testing.T) {
	var members []*trainer.Model
	best := 0.0
	for i, sets := range []string{"", "tagging=pipeline", "label_scorer=biaffine"} {
		job := smallJob(150, sets)
		job.Seed, job.Train = uint64(i), job.Train[i*len(job.Train)/6:][:len(job.Train)/2]
		members = append(members, train(t, job))
		best = max(best, las(t, members[i]))
	}
	ensemble := must(trainer.Decode(must(trainer.Ensemble(members...)).Encode(), "ensemble"))
	if got := las(t, ensemble); got <= best {
		t.Errorf("the ensemble scores %.2f, and its best member %.2f", got, best)
	}
	if got, want := las(t, ensemble.Single()), las(t, members[0]); got != want {
		t.Errorf("its first member alone scores %.2f, want %.2f", got, want)
	}
}

func TestRelatedTreebanksAloneGiveADelexicalisedParser(t *testing.T) {
	job := smallJob(100, "")
	job.Train, job.Related = nil, [][]conllu.Sentence{job.Train}
	model, disguised := train(t, job), conllu.Clone(sample.Dev())
	for s := range disguised {
		for i := range disguised[s].Words {
			disguised[s].Words[i].Form = "x"
		}
	}
	got := score.Percent(score.Tallies(sample.Dev(), predict(t, model, disguised), job.Scoring))
	if want := las(t, model); !model.NeedsTags() || got != want || got < 50 {
		t.Errorf("LAS is %.1f without the words and %.1f with them; needs tags: %t", got, want, model.NeedsTags())
	}
}

func TestEveryParseIsATreeFromAnyGoroutine(t *testing.T) {
	parser := must(trainer.NewParser(train(t, smallJob(3, "")), device(t, 2)))
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random, sentences := rand.New(rand.NewPCG(seed, 0)), make([]conllu.Sentence, 20)
			for s := range sentences {
				for range 1 + random.IntN(1+s*s) {
					form := strings.Repeat(string(rune('a'+random.IntN(3000))), 1+random.IntN(50))
					sentences[s].Words = append(sentences[s].Words, conllu.Word{Form: form})
				}
			}
			var text bytes.Buffer
			if err := errors.Join(parser.Parse(sentences, trainer.ParseOptions{}), conllu.WriteAll(&text, sentences)); err != nil {
				t.Error(err)
			}
			// The reader refuses cycles, and heads outside the sentence.
			for _, s := range must(conllu.Read(&text, "parsed", conllu.Options{})).Sentences {
				if !s.HasTree() || s.Roots() != 1 {
					t.Errorf("a sentence of %d words has %d roots", len(s.Words), s.Roots())
				}
			}
		})
	}
	group.Wait()
}

// testdata/version1.model must open, and parse as it did, in every release.
func TestFirstFormatStillOpens(t *testing.T) {
	input := must(conllu.ReadFile("testdata/version1.conllu", conllu.Options{})).Sentences
	d := must(cpu.Open(cpu.Options{Threads: 1, Precision: "fp32"}))
	defer d.Close()
	var got bytes.Buffer
	must(0, conllu.WriteAll(&got, must(must(trainer.NewParser(must(trainer.Load("testdata/version1.model")), d)).Predict(input))))
	if want := must(os.ReadFile("testdata/version1.conllu")); !bytes.Equal(got.Bytes(), want) {
		t.Errorf("it now parses as\n%s", &got)
	}
}

// FuzzModel changes the content of sections under a right checksum, which no accident does.
func FuzzModel(f *testing.F) {
	job := smallJob(1, "hidden=4 word_dim=4 char_dim=4 char_hidden=4 arc_dim=4 label_dim=4")
	job.Train = job.Train[:2]
	sections := must(modelfile.Read(train(f, job).Encode(), "seed"))
	f.Add(sections[0].Data, sections[1].Data)
	f.Add(sections[0].Data, sections[1].Data[:500])
	f.Fuzz(func(t *testing.T, info, network []byte) {
		var file bytes.Buffer
		must(0, modelfile.Write(&file, []modelfile.Section{{Name: sections[0].Name, Data: info}, {Name: sections[1].Name, Data: network}}))
		if model, err := trainer.Decode(file.Bytes(), "fuzzed"); err == nil {
			predict(t, model, job.Train)
		} else if !fault.Is(err) {
			t.Errorf("the error does not blame the file: %v", err)
		}
	})
}

// BenchmarkStep shows what a training step allocates.
func BenchmarkStep(b *testing.B) {
	job := trainer.Job{Settings: settings.Default(), Train: sample.Train(), Steps: b.N + 20}
	job.Observe = func(p trainer.Progress) error {
		switch p.Step {
		case 20:
			b.ResetTimer()
		case job.Steps:
			b.StopTimer()
		}
		return nil
	}
	b.ReportAllocs()
	train(b, job)
}
