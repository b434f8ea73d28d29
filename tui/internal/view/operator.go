package view

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds the topics that run over the modes.

// modesUpTo returns an axis for so many modes.
func modesUpTo(modes int) figure.Axis {
	return figure.Axis{Label: "mode", Min: 0.5, Max: float64(max(modes, 4)) + 0.5, Scale: figure.Ordinal}
}

func mercerSheet(s State) sheet {
	if fit.Lacks(s.Path, fit.FixedModes) != nil {
		return sheet{absent: "under this loss the fit's own eigenvalues change with γ, and are not drawn"}
	}
	part, on := s.Mercer()
	if len(part.Gram) == 0 {
		return sheet{absent: on.Absent}
	}
	other, synthetic := "operator", on.Absent == ""
	if !synthetic {
		other = text.Count(part.Nodes) + " rows"
	}
	shown := part.Other[:min(len(part.Other), len(part.Gram)*5/4+1)]
	lo, hi := extremes(part.Gram, shown)
	title := "eigenvalues"
	if !s.Settings.NoIntercept {
		title = "λ of centred K"
	}
	c := figure.Chart{Title: title, X: modesUpTo(max(len(part.Gram), len(shown))), Y: logSpan(max(lo, 1e-13*hi)/2, 2*hi)}
	gram := numbered(part.Gram)

	shapes := figure.Chart{Title: "eigenfunctions", X: sectionAxis(on), Y: figure.Span(-2.2, 2.2, 0)}
	if modes := part.OtherModes; len(modes) > 0 {
		shapes = with(shapes, line("ψ₁", figure.Truth, figure.Thick, modes[0]))
		if len(modes) > 1 {
			shapes = with(shapes, line("ψ₂", figure.Pinned, figure.Thin, modes[1]))
		}
	}
	shapes = with(shapes, line("Gram", figure.Score, figure.Dotted, bundle(part.GramModes)))
	sh := sheet{
		absent: on.Absent,
		main: []figure.Panel{with(c, line("γ", figure.Fit, figure.Dashed, across(c.X, min(max(s.Gamma, c.Y.Min), c.Y.Max))),
			line(other, figure.Truth, figure.Thin, numbered(shown)),
			figure.Points{Key: figure.Key{Label: "Gram", Role: figure.Score}, X: gram.X, Y: gram.Y})},
		side:     shapes,
		words:    "So the line shows the eigenvalues of fewer rows. Where the two agree, more rows would change little.",
		try:      trySynthetic,
		formulas: []string{"∫ K(x,y) ψⱼ(y) dρ(y) = λⱼ ψⱼ(x)", "∫ ψⱼ² dρ = 1"},
		gloss:    "λⱼ, ψⱼ: mode j's eigenvalue and eigenfunction." + centred(s) + "\nρ: the distribution of the inputs.",
	}
	if synthetic {
		sh.words = "The eigenvalues of the Gram matrix estimate those of the kernel's integral operator. The large ones are the most accurate. " +
			"Modes with λ far below γ barely affect the fit."
		sh.try = "With more rows (R), the points approach the line."
	}
	sh.readings = []figure.Reading{reading("λ₁", part.Gram[0], "Gram", figure.Score), reading("Σλ", floats.Sum(part.Gram), "Gram", figure.Score)}
	if len(part.Other) > 0 {
		sh.readings = []figure.Reading{
			sh.readings[0], reading("", part.Other[0], other, figure.Truth), sh.readings[1], reading("", floats.Sum(part.Other), other, figure.Truth),
		}
	}
	return sh
}

func picardSheet(s State) sheet {
	const noisySum = "Noise keeps aⱼ from falling as λⱼ does, so the data's sum climbs. The fit's sum stops growing once λⱼ < γ."
	part, on := s.Picard()
	if len(part.Data) == 0 {
		return sheet{absent: on.Absent}
	}
	// The axis leaves out where the data's sum runs off, and the first terms if they are next to nothing.
	lo, hi := extremes(part.Data, part.Truth)
	usual := s.Scores.Pick.Norm * s.Scores.Pick.Norm
	if part.Truth != nil {
		hi = min(hi, 1000*max(last(part.Truth), usual))
	}
	weighty := hi // the sum as far as the mode that holds the most of the response
	m := s.Modes()
	if j := floats.MaxIdx(append(m.Coefficients, 0)); j < len(part.Data) {
		weighty = part.Data[j]
	}
	lo = max(lo, min(usual/30, weighty/3), 1e-16*hi)
	c := figure.Chart{Title: "partial sum", X: modesUpTo(max(len(part.Data), len(part.Truth))), Y: logSpan(lo/2, 2*hi)}
	eigenvalues := m.Eigenvalues
	kept := sort.Search(len(eigenvalues), func(j int) bool { return eigenvalues[j] < s.Gamma })
	c = with(over("truth", numbered(part.Truth), c), figure.Cursor{Key: figure.Key{Label: "λ = γ", Role: figure.Faint}, X: float64(kept) + 0.5},
		line("data", figure.Warning, figure.Dotted, numbered(part.Data)), line("fit", figure.Fit, figure.Thick, numbered(part.Fit)))
	if len(part.Data) == 1 {
		c = with(c, figure.Mark{Key: figure.Key{Role: figure.Warning}, X: 1, Y: part.Data[0], Glyph: '●'})
	}

	sh := sheet{
		absent: on.Absent,
		main:   []figure.Panel{c}, side: with(over("truth", on.Truth, dataChart(on)), fitLine(on)),
		formulas: []string{"‖f‖² = Σ aⱼ²/λⱼ"},
		gloss:    "aⱼ, λⱼ: mode j's coefficient and eigenvalue.\nf is in the kernel's space only if ‖f‖² < ∞.",
		words:    noisySum + " The truth's sum may look level here and still grow in later modes.",
		try:      "Raise γ (→) and the fit's sum levels off sooner.",
		readings: []figure.Reading{reading("sum", last(part.Fit), "fit", figure.Fit), reading("", last(part.Data), "data", figure.Warning)},
	}
	modes := []figure.Reading{{Label: "modes", Value: text.Count(len(part.Data)), Remark: "data", Role: figure.Warning}}
	if part.Truth == nil {
		sh.words = noisySum
	} else {
		sh.readings = append(sh.readings, reading("", last(part.Truth), "truth", figure.Plain))
		modes = append(modes, figure.Reading{Value: text.Count(len(part.Truth)), Remark: "truth"})
	}
	if part.Rank > 0 {
		sh.words = "The kernel is degenerate on these inputs: it has finitely many modes, so every sum is finite."
	}
	sh.readings = append(sh.readings, modes...)
	return sh
}

func last(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return values[len(values)-1]
}
