package solver

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
)

// A Functional takes a fit f to Σ Weights[i]·f(row i of Points). An average over rows is one, and so is a slope by differences.
type Functional struct {
	Points  *mat.Dense
	Weights []float64
}

// kernelSums is a kernel with each of some functionals applied to one of its arguments.
type kernelSums struct {
	atCentres dense.Matrix // a functional a row
	prior     []float64    // with the functional applied to both
	mass      []float64    // the sum of its weights
}

// ProbeFunctionals is [Spectrum.Probe] with a functional in the place of each point, so that [Probe.Predict] gives their
// values and posterior deviations. It asks for the n functionals one at a time, from any goroutine, and keeps none.
func (s *Spectrum) ProbeFunctionals(ctx context.Context, n int, functional func(i int) Functional) (*Probe, error) {
	return s.probeThrough(ctx, s.kernel, true, n, functional)
}

// probeThrough applies the functionals to the share of a fit that belongs to k, which is the whole kernel or some of its terms.
func (s *Spectrum) probeThrough(ctx context.Context, k kernel.Kernel, intercept bool, n int, functional func(i int) Functional) (*Probe, error) {
	centres := s.extension.centres()
	sums := kernelSums{dense.New(n, centres.Cols), make([]float64, n), make([]float64, n)}
	sizes, faults, parts := make([]float64, n), make([]error, n), cacheable(centres)
	err := s.team.For(ctx, n, func(_, i int) {
		f := functional(i)
		x := matrixOf(f.Points)
		if x.Rows != len(f.Weights) || x.Cols != s.inputs || !allFinite(f.Weights) {
			faults[i] = fmt.Errorf("a functional needs a finite weight for each point, and %d inputs", s.inputs)
			return
		}
		if faults[i] = checkFinite(ctx, 1, "points", x); faults[i] != nil {
			return
		}
		own, room := kernel.Transposed(x, make([]float64, x.Rows*x.Cols)), make([]float64, max(x.Rows, centres.Cols))
		at := sums.atCentres.Row(i)
		for _, part := range parts {
			for j := 0; j < x.Rows && ctx.Err() == nil; j++ {
				k.Evaluate(room[:part.Cols], x.Row(j), part)
				simd.Axpy(f.Weights[j], room[:part.Cols], at[:part.Cols])
			}
			at = at[part.Cols:]
		}
		for j, weight := range f.Weights {
			k.Evaluate(room[:x.Rows], x.Row(j), own)
			sums.prior[i] += weight * simd.Dot(f.Weights, room)
		}
		sizes[i] = floats.Norm(f.Weights, 1)
		if intercept {
			sums.mass[i] = simd.Sum(f.Weights)
		}
	})
	p := &Probe{spectrum: s, q: dense.New(n, s.Rank()), unseen: sums.prior, mass: sums.mass}
	if err = cmp.Or(err, cmp.Or(faults...)); err == nil {
		err = s.extension.project(ctx, s.team, sums, p.q)
	}
	if err != nil {
		return nil, err
	}
	prior := newWeighting(s.variances(s.Rows()), s.z)
	for i, size := range sizes {
		_, explained := prior.apply(p.q.Row(i))
		p.unseen[i] = max(0, p.unseen[i]-explained-size*size*s.unexplained)
	}
	return p, nil
}

// cacheable returns copies of runs of some points, each small enough to stay in the cache while many others meet it.
func cacheable(x kernel.Points) (parts []kernel.Points) {
	const entries, least = 1 << 12, 64
	width := max(entries/max(x.Rows, 1), least) / least * least
	for lo := 0; lo < x.Cols; lo += width {
		parts = append(parts, kernel.Points{Matrix: x.Slice(0, x.Rows, lo, min(lo+width, x.Cols)).Clone()})
	}
	return parts
}

// Values returns the fits at some points, with a row for each point and a column for each γ. At high rank that is far
// quicker than a [Probe], but near interpolation it loses digits as an [Expansion] does.
func (s *Spectrum) Values(ctx context.Context, points *mat.Dense, gammas []float64) (*mat.Dense, error) {
	if err := checkGamma(gammas...); err != nil {
		return nil, err
	}
	return s.valuesOf(ctx, points, len(gammas), func(g int) Expansion { return s.expansionOf(s.fit(math.Abs(gammas[g])).pass.filtered, 0, s.units) })
}

// valuesOf returns n of the basis's expansions at some points.
func (o *modes) valuesOf(ctx context.Context, points *mat.Dense, n int, expansion func(g int) Expansion) (*mat.Dense, error) {
	x, centres := matrixOf(points), o.extension.centres()
	if x.Rows == 0 || x.Cols != o.inputs || n == 0 {
		return nil, fmt.Errorf("there must be a γ, and a point with %d inputs", o.inputs)
	}
	weights, intercepts := dense.New(n, centres.Cols), make([]float64, n)
	err := o.team.For(ctx, n, func(_, g int) {
		e := expansion(g)
		copy(weights.Row(g), e.Weights)
		intercepts[g] = e.Intercept
	})
	if err = cmp.Or(err, checkFinite(ctx, o.team, "points", x)); err != nil {
		return nil, err
	}
	values, scratch := dense.New(x.Rows, n), newScratch(o.team, x, centres.Cols)
	err = panel.Layout(x.Rows).Sweep(ctx, o.team, func(worker int, p panel.Panel) {
		k := scratch[worker].in.matrix(p.Rows(), centres.Cols)
		for i := range k.Rows {
			copy(values.Row(p.Lo+i), intercepts)
			if k.Cols > 0 {
				o.kernel.Evaluate(k.Row(i), x.Row(p.Lo+i), centres)
			}
		}
		scratch[worker].Mul(rowRange(values, p.Lo, p.Hi), 1, k.View(), weights.T(), 1)
	})
	return mat.NewDense(values.Rows, values.Cols, values.Data), err
}
