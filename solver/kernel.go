package solver

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Kernel is a symmetric, positive semidefinite function of two points.
// [Formula.Bind] makes every kind.
type Kernel interface {
	// String names the kernel and its parameters.
	String() string

	// validate reports a parameter that is out of range.
	validate() error
	// evaluate sets dst[i] to K(at, xᵢ).
	evaluate(dst, at []float64, x points)
	// diagonal sets dst[i] to K(xᵢ, xᵢ).
	diagonal(dst []float64, x points)
}

// A particular kernel does not serve every matrix of inputs.
type particular interface {
	// over returns the kernel to use between any points and these centres.
	over(centres dense.Matrix) (Kernel, error)
	// admit reports why x, which has passed over, cannot be the training rows.
	admit(ctx context.Context, team parallel.Team, x dense.Matrix) error
}

// kernelOver returns k ready for use between any points and the centres.
func kernelOver(k Kernel, centres dense.Matrix) (Kernel, error) {
	if p, ok := k.(particular); ok && centres.Rows > 0 {
		return p.over(centres)
	}
	return k, nil
}

// trainingKernel checks the training rows x, and returns k ready for use on them.
func trainingKernel(ctx context.Context, team parallel.Team, k Kernel, x dense.Matrix) (Kernel, error) {
	if err := checkFinite(ctx, team, "inputs", x); err != nil {
		return nil, err
	}
	k, err := kernelOver(k, x)
	if p, ok := k.(particular); ok {
		err = p.admit(ctx, team, x)
	}
	return k, err
}

// exponentReach caps t in exp(−t). Beyond it a kernel is far below rounding, and
// products of its values would be subnormal, which many processors do slowly.
const exponentReach = 100

// unitDiagonal is the diagonal of a kernel for which K(x, x) = 1.
type unitDiagonal struct{}

func (unitDiagonal) diagonal(dst []float64, _ points) { setAll(dst, 1) }

func setAll(dst []float64, v float64) {
	for i := range dst {
		dst[i] = v
	}
}

// points holds one point a column, so that kernels vectorize across points.
type points struct{ dense.Matrix }

// single returns one point, sharing its coordinates.
func single(at []float64) points { return points{dense.Over(len(at), 1, at)} }

// squaredDistances sets dst[i] to (scale·‖xᵢ − at‖)², or to limit if that is less.
func (x points) squaredDistances(dst, at []float64, scale, limit float64) {
	simd.SquaredDistances(dst, at, x.Data, x.Stride, min(scale, math.MaxFloat64), limit)
}

// transposed lays the rows of x out as points in buf.
func transposed(x dense.Matrix, buf []float64) points {
	n := x.Rows
	for i := range n {
		for k, v := range x.Row(i) {
			buf[k*n+i] = v
		}
	}
	return points{dense.Over(x.Cols, n, buf)}
}

// rowRange returns rows [lo, hi) of a, sharing their entries.
func rowRange(a dense.Matrix, lo, hi int) dense.Matrix { return a.Slice(lo, hi, 0, a.Cols) }
