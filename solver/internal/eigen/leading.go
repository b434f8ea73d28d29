package eigen

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// ErrSlow says that [Leading] gave up, because decomposing the whole matrix is quicker.
var ErrSlow = errors.New("the leading eigenvalues do not stand out from the rest")

const (
	// converged is the residual ‖A·q − λ·q‖ of a finished pair, over the largest eigenvalue. A whole decomposition does no better.
	converged = 32 * epsilon

	// The Gram matrices of common kernels take about usualSteps. The limits on the steps, and on the basis as a share
	// of the order, keep a try cheaper than the whole decomposition.
	usualSteps, mostSteps = 15, 60
	basisShare            = 0.25
)

// Leading returns the k largest eigenvalues of a, falling, and their unit eigenvectors as columns. It reads both
// triangles of a, and changes neither. The squares of a's entries must be finite.
//
// It is the block Lanczos method: the pairs are sought in the span of V, A·V, A²·V and so on, for a random block V.
// A step takes one pass over a. A block has more than k vectors, so a repeated eigenvalue is found as often as it is wanted.
func Leading(ctx context.Context, team parallel.Team, a dense.Matrix, k int) ([]float64, dense.Matrix, error) {
	width := roundUp(min(k, a.Rows)+panelCols, panelCols)
	most := min(mostSteps*width, int(basisShare*float64(a.Rows)))
	if usualSteps*width > most {
		return nil, dense.Matrix{}, ErrSlow
	}
	l := newLanczos(team, a, width, most)
	for l.size+width <= most {
		if err := l.step(ctx); err != nil {
			return nil, dense.Matrix{}, err
		}
		values, weights, err := l.ritzPairs(ctx, k)
		if err != nil {
			return nil, dense.Matrix{}, err
		}
		l.noise = converged * values[0]
		if l.worstResidual(weights) <= l.noise {
			q := dense.New(a.Rows, k)
			return values, q, dense.Mul(ctx, team, q, 1, l.used().T(), weights.View(), 0)
		}
	}
	return nil, dense.Matrix{}, ErrSlow
}

// lanczos grows an orthonormal basis Q, a block of vectors at a step. All vectors are rows.
type lanczos struct {
	team  parallel.Team
	a     dense.Matrix
	basis dense.Matrix
	size  int          // the rows of basis in use
	small dense.Matrix // the upper triangle of Q·A·Qᵀ
	next  dense.Matrix // A times the latest block, less its part within the basis
	noise float64      // a vector of next that is no longer than this is only rounding

	packed  simd.Panels  // the latest block, as columns
	product dense.Matrix // A times those
	random  *rand.Rand
	space   dense.Workspace
}

func newLanczos(team parallel.Team, a dense.Matrix, width, most int) *lanczos {
	n := a.Rows
	return &lanczos{
		team: team, a: a, basis: dense.New(most, n), small: dense.New(most, most), next: dense.New(width, n),
		packed: simd.PackedPanels(simd.Aligned(n*width), n), product: dense.New(n, width), random: rand.New(rand.NewPCG(1, 1)),
	}
}

func (l *lanczos) used() dense.Matrix { return l.basis.Slice(0, l.size, 0, l.basis.Cols) }

// step adds the next block to the basis, and finds the one after it.
func (l *lanczos) step(ctx context.Context) error {
	block := l.basis.Slice(l.size, l.size+l.next.Rows, 0, l.basis.Cols)
	copy(block.Data, l.next.Data)
	// Scaling up what is left of a vector also scales up its rounding along the basis, which a second round removes.
	l.orthonormalize(block, l.noise)
	l.deflate(block, dense.New(l.size, block.Rows))
	l.orthonormalize(block, 0)
	if err := l.multiply(ctx, block); err != nil {
		return err
	}
	l.size += block.Rows
	l.deflate(l.next, l.small.Slice(0, l.size, l.size-block.Rows, l.size))
	return nil
}

// orthonormalize is the Gram–Schmidt process. A random row replaces one that is left no longer than noise.
func (l *lanczos) orthonormalize(block dense.Matrix, noise float64) {
	for i := range block.Rows {
		v := block.Row(i)
		length := reject(v, block, i)
		if length <= noise {
			for j := range v {
				v[j] = l.random.NormFloat64()
			}
			length = reject(v, block, i)
		}
		simd.Scale(1/length, v)
	}
}

// reject takes from v its parts along the first so many of some orthonormal rows, and returns the length that is left.
func reject(v []float64, rows dense.Matrix, count int) float64 {
	for j := range count {
		simd.Axpy(-simd.Dot(rows.Row(j), v), rows.Row(j), v)
	}
	return math.Sqrt(simd.Dot(v, v))
}

// deflate takes from a block its part within the basis, and sets coordinates to Q·blockᵀ.
func (l *lanczos) deflate(block, coordinates dense.Matrix) {
	l.space.Mul(coordinates, 1, l.used().View(), block.T(), 0)
	l.space.Mul(block, -1, coordinates.T(), l.used().View(), 1)
}

// multiply sets next to block·A. A is too large for the caches, so each of its rows is read once, from end to end.
func (l *lanczos) multiply(ctx context.Context, block dense.Matrix) error {
	const chunk = 8 * stripRows
	n := l.a.Rows
	for j := 0; j < block.Rows; j += panelCols {
		var columns [panelCols][]float64
		for c := range columns {
			columns[c] = block.Row(j + c)
		}
		l.packed.SetPanel(j, columns[:])
	}
	err := l.team.For(ctx, ceilDiv(n, chunk), func(_, i int) {
		p := simd.Product{
			Rows: min(chunk, n-i*chunk), Cols: block.Rows, Depth: n, Alpha: 1,
			A: simd.RowStrips(l.a.Data[i*chunk*l.a.Stride:], l.a.Stride), B: l.packed,
			C: simd.RowPanels(l.product.Data[i*chunk*l.product.Stride:], l.product.Stride),
		}
		p.Compute()
	})
	dense.Transpose(l.next, l.product)
	return err
}

// ritzPairs returns the k largest eigenvalues of Q·A·Qᵀ, and as columns the weights of the basis in their vectors.
func (l *lanczos) ritzPairs(ctx context.Context, k int) (values []float64, weights dense.Matrix, err error) {
	d, err := Symmetric(ctx, l.team, l.small.Slice(0, l.size, 0, l.size).Clone(), nil)
	if err != nil {
		return nil, weights, err
	}
	weights, err = d.Vectors(ctx, k)
	return d.Values[:k], weights, err
}

// worstResidual returns the largest ‖A·q − λ·q‖ among the Ritz pairs. A takes only the latest block out of the basis.
func (l *lanczos) worstResidual(weights dense.Matrix) (worst float64) {
	residuals := dense.New(weights.Cols, l.next.Cols)
	l.space.Mul(residuals, 1, weights.Slice(l.size-l.next.Rows, l.size, 0, weights.Cols).T(), l.next.View(), 0)
	for i := range residuals.Rows {
		worst = max(worst, math.Sqrt(simd.Dot(residuals.Row(i), residuals.Row(i))))
	}
	return worst
}
