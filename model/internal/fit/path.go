package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"regpath/model/internal/jobs"
	"regpath/solver"
)

// The tasks that take long enough to be named.
const (
	Decomposing = "decomposing"
	Walking     = "scoring the path"
	Training    = "training"
	Validating  = "cross-validating"
)

// A Request asks for a [Path].
type Request struct {
	Machine Machine
	Problem
	Method Method
	Effort Effort
}

// Effort says whether a stand-in will do. Only a spectral method has one.
type Effort uint8

// The efforts.
const (
	Full Effort = iota
	// Glance is a decomposition of so few rows, at so low a rank, that it comes at once.
	Glance
	// Lasting is a glance that will stay on show through a search. It may take
	// longer, so that a narrow kernel on one input shows its detail.
	Lasting
)

// A Path is a problem under one method, ready for any γ. It is immutable.
type Path struct {
	// Problem is what was solved. That of a preview has a sample of the data that was Asked for, and a capped rank.
	Problem
	Asked   Problem
	Preview bool
	Machine Machine
	Method  Method
	// Gammas is the grid that the path is scored on, rising.
	Gammas []float64
	// Spectrum is nil unless the method is spectral.
	Spectrum *Spectrum

	route route
}

// A route is how a method gets from γ to a fit.
type route interface {
	grid() []float64
	// scores walks the grid, and chooses γ.
	scores(context.Context, *Path, Rule, jobs.Reporter) (*Scores, error)
	walk(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Fit, error)
	// fit leaves NaN for the errors that take a pass over the rows.
	fit(ctx context.Context, gamma float64) (Fit, error)
	// rows makes that pass, and fills in those of the fit's errors that are still NaN.
	rows(context.Context, *Fit, jobs.Reporter) (solver.Rows, error)
	probe(ctx context.Context, x *mat.Dense) (Probe, error)
	predictor(context.Context, Fit) (*solver.Predictor, error)
}

// A Probe evaluates any fit of one path at fixed points, in the response's units. The deviations may be nil.
type Probe func(context.Context, Fit) (mean, sd []float64, err error)

// Run does the work that serves every γ. A preview is answered in full if that is as quick.
func (r Request) Run(ctx context.Context, report jobs.Reporter) (*Path, error) {
	p := &Path{Problem: r.Problem, Asked: r.Problem, Machine: r.Machine, Method: r.Method}
	if p.Preview = r.Effort != Full && !r.Machine.has(r.Problem); p.Preview {
		p.Problem, report = r.standIn(), nil
	}
	var err error
	if !r.Method.Spectral() {
		p.route, err = r.Method.open(ctx, r, report)
	} else if p.Spectrum, err = r.Machine.Spectrum(ctx, p.Problem, report.On(Decomposing)); err == nil {
		p.Spectrum = p.Spectrum.Through(r.Method.filter(r.Method))
		p.route, p.Spectrum.standIn = p.Spectrum, p.Preview
	}
	if err != nil {
		return nil, err
	}
	p.Gammas = p.route.grid()
	return p, nil
}

func (r Request) standIn() Problem {
	const (
		rows, glanceRank = 4000, 120
		lastingWork      = 1e9 // rows × rank²
	)
	sample, rank := r.Data.Thinned(rows), glanceRank
	if r.Effort == Lasting && len(sample.Design.Features) == 1 {
		rank = int(math.Sqrt(lastingWork / float64(sample.Rows())))
	}
	return r.On(sample).Capped(rank)
}

// Walk returns the fits at some values of γ, which must rise. They have all their scores, but may hold nothing else.
// A warning that goes for all of them is the first's.
func (p *Path) Walk(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Fit, error) {
	return p.route.walk(ctx, gammas, report)
}

// Fit solves at one γ. It is quick if the method is spectral, and leaves NaN for the errors that take a pass over the rows.
func (p *Path) Fit(ctx context.Context, gamma float64) (Fit, error) { return p.route.fit(ctx, gamma) }

// Probe prepares to evaluate the path's fits at the rows of x, which are encoded like the data's.
func (p *Path) Probe(ctx context.Context, x *mat.Dense) (Probe, error) { return p.route.probe(ctx, x) }

// Predictor returns one of the path's fits as plain data.
func (p *Path) Predictor(ctx context.Context, f Fit) (*solver.Predictor, error) {
	return p.route.predictor(ctx, f)
}
