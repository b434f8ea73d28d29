package solver

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
)

// Probe is a spectrum's eigenfunctions at a set of points, from which any of its
// fits is quickly evaluated there. It is immutable.
type Probe struct {
	spectrum *Spectrum
	q        dense.Matrix // a point a row
	unseen   []float64    // the part of K(x, x) that the rows say nothing about
	mass     []float64    // the sum of each one's weights if they are sums, or else nil
}

// Probe evaluates the eigenfunctions at the rows of points, which must be scaled
// like the problem's X. The result holds a number for each point and mode. Unless
// the whole kernel matrix was decomposed, the cost does not depend on the number
// of observations.
func (s *Spectrum) Probe(ctx context.Context, points *mat.Dense) (*Probe, error) {
	x := matrixOf(points)
	if x.Rows > 0 && x.Cols != s.inputs {
		return nil, fmt.Errorf("the points have %d inputs but the fit has %d", x.Cols, s.inputs)
	}
	if err := checkFinite(ctx, s.team, "points", x); err != nil {
		return nil, err
	}
	if err := prepareAt(ctx, s.team, s.kernel, x); err != nil {
		return nil, err
	}
	data, err := panel.Allocate(ctx, x.Rows*s.Rank())
	if err != nil {
		return nil, err
	}
	p := &Probe{spectrum: s, q: dense.Over(x.Rows, s.Rank(), data), unseen: make([]float64, x.Rows)}
	if err := s.extension.evaluate(ctx, s.team, x, p.q, p.unseen); err != nil {
		return nil, err
	}

	// What the modes leave unexplained at the rows themselves is rounding, or the
	// cost of a capped rank. Only the excess over that comes from a gap in the data.
	prior := newWeighting(s.variances(s.Rows()), s.z)
	err = panel.Layout(x.Rows).Sweep(ctx, s.team, func(_ int, at panel.Panel) {
		for i := at.Lo; i < at.Hi; i++ {
			_, explained := prior.apply(p.q.Row(i))
			p.unseen[i] = max(0, p.unseen[i]-explained-s.unexplained)
		}
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Predict returns the fit's value at each point and its posterior deviation, in
// time proportional to the points and the rank. At the observations they are
// [Rows.Fitted] and [Rows.SD]; the deviation widens in gaps and beyond the data.
// At γ = 0 it is unbounded there, and NaN. Both are NaN for a fit that comes from
// another decomposition.
func (p *Probe) Predict(f *Fit) (mean, sd []float64) {
	s := p.spectrum
	mean, sd = make([]float64, p.q.Rows), make([]float64, p.q.Rows)
	if !p.serves(f) {
		for i := range mean {
			mean[i], sd[i] = math.NaN(), math.NaN()
		}
		return mean, sd
	}
	base, penalty := interceptLeverage(s.intercept, s.Rows()), float64(s.Rows())*f.working.Gamma
	if penalty == 0 {
		penalty = math.NaN()
	}
	if s.whole != nil {
		base = math.NaN()
	}
	for i, unseen := range p.unseen {
		value, variance := f.pass.apply(p.q.Row(i))
		if unseen > 0 {
			variance += unseen / penalty
		}
		mass := p.massAt(i)
		mean[i], sd[i] = p.level(f, i, value), f.working.NoiseSD*math.Sqrt(mass*mass*base+variance)*f.spectrum.units.scale
	}
	return mean, sd
}

func (p *Probe) massAt(i int) float64 {
	if p.mass == nil {
		return 1
	}
	return p.mass[i]
}

// level converts a value at the i-th point from a fit's working units.
func (p *Probe) level(f *Fit, i int, value float64) float64 {
	u := f.spectrum.units
	return (p.massAt(i)*u.mean + value) * u.scale
}

func (p *Probe) serves(f *Fit) bool {
	return f != nil && f.spectrum.modes == p.spectrum.modes
}
