package cell

import (
	"strconv"
	"strings"
)

// Power returns the power of ten that a suffix such as K, M or bn may stand for, or 0.
func Power(suffix string) int {
	if len(suffix) > 1 {
		suffix = strings.TrimSuffix(strings.ToLower(suffix), ".")
	}
	switch suffix {
	case "k", "K", "tsd", "thousand":
		return 3
	case "m", "M", "mln", "mio", "million":
		return 6
	case "b", "B", "G", "bn", "bln", "mrd", "billion":
		return 9
	case "T", "tn", "trn", "trillion":
		return 12
	}
	return 0
}

// Scaled returns v times a power of ten, as if it had been written out: 1.1 and 6 give exactly 1100000.
func Scaled(v float64, power int) (float64, bool) {
	scaled, err := strconv.ParseFloat(strconv.FormatFloat(v, 'f', -1, 64)+"e"+strconv.Itoa(power), 64)
	return scaled, err == nil
}

// cutMultiple takes the suffix of a multiple from the start of s, if a bracket or a currency follows: (1.2M), 3 Mio. €.
func cutMultiple(s string) (suffix, rest string) {
	end := strings.IndexAny(s, " )")
	if end < 0 {
		end = len(s) - len(strings.TrimLeft(s, "kKMB"))
	}
	if rest = strings.TrimLeft(s[end:], " "); Power(s[:end]) == 0 || rest != ")" && currency(rest) == "" {
		return "", s
	}
	return s[:end], rest
}
