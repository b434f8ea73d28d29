package solver

import (
	"math"
	"sync"
)

// normalizedFamily takes a kernel, not arithmetic, so the parser knows it by name.
var normalizedFamily = family{Family: Family{
	Name: "normalized", Example: "normalized(poly(3))", Definition: "K(x, x′)/√(K(x, x)·K(x′, x′))",
	About: "Another kernel scaled to 1 on its diagonal, so that far points count no more than near ones.",
}}

// normalization is the term, and normalized its kernel.
type normalization struct{ term }

func (n normalization) String() string { return "normalized(" + n.term.String() + ")" }

func (n normalization) bind(s scope) (Kernel, error) {
	inner, err := n.term.bind(s)
	return &normalized{Kernel: inner}, err
}

// normalized is 0 wherever the inner kernel's diagonal is.
type normalized struct {
	Kernel
	room sync.Pool // of *[]float64
}

func (n *normalized) String() string { return "normalized(" + n.Kernel.String() + ")" }

func (n *normalized) evaluate(dst, at []float64, x points) {
	room := borrow[[]float64](&n.room)
	defer n.room.Put(room)
	*room = resized(*room, 1+len(dst))
	own, others := (*room)[:1], (*room)[1:]
	n.Kernel.evaluate(dst, at, x)
	n.Kernel.diagonal(own, single(at))
	n.Kernel.diagonal(others, x)
	scale := inverseRoot(own[0])
	for i, d := range others {
		dst[i] *= scale * inverseRoot(d)
	}
}

func (n *normalized) diagonal(dst []float64, x points) {
	n.Kernel.diagonal(dst, x)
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
