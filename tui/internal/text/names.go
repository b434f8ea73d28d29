package text

import (
	"slices"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// AbridgeAll cuts names to at most width cells each. Those that would then read the same
// lose the end of what they share instead, and keep what tells them apart.
func AbridgeAll(names []string, width int) []string {
	best, all := abridgeAll(names, width, 0), distinct(names)
	for kept := 1; kept < width/2 && distinct(best) < all; kept++ {
		if short := abridgeAll(names, width, kept); distinct(short) > distinct(best) {
			best = short
		}
	}
	return best
}

func distinct(names []string) int { return len(slices.Compact(slices.Sorted(slices.Values(names)))) }

// abridgeAll keeps so many cells of a shared start, for names that end alike may start otherwise.
func abridgeAll(names []string, width, kept int) []string {
	short, alike := make([]string, len(names)), map[string][]int{}
	for i, name := range names {
		short[i] = Abridge(name, width)
		if short[i] != Clean(name) && width > 1 {
			alike[short[i]] = append(alike[short[i]], i)
		}
	}
	for _, group := range alike {
		whole := make([][]rune, len(group))
		for k, i := range group {
			whole[k] = []rune(Clean(names[i]))
		}
		shared := sharedStart(whole)
		if !slices.ContainsFunc(whole, func(name []rune) bool { return len(name) > shared }) {
			continue // they are one name
		}
		ends := endsFrom(whole, wordStart(whole[0][:shared]))
		if widest(ends) >= width-kept {
			ends = abridgeAll(endsFrom(whole, shared), width-1-kept, 0)
		}
		start := ansi.Truncate(string(whole[0][:shared]), width-1-widest(ends), "")
		for k, i := range group {
			short[i] = start + "…" + ends[k]
		}
	}
	return short
}

// sharedStart counts the letters that all the names start with.
func sharedStart(names [][]rune) (n int) {
	differs := func(name []rune) bool { return n == len(name) || name[n] != names[0][n] }
	for !slices.ContainsFunc(names, differs) {
		n++
	}
	return n
}

// wordStart returns where the word or the number that s ends with begins.
func wordStart(s []rune) int {
	at, within := len(s), unicode.IsLetter
	if at > 0 && unicode.IsDigit(s[at-1]) {
		within = unicode.IsDigit
	}
	for at > 0 && within(s[at-1]) {
		at--
	}
	return at
}

func endsFrom(names [][]rune, at int) (ends []string) {
	for _, name := range names {
		ends = append(ends, string(name[at:]))
	}
	return ends
}

func widest(names []string) (width int) {
	for _, name := range names {
		width = max(width, ansi.StringWidth(name))
	}
	return width
}
