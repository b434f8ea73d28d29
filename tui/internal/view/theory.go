package view

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
)

func init() {
	register(View{
		ID:    model.TheoryView,
		Title: "Theory",
		Hint:  "Eleven pages on why regularization works. A synthetic set shows the most.",
		About: "Learning is an inverse problem: the pseudosolution f⁺ fits best but is unstable, and γ repairs it at the price of a bias. " +
			"A synthetic set knows its true function and the law of its inputs, so the pages can set the sample's fit, errors and eigenvalues " +
			"beside those of the whole population. On other data they show what needs no truth.",
		Needs: fit.FixedModes,
		Page:  perClass(studyPage),
	})
}

func pseudoLine(c curve) figure.Line { return line("f⁺", figure.Warning, figure.Dotted, c) }

func solutionsSheet(s State) sheet {
	part, on := s.Solutions()
	if part.Pseudo.X == nil {
		return sheet{absent: on.Absent}
	}
	sh := sheet{absent: on.Absent, main: []figure.Panel{with(over("truth", on.Truth, dataChart(on)), pseudoLine(part.Pseudo),
		fitLine(on),
		line("endless rows", figure.Pinned, figure.Thin, dashes(part.Population)))}}
	sh.formulas = []string{"f⁺ = the fit at γ = 0"}
	if part.Population.X == nil {
		sh.words = "f⁺ is the fit at γ = 0. It follows the rows best, and swings between them."
		sh.try, sh.side, sh.readings = trySynthetic, errorChart(s), errorReadings(s, fit.RMSE)
		return sh
	}
	reach := cmp.Or(4*part.LeastError, 1)
	misses := figure.Chart{Title: "off the truth", X: sectionAxis(on), Y: figure.Axis{Min: -reach, Max: reach}}
	sh.side = with(misses, underCurve(part.FitMiss), line("endless rows", figure.Pinned, figure.Thin, part.PopulationMiss), line("fit", figure.Fit, figure.Thick, part.FitMiss))
	sh.words = "f⁺, the fit at γ = 0, chases the noise. The population solution is the fit to endless rows at this γ, so it errs by bias alone."
	sh.formulas = []string{"fit → population as the rows grow"}
	sh.gloss = "The truth is the edge of the shade. A distance from it is a root mean square over the law of the inputs."
	sh.try = "More rows (R) bring the fit to the population's; a lower γ, that to the truth."
	sh.readings = []figure.Reading{
		caption("distance", "to the truth"), reading("fit", part.FitError, "", figure.Fit),
		reading("endless", part.PopulationError, "", figure.Pinned), reading("f⁺", part.PseudoError, "", figure.Warning),
	}
	return sh
}

const trySynthetic = "Press d and pick a synthetic set, such as sine, to see the rest."

func expected(r analysis.Risk) float64 { return r.Bias + r.Variance + r.Noise }

func biasSheet(s State) sheet {
	part, on := s.Bias()
	now, path := part.Now, part.Path
	if path == nil {
		return sheet{absent: on.Absent}
	}
	const split = "expected = bias² + variance + noise"
	grid := mapped(path, func(r analysis.Risk) float64 { return r.Gamma })
	along := func(of func(analysis.Risk) float64) curve { return curve{X: grid, Y: mapped(path, of)} }
	variance := line("variance", figure.Pinned, figure.Dotted, along(func(r analysis.Risk) float64 { return r.Variance }))
	noise := line("noise", figure.Baseline, figure.Dashed, across(gammaAxis(s), now.Noise))
	loo := pathLine(s.Scores.Steps, figure.Key{Label: s.Traits.Validation, Role: figure.Score}, figure.Thin, func(step fit.Step) float64 { return step.LOOMSE })
	flat := loo.Y[len(loo.Y)-1]
	if math.IsNaN(now.Bias) {
		return sheet{
			absent:   on.Absent,
			main:     []figure.Panel{overGamma(s, "error²", logSpan(variance.Y[len(path)-1]/2, 4*flat), noise, variance, loo)},
			side:     with(dataChart(on), fitLine(on)),
			words:    "The variance needs no truth. What LOO has beyond it and the noise is mostly bias.",
			try:      trySynthetic,
			formulas: []string{split}, gloss: "Without a truth, the noise is an estimate and the variance is taken at the rows.",
			readings: []figure.Reading{
				reading("MSE", s.LOOMSE, s.Traits.Validation, figure.Score), reading("variance", now.Variance, "", figure.Pinned),
				reading("noise", now.Noise, "", figure.Baseline),
			},
		}
	}

	total := along(expected)
	best := floats.MinIdx(total.Y)
	flat, least := max(flat, total.Y[len(path)-1]), total.Y[best]
	ideal := figure.Mark{Key: figure.Key{Role: figure.Fit}, X: total.X[best], Y: least, Glyph: '▲'}
	return sheet{
		main: []figure.Panel{overGamma(s, "error²", logSpan(min((least-now.Noise)/20, least/50), 3*flat), noise, variance,
			line("bias²", figure.Truth, figure.Thin, along(func(r analysis.Risk) float64 { return r.Bias })),
			line("sum", figure.Fit, figure.Thick, total), ideal)},
		side: overGamma(s, "error²", logSpan(least/2, 2*flat), line("sum", figure.Fit, figure.Thick, total),
			line("actual", figure.HeldOut, figure.Dotted, along(func(r analysis.Risk) float64 { return r.Actual })), loo),
		words:    "A large γ misses the truth alike every time: bias. A small one follows each draw of the noise: variance. ▲ marks the best trade.",
		formulas: []string{split}, gloss: "These are squared errors on a new row, over fresh noise. Actual is that of this one draw.",
		try: "More noise (V) or fewer rows (r) move the best γ up. LOO finds it blind.",
		readings: []figure.Reading{
			reading("bias²", now.Bias, "", figure.Truth), reading("variance", now.Variance, "", figure.Pinned), reading("noise", now.Noise, "", figure.Baseline),
			reading("sum", expected(now), "", figure.Fit), reading("actual", now.Actual, "", figure.HeldOut),
			{Label: "best γ", Value: gammaText(ideal.X), Role: figure.Fit},
		},
	}
}
