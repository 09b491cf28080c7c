package conllu

import (
	"iter"
	"slices"
	"strings"
)

// NoSpaceAfter is the MISC attribute of a token that touches the next.
const NoSpaceAfter = "SpaceAfter=No"

// Token is a unit of the running text: a multiword token, or a word outside any.
type Token struct {
	Form       string
	Words      []Word
	SpaceAfter bool
}

// Tokens gives the sentence as it was written.
func (s *Sentence) Tokens() iter.Seq[Token] {
	return func(yield func(Token) bool) {
		ranges := s.Multiwords
		for i := 0; i < len(s.Words); {
			form, misc, end := s.Words[i].Form, s.Words[i].Misc, i+1
			if len(ranges) > 0 && ranges[0].First == i+1 {
				form, misc, end = ranges[0].Form, ranges[0].Misc, ranges[0].Last
				ranges = ranges[1:]
			}
			if !yield(Token{Form: form, Words: s.Words[i:end], SpaceAfter: !strings.Contains(misc, NoSpaceAfter)}) {
				return
			}
			i = end
		}
	}
}

// Comment gives the value of the sentence's "# key = value" line.
func (s *Sentence) Comment(key string) (value string, found bool) {
	for _, comment := range slices.Backward(s.Comments) {
		if name, value, ok := strings.Cut(strings.TrimPrefix(comment, "#"), "="); ok && strings.TrimSpace(name) == key {
			return strings.Trim(value, " "), true
		}
	}
	return "", false
}

// ID is the sentence's sent_id, or empty.
func (s *Sentence) ID() string {
	id, _ := s.Comment("sent_id")
	return id
}

// Text is the sentence's "# text", or else its tokens joined as SpaceAfter says.
func (s *Sentence) Text() string {
	if text, ok := s.Comment("text"); ok {
		return text
	}
	var text strings.Builder
	space := false
	for token := range s.Tokens() {
		if space {
			text.WriteByte(' ')
		}
		text.WriteString(token.Form)
		space = token.SpaceAfter
	}
	return text.String()
}

// HasForms is false for a sentence whose text has been removed.
func (s *Sentence) HasForms() bool {
	for i := range s.Words {
		if s.Words[i].Form != Blank {
			return true
		}
	}
	return false
}
