package conllu

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/parsetune/parsetune/analysis/fault"
)

// Options says how a file is read.
type Options struct {
	Encoding    string // empty for UTF-8; a byte-order mark overrides it
	SkipInvalid bool   // leave out faulty sentences, and count them

	Words *atomic.Int64 // unless nil, Read adds to it as it goes, for a display of progress
}

// Reader reads sentences one by one. It never waits for input beyond the blank line that ends a sentence.
type Reader struct {
	lines       *lines
	skipInvalid bool
	block       block
	text        []byte
	ends        []int    // where each line of text ends
	title       []string // comments that stood apart, kept for the next sentence

	faults         Faults
	listed         map[string]bool // the pervasive faults already listed, by their remedy
	sound, invalid int             // sentences
	words          int
	hasText        bool
	end            error
}

// NewReader reads CoNLL-U or CoNLL-X from r, which may be gzipped. Faults cite name. Nothing is read until Next is called.
func NewReader(r io.Reader, name string, o Options) (*Reader, error) {
	lines, err := newLines(r, name, o.Encoding)
	if err != nil {
		return nil, err
	}
	return &Reader{lines: lines, skipInvalid: o.SkipInvalid, listed: map[string]bool{}}, nil
}

// Next gives the next sentence, or io.EOF after the last. Input with no sentences, or with its text removed, ends in a fault instead.
// At a faulty sentence it returns the *Faults so far; AllFaults then finds the rest.
func (r *Reader) Next() (Sentence, error) {
	for r.end == nil {
		firstLine, err := r.gather()
		if err != nil {
			r.stop(err)
			break
		}
		r.parse(firstLine)
		switch {
		case len(r.block.problems) > 0:
			if r.reject(); !r.skipInvalid {
				return Sentence{}, &r.faults
			}
		case len(r.block.sentence.Words) > 0:
			return r.accept(), nil
		case len(r.title) < maxBlockLines:
			r.title = append(r.title, r.block.sentence.Comments...)
		}
	}
	return Sentence{}, r.end
}

// AllFaults reads to the end of the input and returns every fault in it, those already reported included; nil if there is none.
func (r *Reader) AllFaults() error {
	for r.end == nil {
		_, _ = r.Next() // faults gather in r.faults, and the last in r.end
	}
	if errors.Is(r.end, io.EOF) {
		return nil
	}
	return r.end
}

// Skipped tells how many sentences SkipInvalid has left out so far, and words that for the user.
func (r *Reader) Skipped() (sentences int, note string) {
	if r.invalid == 0 {
		return 0, ""
	}
	first := r.faults.Listed[0]
	return r.invalid, fmt.Sprintf("%s: left out %d of %d sentences as invalid; the first is at line %d: %s", first.File, r.invalid, r.invalid+r.sound, first.Line, first.Cause)
}

// gather collects the lines of the next block.
func (r *Reader) gather() (firstLine int, err error) {
	r.text, r.ends = r.text[:0], r.ends[:0]
	for {
		line, err := r.lines.next()
		switch {
		case err != nil && (len(r.ends) == 0 || !errors.Is(err, io.EOF)):
			return firstLine, err
		case isBlankLine(line) && len(r.ends) > 0:
			return firstLine, nil
		case isBlankLine(line):
			continue
		case len(r.ends) == 0:
			firstLine = r.lines.number
		case len(r.ends) == maxBlockLines || len(r.text) > maxBlockBytes:
			return firstLine, &fault.Error{
				File: r.lines.name, Line: firstLine, Remedy: "check that this is a treebank, with a blank line after each sentence",
				Cause: fmt.Sprintf("no blank line in %d lines (%d bytes): the limit for a sentence is %d words", len(r.ends), len(r.text), MaxSentenceWords),
			}
		}
		r.text = append(r.text, line...)
		r.text = append(r.text, '\n')
		r.ends = append(r.ends, len(r.text)-1)
	}
}

// parse makes one string of the block, which all the sentence's fields then share.
func (r *Reader) parse(firstLine int) {
	text := string(r.text)
	r.block.reset(firstLine, len(r.ends))
	wellEncoded := r.lines.wellEncoded(text)
	start := 0
	for i, end := range r.ends {
		line := text[start:end]
		if !wellEncoded && !r.lines.wellEncoded(line) {
			found := badlyEncoded(r.lines.transcoded)
			found.line = firstLine + i
			r.block.problems = append(r.block.problems, found)
			wellEncoded = true // once a sentence is enough
		}
		r.block.addLine(line, firstLine+i)
		start = end + 1
	}
	r.block.finish()
}

func (r *Reader) accept() Sentence {
	s := r.block.sentence
	if r.title != nil {
		s.Comments, r.title = append(r.title, s.Comments...), nil
	}
	r.sound++
	r.words += len(s.Words)
	r.hasText = r.hasText || s.HasForms()
	return s
}

func (r *Reader) reject() {
	r.invalid++
	r.title = nil
	where := ""
	if id := r.block.sentence.ID(); id != "" {
		where = " (sentence " + Printable(id) + ")"
	}
	problems := r.block.problems
	if len(r.block.sentence.Words) == 0 {
		problems = problems[:1] // no sentence at all: its other lines add nothing
	}
	for i, p := range problems {
		onEveryLine := i > 0 && len(problems) >= len(r.block.sentence.Words) && p.cause == problems[0].cause
		if onEveryLine || r.listed[p.remedy] {
			r.faults.Unlisted++
			continue
		}
		r.listed[p.remedy] = p.pervasive
		r.faults.Add(&fault.Error{File: r.lines.name, Line: p.line, Cause: p.cause + where, Remedy: p.remedy})
	}
}

// stop settles what Next returns from now on.
func (r *Reader) stop(err error) {
	failed := r.invalid > 0 && (!r.skipInvalid || r.sound == 0)
	last, isFault := errors.AsType[*fault.Error](err)
	switch {
	case isFault && failed:
		r.faults.Listed = append(r.faults.Listed, last)
		r.end = &r.faults
	case !errors.Is(err, io.EOF):
		r.end = err
	case failed:
		r.end = &r.faults
	case r.sound == 0:
		r.end = &fault.Error{File: r.lines.name, Cause: "the file is empty: it has no sentences", Remedy: "give a CoNLL-U or CoNLL-X file with at least one sentence"}
	case !r.hasText && r.words > 1:
		r.end = &fault.Error{File: r.lines.name, Cause: "every FORM is _: the text has been removed, as some licences require",
			Remedy: "merge the text in first; the treebank's own README says how"}
	default:
		r.end = io.EOF
	}
}

// File is a whole treebank file.
type File struct {
	Path      string
	Sentences []Sentence
	Skipped   int    // sentences left out under SkipInvalid
	SkipNote  string // says so, if there are any
}

// Read reads all of r. Its error lists all the faults, up to a cap, and counts the rest.
func Read(r io.Reader, name string, o Options) (*File, error) {
	reader, err := NewReader(r, name, o)
	if err != nil {
		return nil, err
	}
	file := &File{Path: name}
	for {
		sentence, err := reader.Next()
		if err != nil {
			break
		}
		if file.Sentences = append(file.Sentences, sentence); o.Words != nil {
			o.Words.Add(int64(len(sentence.Words)))
		}
	}
	if err := reader.AllFaults(); err != nil {
		return nil, err
	}
	file.Skipped, file.SkipNote = reader.Skipped()
	return file, nil
}

// ReadFile is Read on a path.
func ReadFile(path string, o Options) (*File, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path, o)
}
