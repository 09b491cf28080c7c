package analysis_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

func read(t *testing.T, path string, o conllu.Options) *analysis.Treebank {
	t.Helper()
	treebank, err := analysis.Read([]string{path}, o)
	if err != nil {
		t.Fatal(err)
	}
	return treebank
}

func faultLines(err error) string {
	var lines []string
	if faults, ok := errors.AsType[*conllu.Faults](err); ok {
		for _, e := range faults.Listed {
			lines = append(lines, fmt.Sprint(e.Line))
		}
	}
	return strings.Join(lines, ",")
}

func TestEveryInputGetsItsVerdict(t *testing.T) {
	causes := map[string]string{
		"cycle.conllu": "cycle: words 4, 5 head each other (sentence s4)", "head-out-of-range.conllu": "out of range",
		"head-not-a-number.conllu": "not a number", "id-gap.conllu": "gap", "too-few-columns.conllu": "9 columns found, 10 expected",
		"too-many-columns.conllu": "11 columns found, 10 expected", "spaces-not-tabs.conllu": "must be separated by tabs",
		"one-space-not-tab.conllu": "space", "missing-blank-line.conllu": "blank line is missing", "latin1.conllu": "--encoding",
		"empty.conllu": "empty", "prose.txt": "not a treebank", "lfs-pointer.conllu": "Git LFS pointer",
		"text-removed.conllu": "merge the text in", "three-faults.conllu": "cycle",
	}
	table, err := os.ReadFile("testdata/expected.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(strings.ReplaceAll(line, "\t-", "\t"), "\t")
		t.Run(row[0], func(t *testing.T) {
			path := "testdata/" + row[0]
			if row[1] == "refused" {
				_, err := analysis.Load([]string{path}, conllu.Options{})
				if !fault.Is(err) || faultLines(err) != row[5] || !strings.HasPrefix(err.Error(), path) ||
					!strings.Contains(strings.ReplaceAll(err.Error(), path, ""), causes[filepath.Base(path)]) {
					t.Errorf("want lines %q and %q, got:\n%v", row[5], causes[filepath.Base(path)], err)
				}
				return
			}
			p := analysis.Describe(read(t, path, conllu.Options{}).Sentences)
			if got := fmt.Sprint(p.Sentences, p.Words, p.NonProjectiveArcs); got != row[2]+" "+row[3]+" "+cmp.Or(row[4], "0") {
				t.Errorf("got %s, want %v", got, row[2:5])
			}
		})
	}
}

func TestEverySpellingOfAFileGivesTheSameAnalysis(t *testing.T) {
	words := func(treebank *analysis.Treebank) (all []conllu.Word) {
		for _, s := range treebank.Sentences {
			for _, w := range s.Words {
				w.Form, w.Lemma = conllu.Canonical(w.Form), conllu.Canonical(w.Lemma)
				if strings.ContainsAny(w.Misc, " \t\r") {
					t.Errorf("%s: MISC is %q", treebank.Name(), w.Misc)
				}
				w.Deps, w.Misc = "", ""
				all = append(all, w)
			}
		}
		return all
	}
	clean := read(t, "testdata/clean.conllu", conllu.Options{})
	variants := []*analysis.Treebank{read(t, "testdata/refused/latin1.conllu", conllu.Options{Encoding: "Latin-1"})}
	paths, _ := filepath.Glob("testdata/same/*")
	for _, path := range paths {
		variants = append(variants, read(t, path, conllu.Options{}))
	}
	for _, variant := range variants {
		name := filepath.Base(variant.Name())
		if !slices.Equal(words(variant), words(clean)) || analysis.Describe(variant.Sentences).Types != 34 || variant.CoNLLX != (name == "conllx.conll") {
			t.Errorf("%s differs from clean.conllu", name)
		}
		sameBytes := !slices.Contains([]string{"conllx.conll", "nfd.conllu", "nfd-mixed.conllu", "title-block.conllu"}, name)
		if sameBytes != (analysis.Fingerprint(variant.Sentences) == analysis.Fingerprint(clean.Sentences)) {
			t.Errorf("%s: equal fingerprints should be %v", name, sameBytes)
		}
	}
}

// Broken IDs, columns and trees are refused at their line. All the other official cases have one reading.
func TestOfficialFormatCases(t *testing.T) {
	paths, _ := filepath.Glob("../../shared/data/format-cases/*/*.gz")
	if len(paths) == 0 {
		t.Skip("needs ../shared/data")
	}
	refused := strings.Fields(`empty-file level1-columns-format level1-empty-field level1-empty-head level1-id-starting-from-2
		level1-invalid-line level1-invalid-range level1-invalid-word-interval level1-misindexed-empty-node level1-misplaced-empty-node
		level1-misplaced-word-interval level1-nan-id level1-nonsequential-id level1-out-of-bounds-range level1-overlapping-range
		level1-overlapping-word-interval level1-reversed-word-interval level1-word-id-sequence level2-extra-field level2-invalid-head
		level2-invalid-range-format level2-self-cycle-head`)
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".conllu.gz")
		_, err := analysis.Load([]string{path}, conllu.Options{})
		if slices.Contains(refused, name) != (err != nil) || err != nil && name != "empty-file" && faultLines(err) == "" {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFoldersNeverYieldHeldOutFilesSilently(t *testing.T) {
	clean, err := os.ReadFile("testdata/clean.conllu")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ files, want, note string }{
		{"xx-ud-train.conllu xx-ud-dev.conllu xx-ud-test.conllu README.md ._a.conllu sources/1.conllu", "xx-ud-train.conllu", "not trained on"},
		{"a/latest.CONLL a/test/1.conllu test/2.conllu devils/3.conllx", "a/latest.CONLL devils/3.conllx", "2.conllu"},
		{"dev.conllu test.conllu", "dev.conllu", "its dev files are used"},
		{"test.conllu", "test.conllu", "named like test data"},
	} {
		folder := t.TempDir()
		for name := range strings.FieldsSeq(c.files) {
			path := filepath.Join(folder, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, clean, 0o644)); err != nil {
				t.Fatal(err)
			}
		}
		treebank := read(t, folder, conllu.Options{})
		var names []string
		for _, file := range treebank.Files {
			names = append(names, filepath.ToSlash(file.Path[len(folder)+1:]))
		}
		if strings.Join(names, " ") != c.want || !strings.Contains(strings.Join(treebank.Notes, "\n"), c.note) {
			t.Errorf("%s: read %v, noted %q", c.files, names, treebank.Notes)
		}
	}
}

func TestLoadRefusesWhatCannotBeTrainedOn(t *testing.T) {
	var manyLabels strings.Builder
	for i := range analysis.MaxLabels + 1 {
		fmt.Fprintf(&manyLabels, "1\ta\t_\t_\t_\t_\t0\tl%d\t_\t_\n\n", i)
	}
	labels := filepath.Join(t.TempDir(), "labels.conllu")
	if err := os.WriteFile(labels, []byte(manyLabels.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"testdata/valid/unannotated.conllu": "no trees", "testdata/absent": "testdata/absent: ", t.TempDir(): "folder has no", labels: "limit of 1000",
	} {
		if _, err := analysis.Load([]string{path}, conllu.Options{}); !fault.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}
