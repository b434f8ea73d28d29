package analysis

import (
	"context"
	"fmt"
	"math"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// This file holds what the pages on the kernel and on the theory share. They need modes.

// coarsePoints is the most points in a curve of which a page draws many, or that is known to be smooth.
const coarsePoints = 160

// A Curve is the points (X[i], Y[i]) in order. It breaks where Y is NaN, and is empty if it is not known.
type Curve struct{ X, Y []float64 }

// A Section is the line through the inputs that a page draws its functions along.
type Section struct {
	// Data is what was studied, or nil while the page is on its way.
	Data *data.Data
	// Absent says why some or all of the page is missing, if it is.
	Absent string
	// Along is the input that varies while the others stay at their medians, and Response the range of the response there.
	Along    Extent
	Response Range
	// Fit is the fit, and Truth the regression function.
	Fit, Truth Curve
	Filter     solver.Filter
	// At is x₀, a value of that input.
	At float64
}

// A page is what one page shows. Its zero value can prepare the slow part, which does not depend on γ.
// With an error it may still give a reader, for the part that can be had.
type page[P any] interface {
	prepare(context.Context, *line) (reader[P], error)
}

// A reader gives a page at one γ. It is quick, and costs nothing in the number of rows.
type reader[P any] func(moment) P

// A moment is where the dials stand.
type moment struct {
	*Section
	state *State
	fit   *solver.Fit
	// at is the point of the line that is x₀.
	at int
}

// A line is a scene with its viewport along one input.
type line struct {
	*Viewport
	// drawn holds the response as it is shown, and observed as it was given. They differ from the data of a least-squares problem, which has a weight.
	drawn, observed *data.Data
	weight          float64
	path            fit.Path
	scores          *fit.Scores
	data            *data.Data
	spectrum        *solver.Spectrum
	filter          solver.Filter
	kernel          solver.Kernel
	progress        func(float64)
}

// A preparing asks for the slow part of a page.
type preparing[P page[P]] struct{ modal }

type prepared[P any] struct {
	modal
	line   *line
	read   reader[P]
	absent error
}

// Run fails only if ctx ends. The settings are not at fault if a page cannot be had, so it says why instead.
func (t preparing[P]) Run(ctx context.Context, report jobs.Reporter) (done prepared[P], err error) {
	p := t.Path.Problem()
	l := &line{
		Viewport: t.Viewport, drawn: t.Path.Request().Data, observed: t.observed, weight: t.weight,
		path: t.Path, scores: t.Scores, data: p.Data, spectrum: t.spectrum.Spectrum, filter: t.spectrum.Filter,
		progress: report.On("working out the page"),
	}
	l.progress(0)
	if len(l.Extents) > 1 {
		along := Framing{Path: t.Path, Along: p.Data.Table.Columns[l.Extents[0].Input.Column].Name, Frame: l.Frame}
		if l.Viewport, err = along.Run(ctx, nil); err != nil {
			return done, err
		}
	}
	done.modal, done.line = t.modal, l
	if l.kernel, done.absent = p.Bind(); done.absent == nil {
		var blank P
		done.read, done.absent = blank.prepare(ctx, l)
	}
	return done, ctx.Err()
}

// read returns as much of a page as is ready. While it is worked out afresh it stays as it was.
func read[P page[P]](s *State) (part P, section Section) {
	m, ok := s.modal()
	if !ok {
		return part, section
	}
	done := latest(s, preparing[P]{m})
	l := done.line
	if l == nil {
		return part, section
	}
	last := len(l.Along) - 1
	now := moment{&section, s, done.at(s.Gamma), min(max(int(math.Round(s.Asked.Share*float64(last))), 0), last)}
	section = Section{Data: l.drawn, Filter: l.filter, Along: l.Extents[0], Response: l.Response, Fit: l.curve(now.fit), At: l.Along[now.at]}
	if l.Truth != nil {
		section.Truth = Curve{l.Along, l.Truth}
	}
	if done.absent != nil {
		section.Absent = done.absent.Error()
	}
	if done.read != nil {
		part = done.read(now)
	}
	return part, section
}

func (l *line) intercept() bool { return !l.path.Problem().NoIntercept }

// curve returns a fit along the line.
func (l *line) curve(f *solver.Fit) Curve { return Curve{l.Along, valuesAt(l.modes, f)} }

func valuesAt(probe *solver.Probe, f *solver.Fit) []float64 { return probe.Partial(f, math.MaxInt) }

// fitAt returns the fit at a γ that is known to be in range.
func fitAt(s *solver.Spectrum, gamma float64) *solver.Fit {
	f, _ := s.Fit(gamma)
	return f
}

// alongPath returns a quantity of the fit at each γ of the path.
func (l *line) alongPath(ctx context.Context, of func(*solver.Fit) float64) Curve {
	c := Curve{l.path.Gammas(), make([]float64, len(l.path.Gammas()))}
	for i, gamma := range c.X {
		if ctx.Err() == nil {
			c.Y[i] = of(fitAt(l.spectrum, gamma))
		}
	}
	return c
}

// tabulated returns a function that looks up a quantity along the path.
// Only a γ that no key leads to is worked out afresh.
func (l *line) tabulated(ctx context.Context, of func(*solver.Fit) float64) func(*solver.Fit) float64 {
	path, known := l.alongPath(ctx, of), map[float64]float64{}
	for i, gamma := range path.X {
		known[gamma] = path.Y[i]
	}
	for _, gamma := range [...]float64{0, l.scores.Pick.Gamma, l.scores.Open.Gamma} {
		known[gamma] = of(fitAt(l.spectrum, gamma))
	}
	return func(f *solver.Fit) float64 {
		if value, ok := known[f.Gamma]; ok {
			return value
		}
		return of(f)
	}
}

// evenly returns at most n of the indices below total, evenly spaced and with both ends.
func evenly(total, n int) []int {
	indices := make([]int, min(total, n))
	for i := range indices {
		indices[i] = i * (total - 1) / max(len(indices)-1, 1)
	}
	return indices
}

// coarse returns a few of the line's points: their indices, and a spectrum's probe there.
func (l *line) coarse(ctx context.Context, s *solver.Spectrum) ([]int, *solver.Probe, error) {
	points := evenly(len(l.Along), coarsePoints)
	probe, err := s.Probe(ctx, data.PickRows(l.x, points))
	return points, probe, err
}

// solve returns the spectrum of the same kernel on other data, through the same filter.
func (l *line) solve(ctx context.Context, d *data.Data) (*solver.Spectrum, error) {
	spectrum, err := l.path.Request().Machine.Spectrum(ctx, l.path.Problem().On(d), l.progress)
	if err != nil {
		return nil, err
	}
	return spectrum.Filtered(l.filter), nil
}

// operator returns the spectrum of the kernel's integral operator over the inputs' distribution, with the truth as its response.
func (l *line) operator(ctx context.Context) (*solver.Spectrum, error) {
	population, err := l.data.Population()
	if err != nil {
		return nil, err
	}
	spectrum, err := l.solve(ctx, population)
	if err != nil {
		return nil, fmt.Errorf("over the whole distribution of the inputs, %w", err)
	}
	return spectrum, nil
}
