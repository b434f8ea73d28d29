package kernel

import (
	"context"
	"math"
	"sync"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// normalizedFamily takes a kernel, not arithmetic, so the parser knows it by name.
var normalizedFamily = family{Family: Family{
	Name: "normalized", Example: "normalized(poly(3))", Definition: "K(x, x′)/√(K(x, x)·K(x′, x′))",
	About: "Another kernel scaled to 1 on its diagonal, so that far points count no more than near ones.",
}}

// normalization is the term, and normalized its kernel.
type normalization struct{ Term }

func (n normalization) String() string { return "normalized(" + n.Term.String() + ")" }

func (n normalization) bind(s scope) (Kernel, error) {
	inner, err := n.Term.bind(s)
	return Normalized(inner), err
}

// normalized is 0 wherever the inner kernel's diagonal is.
type normalized struct {
	Kernel
	room sync.Pool // of *[]float64
}

// Normalized returns k scaled to 1 on its diagonal.
func Normalized(k Kernel) Kernel { return &normalized{Kernel: k} }

func (n *normalized) Validate() error { return validatePart(n.Kernel) }

func (n *normalized) over(centres dense.Matrix) (Kernel, error) {
	inner, err := Over(n.Kernel, centres)
	return Normalized(inner), err
}

func (n *normalized) admit(ctx context.Context, team parallel.Team, x dense.Matrix) error {
	return Admit(ctx, team, n.Kernel, x)
}

func (n *normalized) Evaluate(dst, at []float64, x Points) {
	room := borrow[[]float64](&n.room)
	defer n.room.Put(room)
	*room = resized(*room, 1+len(dst))
	own, others := (*room)[:1], (*room)[1:]
	n.Kernel.Evaluate(dst, at, x)
	n.Kernel.Diagonal(own, Single(at))
	n.Kernel.Diagonal(others, x)
	scale := inverseRoot(own[0])
	for i, d := range others {
		dst[i] *= scale * inverseRoot(d)
	}
}

func (n *normalized) Diagonal(dst []float64, x Points) {
	n.Kernel.Diagonal(dst, x)
	for i, d := range dst {
		if d != 0 {
			dst[i] = 1 + 0*d // NaN unless d is finite
		}
	}
}

func inverseRoot(d float64) float64 {
	if d == 0 {
		return 0
	}
	return 1 / math.Sqrt(d)
}
