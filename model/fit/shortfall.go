package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// Notes says if the spectrum is approximate.
func (s *Spectrum) Notes() []datasets.Note {
	if s.Exact() {
		return s.unsettled()
	}
	return cappedAt(s.Rank())
}

func cappedAt(rank int) []datasets.Note {
	return data.Warning("approximate: the decomposition stopped at rank %d; --rank and --memory set its cap", rank)
}

// shortfall says how a fit falls short of the whole kernel matrix's, and what would mend that.
func (s *Spectrum) shortfall(f *solver.Fit) []datasets.Note {
	remedy := "narrow the kernel"
	switch d := s.problem.Data; {
	case d.Forward != nil:
	case d.Spec.Unscaled && !d.Spec.Matrix:
		remedy = "use --scale standard"
	case !s.problem.Kernel.Traits().Stationary:
		remedy = "tame far-out inputs with --log, --warps or --omit"
	}
	switch traits := s.problem.Kernel.Traits(); {
	case s.Notes() != nil:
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
	if traits.Stationary || d.Spec.Matrix || d.Forward != nil || s.Rank() == 0 || s.Rank() >= d.Rows()-1 {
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
