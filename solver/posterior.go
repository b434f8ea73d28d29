package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// Posterior defines the deviation of a fit from its n centres. Let K be their
// kernel matrix, k the kernel between them and x, and for an n×n matrix R
//
//	v(R, ρ) = K(x, x) − (Rk)ᵀ·(R·K·Rᵀ + ρI)⁻¹·(Rk),
//
// which is the variance at x of a Gaussian process after R times its values at
// the centres has been seen under noise of variance ρ. With a free intercept, the
// matrix is bordered by R·1, with corner 0, and Rk by 1. Then
//
//	sd² = s²·(v(Design, Ridge) − min(v(I, 0), Leftover))/Ridge.
type Posterior struct {
	// Ridge is mγ, for m training rows.
	Ridge         float64
	FreeIntercept bool
	// Design is an upper triangular R, row by row from the diagonal on: n(n+1)/2
	// numbers. RᵀR = Σ a·aᵀ over the training rows, where a is the weights by which
	// the kernel interpolates that row from the centres. It is empty for R = I, as
	// when the centres are the training rows.
	Design []float64
	// Leftover is the most of K(x, x) that the centres miss at a training row. It
	// is 0 unless the rank was capped.
	Leftover float64
	// Weights, unless it is empty, holds one for each centre, which divides the Ridge there. Design is then empty.
	Weights []float64
	// Response, unless it is empty, holds the response at each centre. The fit is then a [Recursion]'s, and is predicted by one.
	Response []float64
}

func (p *Posterior) validate(n int) error {
	switch {
	case !(p.Ridge > 0 && finite(p.Ridge)):
		return fmt.Errorf("the ridge must be a finite number above 0, not %g", p.Ridge)
	case !(p.Leftover >= 0 && finite(p.Leftover)):
		return fmt.Errorf("the leftover must be a finite number that is 0 or more, not %g", p.Leftover)
	case len(p.Design) != 0 && len(p.Design) != n*(n+1)/2:
		return fmt.Errorf("the design has %d numbers, and %d centres need %d", len(p.Design), n, n*(n+1)/2)
	case !allFinite(p.Design):
		return errors.New("the design must be finite")
	case len(p.Weights) != 0 && (len(p.Design) != 0 || checkWeights(p.Weights, n) != nil):
		return errors.New("weights go without a design, and there must be one above 0 for each centre")
	case n == 0 && p.FreeIntercept:
		return errors.New("a free intercept needs at least one centre")
	case n > maxCentres:
		return fmt.Errorf("the deviation can be found from at most %d centres, and there are %d", maxCentres, n)
	}
	return nil
}

// maxCentres keeps a short file from asking for more than a few GiB.
const maxCentres = 1 << 14

// variances sets dst to (sd/s)² at the rows of x.
func (p *Posterior) variances(ctx context.Context, dst []float64, k Kernel, x, centres *mat.Dense) error {
	pairs, err := newPairing(ctx, k, x, centres)
	if err != nil {
		return err
	}
	if err := p.validate(pairs.centres.Rows); err != nil || len(dst) == 0 {
		return err
	}
	seen := process{pairing: pairs, design: unpackUpper(p.Design, pairs.centres.Rows), noise: p.Ridge, intercept: p.FreeIntercept}
	if len(p.Weights) > 0 {
		seen.weights.each = p.Weights
	}
	if err := seen.variances(ctx, dst); err != nil {
		return err
	}
	missed := make([]float64, len(dst))
	if p.Leftover > 0 {
		if err := (process{pairing: pairs, intercept: p.FreeIntercept}).variances(ctx, missed); err != nil {
			return err
		}
	}
	for i, v := range dst {
		dst[i] = (v - min(missed[i], p.Leftover)) / p.Ridge
	}
	return nil
}

// unpackUpper returns the empty matrix for no entries.
func unpackUpper(packed []float64, n int) dense.Matrix {
	if len(packed) == 0 {
		return dense.Matrix{}
	}
	r := dense.New(n, n)
	for i := range n {
		packed = packed[copy(r.Row(i)[i:], packed):]
	}
	return r
}

// process is the Gaussian process whose variance is v(design, noise).
type process struct {
	pairing
	design    dense.Matrix // empty for the identity
	noise     float64
	weights   rowWeights
	intercept bool
}

// variances sets dst to v at the points.
func (g process) variances(ctx context.Context, dst []float64) error {
	lower, err := g.factor(ctx)
	if err != nil {
		return err
	}
	return g.variancesBy(ctx, lower, dst)
}

// variancesBy is [process.variances], given the factor.
func (g process) variancesBy(ctx context.Context, lower dense.Matrix, dst []float64) error {
	n := g.centres.Rows
	border := dense.New(n, 1)
	setAll(border.Data, 1)
	border = g.whiten(&scratch{out: buffer{limit: n}}, lower, border)

	scratch := newScratch(g.team, g.x, n)
	return panel.Layout(g.x.Rows).Sweep(ctx, g.team, func(worker int, p panel.Panel) {
		s, v := &scratch[worker], p.Of(dst)
		x, k := s.load(g.x, p), s.in.matrix(n, p.Rows())
		for j := range n {
			g.kernel.Evaluate(k.Row(j), g.centres.Row(j), x)
		}
		k = g.whiten(s, lower, k)
		g.kernel.Diagonal(v, x)
		addColumnSquares(v, -1, k)
		if g.intercept {
			gap := slices.Repeat([]float64{-1}, p.Rows())
			simd.Combine(gap, k.Data, k.Stride, border.Data[:n])
			simd.AddSquares(v, 1/simd.Dot(border.Data[:n], border.Data), gap)
		}
	})
}

// whiten returns lower⁻¹·design·k, in k or in s.out.
func (g process) whiten(s *scratch, lower, k dense.Matrix) dense.Matrix {
	if g.design.Rows > 0 {
		seen := s.out.matrix(k.Rows, k.Cols)
		s.Mul(seen, 1, g.design.View(), k.View(), 0)
		k = seen
	}
	triangle.SolveLower(&s.Workspace, lower, k)
	return k
}

// factor returns a matrix whose lower triangle is the Cholesky factor of
// design·K·designᵀ + noise·I, and whose upper triangle mirrors that.
func (g process) factor(ctx context.Context) (dense.Matrix, error) {
	n := g.centres.Rows
	a, err := g.upperGram(ctx)
	if err != nil {
		return a, err
	}
	if g.design.Rows > 0 {
		if err := dense.MirrorUpper(ctx, g.team, a); err != nil {
			return a, err
		}
		half := dense.New(n, n)
		if err := dense.Mul(ctx, g.team, half, 1, g.design.View(), a.View(), 0); err != nil {
			return a, err
		}
		if err := dense.Mul(ctx, g.team, a, 1, half.View(), g.design.T(), 0); err != nil {
			return a, err
		}
	}
	for i := range n {
		a.Set(i, i, a.At(i, i)+g.noise/g.weights.at(i))
	}
	if g.noise > 0 {
		err = triangle.Cholesky(ctx, g.team, a)
	} else {
		err = liftedCholesky(ctx, g.team, a)
	}
	if err == nil {
		err = dense.MirrorUpper(ctx, g.team, a)
	}
	if err == nil && !allFinite(a.Data) {
		err = errors.New("the centres, the design and the kernel do not give a finite deviation")
	}
	return a, err
}

// upperGram returns a matrix whose upper triangle is the kernel between the centres.
func (p pairing) upperGram(ctx context.Context) (dense.Matrix, error) {
	const height = 64 // rows that are evaluated against the same points, which a kernel may keep its own form of
	n := p.centres.Rows
	a, centres := dense.New(n, n), kernel.Transposed(p.centres, make([]float64, n*p.centres.Cols))
	return a, p.team.For(ctx, (n+height-1)/height, func(_, strip int) {
		lo := strip * height
		for i := lo; i < min(lo+height, n); i++ {
			p.kernel.Evaluate(a.Row(i)[lo:], p.centres.Row(i), kernel.Points{Matrix: centres.Slice(0, centres.Rows, lo, n)})
		}
	})
}

// liftedCholesky factors a matrix that may be singular, after raising its diagonal
// by as much as rounding may have lowered an eigenvalue.
func liftedCholesky(ctx context.Context, team parallel.Team, a dense.Matrix) error {
	var trace float64
	for i := range a.Rows {
		trace += a.At(i, i)
	}
	for i := range a.Rows {
		a.Set(i, i, a.At(i, i)+max(2*epsilon*trace, math.SmallestNonzeroFloat64))
	}
	return triangle.Cholesky(ctx, team, a)
}
