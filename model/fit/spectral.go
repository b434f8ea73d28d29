package fit

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"regpath/model/internal/jobs"
	"regpath/solver"
)

// spectral is the route of a filter: the fit at any γ is read off one spectrum.
type spectral struct {
	known
	spectrum *Spectrum
}

// openFilter opens the path of a spectral method.
func openFilter(ctx context.Context, k known, report jobs.Reporter) (Path, error) {
	r := k.request
	k.traits.Measures, k.traits.Validation = []Measure{RMSE}, "LOO"
	if r.Method == Usual(solver.Filter{}) && r.Effort == Full && !r.Modes {
		recursion, err := r.Machine.Recursion(ctx, k.problem)
		if err != nil {
			return nil, err
		}
		if recursion != nil {
			return newRecursive(k, recursion), nil
		}
	}
	if path, err := openDirect(ctx, k, report); path != nil || err != nil {
		return path, err
	}
	var s *Spectrum
	var err error
	if k.traits.Draft {
		s, err = r.Machine.draft(ctx, k.problem)
	} else {
		s, err = r.Machine.Spectrum(ctx, k.problem, report.On(Decomposing))
	}
	if err != nil {
		return nil, err
	}
	p := newSpectral(k, s.Through(r.Method.filter(r.Method)))
	if r.Data.Response.ManyClasses() {
		return newClasses(ctx, p)
	}
	return p, nil
}

func newSpectral(k known, s *Spectrum) *spectral {
	k.along(s)
	k.gammas = s.Gammas()
	switch {
	case k.traits.Draft:
		k.traits.Validation = "GCV"
	case s.Filter != solver.Filter{}: // under which leaving a row out has no exact formula
		k.traits.Validation = "LOO est."
	}
	return &spectral{k, s}
}

func (p *spectral) Spectrum() *Spectrum { return p.spectrum }

func (p *spectral) Score(selector solver.Selector, step Step) float64 {
	return p.spectrum.Score(selector, step.Step)
}

func (p *spectral) Scores(ctx context.Context, rule Rule, report jobs.Reporter) (*Scores, error) {
	if !p.traits.Preview {
		report.On(Walking)(1)
	}
	scores, err := p.choose(ctx, rule)
	if p.traits.Preview && OutOfReach(err) { // the full rank may yet reach the target
		return p.choose(ctx, Rule{Selector: rule.Selector})
	}
	return scores, err
}

func (p *spectral) choose(ctx context.Context, rule Rule) (*Scores, error) {
	scan, err := p.spectrum.Scan(ctx)
	if err != nil {
		return nil, err
	}
	pick, err := p.spectrum.Pick(ctx, rule.Selector, rule.Noise)
	if err != nil {
		return nil, err
	}
	open := pick.Step
	if rule.DF > 0 {
		if open, err = scan.ForDF(ctx, rule.DF); err != nil {
			return nil, nameTarget("df", rule.DF, err)
		}
	}
	steps, err := p.tested(ctx, append(scan.Steps(), open))
	if err != nil {
		return nil, err
	}
	last := len(steps) - 1
	s := newScores(steps[:last], pick, pick.Decider().String())
	s.Open, s.Picked = steps[last], rule.DF == 0
	s.Stops, s.Noise = thinnedStops(s.Steps, pick.Gamma), cmp.Or(rule.Noise, scan.Noise())
	return s, nil
}

// tested adds the errors on the held-out rows.
func (p *spectral) tested(ctx context.Context, path []solver.Step) ([]Step, error) {
	steps, gammas := make([]Step, len(path)), make([]float64, len(path))
	for i, step := range path {
		steps[i], gammas[i] = stepOf(step), step.Gamma
	}
	heldOut, err := p.spectrum.HeldOutMSE(ctx, gammas...)
	for i, mse := range heldOut {
		steps[i].HeldOutMSE = mse
	}
	return steps, err
}

func (p *spectral) Scan(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Result, error) {
	report.On(Walking)(0)
	path, err := p.spectrum.Path(ctx, gammas)
	if err != nil {
		return nil, err
	}
	steps, err := p.tested(ctx, path)
	results := make([]Result, len(steps))
	for i, step := range steps {
		results[i].Step = step
	}
	least, _ := p.filter(gammas[0]) // Path has checked it
	results[0].Warnings = least.result.Warnings
	return results, err
}

func (p *spectral) Read(ctx context.Context, _ []float64, readings ...solver.Reading) (Reader, error) {
	return p.spectrum.read(ctx, readings)
}

func (p *spectral) Sums(ctx context.Context, x *mat.Dense, gammas []float64) (*mat.Dense, error) {
	return p.spectrum.Values(ctx, x, gammas)
}

func (p *spectral) Functionals(ctx context.Context, n int, functional func(int) solver.Functional) (func(Fit) Values, error) {
	return p.spectrum.functionals(ctx, n, functional)
}

func (p *spectral) Fit(_ context.Context, gamma float64) (Fit, error) { return p.filter(gamma) }

func (p *spectral) filter(gamma float64) (*filtered, error) {
	s := p.spectrum
	f, err := s.Fit(gamma)
	if err != nil {
		return nil, err
	}
	step := stepOf(solver.Step{Summary: f.Summary, LOOMSE: math.NaN()})
	return &filtered{p, f, Result{Step: step, Approximate: !f.Exact() || s.swamped() || s.unsettled() != nil, Warnings: s.shortfall(f)}}, nil
}

// filtered is a spectrum at one γ.
type filtered struct {
	path   *spectral
	fit    *solver.Fit
	result Result
}

func (f *filtered) Result() Result { return f.result }

func (f *filtered) Sample() Rows {
	rows, sample := f.path.problem.Data.Sample()
	return squareRows(f.fit.RowsAt(rows), sample.Response.Values)
}

func (f *filtered) Rows(ctx context.Context, step *Step, _ jobs.Reporter) (Rows, error) {
	p, d := f.path, f.path.problem.Data
	rows, err := f.fit.Rows(ctx)
	if err != nil {
		return Rows{}, err
	}
	step.LOOMSE, step.TrainErrorRate = step.GCV, d.ErrorRate(rows.Fitted)
	if !p.traits.Draft {
		step.LOOMSE = d.Mean(func(i int) float64 { return rows.LOOResidual[i] * rows.LOOResidual[i] })
	}
	if !p.traits.Preview && math.IsNaN(step.ErrorEstimate) {
		gap, err := f.fit.Gap(ctx, d.Design.X)
		if err != nil {
			return Rows{}, err
		}
		step.ErrorBound, step.ErrorEstimate = gap.Bound, gap.Estimate
	}
	if d.HeldOut != nil && math.IsNaN(step.HeldOutMSE) {
		heldOut, err := p.spectrum.HeldOutMSE(ctx, step.Gamma)
		if err != nil {
			return Rows{}, err
		}
		step.HeldOutMSE = heldOut[0]
	}
	return squareRows(rows, d.Response.Values), nil
}

func (f *filtered) at(_ context.Context, probe *solver.Probe) (v Values, _ error) {
	v.Mean, v.SD = probe.Predict(f.fit)
	return v, nil
}

// Predictors takes every row for a centre if the pivots are over a quarter of them. Those would come with a matrix of their own, which is far larger.
func (f *filtered) Predictors(ctx context.Context) ([]*solver.Predictor, error) {
	r := f.path.request
	e, err := f.fit.Expansion(ctx)
	if centres := len(e.Weights); err == nil && r.suitsDirect() && r.uncapped() && f.path.traits.Exact && 4*centres > r.Data.Rows() && centres < r.Data.Rows() {
		var solved *solver.Direct
		if solved, err = r.solveDirect(ctx, f.fit.Gamma, nil); solved != nil && err == nil && solved.Exact {
			return one(solved.Predictor(ctx))
		}
	}
	if err != nil {
		return nil, err
	}
	return one(f.fit.Predictor(ctx))
}
