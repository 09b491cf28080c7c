package feature

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/transition/linear"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// null is the one value of no word, of the root, and of a label not yet given: MaltParser's null_value "one".
const null = 0

// Extractor runs a program, for one goroutine.
type Extractor struct {
	*Program
	labels []uint64   // the value of each label
	static [][]uint64 // [attribute][node]
	pieces []pieces   // for each split; those that differ only in address share the first one's
	words  []int32
	values []uint64
	keys   []uint64
}

type pieces struct {
	owner  int
	values []uint64
	starts []int32 // by node
}

// NewExtractor takes the relation of each label number, with anything at 0, which means no label.
func (p *Program) NewExtractor(relations []string) *Extractor {
	x := &Extractor{
		Program: p, labels: make([]uint64, len(relations)), static: make([][]uint64, len(p.attributes)),
		pieces: make([]pieces, len(p.splits)), words: make([]int32, len(p.addresses)),
		values: make([]uint64, 1+len(p.atoms)), keys: make([]uint64, len(p.merges)),
	}
	for label := 1; label < len(relations); label++ {
		x.labels[label] = linear.Hash(relations[label])
	}
	for i, s := range p.splits {
		x.pieces[i].owner = slices.IndexFunc(p.splits, func(other split) bool {
			return other.attribute == s.attribute && other.separator.String() == s.separator.String()
		})
	}
	return x
}

// Load reads the sentence that the next configurations belong to.
func (x *Extractor) Load(words []conllu.Word) {
	for i, a := range x.attributes {
		values := slices.Grow(x.static[i][:0], len(words)+2)[:len(words)+2]
		values[0], values[len(words)+1] = null, null
		for w := range words {
			values[w+1] = linear.Hash(a.of(&words[w]))
		}
		x.static[i] = values
	}
	for i := range x.splits {
		if x.pieces[i].owner == i {
			x.pieces[i].load(&x.splits[i], words)
		}
	}
}

func (a attribute) of(word *conllu.Word) string {
	text := conllu.Canonical(a.column.Of(word))
	switch {
	case a.prefix > 0:
		return Prefix(text, a.prefix)
	case a.suffix > 0:
		return Suffix(text, a.suffix)
	default:
		return text
	}
}

// Prefix returns the first n characters of text.
func Prefix(text string, n int) string {
	for at := range text {
		if n--; n < 0 {
			return text[:at]
		}
	}
	return text
}

// Suffix returns the last n characters of text.
func Suffix(text string, n int) string {
	at := len(text)
	for ; n > 0 && at > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return text[at:]
}

func (p *pieces) load(s *split, words []conllu.Word) {
	p.values, p.starts = append(p.values[:0], null), append(p.starts[:0], 0)
	literal, isLiteral := s.separator.LiteralPrefix()
	for w := range words {
		start := len(p.values)
		p.starts = append(p.starts, int32(start))
		add := func(piece string) bool {
			if value := linear.Hash(piece); !slices.Contains(p.values[start:], value) {
				p.values = append(p.values, value)
			}
			return len(p.values)-start < maxPieces
		}
		if text := s.attribute.of(&words[w]); isLiteral {
			strings.SplitSeq(text, literal)(add)
		} else {
			slices.Values(s.separator.Split(text, maxPieces))(add)
		}
	}
	p.starts = append(p.starts, int32(len(p.values)), int32(len(p.values)+1))
	p.values = append(p.values, null)
}

const maxPieces = 64

// Keys lists the indicators that are on in c. The result lasts until the next call.
func (x *Extractor) Keys(c *system.Config) []uint64 {
	locate(x.addresses, c, x.words)
	values := x.values
	for i := range x.atoms {
		a := &x.atoms[i]
		switch word := x.words[a.word]; a.op {
		case readsAttribute:
			values[i+1] = x.static[a.arg][word]
		case readsLabel:
			values[i+1] = x.labels[c.Label[word]]
		default:
			values[i+1] = x.measure(a, c, word)
		}
	}
	keys := x.keys[:len(x.merges)]
	for i := range keys {
		m := &x.merges[i]
		keys[i] = linear.Join(linear.Join(linear.Join(m.seed, values[m.atoms[0]]), values[m.atoms[1]]), values[m.atoms[2]])
	}
	for i := range x.splits {
		p, word := &x.pieces[x.pieces[i].owner], x.words[x.splits[i].word]
		for _, value := range p.values[p.starts[word]:p.starts[word+1]] {
			keys = append(keys, linear.Join(x.splits[i].seed, value))
		}
	}
	x.keys = keys
	return keys
}

func (x *Extractor) measure(a *atom, c *system.Config, word int32) uint64 {
	if word == c.None {
		return null
	}
	var amount int32
	switch a.op {
	case readsDistance:
		other := x.words[a.arg]
		if word == 0 || other == 0 || other == c.None {
			return null
		}
		amount = max(word-other, other-word)
	case countsLefts:
		amount = c.Lefts[word]
	case countsRights:
		amount = c.Rights[word]
	case countsDeps:
		amount = c.Lefts[word] + c.Rights[word]
	}
	bucket := uint64(1)
	for _, bound := range a.bounds {
		if bound <= amount {
			bucket++
		}
	}
	return bucket << 1 // Join ignores the lowest bit
}
