package cell

import "strings"

// ParseClock reads a whole cell as a time of day or a duration, in seconds: 9:30, 09:30:15.5, 9:30 PM, 18.00.00,
// T09:30, 1200:00:00 or -0:45:00.
func ParseClock(s string) (seconds float64, ok bool) {
	switch {
	case len(s) < 4:
		return 0, false
	case s[0] == 'T' && s[3] == ':': // T1230 is more likely a label
		return parseISOTime(s[1:])
	case s[0] == '-' && strings.Count(s, ":") == 2:
		seconds, rest, ok := cutClock(s[1:])
		return -seconds, ok && rest == ""
	}
	seconds, rest, ok := cutClock(s)
	if ok && rest != "" {
		var offset float64
		offset, rest = CutZone(rest)
		seconds -= offset
	}
	return seconds, ok && rest == ""
}

// cutClock takes hours, minutes, any seconds and any AM or PM from the start of s.
func cutClock(s string) (seconds float64, rest string, ok bool) {
	n := digitRun(s)
	if n == 0 || n > 8 || len(s) < n+3 || s[n] != ':' && s[n] != '.' || digitRun(s[n+1:]) != 2 {
		return 0, "", false
	}
	hour, minute, separator, rest := atoi(s[:n]), atoi(s[n+1:n+3]), s[n], s[n+3:]
	if rest != "" && rest[0] == separator && digitRun(rest[1:]) == 2 {
		seconds, rest = cutSeconds(rest[1:])
	} else if separator == '.' || n > 3 {
		return 0, "", false
	}
	if half, after := cutHalfDay(rest); half >= 0 {
		if hour > 12 {
			return 0, "", false
		}
		hour, rest = hour%12+half, after
	}
	return 3600*float64(hour) + 60*float64(minute) + seconds, rest, minute < 60 && seconds < 61 && (separator == ':' || hour <= 24)
}

// cutSeconds takes two digits and any fraction.
func cutSeconds(s string) (seconds float64, rest string) {
	fraction, rest := cutFraction(s[2:])
	return float64(atoi(s[:2])) + fraction, rest
}

// cutFraction takes a point or a comma and the digits after it, if s starts with them.
func cutFraction(s string) (fraction float64, rest string) {
	if len(s) < 2 || s[0] != '.' && s[0] != ',' || !isDigit(s[1]) {
		return 0, s
	}
	n := digitRun(s[1:])
	kept := min(n, 9)
	return float64(atoi(s[1:1+kept])) / powersOfTen[kept], s[1+n:]
}

// cutHalfDay takes AM or PM, and returns the hour at which that half begins, or -1.
func cutHalfDay(s string) (hour int, rest string) {
	s = strings.TrimLeft(s, " ")
	if s == "" || s[0]|0x20 != 'a' && s[0]|0x20 != 'p' {
		return -1, ""
	}
	word, _, _ := strings.Cut(s, " ")
	switch strings.ToLower(word) {
	case "am", "a.m.":
		return 0, s[len(word):]
	case "pm", "p.m.":
		return 12, s[len(word):]
	}
	return -1, ""
}

// CutZone takes a zone's name, its offset or both from the start of s, and returns the seconds east of UTC.
func CutZone(s string) (offset float64, rest string) {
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

// letterRun counts the bytes of the word that starts s. Anything outside ASCII counts as a letter.
func letterRun(s string) int {
	n := 0
	for n < len(s) && (s[n]|0x20-'a' < 26 || s[n] >= 0x80) {
		n++
	}
	return n
}

// atoi reads a short run of digits.
func atoi(digits string) int {
	n := 0
	for i := range len(digits) {
		n = 10*n + int(digits[i]-'0')
	}
	return n
}
