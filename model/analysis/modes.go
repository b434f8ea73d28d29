package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A modal is a scene whose path has one spectrum.
type modal struct {
	Scene
	spectrum *fit.Spectrum
	// observed holds the rows with their own response.
	observed *data.Data
	// weight is 0 if the modes hold at every γ. Otherwise they are those of a least-squares problem, which is scored at its own γ alone.
	weight float64
}

// at returns the fit at the dial's γ, if the modes hold there.
func (m modal) at(gamma float64) *solver.Fit {
	if m.weight > 0 {
		gamma = m.Scores.Open.Gamma
	}
	return fitAt(m.spectrum.Spectrum, gamma)
}

// modal returns the scene that has the fit's modes. It reports false while that is on its way, and if [fit.Lacks] says that there is none.
func (s *State) modal() (modal, bool) {
	one := s.Response()
	if one == nil {
		return modal{}, false
	}
	if path, ok := one.Path.(fit.Spectral); ok {
		return modal{Scene: one.Scene, spectrum: path.Spectrum(), observed: one.observed()}, true
	}
	local, ok := s.Fit.(fit.Local)
	if !ok {
		return modal{}, false
	}
	m := latestOn(s, s.cache.Current, linearizing{local, s.Viewport, s.Path.Problem().Data})
	return m, m.Path != nil
}

// A linearizing asks for the scene of a fit's least-squares problem.
type linearizing struct {
	fit      fit.Local
	viewport *Viewport
	observed *data.Data
}

func (t linearizing) Run(ctx context.Context, report jobs.Reporter) (modal, error) {
	problem, err := t.fit.LeastSquares(ctx, report)
	if err != nil {
		return modal{}, err
	}
	m := modal{spectrum: problem.Spectrum(), observed: t.observed, weight: problem.Weight}
	m.Path, m.Scores = problem.Spectral, fit.Unscored(problem, min(t.fit.Result().Gamma/problem.Weight, math.MaxFloat64))
	m.Scores.Noise = problem.Noise
	if t.viewport != nil {
		m.Viewport, err = t.viewport.of(ctx, m.Path, nil)
	}
	return m, err
}

// Modes is a fit as a filter of a spectrum. That of a smooth loss is its least-squares problem's.
type Modes struct {
	// Data holds the response on the scale of the fit's sum, and Noise the deviation of that.
	Data  *data.Data
	Noise float64
	// Viewport is where [Modes.Mode] gives its values.
	Viewport *Viewport
	Filter   solver.Filter
	// Eigenvalues are on the scale of the fit's γ.
	Eigenvalues, Coefficients, Factors []float64

	modal modal
	fit   *solver.Fit
}

// Modes returns the fit's, or nil while they are on their way, or if it has none.
func (s *State) Modes() *Modes {
	m, ok := s.modal()
	if !ok {
		return nil
	}
	f, eigenvalues := m.at(s.Gamma), m.spectrum.Eigenvalues()
	if m.weight > 0 {
		eigenvalues = floats.ScaleTo(make([]float64, len(eigenvalues)), m.weight, eigenvalues)
	}
	return &Modes{
		Data: m.Path.Request().Data, Noise: m.Scores.Noise, Viewport: m.Viewport, Filter: m.spectrum.Filter,
		Eigenvalues: eigenvalues, Coefficients: m.spectrum.Coefficients(), Factors: f.Factors(), modal: m, fit: f,
	}
}

// Rows returns the number of rows that were decomposed.
func (m *Modes) Rows() int { return m.modal.spectrum.Rows() }

// Tikhonov returns the factors of that filter at the same γ.
func (m *Modes) Tikhonov() []float64 {
	return fitAt(m.modal.spectrum.Filtered(solver.Filter{}), m.fit.Gamma).Factors()
}

// Mode returns the eigenfunction of a mode (counted from 0), the fit summed up to and including that mode, and the whole sum.
func (m *Modes) Mode(j int) (eigenfunction, partial, whole []float64) {
	probe := m.Viewport.modes
	return probe.Mode(j), probe.Partial(m.fit, j+1), valuesAt(probe, m.fit)
}

// Components returns a fixed sample of the rows, and their coordinates along two modes in the kernel's space.
func (m *Modes) Components(first, second int) (sample *data.Data, x, y []float64) {
	rows, sample := m.modal.observed.Sample()
	return sample, m.modal.spectrum.Component(first, rows), m.modal.spectrum.Component(second, rows)
}

// observed returns the rows that were fitted. Those of one class have the whole response, unless they are of earlier data.
func (s *State) observed() *data.Data {
	own := s.Path.Problem().Data
	if s.whole != nil && s.whole.Path.Problem().Data.Design.X == own.Design.X {
		return s.whole.Path.Problem().Data
	}
	return own
}
