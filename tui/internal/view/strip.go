package view

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"regpath/model"
	"regpath/solver"
	"regpath/tui/internal/figure"
)

// filterChart draws the filter factors.
func filterChart(s State) figure.Chart {
	if s.Path.Recursion != nil {
		return passBandChart(s)
	}
	filter, factors := s.Path.Spectrum.Filter, s.Spectral.Factors()
	c := figure.Chart{Title: "filter factors " + filter.Definition(), X: modeAxis(s), Y: figure.Axis{Max: 1}}
	c.Layers = []figure.Layer{figure.Bars{Key: figure.Key{Role: figure.Fit}, First: 1, Step: 1, Heights: factors}}
	if filter != (solver.Filter{}) {
		c.Title = "filter: " + filter.String()
		if filter.String() == "nu" {
			c.Y.Max = 1.35 // its factors overshoot
		}
		if tikhonov, err := s.Path.Spectrum.Filtered(solver.Filter{}).Fit(s.Gamma); err == nil {
			key := figure.Key{Label: "tikhonov", Role: figure.Baseline}
			c.Layers = append(c.Layers, figure.Line{Key: key, X: counting(len(factors)), Y: tikhonov.Factors(), Stroke: figure.Dotted})
		}
	}
	if s.Pinned != nil && s.Pinned.Spectral != nil {
		factors := s.Pinned.Spectral.Factors()
		c.Layers = append(c.Layers, figure.Line{Key: pinnedKey(), X: counting(len(factors)), Y: factors})
	}
	return c
}

// modeAxis holds the modes that any γ on the path lets through. Many modes
// get a log axis, unless the leading ones are so alike that it would show a plain wall.
func modeAxis(s State) figure.Axis {
	eigenvalues := s.Path.Spectrum.Eigenvalues()
	modes := sort.Search(len(eigenvalues), func(j int) bool { return eigenvalues[j] < s.Scores.Steps[0].Gamma/50 })
	axis := figure.Axis{Label: "mode", Min: 0.5, Max: float64(max(modes, 8)) + 0.5, Scale: figure.Ordinal}
	if modes > 40 && eigenvalues[modes/10] > eigenvalues[0]/4 {
		axis.Scale = figure.Linear
	}
	return axis
}

// counting returns 1, 2, …, n.
func counting(n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		numbers[i] = float64(i + 1)
	}
	return numbers
}

// errorChart draws the training and leave-one-out errors against γ.
func errorChart(s State) figure.Chart {
	c := figure.Chart{Title: "RMSE", X: gammaAxis(s), Y: errorAxis(s), Target: figure.Gamma}
	c.Layers = []figure.Layer{
		gammaCursor(s),
		pathLine(s.Scores.Steps, figure.Key{Label: "train", Role: figure.Baseline}, figure.Dotted, trainRMSE),
	}
	if s.Pinned != nil && s.Pinned.Smooth == nil {
		if !slices.EqualFunc(s.Pinned.Scores.Steps, s.Scores.Steps, func(a, b model.Step) bool { return a.DF == b.DF }) {
			c.Layers = append(c.Layers, pathLine(s.Pinned.Scores.Steps, figure.Key{Role: figure.Pinned}, figure.Dashed, looRMSE))
		}
		c.Layers = append(c.Layers, figure.Mark{Key: figure.Key{Role: figure.Pinned}, X: s.Pinned.Gamma, Y: math.Sqrt(s.Pinned.LOOMSE), Glyph: '◆'})
	}
	if s.Data.HeldOut != nil {
		c.Layers = append(c.Layers, pathLine(s.Scores.Steps, heldOutKey(), figure.Thick, heldOutRMSE))
	}
	pick := figure.Key{Label: "best", Role: figure.Score}
	if s.Scores.Pick.By != solver.LOO && !s.Scores.Pick.Missing {
		pick.Label = s.Scores.Pick.By.String()
	}
	c.Layers = append(c.Layers,
		pathLine(s.Scores.Steps, figure.Key{Label: looName(s), Role: figure.Score}, figure.Thin, looRMSE),
		figure.Mark{Key: pick, X: s.Scores.Pick.Gamma, Y: min(math.Sqrt(s.Scores.Pick.LOOMSE), c.Y.Max), Glyph: '▲'})
	return c
}

// gammaCursor marks γ, at the end of the axis if it lies beyond.
func gammaCursor(s State) figure.Cursor {
	return figure.Cursor{Key: figure.Key{Role: figure.Fit}, X: min(max(s.Gamma, s.Path.Gammas[0]), last(s.Path.Gammas))}
}

// looName labels the leave-one-out error, which is exact only for Tikhonov's filter. In a draft GCV stands in for it.
func looName(s State) string {
	if s.Path.Draft {
		return "GCV"
	}
	if s.Smooth != nil || s.Path.Filter() != (solver.Filter{}) {
		return "LOO est."
	}
	return "LOO"
}

// leastLOO returns the least leave-one-out RMSE on the path.
func leastLOO(s State) float64 {
	least := math.Inf(1)
	for _, step := range s.Scores.Steps {
		if step.LOOMSE < least {
			least = step.LOOMSE
		}
	}
	return math.Sqrt(least)
}

func trainRMSE(s model.Step) float64   { return math.Sqrt(s.TrainMSE) }
func heldOutRMSE(s model.Step) float64 { return math.Sqrt(s.HeldOutMSE) }
func looRMSE(s model.Step) float64     { return math.Sqrt(s.LOOMSE) }

func pathLine(path []model.Step, key figure.Key, stroke figure.Stroke, of func(model.Step) float64) figure.Line {
	return figure.Line{Key: key, Stroke: stroke, X: mapped(path, func(s model.Step) float64 { return s.Gamma }), Y: mapped(path, of)}
}

// errorAxis holds the best error and that of a flat fit, with room for the
// training error below. It is logarithmic if they are far apart.
func errorAxis(s State) figure.Axis {
	best, flat := leastLOO(s), looRMSE(s.Scores.Steps[len(s.Scores.Steps)-1])
	if s.Data.HeldOut != nil {
		held := mapped(s.Scores.Steps, heldOutRMSE)
		best, flat = min(best, floats.Min(held)), max(flat, last(held))
	}
	switch {
	case !(flat > 0):
		return figure.Axis{Max: 1}
	case flat > 6*best && best > 0:
		return figure.Axis{Min: best / 2.5, Max: 1.5 * flat, Scale: figure.Log}
	default:
		return figure.Axis{Min: max(best-0.6*max(flat-best, flat/4), 0), Max: flat + 0.3*max(flat-best, flat/4)}
	}
}
