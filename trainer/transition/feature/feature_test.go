package feature

import (
	"slices"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/transition/linear"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// midParse has "the old sébum" under "fell", which is on the stack with "down" under it, and "at" on top.
func midParse() (*system.Config, []conllu.Word) {
	var words []conllu.Word
	for form := range strings.FieldsSeq("the old se\u0301bum fell down at dawn .") {
		words = append(words, conllu.Word{Form: form, Feats: "A=1|B=" + form + "|A=1"})
	}
	var c system.Config
	c.Reset(len(words))
	eager := system.New(system.Options{Algorithm: system.NivreEager, AllowRoot: true})
	const sh, la, ra = system.Shift, system.LeftArc, system.RightArc
	for _, move := range []system.Move{sh, sh, la, la, sh, la, sh, ra, system.Reduce, sh} {
		eager.Apply(&c, move, 1)
	}
	return &c, words
}

func keysOf(t *testing.T, source string) (keys []uint64, seed uint64) {
	t.Helper()
	model, err := Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	program, err := Compile(model, system.NivreEager)
	if err != nil {
		t.Fatal(err)
	}
	c, words := midParse()
	x := program.NewExtractor([]string{"", "dep"})
	x.Load(words)
	return x.Keys(c), linear.Hash(model[0])
}

func TestValues(t *testing.T) {
	word := linear.Hash
	cases := map[string]uint64{
		"Suffix(InputColumn(FORM, ldep(Stack[1])), 4)": word("ébum"), "Prefix(InputColumn(FORM, ldep(Stack[1])), 2)": word("sé"),
		"Suffix(InputColumn(FORM, Input[0]), 9)": word("dawn"), "Prefix(InputColumn(FORM, Input[0]), 0)": word("dawn"),
		"OutputColumn(DEPREL, rdep(Stack[1]))": word("dep"), "OutputColumn(DEPREL, Stack[0])": null,
		"Distance(Stack[1], Input[0], 0|1|2|5)": 4 << 1, "Distance(Stack[0], Input[0], 0|1|2|5)": 3 << 1, "Distance(Stack[2], Input[0], 0|1)": null,
		"NumOf(ldep(Stack[1]), ldeps, 0|1|2)": 4 << 1, "NumOf(Stack[0], rdeps, 0|1|2)": 2 << 1, "NumOf(Stack[1], deps, 0|1|2)": 4 << 1,
		"Exists(Stack[3])": null, "Exists(Stack[2])": 1 << 1,
	}
	for address, form := range map[string]string{
		"Stack[0]": "at", "Stack[2]": "", "Stack[9]": "", "Input[1]": ".", "Input[2]": "", "head(Stack[1])": "",
		"rdep(Stack[1])": "down", "rdep2(Stack[1])": "down", "pred(Stack[0])": "down", "succ(Input[0])": ".", "succ(Input[1])": "",
		"ldesc(Stack[1])": "the", "rdesc(Stack[0])": "at", "prdesc(Stack[0])": "", "pldesc(Stack[1])": "the",
		"rsib(ldesc(Stack[1]))": "old", "lsib(rsib(ldesc(Stack[1])))": "the", "rsib(ldep(Stack[1]))": "",
		"anc(ldesc(Stack[1]))": "fell", "anc(Stack[0])": "at", "panc(Stack[0])": "", "head(rdep(Stack[1]))": "fell",
	} {
		if cases[Form.At(address)] = null; form != "" {
			cases[Form.At(address)] = word(form)
		}
	}
	for source, value := range cases {
		if keys, seed := keysOf(t, source); keys[0] != linear.Join(linear.Join(linear.Join(seed, value), null), null) {
			t.Errorf("%s has the wrong value", source)
		}
	}
}

func TestSplitGivesEachPieceOnce(t *testing.T) {
	for _, pattern := range []string{`\|`, `[|,;]`} {
		keys, seed := keysOf(t, "Split(InputColumn(FEATS, Stack[0]),"+pattern+")")
		if !slices.Equal(keys, []uint64{linear.Join(seed, linear.Hash("A=1")), linear.Join(seed, linear.Hash("B=at"))}) {
			t.Errorf("splitting on %s gives %v", pattern, keys)
		}
	}
}

func TestSpellingIsCanonical(t *testing.T) {
	got, err := Parse(" Merge( InputColumn(UPOSTAG,Stack[0]) ,InputColumn(FORM, Input[0]));; Merge(InputColumn(FORM, Input[0]), InputColumn(CPOSTAG, Stack[0]))")
	if want := "Merge(InputColumn(CPOSTAG, Stack[0]), InputColumn(FORM, Input[0]))"; err != nil || got.String() != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMistakesAreFaults(t *testing.T) {
	for source, want := range map[string]string{
		"": "empty", "InputColumn(FORM, Stack[0]": "parentheses", "InputColumn(FROM, Stack[0])": `no input column "FROM"`,
		"InputColumn(FORM, Stak[0])": "not the address", "Merge(Exists(Stack[0]))": "takes 2", "InputArcDir(PHEAD, Stack[0])": "not a function",
		"Distance(Stack[0], Input[0], 1|2)": "rise from 0", "NumOf(Stack[0], kids, 0|1)": "ldeps", "OutputColumn(FORM, Stack[0])": "DEPREL",
		`Merge(Split(InputColumn(FEATS, Stack[0]), \|), Exists(Stack[0]))`: "Split cannot stand there",
		"Split(InputColumn(FEATS, Stack[0]), [)":                           "regexp", strings.Repeat("head(", 500): "too large",
	} {
		if _, err := Parse(source); !fault.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", source, err, want)
		}
	}
	if _, err := Compile(Model{Form.At("Left[0]")}, system.StackLazy); !fault.Is(err) {
		t.Errorf("a Covington address under stacklazy gives %v", err)
	}
}

func TestStockModels(t *testing.T) {
	sizes := []int{22, 21, 22, 26, 20, 21, 21} // of MaltParser's files
	columns := Columns{FineTag, CoarseTag, true, true}
	for i, algorithm := range system.Algorithms() {
		rich := Rich(algorithm, columns)
		read, err := Parse(rich.String())
		if len(Default(algorithm, FineTag)) != sizes[i] || err != nil || !slices.Equal(read, rich) {
			t.Errorf("%s: %d default features; reading the rich ones: %v", algorithm, len(Default(algorithm, FineTag)), err)
		}
		for _, other := range system.Algorithms() {
			moved := Translate(rich, Places{algorithm}, Places{other}, FineTag)
			if _, err := Compile(moved, other); err != nil || !slices.Equal(moved, Rich(other, columns)) {
				t.Errorf("%s to %s gives %v, %v", algorithm, other, moved, err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, feature := range Rich(system.NivreEager, Columns{Tag: FineTag, Feats: true})[18:34] {
		f.Add(feature)
	}
	f.Fuzz(func(t *testing.T, text string) {
		model, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(model.String()); err != nil || !slices.Equal(again, model) {
			t.Fatalf("%q reads back as %q, %v", model, again, err)
		}
		if _, err := Compile(model, system.NivreEager); err == nil {
			keysOf(t, text)
		}
	})
}
