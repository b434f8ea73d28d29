package fit

import (
	"context"
	"math"
	"slices"
	"time"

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
	// Modes asks for a spectrum, even a capped one, where a recursion would be exact.
	Modes bool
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
	// Draft is what the decomposition for a full request, which must be under way, can give halfway. It may never come.
	Draft
)

// A Path is a problem under one method, ready for any γ. It is immutable.
type Path struct {
	// Problem is what was solved. That of a preview has a sample of the data that was Asked for, and a capped rank, unless it is a draft.
	Problem
	Asked   Problem
	Preview bool
	// Draft is whether it is a preview whose filter factors, degrees of freedom and GCV are exact.
	Draft   bool
	Machine Machine
	Method  Method
	// Gammas is the grid that the path is scored on, rising.
	Gammas []float64
	// If the method is spectral, one of these is set.
	Spectrum  *Spectrum
	Recursion *Recursion
	// Modes is the spectrum whose modes the fits are sums of, if they are.
	Modes *Spectrum

	route  route
	fitted *jobs.Memo[float64, []float64]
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
	read(ctx context.Context, ready []float64, readings []solver.Reading) (Reader, error)
	predictor(context.Context, Fit) (*solver.Predictor, error)
}

// Run does the work that serves every γ. A preview is answered in full if that is as quick.
func (r Request) Run(ctx context.Context, report jobs.Reporter) (*Path, error) {
	p := &Path{Problem: r.Problem, Asked: r.Problem, Machine: r.Machine, Method: r.Method, fitted: &jobs.Memo[float64, []float64]{Keep: 1}}
	if p.Draft = r.Effort == Draft; p.Draft {
		p.Preview = true
	} else if p.Preview = r.Effort != Full && !r.Machine.has(r.Problem); p.Preview {
		p.Problem, report = r.standIn(), nil
	}
	var err error
	if r.Method == Usual(solver.Filter{}) && r.Effort == Full && !r.Modes {
		p.Recursion, err = r.Machine.Recursion(ctx, p.Problem)
	}
	switch {
	case err != nil:
	case p.Recursion != nil:
		p.route = p.Recursion
	case !r.Method.Spectral():
		p.route, err = r.Method.open(ctx, r, report)
		if n, ok := p.route.(*newton); ok {
			p.Modes = n.spectrum
		}
	default:
		if p.Draft {
			p.Spectrum, err = r.Machine.draft(ctx, p.Problem)
		} else {
			p.Spectrum, err = r.Machine.Spectrum(ctx, p.Problem, report.On(Decomposing))
		}
		if err == nil {
			p.Spectrum = p.Spectrum.Through(r.Method.filter(r.Method))
			p.route, p.Modes, p.Spectrum.standIn = p.Spectrum, p.Spectrum, p.Preview
		}
		if err == nil && r.Data.Response.ManyClasses() {
			p.route, err = newClasses(ctx, p.Spectrum)
		}
	}
	if err != nil {
		return nil, err
	}
	p.Gammas = p.route.grid()
	return p, nil
}

// Filter returns the one that a spectral method reads through.
func (p *Path) Filter() solver.Filter { return p.Method.filter(p.Method) }

// Rank returns that of a path with modes or a recursion, and how long that took to prepare.
func (p *Path) Rank() (int, time.Duration) {
	if p.Recursion != nil {
		return p.Recursion.Rank(), p.Recursion.Took
	}
	if p.Draft {
		return len(p.Modes.Eigenvalues()), 0
	}
	return p.Modes.Rank(), p.Modes.Took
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

// Fit solves at one γ. It is quick if there is a spectrum, and leaves NaN for the errors that take a pass over the rows.
func (p *Path) Fit(ctx context.Context, gamma float64) (Fit, error) { return p.route.fit(ctx, gamma) }

// Fitted returns the values at every row of the fit at one γ, which it keeps for the next caller.
func (p *Path) Fitted(ctx context.Context, gamma float64) ([]float64, error) {
	return p.fitted.Get(ctx, gamma, func() ([]float64, error) {
		f, err := p.Fit(ctx, gamma)
		if err != nil {
			return nil, err
		}
		rows, err := p.route.rows(ctx, &f, nil)
		return slices.Clone(rows.Fitted), err
	})
}

// Read prepares readings at points that are encoded like the data's. The reader is quick if there is a spectrum,
// and with a recursion at those values of γ that are to be ready.
func (p *Path) Read(ctx context.Context, ready []float64, readings ...solver.Reading) (Reader, error) {
	return p.route.read(ctx, ready, readings)
}

// ValuesAt reads one fit at any number of points, in memory that does not grow with their number and the rank together.
func (p *Path) ValuesAt(ctx context.Context, f Fit, reading solver.Reading) (all Values, err error) {
	x := reading.Points
	rows, columns := x.Dims()
	height := MostProbePoints
	if p.Modes == nil {
		height = 1 << 18
	}
	for lo := 0; lo < rows; lo += height {
		reading.Points = mat.DenseCopyOf(x.Slice(lo, min(lo+height, rows), 0, columns))
		read, err := p.Read(ctx, nil, reading)
		if err != nil {
			return all, err
		}
		values, err := read(ctx, f)
		if err != nil {
			return all, err
		}
		all.Mean, all.SD, all.G = append(all.Mean, values[0].Mean...), append(all.SD, values[0].SD...), append(all.G, values[0].G...)
	}
	return all, nil
}

// Sums returns the fits of a path with modes at some points, before any link, with a column for each γ.
func (p *Path) Sums(ctx context.Context, x *mat.Dense, gammas []float64) (*mat.Dense, error) {
	if n, ok := p.route.(*newton); ok {
		return n.sums(ctx, x, gammas)
	}
	return p.Spectrum.Values(ctx, x, gammas)
}

// Predictor returns one of the path's fits as plain data.
func (p *Path) Predictor(ctx context.Context, f Fit) (*solver.Predictor, error) {
	return p.route.predictor(ctx, f)
}
