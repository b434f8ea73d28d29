package kernel

import (
	"fmt"
	"strings"

	"regpath/internal/expr"
)

// A Term is a part of a formula. Its String is canonical.
type Term interface {
	fmt.Stringer
	bind(scope) (Kernel, error)
	traits() Traits
}

// call is a kernel of one family.
type call struct {
	family *family
	args   []*expr.Expr
}

func (c call) followsWidth() bool { return c.family.width && len(c.args) == len(c.family.parameters) }

func (c call) String() string {
	if len(c.args) == 0 {
		return c.family.Name
	}
	return c.family.Name + "(" + join(c.args, ", ", (*expr.Expr).String) + ")"
}

func (c call) bind(s scope) (Kernel, error) {
	if c.family.width && !c.followsWidth() {
		s.width = c.args[len(c.args)-1].Value()
	}
	return c.family.build(s, c.args)
}

// joined is a sum or a product of two terms or more.
type joined struct {
	op    connective
	terms []Term
}

func (j joined) String() string {
	if j.op == plus {
		return join(j.terms, " + ", Term.String)
	}
	return join(j.terms, "*", func(t Term) string {
		if inner, ok := t.(joined); ok && inner.op == plus {
			return "(" + t.String() + ")"
		}
		return t.String()
	})
}

func (j joined) bind(s scope) (Kernel, error) {
	k := &combination{op: j.op}
	for _, t := range j.terms {
		part, err := t.bind(s)
		if err != nil {
			return nil, err
		}
		k.parts = append(k.parts, part)
	}
	return k, nil
}

// limited is a term that sees only some columns.
type limited struct {
	Term
	columns []string
}

func (l limited) String() string {
	columns := "[" + join(l.columns, ", ", expr.Quote) + "]"
	switch l.Term.(type) {
	case call, normalization:
		return l.Term.String() + columns
	default:
		return "(" + l.Term.String() + ")" + columns
	}
}

func (l limited) bind(s scope) (Kernel, error) {
	s, err := s.only(l.columns)
	if err != nil {
		return nil, err
	}
	return l.Term.bind(s)
}

func join[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}
