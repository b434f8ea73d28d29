package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// minimized is the minimum of a smooth loss at one γ.
type minimized struct {
	path       *newton
	assessment *solver.Assessment
	result     Result
}

func (f *minimized) Result() Result { return f.result }

func (f *minimized) Sample() Rows {
	rows, _ := f.path.problem.Data.Sample()
	return f.rowsAt(rows)
}

func (f *minimized) Rows(context.Context, *Step, jobs.Reporter) (Rows, error) {
	all := f.path.problem.Data.Rows()
	return f.rowsAt(data.Spread(all, all)), nil
}

func (f *minimized) rowsAt(rows []int) Rows {
	n, a := f.path, f.assessment
	out := n.rows(data.Pick(n.response.Values, rows), data.Pick(a.G, rows), data.Pick(a.LeftOut, rows))
	out.Leverage = data.Pick(a.Leverage, rows)
	for _, i := range rows {
		out.SD = append(out.SD, a.SD[i]*n.method.Link.Slope(a.G[i]))
	}
	return out
}

func (f *minimized) at(ctx context.Context, probe *solver.Probe) (v Values, err error) {
	v.Mean, v.SD, err = f.assessment.At(ctx, probe)
	return v, err
}

func (f *minimized) Predictors(ctx context.Context) ([]*solver.Predictor, error) {
	return one(f.assessment.Predictor(ctx))
}

// afresh finds the minimum again from a cold start. The last digits of a warm one depend on the γ that came before,
// and the faintest modes of its least-squares problem magnify them.
func (f *minimized) afresh(ctx context.Context) (*solver.Assessment, error) {
	leave, err := f.path.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	minimum, err := f.path.solver.Solve(ctx, f.result.Gamma, nil)
	if err != nil {
		return nil, err
	}
	return minimum.Assess(ctx)
}

// LeastSquares gives each row the weight V″/2 and the working response g − V′/V″. That is huge where the weight is tiny, so
// under a link the response to be drawn is g − V′/mean V″, which pulls as hard at the mean weight.
func (f *minimized) LeastSquares(ctx context.Context, report jobs.Reporter) (LeastSquares, error) {
	const leastCurve = 1e-9 // of the mean, so that the weights can be worked with
	a, err := f.afresh(ctx)
	if err != nil {
		return LeastSquares{}, err
	}
	n, d, g := f.path, f.path.problem.Data, a.G
	slopes, weights := make([]float64, len(g)), make([]float64, len(g))
	for i, y := range d.Response.Values {
		slope, curve := n.loss.Derivatives(n.observed(y), g[i])
		slopes[i], weights[i] = d.Weight(i)*slope, d.Weight(i)*curve
	}
	mean := stat.Mean(weights, nil)
	working, drawn := make([]float64, len(g)), make([]float64, len(g))
	for i, slope := range slopes {
		weight := max(weights[i], leastCurve*mean)
		working[i], drawn[i] = g[i]-slope/weight, g[i]-slope/mean
		weights[i] = weight / mean
	}

	k := known{request: n.request, problem: n.problem, traits: Traits{Measures: []Measure{RMSE}}}
	k.problem.Data = d.Measuring(d.Response.Name, working).WithWeights(weights)
	k.request.Data, k.request.Method = d, Usual(solver.Filter{})
	if link := n.method.Link; link != Direct {
		k.request.Data = d.Measuring(link.String()+" of "+d.Response.Name, drawn)
	}
	machine := n.request.Machine
	machine.Cache = nil // no other γ could use the decomposition
	s, err := machine.Spectrum(ctx, k.problem, report.On(Decomposing))
	if err != nil {
		return LeastSquares{}, err
	}
	return LeastSquares{newSpectral(k, s), mean, a.Scale / math.Sqrt(mean)}, nil
}
