package solver

import (
	"strconv"
	"sync"

	"gonum.org/v1/gonum/floats"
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

func (c *combination) String() string {
	return "(" + join(c.parts, " "+string(c.op)+" ", Kernel.String) + ")"
}

// validate has nothing to report: only Bind combines kernels, and it checks them.
func (*combination) validate() error { return nil }

func (c *combination) evaluate(dst, at []float64, x points) {
	c.fold(dst, func(k Kernel, values []float64) { k.evaluate(values, at, x) })
}

func (c *combination) diagonal(dst []float64, x points) {
	c.fold(dst, func(k Kernel, values []float64) { k.diagonal(values, x) })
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

func (c constant) String() string                      { return strconv.FormatFloat(float64(c), 'g', -1, 64) }
func (c constant) bind(scope) (Kernel, error)          { return c, nil }
func (constant) validate() error                       { return nil }
func (c constant) evaluate(dst, _ []float64, _ points) { setAll(dst, float64(c)) }
func (c constant) diagonal(dst []float64, _ points)    { setAll(dst, float64(c)) }
