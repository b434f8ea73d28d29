// Package expr is the one language of kernels' arguments, derived columns, subsets and synthetic formulas.
// It computes values and nothing else, and imports nothing of the project but its clocks, so every layer may use it.
package expr

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxDepth bounds the nesting of brackets, signs and powers.
const MaxDepth = 32

// Kind is the class of a token.
type Kind int

// The kinds of token.
const (
	End Kind = iota
	Number
	Duration // a number with a unit of time, such as 7d
	Date     // as in 2020-01-31, 2020-01-31T12:30 or 2020-01-31T12:30+01:00
	Word
	Quoted
	Symbol
)

// Token is one piece of the text.
type Token struct {
	Kind Kind
	// Text is the canonical spelling, or what stands between the quotes.
	Text string
	// Value is that of a number, or the seconds in a duration.
	Value float64
	// Offset is the number of bytes before the token.
	Offset int
}

// Fault is what is wrong with a text, and the number of bytes before it.
type Fault struct {
	Offset int
	Reason string
}

// An Error is a fault with the text that it is in.
type Error struct {
	Text string
	Fault
}

// Error returns one line that quotes the place.
func (e *Error) Error() string {
	if strings.TrimSpace(e.Text) == "" {
		return "it is empty: " + e.Reason
	}
	return e.In(e.Text, func(s string) string { return fmt.Sprintf("%#q", s) })
}

// In returns the reason, after a quotation of the fault's place in its text.
func (f Fault) In(text string, quote func(string) string) string {
	const shown = 20 // characters
	offset := min(max(f.Offset, 0), len(text))
	before, after := []rune(text[:offset]), []rune(text[offset:])
	if len(after) == 0 {
		return fmt.Sprintf("after %s: %s", quote(string(before[max(0, len(before)-shown):])), f.Reason)
	}
	return fmt.Sprintf("at %s (character %d): %s", quote(string(after[:min(len(after), shown)])), len(before)+1, f.Reason)
}

// Scanner stands at one token of a text. After the first fault it stands at the
// end for ever, so a parser need only look for one when it has finished.
type Scanner struct {
	Token
	Fault *Fault

	text        string
	next, depth int
}

// NewScanner returns a scanner at the first token.
func NewScanner(text string) *Scanner {
	s := &Scanner{text: text}
	s.Take()
	return s
}

// Fail records a fault, unless there is one already.
func (s *Scanner) Fail(offset int, format string, args ...any) {
	if s.Fault == nil {
		s.Fault = &Fault{offset, fmt.Sprintf(format, args...)}
	}
	s.Token = Token{Offset: len(s.text)}
}

// At reports whether the token is the given symbol.
func (s *Scanner) At(symbol string) bool { return s.Kind == Symbol && s.Text == symbol }

// Accept takes the token if it is the given symbol.
func (s *Scanner) Accept(symbol string) bool {
	if !s.At(symbol) {
		return false
	}
	s.Take()
	return true
}

// Expect takes a symbol that must come next.
func (s *Scanner) Expect(symbol string) {
	if !s.Accept(symbol) {
		s.Fail(s.Offset, "expected %q", symbol)
	}
}

// Nested returns what parse reads, one level deeper.
func Nested[T any](s *Scanner, parse func() T) T {
	if s.depth++; s.depth > MaxDepth {
		s.Fail(s.Offset, "it is nested more than %d deep", MaxDepth)
	}
	defer func() { s.depth-- }()
	return parse()
}

// Separated returns one or more items with a symbol between them.
func Separated[T any](s *Scanner, symbol string, item func() T) []T {
	items := []T{item()}
	for s.Accept(symbol) {
		items = append(items, item())
	}
	return items
}

var (
	numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	symbolPattern = regexp.MustCompile(`^(\*\*|[<>=!]=|<>|&&|\|\||[-+*/^()[\],<>=!&|])`)
	wordPattern   = regexp.MustCompile(`^[\pL_][\pL\pM\pN_.]*`)
)

// synonyms gives the canonical spelling of the symbols that have several.
var synonyms = map[string]string{"**": "^", "=": "==", "<>": "!=", "&&": and, "&": and, "||": or, "|": or, "!": not}

// Take returns the token and moves to the next.
func (s *Scanner) Take() Token {
	taken := s.Token
	if s.Fault != nil {
		return taken
	}
	rest := strings.TrimLeftFunc(s.text[s.next:], unicode.IsSpace)
	s.next = len(s.text) - len(rest)
	s.Token = Token{Offset: s.next}
	number, word := numberPattern.FindString(rest), wordPattern.FindString(rest)
	date, symbol := datePattern.FindString(rest), symbolPattern.FindString(rest)
	switch first, _ := utf8.DecodeRuneInString(rest); {
	case rest == "":
	case date != "":
		s.date(date)
	case number != "":
		s.number(number, wordPattern.FindString(rest[len(number):]))
	case word != "":
		s.emit(Word, word, len(word))
	case strings.ContainsRune("\"'`", first):
		s.quoted(rest[:1], rest[1:])
	case symbol != "":
		s.emit(Symbol, cmp.Or(synonyms[symbol], symbol), len(symbol))
	default:
		s.Fail(s.next, "%q has no meaning here, except in a name between quotes", first)
	}
	return taken
}

func (s *Scanner) emit(kind Kind, text string, bytes int) {
	s.Kind, s.Text, s.next = kind, text, s.next+bytes
}

const (
	day  = 24 * 60 * 60
	year = 365.2425 * day // the calendar's mean
)

var seconds = map[string]float64{"s": 1, "min": 60, "h": 3600, "d": day, "w": 7 * day, "mo": year / 12, "y": year}

func (s *Scanner) number(digits, unit string) {
	value, err := strconv.ParseFloat(digits, 64)
	text := strconv.FormatFloat(value, 'g', -1, 64) + unit
	switch {
	case err != nil:
		s.Fail(s.next, "the number is too large")
	case unit == "":
		s.Value = value
		s.emit(Number, text, len(digits))
	case seconds[unit] > 0:
		s.Value = value * seconds[unit]
		s.emit(Duration, text, len(digits)+len(unit))
	default:
		s.Fail(s.next, "put * after a factor, or use a unit of time: s, min, h, d, w, mo or y")
	}
}

func (s *Scanner) date(text string) {
	moment, ok := parseDate(text)
	if !ok {
		s.Fail(s.next, "there is no such date; write it as year-month-day")
		return
	}
	s.emit(Date, moment.String(), len(text))
}

// quoted reads a name up to its closing quote. A doubled quote stands for one.
func (s *Scanner) quoted(quote, rest string) {
	end := 0
	for {
		i := strings.Index(rest[end:], quote)
		if i < 0 {
			s.Fail(s.next, "the quote is not closed")
			return
		}
		if end += i; !strings.HasPrefix(rest[end+1:], quote) {
			break
		}
		end += 2
	}
	if name := rest[:end]; !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		s.Fail(s.next, "the name holds a character that cannot be shown")
		return
	}
	s.emit(Quoted, strings.ReplaceAll(rest[:end], quote+quote, quote), end+2)
}

// Quote returns the way to write a column's name: as it is, if it is a word that
// means nothing else.
func Quote(name string) string {
	if name != "" && name != pi && !strings.EqualFold(name, not) && wordPattern.FindString(name) == name {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
