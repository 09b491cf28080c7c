package neural

import (
	"slices"

	"github.com/parsetune/parsetune/trainer/tensor"
)

// batch is some sentences of a corpus, longest first, one row for each token. Its slices are reused.
type batch struct {
	corpus    *corpus
	sentences tensor.Sequences
	words     int // the roots not counted

	sentenceOf, treebankOf []int32
	wordRows               []int32
	inputs, targets        [columns][]int32
	heads, headRows        []int32
	labels                 []int32

	// Each distinct form is spelt once, longest first.
	forms                 []int32
	formOf                []int32 // of a token, in forms
	spellings             tensor.Sequences
	charRows, spellingOf  []int32
	firstChars, lastChars []int32
	placeOfForm           []int32 // in forms, counted from 1; all zero between batches

	scales [mostParts][]int32
	values []float32
}

func resized[T int32 | float32](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// fill takes the numbered sentences, which it sorts by falling length.
func (b *batch) fill(numbers []int32) {
	c := b.corpus
	slices.SortStableFunc(numbers, func(x, y int32) int { return int(c.sentences[y].length - c.sentences[x].length) })
	rows := int32(0)
	b.sentences.Starts = append(b.sentences.Starts[:0], 0)
	for _, number := range numbers {
		rows += c.sentences[number].length
		b.sentences.Starts = append(b.sentences.Starts, rows)
	}
	b.words = int(rows) - len(numbers)
	for _, s := range []*[]int32{&b.sentenceOf, &b.treebankOf, &b.wordRows, &b.heads, &b.headRows, &b.labels, &b.formOf} {
		*s = resized(*s, int(rows))
	}
	for col := range columns {
		b.inputs[col], b.targets[col] = resized(b.inputs[col], int(rows)), resized(b.targets[col], int(rows))
	}
	for s, number := range numbers {
		sentence, first := c.sentences[number], b.sentences.Starts[s]
		for i := range sentence.length {
			t, row := &c.tokens[sentence.start+i], first+i
			b.sentenceOf[row], b.treebankOf[row] = int32(s), sentence.treebank
			b.formOf[row], b.wordRows[row] = t.form, c.forms[t.form].word
			b.heads[row], b.headRows[row], b.labels[row] = t.head, first+max(0, t.head), t.label
			for col := range columns {
				b.inputs[col][row], b.targets[col][row] = t.inputs[col], t.targets[col]
			}
		}
	}
	b.collectForms()
}

// collectForms also renumbers formOf, from the corpus's forms to the batch's.
func (b *batch) collectForms() {
	c := b.corpus
	b.placeOfForm = append(b.placeOfForm, make([]int32, max(0, len(c.forms)-len(b.placeOfForm)))...)
	b.forms = b.forms[:0]
	for _, f := range b.formOf {
		if b.placeOfForm[f] == 0 {
			b.placeOfForm[f], b.forms = 1, append(b.forms, f)
		}
	}
	slices.SortFunc(b.forms, func(x, y int32) int { return int(c.forms[y].chars.length - c.forms[x].chars.length) })
	b.spellings.Starts = append(b.spellings.Starts[:0], 0)
	b.charRows, b.spellingOf, b.firstChars, b.lastChars = b.charRows[:0], b.spellingOf[:0], b.firstChars[:0], b.lastChars[:0]
	for place, f := range b.forms {
		chars := c.forms[f].chars
		b.placeOfForm[f] = int32(place + 1)
		b.firstChars = append(b.firstChars, int32(len(b.charRows)))
		b.charRows = append(b.charRows, c.chars[chars.start:][:chars.length]...)
		b.lastChars = append(b.lastChars, int32(len(b.charRows)-1))
		b.spellings.Starts = append(b.spellings.Starts, int32(len(b.charRows)))
		for range chars.length {
			b.spellingOf = append(b.spellingOf, int32(place))
		}
	}
	for row, f := range b.formOf {
		b.formOf[row] = b.placeOfForm[f] - 1
	}
	for _, f := range b.forms {
		b.placeOfForm[f] = 0
	}
}

func (b *batch) zeros(n int) []float32 {
	b.values = resized(b.values, n)
	clear(b.values)
	return b.values
}

// pretrained gives each form's vector, or zeros. The result lasts until the next call, or that of features.
func (b *batch) pretrained() []float32 {
	v := b.corpus.vectors
	values := b.zeros(len(b.forms) * v.Dim)
	for i, f := range b.forms {
		if row := int(b.corpus.forms[f].vector); row != noTarget {
			v.copyRow(values[i*v.Dim:], row)
		}
	}
	return values
}

// features gives each token a row with a 1 for each of its features.
func (b *batch) features() []float32 {
	known := b.corpus.lexicon.inputs[feats].size()
	values := b.zeros(len(b.formOf) * known)
	for row, bundle := range b.inputs[feats] {
		for _, feature := range b.corpus.bundles[bundle] {
			values[row*known+int(feature)] = 1
		}
	}
	return values
}
