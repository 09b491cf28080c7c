package conllu

import (
	"fmt"
	"slices"
	"strings"
)

const columns = 10

// block turns the lines between two blank lines into a sentence, and notes what is wrong with them.
type block struct {
	sentence Sentence
	problems []problem

	line       int
	lastID     int
	lastEmpty  int // the n of the last empty node lastID.n
	rangeLine  int
	misordered bool  // once IDs are broken, heads mean nothing
	lostLine   bool  // the previous line could not be read, so the next ID is not known
	wordLines  []int // the line of each word
	visited    []int
}

func (b *block) reset(firstLine, lineCount int) {
	*b = block{
		sentence: Sentence{Line: firstLine, Words: make([]Word, 0, lineCount)},
		problems: b.problems[:0], wordLines: b.wordLines[:0], visited: b.visited,
	}
}

func (b *block) complain(line int, remedy, format string, args ...any) {
	b.problems = append(b.problems, problem{line: line, cause: fmt.Sprintf(format, args...), remedy: remedy})
}

func (b *block) addLine(text string, line int) {
	b.line = line
	if text[0] == '#' && !strings.Contains(text, "\r1\t") { // or else a whole file whose lines end in CR
		b.sentence.Comments = append(b.sentence.Comments, strings.TrimRight(text, " \t"))
		return
	}
	var cells [columns]string
	if text[0] == '#' || !split(text, &cells) {
		b.addMisshapen(text)
		return
	}
	idText := trim(cells[0])
	if id, ok := number(idText); ok {
		b.addWord(id, &cells)
	} else if first, last, ok := numberPair(idText, "-"); ok {
		b.addMultiword(first, last, &cells)
	} else if word, index, ok := numberPair(idText, "."); ok {
		b.addEmptyNode(word, index)
	} else {
		b.complain(line, "use a number such as 3, a range such as 3-4, or an empty node such as 3.1", "%s is not an ID", Quote(idText))
		b.misordered, b.lostLine = true, true
	}
}

// addMisshapen keeps the place of a word whose line is broken, so that the rest of its sentence can still be checked.
func (b *block) addMisshapen(text string) {
	found := misshapen(text)
	found.line = b.line
	b.problems = append(b.problems, found)
	if id, ok := number(text[:strings.IndexAny(text+" ", " \t")]); ok && id == b.lastID+1 {
		b.appendWord(id, Word{Head: NoHead})
	} else {
		b.misordered, b.lostLine = true, true
	}
}

func (b *block) addWord(id int, cells *[columns]string) {
	if id != b.lastID+1 && !b.lostLine {
		b.complainOfOrder(id)
	}
	b.checkForm(cells[1])
	b.appendWord(id, Word{
		Form: cells[1], Lemma: orBlank(cells[2]), UPOS: tidy(cells[3]), XPOS: tidy(cells[4]), Feats: tidy(cells[5]),
		Head: b.head(trim(cells[6])), Deprel: tidy(cells[7]), Deps: tidy(cells[8]), Misc: orBlank(cells[9]),
	})
}

func (b *block) appendWord(id int, word Word) {
	b.lastID, b.lastEmpty, b.lostLine = id, 0, false
	b.sentence.Words = append(b.sentence.Words, word)
	b.wordLines = append(b.wordLines, b.line)
}

func (b *block) complainOfOrder(id int) {
	b.misordered = true
	switch {
	case b.lastID == 0:
		b.complain(b.line, "number each sentence's words from 1, with no blank line among them", "the sentence starts at ID %d, not 1", id)
	case id == 1:
		b.complain(b.line, "put a blank line after each sentence", "IDs restart at 1: a blank line is missing between two sentences")
	default:
		b.complain(b.line, "number the words 1, 2, 3 and so on, and correct the HEADs to match", "ID %d follows ID %d: there is a gap or a repeat in the IDs", id, b.lastID)
	}
}

func (b *block) checkForm(form string) {
	if form == "" {
		b.complain(b.line, "write the word in the second column", "FORM is empty")
	} else if len(form) > MaxFormBytes {
		b.complain(b.line, "split or shorten the word", "FORM has %d bytes, over the limit of %d", len(form), MaxFormBytes)
	}
}

func (b *block) head(text string) int {
	if head, ok := number(text); ok {
		return head
	}
	if text != Blank {
		b.complain(b.line, "use a word's ID, 0 for the root, or _ for a word not yet attached", "HEAD is %s, which is not a number", Quote(text))
	}
	return NoHead
}

func (b *block) addMultiword(first, last int, cells *[columns]string) {
	ranges := b.sentence.Multiwords
	switch {
	case last < first:
		b.complain(b.line, "write the lower ID first", "the range %d-%d runs backwards", first, last)
	case first != b.lastID+1 && !b.lostLine:
		b.complain(b.line, "put a range just before its first word", "the range %d-%d follows word %d", first, last, b.lastID)
	case len(ranges) > 0 && first <= ranges[len(ranges)-1].Last && !b.misordered:
		b.complain(b.line, "let each word belong to one range at most", "the range %d-%d overlaps the one before it", first, last)
	default:
		b.checkForm(cells[1])
		b.rangeLine = b.line
		b.sentence.Multiwords = append(b.sentence.Multiwords, Multiword{First: first, Last: last, Form: cells[1], Feats: tidy(cells[5]), Misc: orBlank(cells[9])})
	}
}

func (b *block) addEmptyNode(word, index int) {
	if (word != b.lastID || index != b.lastEmpty+1) && !b.lostLine {
		b.complain(b.line, "number the empty nodes after word N as N.1, N.2 and so on", "the empty node %d.%d stands where %d.%d is expected", word, index, b.lastID, b.lastEmpty+1)
	}
	b.lastEmpty = index
	b.sentence.EmptyNodes++
}

// finish makes the checks that need the whole sentence.
func (b *block) finish() {
	s := &b.sentence
	switch {
	case b.misordered:
	case len(s.Words) > MaxSentenceWords:
		b.complain(b.wordLines[0], "split it into shorter sentences", "the sentence has %d words, over the limit of %d", len(s.Words), MaxSentenceWords)
	case len(s.Words) == 0 && s.EmptyNodes > 0:
		b.complain(b.line, "add its words, or remove it", "the sentence has no words")
	default:
		if n := len(s.Multiwords); n > 0 && s.Multiwords[n-1].Last > len(s.Words) {
			b.complain(b.rangeLine, "end the range at its last word", "the range ends at %d, but the sentence has %d words", s.Multiwords[n-1].Last, len(s.Words))
		}
		b.checkHeads()
		b.checkCycles()
	}
	slices.SortStableFunc(b.problems, func(x, y problem) int { return x.line - y.line })
}

func (b *block) checkHeads() {
	words := b.sentence.Words
	for i := range words {
		if words[i].Head <= len(words) {
			continue
		}
		b.complain(b.wordLines[i], fmt.Sprintf("use a word ID from 1 to %d, or 0 for the root", len(words)),
			"HEAD is %d, out of range: the sentence has %d words", words[i].Head, len(words))
		words[i].Head = NoHead
	}
}

// checkCycles walks up from each word, marking its path; a walk that meets its own mark has found a cycle.
func (b *block) checkCycles() {
	words := b.sentence.Words
	b.visited = append(b.visited[:0], make([]int, len(words)+1)...)
	for start := 1; start <= len(words); start++ {
		at := start
		for at > 0 && b.visited[at] == 0 {
			b.visited[at] = start
			at = words[at-1].Head
		}
		if at <= 0 || b.visited[at] != start {
			continue
		}
		b.complainOfCycle(at)
		words[at-1].Head = NoHead
	}
}

func (b *block) complainOfCycle(member int) {
	words := b.sentence.Words
	cycle := []int{member}
	for at := words[member-1].Head; at != member; at = words[at-1].Head {
		cycle = append(cycle, at)
	}
	slices.Sort(cycle)
	line := b.wordLines[cycle[0]-1]
	if len(cycle) == 1 {
		b.complain(line, "attach it to another word, or to 0 for the root", "a cycle: word %d is its own head", member)
		return
	}
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(cycle), "[]"), " ", ", ")
	b.complain(line, "attach one of them to a word outside the cycle, or to 0 for the root", "a cycle: words %s head each other", shorten(list))
}
