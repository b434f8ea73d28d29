package fit

import (
	"context"
	"errors"
	"time"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// direct is the route of a command that needs one γ alone, of a kernel of high rank. It is both the path and its one fit.
type direct struct {
	known
	solved *solver.Direct
	step   Step
}

// suitsDirect reports whether a request is of the size and the kind that a direct solve can serve.
func (r Request) suitsDirect() bool {
	const leastRows = 1000
	d := r.Data
	return r.Method == Usual(solver.Filter{}) && leastRows < d.Rows() && !d.Response.ManyClasses() && !d.Spec.Matrix && d.Forward == nil
}

// uncapped reports whether a problem has no cap on its rank, but for want of memory.
func (p Problem) uncapped() bool { return p.Rank == 0 && p.Data.Rows() <= solver.UncappedRows }

// solveDirect returns nil if γ or the memory is too small for that.
func (r Request) solveDirect(ctx context.Context, gamma float64, progress func(float64)) (*solver.Direct, error) {
	problem, err := r.forSolver()
	if err != nil {
		return nil, err
	}
	options, leave, err := r.Machine.Admit(ctx, r.Problem, progress)
	if err != nil {
		return nil, err
	}
	defer leave()
	solved, err := solver.SolveDirect(ctx, problem, gamma, options)
	if errors.Is(err, solver.ErrNotDirect) {
		return nil, nil
	}
	return solved, err
}

// openDirect returns nil if a decomposition would be about as quick, or is at hand, or must be had.
func openDirect(ctx context.Context, k known, report jobs.Reporter) (Path, error) {
	const lowShare = 10 // a tenth of the rank takes a fraction of the time
	r, d := k.request, k.problem.Data
	if !r.Once || !r.suitsDirect() || r.Machine.has(k.problem) || r.uncapped() && r.Only == 0 {
		return nil, nil
	}
	if r.uncapped() {
		if low, err := r.Machine.Spectrum(ctx, k.problem.Capped(d.Rows()/lowShare), nil); err != nil || low.Exact() {
			return nil, err
		}
	}
	report.On(Decomposing)(0)
	start := time.Now()
	solved, err := r.solveDirect(ctx, r.Only, report.On(Decomposing))
	if solved == nil || err != nil {
		return nil, err
	}
	k.gammas, k.traits.Cost, k.traits.Exact = []float64{solved.Gamma}, OneSolve, solved.Exact
	k.traits.Rank, k.traits.Route, k.traits.Took = solved.Rank, "at one γ", time.Since(start)
	p := &direct{k, solved, stepOf(solved.Step)}
	return p, p.test(ctx)
}

// test adds the errors on the held-out rows.
func (p *direct) test(ctx context.Context) error {
	held := p.problem.Data.HeldOut
	if held == nil {
		return nil
	}
	predicted, err := p.solved.Expansion().Predict(ctx, held.Design.X)
	if err == nil {
		p.step.HeldOutMSE = held.Mean(func(i int) float64 { miss := held.Response.Values[i] - predicted[i]; return miss * miss })
		p.step.HeldOutErrorRate = held.ErrorRate(predicted)
	}
	return err
}

var errOneGamma = errors.New("the fit was solved at one γ alone")

func (*direct) Scan(context.Context, []float64, jobs.Reporter) ([]Result, error) {
	return nil, errOneGamma
}

func (p *direct) Scores(_ context.Context, rule Rule, _ jobs.Reporter) (*Scores, error) {
	if p.request.Only > 0 || rule != Likeliest {
		return nil, errOneGamma
	}
	return newScores([]Step{p.step}, Pick{Choice: p.solved.Choice, By: rule.Selector}, rule.Selector.String()), nil
}

func (*direct) Score(_ solver.Selector, step Step) float64 { return step.LOOMSE }

func (p *direct) Fit(_ context.Context, gamma float64) (Fit, error) {
	if gamma != p.step.Gamma {
		return nil, errOneGamma
	}
	return p, nil
}

func (p *direct) Read(_ context.Context, _ []float64, readings ...solver.Reading) (Reader, error) {
	return func(ctx context.Context, _ Fit) (values []Values, err error) {
		values = make([]Values, len(readings))
		for i := 0; i < len(values) && err == nil; i++ {
			values[i].Mean, values[i].SD, err = p.solved.Read(ctx, readings[i])
		}
		return values, err
	}, nil
}

func (p *direct) Result() Result {
	if p.solved.Exact {
		return Result{Step: p.step}
	}
	return Result{Step: p.step, Approximate: true, Warnings: cappedAt(p.solved.Rank)}
}

func (p *direct) Sample() Rows {
	rows, sample := p.problem.Data.Sample()
	all := p.solved.Rows
	for _, values := range []*[]float64{&all.Fitted, &all.SD, &all.Residual, &all.LOOResidual, &all.Leverage} {
		*values = data.Pick(*values, rows)
	}
	return squareRows(all, sample.Response.Values)
}

func (p *direct) Rows(_ context.Context, step *Step, _ jobs.Reporter) (Rows, error) {
	step.ErrorBound, step.ErrorEstimate = p.solved.Gap.Bound, p.solved.Gap.Estimate
	step.TrainErrorRate = p.problem.Data.ErrorRate(p.solved.Rows.Fitted)
	return squareRows(p.solved.Rows, p.problem.Data.Response.Values), nil
}

func (p *direct) Predictors(ctx context.Context) ([]*solver.Predictor, error) {
	return one(p.solved.Predictor(ctx))
}

// Evidence returns −2 times the logarithm of a problem's at one γ, less a constant. It takes the whole kernel matrix, and no decomposition.
func (m Machine) Evidence(ctx context.Context, p Problem, gamma float64) (float64, error) {
	problem, err := p.forSolver()
	if err != nil {
		return 0, err
	}
	options, leave, err := m.Admit(ctx, p, nil)
	if err != nil {
		return 0, err
	}
	defer leave()
	if !solver.FitsWhole(problem, options) {
		return 0, solver.ErrNotDirect
	}
	covariance, err := solver.NewCovariance(ctx, problem, gamma*float64(p.Data.Rows()), options.Workers)
	if err != nil {
		return 0, err
	}
	return covariance.Evidence(), nil
}
