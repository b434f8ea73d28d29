package cell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"regpath/datasets/internal/plain"
)

// Numeral is a number as people write it.
type Numeral struct {
	Value float64
	Mark  Mark
	// Sign is a currency or a percent sign. The value is as written: 12% is 12.
	Sign string
	// Suffix is a word after the number, which may be a unit.
	Suffix string

	Grouped   bool // it has thousands separators for certain
	Bracketed bool // it is negative because it stands in brackets
	Footnote  bool // a footnote mark or a flag follows it
}

// ParseNumber reads a whole cell as a number, allowing a decimal comma, thousands separators, any minus sign
// before or after, accountants' brackets, a currency or percent sign, a Fortran exponent and a footnote mark.
func ParseNumber(s string) (Numeral, bool) {
	v, n, mark := Scan(s)
	if n > 0 && n == len(s) {
		return Numeral{Value: v, Mark: mark}, true
	}
	if n > 0 && s[n] == ',' && isDigit(s[len(s)-1]) { // a short cut for the plain decimal comma
		if v, n, mark = scan(s, ','); n == len(s) && mark == Point {
			return Numeral{Value: v, Mark: Comma}, true
		}
	}
	if len(s) > 80 {
		return Numeral{}, false
	}
	s = fold(s)
	first := strings.IndexAny(s, "0123456789")
	if first < 0 {
		return Numeral{}, false
	}
	if first > 0 && (s[first-1] == '.' || s[first-1] == ',') {
		first--
	}
	var num Numeral
	minuses, ok := num.readPrefix(s[:first])
	if !ok {
		return Numeral{}, false
	}
	rest, ok := num.readDigits(s[first:])
	if !ok {
		return Numeral{}, false
	}
	more, ok := num.readSuffix(rest)
	if minuses += more; minuses == 1 {
		num.Value = -num.Value
	}
	return num, ok && minuses <= 1
}

// fold replaces full-width forms, typographic dashes and special spaces by their ASCII kin.
func fold(s string) string {
	if isASCII(s) {
		return s
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '−' || r >= '‐' && r <= '—':
			return '-'
		case r == '’':
			return '\''
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, width.Fold.String(s)))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// readPrefix takes what stands before the digits, and counts the signs of a negative number in it.
func (num *Numeral) readPrefix(s string) (minuses int, ok bool) {
	for ; s != ""; s = strings.TrimLeft(s, " ") {
		switch s[0] {
		case '(':
			num.Bracketed = true
			fallthrough
		case '-':
			minuses++
			fallthrough
		case '+', '\'': // spreadsheets put an apostrophe before a number kept as text
			s = s[1:]
		default:
			sign := currency(s)
			// CAD12 and NOK-1 are more likely codes than amounts.
			if sign == "" || num.Sign != "" || isASCII(sign) && !strings.HasSuffix(sign, "$") && !strings.HasPrefix(s[len(sign):], " ") {
				return 0, false
			}
			num.Sign, s = sign, s[len(sign):]
		}
	}
	return minuses, true
}

// currency returns the currency sign or code that starts s, if any.
func currency(s string) string {
	letters := len(s) - len(strings.TrimLeft(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if r, size := utf8.DecodeRuneInString(s[letters:]); letters <= 2 && unicode.Is(unicode.Sc, r) {
		return s[:letters+size]
	}
	if letters == 3 && plain.Listed(s[:3], "USD EUR GBP JPY CHF CAD AUD NZD CNY INR BRL MXN SEK NOK DKK PLN CZK ZAR") {
		return s[:3]
	}
	return ""
}

// readDigits takes the digits with their separators and exponent from the start of s.
func (num *Numeral) readDigits(s string) (rest string, ok bool) {
	end := 0
	for end < len(s) && (isDigit(s[end]) || s[end] == '.' ||
		strings.IndexByte(",' ", s[end]) >= 0 && end+1 < len(s) && isDigit(s[end+1])) {
		end++
	}
	whole, fraction, ok := num.separate(s[:end])
	if !ok {
		return "", false
	}
	power, rest := cutExponent(s[end:], len(fraction))
	if power != "" {
		num.settle()
	}
	var buffer [96]byte
	text := buffer[:0]
	for i := range len(whole) {
		if isDigit(whole[i]) {
			text = append(text, whole[i])
		}
	}
	text = append(append(append(text, '.'), fraction...), 'e')
	text = append(text, power...)
	if power == "" {
		text = append(text, '0')
	}
	v, n, _ := Scan(string(text))
	num.Value = v
	return rest, n == len(text)
}

// settle rules out that the one separator groups thousands.
func (num *Numeral) settle() {
	switch num.Mark {
	case PointOrGroup:
		num.Mark = Point
	case CommaOrGroup:
		num.Mark = Comma
	default:
	}
}

// separate finds the decimal mark among digits and separators, and checks the groups before it.
func (num *Numeral) separate(s string) (whole, fraction string, ok bool) {
	last := strings.LastIndexAny(s, ".,' ")
	if last < 0 {
		return s, "", true
	}
	c := s[last]
	if c == ' ' || c == '\'' || strings.IndexByte(s, c) < last {
		num.Mark, num.Grouped = pick(c, Comma, Point), true
		return s, "", isGrouped(s)
	}
	whole, fraction = s[:last], s[last+1:]
	num.Mark, num.Grouped = pick(c, Point, Comma), strings.ContainsAny(whole, ".,' ")
	if num.Grouped {
		return whole, fraction, isGrouped(whole)
	}
	if len(fraction) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' {
		num.Mark = pick(c, PointOrGroup, CommaOrGroup)
	}
	return whole, fraction, true
}

func pick(separator byte, ifPoint, ifComma Mark) Mark {
	switch separator {
	case '.':
		return ifPoint
	case ',':
		return ifComma
	}
	return NoMark
}

// isGrouped reports whether one separator parts s in threes, or in the Indian way: 12,34,567.
func isGrouped(s string) bool {
	first := strings.IndexAny(s, ".,' ")
	if first < 1 || first > 3 || s[0] == '0' {
		return false
	}
	separator := s[first : first+1]
	size := 0
	for rest := s[first+1:]; ; {
		group, after, more := strings.Cut(rest, separator)
		if size == 0 {
			size = len(group)
		}
		switch {
		case strings.ContainsAny(group, ".,' "):
			return false
		case !more:
			return len(group) == 3
		case len(group) != size, size != 3 && (size != 2 || separator != "," || first > 2):
			return false
		}
		rest = after
	}
}

// cutExponent takes the signed digits of e-3, Fortran's D-03, ×10^-3, or the bare -105 that Fortran writes
// after a long fraction when the exponent has three digits.
func cutExponent(s string, decimals int) (power, rest string) {
	if s == "" {
		return "", ""
	}
	if len(s) == 4 && decimals >= 4 && (s[0] == '-' || s[0] == '+') && digitRun(s[1:]) == 3 {
		return s, ""
	}
	from := s
	if before, _, found := strings.Cut(s, "10^"); found && plain.Listed(strings.TrimSpace(before), "x × * ·") {
		from = s[len(before)+2:]
	} else if c := s[0] | 0x20; c != 'e' && (c != 'd' || decimals == 0 && strings.IndexAny(s, "+-") != 1) {
		return "", s
	}
	if _, n := exponent(from); n > 0 {
		return from[1:n], from[n:]
	}
	return "", s
}

func digitRun(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// readSuffix takes what follows the digits, and counts the minus signs in it.
func (num *Numeral) readSuffix(s string) (minuses int, ok bool) {
	open := num.Bracketed
	for s != "" {
		t := strings.TrimLeft(s, " ")
		sign := currency(t)
		if strings.HasPrefix(t, "%") {
			sign = "%"
		}
		switch suffix, rest := cutMultiple(t); {
		case t == "":
			s = t
		case suffix != "" && num.Suffix == "":
			num.Suffix, s = suffix, rest
		case sign != "" && num.Sign == "":
			num.Sign, s = sign, t[len(sign):]
		case t[0] == ')' && open:
			open, s = false, t[1:]
		case t[0] == '-' && (len(t) == 1 || t[1] == ' ' && currency(t[2:]) != ""):
			minuses, s = minuses+1, t[1:]
		case num.isFootnote(t, len(t) < len(s)):
			num.Footnote, s = true, ""
		case isUnit(t):
			num.Suffix, s = t, ""
		default:
			return 0, false
		}
	}
	return minuses, !open
}

// isFootnote knows symbols, [1] and (p), the flag letters of statistical offices, and a trailing comment.
func (num *Numeral) isFootnote(s string, spaced bool) bool {
	last := len(s) - 1
	switch {
	case strings.Trim(s, "*#†‡§¶") == "", spaced && s[0] == '#':
		return true
	case strings.Trim(s, "¹²³⁴⁵⁶⁷⁸⁹⁰ᵃᵇᶜᵈᵉ⁽⁾") == "":
		return num.Value != 10 // 10³ is a power
	case s[0] == '[' && s[last] == ']', s[0] == '(' && s[last] == ')':
		return len(s) >= 3 && len(s) <= 4 && !strings.ContainsAny(s, "%.")
	case spaced && len(s) <= 3 && strings.Trim(s, "bcdefpru") == "":
		return true
	}
	return (spaced || num.Mark != NoMark) && plain.Listed(s, "a b c e p r u E P R")
}

// isUnit reports whether s could be a unit such as kg, °C or m/s2, or a scale such as M.
func isUnit(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	if len(s) > 12 || !unicode.IsLetter(first) && !unicode.Is(unicode.So, first) && first != '‰' ||
		plain.Listed(s, "st nd rd th") || first == 'x' && len(s) > 1 || digitRun(strings.TrimLeftFunc(s, unicode.IsLetter)) > 1 {
		return false
	}
	return !strings.ContainsAny(s, " \t,;|:_")
}
