package tune

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

const estimating = "estimating the noise"

// An Estimate asks for a problem's data, with the noise along the inputs. It finds a width for itself.
type Estimate struct {
	Machine fit.Machine
	fit.Problem
	// Weighs is whether the rows are to be weighted by it. Otherwise only the band follows it.
	Weighs bool
}

// Run fits the mean, and then the size of what that leaves. If it weighs, it takes turns at the two.
func (t Estimate) Run(ctx context.Context, report jobs.Reporter) (*data.Data, error) {
	const leastRows = 30
	rounds, with, p := 3, t.Data.WithNoise, t.Problem
	if !t.Weighs {
		rounds, with, p = 1, t.Data.WithBand, pilotOf(p)
	}
	even := func(why string) (*data.Data, error) {
		d, err := with(ctx, data.Noise{Scales: make([]float64, len(t.Data.Design.Features)), Width: 1})
		if err == nil {
			d.Notes = slices.Concat(d.Notes, data.Note("--sigma takes the noise to be even: %s", why))
		}
		return d, err
	}
	if y := t.Data.Response; t.Data.Rows() < leastRows || y.Min == y.Max {
		return even("there is too little to estimate it from")
	}
	var noise *data.Noise
	p, err := withWidth(ctx, t.Machine, p)
	for round := 0; round < rounds && err == nil; round++ {
		report.On(estimating)(float64(round) / float64(rounds))
		var sizes []float64
		if sizes, err = residualSizes(ctx, t.Machine, p); err == nil {
			noise, err = t.smooth(ctx, p.Data, sizes)
		}
		switch {
		case err != nil:
		case noise == nil:
			return even("it is not seen to change along the inputs")
		default:
			p.Data, err = with(ctx, *noise)
		}
	}
	if err != nil {
		return nil, err
	}
	ratio := fit.Round(math.Exp(noise.Most-noise.Least), 2)
	p.Data.Notes = slices.Concat(p.Data.Notes, data.Note("the estimated noise varies by a factor of %v along the inputs", ratio))
	return p.Data, nil
}

// withWidth returns a problem at the width that a search finds, if its kernel has one.
func withWidth(ctx context.Context, m fit.Machine, p fit.Problem) (fit.Problem, error) {
	if !p.Kernel.HasWidth() || p.Width > 0 {
		return p, nil
	}
	search := Search{Machine: m, Problem: p}
	leads, err := search.Run(ctx, nil)
	if err != nil {
		return p, err
	}
	width, err := Descent{Search: search, Leads: leads}.Run(ctx, nil)
	return p.At(width), err
}

// residualSizes returns an estimate of the noise from each row: its residual, made up for what the row pulls the fit by.
func residualSizes(ctx context.Context, m fit.Machine, p fit.Problem) ([]float64, error) {
	_, f, err := likeliestFit(ctx, m, p)
	if err != nil {
		return nil, err
	}
	rows, err := f.Rows(ctx, new(f.Result().Step), nil)
	if err != nil {
		return nil, err
	}
	sizes := make([]float64, p.Data.Rows())
	for i, r := range rows.Residual {
		if size := math.Sqrt(math.Abs(r * rows.LOOResidual[i])); size < math.Inf(1) {
			sizes[i] = size
		}
	}
	return sizes, nil
}

// smooth fits the logarithm of the mean of the sizes at d's rows, at whichever of a few widths leaves the least error. It returns nil if none beats a constant.
func (t Estimate) smooth(ctx context.Context, d *data.Data, sizes []float64) (best *data.Noise, err error) {
	const mostRows, mostRank = 4000, 250
	rows := data.Spread(len(sizes), mostRows)
	x, sizes := data.PickRows(d.Design.X, rows), data.Pick(sizes, rows)
	blank, mean := data.Noise{}, stat.Mean(sizes, nil)
	if mean <= 1e-7*math.Sqrt(t.Data.Response.Variance) {
		return nil, nil
	}
	floats.Scale(1/mean, sizes)
	for k := range x.RawMatrix().Cols { // which undoes any widths of their own: an input that is idle for the mean may not be for the noise
		blank.Scales = append(blank.Scales, 0)
		if deviation := stat.PopStdDev(mat.Col(nil, k, x), nil); deviation > 0 {
			blank.Scales[k] = 1 / deviation
		}
	}
	options, leave, err := t.Machine.AdmitRepeated(ctx, fit.Problem{Data: t.Data.Thinned(mostRows), Rank: mostRank}, 10, nil)
	if err != nil {
		return nil, err
	}
	defer leave()
	const clearly = 4 // in log likelihood, summed over the rows
	x, least := blank.Scaled(x), float64(len(sizes))-clearly/2
	for _, width := range []float64{4, 2, 1, 0.5} {
		n := blank
		n.Width = width * math.Sqrt(float64(len(n.Scales)))
		basis, err := solver.NewBasis(ctx, solver.Problem{X: x, Kernel: data.NoiseKernel(n.Width)}, options)
		if err != nil {
			return nil, err
		}
		loss, err := fitSizes(ctx, basis, sizes, &n)
		if err != nil {
			return nil, err
		}
		if loss < least {
			best, least = &n, loss
		}
	}
	return best, nil
}

// fitSizes fits a gamma regression with a logarithmic link, whose scoring steps are unweighted fits along one basis.
// It returns Σ g + size·e⁻ᵍ with each row left out, which for sizes of mean 1 and no fit is their number.
func fitSizes(ctx context.Context, basis *solver.Basis, sizes []float64, n *data.Noise) (loss float64, err error) {
	const steps, mostStep, mostRange = 8, 4, 7
	g, working := make([]float64, len(sizes)), make([]float64, len(sizes))
	var f *solver.Fit
	var rows solver.Rows
	for range steps {
		for i, size := range sizes {
			working[i] = g[i] + min(size*math.Exp(-g[i])-1, mostStep)
		}
		if f, err = likeliest(ctx, basis, working); err == nil {
			rows, err = f.Rows(ctx)
		}
		if err != nil {
			return 0, err
		}
		g = rows.Fitted
	}
	for i, size := range sizes {
		without := working[i] - rows.LOOResidual[i]
		loss += without + size*math.Exp(-without)
	}
	e, err := f.Expansion(ctx)
	n.Intercept, n.Weights, n.Most = e.Intercept, e.Weights, floats.Max(g)
	n.Least = max(floats.Min(g), n.Most-mostRange)
	for i := range e.Weights {
		n.Centres = append(n.Centres, e.Centres.RawRowView(i))
	}
	return loss, err
}

// likeliest returns the fit to a response that has the greatest evidence, on a coarse grid of γ.
func likeliest(ctx context.Context, basis *solver.Basis, y []float64) (best *solver.Fit, err error) {
	s, err := basis.Project(ctx, y)
	if err != nil {
		return nil, err
	}
	_, top := s.GammaRange()
	least := math.Inf(1)
	for _, gamma := range floats.LogSpan(make([]float64, 29), top, 1e-7*top) {
		f, err := s.Fit(gamma)
		if err != nil {
			return nil, err
		}
		if score := s.Score(solver.Evidence, solver.Step{Summary: f.Summary}); best == nil || score < least {
			best, least = f, score
		}
	}
	return best, nil
}
