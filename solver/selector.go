package solver

import "fmt"

// Selector is a rule for choosing γ.
type Selector int

// The selectors.
const (
	// LOO minimizes the leave-one-out error.
	LOO Selector = iota
)

// criterion scores a step; the least score wins.
type criterion func(Step) float64

func (s Selector) criterion() (criterion, error) {
	switch s {
	case LOO:
		return func(step Step) float64 { return step.LOOMSE }, nil
	default:
		return nil, fmt.Errorf("there is no selector %d", int(s))
	}
}
