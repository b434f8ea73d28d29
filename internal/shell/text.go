package shell

import (
	"cmp"
	"strings"
	"unicode"

	"regpath/datasets"
)

// Inert replaces the characters that would act on a terminal.
func Inert(s string) string {
	return strings.Map(func(r rune) rune {
		if acts(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Note returns a note as its line on standard error.
func Note(note datasets.Note) string {
	if note.Warning {
		return "regpath: warning: " + Inert(note.Text)
	}
	return "regpath: note: " + Inert(note.Text)
}

func acts(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// SpeaksUTF8 goes by the locale or, if none is set, by the kind of terminal.
func SpeaksUTF8(getenv func(string) string) bool {
	if locale := cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")); locale != "" {
		return strings.Contains(strings.ReplaceAll(strings.ToLower(locale), "-", ""), "utf8")
	}
	kind := getenv("TERM")
	return kind != "dumb" && kind != "linux" && !strings.HasPrefix(kind, "vt")
}
