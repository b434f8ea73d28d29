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
	title := "eigenvalues"
	if !s.Settings.NoIntercept {
		title = "λ of centred K"
	}
	c := figure.Chart{Title: title, X: modesUpTo(max(len(part.Gram), len(shown))), Y: logSpan(max(lo, 1e-13*hi)/2, 2*hi)}
	gram := numbered(part.Gram)

	shapes := figure.Chart{Title: "modes", X: sectionAxis(on), Y: figure.Span(-2.2, 2.2, 0)}
	if modes := part.OtherModes; len(modes) > 0 {
		shapes = with(shapes, line("ψ₁", figure.Truth, figure.Thick, modes[0]))
		if len(modes) > 1 {
			shapes = with(shapes, line("ψ₂", figure.Pinned, figure.Thin, modes[1]))
		}
	}
	shapes = with(shapes, line("Gram's", figure.Score, figure.Dotted, bundle(part.GramModes)))
	sh := sheet{
		absent: on.Absent,
		main: []figure.Panel{with(c, line("γ", figure.Fit, figure.Dashed, across(c.X, min(max(s.Gamma, c.Y.Min), c.Y.Max))),
			line(other, figure.Truth, figure.Thin, numbered(shown)),
			figure.Points{Key: figure.Key{Label: "Gram", Role: figure.Score}, X: gram.X, Y: gram.Y})},
		side:     shapes,
		words:    "Where fewer rows give the same eigenvalues, they are near the operator's.",
		try:      trySynthetic,
		formulas: []string{"λⱼ ψⱼ(x) = mean over y of K(x,y) ψⱼ(y)"},
		gloss:    "That defines mode j: the function ψⱼ, with mean square 1, and its eigenvalue λⱼ." + centred(s),
	}
	if synthetic {
		sh.words = "Averaging against K over the law of the inputs is an operator. The Gram matrix is its sample, and gets the leading eigenvalues right first. Modes of like λ mix until the rows are many."
		sh.try = "With more rows (R) the points settle on the line. Only those above γ matter."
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
	c := figure.Chart{Title: "sum so far", X: modesUpTo(max(len(part.Data), len(part.Truth))), Y: logSpan(lo/2, 2*hi)}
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
		gloss:    "aⱼ is f's coefficient along mode j. f is in the kernel's space only if the whole sum is finite.",
		words:    "Noise makes the data's sum climb, and γ cuts it short. The truth's is summed as far as rounding allows: no finite part can tell whether the whole converges.",
		try:      "Move γ, and see where the fit's sum leaves the data's.",
		readings: []figure.Reading{reading("sum", last(part.Fit), "fit", figure.Fit), reading("", last(part.Data), "data", figure.Warning)},
	}
	modes := []figure.Reading{{Label: "modes", Value: text.Count(len(part.Data)), Remark: "data", Role: figure.Warning}}
	if part.Truth == nil {
		sh.words = "Noise makes the data's sum climb, and γ cuts it short."
	} else {
		sh.readings = append(sh.readings, reading("", last(part.Truth), "truth", figure.Plain))
		modes = append(modes, figure.Reading{Value: text.Count(len(part.Truth)), Remark: "truth"})
	}
	if part.Rank > 0 {
		sh.words = "The kernel is degenerate on these inputs: its modes end, so every sum is finite."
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
