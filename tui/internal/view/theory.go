package view

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func init() {
	register(View{
		ID:    model.TheoryView,
		Title: "Theory",
		Hint:  "Why regularization works. A synthetic set, such as sine, shows the most.",
		About: "Fitting is an inverse problem. Its exact solution f⁺ magnifies the noise; γ makes it stable, but adds bias. " +
			"The true function of a synthetic set is known, so the pages compare the fit with it. For other data they show what they can.",
		Needs: fit.FixedModes,
		Page:  perClass(studyPage),
	})
}

const trySynthetic = "Press d and pick a synthetic set, such as sine, to see the rest."

func expected(r analysis.Risk) float64 { return r.Bias + r.Variance + r.Noise }

func biasSheet(s State) sheet {
	part, on := s.Bias()
	now, path := part.Now, part.Path
	if path == nil {
		return sheet{absent: on.Absent}
	}
	const split = "E(f − v)² = (Ef − f*)² + Var f + σ²"
	grid := mapped(path, func(r analysis.Risk) float64 { return r.Gamma })
	along := func(of func(analysis.Risk) float64) curve { return curve{X: grid, Y: mapped(path, of)} }
	variance := line("variance", figure.Pinned, figure.Dotted, along(func(r analysis.Risk) float64 { return r.Variance }))
	noise := line("noise", figure.Baseline, figure.Dashed, across(gammaAxis(s), now.Noise))
	loo := pathLine(s.Scores.Steps, figure.Key{Label: s.Traits.Validation, Role: figure.Score}, figure.Thin, func(step fit.Step) float64 { return step.LOOMSE })
	flat := loo.Y[len(loo.Y)-1]
	if math.IsNaN(now.Bias) {
		return sheet{
			absent:   on.Absent,
			main:     []figure.Panel{overGamma(s, "MSE", logSpan(variance.Y[len(path)-1]/2, 4*flat), noise, variance, loo)},
			side:     with(dataChart(on), fitLine(on)),
			words:    "So the bias is not drawn. It is roughly the leave-one-out (LOO) error, less the variance and the noise.",
			try:      trySynthetic,
			formulas: []string{split}, gloss: "f*: the truth. σ²: noise, estimated.\nE: the mean over new noise.\nVar f is taken at the rows.",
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
	population, _ := s.Population()
	return sheet{
		main: []figure.Panel{overGamma(s, "MSE", logSpan(min((least-now.Noise)/20, least/50), 3*flat), noise, variance,
			line("bias²", figure.Truth, figure.Thin, along(func(r analysis.Risk) float64 { return r.Bias })),
			line("sum", figure.Fit, figure.Thick, total), ideal)},
		side: overGamma(s, "MSE", logSpan(least/2, 2*flat), line("sum", figure.Fit, figure.Thick, total), line("f∞", figure.Pinned, figure.Thin, population.Errors),
			line("actual", figure.HeldOut, figure.Dotted, along(func(r analysis.Risk) float64 { return r.Actual })), loo),
		words: "A large γ smooths away part of the truth: that is bias. A small γ follows the noise: that is variance. " +
			"▲ marks the least expected error. A rule such as LOO has only one sample to go by, and can pick a γ far from ▲.",
		formulas: []string{split},
		gloss:    "f*: the truth. σ²: the noise.\nE: the mean over new noise.\nactual: the error of this one fit.",
		try:      "Press V for more noise: the variance grows, and ▲ tends to a larger γ.",
		readings: []figure.Reading{
			reading("bias²", now.Bias, "", figure.Truth), reading("variance", now.Variance, "", figure.Pinned), reading("noise", now.Noise, "", figure.Baseline),
			reading("sum", expected(now), "", figure.Fit), reading("actual", now.Actual, "", figure.HeldOut),
			{Label: "best γ", Value: gammaText(ideal.X), Role: figure.Fit},
			{Label: "picked", Value: gammaText(s.Scores.Pick.Gamma), Remark: s.Scores.By, Role: figure.Score},
		},
	}
}

func populationSheet(s State) sheet {
	part, on := s.Population()
	if part.Errors.X == nil {
		return sheet{absent: on.Absent}
	}
	c := with(over("truth", on.Truth, dataChart(on)), fitLine(on), line("f∞", figure.Pinned, figure.Thin, dashes(part.Solution)))
	sh := sheet{
		words: "f∞ is the fit to infinitely many rows, so it has no variance. Its MSE is " + rounded(part.Error) + ", and falls with γ to " +
			rounded(part.Floor) + ": that of the truth's projection on the kernel's space.",
		formulas: []string{"f∞(x) = ∫ Kγ(x,y) f*(y) dρ(y)"},
		gloss:    "ρ: the distribution of the inputs.",
		try:      "More rows (R) bring the fit closer.",
	}
	if part.Rank > 0 {
		sh.words += " That space has dimension " + text.Count(part.Rank) + "."
		c = with(c, line("projection", figure.Score, figure.Dotted, part.Projection))
	}
	sh.main = []figure.Panel{c}
	return sh
}
