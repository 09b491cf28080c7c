package conllu

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/parsetune/parsetune/analysis/fault"
)

// Limits on what is read, all far above real use.
const (
	MaxLineBytes     = 1 << 20
	MaxFormBytes     = 10_000
	MaxSentenceWords = 5_000
	maxBlockBytes    = 16 << 20
	maxBlockLines    = 4 * MaxSentenceWords
)

const byteOrderMark = "\uFEFF"

// lines reads decoded text line by line.
type lines struct {
	source     *bufio.Reader
	name       string
	number     int // of the line last read
	long       []byte
	transcoded bool
}

func newLines(r io.Reader, name, encoding string) (*lines, error) {
	text, err := OpenText(r, name, encoding)
	if err != nil {
		return nil, err
	}
	decoder, _ := decoderFor(encoding)
	return &lines{source: bufio.NewReaderSize(text, readBufferBytes), name: name, transcoded: decoder != transform.Nop}, nil
}

// next gives a line without its line end, or the byte-order mark that joining files leaves. It is valid until the next call.
func (l *lines) next() ([]byte, error) {
	line, err := l.source.ReadSlice('\n')
	if err != nil {
		if line, err = l.finish(line, err); err != nil {
			return nil, err
		}
	}
	l.number++
	end := len(line)
	for end > 0 && (line[end-1] == '\n' || line[end-1] == '\r') {
		end--
	}
	return bytes.TrimPrefix(line[:end], []byte(byteOrderMark)), nil
}

// finish completes a line that outgrew the buffer or has no line end.
func (l *lines) finish(part []byte, err error) ([]byte, error) {
	l.long = append(l.long[:0], part...)
	for errors.Is(err, bufio.ErrBufferFull) && len(l.long) <= MaxLineBytes {
		part, err = l.source.ReadSlice('\n')
		l.long = append(l.long, part...)
	}
	if len(l.long) > MaxLineBytes {
		return nil, &fault.Error{
			File: l.name, Line: l.number + 1, Cause: fmt.Sprintf("the line is longer than the limit of %d bytes", MaxLineBytes),
			Remedy: "check that this is a treebank, and that its lines end in LF or CR LF",
		}
	}
	if errors.Is(err, io.EOF) && len(l.long) > 0 {
		err = nil
	}
	return l.long, err
}

// wellEncoded is false for bytes that are not UTF-8, and for the mark that a decoder leaves in place of bytes it does not know.
func (l *lines) wellEncoded(text string) bool {
	return utf8.ValidString(text) && (!l.transcoded || !strings.Contains(text, "\uFFFD"))
}
