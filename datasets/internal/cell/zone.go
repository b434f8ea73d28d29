package cell

import (
	"strings"

	"regpath/datasets/internal/plain"
)

// A Zone is what a date says of its clock: an offset, a name in the IANA database, both or neither.
type Zone struct {
	Offset Offset
	Name   string
}

// An Offset is how far a time was written to be ahead of UTC.
type Offset struct {
	Seconds int
	// Given is false if the time had neither an offset nor the short name of one.
	Given bool
}

// CutOffset takes an offset, its short name or both from the start of s.
func CutOffset(s string) (Offset, string) {
	seconds, rest := cutZone(s)
	return Offset{int(seconds), len(rest) < len(strings.TrimLeft(s, " "))}, rest
}

// cutZoneName takes the name of a zone from the end of s, as in 12:00 Europe/Berlin and 12:00+01:00[Europe/Berlin].
func cutZoneName(s string) (rest, name string) {
	if isDigit(s[len(s)-1]) {
		return s, ""
	}
	start := strings.LastIndexAny(s, " [")
	name = strings.TrimSuffix(s[start+1:], "]")
	area, _, ok := strings.Cut(name, "/")
	if start < 0 || !ok || !plain.Listed(area, "Africa America Antarctica Arctic Asia Atlantic Australia Europe Indian Pacific "+
		"Etc US Canada Brazil Chile Mexico") {
		return s, ""
	}
	return strings.TrimRight(s[:start], " "), name
}

// cutZone takes a zone's name, its offset or both from the start of s, and returns the seconds east of UTC.
func cutZone(s string) (offset float64, rest string) {
	s = strings.TrimLeft(s, " ")
	name := s[:letterRun(s)]
	if hours, ok := zoneHours(name); ok {
		offset, s = 3600*hours, strings.TrimLeft(s[len(name):], " ")
	}
	if len(s) < 2 || s[0] != '+' && s[0] != '-' {
		return offset, s
	}
	var hours, minutes int
	switch n := digitRun(s[1:]); {
	case n == 4:
		hours, minutes, rest = atoi(s[1:3]), atoi(s[3:5]), s[5:]
	case n != 1 && n != 2:
		return offset, s
	case strings.HasPrefix(s[1+n:], ":") && digitRun(s[2+n:]) == 2:
		hours, minutes, rest = atoi(s[1:1+n]), atoi(s[2+n:4+n]), s[4+n:]
	default:
		hours, rest = atoi(s[1:1+n]), s[1+n:]
	}
	if hours > 14 || minutes > 59 {
		return offset, s
	}
	offset = float64(3600*hours + 60*minutes)
	if s[0] == '-' {
		offset = -offset
	}
	// After an offset, a name only repeats it: "-0700 MST", "+0100 (Central European Time)".
	rest = strings.TrimLeft(rest, " ")
	if letterRun(rest) == len(rest) || strings.IndexAny(rest, "([") == 0 {
		rest = ""
	}
	return offset, rest
}

// zoneHours knows the zones of RFC 822 and a few others whose names mean one thing.
func zoneHours(name string) (hours float64, ok bool) {
	switch name {
	case "Z", "z", "UT", "UTC", "GMT", "WET":
		return 0, true
	case "CET", "WEST", "BST":
		return 1, true
	case "CEST", "EET":
		return 2, true
	case "EEST", "MSK":
		return 3, true
	case "JST", "KST":
		return 9, true
	case "AEST":
		return 10, true
	case "AEDT":
		return 11, true
	case "EDT":
		return -4, true
	case "EST", "CDT":
		return -5, true
	case "CST", "MDT":
		return -6, true
	case "MST", "PDT":
		return -7, true
	case "PST":
		return -8, true
	}
	return 0, false
}
