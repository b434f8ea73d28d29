package view

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file holds the pages of the theory view that run over the modes.

// modesUpTo returns an axis for so many modes.
func modesUpTo(modes int) figure.Axis {
	return figure.Axis{Label: "mode", Min: 0.5, Max: float64(max(modes, 4)) + 0.5, Scale: figure.Ordinal}
}

func mercerSheet(s State) sheet {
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
	c := figure.Chart{Title: "eigenvalues", X: modesUpTo(max(len(part.Gram), len(shown))), Y: logSpan(max(lo, 1e-13*hi)/2, 2*hi)}
	gram := numbered(part.Gram)

	shapes := figure.Chart{Title: "first modes", X: sectionAxis(on), Y: figure.Span(-2.2, 2.2, 0)}
	shapes = with(shapes, line(other, figure.Truth, figure.Thin, bundle(part.OtherModes)), line("Gram", figure.Score, figure.Dotted, bundle(part.GramModes)))
	sh := sheet{
		absent: on.Absent,
		main: []figure.Panel{with(c, line("γ", figure.Fit, figure.Dashed, across(c.X, min(max(s.Gamma, c.Y.Min), c.Y.Max))),
			line(other, figure.Truth, figure.Thin, numbered(shown)),
			figure.Points{Key: figure.Key{Label: "Gram matrix", Role: figure.Score}, X: gram.X, Y: gram.Y})},
		side:  shapes,
		words: "Where fewer rows give the same eigenvalues, they are near the operator's.",
		try:   trySynthetic,
	}
	if synthetic {
		sh.words = "Averaging against K over the law of the inputs is an operator. The Gram matrix is its sample, and gets the leading modes right first."
		sh.formula = "K(x,y) = Σ λⱼ ψⱼ(x) ψⱼ(y)"
		sh.try = "With more rows (R) the points settle on the line. Only those above γ matter."
	}
	sh.readings = []figure.Reading{reading("λ₁", part.Gram[0], "Gram", figure.Score), reading("Σλ", floats.Sum(part.Gram), "Gram", figure.Score)}
	if len(part.Other) > 0 {
		sh.readings = []figure.Reading{
			sh.readings[0], reading("", part.Other[0], other, figure.Truth), sh.readings[1], reading("", floats.Sum(part.Other), other, figure.Truth),
		}
	}
	if synthetic {
		sh.readings = append(sh.readings, figure.Reading{Label: "nodes", Value: text.Count(part.Nodes), Role: figure.Muted})
	}
	return sh
}

func picardSheet(s State) sheet {
	part, on := s.Picard()
	if len(part.Data) == 0 {
		return sheet{absent: on.Absent}
	}
	lo, hi := extremes(part.Data, part.Truth)
	if part.Truth != nil {
		hi = min(hi, 1000*max(last(part.Truth), s.Scores.Pick.Norm*s.Scores.Pick.Norm)) // the data's sum runs off, and would flatten the truth's
	}
	c := figure.Chart{Title: "Σ coeff²/λ", X: modesUpTo(max(len(part.Data), len(part.Truth))), Y: logSpan(max(lo, 1e-16*hi)/2, 2*hi)}
	eigenvalues := s.Path.Spectrum.Eigenvalues()
	kept := sort.Search(len(eigenvalues), func(j int) bool { return eigenvalues[j] < s.Gamma })
	c = with(c, figure.Cursor{Key: figure.Key{Label: "λ = γ", Role: figure.Faint}, X: float64(kept) + 0.5},
		line("data", figure.Warning, figure.Thin, numbered(part.Data)), line("truth", figure.Truth, figure.Thick, numbered(part.Truth)),
		line("fit", figure.Fit, figure.Thin, numbered(part.Fit)))
	if len(part.Data) == 1 {
		c = with(c, figure.Mark{Key: figure.Key{Role: figure.Warning}, X: 1, Y: part.Data[0], Glyph: '●'})
	}

	sh := sheet{
		absent: on.Absent,
		main:   []figure.Panel{c}, side: with(dataChart(on), line("truth", figure.Truth, figure.Dashed, on.Truth), fitLine(on)),
		formula: "‖f‖² = Σ coeffⱼ²/λⱼ", try: "Press d and compare sinc with step, which no smooth kernel's space holds.",
		readings: []figure.Reading{reading("sum", last(part.Fit), "fit", figure.Fit), reading("", last(part.Data), "data", figure.Warning)},
	}
	verdict := figure.Reading{Label: "rank", Value: "no end", Remark: "in sight"}
	switch {
	case part.Rank > 0:
		verdict.Value, verdict.Remark = text.Count(part.Rank), "degenerate"
		sh.words = "On these inputs the kernel is degenerate: its modes end, so the sum is finite and a best fit always exists."
	case part.Truth == nil:
		sh.words = "Noise makes the data's sum climb without end; γ cuts it short."
	case part.Settled:
		sh.words = "The truth's sum levels off, so the truth is in the kernel's space. Noise makes the data's sum climb without end, and γ cuts it short."
	default:
		sh.words = "The truth's sum is still climbing: as far as can be seen, the kernel's space comes ever closer to the truth but does not hold it."
	}
	if part.Truth != nil {
		sh.readings = append(sh.readings, reading("", last(part.Truth), "truth", figure.Truth))
	}
	sh.readings = append(sh.readings, verdict)
	return sh
}

func last(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return values[len(values)-1]
}
