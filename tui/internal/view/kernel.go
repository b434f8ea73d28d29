package view

import (
	"cmp"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func init() {
	register(View{
		ID:    model.KernelView,
		Title: "Kernel",
		Hint:  "What the kernel does, and how γ changes it.",
		About: "The kernel K measures how similar two inputs are. The fit is a weighted sum of copies of K, one for each row, " +
			"and γ penalizes its norm. The pages show that fit as a weighted mean, as a low-pass filter, and as a linear fit to features.",
		Needs: fit.Modes,
		Page:  perClass(studyPage),
	})
}

func atCursor(on analysis.Section) figure.Cursor {
	return figure.Cursor{Key: figure.Key{Label: "x₀", Role: figure.Pinned}, X: on.At}
}

func atReading(on analysis.Section) figure.Reading {
	input := on.Along.Input
	r := reading("x₀", on.At, "", figure.Pinned)
	if input.Kind != datasets.Number || on.At == math.Trunc(on.At) {
		r.Value = text.Abridge(cellText(input.Kind, input.Zone, input.Levels, on.At), 20)
	}
	if input.Kind == datasets.Time && input.Max-input.Min > 30*86400 {
		r.Value = bound(datasets.Column{Kind: datasets.Time, Zone: input.Zone}, on.At)
	}
	return r
}

func modifiedSheet(s State) sheet {
	part, on := s.Modified()
	if part.Kernel.X == nil {
		return sheet{absent: on.Absent}
	}
	// Near interpolation Kγ swings wildly between the rows, and that is left to run off the chart.
	peak := min(magnitude(part.Modified.Y), 3*math.Abs(part.Own))
	kernel := scaled(part.Kernel, 1/magnitude(part.Kernel.Y))
	c := figure.Chart{Title: "scaled to peak 1", X: sectionAxis(on), Y: figure.Axis{Min: min(-0.45, 1.05*slices.Min(kernel.Y)), Max: 1.05}}
	if math.IsNaN(c.Y.Min) {
		c.Y.Min = -0.45
	}
	modified := scaled(part.Modified, 1/peak)
	formula, gloss := "Kγ(x,x₀) = Σ φⱼ ψⱼ(x) ψⱼ(x₀)", "uᵢ, vᵢ: the m inputs and responses.\nψⱼ, φⱼ: mode j's eigenfunction and filter factor."
	if !s.Settings.NoIntercept {
		formula, gloss = "Kγ(x,x₀) = 1 + Σ φⱼ ψⱼ(x) ψⱼ(x₀)", gloss+" 1: the intercept."
	}
	return sheet{
		main: []figure.Panel{with(c, underCurve(modified), atCursor(on),
			line("K(x,x₀)", figure.Score, figure.Dashed, kernel), line("Kγ(x,x₀)", figure.Fit, figure.Thick, modified))},
		side: with(dataChart(on), atCursor(on), fitLine(on)),
		words: "The fit at x₀ is a weighted mean of the responses. The weights are the modified, or equivalent, kernel Kγ. " +
			"As γ falls, Kγ narrows and oscillates, so some weights are negative.",
		formulas: []string{formula, "f(x₀) = Σ Kγ(uᵢ,x₀) vᵢ/m"}, gloss: gloss,
		try: "Move x₀ with , and . to see Kγ change shape near an end or a gap in the data.",
		readings: []figure.Reading{
			atReading(on), reading("Kγ", part.Own, "at x₀", figure.Fit), reading("df", s.DF, "", figure.Plain),
		},
	}
}

// underCurve tints the space between a curve and zero.
func underCurve(c curve) figure.Band {
	return figure.Band{
		Key: figure.Key{Role: figure.Spread}, X: c.X,
		Low: mapped(c.Y, func(y float64) float64 { return min(y, 0) }), High: mapped(c.Y, func(y float64) float64 { return max(y, 0) }),
	}
}

func gramSheet(s State) sheet {
	part, on := s.Gram()
	if part.Rows == 0 {
		return sheet{absent: on.Absent}
	}
	rows := figure.Axis{Min: 1, Max: float64(part.Rows)}
	heat := func(title string, values []float64) figure.Chart {
		c := figure.Chart{Title: title, X: rows, Y: rows}
		c.X.Label = "rows by " + on.Along.Input.Name
		c.Y.Label = c.X.Label
		low, high := slices.Min(values), slices.Max(values)
		if math.Abs(low) < high/100 {
			low = 0
		}
		return with(c, figure.Heat{Key: figure.Key{Label: " "}, Field: figure.Field{Columns: part.Rows, Values: values}, Low: low, High: high})
	}
	furthest := max(slices.Max(part.Distances), magnitude(part.FromAt.Y))
	from := figure.Chart{Title: "distance d from x₀", X: sectionAxis(on), Y: figure.Span(0, furthest, 0.05)}
	return sheet{
		main: []figure.Panel{heat("Gram matrix", part.Matrix), heat("distance d", part.Distances)},
		side: with(from, atCursor(on), line("", figure.Score, figure.Thin, part.FromAt)),
		words: "The Gram matrix holds the kernel's value for every pair of rows. The fit uses the inputs only through it. " +
			"Rows with a large value are similar, and lie close together in feature space.",
		formulas: []string{"d(x,y)² = K(x,x) + K(y,y) − 2K(x,y)"},
		gloss:    "d: the distance in feature space.\nNeither d nor K depends on γ.",
		try:      "With a narrow width (↓), each row is similar only to its nearest neighbours.",
		readings: []figure.Reading{
			{Label: "drawn", Value: text.Count(part.Rows), Remark: "of " + text.Count(on.Data.Rows()) + " rows"},
			{Label: "rank", Value: text.Count(s.Traits.Rank)},
			reading("d", slices.Max(part.Distances), "at most", figure.Score), atReading(on),
		},
	}
}

func weightsSheet(s State) sheet {
	const most = 8
	part, on := s.Weights()
	if part.Units == nil {
		return sheet{absent: on.Absent}
	}
	c, level := dataChart(on), 0.0
	if !s.Settings.NoIntercept { // the units stand on the constant b, which is drawn mid-way
		level = on.Response.Min/2 + on.Response.Max/2
	} else {
		c.Y.Min, c.Y.Max = min(c.Y.Min, -c.Y.Max/3), max(c.Y.Max, -c.Y.Min/3)
	}
	units := slices.SortedFunc(slices.Values(part.Units), func(a, b curve) int { return cmp.Compare(magnitude(b.Y), magnitude(a.Y)) })
	units = units[:min(len(units), most)]
	zoom := unitZoom(magnitude(units[0].Y), min(c.Y.Max-level, level-c.Y.Min))
	name := "units"
	if zoom != 1 {
		name += " × " + text.Short(zoom)
	}
	var up, down []curve
	for _, unit := range units {
		drawn := curve{X: unit.X, Y: mapped(unit.Y, func(y float64) float64 { return level + zoom*y })}
		if slices.Max(unit.Y) >= -slices.Min(unit.Y) {
			up = append(up, drawn)
		} else {
			down = append(down, drawn)
		}
	}
	c.Layers = []figure.Layer{
		line(name, figure.Score, figure.Thin, bundle(up)), line("c < 0", figure.HeldOut, figure.Dotted, bundle(down)), fitLine(on),
	}

	norms := normPath(s)
	lo, hi := extremes(norms.Y, part.Sums.Y)
	sum := reading("Σ|c|", part.Sum, "", figure.Score)
	if part.Rows < on.Data.Rows() {
		sum.Remark = "estimated"
	}
	return sheet{
		main: []figure.Panel{c},
		side: overGamma(s, "norms", logSpan(lo, hi), line("Σ|c|", figure.Score, figure.Thin, part.Sums),
			line("‖f‖", figure.Fit, figure.Thick, norms)),
		words: "The fit is a sum of units: one copy of the kernel for each row, times a weight. The tallest are drawn. " +
			"As γ falls, the weights can grow huge and nearly cancel, so Σ|c| grows much faster than the norm ‖f‖.",
		formulas: []string{"f(x) = b + Σ cᵢ K(x,uᵢ)", "‖f‖ ≤ Σ |cᵢ| √K(uᵢ,uᵢ)"},
		gloss:    "uᵢ, cᵢ: row i's input and weight.\nb: the intercept, if there is one.",
		try:      "Hold ← and the units grow. The legend says how much they are scaled to fit.",
		readings: []figure.Reading{reading("‖f‖", s.Norm, "", figure.Fit), sum},
	}
}

// unitZoom returns 1 if the tallest unit fills a fair part of the room, and otherwise a round factor with which it does.
func unitZoom(tallest, room float64) float64 {
	most := room / cmp.Or(tallest, room)
	if 1 <= most && most < 10 || !(most > 0) || math.IsInf(most, 0) {
		return 1
	}
	decade := math.Pow(10, math.Floor(math.Log10(most)))
	for _, step := range [...]float64{5, 2} {
		if step*decade <= most {
			return step * decade
		}
	}
	return decade
}
