package expr

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"regpath/internal/clock"
)

const (
	pi      = "pi"
	and     = "and"
	or      = "or"
	not     = "not"
	missing = "missing"
)

// MaxText bounds the bytes in an expression, and so the work for each row.
const MaxText = 4096

// TooLong returns the fault of a text that takes more than [MaxText] bytes, as it stands or once it is spelled out.
func TooLong(text string) Fault {
	end := min(len(text), MaxText)
	for 0 < end && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return Fault{end, fmt.Sprintf("it is longer than %d bytes", MaxText)}
}

// Parse reads a text that is one expression. Any error is an [*Error].
func Parse(text string) (*Expr, error) {
	if len(text) > MaxText {
		return nil, &Error{text, TooLong(text)}
	}
	s := NewScanner(text)
	e := s.Expression()
	if s.Kind == Word {
		s.Fail(s.Offset, "expected an operator; a name with spaces goes between backticks, and text between quotes")
	} else if s.Kind != End {
		s.Fail(s.Offset, "expected an operator or the end")
	}
	if s.Fault != nil {
		return nil, &Error{text, *s.Fault}
	}
	return e, nil
}

// Expression reads this grammar:
//
//	expression  = conjunction {"or" conjunction}
//	conjunction = denial {"and" denial}
//	denial      = "not" denial | sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
//	sum         = product {("+" | "-") product}
//	product     = signed {("*" | "/") signed}
//	signed      = "-" signed | operand ["^" signed]
//	operand     = number | duration | date | name | function "(" expression ["," expression] ")" | "(" expression ")"
func (s *Scanner) Expression() *Expr { return s.chain(s.conjunction, disjoined, or) }

func (s *Scanner) conjunction() *Expr { return s.chain(s.denial, conjoined, and) }
func (s *Scanner) sum() *Expr         { return s.chain(s.product, additive, "+", "-") }
func (s *Scanner) product() *Expr     { return s.chain(s.signed, multiplicative, "*", "/") }

// atOperator is [Scanner.At] for operators, some of which are words.
func (s *Scanner) atOperator(operators ...string) bool {
	return (s.Kind == Symbol || s.Kind == Word) && slices.Contains(operators, strings.ToLower(s.Text))
}

// chain reads operands that associate to the left.
func (s *Scanner) chain(operand func() *Expr, level precedence, symbols ...string) *Expr {
	left := operand()
	for s.atOperator(symbols...) {
		left = s.infix(left, level, operand)
	}
	return left
}

func (s *Scanner) infix(left *Expr, level precedence, right func() *Expr) *Expr {
	t := s.Take()
	symbol := strings.ToLower(t.Text)
	return &Expr{level: level, text: symbol, offset: t.Offset, binary: operators[symbol], args: []*Expr{left, right()}}
}

func (s *Scanner) denial() *Expr {
	if s.atOperator(not) && !s.namesColumn() {
		return &Expr{level: denied, text: not, offset: s.Take().Offset, unary: deny, args: []*Expr{Nested(s, s.denial)}}
	}
	comparisons := []string{"<", "<=", ">", ">=", "==", "!="}
	e := s.sum()
	if s.atOperator(comparisons...) {
		e = s.infix(e, compared, s.sum)
		if s.atOperator(comparisons...) {
			s.Fail(s.Offset, "join two comparisons with and, as in 1 < x and x < 2")
		}
	}
	return e
}

// namesColumn reports whether the token is a word that no operand follows.
func (s *Scanner) namesColumn() bool {
	ahead := *s
	ahead.Take()
	return s.Kind == Word && (ahead.Kind == End || ahead.Kind == Symbol && !ahead.atOperator("(", "-", not))
}

func (s *Scanner) signed() *Expr {
	if s.At("-") {
		return &Expr{level: negated, text: "-", offset: s.Take().Offset, unary: negate, args: []*Expr{Nested(s, s.signed)}}
	}
	base := s.operand()
	if s.At("^") {
		return &Expr{level: raised, text: "^", offset: s.Take().Offset, binary: power, args: []*Expr{base, Nested(s, s.signed)}}
	}
	return base
}

func (s *Scanner) operand() *Expr {
	switch t := s.Take(); {
	case t.Kind == Number || t.Kind == Duration:
		return &Expr{text: t.Text, offset: t.Offset, value: t.Value, timed: t.Kind == Duration}
	case t.Kind == Date:
		d, _ := parseDate(t.Text)
		return &Expr{text: t.Text, offset: t.Offset, value: d.on(clock.Zone{}), date: d}
	case t.Kind == Word && s.Accept("("):
		return s.call(t)
	case t.Kind == Word && t.Text == pi:
		return &Expr{text: pi, offset: t.Offset, value: math.Pi}
	case t.Kind == Word || t.Kind == Quoted:
		return &Expr{text: Quote(t.Text), offset: t.Offset, column: &t.Text, quoted: t.Kind == Quoted && s.text[t.Offset] != '`'}
	case t.Text == "(":
		defer s.Expect(")")
		return Nested(s, s.Expression)
	default:
		s.Fail(t.Offset, "expected a number, a column or a function")
		return &Expr{}
	}
}

func (s *Scanner) call(name Token) *Expr {
	e := &Expr{text: strings.ToLower(name.Text), offset: name.Offset}
	e.unary, e.binary = ofOne[e.text], ofTwo[e.text]
	if of := ofDate[e.text]; of != nil {
		e.unary = datePart(of, clock.Zone{})
	}
	if e.unary == nil && e.binary == nil {
		names := slices.Concat(slices.Collect(maps.Keys(ofOne)), slices.Collect(maps.Keys(ofTwo)), slices.Collect(maps.Keys(ofDate)))
		slices.Sort(names)
		s.Fail(name.Offset, "there is no such function%s; use %s", Suggest(e.text, names), strings.Join(names, ", "))
	}
	e.args = []*Expr{Nested(s, s.Expression)}
	if e.binary != nil {
		s.Expect(",")
		e.args = append(e.args, Nested(s, s.Expression))
	}
	s.Expect(")")
	return e
}
