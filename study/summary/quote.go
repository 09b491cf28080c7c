package summary

import (
	"regexp"
	"strings"
)

var needsNoQuotes = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)

// Quote writes a command so that a shell reads back the same words.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !needsNoQuotes.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
