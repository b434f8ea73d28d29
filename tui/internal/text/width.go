package text

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Clean replaces control characters, and those that reorder text, so that no
// name or message can act on a terminal or break a document.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == 0xfffe, r == 0xffff:
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Abridge cuts s to at most width cells, ending it with an ellipsis if it was longer.
func Abridge(s string, width int) string { return ansi.Truncate(Clean(s), width, "…") }
