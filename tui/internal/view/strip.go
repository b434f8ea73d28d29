package view

import (
	"math"
	"sort"

	"regpath/solver"
	"regpath/tui/internal/figure"
)

// filterChart draws the filter factors.
func filterChart(s State) figure.Chart {
	c := figure.Chart{
		Title:  "filter factors λ/(λ+γ)",
		X:      modeAxis(s),
		Y:      figure.Axis{Max: 1},
		Layers: []figure.Layer{figure.Bars{Key: figure.Key{Role: figure.Fit}, First: 1, Step: 1, Heights: s.Factors()}},
	}
	if s.Pinned != nil {
		factors := s.Pinned.Factors()
		c.Layers = append(c.Layers, figure.Line{Key: pinnedKey(), X: counting(len(factors)), Y: factors})
	}
	return c
}

// modeAxis holds the modes that any γ on the path lets through. Many modes
// get a log axis, unless the leading ones are so alike that it would show a plain wall.
func modeAxis(s State) figure.Axis {
	eigenvalues := s.Solution.Spectrum.Eigenvalues()
	modes := sort.Search(len(eigenvalues), func(j int) bool { return eigenvalues[j] < s.Path[0].Gamma/50 })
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
	c := figure.Chart{Title: "RMSE", X: gammaAxis(s), Y: errorAxis(s)}
	c.Layers = []figure.Layer{
		figure.Cursor{Key: figure.Key{Role: figure.Fit}, X: max(s.Gamma, c.X.Min)},
		pathLine(s.Path, figure.Key{Label: "train", Role: figure.Baseline}, figure.Dotted, trainRMSE),
	}
	if s.Pinned != nil {
		if s.Pinned.Solution.Width != s.Solution.Width {
			c.Layers = append(c.Layers, pathLine(s.Pinned.Path, figure.Key{Role: figure.Pinned}, figure.Dashed, looRMSE))
		}
		c.Layers = append(c.Layers, figure.Mark{Key: figure.Key{Role: figure.Pinned}, X: s.Pinned.Gamma, Y: math.Sqrt(s.Pinned.LOOMSE), Glyph: '◆'})
	}
	c.Layers = append(c.Layers,
		pathLine(s.Path, figure.Key{Label: "LOO", Role: figure.Score}, figure.Thin, looRMSE),
		figure.Mark{Key: figure.Key{Label: "best", Role: figure.Score}, X: s.Pick.Gamma, Y: looRMSE(s.Pick.Step), Glyph: '▲'})
	return c
}

func trainRMSE(s solver.Step) float64 { return math.Sqrt(s.TrainMSE) }
func looRMSE(s solver.Step) float64   { return math.Sqrt(s.LOOMSE) }

func pathLine(path []solver.Step, key figure.Key, stroke figure.Stroke, of func(solver.Step) float64) figure.Line {
	return figure.Line{Key: key, Stroke: stroke, X: mapped(path, func(s solver.Step) float64 { return s.Gamma }), Y: mapped(path, of)}
}

// errorAxis holds the best error and that of a flat fit, with room for the
// training error below. It is logarithmic if they are far apart.
func errorAxis(s State) figure.Axis {
	best, flat := looRMSE(s.Pick.Step), looRMSE(s.Path[len(s.Path)-1])
	switch {
	case !(flat > 0):
		return figure.Axis{Max: 1}
	case flat > 6*best && best > 0:
		return figure.Axis{Min: best / 2.5, Max: 1.5 * flat, Scale: figure.Log}
	default:
		return figure.Axis{Min: max(best-0.6*max(flat-best, flat/4), 0), Max: flat + 0.3*max(flat-best, flat/4)}
	}
}
