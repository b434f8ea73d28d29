// Package kernel holds the kernels, a family to a file, and the language that combines them.
//
// To add a family, write its file, as rational.go does, and name it in the table in family.go.
package kernel

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// Kernel is a symmetric, positive semidefinite function of two points.
type Kernel interface {
	// Validate reports a parameter that is out of range.
	Validate() error
	// Evaluate sets dst[i] to K(at, xᵢ).
	Evaluate(dst, at []float64, x Points)
	// Diagonal sets dst[i] to K(xᵢ, xᵢ).
	Diagonal(dst []float64, x Points)
}

// A particular kernel does not serve every matrix of inputs.
type particular interface {
	over(centres dense.Matrix) (Kernel, error)
	admit(ctx context.Context, team parallel.Team, x dense.Matrix) error
}

// Over returns k ready for use between any points and the centres.
func Over(k Kernel, centres dense.Matrix) (Kernel, error) {
	if p, ok := k.(particular); ok && centres.Rows > 0 {
		return p.over(centres)
	}
	return k, nil
}

// Admit reports why x cannot be the training rows of k, which came from [Over].
func Admit(ctx context.Context, team parallel.Team, k Kernel, x dense.Matrix) error {
	if p, ok := k.(particular); ok {
		return p.admit(ctx, team, x)
	}
	return nil
}

const (
	epsilon = 0x1p-52
	// exponentReach caps t in exp(−t). Beyond it a kernel is far below rounding, and
	// products of its values would be subnormal, which many processors do slowly.
	exponentReach = 100
)

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// unitDiagonal is the diagonal of a kernel for which K(x, x) = 1.
type unitDiagonal struct{}

func (unitDiagonal) Diagonal(dst []float64, _ Points) { setAll(dst, 1) }

func setAll(dst []float64, v float64) {
	for i := range dst {
		dst[i] = v
	}
}
