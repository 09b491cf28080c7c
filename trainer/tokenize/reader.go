package tokenize

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	// contextChars is as far as any feature looks, either way.
	contextChars = 3*maxUnitChars + 1
	pieceRunes   = 4096
)

// Options says how running text is read.
type Options struct {
	Encoding      string // as in conllu.Options
	SentenceALine bool   // each line is one sentence; otherwise a line end is a space, and a blank line ends a paragraph
}

// Reader turns running text into sentences with no annotation, in bounded memory. It gives a paragraph's last sentence
// (or, with SentenceALine, each line's) without waiting for the input after it.
type Reader struct {
	model         *Model
	source        *bufio.Reader
	name          string
	options       Options
	line          int
	lineHasText   bool
	features      features
	passage       passage
	tokenStart    int // in the passage's characters
	nextChar      int
	tokens        []token
	sentenceStart int // in tokens
	sofar         progress
	inParagraph   bool
	ready         []conllu.Sentence
	count         int
	end           error
}

// NewReader reads text from r, which may be gzipped. Faults cite name. Nothing is read until Next is called.
func (m *Model) NewReader(r io.Reader, name string, o Options) (*Reader, error) {
	text, err := conllu.OpenText(r, name, o.Encoding)
	if err != nil {
		return nil, err
	}
	return &Reader{model: m, source: bufio.NewReader(text), name: name, options: o, line: 1}, nil
}

// Next gives the next sentence, or io.EOF after the last.
func (r *Reader) Next() (conllu.Sentence, error) {
	for len(r.ready) == 0 && r.end == nil {
		var closed bool
		if closed, r.end = r.readPiece(); r.end != nil && !closed {
			break
		}
		r.findTokens(closed)
		r.findSentences(closed)
	}
	if len(r.ready) == 0 {
		return conllu.Sentence{}, r.end
	}
	next := r.ready[0]
	r.ready = r.ready[1:]
	return next, nil
}

// readPiece reads a line, or part of a long one. It says whether that closes a paragraph.
func (r *Reader) readPiece() (closed bool, err error) {
	for range pieceRunes {
		c, size, err := r.source.ReadRune()
		switch {
		case err != nil:
			return errors.Is(err, io.EOF), err
		case c == utf8.RuneError && size == 1:
			return false, r.fault("the text is not UTF-8", "name the file's encoding, as in --encoding latin1, or save it as UTF-8")
		case c == 0:
			return false, r.fault("this is not plain text: it holds NUL bytes", "save it as plain text; for UTF-16 with no byte-order mark, give --encoding utf-16le")
		}
		before := len(r.passage.chars)
		r.passage.add(c)
		r.lineHasText = r.lineHasText || len(r.passage.chars) > before
		if c == '\n' {
			closed = r.options.SentenceALine || !r.lineHasText
			r.line, r.lineHasText = r.line+1, false
			return closed, nil
		}
	}
	return false, nil
}

func (r *Reader) fault(cause, remedy string) error {
	return &fault.Error{File: r.name, Line: r.line, Cause: cause, Remedy: remedy}
}

func (r *Reader) findTokens(closed bool) {
	p := &r.passage
	decidable := len(p.chars) - contextChars
	if closed {
		decidable = len(p.chars)
	}
	for r.nextChar = max(r.nextChar, 1); r.nextChar < decidable; r.nextChar++ {
		ends, certain := r.model.settled(p, r.tokenStart, r.nextChar)
		if !certain {
			r.model.tokenFeatures(&r.features, p, r.tokenStart, r.nextChar)
			ends = r.model.weights.score(r.features.places) > 0
		}
		if ends {
			r.tokens, r.tokenStart = append(r.tokens, p.token(span{r.tokenStart, r.nextChar})), r.nextChar
		}
	}
	if closed && len(p.chars) > 0 {
		r.tokens = append(r.tokens, p.token(span{r.tokenStart, len(p.chars)}))
		r.passage, r.tokenStart, r.nextChar = passage{text: p.text[:0], chars: p.chars[:0]}, 0, 0
	} else if spent := r.tokenStart - contextChars; spent > pieceRunes {
		p.drop(spent)
		r.tokenStart, r.nextChar = r.tokenStart-spent, r.nextChar-spent
	}
}

func (r *Reader) findSentences(closed bool) {
	decidable := len(r.tokens) - tokensAhead
	if closed {
		decidable = len(r.tokens)
	}
	for i := r.sentenceStart + r.sofar.tokens; i < decidable; i++ {
		r.sofar.advance(&r.tokens[i])
		if i+1 == len(r.tokens) || !r.options.SentenceALine && r.model.endsSentence(&r.features, r.tokens, i+1, r.sofar) {
			r.ready = append(r.ready, r.sentence(span{r.sentenceStart, i + 1}))
			r.sentenceStart, r.sofar = i+1, progress{}
		}
	}
	if n := len(r.ready); r.sofar.tokens > conllu.MaxSentenceWords || n > 0 && len(r.ready[n-1].Words) > conllu.MaxSentenceWords {
		r.line -= int(flag(!r.lineHasText))
		r.ready, r.end = nil, r.fault(fmt.Sprintf("the line has more than the limit of %d words for a sentence", conllu.MaxSentenceWords), "split the line, or let parsetune find the sentences")
	}
	if closed {
		r.tokens, r.sentenceStart, r.inParagraph = r.tokens[:0], 0, false
	} else if spent := r.sentenceStart - tokensBehind; spent > 0 {
		r.tokens, r.sentenceStart = append(r.tokens[:0], r.tokens[spent:]...), tokensBehind
	}
}

func (r *Reader) sentence(of span) conllu.Sentence {
	s := conllu.Sentence{Words: make([]conllu.Word, 0, of.end-of.start)}
	for i := of.start; i < of.end; i++ {
		misc := conllu.Blank
		if !tokenAt(r.tokens, i+1).first.spaced {
			misc = conllu.NoSpaceAfter
		}
		words := r.model.expand(&r.features, r.tokens, i)
		if words == nil {
			s.Words = append(s.Words, bareWord(r.tokens[i].form, misc))
			continue
		}
		first := len(s.Words) + 1
		s.Multiwords = append(s.Multiwords, conllu.Multiword{First: first, Last: first + len(words) - 1, Form: r.tokens[i].form, Feats: conllu.Blank, Misc: misc})
		for _, word := range words {
			s.Words = append(s.Words, bareWord(word, conllu.Blank))
		}
	}
	text := s.Text()
	if !r.inParagraph && !r.options.SentenceALine {
		s.Comments, r.inParagraph = []string{"# newpar"}, true
	}
	r.count++
	s.Comments = append(s.Comments, "# sent_id = "+strconv.Itoa(r.count), "# text = "+text)
	return s
}

func bareWord(form, misc string) conllu.Word {
	const blank = conllu.Blank
	return conllu.Word{Form: form, Lemma: blank, UPOS: blank, XPOS: blank, Feats: blank, Head: conllu.NoHead, Deprel: blank, Deps: blank, Misc: misc}
}
