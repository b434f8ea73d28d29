package view

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// dials returns the readings of γ and the width.
func dials(s State) []figure.Reading {
	axis := gammaAxis(s)
	gamma := figure.Reading{Label: "γ", Value: gammaText(s.Gamma), Role: figure.Fit, Slider: &figure.Slider{
		Axis: axis, At: max(s.Gamma, axis.Min), Best: math.NaN(), Low: "wiggly", High: "smooth",
	}}
	if s.Method.Selects() {
		gamma.Slider.Low, gamma.Slider.High = "many", "few"
	}
	if !s.Scores.Pending {
		gamma.Slider.Best = s.Scores.Pick.Gamma
	}
	switch {
	case !s.Chosen() && s.Gamma == s.Scores.Simplest && s.Gamma > 0:
		gamma.Remark = simplestKey().Label
	case !s.Chosen():
	case s.Scores.Pick.Decider() == solver.LOO:
		gamma.Remark = "auto"
	default:
		gamma.Remark = s.Scores.By
	}
	return append([]figure.Reading{gamma, {Label: "width", Value: widthText(s.Width), Remark: nativeWidth(s)}}, stepReadings(s)...)
}

// errorReadings returns those of one of the fit's measures.
func errorReadings(s State, m fit.Measure) []figure.Reading {
	g, errors := gaugeOf(s, m), m.Of(s.Step)
	readings := []figure.Reading{{Label: g.label, Value: g.spell(errors.LeftOut), Remark: s.Traits.Validation, Role: figure.Score}}
	if s.Data.Weights != nil && s.Data.Exposure == 0 {
		readings = slices.Insert(readings, 0, figure.Reading{Label: g.label, Value: "weighted:", Role: figure.Muted})
		readings[1].Label = ""
	}
	if s.Data.HeldOut != nil {
		readings = append(readings, figure.Reading{Value: g.spell(errors.HeldOut), Remark: "held out", Role: figure.HeldOut})
	}
	return append(readings, figure.Reading{Value: g.spell(errors.Train), Remark: "train"})
}

// sizeReading says how much freedom the fit has.
func sizeReading(s State) figure.Reading {
	switch {
	case !math.IsNaN(s.InUse):
		return figure.Reading{Label: "inputs", Value: text.Count(int(s.InUse)), Remark: "of " + text.Count(len(s.Data.Inputs)), Role: figure.Unit}
	case !math.IsNaN(s.Active):
		return figure.Reading{Label: "units", Value: text.Count(int(s.Active)), Remark: "of " + text.Count(s.Path.Problem().Data.Rows()), Role: figure.Unit}
	case s.Data.Response.ManyClasses():
		return figure.Reading{Label: "df", Value: text.Number(s.DF), Remark: "per class"}
	default:
		return figure.Reading{Label: "df", Value: text.Number(s.DF)}
	}
}

// readout lists the current figures.
func readout(s State) []figure.Reading {
	readings, principal := append(dials(s), sizeReading(s)), s.Traits.Measures[0]
	mse, variance, validation := s.LOOMSE, s.Data.Response.Variance, s.Traits.Validation
	leads := differsOnNewRows(s)
	if leads {
		mse, variance = s.NewError()
		validation = "new rows"
		readings = append(readings, figure.Reading{Label: "RMSE", Value: text.Number(math.Sqrt(mse)), Remark: validation, Role: figure.Score})
	}
	for i, m := range s.Traits.Measures {
		own := errorReadings(s, m)
		switch {
		case leads && m == fit.RMSE && i > 0: // which has been given
			own = nil
		case leads && own[0].Label == "RMSE":
			own[0].Label = ""
		}
		readings = append(readings, own...)
	}
	if s.Delta > 0 {
		readings = append(readings, figure.Reading{Label: "δ", Value: text.Short(s.Delta)},
			figure.Reading{Value: text.Count(len(s.Discounted)), Remark: "outliers", Role: figure.Unit})
	}
	if s.Data.Response.TwoValued && !s.Method.Classifies {
		readings = append(readings, figure.Reading{Label: "wrong", Value: text.Percent(s.Details().Step.LOOErrorRate), Remark: s.Traits.Validation, Role: figure.Score})
	}
	if s.Data.Spec.ResponseScale == data.Probability || s.Link == fit.LogOdds {
		readings = append(readings, chanceReadings(s)...)
	}
	readings = append(readings, baselineReadings(s)...)
	if principal == fit.RMSE {
		readings = append(readings,
			figure.Reading{Label: "R²", Value: rSquared(1 - mse/variance), Remark: validation},
			figure.Reading{Value: rSquared(s.LinearR2()), Remark: yardstickName(s), Role: figure.Muted})
	}
	return slices.Concat(readings, pinReadings(s), []figure.Reading{{Label: "‖f‖", Value: text.Number(s.Norm)}}, weightReadings(s))
}

// yardstickName names the linear fit that a fit is compared with.
func yardstickName(s State) string {
	if s.Method.Selects() {
		return "ridge"
	}
	return "linear"
}

// differsOnNewRows reports whether the error to expect on new rows is another than the fit's principal one, and so must lead.
func differsOnNewRows(s State) bool {
	if s.Data.Response.ManyClasses() || s.Method.Classifies || s.Traits.Preview {
		return false
	}
	return s.Traits.Measures[0] != fit.RMSE || s.Settings.Optimism() > 1 || s.MisleadsLOO()
}

// pinReadings gives the pinned fit's error, and how far that is from the current one's.
func pinReadings(s State) []figure.Reading {
	p := s.Pinned
	if p == nil {
		return nil
	}
	dials := figure.Reading{Remark: gammaText(p.Gamma) + ", " + widthText(p.Width)}
	if !sameScale(s, p) {
		return []figure.Reading{{Label: "pin", Value: p.Method.Name, Role: figure.Pinned}, dials}
	}
	g := gaugeOf(s, s.Traits.Measures[0])
	excess, se := s.Excess(p)
	difference := figure.Reading{Value: g.spell(excess), Remark: "± " + g.spell(se), Role: figure.Pinned}
	if excess > 0 {
		difference.Value = "+" + difference.Value
	}
	return []figure.Reading{{Label: "pin", Value: g.spell(g.Of(p.Step).LeftOut), Remark: p.Traits.Validation, Role: figure.Pinned}, difference, dials}
}

func widthText(width float64) string { return text.Short(cmp.Or(width, math.NaN())) }

func gammaText(gamma float64) string {
	if 0 < gamma && gamma < 0.01 {
		return text.Exponent(gamma, 3)
	}
	return text.Short(gamma)
}

func rSquared(v float64) string {
	switch {
	case v > 0.999:
		return strconv.FormatFloat(v, 'f', 5, 64)
	case v > -10:
		return strconv.FormatFloat(v, 'f', 3, 64)
	default:
		return text.Number(v)
	}
}

// nativeWidth gives the width in the input's own units, where that differs and means something.
func nativeWidth(s State) string {
	native, ok := s.NativeWidth()
	input := s.Data.Inputs[0]
	if s.Data.Forward != nil && s.Kernel.Traits().Length {
		input = s.Data.T()
		native, ok = s.Width*(input.Max-input.Min), true
	}
	switch {
	case !ok:
		return ""
	case input.Kind == datasets.Time:
		return "(" + text.Duration(native) + ")"
	case native == s.Width:
		return ""
	case input.Unit != "":
		return "(" + text.Short(native) + " " + input.Unit + ")"
	default:
		return "(" + text.Short(native) + " in " + input.Name + ")"
	}
}
