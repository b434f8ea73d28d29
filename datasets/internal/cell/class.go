package cell

import "strings"

// Class is what a cell looks like.
type Class uint8

// The classes.
const (
	Gap      Class = iota // empty, or a spelling of a missing value
	Word                  // anything else
	Number                // -1,234.5 or $12
	Quantity              // a number with a word after it: 12 kg
	Time                  // a date, a time of day or a duration
	Classes               // the number of classes
)

// IsValue reports whether the class is a number or a time for certain.
func (c Class) IsValue() bool { return c == Number || c == Time }

// Classify tells what a trimmed cell looks like.
func Classify(s string) Class {
	if IsMissing(s) || IsInfinite(s) {
		return Gap
	}
	num, isNumber := ParseNumber(s)
	if isNumber && num.Suffix == "" {
		return Number
	}
	if _, ok := ParseDate(s); ok {
		return Time
	}
	if _, ok := ParseClock(s); ok {
		return Time
	}
	if isNumber {
		return Quantity
	}
	if IsDuration(s) {
		return Time
	}
	return Word
}

// IsMissingText reports whether s means "no value" even among words, where "none" and "-" may be categories.
func IsMissingText(s string) bool {
	switch s {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "<NA>", `\N`, "?", "(null)", "[NULL]", "#N/A":
		return true
	}
	return s[0] == '#' && isSpreadsheetError(s)
}

// IsMissing reports whether s means "no value" among numbers or dates.
func IsMissing(s string) bool {
	if s == "" || s == "0000-00-00" || s == "0000-00-00 00:00:00" {
		return true
	}
	if len(s) > 16 || isDigit(s[len(s)-1]) && !strings.HasPrefix(s, "Err:") {
		return false
	}
	if IsMissingText(s) || strings.Trim(s, "-.*?_/#:–—−… \u00a0") == "" {
		return true
	}
	switch strings.ToLower(s) {
	case "na", "n/a", "n.a.", "n.a", "n/d", "n.d.", "nd", "k.a.", "nan", "-nan", "+nan", "nan(ind)", "-nan(ind)", "null", "nil",
		"none", "missing", "unknown", "undefined", "no data", "nodata", "not available", "(na)", "(x)", "[x]", "<null>",
		"1.#qnan", "-1.#qnan", "1.#ind", "-1.#ind":
		return true
	}
	// LibreOffice's errors, and Eurostat's colon with a flag.
	return strings.HasPrefix(s, "Err:") || strings.HasPrefix(s, ": ") && len(s) <= 5
}

func isSpreadsheetError(s string) bool {
	switch s {
	case "#NA", "#N/A N/A", "#NV", "#NAME?", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
		"#ERROR!", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#N/D":
		return true
	}
	return false
}

// IsInfinite reports whether s spells an infinity.
func IsInfinite(s string) bool {
	if s == "" || len(s) > 12 || isDigit(s[len(s)-1]) {
		return false
	}
	switch strings.ToLower(strings.TrimLeft(s, "+-−")) {
	case "inf", "infinity", "∞", "1.#inf":
		return true
	}
	return false
}

// Trim removes spaces and padding from the ends of a cell.
func Trim(s string) string {
	for s != "" && isPadding(s[0]) {
		s = s[1:]
	}
	for s != "" && isPadding(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func isPadding(c byte) bool { return c <= ' ' && c != '\x1b' }
