package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// classes is the route of three or more classes: each one's indicator is fitted along the same basis, and the largest fit wins.
// Its values are the indices of classes.
type classes struct {
	known
	each   []*spectral
	labels []int
}

// newClasses takes the path of the classes' indices, for what no response changes.
func newClasses(ctx context.Context, indices *spectral) (*classes, error) {
	c := &classes{known: indices.known}
	c.traits.Measures = []Measure{ErrorRate}
	for _, label := range c.problem.Data.Response.Values {
		c.labels = append(c.labels, int(label))
	}
	for class := range c.problem.Data.Response.Levels {
		own, s := indices.indicator(class), *indices.spectrum
		projected, err := s.basis.Project(ctx, own.problem.Data.Response.Values)
		if err != nil {
			return nil, err
		}
		s.Spectrum, s.projection, s.problem = projected.Filtered(s.Filter), newProjection(projected), own.problem
		c.each = append(c.each, &spectral{own, &s})
	}
	return c, nil
}

// LeastClassError returns the least Brier score of several classes, over every third of some steps. It is +Inf if there are none.
func (s *Spectrum) LeastClassError(ctx context.Context, steps []solver.Step) (float64, error) {
	c, err := newClasses(ctx, &spectral{known{problem: s.problem}, s})
	if err != nil {
		return 0, err
	}
	var gammas []float64
	for i := 0; i < len(steps); i += 3 {
		gammas = append(gammas, steps[i].Gamma)
	}
	tallies, err := c.tally(ctx, gammas)
	least := math.Inf(1)
	for _, t := range tallies {
		if t.LOOMSE < least {
			least = t.LOOMSE
		}
	}
	return least, err
}

func (c *classes) tally(ctx context.Context, gammas []float64) ([]solver.Tally, error) {
	spectra := make([]*solver.Spectrum, len(c.each))
	for class, p := range c.each {
		spectra[class] = p.spectrum.Spectrum
	}
	return solver.Classify(ctx, spectra, c.labels, gammas)
}

func (c *classes) Response(class int) Path { return c.each[class] }

// Score goes by the Brier score, which is far steadier along γ than a count of rows.
func (c *classes) Score(_ solver.Selector, step Step) float64 {
	return step.Brier * step.simplicity(len(c.labels))
}

func (c *classes) Scan(ctx context.Context, gammas []float64, _ jobs.Reporter) ([]Result, error) {
	tallies, err := c.tally(ctx, gammas)
	if err != nil {
		return nil, err
	}
	fits, results := make([]*contest, len(gammas)), make([]Result, len(gammas))
	for i, t := range tallies {
		fits[i], _ = c.contest(gammas[i]) // which has been checked
		results[i] = fits[i].result
		results[i].TrainErrorRate, results[i].LOOErrorRate, results[i].Brier = t.TrainErrorRate, t.LOOErrorRate, t.LOOMSE
	}
	held := c.problem.Data.HeldOut
	if held == nil {
		return results, nil
	}
	predicted := make([][]float64, len(fits))
	for part := range slices.Chunk(data.Spread(held.Rows(), held.Rows()), MostProbePoints) {
		probe, err := c.each[0].spectrum.Probe(ctx, data.PickRows(held.Design.X, part))
		if err != nil {
			return nil, err
		}
		for i, f := range fits {
			values, _ := f.at(ctx, probe)
			predicted[i] = append(predicted[i], values.Mean...)
		}
	}
	for i := range results {
		results[i].HeldOutErrorRate = held.ErrorRate(predicted[i])
	}
	return results, nil
}

func (c *classes) Scores(ctx context.Context, rule Rule, report jobs.Reporter) (*Scores, error) {
	if !c.traits.Preview {
		report.On(Walking)(1)
	}
	s, err := scoreGrid(ctx, c, solver.LOO.String(), nil)
	if err != nil {
		return nil, err
	}
	s.Stops = thinnedStops(s.Steps, s.Pick.Gamma)
	if rule.Selector != solver.LOO {
		s.Doubts = data.Warning("%v judges one response, so for several classes leave-one-out chose γ instead", rule.Selector)
	}
	if rule.DF == 0 {
		return s, nil
	}
	first, err := c.each[0].Scores(ctx, Rule{DF: rule.DF}, nil) // every class has the same df
	if err != nil {
		return nil, err
	}
	open, err := c.Scan(ctx, []float64{first.Open.Gamma}, nil)
	if err != nil {
		return nil, err
	}
	s.Open, s.Picked = open[0].Step, false
	return s, nil
}

func (c *classes) Read(ctx context.Context, _ []float64, readings ...solver.Reading) (Reader, error) {
	return c.each[0].spectrum.read(ctx, readings)
}

func (c *classes) Fit(_ context.Context, gamma float64) (Fit, error) { return c.contest(gamma) }

func (c *classes) contest(gamma float64) (*contest, error) {
	first, err := c.each[0].filter(gamma)
	if err != nil {
		return nil, err
	}
	f, r := &contest{path: c}, first.result
	r.Step = blankStep(r.Gamma)
	r.DF, r.Norm, r.Objective, r.ErrorBound = first.fit.DF, 0, 0, 0
	for _, class := range c.each {
		own, _ := class.spectrum.Fit(gamma) // which has been checked
		f.each = append(f.each, own)
		r.Norm, r.Objective = math.Hypot(r.Norm, own.Norm), r.Objective+own.Objective
		r.ErrorBound = max(r.ErrorBound, own.ErrorBound)
	}
	f.result = r
	return f, nil
}

// A contest is the fit to each class's indicator at one γ.
type contest struct {
	path   *classes
	each   []*solver.Fit
	result Result
}

func (f *contest) Result() Result { return f.result }

func (f *contest) Sample() Rows {
	rows, sample := f.path.problem.Data.Sample()
	each := make([]solver.Rows, len(f.each))
	for class, own := range f.each {
		each[class] = own.RowsAt(rows)
	}
	return winners(each, sample.Response.Values)
}

func (f *contest) Rows(ctx context.Context, step *Step, _ jobs.Reporter) (Rows, error) {
	if math.IsNaN(step.LOOErrorRate) {
		results, err := f.path.Scan(ctx, []float64{step.Gamma}, nil)
		if err != nil {
			return Rows{}, err
		}
		step.FillMissing(results[0].Step)
	}
	each := make([]solver.Rows, len(f.each))
	for class, own := range f.each {
		rows, err := own.Rows(ctx)
		if err != nil {
			return Rows{}, err
		}
		each[class] = solver.Rows{Fitted: slices.Clone(rows.Fitted), LOOResidual: slices.Clone(rows.LOOResidual), Leverage: slices.Clone(rows.Leverage)}
	}
	return winners(each, f.path.problem.Data.Response.Values), nil
}

// winners returns the rows of a fit whose values are classes. Its leave-one-out residual leads from a row's class to the one predicted without it.
func winners(each []solver.Rows, labels []float64) Rows {
	none := unknown(len(labels))
	out := Rows{Rows: solver.Rows{SD: none, Residual: none, Leverage: each[0].Leverage}, Sums: each[0].Fitted, Deviance: none}
	for _, rows := range each {
		out.Classes = append(out.Classes, rows.Fitted)
		out.ClassesLeftOut = append(out.ClassesLeftOut, floats.ScaleTo(make([]float64, len(labels)), -1, rows.LOOResidual))
	}
	for i, label := range labels {
		out.ClassesLeftOut[int(label)][i]++
	}
	out.Fitted, out.Predicted = Winners(out.Classes), Winners(out.ClassesLeftOut)
	out.LOOResidual = floats.SubTo(make([]float64, len(labels)), labels, out.Predicted)
	return out
}

func (f *contest) at(_ context.Context, probe *solver.Probe) (v Values, _ error) {
	for _, class := range f.each {
		mean, _ := probe.Predict(class)
		v.Classes = append(v.Classes, mean)
	}
	v.Mean = Winners(v.Classes)
	return v, nil
}

// Winners returns, at each point, the index of the class whose fit is largest, or NaN where they are.
func Winners(fits [][]float64) []float64 {
	winners, here := make([]float64, len(fits[0])), make([]float64, len(fits))
	for i := range winners {
		for class, fit := range fits {
			here[class] = fit[i]
		}
		winners[i] = float64(floats.MaxIdx(here))
		if math.IsNaN(here[0]) {
			winners[i] = math.NaN()
		}
	}
	return winners
}

// Predictors gives each class's expansion. They have the same centres.
func (f *contest) Predictors(ctx context.Context) (predictors []*solver.Predictor, _ error) {
	for _, class := range f.each {
		e, err := class.Expansion(ctx)
		if err != nil {
			return nil, err
		}
		predictors = append(predictors, &solver.Predictor{Expansion: e})
	}
	return predictors, nil
}
