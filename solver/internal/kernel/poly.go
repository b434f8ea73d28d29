package kernel

import (
	"fmt"
	"math"
	"math/bits"

	"regpath/internal/expr"
)

const maxDegree = 100

var polyFamily = family{
	Family: Family{
		Name: "poly", Example: "poly(3)", Definition: "(x·x′/σ² + 1)^p",
		About: "Polynomials up to degree p; the width sets how much the higher powers cost.",
	},
	parameters: []parameter{{"degree", fmt.Sprintf("a whole number from 1 to %d", maxDegree), func(e *expr.Expr) bool {
		return positive("").allows(e) && e.Value() <= maxDegree && e.Value() == math.Trunc(e.Value())
	}}},
	width: true,
	build: func(s scope, args []*expr.Expr) (Kernel, error) {
		return s.plain(poly{uint(args[0].Value()), s.width}), nil
	},
}

type poly struct {
	degree uint
	width  float64
}

func (p poly) Validate() error { return CheckWidth(p.width) }

func (p poly) Evaluate(dst, at []float64, x Points) {
	linear{}.Evaluate(dst, at, x)
	p.raise(dst)
}

func (p poly) Diagonal(dst []float64, x Points) {
	linear{}.Diagonal(dst, x)
	p.raise(dst)
}

// raise turns inner products into the kernel, by repeated squaring.
func (p poly) raise(products []float64) {
	scale, top := 1/p.width/p.width, uint(1)<<(bits.Len(p.degree)-1)
	for i, v := range products {
		base := v*scale + 1
		power := base
		for bit := top >> 1; bit > 0; bit >>= 1 {
			power *= power
			if p.degree&bit != 0 {
				power *= base
			}
		}
		products[i] = power
	}
}
