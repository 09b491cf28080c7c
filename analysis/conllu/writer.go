package conllu

import (
	"bufio"
	"io"
	"strconv"
)

// Writer writes CoNLL-U, which for a sentence with no comments or multiword tokens is also CoNLL-X.
type Writer struct{ out *bufio.Writer }

// NewWriter buffers its output until Flush.
func NewWriter(w io.Writer) *Writer { return &Writer{bufio.NewWriterSize(w, 1<<16)} }

// Write writes a sentence and the blank line after it. An empty field is written as Blank.
func (w *Writer) Write(s *Sentence) error {
	_, err := w.out.Write(s.appendTo(w.out.AvailableBuffer()))
	return err
}

// Flush passes on all that has been written.
func (w *Writer) Flush() error { return w.out.Flush() }

// WriteAll writes sentences to w.
func WriteAll(w io.Writer, sentences []Sentence) error {
	writer := NewWriter(w)
	for i := range sentences {
		if err := writer.Write(&sentences[i]); err != nil {
			return err
		}
	}
	return writer.Flush()
}

func (s *Sentence) appendTo(out []byte) []byte {
	for _, comment := range s.Comments {
		out = append(append(out, comment...), '\n')
	}
	ranges := s.Multiwords
	for i := range s.Words {
		if len(ranges) > 0 && ranges[0].First == i+1 {
			m := &ranges[0]
			out = append(appendNumber(out, m.First), '-')
			out = appendCells(appendNumber(out, m.Last), m.Form, Blank, Blank, Blank, m.Feats, Blank, Blank, Blank, m.Misc)
			out, ranges = append(out, '\n'), ranges[1:]
		}
		word := &s.Words[i]
		out = appendCells(appendNumber(out, i+1), word.Form, word.Lemma, word.UPOS, word.XPOS, word.Feats)
		if word.Head == NoHead {
			out = appendCells(out, Blank)
		} else {
			out = appendNumber(append(out, '\t'), word.Head)
		}
		out = append(appendCells(out, word.Deprel, word.Deps, word.Misc), '\n')
	}
	return append(out, '\n')
}

func appendNumber(out []byte, n int) []byte { return strconv.AppendInt(out, int64(n), 10) }

func appendCells(out []byte, cells ...string) []byte {
	for _, cell := range cells {
		out = append(append(out, '\t'), orBlank(cell)...)
	}
	return out
}
