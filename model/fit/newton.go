package fit

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// newton is the route of a smooth loss, which is minimized among the modes of the square loss' own decomposition.
type newton struct {
	known
	smoothLoss
	spectrum *Spectrum
	solver   *solver.Newton

	sync.Mutex
	// minima are those found so far, by rising γ. Each solve starts from the nearest.
	minima []*solver.Minimum
}

func openNewton(ctx context.Context, k known, report jobs.Reporter) (_ Path, err error) {
	n := &newton{known: k}
	if n.spectrum, err = k.request.Machine.Spectrum(ctx, k.problem, report.On(Decomposing)); err != nil {
		return nil, err
	}
	leave, err := n.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if n.smoothLoss, err = lossAlong(ctx, k, n.spectrum); err != nil {
		return nil, err
	}
	if n.solver, err = n.spectrum.basis.Newton(ctx, k.problem.Data.Response.Values, n.loss); err != nil {
		return nil, err
	}
	n.along(n.spectrum)
	n.gammas = coarseGrid(n.solver.GammaRange())
	n.traits.Measures, n.traits.Validation = n.measures(), "LOO est."
	return n, nil
}

func (n *newton) turn(ctx context.Context) (leave func(), err error) {
	_, leave, err = n.request.Machine.AdmitRepeated(ctx, n.problem.Capped(max(min(n.spectrum.Rank(), 500), 1)), 4, nil)
	return leave, err
}

// minimum solves at γ, unless that has been done.
func (n *newton) minimum(ctx context.Context, gamma float64) (*solver.Minimum, error) {
	const mostKept = 200
	at := func() (int, bool) {
		return slices.BinarySearchFunc(n.minima, gamma, func(m *solver.Minimum, gamma float64) int { return cmp.Compare(m.Gamma, gamma) })
	}
	var warm *solver.Minimum
	n.Lock()
	i, known := at()
	if len(n.minima) > 0 {
		warm = n.minima[min(i, len(n.minima)-1)]
	}
	n.Unlock()
	if known {
		return warm, nil
	}
	found, err := n.solver.Solve(ctx, gamma, warm)
	n.Lock()
	defer n.Unlock()
	if i, known := at(); err == nil && !known && len(n.minima) < mostKept {
		n.minima = slices.Insert(n.minima, i, found)
	}
	return found, err
}

func (n *newton) Fit(ctx context.Context, gamma float64) (Fit, error) {
	leave, err := n.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	minimum, err := n.minimum(ctx, gamma)
	if err != nil {
		return nil, err
	}
	a, err := minimum.Assess(ctx)
	if err != nil {
		return nil, err
	}
	d := n.problem.Data
	r := Result{
		Step: blankStep(gamma), Link: n.method.Link, Delta: n.method.Delta,
		Approximate: !n.spectrum.Exact(), Unconverged: !a.Converged, Warnings: n.spectrum.Notes(),
	}
	if n.loss.Noise() >= solver.QuasiLikelihood {
		r.Dispersion = a.Dispersion
	}
	r.Discounted = n.discounted(d, a.G)
	r.DF, r.Norm, r.Objective, r.NoiseSD = a.DF, a.Norm, a.Objective, a.NoiseSD
	r.TrainDeviance, r.TrainMSE, r.TrainErrorRate = n.judge(d, a.G)
	r.LOODeviance, r.LOOMSE, r.LOOErrorRate = n.judge(d, a.LeftOut)
	switch {
	case r.Unconverged:
		r.Warnings = append(r.Warnings, data.Warning("not converged at γ = %.3g; a larger γ is easier", gamma)...)
	case n.method.Classifies && r.TrainErrorRate == 0 && r.TrainDeviance < 0.02:
		r.Warnings = append(r.Warnings, data.Warning("the classes are separable, so at so small a γ the probabilities run to 0 and 1; only γ holds them back")...)
	}
	if d.HeldOut != nil {
		g, err := a.Expansion().Predict(ctx, d.HeldOut.Design.X)
		if err != nil {
			return nil, err
		}
		r.HeldOutDeviance, r.HeldOutMSE, r.HeldOutErrorRate = n.judge(d.HeldOut, g)
	}
	return &minimized{n, a, r}, nil
}

func (n *newton) Score(_ solver.Selector, step Step) float64 {
	if n.method.Classifies {
		return step.LOODeviance * step.simplicity(n.problem.Data.Rows())
	}
	return step.LOODeviance
}

// Scan walks down until the deviance has stayed well above its least for a decade, or the fit passes through every row.
func (n *newton) Scan(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Result, error) {
	const far, wellDF = 9, 100
	well := 1 + min(wellDF/float64(n.problem.Data.Rows()), 0.1) // what so many needless degrees of freedom would cost
	results := make([]Result, len(gammas))
	for i, gamma := range gammas {
		results[i].Step = blankStep(gamma)
	}
	least, lastGood := math.Inf(1), 0.0
	for i := len(gammas) - 1; i >= 0 && (lastGood == 0 || far*gammas[i+1] > lastGood); i-- {
		report.On(Walking)(1 - float64(i)/float64(len(gammas)))
		f, err := n.Fit(ctx, gammas[i])
		if err != nil {
			return nil, err
		}
		r := f.Result()
		if lastGood > 0 && (r.Unconverged || r.DF > 0.999*float64(n.problem.Data.Rows())) {
			break
		}
		r.Discounted = nil // which would be kept for every γ
		results[i], least = r, min(least, r.LOODeviance)
		if lastGood == 0 || r.LOODeviance <= well*least {
			lastGood = gammas[i]
		}
	}
	return results, nil
}

func (n *newton) Scores(ctx context.Context, _ Rule, report jobs.Reporter) (*Scores, error) {
	return scoreGrid(ctx, n, "approximate loo", report)
}

func (n *newton) Read(ctx context.Context, _ []float64, readings ...solver.Reading) (Reader, error) {
	read, err := n.spectrum.read(ctx, readings)
	return func(ctx context.Context, f Fit) ([]Values, error) {
		values, err := read(ctx, f)
		for i := 0; i < len(values) && err == nil; i++ {
			if r := readings[i]; r.Part == nil && r.Step == 0 && n.method.Link != Direct {
				values[i].G, values[i].Mean = values[i].Mean, n.means(values[i].Mean)
			}
		}
		return values, err
	}, err
}

func (n *newton) Sums(ctx context.Context, x *mat.Dense, gammas []float64) (_ *mat.Dense, err error) {
	minima := make([]*solver.Minimum, len(gammas))
	for i, gamma := range slices.Backward(gammas) {
		if minima[i], err = n.minimum(ctx, gamma); err != nil {
			return nil, err
		}
	}
	return n.solver.Values(ctx, x, minima)
}

func (n *newton) Functionals(ctx context.Context, count int, functional func(int) solver.Functional) (func(Fit) Values, error) {
	return n.spectrum.functionals(ctx, count, functional)
}
