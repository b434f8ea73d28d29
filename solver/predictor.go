package solver

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/markov"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// Predictor is all that prediction needs of a fit, as plain data that can be
// stored. One made from an [Expansion] alone predicts the mean.
type Predictor struct {
	Expansion
	// NoiseSD is the s of [Posterior], or 0 where it is undefined.
	NoiseSD float64
	// Posterior is nil where the deviation is undefined.
	Posterior *Posterior
}

// Predictor returns the fit as plain data. The deviation is defined for Tikhonov's
// filter, γ > 0 and up to 16,384 centres, unless the kernel is precomputed. Its relative
// error is about 10⁻¹⁵·k̄/γ, where k̄ is the mean of K(x, x) over the rows, so under
// about 10⁻¹³·k̄ it is worked out at that γ in place of the fit's.
func (f *Fit) Predictor(ctx context.Context) (*Predictor, error) {
	s := f.spectrum
	e, err := f.Expansion(ctx)
	if err != nil {
		return nil, err
	}
	p := &Predictor{Expansion: e}
	if finite(f.NoiseSD) {
		p.NoiseSD = f.NoiseSD
	}
	if err := s.checkSavable(e); err != nil {
		return nil, err
	}
	if finite(f.NoiseSD) && s.filter == (Filter{}) {
		p.Posterior, err = s.posterior(ctx, f.Gamma, len(e.Weights), nil)
	}
	return p, err
}

func (o *modes) checkSavable(e Expansion) error {
	if centres := matrixOf(e.Centres); kernel.IsPrecomputed(o.kernel) && centres.Rows != centres.Cols {
		return errors.New("a precomputed kernel can only be saved from its whole matrix; lift the limits on rank and memory")
	}
	return nil
}

// posterior returns that of a fit with so many centres, or nil if there is none. curves, unless it is nil, multiplies each row's weight.
func (o *modes) posterior(ctx context.Context, gamma float64, centres int, curves []float64) (p *Posterior, err error) {
	const clearance = 64 // of γ over rounding; at that, the deviation has about two digits left

	ridge := float64(len(o.outside)) * max(gamma, clearance*o.rounding.null())
	if kernel.IsPrecomputed(o.kernel) || gamma == 0 || !finite(ridge) || centres > maxCentres {
		return nil, nil
	}
	p = &Posterior{Ridge: ridge, FreeIntercept: o.intercept}
	if !o.exact {
		p.Leftover = o.unexplained
	}
	if pivots, ok := o.extension.(*pivotExtension); ok {
		variances := o.variances(len(o.outside))
		p.Design, err = pivots.design(ctx, o, len(o.outside), len(variances), func(row []float64, i int) {
			pivots.rotation.GetRow(i, row)
			floats.Mul(row, variances)
		}, curves)
		return p, err
	}
	p.Weights = slices.Clone(o.weights.each)
	if curves != nil {
		p.Weights = make([]float64, len(curves))
		for i, curve := range curves {
			p.Weights[i] = max(curve*o.weights.at(i), 1e-30)
		}
	}
	return p, nil
}

// Predict returns the mean and its posterior deviation at each row of points, which
// must be scaled like the centres. The deviation is NaN without a Posterior. With
// one, each call takes time cubic in the centres, so predict many points at once.
//
// Fields that are not finite or do not fit together give an error.
func (p *Predictor) Predict(ctx context.Context, points *mat.Dense) (mean, sd []float64, err error) {
	if p == nil {
		return nil, nil, errors.New("there is no predictor")
	}
	if p.Posterior != nil && len(p.Posterior.Response) > 0 {
		return p.recur(ctx, points)
	}
	if mean, err = p.Expansion.Predict(ctx, points); err != nil {
		return nil, nil, err
	}
	sd = make([]float64, len(mean))
	if p.Posterior == nil {
		setAll(sd, math.NaN())
		return mean, sd, nil
	}
	if !(p.NoiseSD >= 0 && finite(p.NoiseSD)) {
		return nil, nil, errors.New("the noise's deviation must be a finite number that is 0 or more")
	}
	if err := p.Posterior.variances(ctx, sd, p.Kernel, points, p.Centres); err != nil {
		return nil, nil, err
	}
	for i, v := range sd {
		sd[i] = p.NoiseSD * math.Sqrt(max(v, 0))
	}
	return mean, sd, nil
}

// Predictor returns the fit at one γ as plain data. Its centres are all the rows, in the order of their input.
func (r *Recursion) Predictor(ctx context.Context, gamma float64) (*Predictor, error) {
	if err := checkGamma(gamma); err != nil {
		return nil, err
	}
	m := len(r.order)
	q := &Posterior{Ridge: float64(m) * max(gamma, r.LeastGamma()), FreeIntercept: r.chain.Free > 0, Response: make([]float64, m), Weights: slices.Clone(r.chain.Weights)}
	e := Expansion{Kernel: sealed{r.kernel}, Centres: mat.NewDense(m, 1, slices.Clone(r.chain.X)), Weights: make([]float64, m)}
	sums, err := r.chain.Pass(ctx, []float64{q.Ridge}, markov.Visitor{Row: func(row int, weight, _ []float64) {
		e.Weights[row], q.Response[row] = weight[0]*r.units.scale, r.units.level(r.chain.V[row])
	}})
	if err != nil {
		return nil, err
	}
	if q.FreeIntercept {
		e.Intercept = r.units.level(sums[0].Coefficients[0])
	}
	return &Predictor{e, r.units.scale * math.Sqrt(q.Ridge*sums[0].Squares/sums[0].Slack), q}, nil
}

// recur predicts in time linear in the centres and the points.
func (p *Predictor) recur(ctx context.Context, points *mat.Dense) (mean, sd []float64, err error) {
	q := p.Posterior
	problem := Problem{X: p.Centres, Y: q.Response, Kernel: p.Kernel, NoIntercept: !q.FreeIntercept}
	if len(q.Weights) > 0 {
		problem.Weights = q.Weights
	}
	r, err := NewRecursion(ctx, problem, Options{})
	if err != nil {
		return nil, nil, err
	}
	answers, err := r.Solve(ctx, []float64{q.Ridge / float64(len(q.Response))}, Query{Readings: []Reading{{Points: points}}})
	if err != nil {
		return nil, nil, err
	}
	return answers[0].Mean[0], answers[0].SD[0], nil
}

// design returns [Posterior.Design] for the centres that expand gives, of m rows. rootRow gives a row of a root of LᵀL, which has k columns.
func (b *pivotExtension) design(ctx context.Context, s *modes, m, k int, rootRow func(row []float64, i int), curves []float64) ([]float64, error) {
	// A row's weights on the centres are T⁻ᵀ·l, where l is its row of L and T the
	// pivots' rows. Over the rows, Σ l·lᵀ has that root beside √m·means.
	r := len(b.means)
	n, rootRows := r, math.Sqrt(float64(m))
	if s.intercept {
		n++
	}
	root, transpose := dense.New(n, k+1), dense.New(r, r)
	for i := range r {
		rootRow(root.Row(i)[:k], i)
		root.Set(i, k, rootRows*b.means[i])
	}
	for _, block := range b.blocks {
		lo, hi := block.columns()
		for j := lo; j < hi; j++ {
			for i, v := range block.l.Row(j - lo)[:j+1] {
				transpose.Set(i, j, v)
			}
		}
	}
	err := triangle.SolveUpper(ctx, s.team, transpose, rowRange(root, 0, r))
	if err != nil || n == 0 {
		return nil, err
	}
	if s.intercept { // the anchor's weight brings the sum to 1
		root.Set(r, k, rootRows)
		for i := range r {
			simd.Axpy(-1, root.Row(i), root.Row(r))
		}
	}
	if curves != nil {
		if root, err = s.bend(ctx, root, curves); err != nil {
			return nil, err
		}
	}
	design := dense.New(n, n)
	if err := dense.Gram(ctx, s.team, design, 1, root.T()); err != nil {
		return nil, err
	}
	if err := liftedCholesky(ctx, s.team, design); err != nil {
		return nil, err
	}
	packed := make([]float64, 0, n*(n+1)/2)
	for i := range n {
		packed = append(packed, design.Row(i)[i:]...)
	}
	return packed, nil
}
