package vectors

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	// MaxDim is the most values that a vector may have.
	MaxDim = 4096

	bufferBytes   = 1 << 18 // also the longest line
	fastTextMagic = "\xba\x16\x4f\x2f"
	formatRemedy  = "give a word2vec, GloVe or fastText .vec file: on each line a word and its values, with spaces between"
)

// Read keeps a file's first rows, which are its most frequent words, and any later row for a word of the treebanks.
// Faults cite name.
func Read(ctx context.Context, source io.Reader, name string, frequent int, treebanks ...[]conllu.Sentence) (*Table, error) {
	r := &reader{
		source: bufio.NewReaderSize(conllu.Decompress(source, name), bufferBytes), name: name,
		frequent: frequent, wanted: wantedWords(treebanks), kept: map[string]bool{},
	}
	readRow, err := r.detectFormat()
	for err == nil {
		if err = readRow(); err == nil && r.line%1024 == 0 {
			err = ctx.Err()
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case r.table.FileRows == 0:
		return nil, &fault.Error{File: name, Cause: "the file has no vectors", Remedy: formatRemedy}
	}
	return &r.table, nil
}

type reader struct {
	source       *bufio.Reader
	name         string
	line         int
	frequent     int
	wanted, kept map[string]bool
	word         []byte
	row          []float32
	table        Table
}

func (r *reader) fault(remedy, format string, args ...any) error {
	return &fault.Error{File: r.name, Line: r.line, Cause: fmt.Sprintf(format, args...), Remedy: remedy}
}

// detectFormat consumes the header, if there is one, and sets the dimension.
func (r *reader) detectFormat() (readRow func() error, err error) {
	start, err := r.source.Peek(bufferBytes)
	if len(start) == 0 || err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.HasPrefix(start, []byte(fastTextMagic)) {
		return nil, r.fault("give the .vec file that comes with it", "this is a fastText model, not a file of vectors")
	}
	r.line = 1
	text := bytes.TrimPrefix(start, []byte("\uFEFF"))
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	dim, hasHeader := headerDim(first)
	if hasHeader {
		text = rest
		first, _, _ = bytes.Cut(rest, []byte("\n"))
	} else {
		dim = trailingNumbers(first)
	}
	switch {
	case bytes.HasPrefix(start, []byte("version https://git-lfs.")):
		return nil, r.fault("run `git lfs pull` in its repository", "this is a Git LFS pointer: the real file has yet to be downloaded")
	case dim < 1:
		return nil, r.fault(formatRemedy, "this is not a file of word vectors")
	case dim > MaxDim:
		return nil, r.fault("use smaller vectors", "the vectors have %d values, over the limit of %d", dim, MaxDim)
	}
	r.table.Dim, r.row, readRow = dim, make([]float32, dim), r.readTextRow
	if found := trailingNumbers(first); found > dim {
		return nil, r.fault("correct the header", "the header says %d values, but the first vector has %d", dim, found)
	} else if found < dim && looksBinary(text) {
		readRow = r.readBinaryRow
	}
	if !hasHeader {
		r.line = 0
	}
	_, err = r.source.Discard(len(start) - len(text))
	return readRow, err
}

func headerDim(line []byte) (dim int, isHeader bool) {
	fields := bytes.Fields(line)
	if len(fields) != 2 {
		return 0, false
	}
	_, rowsErr := strconv.Atoi(string(fields[0]))
	dim, dimErr := strconv.Atoi(string(fields[1]))
	return dim, rowsErr == nil && dimErr == nil
}

func looksBinary(data []byte) bool {
	return bytes.ContainsFunc(data[:min(len(data), MaxDim)], func(r rune) bool { return r < '\t' }) || len(data) < MaxDim && !utf8.Valid(data)
}

// admit counts a row, and says whether to keep it. word2vec cuts long words in mid-character; those rows match no word.
func (r *reader) admit(word []byte) bool {
	r.table.FileRows++
	r.word = append(r.word[:0], word...)
	if norm.NFC.QuickSpan(word) < len(word) {
		r.word = norm.NFC.Append(r.word[:0], word...)
	}
	return (len(r.table.Words) < r.frequent || r.wanted[string(r.word)]) && !r.kept[string(r.word)] && utf8.Valid(r.word)
}

// keep stores the row last admitted.
func (r *reader) keep() {
	word := string(r.word)
	r.kept[word] = true
	r.table.Words, r.table.Values = append(r.table.Words, word), append(r.table.Values, r.row...)
}
