package kernel

import (
	"slices"
	"strings"

	"regpath/internal/expr"
)

// parser reads this grammar, in which an argument is arithmetic:
//
//	sum     = product {"+" product}
//	product = factor {"*" factor}
//	factor  = number | atom ["[" column {"," column} "]"]
//	atom    = family ["(" argument {"," argument} ")"] | ["normalized"] "(" sum ")"
type parser struct {
	*expr.Scanner
	families int  // how many have been named
	free     bool // whether any of them follows the free width
	alone    int  // the offset of a term that allows no other, or −1
}

// Parse reads a formula. It also reports whether any term follows the free width.
func Parse(text string) (Term, bool, *expr.Fault) {
	p := &parser{Scanner: expr.NewScanner(text), alone: -1}
	t := p.sum()
	_, single := t.(call)
	switch {
	case p.At("-") || p.At("/"):
		p.Fail(p.Offset, "kernels can only be added and multiplied")
	case p.Kind != expr.End:
		p.Fail(p.Offset, `expected "+", "*" or the end`)
	case p.families == 0:
		p.Fail(0, "a weight needs a kernel to multiply, as in 2*gaussian")
	case p.alone >= 0 && !single:
		p.Fail(p.alone, "%s takes all the inputs, so it must stand alone", PrecomputedName)
	}
	return t, p.free, p.Fault
}

func (p *parser) sum() Term     { return p.joined(plus, p.product) }
func (p *parser) product() Term { return p.joined(times, p.factor) }

func (p *parser) joined(op connective, operand func() Term) Term {
	return joinedOf(op, expr.Separated(p.Scanner, string(op), operand))
}

func (p *parser) factor() Term {
	if p.At("-") || p.Kind == expr.Number && p.Value == 0 {
		p.Fail(p.Offset, "a weight must be above 0")
	}
	if p.Kind == expr.Number {
		return constant(p.Take().Value)
	}
	t := p.atom()
	if !p.Accept("[") {
		return t
	}
	defer p.Expect("]")
	return limited{t, expr.Separated(p.Scanner, ",", p.column)}
}

func (p *parser) column() string {
	t := p.Take()
	if t.Kind != expr.Word && t.Kind != expr.Quoted {
		p.Fail(t.Offset, "expected the name of a column, between quotes unless it is a word")
	}
	return t.Text
}

func (p *parser) atom() Term {
	if p.At("(") {
		return p.bracketed()
	}
	word := p.Take()
	name := strings.ToLower(word.Text)
	i := slices.IndexFunc(families, func(f family) bool { return f.Name == name })
	switch {
	case word.Kind != expr.Word:
		p.Fail(word.Offset, "expected a kernel: %s", familyNames())
	case name == normalizedFamily.Name:
		return normalization{p.bracketed()}
	case i < 0:
		p.Fail(word.Offset, "there is no such kernel; use %s", familyNames())
	default:
		return p.call(&families[i], word.Offset)
	}
	return nil
}

func (p *parser) bracketed() Term {
	p.Expect("(")
	defer p.Expect(")")
	if p.Fault != nil {
		return nil
	}
	return expr.Nested(p.Scanner, p.sum)
}

func (p *parser) call(f *family, offset int) Term {
	c := call{family: f}
	var offsets []int
	if p.Accept("(") && !p.Accept(")") {
		c.args = expr.Separated(p.Scanner, ",", func() *expr.Expr {
			offsets = append(offsets, p.Offset)
			return p.Expression()
		})
		p.Expect(")")
	}
	if !f.takes(len(c.args)) {
		p.Fail(offset, "write it as %s", f.usage())
	}
	for i := 0; i < len(c.args) && p.Fault == nil; i++ {
		if parameter := f.parameter(i); !parameter.allows(c.args[i]) {
			p.Fail(offsets[i], "the %s of %s must be %s", parameter.name, f.Name, parameter.rule)
		}
	}
	if f.Name == PrecomputedName {
		p.alone = offset
	}
	p.families++
	p.free = p.free || c.followsWidth()
	return c
}
