package vectors

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/parsetune/parsetune/analysis/conllu"
)

const rowRemedy = "correct or remove the row; if it is the last, download the file again"

var space = []byte{' '}

// readTextRow converts numbers only for the rows that are kept, or that look wrong, which is what makes it fast.
func (r *reader) readTextRow() error {
	line, err := r.source.ReadSlice('\n')
	r.line++
	if errors.Is(err, bufio.ErrBufferFull) {
		return r.fault(formatRemedy, "the line is longer than the limit of %d bytes", bufferBytes)
	} else if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
		return err
	}
	line = bytes.TrimRight(line, " \t\r\n")
	if len(line) == 0 {
		return nil
	}
	word, values, _ := bytes.Cut(line, space)
	if bytes.Count(values, space) != r.table.Dim-1 || len(values) == 0 {
		fields := splitFields(line)
		cut := len(fields) - r.table.Dim
		if cut < 0 || cut == 0 && line[0] != ' ' && line[0] != '\t' {
			return r.fault(rowRemedy, "%s has %d values, not %d", conllu.Quote(string(word)), max(len(fields)-1, 0), r.table.Dim)
		}
		word, values = bytes.Join(fields[:cut], space), bytes.Join(fields[cut:], space)
	}
	keep := r.admit(word)
	if keep || bytes.IndexByte(values, 'n') >= 0 || bytes.IndexByte(values, 'N') >= 0 { // nan and inf
		if err := r.parseValues(values); err != nil {
			return err
		}
	}
	if keep {
		r.keep()
	}
	return nil
}

func (r *reader) parseValues(values []byte) error {
	for i := range r.row {
		var field []byte
		field, values, _ = bytes.Cut(values, space)
		value, err := strconv.ParseFloat(string(field), 32)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return r.fault(rowRemedy, "%s has the value %s, which is not a finite number", conllu.Quote(string(r.word)), conllu.Quote(string(field)))
		}
		r.row[i] = float32(value)
	}
	return nil
}

// splitFields splits at ASCII spaces and tabs only: other spaces occur within words.
func splitFields(line []byte) [][]byte {
	return bytes.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
}

// trailingNumbers counts the values of a row, whose first field is a word whatever it looks like.
func trailingNumbers(line []byte) (n int) {
	for i, field := range slices.Backward(splitFields(line)) {
		if _, err := strconv.ParseFloat(string(field), 32); i == 0 || errors.Is(err, strconv.ErrSyntax) {
			break
		}
		n++
	}
	return n
}

// readBinaryRow reads a word, a space and little-endian float32 values. The line feed after them is optional.
func (r *reader) readBinaryRow() error {
	word, err := r.source.ReadSlice(' ')
	r.line++
	if word = bytes.Trim(word, " \n"); len(word) == 0 && errors.Is(err, io.EOF) {
		return io.EOF
	}
	keep := r.admit(word)
	var values []byte
	if err == nil {
		values, err = r.source.Peek(4 * r.table.Dim)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) {
		return r.fault("download the file again", "the file is cut short or damaged in vector %d", r.table.FileRows)
	} else if err != nil {
		return err
	}
	const exponent = 0x7f800000
	for i := range r.row {
		bits := binary.LittleEndian.Uint32(values[4*i:])
		if r.row[i] = math.Float32frombits(bits); bits&exponent == exponent {
			return r.fault(rowRemedy, "%s has the value %v, which is not a finite number", conllu.Quote(string(r.word)), r.row[i])
		}
	}
	if keep {
		r.keep()
	}
	_, err = r.source.Discard(len(values))
	return err
}
