package cli

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shellLine joins words into a line that a POSIX shell splits back into them.
func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellWord(word)
	}
	return strings.Join(quoted, " ")
}

func shellWord(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./,:=+@", r)
	}
	switch {
	case word != "" && word[0] != '=' && !strings.ContainsFunc(word, special):
		return word
	case utf8.ValidString(word) && !strings.ContainsFunc(word, acts):
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	// Control characters are spelled out, so that printing the line does not act on the terminal.
	var escaped strings.Builder
	for _, b := range []byte(word) {
		if b >= utf8.RuneSelf || special(rune(b)) {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
}
