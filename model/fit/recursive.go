package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// recursive is the route of a long series.
type recursive struct {
	known
	recursion *Recursion
}

func newRecursive(k known, r *Recursion) *recursive {
	k.gammas = r.Gammas()
	k.traits.Cost, k.traits.Exact = OnePass, true
	k.traits.Rank, k.traits.Route, k.traits.Took = r.Rank(), "by recursion", r.Took
	return &recursive{k, r}
}

func (p *recursive) PassBand(gamma float64, frequencies []float64) []float64 {
	return p.recursion.PassBand(gamma, frequencies)
}

func (*recursive) Score(selector solver.Selector, step Step) float64 {
	return solver.Answer{Step: step.Step, Evidence: step.Evidence}.Score(selector)
}

func (p *recursive) resultOf(a solver.Answer) Result {
	least := p.recursion.LeastGamma()
	r := Result{Step: stepOf(a.Step), Approximate: a.Gamma < least}
	r.HeldOutMSE, r.Evidence = a.TestMSE, a.Evidence
	if r.Approximate {
		r.Warnings = data.Warning("approximate: on so many rows, a γ under %.2g is solved as that", least)
	}
	return r
}

func (p *recursive) Scan(ctx context.Context, gammas []float64, report jobs.Reporter) (results []Result, _ error) {
	q := p.recursion.tested()
	q.Progress = report.On(Walking)
	all, err := p.recursion.Ask(ctx, gammas, q)
	for _, a := range all {
		results = append(results, p.resultOf(a))
	}
	return results, err
}

// Scores has no answer for the selectors that read the modes.
func (p *recursive) Scores(ctx context.Context, rule Rule, report jobs.Reporter) (*Scores, error) {
	all, err := p.recursion.answer(ctx, report.On(Walking), p.gammas...)
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(all))
	for i, a := range all {
		steps[i] = p.resultOf(a).Step
	}
	noise := cmp.Or(rule.Noise, steps[least(p, solver.Evidence, steps).Index].NoiseSD)
	pick := Pick{By: rule.Selector, Missing: !rule.Selector.ComparesKernels() && rule.Selector != solver.Discrepancy}
	var open Step
	if rule.Selector == solver.Discrepancy {
		open, err = p.reach(ctx, steps, "noise", noise, func(s solver.Step) float64 { return math.Sqrt(s.TrainMSE) })
	} else {
		best := least(p, pick.Decider(), steps)
		pick.Edge, pick.Rival = best.Edge, best.Rival
		open, err = p.stepAt(ctx, Round(best.Finer, 3))
	}
	pick.Step = open.Step
	if err == nil && rule.DF > 0 {
		open, err = p.reach(ctx, steps, "df", rule.DF, func(s solver.Step) float64 { return s.DF })
	}
	if err != nil {
		return nil, err
	}
	s, d := newScores(steps, pick, pick.Decider().String()), p.problem.Data
	s.Open, s.Picked = open, rule.DF == 0
	s.Stops, s.Noise = thinnedStops(steps, pick.Gamma), noise
	switch {
	case pick.Missing:
		s.Doubts = data.Warning("%v needs modes, which a long series does without, so leave-one-out chose γ instead", rule.Selector)
	case pick.Edge == solver.LowEdge && 10*pick.DF < float64(d.Rows()) && pick.LOOMSE > 1e-6*d.Response.Variance:
		s.Doubts = data.Note("γ is at the low edge of its range: the data has sharper detail than this kernel favours")
	}
	return s, nil
}

func (p *recursive) stepAt(ctx context.Context, gamma float64) (Step, error) {
	f, err := p.Fit(ctx, gamma)
	if err != nil {
		return Step{}, err
	}
	return f.Result().Step, nil
}

// reach returns the step at which a quantity meets the target of a flag, given the steps along the grid.
func (p *recursive) reach(ctx context.Context, steps []Step, flag string, target float64, of func(solver.Step) float64) (Step, error) {
	const precision = 1e-4
	values := make([]float64, len(steps))
	for i, step := range steps {
		values[i] = of(step.Step)
	}
	gamma, err := solver.Reach(p.gammas, values, target, precision, func(gammas []float64) (values []float64, _ error) {
		all, err := p.recursion.Ask(ctx, gammas, solver.Query{})
		for _, a := range all {
			values = append(values, of(a.Step))
		}
		return values, err
	})
	if err != nil {
		return Step{}, nameTarget(flag, target, err)
	}
	return p.stepAt(ctx, gamma)
}

func (p *recursive) Read(ctx context.Context, ready []float64, readings ...solver.Reading) (Reader, error) {
	var table []solver.Answer
	var err error
	if len(ready) > 0 {
		table, err = p.recursion.Ask(ctx, ready, solver.Query{Readings: readings})
	}
	return func(ctx context.Context, f Fit) ([]Values, error) {
		found := table
		i := slices.Index(ready, f.Result().Gamma)
		if i < 0 {
			var err error
			if found, err = p.recursion.Ask(ctx, []float64{f.Result().Gamma}, solver.Query{Readings: readings}); err != nil {
				return nil, err
			}
		}
		a, values := found[max(i, 0)], make([]Values, len(readings))
		for k := range values {
			values[k] = Values{Mean: a.Mean[k], SD: a.SD[k]}
		}
		return values, nil
	}, err
}

func (p *recursive) Fit(ctx context.Context, gamma float64) (Fit, error) {
	all, err := p.recursion.answer(ctx, nil, gamma)
	if err != nil {
		return nil, err
	}
	return &answered{p, all[0]}, nil
}

// answered is a recursion at one γ.
type answered struct {
	path   *recursive
	answer solver.Answer
}

func (f *answered) Result() Result { return f.path.resultOf(f.answer) }

func (f *answered) Sample() Rows {
	_, sample := f.path.problem.Data.Sample()
	return squareRows(f.answer.Rows, sample.Response.Values)
}

func (f *answered) Rows(ctx context.Context, step *Step, _ jobs.Reporter) (Rows, error) {
	all, err := f.path.recursion.Ask(ctx, []float64{f.answer.Gamma}, solver.Query{AllRows: true})
	if err != nil {
		return Rows{}, err
	}
	d := f.path.problem.Data
	step.TrainErrorRate = d.ErrorRate(all[0].Rows.Fitted)
	return squareRows(all[0].Rows, d.Response.Values), nil
}

func (f *answered) Predictors(ctx context.Context) ([]*solver.Predictor, error) {
	return one(f.path.recursion.Predictor(ctx, f.answer.Gamma))
}
