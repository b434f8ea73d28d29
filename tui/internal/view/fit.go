package view

import (
	"cmp"
	"math"
	"slices"

	"regpath/model"
	"regpath/tui/internal/figure"
)

func init() {
	register(View{
		ID:    model.FitView,
		Title: "Fit",
		Hint:  "Tall bars are the modes kept. LOO is the error on a row left out: low is good.",
		About: "The fit is a sum of modes, from smooth to wiggly, and γ damps each by its filter factor λ/(λ+γ). " +
			"A small γ keeps them all and chases the noise; a large one flattens the fit. " +
			"The training error always falls with γ, so go by the leave-one-out (LOO) error, whose minimum is marked ▲.",
		Page: fitPage,
	})
}

func fitPage(s State) figure.Page {
	switch {
	case manyClasses(s):
		return classesPage(s)
	case s.Smooth != nil:
		return smoothPage(s)
	case !s.Path.Method.Spectral():
		return trainedPage(s)
	}
	page := figure.Page{Main: []figure.Panel{fitPanel(s)}, Strip: []figure.Panel{filterChart(s), errorChart(s)}}
	errorRate := math.NaN()
	if several := len(s.Data.Inputs) > 1; several || s.Data.Response.TwoValued {
		errorRate = s.Details().ErrorRate
		if several && !s.Viewport.HasLevels() { // whose legend needs the width
			page.Main = append(page.Main, predictionChart(s))
		}
	}
	if _, several := page.Main[0].(figure.Grid); several {
		page.Hint = effectsHint(s.Effects())
	}
	if s.Viewport.HasLevels() && len(s.Data.Inputs) > 2 {
		page.Hint = "Each curve holds the other inputs at its level's medians. [ ] picks the input."
	}
	if s.Path.Recursion != nil {
		page.Hint = "The filter keeps slow waves and stops fast ones. + zooms in on the detail."
	}
	if s.Path.Data.Noise != nil && s.Settings.Band != model.NewPointBand && len(s.Data.Inputs) == 1 {
		page.Hint = "b shows the band for a new point, which follows the estimated noise."
	}
	if page.Readout = readout(s, errorRate); s.Data.IsSeries() {
		return seriesPage(s, page)
	}
	return page
}

// fitPanel draws a fit of one or two inputs as it is, and any other by its effects.
func fitPanel(s State) figure.Panel {
	if len(s.Data.Inputs) == 1 || len(s.Viewport.Extents) == 2 || s.Path.Kernel.Precomputed() || s.Viewport.HasLevels() {
		return fitChart(s, s.Picture())
	}
	all, input := s.Effects(), enlargedInput(s)
	if all.Data != nil && input < 0 {
		return effectsGrid(s, all)
	}
	if input >= 0 {
		if c, ok := closeupChart(s, all, input); ok {
			c.X = inputAxis(s.Picture().Extents[0])
			return c
		}
	}
	return awaitedEffects(s)
}

func fitChart(s State, p model.Picture) figure.Chart {
	if len(p.Extents) == 2 {
		return surfaceChart(s, p)
	}
	if s.Viewport.HasLevels() {
		return levelChart(s, p)
	}
	return curveChart(s, p)
}

// curveChart draws the fit along one input.
func curveChart(s State, p model.Picture) figure.Chart {
	along, response := p.Extents[0], s.Data.Response
	c := figure.Chart{Title: label(response), X: inputAxis(along), Y: responseAxis(response, p.Response)}
	if s.Data.Editable() {
		c.Target = figure.Edit
	}
	fit := figure.Key{Label: "fit", Role: figure.Fit}
	if s.Smooth != nil && s.Path.Method.Classifies {
		fit.Label = "probability"
	}
	if len(s.Data.Inputs) > 1 && along.Input.Column != model.NoColumn {
		c.Remarks = []figure.Cell{{Text: "a slice at the medians", Role: figure.Warning}}
	}

	if s.Settings.Band != model.NoBand && s.Gamma > 0 && p.SD != nil {
		c.Layers = append(c.Layers, band(s, p.Along, s.Drawn, s.Viewport.Noise))
	}
	if response.TwoValued {
		c.Layers = append(c.Layers, boundaries(p, threshold(response))...)
	}
	c.Layers = slices.Concat(c.Layers, errorBars(s, along.Input.Column), scatter(s.Data, along.Input.Column, response.Column), discounted(s, along.Input.Column, response.Column))
	if held := s.Data.HeldOut; held != nil {
		c.Layers = append(c.Layers, points(held, heldOutKey(), along.Input.Column, response.Column))
	}
	if p.Truth != nil {
		c.Layers = append(c.Layers, figure.Line{Key: figure.Key{Label: "truth", Role: figure.Truth}, X: p.Along, Y: p.Truth, Stroke: figure.Dashed})
	}
	if s.Pinned != nil {
		if pinned := s.Pinned.Picture(); len(pinned.Extents) == 1 && pinned.Extents[0].Input.Column == along.Input.Column {
			c.Layers = append(c.Layers, figure.Line{Key: pinnedKey(), X: pinned.Along, Y: pinned.Mean})
		}
	}
	c.Layers = append(c.Layers, figure.Line{Key: fit, X: p.Along, Y: p.Mean, Stroke: figure.Thick})
	if s.Viewport.Ahead {
		return withForecast(s, p, c)
	}
	return c
}

func pinnedKey() figure.Key { return figure.Key{Label: "pinned", Role: figure.Pinned} }

// band is the 95% band for the mean, or for a new point.
func band(s State, along []float64, drawn model.Drawn, noise []float64) figure.Band {
	b := figure.Band{Key: figure.Key{Label: "95% for a new point", Role: figure.Spread}, X: along}
	if s.Settings.Band != model.NewPointBand || s.Path.Method.Classifies {
		b.Label, noise = "95% for the mean", nil
	}
	b.Low, b.High = s.Band(drawn, 1, noise)
	return b
}

// errorBars draws one deviation either side of each row, where weights were given and the rows are few enough to tell apart.
func errorBars(s State, across int) []figure.Layer {
	const mostBars = 400
	d := s.Path.Asked.Data
	if d.Weights == nil || d.Noise != nil || d.Rows() > mostBars || s.Linked() != "" || d.Response.TwoValued || s.Scores == nil {
		return nil
	}
	bars, unit := figure.Line{Key: figure.Key{Label: "±σ", Role: figure.Muted}}, cmp.Or(d.Bar, s.Scores.Open.NoiseSD)
	for i, x := range values(s.Data, across) {
		y, half := d.Response.Values[i], unit/math.Sqrt(d.Weights[i])
		bars.X, bars.Y = append(bars.X, x, x, math.NaN()), append(bars.Y, y-half, y+half, math.NaN())
	}
	return []figure.Layer{bars}
}

// boundaries marks where a curve crosses from one class to the other.
func boundaries(p model.Picture, level float64) []figure.Layer {
	var layers []figure.Layer
	key := figure.Key{Label: "boundary", Role: figure.Baseline}
	for i := 1; i < len(p.Mean); i++ {
		if (p.Mean[i-1] > level) != (p.Mean[i] > level) {
			layers = append(layers, figure.Cursor{Key: key, X: p.Along[i-1]/2 + p.Along[i]/2})
			key.Label = ""
		}
	}
	return layers
}

func heldOutKey() figure.Key { return figure.Key{Label: "held out", Role: figure.HeldOut} }

// values returns the input or response that comes from one of the table's columns.
func values(d *model.Data, column int) []float64 {
	if i := slices.IndexFunc(d.Inputs, func(v model.Variable) bool { return v.Column == column }); i >= 0 {
		return d.Inputs[i].Values
	}
	if column == model.NoColumn {
		return d.RowNumbers().Values
	}
	return d.Response.Values
}

func points(d *model.Data, key figure.Key, across, up int) figure.Points {
	return figure.Points{Key: key, X: values(d, across), Y: values(d, up)}
}

// scatter draws the rows by two of their columns, each class in its own way.
func scatter(d *model.Data, across, up int) []figure.Layer {
	if !d.Response.TwoValued {
		return []figure.Layer{points(d, figure.Key{Label: "data", Role: figure.Data}, across, up)}
	}
	classes, keys := d.Classes(), classKeys(d.Response)
	return []figure.Layer{points(classes[0], keys[0], across, up), points(classes[1], keys[1], across, up)}
}

// surfaceChart draws the fit over two inputs.
func surfaceChart(s State, p model.Picture) figure.Chart {
	across, up, response := p.Extents[0], p.Extents[1], s.Data.Response
	field := figure.Field{Columns: p.Columns, Values: p.Mean}
	heat := figure.Heat{Key: figure.Key{Label: label(response)}, Field: field, Low: response.Min, High: response.Max, Support: figure.Field{Columns: p.Columns, Values: s.Viewport.Support}}
	if response.TwoValued {
		heat.Label, heat.Ramp = "", figure.Classes
	}
	c := figure.Chart{Title: label(up.Input), X: inputAxis(across), Y: inputAxis(up), Layers: []figure.Layer{heat}}
	c.Layers = append(c.Layers, scatter(s.Data, across.Input.Column, up.Input.Column)...)
	if !response.TwoValued {
		return with(c, discounted(s, across.Input.Column, up.Input.Column)...)
	}
	if s.Pinned != nil {
		if pinned := s.Pinned.Picture(); len(pinned.Extents) == 2 {
			c.Layers = append(c.Layers, figure.Contour{Key: pinnedKey(), Field: figure.Field{Columns: pinned.Columns, Values: pinned.Mean}, Level: threshold(response)})
		}
	}
	c.Layers = append(c.Layers, figure.Contour{Key: figure.Key{Label: "boundary", Role: figure.Plain}, Field: field, Level: threshold(response)})
	return c
}
