package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/solver"
)

// An Estimate is a solution at one γ.
type Estimate struct {
	*solver.Fit
	// LOOMSE and HeldOutMSE are NaN where they are undefined, and in an
	// [Exploration] while they are being computed.
	LOOMSE, HeldOutMSE float64
	// Chosen is whether γ was picked by a selector, and By which.
	Chosen bool
	By     solver.Selector
	// Notes warn of an approximation, a doubtful γ or a weak fit.
	Notes []datasets.Note
}

// Estimate returns the fit at the γ that the settings give or lead to, and its values at every row.
func (s *Solution) Estimate(ctx context.Context, settings Settings, report Reporter) (Estimate, Details, error) {
	report.on(scoring)(0)
	gamma, pick, err := s.gammaFor(ctx, settings)
	if err != nil {
		return Estimate{}, Details{}, err
	}
	fit, err := s.Spectrum.Fit(gamma)
	if err != nil {
		return Estimate{}, Details{}, err
	}
	details, err := s.details(ctx, fit)
	if err != nil {
		return Estimate{}, Details{}, err
	}
	e := Estimate{Fit: fit, LOOMSE: details.looMSE, HeldOutMSE: details.heldOutMSE}
	e.credit(pick)
	e.Notes = s.notesOn(e, settings, pick, &details)
	return e, details, nil
}

// credit records the pick that γ came from, unless that is nil.
func (e *Estimate) credit(pick *Pick) {
	if e.Chosen = pick != nil; e.Chosen && !pick.Missing {
		e.By = pick.By
	}
}

// gammaFor returns γ, and the pick that it comes from, if any.
func (s *Solution) gammaFor(ctx context.Context, settings Settings) (float64, *Pick, error) {
	if gamma, given := settings.Gamma.Value(); given {
		return gamma, nil, nil
	}
	if settings.DF > 0 {
		step, err := s.forDF(ctx, settings.DF)
		return step.Gamma, nil, err
	}
	pick, err := s.pick(ctx, settings.Select, settings.Noise)
	return pick.Gamma, &pick, err
}

// Notes says if the spectrum is approximate.
func (s *Solution) Notes() []datasets.Note {
	if s.Spectrum.Exact() {
		return nil
	}
	return warning("approximate: the decomposition stopped at rank %d; --rank and --memory set its cap", s.Spectrum.Rank())
}

// notesOn returns all that should be said of an estimate. pick and details may be nil.
func (s *Solution) notesOn(e Estimate, settings Settings, pick *Pick, details *Details) []datasets.Note {
	const (
		weak     = 0.05
		flatters = 1.25 * 1.25
	)
	response, notes := s.Data.Response, s.Notes()
	if response.Min == response.Max {
		return append(notes, datasets.Note{Text: "the response is constant, so there is nothing for γ to choose"})
	}
	if _, given := settings.Width.Value(); given && math.IsNaN(s.Width) {
		notes = slices.Concat(notes, warning("the kernel %v has no width to set, so --width does nothing", s.spec.kernel))
	}
	if settings.DF > 0 && math.Abs(e.DF-settings.DF) > 1e-3*settings.DF {
		notes = append(notes, datasets.Note{Text: fmt.Sprintf("this filter moves in steps, so df is %.4g and not %g", e.DF, settings.DF)})
	}
	if r2 := 1 - e.LOOMSE/response.Variance; pick != nil && r2 < weak {
		notes = slices.Concat(notes, warning("the fit barely beats the mean, if at all (LOO R² %.2f); try other columns", r2))
	}
	if pick != nil {
		notes = slices.Concat(notes, pick.notes())
	}
	if e.HeldOutMSE > flatters*e.LOOMSE && s.Data.HeldOut.Rows() >= 20 {
		notes = slices.Concat(notes, warning("leave-one-out flatters this fit: the held-out RMSE is %v times as large", roundDigits(math.Sqrt(e.HeldOutMSE/e.LOOMSE), 2)))
	}
	if asked := settings.View == ResidualsView; details != nil && details.Correlated() && e.DF > 2 && s.Data.HeldOut == nil && (pick != nil || asked) {
		notes = append(slices.Clip(notes), datasets.Note{Warning: asked, Text: fmt.Sprintf(
			"neighbouring residuals are correlated (r = %.2f), so LOO will undersmooth; check with --holdout last:N or --group", details.Correlation)})
	}
	return notes
}
