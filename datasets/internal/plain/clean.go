// Package plain makes text from a file safe to show, and words the reader's messages.
package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Clean makes text safe for a terminal. Runs of white space become one space, and none is left at the ends.
// Colour codes and invisible formatting (bidirectional marks too) are dropped, other control characters and
// invalid bytes become U+FFFD, and accents are composed.
func Clean(s string) string {
	if isClean(s) {
		return s
	}
	if strings.Contains(s, "\x1b[") {
		s = ansi.Strip(s)
	}
	s = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, s)
	return norm.NFC.String(strings.Join(strings.Fields(s), " "))
}

// isClean reports whether s is printable ASCII with single spaces inside it only.
func isClean(s string) bool {
	last := byte(' ')
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' || s[i] == ' ' && last == ' ' {
			return false
		}
		last = s[i]
	}
	return last != ' '
}

// Fold returns the same for texts that differ only in letter case, width or a final stop.
func Fold(s string) string {
	return strings.TrimSuffix(cases.Fold().String(width.Fold.String(s)), ".")
}

// Shorten cuts s to at most n characters, the last three of which are then dots.
func Shorten(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s)[:n-3]) + "..."
}

// Quote prepares a piece of a file for a message.
func Quote(s string) string { return `"` + Shorten(Clean(s), 40) + `"` }

// Listed reports whether word is in a list of words parted by single spaces.
func Listed(word, list string) bool {
	for w := range strings.SplitSeq(list, " ") {
		if w == word {
			return true
		}
	}
	return false
}

// Words splits a name at punctuation and where lower case turns to upper, and folds its case.
func Words(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if unicode.IsLower(last) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Fields(spaced.String())
}
