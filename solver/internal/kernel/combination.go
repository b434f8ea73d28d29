package kernel

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

type connective string

const (
	plus  connective = "+"
	times connective = "*"
)

// combination is a sum or a product of kernels.
type combination struct {
	op    connective
	parts []Kernel
	room  sync.Pool // of *[]float64
}

// Sum returns the sum of some kernels.
func Sum(parts ...Kernel) Kernel { return &combination{op: plus, parts: parts} }

// Product returns the product of some kernels.
func Product(parts ...Kernel) Kernel { return &combination{op: times, parts: parts} }

func (c *combination) Validate() error {
	if len(c.parts) == 0 {
		return errors.New("a sum or a product needs at least one kernel")
	}
	for _, part := range c.parts {
		if err := validatePart(part); err != nil {
			return err
		}
	}
	return nil
}

func validatePart(k Kernel) error {
	switch {
	case k == nil:
		return errors.New("a part of the kernel is nil")
	case IsPrecomputed(k):
		return fmt.Errorf("%s takes all the inputs, so it must stand alone", PrecomputedName)
	}
	return k.Validate()
}

func (c *combination) over(centres dense.Matrix) (Kernel, error) {
	ready := &combination{op: c.op, parts: make([]Kernel, len(c.parts))}
	for i, part := range c.parts {
		var err error
		if ready.parts[i], err = Over(part, centres); err != nil {
			return nil, err
		}
	}
	return ready, nil
}

func (c *combination) admit(ctx context.Context, team parallel.Team, x dense.Matrix) error {
	for _, part := range c.parts {
		if err := Admit(ctx, team, part, x); err != nil {
			return err
		}
	}
	return nil
}

func (c *combination) Evaluate(dst, at []float64, x Points) {
	c.fold(dst, func(k Kernel, values []float64) { k.Evaluate(values, at, x) })
}

func (c *combination) Diagonal(dst []float64, x Points) {
	c.fold(dst, func(k Kernel, values []float64) { k.Diagonal(values, x) })
}

// fold combines in dst the values that fill gives for each part.
func (c *combination) fold(dst []float64, fill func(k Kernel, values []float64)) {
	room := borrow[[]float64](&c.room)
	defer c.room.Put(room)
	*room = resized(*room, len(dst))
	fill(c.parts[0], dst)
	for _, part := range c.parts[1:] {
		fill(part, *room)
		if c.op == plus {
			floats.Add(dst, *room)
		} else {
			floats.Mul(dst, *room)
		}
	}
}

// constant is a weight, as a term and as a kernel.
type constant float64

// Constant returns the kernel that is c everywhere.
func Constant(c float64) Kernel { return constant(c) }

func (c constant) Validate() error {
	if c > 0 && finite(float64(c)) {
		return nil
	}
	return fmt.Errorf("a weight must be a finite number above 0, not %v", c)
}

func (c constant) String() string                      { return strconv.FormatFloat(float64(c), 'g', -1, 64) }
func (c constant) bind(scope) (Kernel, error)          { return c, nil }
func (c constant) Evaluate(dst, _ []float64, _ Points) { setAll(dst, float64(c)) }
func (c constant) Diagonal(dst []float64, _ Points)    { setAll(dst, float64(c)) }
