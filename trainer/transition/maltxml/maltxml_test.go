package maltxml

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

func write(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// export writes unusual settings for algorithm number i, and returns them with the option file's path.
func export(t *testing.T, i int) (settings.Settings, string) {
	s, dir, conllx := settings.MaltPreset(), t.TempDir(), i%2 == 0
	c := &s.Transition
	c.Algorithm, c.RootLabel, c.Cost, c.CoveredRoot = system.Algorithms()[i], "root", 0.025, lift.CoveredRoots()[i%5]
	if system.Projective(c.Algorithm) {
		c.Marking = lift.Markings()[1+i%4]
	}
	c.AllowShift, c.EnforceTree = system.FamilyOf(c.Algorithm) == system.Covington, c.Algorithm == system.NivreEager
	c.AllowRoot = c.Algorithm != system.NivreStandard
	left, right := feature.Places{Algorithm: c.Algorithm}.L(0), feature.Places{Algorithm: c.Algorithm}.R(0)
	model := feature.Default(c.Algorithm, feature.CoarseTag).With(feature.FineTag.At(left), feature.EachFeat(right), feature.Ending(left, 2),
		feature.Distance(left, right), feature.Merge(feature.Lemma.At(left), feature.Valency(right, "ldeps")))
	c.Features = model.String()
	write(t, dir, "features.xml", FormatFeatures(model, conllx))
	return s, write(t, dir, "options.xml", FormatOptions(*c, "features.xml", conllx))
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for i := range system.Algorithms() {
		want, path := export(t, i)
		got := settings.MaltPreset()
		stated, err := ReadOptions(path)
		if err != nil || got.Apply(stated) != nil || got != want {
			t.Errorf("got %+v, %v; want %+v", got.Transition, err, want.Transition)
		}
	}
}

const oneOption = `<experiment><optioncontainer><optiongroup groupname="GROUP"><option name="NAME" value="VALUE"/></optiongroup></optioncontainer></experiment>`

func TestOptionsThatWouldChangeTheModelAreNeverIgnored(t *testing.T) {
	for option, want := range map[string]string{
		"singlemalt parsing_algorithm planar": `algorithm cannot be "planar"`, "guide learner libsvm": "use liblinear",
		"lib options -s_1": "no counterpart", "lib options -c": "no counterpart", "lib options -c_x": "cost cannot be",
		"guide data_split_column POSTAG": "no counterpart", "guide features missing.xml": "missing.xml",
		"input infile train.conll": "", "singlemalt null_value one": "", "covington allow_shift true": "",
	} {
		f := strings.Fields(option)
		text := strings.NewReplacer("GROUP", f[0], "NAME", f[1], "VALUE", f[2]).Replace(oneOption)
		stated, err := ReadOptions(write(t, t.TempDir(), "o.xml", []byte(text)))
		if want == "" && (err != nil || stated != nil) || want != "" && (!fault.Is(err) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gives %v, %v", option, stated, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(FormatFeatures(feature.Default(system.StackLazy, feature.FineTag)[5:9], false))
	f.Add(FormatOptions(settings.MaltPreset().Transition, "", true))
	f.Fuzz(func(t *testing.T, data []byte) {
		if bytes.Contains(data, []byte(`"features" value="/`)) {
			t.Skip("it names a file outside the test's folder")
		}
		path := write(t, t.TempDir(), "f.xml", data)
		_, asFeatures := ReadFeatures(path)
		_, asOptions := ReadOptions(path)
		if asFeatures != nil && !fault.Is(asFeatures) || asOptions != nil && !fault.Is(asOptions) {
			t.Fatal(asFeatures, asOptions)
		}
	})
}

func TestMaltParserLearnsAsWeDoFromOurFiles(t *testing.T) {
	classPath := os.Getenv("PARSETUNE_TEST_MALTPARSER")
	if classPath == "" {
		t.Skip("PARSETUNE_TEST_MALTPARSER does not give MaltParser's Java class path")
	}
	train, dev := sample.Train()[:150], sample.Dev()[:100]
	for i, algorithm := range system.Algorithms() {
		s, path := export(t, i)
		dir := filepath.Dir(path)
		for name, sentences := range map[string][]conllu.Sentence{"train": train, "dev": dev} {
			var text bytes.Buffer
			for _, sentence := range sentences {
				_ = conllu.WriteAll(&text, []conllu.Sentence{{Words: sentence.Words}}) // a buffer takes everything
			}
			write(t, dir, name, text.Bytes())
		}
		for _, flags := range []string{"-i train", "-m parse -i dev -o parsed"} {
			java := exec.Command("java", strings.Fields("org.maltparser.Malt -f options.xml "+flags)...)
			java.Dir, java.Env = dir, append(os.Environ(), "CLASSPATH="+classPath)
			if output, err := java.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", algorithm, err, output)
			}
		}
		theirs, err := conllu.ReadFile(filepath.Join(dir, "parsed"), conllu.Options{})
		if err != nil {
			t.Fatal(err)
		}
		model, err := transition.Train(t.Context(), transition.Job{Settings: s.Transition, Sentences: train})
		if err != nil {
			t.Fatal(err)
		}
		ours, parser := conllu.Clone(dev), model.NewParser()
		for _, sentence := range ours {
			parser.Parse(sentence.Words)
		}
		agreement := score.Percent(score.Tallies(theirs.Sentences, ours, score.Standard(true)))
		if t.Logf("%s: %.1f%% of arcs agree", algorithm, agreement); agreement < 90 {
			t.Fail()
		}
	}
}
