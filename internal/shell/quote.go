// Package shell writes text for a user's shell and terminal: lines to paste, and text that must not act.
package shell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line joins words into a line that the local shell splits back into them.
func Line(words []string) string { return local().Line(words) }

// Word quotes one word for the local shell, if it needs that.
func Word(word string) string { return Line([]string{word}) }

func posixWord(word string) string {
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
