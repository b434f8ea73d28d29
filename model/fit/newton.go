package fit

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// newton is the route of a smooth loss, which is minimized among the modes of the square loss' own decomposition.
type newton struct {
	Request
	spectrum *Spectrum
	solver   *solver.Newton
	loss     solver.Loss
	// delta is Huber's, or NaN.
	delta float64

	sync.Mutex
	// minima are those found so far, by rising γ. Each solve starts from the nearest.
	minima []*solver.Minimum
}

// A lossOf returns a method's loss on some data, and its δ or NaN.
type lossOf func(context.Context, Method, *Spectrum) (solver.Loss, float64, error)

func always(loss solver.Loss) lossOf {
	return func(context.Context, Method, *Spectrum) (solver.Loss, float64, error) { return loss, math.NaN(), nil }
}

// byNewton returns the way to open the path of a smooth loss.
func byNewton(of lossOf) func(context.Context, Request, jobs.Reporter) (route, error) {
	return func(ctx context.Context, r Request, report jobs.Reporter) (_ route, err error) {
		n := &newton{Request: r}
		if n.spectrum, err = r.Machine.Spectrum(ctx, r.Problem, report.On(Decomposing)); err != nil {
			return nil, err
		}
		leave, err := n.turn(ctx)
		if err != nil {
			return nil, err
		}
		defer leave()
		if n.loss, n.delta, err = of(ctx, r.Method, n.spectrum); err == nil {
			n.solver, err = n.spectrum.basis.Newton(ctx, r.Data.Response.Values, n.loss)
		}
		return n, err
	}
}

func (n *newton) turn(ctx context.Context) (leave func(), err error) {
	_, leave, err = n.Machine.AdmitRepeated(ctx, n.Capped(max(min(n.spectrum.Rank(), 500), 1)), 4, nil)
	return leave, err
}

func (n *newton) grid() []float64 { return coarseGrid(n.solver.GammaRange()) }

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

func (n *newton) fit(ctx context.Context, gamma float64) (Fit, error) {
	leave, err := n.turn(ctx)
	if err != nil {
		return Fit{}, err
	}
	defer leave()
	minimum, err := n.minimum(ctx, gamma)
	if err != nil {
		return Fit{}, err
	}
	a, err := minimum.Assess(ctx)
	if err != nil {
		return Fit{}, err
	}
	d, f := n.Data, Fit{Step: blankStep(gamma), Smooth: &Smooth{a, n.Method.Link, n.delta, n.Data.Response}, Approximate: !n.spectrum.Exact()}
	f.DF, f.Norm, f.Objective, f.NoiseSD = a.DF, a.Norm, a.Objective, a.NoiseSD
	f.TrainDeviance, f.TrainMSE, f.TrainErrorRate = n.judge(d, a.G)
	f.LOODeviance, f.LOOMSE, f.LOOErrorRate = n.judge(d, a.LeftOut)
	f.Warnings = n.spectrum.Notes()
	switch {
	case !a.Converged:
		f.Warnings = append(f.Warnings, data.Warning("not converged at γ = %.3g; a larger γ is easier", gamma)...)
	case n.Method.Classifies && f.TrainErrorRate == 0 && f.TrainDeviance < 0.02:
		f.Warnings = append(f.Warnings, data.Warning("the classes are separable, so at so small a γ the probabilities run to 0 and 1; only γ holds them back")...)
	}
	rows, _ := d.Sample()
	if f.sample = n.rowsAt(a, rows); d.HeldOut != nil {
		g, err := a.Expansion().Predict(ctx, d.HeldOut.Design.X)
		if err != nil {
			return f, err
		}
		f.HeldOutDeviance, f.HeldOutMSE, f.HeldOutErrorRate = n.judge(d.HeldOut, g)
	}
	return f, nil
}

// observed returns a response as the loss takes it.
func (n *newton) observed(y float64) float64 {
	if response := n.Data.Response; n.Method.Classifies {
		return (y - response.Min) / (response.Max - response.Min)
	}
	return y
}

// judge returns the mean deviance of g at some rows, and its squared error or its error rate.
func (n *newton) judge(d *data.Data, g []float64) (deviance, mse, rate float64) {
	y := d.Response.Values
	deviance = d.Mean(func(i int) float64 { return n.loss.Deviance(n.observed(y[i]), g[i]) })
	if n.Method.Classifies {
		return deviance, math.NaN(), d.Share(func(i int) bool { return (g[i] > 0) != (n.observed(y[i]) > 0.5) })
	}
	return deviance, d.Mean(func(i int) float64 { return math.Pow(y[i]-n.loss.Mean(g[i]), 2) }), math.NaN()
}

// rowsAt gives probabilities for two classes, and their residuals from 0 and 1.
func (n *newton) rowsAt(a *solver.Assessment, rows []int) (out solver.Rows) {
	for _, i := range rows {
		y, mean := n.observed(n.Data.Response.Values[i]), n.loss.Mean(a.G[i])
		out.Fitted, out.SD = append(out.Fitted, mean), append(out.SD, a.SD[i]*n.Method.Link.Slope(a.G[i]))
		out.Residual, out.LOOResidual = append(out.Residual, y-mean), append(out.LOOResidual, y-n.loss.Mean(a.LeftOut[i]))
		out.Leverage = append(out.Leverage, a.Leverage[i])
	}
	return out
}

func (n *newton) rows(_ context.Context, f *Fit, _ jobs.Reporter) (solver.Rows, error) {
	return n.rowsAt(f.Smooth.Assessment, data.Spread(n.Data.Rows(), n.Data.Rows())), nil
}

// scores walks down the grid until the deviance has stayed well above its least for a decade, or the fit passes through every row.
func (n *newton) scores(ctx context.Context, p *Path, _ Rule, report jobs.Reporter) (*Scores, error) {
	steps, best, worse := make([]Step, len(p.Gammas)), len(p.Gammas)-1, 0
	for i, gamma := range slices.Backward(p.Gammas) {
		if steps[i] = blankStep(gamma); worse >= coarseSteps {
			continue
		}
		report.On(Walking)(1 - float64(i)/float64(len(steps)))
		f, err := n.fit(ctx, gamma)
		if err != nil {
			return nil, err
		}
		switch steps[i] = f.Step; {
		case !f.Smooth.Converged || f.DF > 0.999*float64(n.Data.Rows()):
			worse = coarseSteps
		case f.LOODeviance < steps[best].LOODeviance*(1-1e-9):
			best, worse = i, 0
		case f.LOODeviance < 1.1*steps[best].LOODeviance:
			worse = 0
		default:
			worse++
		}
	}
	if n.Method.Classifies {
		best = simplest(steps, n.Data.Rows(), func(i int) float64 { return steps[i].LOODeviance })
	}
	s := &Scores{Steps: steps, By: "approximate loo", Open: steps[best], Picked: true, Stops: p.Gammas, Noise: math.NaN()}
	switch s.Pick.Step = s.Open.Step; best {
	case 0:
		s.Pick.Edge = solver.LowEdge
	case len(steps) - 1:
		s.Pick.Edge = solver.HighEdge
	}
	s.Doubts = s.Pick.notes()
	return s, nil
}

// walk works from the greatest γ down, each fit starting from the one before.
func (n *newton) walk(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Fit, error) {
	fits := make([]Fit, len(gammas))
	for i, gamma := range slices.Backward(gammas) {
		report.On(Walking)(1 - float64(i+1)/float64(len(gammas)))
		f, err := n.fit(ctx, gamma)
		if err != nil {
			return nil, err
		}
		if fits[i].Step = f.Step; i == 0 || !f.Smooth.Converged {
			fits[i].Warnings = f.Warnings
		}
	}
	return fits, nil
}

func (n *newton) read(ctx context.Context, ready []float64, readings []solver.Reading) (Reader, error) {
	read, err := n.spectrum.read(ctx, ready, readings)
	return func(ctx context.Context, f Fit) ([]Values, error) {
		values, err := read(ctx, f)
		for i := 0; i < len(values) && err == nil; i++ {
			if r := readings[i]; r.Part == nil && r.Step == 0 {
				values[i] = f.Smooth.linked(values[i])
			}
		}
		return values, err
	}, err
}

func (*newton) predictor(ctx context.Context, f Fit) (*solver.Predictor, error) {
	return f.Smooth.Predictor(ctx)
}

// sums returns g at some points, with a column for each γ.
func (n *newton) sums(ctx context.Context, x *mat.Dense, gammas []float64) (_ *mat.Dense, err error) {
	minima := make([]*solver.Minimum, len(gammas))
	for i, gamma := range slices.Backward(gammas) {
		if minima[i], err = n.minimum(ctx, gamma); err != nil {
			return nil, err
		}
	}
	return n.solver.Values(ctx, x, minima)
}

// Smooth is the minimum of a smooth loss.
type Smooth struct {
	*solver.Assessment
	Link Link
	// Delta is where Huber's loss bends, or NaN.
	Delta float64

	response data.Variable
}

// drawn puts a probability between the response's two values.
func (s *Smooth) drawn(mean float64) float64 {
	if s.Link == LogOdds {
		return s.response.Min + mean*(s.response.Max-s.response.Min)
	}
	return mean
}

// linked takes values of g to the response's units.
func (s *Smooth) linked(v Values) Values {
	if s.Link != Direct {
		v.G, v.Mean = v.Mean, make([]float64, len(v.Mean))
		for i, g := range v.G {
			v.Mean[i] = s.drawn(s.Link.Mean(g))
		}
	}
	return v
}

// Discounted returns the rows whose residuals lie beyond Huber's δ.
func (s *Smooth) Discounted() []int {
	rows, _ := floats.Find(nil, func(r float64) bool { return math.Abs(r) > s.Delta }, floats.SubTo(make([]float64, len(s.G)), s.response.Values, s.G), -1)
	return rows
}
