package conllu

import (
	"path/filepath"
	"slices"
	"strings"
)

var universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")

// IsUniversalTag reports whether tag is a UPOS of any release of Universal Dependencies.
func IsUniversalTag(tag string) bool { return slices.Contains(universalTags, tag) }

// IsCoNLLX reports whether the file has nothing that only CoNLL-U allows. A bare file counts as CoNLL-U
// if it is named so and has universal tags.
func (f *File) IsCoNLLX() bool {
	ownTags := !strings.Contains(strings.ToLower(filepath.Base(f.Path)), ".conllu")
	for i := range f.Sentences {
		s := &f.Sentences[i]
		if len(s.Comments)+len(s.Multiwords)+s.EmptyNodes > 0 {
			return false
		}
		for j := range s.Words {
			if strings.Contains(s.Words[j].Misc, "=") {
				return false
			}
			ownTags = ownTags || s.Words[j].UPOS != Blank && !IsUniversalTag(s.Words[j].UPOS)
		}
	}
	return ownTags
}
