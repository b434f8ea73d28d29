package cell

import "strings"

// ParseClock reads a whole cell as a time of day or a duration, in seconds: 9:30, 09:30:15.5, 9:30 PM, 18.00.00,
// T09:30, 1200:00:00 or -0:45:00.
func ParseClock(s string) (seconds float64, ok bool) {
	switch {
	case len(s) < 4:
		return 0, false
	case s[0] == 'T' && s[3] == ':': // T1230 is more likely a label
		seconds, offset, ok := parseISOTime(s[1:])
		return seconds - float64(offset.Seconds), ok
	case s[0] == '-' && strings.Count(s, ":") == 2:
		seconds, rest, ok := cutClock(s[1:])
		return -seconds, ok && rest == ""
	}
	seconds, rest, ok := cutClock(s)
	if ok && rest != "" {
		var offset float64
		offset, rest = cutZone(rest)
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
