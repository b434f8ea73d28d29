package kernel

import (
	"context"
	"fmt"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// Unbound returns a term's kernel for whatever inputs it meets, which it calls x1, x2, … and takes to be in their own units.
// If there is a fault, that is all that the kernel gives.
func Unbound(t Term, width float64, fault error) Kernel {
	return &unbound{term: t, width: width, fault: fault}
}

type unbound struct {
	Kernel // nil: only what over returns is evaluated
	term   Term
	width  float64
	fault  error
}

func (u *unbound) Validate() error { return u.fault }

func (u *unbound) over(centres dense.Matrix) (Kernel, error) {
	inputs := make([]Input, centres.Cols)
	for k := range inputs {
		in := Input{Name: fmt.Sprint("x", k+1), Unit: 1, Min: math.Inf(1), Max: math.Inf(-1)}
		for i := range centres.Rows {
			in.Min, in.Max = min(in.Min, centres.At(i, k)), max(in.Max, centres.At(i, k))
		}
		inputs[k] = in
	}
	k, err := Bind(u.term, inputs, u.width)
	if err != nil {
		return nil, err
	}
	return Over(k, centres)
}

func (*unbound) admit(context.Context, parallel.Team, dense.Matrix) error { return nil }
