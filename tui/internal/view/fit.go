package view

import (
	"cmp"
	"math"
	"slices"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/tui/internal/figure"
)

func init() {
	register(View{
		ID:    model.FitView,
		Title: "Fit",
		Hint:  "Bars: how much of each mode is kept. LOO: the error on rows left out.",
		About: "The fit is a sum of modes (the kernel's eigenvectors), from smooth to wiggly. " +
			"The penalty γ keeps the share λ/(λ+γ) of a mode with eigenvalue λ: its filter factor. " +
			"A small γ overfits, and a large one underfits. The training error rises with γ, " +
			"so judge a fit by its leave-one-out (LOO) error. ▲ marks the γ that this error, or another rule, picks. " +
			"A learned fit tunes γ together with its kernel, so its γ can lie away from ▲. df is the degrees of freedom.",
		Page: fitPage,
	})
}

// A picture is a fit at the points of its viewport.
type picture struct {
	*analysis.Viewport
	fit.Values
}

func pictureOf(shot analysis.Snapshot) picture { return picture{shot.Viewport, shot.Drawn} }

func fitPage(s State) figure.Page {
	if s.Data.Response.ManyClasses() {
		return classesPage(s)
	}
	if solution, inverse := s.Solution(); inverse {
		return solutionPage(s, solution)
	}
	page := figure.Page{Main: []figure.Panel{fitPanel(s)}, Readout: readout(s)}
	shrinkage, ok := shrinkageChart(s)
	switch {
	case !ok:
		shrinkage = predictionChart(s)
	case len(s.Data.Inputs) > 1 && !s.Viewport.HasLevels() && !isSparse(s): // whose legends need the width
		page.Main = append(page.Main, predictionChart(s))
	}
	page.Strip, page.Hint = []figure.Panel{shrinkage, errorChart(s)}, fitHint(s, page.Main[0])
	if s.Method.Selects() { // whose error says the most, where there is room for one
		slices.Reverse(page.Strip)
	}
	if s.Data.OneAxis() {
		return seriesPage(s, page)
	}
	return page
}

// shrinkageChart shows what γ takes away from the fit. It reports false if that would take a decomposition at each γ.
func shrinkageChart(s State) (figure.Chart, bool) {
	switch path := s.Path.(type) {
	case fit.Spectral:
		return filterChart(s, s.Modes()), true
	case fit.Stationary:
		return passBandChart(s, path), true
	}
	if isSparse(s) {
		return weightChart(s), true
	}
	return figure.Chart{}, false
}

func fitHint(s State, main figure.Panel) string {
	_, several := main.(figure.Grid)
	_, byFrequency := s.Path.(fit.Stationary)
	switch {
	case s.Data.Noise != nil && s.Settings.Band != model.NewPointBand && len(s.Data.Inputs) == 1:
		return "The noise varies along the input. Press b for the prediction band."
	case byFrequency:
		return "The fit keeps low frequencies and damps high ones. Press + to zoom in."
	case s.Viewport.HasLevels() && len(s.Data.Inputs) > 2:
		return "One curve per group, other inputs at their medians. [ ] picks the input."
	case several:
		return "Importance is how much the fit relies on an input. Press 9 for more detail."
	default:
		return s.Method.Hint
	}
}

// fitPanel draws a fit of one or two inputs as it is, and any other by its effects.
func fitPanel(s State) figure.Panel {
	if len(s.Data.Inputs) == 1 || len(s.Viewport.Extents) == 2 || s.Kernel.Precomputed() || s.Viewport.HasLevels() {
		return fitChart(s, pictureOf(s.Snapshot))
	}
	all, input := s.Effects(), enlargedInput(s)
	if all.Data != nil && input < 0 {
		grid := effectsGrid(s, all)
		grid.Ranking = importances(all)
		return grid
	}
	if input >= 0 {
		if c, ok := closeupChart(s, all, input); ok {
			c.X = inputAxis(s.Viewport.Extents[0])
			return c
		}
	}
	return awaited("effects")
}

func fitChart(s State, p picture) figure.Chart {
	draw := curveChart
	if len(p.Extents) == 2 {
		draw = surfaceChart
	} else if p.HasLevels() {
		draw = levelChart
	}
	if isSparse(s) {
		return withUnits(s, p, draw(s, p))
	}
	return draw(s, p)
}

// discounted rings the wild rows, and those that the loss gives less than their square, if there are few enough to tell apart.
func discounted(s State, across, up int) (layers []figure.Layer) {
	const mostRinged = 2000
	key := figure.Key{Label: "outlier", Role: figure.Unit}
	if wild := s.Data.Discounted; wild != nil {
		layers, key.Label = append(layers, points(wild, key, across, up)), ""
	}
	if len(s.Discounted) == 0 || len(s.Discounted) > mostRinged {
		return layers
	}
	return append(layers, points(s.Path.Problem().Data.Subset(s.Discounted), key, across, up))
}

// curveChart draws the fit along one input.
func curveChart(s State, p picture) figure.Chart {
	along, response := p.Extents[0], s.Data.Response
	c := figure.Chart{Title: label(response), X: inputAxis(along), Y: responseAxis(response, p.Response)}
	if s.Data.Editable() {
		c.Target = figure.Edit
	}
	key := figure.Key{Label: "fit", Role: figure.Fit}
	if s.Link == fit.LogOdds {
		key.Label = "probability"
	}
	if len(s.Data.Inputs) > 1 && along.Input.Column != data.NoColumn {
		c.Remarks = []figure.Cell{{Text: "others at their medians", Role: figure.Warning}}
	}

	if s.Settings.Band != model.NoBand && s.Gamma > 0 && p.SD != nil {
		c.Layers = append(c.Layers, band(s, p.Along, s.Drawn, s.Viewport.Noise))
	}
	if response.TwoValued {
		c.Layers = append(c.Layers, boundaries(p, response.Threshold())...)
	}
	c.Layers = slices.Concat(c.Layers, errorBars(s, along.Input.Column), scatter(s.Data, along.Input.Column, response.Column), discounted(s, along.Input.Column, response.Column))
	if held := s.Data.HeldOut; held != nil {
		c.Layers = append(c.Layers, points(held, heldOutKey(), along.Input.Column, response.Column))
	}
	if p.Truth != nil {
		c.Layers = append(c.Layers, truthLine(p.Along, p.Truth))
	}
	if s.Pinned != nil {
		if pinned := pictureOf(s.Pinned.Snapshot); len(pinned.Extents) == 1 && pinned.Extents[0].Input.Column == along.Input.Column {
			c.Layers = append(c.Layers, figure.Line{Key: pinnedKey(), X: pinned.Along, Y: pinned.Mean})
		}
	}
	c.Layers = append(c.Layers, figure.Line{Key: key, X: p.Along, Y: p.Mean, Stroke: figure.Thick})
	if s.Viewport.Ahead {
		return withForecast(s, p, c)
	}
	return c
}

func truthLine(x, y []float64) figure.Line {
	return figure.Line{Key: figure.Key{Label: "truth", Role: figure.Truth}, X: x, Y: y, Behind: true}
}

func pinnedKey() figure.Key { return figure.Key{Label: "pinned", Role: figure.Pinned} }

// band is the 95% band for the mean, or for a new point.
func band(s State, along []float64, drawn fit.Values, noise []float64) figure.Band {
	b := figure.Band{Key: figure.Key{Label: "95% for a new point", Role: figure.Spread}, X: along}
	if s.Settings.Band != model.NewPointBand || s.Method.Classifies {
		b.Label, noise = "95% for the mean", nil
	}
	b.Low, b.High = s.Band(s.Data.Response, drawn, 1, noise)
	return b
}

// errorBars draws one deviation either side of each row, where weights were given and the rows are few enough to tell apart.
func errorBars(s State, across int) []figure.Layer {
	const mostBars = 400
	d := s.Data
	if d.Weights == nil || d.Noise != nil || d.Rows() > mostBars || s.Link != fit.Direct || d.Response.TwoValued || s.Scores.Pending {
		return nil
	}
	bars, unit := figure.Line{Key: figure.Key{Label: "±σ", Role: figure.Muted}}, cmp.Or(d.Bar, s.Scores.Open.NoiseSD)
	for i, x := range s.Data.Values(across) {
		y, half := d.Response.Values[i], unit/math.Sqrt(d.Weights[i])
		bars.X, bars.Y = append(bars.X, x, x, math.NaN()), append(bars.Y, y-half, y+half, math.NaN())
	}
	return []figure.Layer{bars}
}

// boundaries marks where a curve crosses from one class to the other.
func boundaries(p picture, level float64) []figure.Layer {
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

func points(d *data.Data, key figure.Key, across, up int) figure.Points {
	return figure.Points{Key: key, X: d.Values(across), Y: d.Values(up)}
}

// scatter draws the rows by two of their columns, each class in its own way.
func scatter(d *data.Data, across, up int) []figure.Layer {
	if !d.Response.TwoValued {
		return []figure.Layer{points(d, figure.Key{Label: "data", Role: figure.Data}, across, up)}
	}
	classes, keys := d.Classes(), classKeys(d.Response)
	return []figure.Layer{points(classes[0], keys[0], across, up), points(classes[1], keys[1], across, up)}
}

// surfaceChart draws the fit over two inputs.
func surfaceChart(s State, p picture) figure.Chart {
	across, up, response := p.Extents[0], p.Extents[1], s.Data.Response
	field := figure.Field{Columns: p.Columns, Values: p.Mean}
	heat := figure.Heat{Key: figure.Key{Label: label(response)}, Field: field, Low: response.Min, High: response.Max, Support: figure.Field{Columns: p.Columns, Values: s.Viewport.Support}}
	if response.TwoValued {
		heat.Label, heat.Ramp = "", figure.Classes
	}
	c := figure.Chart{Title: label(up.Input), X: inputAxis(across), Y: inputAxis(up), Layers: []figure.Layer{inUnits(heat, response)}}
	c.Layers = append(c.Layers, scatter(s.Data, across.Input.Column, up.Input.Column)...)
	if !response.TwoValued {
		return with(c, discounted(s, across.Input.Column, up.Input.Column)...)
	}
	if s.Pinned != nil {
		if pinned := pictureOf(s.Pinned.Snapshot); len(pinned.Extents) == 2 {
			c.Layers = append(c.Layers, figure.Contour{Key: pinnedKey(), Field: figure.Field{Columns: pinned.Columns, Values: pinned.Mean}, Level: response.Threshold()})
		}
	}
	c.Layers = append(c.Layers, figure.Contour{Key: figure.Key{Label: "boundary", Role: figure.Plain}, Field: field, Level: response.Threshold()})
	return c
}
