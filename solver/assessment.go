package solver

import (
	"context"
	"errors"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// An Assessment is what the curvature at a [Minimum] says of it: its leverages, its deviation, and where one Newton
// step would take it without each row. It is immutable.
type Assessment struct {
	*Minimum
	DF float64
	// NoiseSD is a robust estimate of [Additive] noise. Dispersion is the ratio of the responses' variance to what a
	// [QuasiLikelihood] says, and at least 1. Under other noise they are NaN and 1.
	NoiseSD, Dispersion float64
	// Scale is the s whose square turns the Hessian's inverse into a covariance.
	Scale float64
	// These hold, for each row: g, the same had the row been left out, g's deviation, and the row's leverage.
	G, LeftOut, SD, Leverage []float64

	hessian hessian
}

// Assess takes time proportional to the rows and to the square of the rank. Beyond some 600 rows it may
// take only the leading modes exactly, and the rest for noise that is each row's own.
func (m *Minimum) Assess(ctx context.Context) (*Assessment, error) {
	n, o, rows := m.newton, m.newton.modes, len(m.newton.v)
	u, err := o.times(ctx, m.c)
	if err != nil {
		return nil, err
	}
	slopes, curves := n.derivatives(u)
	level := simd.Sum(curves) / float64(rows)
	affords := func(work float64) int { return min(int(math.Sqrt(work/float64(rows))), len(o.values)) }
	k := max(affords(2e8), o.stiff(level, m.Gamma, 1e3, max(affords(2e9), 200)))
	own, eased, shared := make([]float64, rows), make([]float64, rows), make([]float64, rows)
	if k < len(o.values) {
		err = o.eachRow(ctx, func(_, i int, q []float64) { _, own[i] = simd.Moments(q[k:], o.values[k:], o.values[k:]) })
	}
	for i, curve := range curves {
		own[i] /= m.Gamma
		eased[i] = curve / (1 + curve*own[i])
	}
	a := &Assessment{Minimum: m, G: u, LeftOut: make([]float64, rows), SD: make([]float64, rows), Leverage: make([]float64, rows)}
	if err == nil {
		a.hessian, err = o.newHessian(ctx, k, eased, level, m.Gamma)
	}
	if err == nil {
		err = o.eachBlock(ctx, k, func(rows []int, q dense.Matrix) error {
			return a.hessian.eachForm(ctx, o, q, func(at int, form float64) { shared[rows[at]] = form })
		})
	}
	if err != nil {
		return nil, err
	}
	var pulls, pearson float64
	for i, curve := range curves {
		root, without := o.weights.root(i), own[i]+shared[i]/max(1-eased[i]*shared[i], 1e-13) // u's variance, had the row been left out
		a.LeftOut[i], a.G[i] = n.units.level((u[i]+slopes[i]*without)/root), n.units.level(u[i]/root)
		a.Leverage[i], a.SD[i] = curve*without/(1+curve*without), math.Sqrt(without/(1+curve*without))/root
		pulls += slopes[i] * slopes[i]
		if slopes[i] != 0 {
			pearson += slopes[i] * slopes[i] / curve
		}
	}
	a.DF, a.NoiseSD, a.Dispersion = simd.Sum(a.Leverage), math.NaN(), 1
	free, noise := max(float64(rows)-a.DF, 1), n.loss.Noise()
	if dispersion := pearson / free / noise.variance(); noise == Proportional || noise == QuasiLikelihood && dispersion > 1 {
		a.Dispersion = dispersion
	}
	a.Scale = math.Sqrt(a.Dispersion * noise.variance())
	if noise == Additive {
		a.Scale = math.Sqrt(pulls/free/level) * n.units.scale
		a.NoiseSD = a.Scale
	}
	simd.Scale(a.Scale, a.SD)
	return a, nil
}

// At is [Probe.Predict] for g. The probe may be that of any spectrum of the same basis.
func (a *Assessment) At(ctx context.Context, p *Probe) (g, sd []float64, err error) {
	n, o, k, r := a.newton, a.newton.modes, a.hessian.head(), len(a.c)-1
	if p.spectrum.modes != o {
		return nil, nil, errors.New("the probe is of another basis")
	}
	g, sd = make([]float64, p.q.Rows), make([]float64, p.q.Rows)
	head, constant := dense.New(p.q.Rows, k+1), o.constant
	for i := range g {
		q, mass := p.q.Row(i), p.massAt(i)
		copy(head.Row(i), q[:k])
		head.Set(i, k, mass*constant)
		g[i] = (mass*(n.units.mean+constant*a.c[r]) + simd.Dot(q, a.c)) * n.units.scale
		_, rest := simd.Moments(q[k:], a.hessian.rest, a.hessian.rest)
		sd[i] = rest + p.unseen[i]/(float64(len(n.v))*a.Gamma)
	}
	err = a.hessian.eachForm(ctx, o, head, func(i int, form float64) { sd[i] += form })
	for i, variance := range sd {
		sd[i] = a.Scale * math.Sqrt(variance)
	}
	return g, sd, err
}

// Predictor returns g as plain data, as [Fit.Predictor] does. Its NoiseSD is the s of its [Posterior], which is a noise only if that is [Additive].
func (a *Assessment) Predictor(ctx context.Context) (*Predictor, error) {
	n, o := a.newton, a.newton.modes
	p := &Predictor{Expansion: a.Expansion(), NoiseSD: a.Scale}
	u, err := o.times(ctx, a.c)
	if err == nil {
		err = o.checkSavable(p.Expansion)
	}
	if err != nil {
		return nil, err
	}
	_, curves := n.derivatives(u)
	p.Posterior, err = o.posterior(ctx, a.Gamma, len(p.Weights), curves)
	return p, err
}
