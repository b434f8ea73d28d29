package view

import (
	"cmp"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func fourierSheet(s State) sheet {
	part, on := s.Fourier()
	input := on.Along.Input
	if part.Pass.X == nil {
		if len(s.Data.Inputs) > 1 && !s.Settings.Kernel.Precomputed() {
			return sheet{absent: on.Absent, try: "Press x to fit by one input at a time."}
		}
		return sheet{absent: on.Absent}
	}
	top := part.Pass.X[len(part.Pass.X)-1]
	unit, name := cycleUnit(input, top)
	per := func(c curve, peak float64) curve {
		return scaled(curve{X: mapped(c.X, func(x float64) float64 { return x * unit }), Y: c.Y}, 1/peak)
	}
	x, loudest := figure.Axis{Label: "cycles per " + name, Max: top * unit}, slices.Max(part.Data.Y)
	pass, cutoff := per(part.Pass, 1), cutoffOf(part.Pass)
	if part.Edge > 0 && part.Pass.Y[0] >= 0.5 {
		cutoff = part.Edge
	}

	filter := figure.Chart{Title: "fraction kept", X: x, Y: figure.Axis{Max: 1.04}}
	spectra := figure.Chart{Title: "amplitude", X: x, Y: logSpan(loudest/1000, loudest)}
	edge := figure.Cursor{Key: figure.Key{Label: "cutoff", Role: figure.Pinned}, X: cutoff * unit}
	period := reading("period", 1/cutoff, input.Unit, figure.Plain)
	if input.Kind == datasets.Time && cutoff > 0 {
		period.Value, period.Remark = text.Duration(1/cutoff), ""
	}
	formula := "H(ω) = p k(ω)/(p k(ω) + γ)"
	if on.Filter != (solver.Filter{}) {
		formula = "H(ω) = φ(p k(ω)),  φ: filter"
	}
	return sheet{
		main: []figure.Panel{with(filter, underCurve(pass),
			line("k", figure.Score, figure.Dashed, per(part.Transform, slices.Max(part.Transform.Y))),
			line("H", figure.Fit, figure.Thick, pass),
			line("data", figure.Data, figure.Dotted, per(part.Data, loudest)))},
		side: with(spectra, edge, line("data", figure.Data, figure.Dotted, per(part.Data, 1)), line("fit", figure.Fit, figure.Thin, per(part.Fit, 1))),
		words: "The fit filters the data: it keeps the fraction H of each frequency. H is near 1 where the kernel's Fourier transform k is large, " +
			"and γ sets the cutoff, where H is 1/2. The data and k are scaled to peak 1.",
		formulas: []string{formula, "k(ω) = ∫ K(t,0) exp(−iωt) dt"}, gloss: "ω: the frequency.\np: the density of the inputs.",
		try: "Lower γ (←) and the fit keeps more of each frequency, noise included.",
		readings: []figure.Reading{
			reading("cutoff", cutoff*unit, "cycles", figure.Pinned), {Remark: "per " + name}, period,
		},
	}
}

// cycleUnit returns the length of input to count cycles in, up to a top frequency, and its name.
func cycleUnit(input data.Variable, top float64) (length float64, name string) {
	if input.Kind != datasets.Time {
		return 1, cmp.Or(input.Unit, "unit")
	}
	length, name = 1, "second"
	for _, unit := range [...]struct {
		length float64
		name   string
	}{{60, "minute"}, {3600, "hour"}, {86400, "day"}, {365.25 * 86400, "year"}} {
		if top*unit.length <= 30 {
			length, name = unit.length, unit.name
		}
	}
	return length, name
}

// cutoffOf returns the frequency at which a pass band last falls through ½, or NaN if it does not.
func cutoffOf(pass curve) float64 {
	for i := len(pass.Y) - 1; i > 0 && pass.Y[i] < 0.5; i-- {
		if before := pass.Y[i-1]; before >= 0.5 {
			return pass.X[i-1] + (pass.X[i]-pass.X[i-1])*(before-0.5)/(before-pass.Y[i])
		}
	}
	return math.NaN()
}
