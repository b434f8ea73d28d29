package expr

import (
	"maps"
	"math"
	"slices"
	"strings"
)

const pi = "pi"

// Arithmetic reads an expression of numbers, columns, + − * / ^ and functions.
func (s *Scanner) Arithmetic() *Expr { return s.chain(s.product, additive, "+", "-") }

func (s *Scanner) product() *Expr { return s.chain(s.signed, multiplicative, "*", "/") }

// chain reads operands that associate to the left.
func (s *Scanner) chain(operand func() *Expr, level precedence, symbols ...string) *Expr {
	left := operand()
	for slices.ContainsFunc(symbols, s.At) {
		symbol := s.Take().Text
		left = &Expr{level: level, text: symbol, binary: operators[symbol], args: []*Expr{left, operand()}}
	}
	return left
}

func (s *Scanner) signed() *Expr {
	if s.Accept("-") {
		return &Expr{level: negated, text: "-", unary: negate, args: []*Expr{Nested(s, s.signed)}}
	}
	base := s.operand()
	if s.Accept("^") {
		return &Expr{level: raised, text: "^", binary: math.Pow, args: []*Expr{base, Nested(s, s.signed)}}
	}
	return base
}

func (s *Scanner) operand() *Expr {
	switch t := s.Take(); {
	case t.Kind == Number || t.Kind == Duration:
		return &Expr{text: t.Text, value: t.Value, timed: t.Kind == Duration}
	case t.Kind == Word && s.Accept("("):
		return s.call(t)
	case t.Kind == Word && t.Text == pi:
		return &Expr{text: pi, value: math.Pi}
	case t.Kind == Word || t.Kind == Quoted:
		return &Expr{text: Quote(t.Text), column: &t.Text}
	case t.Text == "(":
		defer s.Expect(")")
		return Nested(s, s.Arithmetic)
	default:
		s.Fail(t.Offset, "expected a number, a column or a function")
		return &Expr{}
	}
}

func (s *Scanner) call(name Token) *Expr {
	e := &Expr{text: strings.ToLower(name.Text)}
	e.unary, e.binary = ofOne[e.text], ofTwo[e.text]
	if e.unary == nil && e.binary == nil {
		names := slices.AppendSeq(slices.Collect(maps.Keys(ofOne)), maps.Keys(ofTwo))
		slices.Sort(names)
		s.Fail(name.Offset, "there is no such function; use %s", strings.Join(names, ", "))
	}
	e.args = []*Expr{Nested(s, s.Arithmetic)}
	if e.binary != nil {
		s.Expect(",")
		e.args = append(e.args, Nested(s, s.Arithmetic))
	}
	s.Expect(")")
	return e
}
