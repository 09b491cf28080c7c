package tokenize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const (
	stemMark     = "\t" // no form has a tab
	maxRuleWords = 16
	fewestStem   = 2 // characters
)

// rule expands a multiword token. It matches a token that is prefix, stem and suffix; each word is spelt out, but for
// stemMark in the place of the stem. A rule with no stem matches one token, which is its suffix. All is in lower case.
type rule struct {
	prefix, suffix string
	words          []string
}

func (r *rule) key() uint64 {
	return textKey(r.prefix + "\n" + r.suffix + "\n" + strings.Join(r.words, "\n"))
}

func (r *rule) hasStem() bool {
	return slices.ContainsFunc(r.words, func(word string) bool { return strings.Contains(word, stemMark) })
}

func textKey(text string) (key uint64) {
	for _, r := range text {
		key = mix(key, uint64(r))
	}
	return key
}

func fold(form string) string { return strings.ToLower(conllu.Canonical(form)) }

// ruleFor takes as the stem the longest start of a word that the token contains.
func ruleFor(token conllu.Token) rule {
	form := fold(token.Form)
	r, stem, stemWord := rule{suffix: form}, "", 0
	for i := range token.Words {
		word := fold(token.Words[i].Form)
		r.words = append(r.words, word)
		for !strings.Contains(form, word) {
			_, size := utf8.DecodeLastRuneInString(word)
			word = word[:len(word)-size]
		}
		if len(word) > len(stem) {
			stem, stemWord = word, i
		}
	}
	if utf8.RuneCountInString(stem) >= fewestStem && stem != form {
		r.prefix, r.suffix, _ = strings.Cut(form, stem)
		r.words[stemWord] = stemMark + r.words[stemWord][len(stem):]
	}
	return r
}

// ruleBook finds the rules that match a token.
type ruleBook struct {
	rules         []rule
	bySuffix      map[string][]indexedRule
	longestSuffix int
}

type indexedRule struct {
	*rule
	key     uint64
	hasStem bool
}

func newRuleBook(rules []rule) ruleBook {
	book := ruleBook{rules: rules, bySuffix: map[string][]indexedRule{}}
	for i := range rules {
		r := &rules[i]
		book.bySuffix[r.suffix] = append(book.bySuffix[r.suffix], indexedRule{r, r.key(), r.hasStem()})
		book.longestSuffix = max(book.longestSuffix, len(r.suffix))
	}
	return book
}

// match is a rule, and the stem that it would leave.
type match struct {
	indexedRule
	stem string
}

func (b *ruleBook) matches(found []match, form string) []match {
	if len(b.rules) == 0 || strings.Contains(form, " ") {
		return found
	}
	form = fold(form)
	for cut := max(0, len(form)-b.longestSuffix); cut <= len(form); cut++ {
		for _, r := range b.bySuffix[form[cut:]] {
			if stem, ok := strings.CutPrefix(form[:cut], r.prefix); ok && (r.hasStem && utf8.RuneCountInString(stem) >= fewestStem || !r.hasStem && cut == 0) {
				found = append(found, match{r, stem})
			}
		}
	}
	return found
}

func (m *Model) expansionFeatures(f *features, tokens []token, i int, c match) {
	f.start(expansion)
	l, t, next := m.lexicon, &tokens[i], tokenAt(tokens, i+1)
	stem := []rune(c.stem)
	ending := func(n int) uint64 { return textKey(string(stem[max(0, len(stem)-n):])) }
	precedent := share(l.count(expandsBy, mix(t.key, c.key)), l.count(isToken, t.key))
	knownStem := l.level(isWord, textKey(c.stem))
	f.add()
	f.add(c.key)
	f.add(c.key, t.key)
	f.add(precedent)
	f.add(precedent, knownStem)
	f.add(c.key, precedent)
	f.add(c.key, knownStem)
	f.add(c.key, ending(1))
	f.add(c.key, ending(2))
	f.add(c.key, ending(3))
	f.add(c.key, textKey(string(stem[:min(len(stem), 2)])))
	f.add(c.key, uint64(min(len(stem), 8)))
	f.add(c.key, t.shape)
	f.add(c.key, next.key)
	f.add(c.key, next.shape)
	f.add(next.shape, flag(precedent == 0))
	f.add(c.key, tokenAt(tokens, i-1).key)
	f.add(c.key, tokenAt(tokens, i-1).ending)
}

// expand gives the words of tokens[i], or nil if it is one word.
func (m *Model) expand(f *features, tokens []token, i int) []string {
	var best match
	var bestScore float32
	for _, c := range m.rules.matches(nil, tokens[i].form) {
		m.expansionFeatures(f, tokens, i, c)
		if score := m.weights.score(f.places); score > bestScore {
			best, bestScore = c, score
		}
	}
	if best.rule == nil {
		return nil
	}
	return best.spell(conllu.Canonical(tokens[i].form))
}

// spell gives the words the token's own letters, and so its capitals, as far as the two run alike.
func (c match) spell(form string) []string {
	written, at := []rune(form), 0
	words := make([]string, len(c.words))
	for i, pattern := range c.words {
		if strings.HasPrefix(pattern, stemMark) {
			at = utf8.RuneCountInString(c.prefix)
		}
		letters := []rune(strings.Replace(pattern, stemMark, c.stem, 1))
		for j, letter := range letters {
			if at < len(written) && unicode.ToLower(written[at]) == letter {
				letters[j] = written[at]
			} else if at == 0 && unicode.IsUpper(written[0]) {
				letters[j] = unicode.ToUpper(letter)
			}
			at++
		}
		words[i] = string(letters)
	}
	return words
}
