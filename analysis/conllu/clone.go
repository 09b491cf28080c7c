package conllu

// Clone copies sentences, so that their words can be changed.
func Clone(sentences []Sentence) []Sentence {
	copies, words := make([]Sentence, len(sentences)), make([]Word, 0, CountWords(sentences))
	for i, s := range sentences {
		start := len(words)
		words = append(words, s.Words...)
		s.Words = words[start:len(words):len(words)]
		copies[i] = s
	}
	return copies
}
