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
// Its values are the indices of classes. The spectrum that it embeds is of those indices, and gives only what no response changes.
type classes struct {
	*Spectrum
	each   []*solver.Spectrum
	labels []int
}

func newClasses(ctx context.Context, s *Spectrum) (*classes, error) {
	y := s.problem.Data.Response
	c := &classes{Spectrum: s, labels: make([]int, len(y.Values))}
	for class := range y.Levels {
		indicator := make([]float64, len(y.Values))
		for i, label := range y.Values {
			if c.labels[i] = int(label); c.labels[i] == class {
				indicator[i] = 1
			}
		}
		spectrum, err := s.basis.Project(ctx, indicator)
		if err != nil {
			return nil, err
		}
		c.each = append(c.each, spectrum.Filtered(s.Filter))
	}
	return c, nil
}

// LeastClassError returns the least of the errors that choose γ for several classes, over every third of some steps. It is +Inf if there are none.
func (s *Spectrum) LeastClassError(ctx context.Context, steps []solver.Step) (float64, error) {
	c, err := newClasses(ctx, s)
	if err != nil {
		return 0, err
	}
	var gammas []float64
	for i := 0; i < len(steps); i += 3 {
		gammas = append(gammas, steps[i].Gamma)
	}
	tallies, err := solver.Classify(ctx, c.each, c.labels, gammas)
	least := math.Inf(1)
	for _, t := range tallies {
		if t.LOOMSE < least {
			least = t.LOOMSE
		}
	}
	return least, err
}

func (c *classes) fit(ctx context.Context, gamma float64) (Fit, error) {
	f, err := c.Spectrum.fit(ctx, gamma)
	if err != nil {
		return f, err
	}
	f.Step = blankStep(f.Gamma)
	f.DF, f.Norm, f.Objective, f.ErrorBound = f.Spectral.DF, 0, 0, 0
	for _, s := range c.each {
		own, _ := s.Fit(gamma) // which has been checked
		f.Classes, f.Norm, f.Objective = append(f.Classes, own), math.Hypot(f.Norm, own.Norm), f.Objective+own.Objective
		f.ErrorBound = max(f.ErrorBound, own.ErrorBound)
	}
	return f, nil
}

// tallied returns the fits at some values of γ with their error rates, and the leave-one-out squared error of each.
func (c *classes) tallied(ctx context.Context, gammas []float64) (fits []Fit, errors []float64, err error) {
	tallies, err := solver.Classify(ctx, c.each, c.labels, gammas)
	for i := 0; i < len(tallies) && err == nil; i++ {
		var f Fit
		f, err = c.fit(ctx, gammas[i])
		f.TrainErrorRate, f.LOOErrorRate = tallies[i].TrainErrorRate, tallies[i].LOOErrorRate
		fits, errors = append(fits, f), append(errors, tallies[i].LOOMSE)
	}
	held := c.problem.Data.HeldOut
	if held == nil || err != nil {
		return fits, errors, err
	}
	const height = 1024
	predicted := make([][]float64, len(fits))
	for part := range slices.Chunk(data.Spread(held.Rows(), held.Rows()), height) {
		probe, err := c.Probe(ctx, data.PickRows(held.Design.X, part))
		if err != nil {
			return nil, nil, err
		}
		for i, f := range fits {
			predicted[i] = append(predicted[i], f.classesAt(probe).Mean...)
		}
	}
	for i := range fits {
		fits[i].HeldOutErrorRate = held.ErrorRate(predicted[i])
	}
	return fits, errors, nil
}

// scores picks by the indicators' squared error, which is far steadier along γ than a count of rows.
func (c *classes) scores(ctx context.Context, p *Path, rule Rule, report jobs.Reporter) (*Scores, error) {
	if !p.Preview {
		report.On(Walking)(1)
	}
	gammas := slices.Clone(p.Gammas)
	if rule.DF > 0 {
		indices, err := c.Spectrum.scores(ctx, p, Rule{DF: rule.DF}, nil)
		if err != nil {
			return nil, err
		}
		gammas = append(gammas, indices.Open.Gamma)
	}
	fits, errors, err := c.tallied(ctx, gammas)
	if err != nil {
		return nil, err
	}
	s, path := &Scores{By: solver.LOO.String(), Picked: rule.DF == 0, Noise: math.NaN()}, make([]solver.Step, len(p.Gammas))
	for i, f := range fits[:len(path)] {
		s.Steps, path[i] = append(s.Steps, f.Step), solver.Step{Summary: f.Spectral.Summary}
	}
	best := simplest(s.Steps, len(c.labels), func(i int) float64 { return errors[i] })
	if s.Pick.Step, s.Open, s.Stops = s.Steps[best].Step, s.Steps[best], thinnedStops(path, gammas[best]); !s.Picked {
		s.Open = fits[len(path)].Step
	}
	if rule.Selector != solver.LOO {
		s.Doubts = data.Warning("%v judges one response, so for several classes leave-one-out chose γ instead", rule.Selector)
	}
	return s, nil
}

// simplest returns the step with the least error, once that is raised by half the share of the rows that its freedom takes.
// A classifier's error is often level over decades of γ, and the lower end of those is far too sure of itself.
func simplest(steps []Step, rows int, errorAt func(i int) float64) int {
	scores := make([]float64, len(steps))
	for i, step := range steps {
		scores[i] = errorAt(i) * (1 + step.DF/float64(2*rows))
	}
	return floats.MinIdx(scores)
}

func (c *classes) walk(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Fit, error) {
	report.On(Walking)(0)
	fits, _, err := c.tallied(ctx, gammas)
	for i := 1; i < len(fits); i++ {
		fits[i].Warnings = nil
	}
	return fits, err
}

func (c *classes) rows(ctx context.Context, f *Fit, _ jobs.Reporter) (solver.Rows, error) {
	if math.IsNaN(f.LOOErrorRate) {
		fits, _, err := c.tallied(ctx, []float64{f.Gamma})
		if err != nil {
			return solver.Rows{}, err
		}
		f.Learn(fits[0].Step)
	}
	var each []solver.Rows
	for _, class := range f.Classes {
		rows, err := class.Rows(ctx)
		if err != nil {
			return rows, err
		}
		each = append(each, solver.Rows{Fitted: slices.Clone(rows.Fitted), LOOResidual: slices.Clone(rows.LOOResidual), Leverage: slices.Clone(rows.Leverage)})
	}
	return winners(each, c.problem.Data.Response.Values), nil
}

// winners returns the rows of a fit whose values are classes. Its leave-one-out residual leads from a row's class to the one predicted without it.
func winners(each []solver.Rows, labels []float64) solver.Rows {
	none := slices.Repeat([]float64{math.NaN()}, len(labels))
	out := solver.Rows{SD: none, Residual: none, Leverage: each[0].Leverage}
	fitted, without := make([]float64, len(each)), make([]float64, len(each))
	for i, label := range labels {
		for class, rows := range each {
			fitted[class], without[class] = rows.Fitted[i], -rows.LOOResidual[i]
		}
		without[int(label)]++
		out.Fitted, out.LOOResidual = append(out.Fitted, float64(floats.MaxIdx(fitted))), append(out.LOOResidual, label-float64(floats.MaxIdx(without)))
	}
	return out
}

// classesAt returns each class's fit at some points, and the class that wins there.
func (f Fit) classesAt(probe *solver.Probe) (v Values) {
	for _, class := range f.Classes {
		mean, _ := probe.Predict(class)
		v.Classes = append(v.Classes, mean)
	}
	v.Mean = Winners(v.Classes)
	return v
}

// Winners returns, at each point, the index of the class whose fit is largest, or NaN where they are.
func Winners(fits [][]float64) []float64 {
	winners, here := make([]float64, len(fits[0])), make([]float64, len(fits))
	for i := range winners {
		for class, fit := range fits {
			here[class] = fit[i]
		}
		if winners[i] = float64(floats.MaxIdx(here)); math.IsNaN(here[0]) {
			winners[i] = math.NaN()
		}
	}
	return winners
}

// predictor gives the first class's expansion. The others' have the same centres.
func (*classes) predictor(ctx context.Context, f Fit) (*solver.Predictor, error) {
	e, err := f.Classes[0].Expansion(ctx)
	return &solver.Predictor{Expansion: e}, err
}
