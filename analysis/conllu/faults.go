package conllu

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/parsetune/parsetune/analysis/fault"
)

const (
	maxListedFaults = 20
	maxQuotedRunes  = 60
)

// Faults is an error that lists the first faults found, and counts the rest.
type Faults struct {
	Listed   []*fault.Error
	Unlisted int
}

// Add lists a fault, or counts it when the list is full.
func (f *Faults) Add(e *fault.Error) {
	if len(f.Listed) < maxListedFaults {
		f.Listed = append(f.Listed, e)
	} else {
		f.Unlisted++
	}
}

func (f *Faults) Error() string {
	var parts []string
	for _, e := range f.Listed {
		parts = append(parts, e.Error())
	}
	if f.Unlisted > 0 {
		parts = append(parts, fmt.Sprintf("%s: and %d more, %d faults in all", f.Listed[0].File, f.Unlisted, f.Unlisted+len(f.Listed)))
	}
	return strings.Join(parts, "\n")
}

// Unwrap gives the listed faults.
func (f *Faults) Unwrap() []error {
	errs := make([]error, len(f.Listed))
	for i, e := range f.Listed {
		errs[i] = e
	}
	return errs
}

// Quote makes a user's text short and safe to show in a terminal.
func Quote(text string) string { return strconv.Quote(shorten(text)) }

// Printable is like Quote, but leaves harmless text bare.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return Quote(text)
	}
	return shorten(text)
}

func shorten(text string) string {
	runes := 0
	for i := range text {
		if runes++; runes > maxQuotedRunes {
			return text[:i] + "..."
		}
	}
	return text
}

// problem is a fault within a block, before it is given its file and sentence.
type problem struct {
	line          int
	cause, remedy string
	pervasive     bool // likely to recur all through the file, so listed only once
}

// misshapen explains a line that does not have ten columns.
func misshapen(line string) problem {
	found := strings.Count(strings.TrimRight(line, " \t"), "\t") + 1
	_, startsWithID := number(line[:strings.IndexAny(line+" ", " \t-.")])
	switch {
	case strings.HasPrefix(line, "version https://git-lfs."):
		return problem{cause: "this is a Git LFS pointer, not a treebank: the real file has yet to be downloaded", remedy: "run `git lfs pull` in its repository"}
	case strings.Contains(line, "\x00"):
		return problem{cause: "this is not a treebank: it holds NUL bytes", pervasive: true,
			remedy: "unpack an archive first (only gzip is read as it is); for UTF-16 with no byte-order mark, give --encoding utf-16le"}
	case strings.Contains(line, "\r"):
		return problem{cause: "lines end in CR alone", remedy: "save the file with LF or CR LF line ends", pervasive: true}
	case startsWithID && found == 1 && len(strings.Fields(line)) >= columns:
		return problem{cause: "columns are separated by spaces instead of tabs", remedy: "columns must be separated by tabs, one between each two", pervasive: true}
	case startsWithID && found < columns && len(strings.Fields(line)) == columns:
		return problem{cause: fmt.Sprintf("%d columns found, %d expected: a space seems to stand in place of a tab", found, columns), remedy: "columns must be separated by tabs"}
	case found == 1:
		return problem{cause: "this is plain text, not a treebank: " + Quote(line), pervasive: true,
			remedy: "a treebank (CoNLL-U or CoNLL-X) has one word a line in 10 tab-separated columns, and a blank line after each sentence; for running text, use parse --text"}
	}
	return problem{cause: fmt.Sprintf("%d columns found, %d expected", found, columns),
		remedy: "give ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS and MISC, with one tab between each two and _ for no value"}
}

func badlyEncoded(transcoded bool) problem {
	if transcoded {
		return problem{cause: "the text is not in the encoding given", remedy: "give another --encoding", pervasive: true}
	}
	return problem{cause: "the text is not UTF-8", remedy: "name the file's encoding, as in --encoding latin1, or save it as UTF-8", pervasive: true}
}
