package fit

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// nonnegative is the usual objective, over the solutions of an inverse problem that are nowhere negative. Its γ is on the usual scale.
var nonnegative = Objective{Name: "bounded square", About: "the usual fit, with a solution that is nowhere negative"}

// Nonnegative returns the method of that objective.
func Nonnegative() Method { return Method{Objective: &nonnegative} }

// bounded is its route. Each γ is solved from the nearest that has been.
type bounded struct {
	known
	spectrum *Spectrum
	solver   *solver.Nonnegative

	sync.Mutex
	// solved holds the latest solutions, which are enough for the grid.
	solved []*solver.BoundedFit
}

func openBounded(ctx context.Context, k known, report jobs.Reporter) (_ Path, err error) {
	b, d := &bounded{known: k}, k.problem.Data
	if b.spectrum, err = k.request.Machine.Spectrum(ctx, k.problem, report.On(Decomposing)); err != nil {
		return nil, err
	}
	leave, err := b.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if b.solver, err = b.spectrum.Nonnegative(ctx, d.Design.X, d.Response.Values); err != nil {
		return nil, err
	}
	jobs.Charge(k.request.Machine.Budget, b.solver, b.solver.Bytes())
	b.along(b.spectrum)
	b.gammas = coarseGrid(b.spectrum.GammaRange())
	b.traits.Measures, b.traits.Validation = []Measure{RMSE}, "LOO est."
	return b, nil
}

func (b *bounded) modes() *Spectrum { return b.spectrum }

// turn waits until the budget allows more work.
func (b *bounded) turn(ctx context.Context) (leave func(), err error) {
	_, leave, err = b.request.Machine.Admit(ctx, b.problem, nil)
	return leave, err
}

// nearest returns the solution whose γ is nearest, or nil if there is none.
func (b *bounded) nearest(gamma float64) *solver.BoundedFit {
	b.Lock()
	defer b.Unlock()
	if b.solved == nil {
		return nil
	}
	distance := func(f *solver.BoundedFit) float64 {
		return math.Abs(math.Log((f.Gamma + math.SmallestNonzeroFloat64) / (gamma + math.SmallestNonzeroFloat64)))
	}
	return slices.MinFunc(b.solved, func(f, g *solver.BoundedFit) int { return cmp.Compare(distance(f), distance(g)) })
}

func (b *bounded) solve(ctx context.Context, gamma float64) (*solver.BoundedFit, error) {
	nearby := b.nearest(gamma)
	if nearby != nil && nearby.Gamma == gamma {
		return nearby, nil
	}
	leave, err := b.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	f, err := b.solver.Solve(ctx, gamma, nearby)
	if err == nil {
		b.Lock()
		defer b.Unlock()
		b.solved = append(b.solved[max(len(b.solved)-2*len(b.gammas), 0):], f)
	}
	return f, err
}

func (b *bounded) Fit(ctx context.Context, gamma float64) (Fit, error) {
	solved, err := b.solve(ctx, gamma)
	if err != nil {
		return nil, err
	}
	f := &boundedFit{path: b, solved: solved, result: Result{Step: stepOf(solved.Step), Unconverged: !solved.Converged, Warnings: b.spectrum.Notes()}}
	f.result.Approximate = f.result.Warnings != nil
	if !solved.Converged {
		f.result.Warnings = data.Warning("not converged at γ = %.3g: what was left below 0 has been cut off", gamma)
	}
	if held := b.problem.Data.HeldOut; held != nil {
		predicted, err := b.predict(ctx, solved, held.Design.X)
		if err != nil {
			return nil, err
		}
		floats.Sub(predicted, held.Response.Values)
		f.result.HeldOutMSE = held.Mean(func(i int) float64 { return predicted[i] * predicted[i] })
	}
	f.free, err = b.spectrum.Fit(gamma)
	return f, err
}

// predict returns the data that a solution gives at some rows.
func (b *bounded) predict(ctx context.Context, f *solver.BoundedFit, x *mat.Dense) ([]float64, error) {
	values, err := b.problem.Data.Forward.Apply(ctx, f.Solution, x)
	floats.AddConst(f.Intercept, values)
	return values, err
}

func (b *bounded) Scan(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Result, error) {
	results := make([]Result, len(gammas))
	for i, gamma := range slices.Backward(gammas) {
		report.On(Walking)(1 - float64(i+1)/float64(len(gammas)))
		f, err := b.Fit(ctx, gamma)
		if err != nil {
			return nil, err
		}
		results[i] = f.Result()
	}
	return results, nil
}

// Score is the spectrum's. So the selectors that go by the errors see those of the bounded fit, and the others see none of the bound.
func (b *bounded) Score(selector solver.Selector, step Step) float64 {
	return b.spectrum.Score(selector, step.Step)
}

func (b *bounded) Scores(ctx context.Context, rule Rule, report jobs.Reporter) (*Scores, error) {
	results, err := b.Scan(ctx, b.gammas, report)
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(results))
	for i, result := range results {
		steps[i] = result.Step
	}
	pick, err := b.pick(ctx, rule, steps)
	if err != nil {
		return nil, err
	}
	picked, err := b.Fit(ctx, pick.Gamma)
	if err != nil {
		return nil, err
	}
	pick.Step = picked.Result().Step.Step
	s := newScores(steps, pick, pick.Decider().String())
	s.Open, s.Stops, s.Noise = picked.Result().Step, thinnedStops(steps, pick.Gamma), cmp.Or(rule.Noise, pick.NoiseSD)
	if rule.DF > 0 {
		s.Open = slices.MinFunc(steps, func(a, b Step) int { return cmp.Compare(math.Abs(a.DF-rule.DF), math.Abs(b.DF-rule.DF)) })
		s.Picked = false
	}
	return s, nil
}

// pick chooses among the steps of the grid by their errors, or else as a selector would without the bound.
func (b *bounded) pick(ctx context.Context, rule Rule, steps []Step) (Pick, error) {
	if rule.Selector != solver.LOO && rule.Selector != solver.GCV {
		return b.spectrum.Pick(ctx, rule.Selector, rule.Noise)
	}
	best := least(b, rule.Selector, steps)
	return Pick{By: rule.Selector, Choice: solver.Choice{Step: steps[best.Index].Step, Edge: best.Edge}}, nil
}

func (b *bounded) Read(ctx context.Context, _ []float64, readings ...solver.Reading) (Reader, error) {
	probes := make([]*solver.Probe, len(readings))
	for i, r := range readings {
		if r.Part != nil || r.Step != 0 {
			return nil, errors.New("a nonnegative solution is no sum of the kernel's terms, so it has no parts")
		}
		var err error
		if probes[i], err = b.spectrum.SharedProbe(ctx, r.Points); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, f Fit) (values []Values, err error) {
		own := f.(*boundedFit)
		values = make([]Values, len(readings))
		for i := 0; i < len(readings) && err == nil; i++ {
			values[i].SD = own.deviations(probes[i])
			values[i].Mean, err = b.predict(ctx, own.solved, readings[i].Points)
		}
		return values, err
	}, nil
}

// A boundedFit is the nonnegative solution at one γ, and free the one without the bound.
type boundedFit struct {
	path   *bounded
	solved *solver.BoundedFit
	free   *solver.Fit
	result Result
}

func (f *boundedFit) Result() Result { return f.result }

// deviations returns those without the bound, which can only narrow a Gaussian posterior.
func (f *boundedFit) deviations(probe *solver.Probe) []float64 {
	_, sd := probe.Predict(f.free)
	if f.free.NoiseSD > 0 {
		floats.Scale(f.solved.NoiseSD/f.free.NoiseSD, sd)
	}
	return sd
}

func (f *boundedFit) Sample() Rows {
	rows, _ := f.path.problem.Data.Sample()
	return f.rowsAt(rows)
}

func (f *boundedFit) Rows(context.Context, *Step, jobs.Reporter) (Rows, error) {
	all := f.path.problem.Data.Rows()
	return f.rowsAt(data.Spread(all, all)), nil
}

func (f *boundedFit) rowsAt(rows []int) Rows {
	return squareRows(f.solved.RowsAt(rows), data.Pick(f.path.problem.Data.Response.Values, rows))
}

// Predictors gives only the deviation, since the mean is no sum of kernel units. That comes from the [Solution].
func (f *boundedFit) Predictors(ctx context.Context) ([]*solver.Predictor, error) {
	p, err := f.free.Predictor(ctx)
	if err != nil {
		return nil, err
	}
	clear(p.Weights)
	p.Intercept = f.solved.Intercept
	if p.Posterior != nil {
		p.NoiseSD = f.solved.NoiseSD
	}
	return one(p, nil)
}
