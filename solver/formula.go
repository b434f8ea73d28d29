package solver

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"regpath/internal/expr"
	"regpath/solver/internal/kernel"
)

// Formula is a kernel expression such as "gaussian + 0.5*linear[age]", with its
// width left open. Formulas that differ only in spacing, needless brackets or the
// spelling of numbers are equal. The zero value is "gaussian".
type Formula struct {
	text   string // canonical, or empty for the default
	fixed  bool   // no term follows the free width
	traits Traits // unless it is the default
}

const defaultFormula = "gaussian"

// ParseFormula reads a kernel expression. Any error is a [*SyntaxError].
func ParseFormula(text string) (Formula, error) {
	if len(text) > expr.MaxText {
		return Formula{}, &SyntaxError{text, expr.TooLong(text)}
	}
	t, free, fault := kernel.Parse(text)
	if fault != nil {
		return Formula{}, &SyntaxError{text, *fault}
	}
	switch f := (Formula{t.String(), !free, kernel.TraitsOf(t)}); {
	case len(f.text) > expr.MaxText:
		return Formula{}, &SyntaxError{text, expr.TooLong(text)}
	case f.text == defaultFormula:
		return Formula{}, nil
	default:
		return f, nil
	}
}

// term cannot fail, since the text came from a term.
func (f Formula) term() kernel.Term {
	t, _, _ := kernel.Parse(f.String())
	return t
}

// String returns the canonical text.
func (f Formula) String() string { return cmp.Or(f.text, defaultFormula) }

// MarshalText returns the canonical text.
func (f Formula) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText is [ParseFormula]. After an error f is unchanged.
func (f *Formula) UnmarshalText(text []byte) error {
	parsed, err := ParseFormula(string(text))
	if err == nil {
		*f = parsed
	}
	return err
}

// HasWidth reports whether any term follows the width that Bind is given.
func (f Formula) HasWidth() bool { return !f.fixed }

// Traits returns what may be assumed of the kernel.
func (f Formula) Traits() Traits {
	if f.text == "" {
		return kernel.TraitsOf(f.term())
	}
	return f.traits
}

// Terms returns the terms of a sum, or f alone. A weight that stands alone is no formula, and is left out.
func (f Formula) Terms() (terms []Formula) {
	for _, t := range kernel.Terms(f.term()) {
		if term, err := ParseFormula(t.String()); err == nil {
			terms = append(terms, term)
		}
	}
	return terms
}

// Periods returns those of the periodic kernels in f, in their input's own units.
func (f Formula) Periods() []float64 { return kernel.Periods(f.term()) }

// Precomputed reports whether the inputs are the kernel matrix itself. They must
// then be unscaled, with a column for each row and in the same order.
func (f Formula) Precomputed() bool { return f.text == kernel.PrecomputedName }

// Bind returns the kernel for a problem whose X has a column for each of inputs.
// The width is ignored unless [Formula.HasWidth].
func (f Formula) Bind(inputs []Input, width float64) (Kernel, error) {
	if err := f.checkWidth(width); err != nil {
		return nil, err
	}
	k, err := kernel.Bind(f.term(), slices.Clone(inputs), width)
	if err != nil {
		return nil, err
	}
	return sealed{k}, nil
}

// Kernel is [Formula.Bind] for inputs that are in their own units and go by the names x1, x2, …, however many they are.
func (f Formula) Kernel(width float64) Kernel {
	return sealed{kernel.Unbound(f.term(), width, f.checkWidth(width))}
}

func (f Formula) checkWidth(width float64) error {
	if f.HasWidth() {
		return kernel.CheckWidth(width)
	}
	return nil
}

// SyntaxError is a fault in a kernel expression: the text, the Offset in bytes before the fault, and the Reason.
type SyntaxError struct {
	Text string
	expr.Fault
}

// Error returns one line that quotes the place.
func (e *SyntaxError) Error() string {
	if strings.TrimSpace(e.Text) == "" {
		return "the kernel is empty: " + e.Reason
	}
	return "in the kernel, " + e.In(e.Text, strconv.Quote)
}
