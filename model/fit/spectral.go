package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// This file makes a spectrum a route.

func (s *Spectrum) grid() []float64 { return s.Gammas() }

func (s *Spectrum) scores(ctx context.Context, p *Path, rule Rule, report jobs.Reporter) (*Scores, error) {
	if !p.Preview {
		report.On(Walking)(1)
	}
	scores, err := s.choose(ctx, rule)
	if p.Preview && OutOfReach(err) { // the full rank may yet reach the target
		return s.choose(ctx, Rule{Selector: rule.Selector})
	}
	return scores, err
}

func (s *Spectrum) choose(ctx context.Context, rule Rule) (*Scores, error) {
	scan, err := s.Scan(ctx)
	if err != nil {
		return nil, err
	}
	pick, err := s.Pick(ctx, rule.Selector, rule.Noise)
	if err != nil {
		return nil, err
	}
	path, open := scan.Steps(), pick.Step
	if rule.DF > 0 {
		if open, err = scan.ForDF(ctx, rule.DF); err != nil {
			return nil, nameTarget("df", rule.DF, err)
		}
	}
	steps, err := s.tested(ctx, append(path, open))
	if err != nil {
		return nil, err
	}
	return &Scores{
		Steps: steps[:len(path)], Pick: pick, By: pick.Decider().String(), Doubts: pick.notes(),
		Open: steps[len(path)], Picked: rule.DF == 0, Stops: thinnedStops(path, pick.Gamma), Noise: cmp.Or(rule.Noise, scan.Noise()),
	}, nil
}

// tested adds the errors on the held-out rows.
func (s *Spectrum) tested(ctx context.Context, path []solver.Step) ([]Step, error) {
	steps, gammas := make([]Step, len(path)), make([]float64, len(path))
	for i, step := range path {
		steps[i], gammas[i] = stepOf(step), step.Gamma
	}
	heldOut, err := s.HeldOutMSE(ctx, gammas...)
	for i, mse := range heldOut {
		steps[i].HeldOutMSE = mse
	}
	return steps, err
}

func (s *Spectrum) walk(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Fit, error) {
	report.On(Walking)(0)
	path, err := s.Path(ctx, gammas)
	if err != nil {
		return nil, err
	}
	steps, err := s.tested(ctx, path)
	fits := make([]Fit, len(steps))
	for i, step := range steps {
		if fits[i].Step = step; i == 0 {
			least, _ := s.fit(ctx, step.Gamma) // Path has checked it
			fits[i].Warnings = least.Warnings
		}
	}
	return fits, err
}

// Notes says if the spectrum is approximate.
func (s *Spectrum) Notes() []datasets.Note {
	if s.Exact() {
		return nil
	}
	return data.Warning("approximate: the decomposition stopped at rank %d; --rank and --memory set its cap", s.Rank())
}

func (s *Spectrum) fit(_ context.Context, gamma float64) (Fit, error) {
	f, err := s.Fit(gamma)
	if err != nil {
		return Fit{}, err
	}
	return Fit{Step: stepOf(solver.Step{Summary: f.Summary, LOOMSE: math.NaN()}), Spectral: f, Approximate: !f.Exact() || s.swamped(), Warnings: s.shortfall(f)}, nil
}

// shortfall says how a fit falls short of the whole kernel matrix's, and what would mend that.
func (s *Spectrum) shortfall(f *solver.Fit) []datasets.Note {
	remedy := "narrow the kernel"
	switch d := s.problem.Data; {
	case d.Spec.Unscaled && !d.Spec.Matrix:
		remedy = "use --scale standard"
	case !s.problem.Kernel.Traits().Stationary:
		remedy = "tame far-out inputs with --log, --warps or --omit"
	}
	switch traits := s.problem.Kernel.Traits(); {
	case !s.Exact():
		return s.Notes()
	case !f.Exact():
		return data.Warning("approximate: at γ = %.2g the modes that were lost in rounding may matter; raise γ, or %s", f.Gamma, remedy)
	case s.swamped():
		return data.Warning("approximate: the numerical rank is only %d, so the largest values may have swamped the rest in rounding; %s", s.Rank(), remedy)
	case f.Gamma > 0 || f.DF > float64(s.Rows())-0.5 || f.TrainMSE <= 1e-12*s.problem.Data.Response.Variance:
		return nil
	case traits.Linear && s.Rank() < min(len(s.problem.Data.Design.Features), s.Rows()-1) && s.problem.Data.Spec.Unscaled:
		return data.Warning("at γ = 0 the numerical rank is only %d: inputs are collinear, or were lost in rounding; %s", s.Rank(), remedy)
	case !traits.Linear && f.DF+0.5 < float64(s.problem.Data.Distinct()):
		return data.Note("at γ = 0 the fit does not pass through every row, since the kernel's numerical rank stops it at df %.0f", f.DF)
	default:
		return nil
	}
}

// swamped reports whether a kernel that grows with its inputs has next to no modes, and their values are far apart in size.
// No γ at which it is exact can then see the rest.
func (s *Spectrum) swamped() bool {
	const few, apart, farOut = 3, 1e6, 0.9
	d, traits := s.problem.Data, s.problem.Kernel.Traits()
	if traits.Stationary || d.Spec.Matrix || s.Rank() == 0 || s.Rank() >= d.Rows()-1 {
		return false
	}
	if traits.Linear {
		ranges := make([]float64, len(d.Inputs))
		for i, input := range d.Inputs {
			ranges[i] = input.Max - input.Min
		}
		return d.Spec.Unscaled && s.Rank() < len(d.Inputs) && slices.Max(ranges) > apart*slices.Min(ranges)
	}
	if s.Rank() > few || d.Rows() > 100_000 || !s.problem.Kernel.HasWidth() || s.Eigenvalues()[0] < apart*apart {
		return false
	}
	first := s.Component(0, data.Spread(d.Rows(), d.Rows()))
	return d.Spec.Unscaled || floats.Norm(first, math.Inf(1)) > farOut*floats.Norm(first, 2)
}

func (s *Spectrum) rows(ctx context.Context, f *Fit, _ jobs.Reporter) (solver.Rows, error) {
	rows, err := f.Spectral.Rows(ctx)
	if err != nil {
		return rows, err
	}
	if f.LOOMSE = f.GCV; !s.draft {
		f.LOOMSE = s.problem.Data.Mean(func(i int) float64 { return rows.LOOResidual[i] * rows.LOOResidual[i] })
	}
	f.TrainErrorRate = s.problem.Data.ErrorRate(rows.Fitted)
	if !s.standIn {
		gap, err := f.Spectral.Gap(ctx, s.problem.Data.Design.X)
		if err != nil {
			return rows, err
		}
		f.ErrorBound, f.ErrorEstimate = gap.Bound, gap.Estimate
	}
	if s.problem.Data.HeldOut != nil && math.IsNaN(f.HeldOutMSE) {
		heldOut, err := s.HeldOutMSE(ctx, f.Gamma)
		if err != nil {
			return rows, err
		}
		f.HeldOutMSE = heldOut[0]
	}
	return rows, nil
}

func (s *Spectrum) read(ctx context.Context, _ []float64, readings []solver.Reading) (_ Reader, err error) {
	probes := make([]*solver.Probe, len(readings))
	for i := 0; i < len(readings) && err == nil; i++ {
		probes[i], err = s.Read(ctx, readings[i])
	}
	return ReaderOf(probes...), err
}

func (*Spectrum) predictor(ctx context.Context, f Fit) (*solver.Predictor, error) {
	return f.Spectral.Predictor(ctx)
}
