package conllu

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/parsetune/parsetune/analysis/fault"
)

const readBufferBytes = 1 << 16

// Open opens a file that the user named, so that a missing file or a folder is the user's fault.
func Open(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, PathFault(path, err)
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		file.Close()
		return nil, &fault.Error{File: path, Cause: "this is a folder, not a file", Remedy: "name a file inside it"}
	}
	return file, nil
}

// PathFault words the system's refusal to open a path that the user named.
func PathFault(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &fault.Error{File: path, Cause: err.Error(), Remedy: "check the name, and that you may read it"}
}

// Decompress undoes gzip where r has it. It reads nothing until it is read from.
func Decompress(r io.Reader, name string) io.Reader {
	return &decompressor{source: bufio.NewReaderSize(r, readBufferBytes), name: name}
}

type decompressor struct {
	source  *bufio.Reader
	name    string
	started bool
	gzip    *gzip.Reader
}

func (d *decompressor) Read(p []byte) (n int, err error) {
	if !d.started {
		d.started = true
		if magic, _ := d.source.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
			if d.gzip, err = gzip.NewReader(d.source); err != nil {
				return 0, d.damaged(err)
			}
		}
	}
	if d.gzip == nil {
		return d.source.Read(p)
	}
	if n, err = d.gzip.Read(p); err != nil && !errors.Is(err, io.EOF) {
		err = d.damaged(err)
	}
	return n, err
}

func (d *decompressor) damaged(err error) error {
	return &fault.Error{File: d.name, Cause: fmt.Sprintf("the gzip file is damaged or cut short (%v)", err), Remedy: "copy or download it again"}
}

// OpenText gives r as UTF-8: it undoes gzip, follows a byte-order mark, and otherwise decodes from the named encoding.
// With no encoding named the bytes pass unchecked, so that the caller can say which line is not UTF-8.
func OpenText(r io.Reader, name, encodingName string) (io.Reader, error) {
	decoder, err := decoderFor(encodingName)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(Decompress(r, name), unicode.BOMOverride(decoder)), nil
}

func decoderFor(name string) (transform.Transformer, error) {
	if name == "" {
		return transform.Nop, nil
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", ""), strings.ReplaceAll(name, "_", "-")} {
		if found, err := htmlindex.Get(spelling); err == nil && found != encoding.Replacement {
			if found == unicode.UTF8 {
				return transform.Nop, nil
			}
			return found.NewDecoder(), nil
		}
	}
	return nil, &fault.Error{
		Cause:  "unknown encoding " + Quote(name),
		Remedy: "give --encoding a name such as latin1, iso-8859-2, windows-1251, koi8-r, gbk, big5, shift_jis or utf-16le",
	}
}
