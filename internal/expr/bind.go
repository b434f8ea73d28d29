package expr

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"regpath/internal/clock"
)

// A Type is what values mean.
type Type uint8

// The types. A time is in seconds since 1970, and text is an index into its levels.
const (
	Numbers Type = iota
	Times
	Texts
)

func (t Type) String() string { return [...]string{"a number", "a date", "text"}[t] }

// A Column is what an expression needs to know of a table's column, or of its own result.
type Column struct {
	// Name is the table's own spelling.
	Name   string
	Type   Type
	Levels []string
	Zone   clock.Zone
}

// A Bound expression has had its names found and its types checked. Its columns go by the table's own names.
type Bound struct {
	*Expr
	Type   Type
	Levels []string
	// Zone is that of the first column of times that it reads.
	Zone clock.Zone
	// Doubts name each text that is compared with a column which never holds it.
	Doubts []string
}

// Bind reads an expression of a table's columns. Any error is an [*Error].
//
// What stands between quotes is a column, as it is in a kernel, except where it is compared: it is then text beside text,
// and a date beside a date. If both sides are quoted, the first that names a column is one. Backticks always name a column.
func Bind(text string, find func(name string) (Column, error)) (Bound, error) {
	e, err := Parse(text)
	if err != nil {
		return Bound{}, err
	}
	b := binder{find: find, zones: Zones{}}
	bound := b.bind(e)
	if b.fault != nil {
		return Bound{}, &Error{text, *b.fault}
	}
	bound.Expr, bound.Doubts = bound.On(b.zones), b.doubts
	bound.Zone, _ = bound.zone(b.zones)
	return bound, nil
}

type binder struct {
	find   func(name string) (Column, error)
	zones  Zones
	fault  *Fault
	doubts []string
}

func (b *binder) fail(at *Expr, format string, args ...any) {
	if b.fault == nil {
		b.fault = &Fault{at.offset, fmt.Sprintf(format, args...)}
	}
}

// bind rewrites a tree that nothing else holds.
func (b *binder) bind(e *Expr) Bound {
	switch {
	case b.fault != nil:
		return Bound{Expr: e}
	case e.column != nil:
		c, err := b.find(*e.column)
		if err != nil {
			b.fail(e, "%v", err)
		}
		if e.column = &c.Name; c.Type == Times {
			b.zones[c.Name] = c.Zone
		}
		return Bound{Expr: e, Type: c.Type, Levels: c.Levels}
	case e.date != nil:
		return Bound{Expr: e, Type: Times}
	case e.level == compared:
		b.compare(e)
		return Bound{Expr: e}
	}
	var types []Type
	for _, arg := range e.args {
		if types = append(types, b.bind(arg).Type); slices.Contains(types, Texts) && e.text != missing {
			b.fail(arg, `%v holds text, which can only be compared, as in %[1]v == "a"`, arg)
		}
	}
	if ofDate[e.text] != nil && types[0] != Times {
		b.fail(e, "%s needs a date, and %v is %v", e.text, e.args[0], types[0])
	}
	return Bound{Expr: e, Type: e.typeOf(types)}
}

// typeOf returns the type of e, given those of its arguments. A date stays one if it is moved, or is the earlier or later of two.
func (e *Expr) typeOf(args []Type) Type {
	switch {
	case len(args) < 2:
		return Numbers
	case e.text == "+" && args[0] != args[1], e.text == "-" && args[0] == Times && args[1] == Numbers,
		(e.text == "min" || e.text == "max") && args[0] == Times && args[1] == Times:
		return Times
	default:
		return Numbers
	}
}

func (b *binder) compare(e *Expr) {
	lead := 0 // the side that says what the other is
	if first := e.args[0]; first.quoted && (b.lacks(first) && (!e.args[1].quoted || !b.lacks(e.args[1])) || b.holdsText(e.args[1])) {
		lead = 1
	}
	var sides [2]Bound
	sides[lead] = b.bind(e.args[lead])
	sides[1-lead] = b.beside(e.args[1-lead], sides[lead])
	switch left, right := sides[0], sides[1]; {
	case left.Type != right.Type && (left.Type == Texts || right.Type == Texts):
		b.fail(e, "%v is %v and %v is %v, so they cannot be compared; text goes between quotes", left.Expr, left.Type, right.Expr, right.Type)
	case left.Type != right.Type:
		b.fail(e, "%v is %v and %v is %v, so they cannot be compared; write a date as 2020-01-31, or take its year(...)", left.Expr, left.Type, right.Expr, right.Type)
	case left.Type == Texts:
		holds := e.binary
		e.binary = func(i, j float64) float64 {
			if math.IsNaN(i) || math.IsNaN(j) {
				return math.NaN()
			}
			return holds(float64(strings.Compare(left.Levels[int(i)], right.Levels[int(j)])), 0)
		}
	}
}

// lacks reports whether a name is no column's.
func (b *binder) lacks(name *Expr) bool {
	_, err := b.find(*name.column)
	return err != nil
}

// holdsText reports whether e can only be a column, and one of text.
func (b *binder) holdsText(e *Expr) bool {
	if e.column == nil || e.quoted {
		return false
	}
	c, _ := b.find(*e.column)
	return c.Type == Texts
}

// beside binds one side of a comparison, given the other.
func (b *binder) beside(e *Expr, other Bound) Bound {
	if e.column == nil || b.fault != nil {
		return b.bind(e)
	}
	text := *e.column
	moment, isDate := parseDate(text)
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case other.Type == Texts && !e.quoted && b.lacks(e) && slices.Contains(other.Levels, text):
		b.fail(e, "text goes between quotes, as in %v == %q", other.Expr, text)
	case !e.quoted:
	case other.Type == Texts:
		if !slices.Contains(other.Levels, text) {
			b.doubts = append(b.doubts, fmt.Sprintf("%v is never %q%s", other.Expr, text, Suggest(text, other.Levels)))
		}
		e.column = nil
		return Bound{Expr: e, Type: Texts, Levels: []string{text}}
	case !b.lacks(e):
	case isDate:
		e.column, e.date = nil, moment
		return Bound{Expr: e, Type: Times}
	case err == nil: // codes that were text in one file may be all numbers in the next
		e.column, e.value = nil, number
		return Bound{Expr: e}
	case other.Type == Times:
		b.fail(e, "it is neither a column nor a date such as 2020-01-31")
	}
	return b.bind(e)
}

// Definition parts NAME=EXPR. The name may be between quotes.
func Definition(text string) (name, expression string, err error) {
	name, expression, ok := strings.Cut(text, "=")
	if s := NewScanner(text); s.Kind == Quoted {
		name = s.Take().Text
		expression, ok = strings.CutPrefix(text[s.Offset:], "=")
	} else if strings.ContainsAny(name, "<>!\"'`") || strings.HasPrefix(expression, "=") {
		ok = false
	}
	if name = strings.TrimSpace(name); !ok || name == "" {
		return "", "", fmt.Errorf("%#q lacks a name; write NAME=EXPR, as in ratio=a/b", text)
	}
	return name, strings.TrimSpace(expression), nil
}
