// Package shell writes text for a user's shell and terminal: lines to paste, and text that must not act.
package shell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line joins words into a line that a POSIX shell splits back into them.
func Line(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Word(word)
	}
	return strings.Join(quoted, " ")
}

// Word quotes one word, if it needs that.
func Word(word string) string {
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
