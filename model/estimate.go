package model

import (
	"context"
	"fmt"
	"math"

	"regpath/datasets"
	"regpath/solver"
)

// An Estimate is a solution at one γ.
type Estimate struct {
	*solver.Fit
	// LOOMSE is NaN where it is undefined, and in an [Exploration] while it is being computed.
	LOOMSE float64
	// Chosen is whether γ was picked by a selector.
	Chosen bool
	// Notes warn of an approximation or a doubtful γ.
	Notes []datasets.Note
}

// Estimate returns the fit at the γ that settings gives, or else at the one that leave-one-out picks.
func (s *Solution) Estimate(ctx context.Context, settings Settings, report Reporter) (Estimate, error) {
	report.on(scoring)(0)
	if gamma, given := settings.Gamma.Value(); given {
		loo, err := s.looAt(ctx, gamma)
		if err != nil {
			return Estimate{}, err
		}
		return s.estimateAt(gamma, loo)
	}
	choice, err := s.choose(ctx, solver.LOO)
	if err != nil {
		return Estimate{}, err
	}
	return s.estimateFrom(choice)
}

func (s *Solution) looAt(ctx context.Context, gamma float64) (float64, error) {
	steps, err := s.Spectrum.Path(ctx, []float64{gamma})
	if err != nil {
		return math.NaN(), err
	}
	return steps[0].LOOMSE, nil
}

func (s *Solution) estimateAt(gamma, loo float64) (Estimate, error) {
	fit, err := s.Spectrum.Fit(gamma)
	if err != nil {
		return Estimate{}, err
	}
	return Estimate{Fit: fit, LOOMSE: loo, Notes: s.Notes()}, nil
}

func (s *Solution) estimateFrom(choice solver.Choice) (Estimate, error) {
	e, err := s.estimateAt(choice.Gamma, choice.LOOMSE)
	e.Chosen = true
	if s.Data.Response.Min == s.Data.Response.Max {
		e.Notes = append(e.Notes, datasets.Note{Text: "the response is constant, so every γ fits it"})
	} else if doubt := doubtAbout(choice); doubt != "" {
		e.Notes = append(e.Notes, datasets.Note{Warning: true, Text: doubt})
	}
	return e, err
}

func doubtAbout(choice solver.Choice) string {
	switch {
	case choice.Edge == solver.LowEdge:
		return "the best γ is at the low edge of its range: the data may be noise-free, or the width too large"
	case choice.Edge == solver.HighEdge:
		return "the best γ is at the high edge of its range: at this width nothing beats a flat fit"
	case choice.Rival > 0:
		return fmt.Sprintf("a second minimum, at γ = %.2g, is nearly as good", choice.Rival)
	default:
		return ""
	}
}

// Notes says if the spectrum is approximate.
func (s *Solution) Notes() []datasets.Note {
	if s.Spectrum.Exact() {
		return nil
	}
	return []datasets.Note{{
		Warning: true,
		Text:    fmt.Sprintf("approximate: the rank is capped at %d; --rank and --memory set the cap", s.Spectrum.Rank()),
	}}
}

// ErrorRate returns the share of rows whose leave-one-out prediction falls on the
// side of the wrong class, given their LOO residuals. It is NaN unless the
// response is two-valued.
func (v Variable) ErrorRate(looResiduals []float64) float64 {
	if !v.TwoValued {
		return math.NaN()
	}
	wrong, threshold := 0.0, v.Min/2+v.Max/2
	for i, observed := range v.Values {
		if math.IsNaN(looResiduals[i]) {
			return math.NaN()
		}
		if (observed-looResiduals[i] > threshold) != (observed > threshold) {
			wrong++
		}
	}
	return wrong / float64(len(v.Values))
}
