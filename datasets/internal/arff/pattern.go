package arff

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"regpath/datasets/internal/cell"
)

// pattern is a spelling of dates in the language of Java's SimpleDateFormat. Go's layouts cannot stand in for it:
// they have no way to quote text, no week dates, and no milliseconds without a point.
type pattern struct {
	text  string
	items []item
	dated bool // it has more than a time of day
}

// item is a run of one letter, which stands for a field, or else a character that stands for itself.
type item struct {
	letter  byte
	count   int
	literal byte
}

const (
	dateLetters  = "yYMLdDwu"
	clockLetters = "HkhKmsS"
	wordLetters  = "GEazZX"
)

func (it item) isNumber() bool {
	return strings.IndexByte(dateLetters+clockLetters, it.letter) >= 0 && (it.count < 3 || it.letter != 'M' && it.letter != 'L')
}

func compile(text string) (*pattern, error) {
	const longest = 200
	if len(text) > longest {
		return nil, errors.New("is too long")
	}
	p := &pattern{text: text}
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], "''"):
			p.items, i = append(p.items, item{literal: c}), i+1
		case c == '\'':
			quoted = !quoted
		case quoted || c|0x20-'a' >= 26 || c == 'T': // a pattern in single quotes has lost those around its T
			p.items = append(p.items, item{literal: c})
		case strings.IndexByte(dateLetters+clockLetters+wordLetters, c) < 0:
			return nil, fmt.Errorf("has the unknown letter %c", c)
		default:
			n := len(text[i:]) - len(strings.TrimLeft(text[i:], text[i:i+1]))
			p.items, i = append(p.items, item{letter: c, count: n}), i+n-1
			p.dated = p.dated || strings.IndexByte(dateLetters, c) >= 0
		}
	}
	return p, nil
}

// moment is a date in the making. What the pattern leaves out is as on 1 January 1970.
type moment struct {
	year, month, day int
	dayOfYear, week  int // -1 if not given
	weekday          int
	hour             int
	clock            float64 // seconds besides the hours
	offset           cell.Offset
	half             int // the hour at which AM or PM begins, or -1

	shortYear bool
	matched   bool    // the text has the pattern's form, though there may be no such date
	seconds   float64 // since 1970 UTC
}

func (p *pattern) parse(s string) (m moment, ok bool) {
	m = moment{year: 1970, month: 1, day: 1, dayOfYear: -1, week: -1, weekday: 1, half: -1}
	valid := true
	for i, it := range p.items {
		switch {
		case it.literal == ' ':
			s, ok = strings.TrimLeft(s, " "), true
		case it.letter == 0:
			s, ok = strings.CutPrefix(s, string([]byte{it.literal}))
		case it.isNumber():
			s = strings.TrimLeft(s, " ")
			n := min(9, len(s)-len(strings.TrimLeft(s, "0123456789")))
			if i+1 < len(p.items) && p.items[i+1].isNumber() { // only the count parts two fields that touch
				n = min(n, it.count)
			}
			valid = m.setNumber(it, s[:n]) && valid
			s, ok = s[n:], n > 0
		default:
			s, ok = m.cutWord(it, strings.TrimLeft(s, " "))
		}
		if !ok {
			return m, false
		}
	}
	if m.matched = s == ""; !m.matched || !valid {
		return m, false
	}
	m.seconds, ok = m.midnight()
	if m.half >= 0 && m.hour <= 12 {
		m.hour = m.hour%12 + m.half
	}
	m.seconds += 3600*float64(m.hour) + m.clock - float64(m.offset.Seconds)
	return m, ok
}

func (m *moment) midnight() (float64, bool) {
	switch {
	case m.week >= 0:
		return cell.WeekDay(m.year, m.week, m.weekday)
	case m.dayOfYear >= 0:
		return cell.Ordinal(m.year, m.dayOfYear)
	}
	return cell.Midnight(m.year, m.month, m.day)
}

// setNumber reports whether the digits are in the field's range.
func (m *moment) setNumber(it item, digits string) bool {
	n, err := strconv.Atoi(digits)
	switch it.letter {
	case 'y', 'Y':
		m.year, m.shortYear = n, len(digits) == 2
		if m.shortYear {
			m.year = cell.FullYear(n)
		}
	case 'M', 'L':
		m.month = n
	case 'd':
		m.day = n
	case 'D':
		m.dayOfYear = n
	case 'w':
		m.week = n
	case 'u':
		m.weekday = n
	case 'H', 'h', 'K': // without AM or PM, hh is a slip for HH
		m.hour = n
		return n <= 24
	case 'k':
		m.hour = n % 24
		return n <= 24
	case 'm':
		m.clock += 60 * float64(n)
		return n < 60
	case 's':
		m.clock += float64(n)
		return n <= 60
	default: // milliseconds, or finer if there are more digits
		m.clock += float64(n) / math.Pow10(max(3, len(digits)))
	}
	return err == nil
}

// cutWord takes a name or a zone from the start of s.
func (m *moment) cutWord(it item, s string) (rest string, ok bool) {
	if strings.IndexByte("zZX", it.letter) >= 0 {
		m.offset, rest = cell.CutOffset(s)
		return rest, m.offset.Given
	}
	rest = strings.TrimLeftFunc(s, unicode.IsLetter)
	word := strings.ToLower(s[:len(s)-len(rest)])
	switch it.letter {
	case 'a':
		m.half = 12 * slices.Index([]string{"am", "pm"}, word)
		return rest, m.half >= 0
	case 'G':
		return rest, word == "ad" || word == "ce"
	case 'E':
		m.weekday = 1 + slices.IndexFunc([]string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"},
			func(day string) bool { return strings.HasPrefix(word, day) })
		return rest, word != ""
	default:
		m.month = cell.Month(word)
		return rest, m.month > 0
	}
}
