package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
)

// Notes warn of an approximation, a doubtful γ or a weak fit. A stand-in for the final fit has none.
func (s *State) Notes() []datasets.Note {
	d := s.Data
	switch {
	case !s.settled():
		return nil
	case d.Response.Min == d.Response.Max:
		return slices.Concat(s.Warnings, data.Note("the response is constant, so there is nothing for γ to choose"))
	case d.Spec.Forecast && s.Asked.Learned: // whose wild rows have been seen to, and which its backtest judges
		return slices.Concat(s.Warnings, s.unmetNotes())
	default:
		return slices.Concat(s.Warnings, s.unmetNotes(), s.outlierNotes(), s.noiseNotes(), s.validationNotes(), s.pickNotes())
	}
}

// unmetNotes says what was asked for and could not be had.
func (s *State) unmetNotes() (notes []datasets.Note) {
	if s.Asked.Width && !s.Kernel.HasWidth() {
		notes = data.Warning("the kernel %v has no width to set, so --width does nothing", s.Kernel)
	}
	if df := s.Asked.DF; df > 0 && math.Abs(s.DF-df) > 1e-3*df {
		notes = append(notes, data.Note("this filter moves in steps, so df is %.4g and not %g", s.DF, df)...)
	}
	return notes
}

func (s *State) pickNotes() (notes []datasets.Note) {
	const weak = 0.05
	if !s.Chosen() {
		return nil
	}
	if r2 := 1 - s.LOOMSE/s.Data.Response.Variance; r2 < weak && !s.Method.Robust {
		notes = data.Warning("the fit barely beats the mean, if at all (%s R² %.2f); try other columns", s.Traits.LeftOut(), r2)
	}
	return append(notes, s.Scores.Doubts...)
}

func (s *State) outlierNotes() []datasets.Note {
	rows := s.details
	if rows == nil || rows.Outliers == 0 || !(s.LOOMSE < 2*s.Data.Response.Variance) { // where the fit is at fault, and not the rows
		return nil
	}
	return data.Warning("%s most of the error (the worst is row %d) and may rule the fit; try --loss huber",
		english.Plural(rows.Outliers, "gross outlier makes", "gross outliers make"), rows.Data.RowNumber(rows.Worst[0]))
}

// noiseNotes says where the noise is not as the fit takes it to be.
func (s *State) noiseNotes() []datasets.Note {
	const off = 1.5
	d := s.Data
	misfit := s.NoiseSD / d.Bar
	switch {
	case s.details != nil && s.details.Uneven > 0 && d.Noise == nil && s.LOOMSE < d.Response.Variance:
		return data.Note("the noise is uneven, %v times as large in some stretches as in others; --sigma band lets the band follow it", fit.Round(s.details.Uneven, 2))
	case d.Bar > 0 && s.Chosen() && (misfit > off || misfit < 1/off):
		return data.Note("the rows scatter %v times as much as their error bars say; the bands go by the scatter", fit.Round(misfit, 2))
	case s.Dispersion > off && s.Chosen():
		return data.Note("the counts vary %v times as much as Poisson's would; the bands allow for that", fit.Round(s.Dispersion, 2))
	default:
		return nil
	}
}

// validationNotes says where leave-one-out misleads.
func (s *State) validationNotes() (notes []datasets.Note) {
	const flatters = 1.25 * 1.25
	held, rows := s.Data.HeldOut, s.details
	if s.HeldOutMSE > flatters*s.LOOMSE && !s.Method.Robust && held.Rows() >= 20 {
		notes = data.Warning("the %s error flatters this fit: the held-out RMSE is %v times as large",
			s.Traits.LeftOut(), fit.Round(math.Sqrt(s.HeldOutMSE/s.LOOMSE), 2))
	}
	rounded := func() bool { return len(s.Data.Originals()) < s.Data.Distinct() }
	switch {
	case rows == nil:
	case rows.CopiesMSE > flatters*s.LOOMSE && rows.CopiesMSE > 1e-6*rows.Data.Response.Variance && (s.Data.Spec.Group == nil || rounded()):
		if s.Asked.Learned && !s.Chosen() {
			return append(notes, data.Note("copies of rows flatter leave-one-out; the error on new rows allows for them")...)
		}
		honest := fmt.Sprintf("has an RMSE of %.3g", math.Sqrt(rows.CopiesMSE))
		if rows.CopiesMSE > rows.Data.Response.Variance { // which is also all that can be said of copies that were rounded
			honest = "is predicted no better than by the mean"
		}
		remedy := "hold them out together with --group, and name the inputs with -x"
		if rounded() {
			remedy = "they differ by rounding, which --group cannot see past, so leave them out"
		}
		return append(notes, data.Warning("copies of rows fool leave-one-out: left out with its copies, a row %s; %s", honest, remedy)...)
	case rows.Correlated() && held == nil && (s.Chosen() || s.judged):
		notes = data.Note("neighbouring residuals are correlated (r = %.2f), %s", rows.Correlation, s.correlationAdvice(rows))
		notes[0].Warning = s.judged
	}
	return notes
}

func (s *State) correlationAdvice(rows *fit.Details) string {
	switch {
	case s.Data.Forward != nil && !s.Data.Spec.Matrix && rows.Correlation > 0:
		return "so the solution does not explain the data; check the operator, or try a wider --domain or --intercept"
	case len(rows.Data.Inputs) > 1 && (rows.Correlation < 0 || s.DF <= 2):
		return "so the order of the rows says something that the inputs do not"
	case s.Method.Selects() && len(rows.Data.Inputs) == 1:
		return "so the data is no straight line; leave out --penalty to fit a curve"
	case rows.Correlation < 0:
		return "in alternation: the fit misses a pattern as fine as the rows; leave the kernel to be learned"
	case s.DF <= 2 && !s.Kernel.HasWidth():
		return "so the fit is too flat for the data; leave the kernel to be learned"
	case s.DF <= 2:
		return "so the fit is too flat for the data; narrow the width, or leave the kernel to be learned"
	default:
		return "so " + s.Traits.LeftOut() + " will undersmooth; check with --holdout last:N or --group"
	}
}
