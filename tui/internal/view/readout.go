package view

import (
	"math"
	"slices"
	"strconv"

	"regpath/datasets"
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
	if s.Scores != nil {
		gamma.Slider.Best = s.Scores.Pick.Gamma
	}
	switch {
	case !s.Chosen():
	case s.Scores.Pick.Decider() == solver.LOO:
		gamma.Remark = "auto"
	default:
		gamma.Remark = s.Scores.By
	}
	return []figure.Reading{gamma, {Label: "width", Value: text.Short(s.Width()), Remark: nativeWidth(s)}}
}

// errorReadings returns the readings of the RMSE.
func errorReadings(s State) []figure.Reading {
	readings := []figure.Reading{{Label: "RMSE", Value: text.Number(math.Sqrt(s.LOOMSE)), Remark: looName(s), Role: figure.Score}}
	if s.Path.Data.Weights != nil {
		readings = slices.Insert(readings, 0, figure.Reading{Label: "RMSE", Value: "weighted:", Role: figure.Muted})
		readings[1].Label = ""
	}
	if s.Data.HeldOut != nil {
		readings = append(readings, figure.Reading{Value: text.Number(math.Sqrt(s.HeldOutMSE)), Remark: "held out", Role: figure.HeldOut})
	}
	return append(readings, figure.Reading{Value: text.Number(math.Sqrt(s.TrainMSE)), Remark: "train"})
}

// readout lists the current figures. errorRate is NaN unless the fit is a classification.
func readout(s State, errorRate float64) []figure.Reading {
	readings := append(dials(s), figure.Reading{Label: "df", Value: text.Number(s.DF)})
	readings = append(readings, errorReadings(s)...)
	if s.Data.Response.TwoValued {
		readings = append(readings, figure.Reading{Label: "wrong", Value: text.Percent(errorRate), Remark: looName(s), Role: figure.Score})
	}
	readings = append(readings,
		figure.Reading{Label: "R²", Value: rSquared(1 - s.LOOMSE/s.Data.Response.Variance), Remark: looName(s)},
		figure.Reading{Value: rSquared(s.LinearR2()), Remark: "linear", Role: figure.Muted})
	if p := s.Pinned; p != nil {
		readings = append(readings,
			figure.Reading{Label: "pin", Value: text.Number(math.Sqrt(p.LOOMSE)), Remark: "LOO", Role: figure.Pinned},
			figure.Reading{Remark: gammaText(p.Gamma) + ", " + text.Short(p.Width())})
	}
	return append(readings, figure.Reading{Label: "‖f‖", Value: text.Number(s.Norm)})
}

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
	native, ok := s.Path.NativeWidth()
	switch input := s.Data.Inputs[0]; {
	case !ok:
		return ""
	case input.Kind == datasets.Time:
		return "(" + text.Duration(native) + ")"
	case native == s.Width():
		return ""
	case input.Unit != "":
		return "(" + text.Short(native) + " " + input.Unit + ")"
	default:
		return "(" + text.Short(native) + " in x)"
	}
}
