package screen

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// asciiText spells s in seven bits. Accents are dropped; what has no spelling becomes '?'.
func asciiText(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r < utf8.RuneSelf {
			out.WriteRune(r)
			continue
		}
		if word, ok := asciiWord(r); ok {
			out.WriteString(word)
			continue
		}
		for _, part := range norm.NFKD.String(string(r)) {
			if !unicode.IsMark(part) {
				out.WriteRune(asciiGlyph(part))
			}
		}
	}
	return out.String()
}

func asciiWord(r rune) (string, bool) {
	const symbols = "γλφσψτθν√Σπ′←→↑↓‖≤≥≈±∞…⇧∫δΔρωΦ"
	words := [...]string{
		"gamma", "lambda", "phi", "sigma", "psi", "tau", "theta", "nu", "sqrt", "sum ", "pi", "'", "<", ">", "^", "v",
		"||", "<=", ">=", "~", "+-", "inf", "..", "shift ", "int", "delta", "d", "rho", "w", "Phi",
	}
	at := strings.IndexRune(symbols, r)
	if at < 0 {
		return "", false
	}
	return words[utf8.RuneCountInString(symbols[:at])], true
}

// asciiGlyph returns the seven-bit stand-in for a glyph of one cell.
func asciiGlyph(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	for _, family := range [...]string{
		"-─–−╌·", "|│┊", "+└┬┤├╭╮╰╯┴", "=━▄▅▃▀", "#█▇▆▓■", "_▁▂", ":░", "%▒", ".┄∙",
		"o•○", "O●", "^▲△", "v▼", "*◆★", "@◎", "x×✕", ">›▸", "<‹", "!⚠",
	} {
		if strings.ContainsRune(family, r) {
			return rune(family[0])
		}
	}
	return '?'
}
