// Package analysis finds the facts about a treebank: what it holds, what is wrong with it, and how to divide it for validation.
package analysis

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

// MaxLabels is the most distinct DEPRELs that a treebank may have.
const MaxLabels = 1000

// Source is one file of a treebank.
type Source struct {
	Path      string `json:"path"`
	Sentences int    `json:"sentences"`
	Words     int    `json:"words"`
	Skipped   int    `json:"skipped"`
}

// Treebank is the sentences of one or more files.
type Treebank struct {
	Sentences []conllu.Sentence // those with no tree included: see WithTrees
	Files     []Source
	CoNLLX    bool     // every file is CoNLL-X
	Notes     []string // what was left out or is unfinished, for the user to hear

	// DevFiles and TestFiles lie in a given folder but were not read, because their names say that they are held out.
	DevFiles, TestFiles []string
}

// Load reads files and folders as data to train or score on. It reports the faults of all the files together.
func Load(paths []string, o conllu.Options) (*Treebank, error) {
	treebank, err := Read(paths, o)
	if err != nil {
		return nil, err
	}
	if err := CheckTrees(treebank.Name(), treebank.Sentences); err != nil {
		return nil, err
	}
	return treebank, nil
}

// Read is Load for sentences that need not have trees.
func Read(paths []string, o conllu.Options) (*Treebank, error) {
	treebank := &Treebank{CoNLLX: true}
	files, err := treebank.findFiles(paths)
	errs := []error{err}
	for _, path := range files {
		file, err := conllu.ReadFile(path, o)
		if err != nil {
			if found, ok := errors.AsType[*fault.Error](err); ok && found.File == "" {
				return nil, err // the options are at fault, and would be for every file
			}
			errs = append(errs, err)
			continue
		}
		treebank.add(file)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	treebank.noteUnfinished()
	return treebank, treebank.checkLabelCount()
}

func (t *Treebank) add(file *conllu.File) {
	t.Files = append(t.Files, Source{file.Path, len(file.Sentences), conllu.CountWords(file.Sentences), file.Skipped})
	t.CoNLLX = t.CoNLLX && file.IsCoNLLX()
	t.Sentences = append(t.Sentences, file.Sentences...)
	if file.Skipped > 0 {
		t.Notes = append(t.Notes, file.SkipNote)
	}
}

// Name is the first file's path, and says whether there are more.
func (t *Treebank) Name() string {
	if len(t.Files) > 1 {
		return fmt.Sprintf("%s and %d more", t.Files[0].Path, len(t.Files)-1)
	}
	return t.Files[0].Path
}

// CheckTrees refuses data with no tree at all.
func CheckTrees(name string, sentences []conllu.Sentence) error {
	for i := range sentences {
		if sentences[i].HasTree() {
			return nil
		}
	}
	return &fault.Error{File: name, Cause: "it has no trees: no sentence has a HEAD for every word",
		Remedy: "give a file with HEAD and DEPREL filled in; a file like this one is input for parsetune parse"}
}

func (t *Treebank) checkLabelCount() error {
	labels := map[string]bool{}
	for word := range allWords(t.Sentences) {
		if labels[word.Deprel] = true; len(labels) > MaxLabels {
			return &fault.Error{File: t.Name(), Cause: fmt.Sprintf("more than the limit of %d different labels in DEPREL", MaxLabels),
				Remedy: "check that the eighth column holds the relation, and merge rare labels"}
		}
	}
	return nil
}

func (t *Treebank) noteUnfinished() {
	var noTree, noText int
	for i := range t.Sentences {
		s := &t.Sentences[i]
		if !s.HasTree() {
			noTree++
		}
		if !s.HasForms() && len(s.Words) > 1 {
			noText++
		}
	}
	if noTree > 0 {
		t.notef("%s: %d of %d sentences have no complete tree; they are left out of learning and scoring trees", t.Name(), noTree, len(t.Sentences))
	}
	if noText > 0 {
		t.notef("%s: %d of %d sentences have _ for every word: their text has been removed, and should be merged in", t.Name(), noText, len(t.Sentences))
	}
	var untagged, noLemma, noLabel, words int
	for word := range allWords(t.Sentences) {
		words++
		untagged += count(word.UPOS == conllu.Blank)
		noLemma += count(word.Lemma == conllu.Blank && word.Form != conllu.Blank)
		noLabel += count(word.Deprel == conllu.Blank && word.Head != conllu.NoHead)
	}
	var gaps []string
	for i, n := range []int{untagged, noLemma, noLabel} {
		if n > 0 {
			gaps = append(gaps, fmt.Sprintf("%d have no %s", n, []string{"tag", "lemma", "label on their arc"}[i]))
		}
	}
	if gaps != nil {
		t.notef("%s: of %d words, %s; nothing is learnt from an empty cell", t.Name(), words, strings.Join(gaps, ", "))
	}
}

func (t *Treebank) notef(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// Fingerprint identifies the sentences' content and order, whatever the files' names, compression, encoding or line ends.
func Fingerprint(sentences []conllu.Sentence) string {
	hash := sha256.New()
	_ = conllu.WriteAll(hash, sentences) // a hash never fails to write
	return hex.EncodeToString(hash.Sum(nil))
}

// WithTrees gives the sentences that have a complete tree.
func WithTrees(sentences []conllu.Sentence) []conllu.Sentence {
	kept := make([]conllu.Sentence, 0, len(sentences))
	for i := range sentences {
		if sentences[i].HasTree() {
			kept = append(kept, sentences[i])
		}
	}
	return kept
}
