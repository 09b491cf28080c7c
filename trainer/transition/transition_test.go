package transition

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

func sampleJob() Job {
	return Job{Settings: settings.Default().Transition, Sentences: sample.Train()[:200]}
}

func train(t testing.TB, job Job) *Model {
	t.Helper()
	m, err := Train(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func parse(m *Model, gold []conllu.Sentence) []conllu.Sentence {
	parsed, parser := conllu.Clone(gold), m.NewParser()
	for _, sentence := range parsed {
		for i, word := range sentence.Words {
			if sentence.Words[i].Head, sentence.Words[i].Deprel = conllu.NoHead, ""; m.tagger != nil {
				sentence.Words[i] = conllu.Word{Form: word.Form}
			}
		}
		parser.Parse(sentence.Words)
	}
	return parsed
}

func las(m *Model, gold []conllu.Sentence) float64 {
	return score.Percent(score.Tallies(gold, parse(m, gold), score.Standard(true)))
}

func decode(data []byte) (*Model, error) {
	d := modelfile.NewDecoder(data, "m")
	m := Decode(d)
	return m, d.Err()
}

// requireTrees relies on the reader, which refuses cycles.
func requireTrees(t *testing.T, parsed []conllu.Sentence) {
	t.Helper()
	var text bytes.Buffer
	err := conllu.WriteAll(&text, parsed)
	if _, unread := conllu.Read(&text, "parsed", conllu.Options{}); errors.Join(err, unread) != nil {
		t.Fatal(err, unread)
	}
	for _, sentence := range parsed {
		if sentence.Roots() != 1 || slices.ContainsFunc(sentence.Words, func(w conllu.Word) bool { return (w.Head == 0) != (w.Deprel == "root") }) {
			t.Fatalf("not one root, labelled so: %v", sentence.Words)
		}
	}
}

func TestEveryAlgorithmLearnsAndSurvivesStorage(t *testing.T) {
	dev := sample.Dev()
	long := conllu.Sentence{}
	for _, sentence := range dev[:40] {
		long.Words = append(long.Words, sentence.Words...)
	}
	awkward := []conllu.Sentence{long, {Words: long.Words[:1]}}
	for i, algorithm := range system.Algorithms() {
		for variant := range 2 {
			job := sampleJob()
			s := &job.Settings
			if s.Algorithm, s.Tolerance = algorithm, 0.5; variant == 1 {
				s.Marking, s.AllowRoot, s.AllowReduce, s.AllowShift, s.EnforceTree = lift.Markings()[1+i%4], false, true, true, true
			}
			m := train(t, job)
			stored, err := decode(m.Encode())
			if got := las(m, dev); got < 60 || err != nil || !reflect.DeepEqual(parse(m, dev), parse(stored, dev)) {
				t.Errorf("%+v: LAS %.1f, or a stored copy differs (%v)", s, got, err)
			}
			requireTrees(t, parse(m, slices.Concat(dev, awkward)))
		}
	}
}

func TestTheCacheChangesNoResult(t *testing.T) {
	cold := sampleJob()
	warm := cold
	warm.Settings.Features, warm.Settings.Cost, warm.WarmFrom = feature.NameRich, 0.02, &cold.Settings
	want := [][]byte{train(t, cold).Encode(), train(t, warm).Encode()}
	for _, limit := range []int{300_000, 1 << 30} {
		cache := NewCache(limit)
		var group sync.WaitGroup
		for i, job := range []Job{cold, warm, cold, warm} {
			job.Cache = cache
			group.Go(func() {
				if m, err := Train(t.Context(), job); err != nil || !bytes.Equal(m.Encode(), want[i%2]) {
					t.Errorf("job %d differs under a cache of %d bytes (%v)", i, limit, err)
				}
			})
		}
		if group.Wait(); cache.used > limit {
			t.Errorf("a cache of %d bytes holds %d", limit, cache.used)
		}
	}
}

func TestPredictsItsOwnTags(t *testing.T) {
	job, dev := sampleJob(), sample.Dev()
	job.PredictTags, job.Settings.Features = true, feature.NameRich
	m, err := decode(train(t, job).Encode())
	if err != nil || !reflect.DeepEqual(job.Sentences, sampleJob().Sentences) {
		t.Fatal("training changed its input, or: ", err)
	}
	var tags, lemmas float64
	for s, sentence := range parse(m, dev) {
		for i, word := range sentence.Words {
			if word.UPOS == dev[s].Words[i].UPOS {
				tags++
			}
			if word.Lemma == dev[s].Words[i].Lemma {
				lemmas++
			}
		}
	}
	if words := float64(conllu.CountWords(dev)); tags < 0.9*words || lemmas < 0.8*words || las(m, dev) < 65 {
		t.Errorf("%.0f tags and %.0f lemmas of %.0f are right, and LAS is %.1f", tags, lemmas, words, las(m, dev))
	}
}

func TestTinyUnfinishedAndLateJobsStillGiveTrees(t *testing.T) {
	bare := conllu.Word{Form: "yes", Lemma: "_", UPOS: "_", XPOS: "_", Feats: "_", Deprel: "root"}
	headless := conllu.Sentence{Words: []conllu.Word{bare}}
	headless.Words[0].Head = conllu.NoHead
	for _, sentences := range [][]conllu.Sentence{{{Words: []conllu.Word{bare}}, headless}, sample.Train()[:1], sample.Train()[:100]} {
		for _, algorithm := range []string{system.NivreEager, system.CovNonProj, system.StackLazy} {
			job := Job{Settings: settings.Default().Transition, Sentences: sentences, PredictTags: true, Deadline: time.Now()}
			job.Settings.Algorithm, job.Settings.AllowRoot = algorithm, false
			m, err := decode(train(t, job).Encode())
			if err != nil {
				t.Fatal(err)
			}
			requireTrees(t, parse(m, sample.Dev()[:30]))
		}
	}
	if _, err := Train(t.Context(), Job{Settings: settings.Default().Transition, Sentences: []conllu.Sentence{headless}}); !fault.Is(err) {
		t.Errorf("training on no trees gives %v", err)
	}
}

// The stored model holds hashed keys, so this fails if anything that makes a key changes.
func TestTheFirstReleasesModelStillParsesAlike(t *testing.T) {
	data, err := os.ReadFile("testdata/first-release.section")
	if err != nil {
		t.Fatal(err)
	}
	want, err := conllu.ReadFile("testdata/first-release.conllu", conllu.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for s, sentence := range parse(m, want.Sentences) {
		for i, word := range sentence.Words {
			if word.Deps, word.Misc = conllu.Blank, conllu.Blank; word != want.Sentences[s].Words[i] {
				t.Fatalf("got %v, want %v", word, want.Sentences[s].Words[i])
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	job, dev := sampleJob(), sample.Dev()[:2]
	job.Sentences, job.PredictTags, job.Settings.Marking = job.Sentences[:1], true, lift.HeadPath
	job.Settings.Features = feature.Model{feature.Relation("Stack[0]"), feature.EachFeat("Input[0]")}.String()
	f.Add(train(f, job).Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := decode(data); err == nil {
			parse(m, dev)
		} else if !fault.Is(err) {
			t.Fatal(err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	parser, dev := train(b, sampleJob()).NewParser(), sample.Dev()
	for b.Loop() {
		for _, sentence := range dev {
			parser.Parse(sentence.Words)
		}
	}
	b.ReportMetric(float64(b.N*conllu.CountWords(dev))/b.Elapsed().Seconds(), "words/s")
}
