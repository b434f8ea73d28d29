package view

import (
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// This file draws a response of three or more classes.

func classesPage(s State) figure.Page {
	page := figure.Page{Strip: []figure.Panel{confusionTable(s), errorChart(s)}, Readout: readout(s)}
	page.Hint = "Each class has its own fit, and the largest one gives the prediction."
	p := pictureOf(s.Snapshot)
	switch {
	case len(p.Extents) == 2:
		page.Main = []figure.Panel{regionsChart(s, p)}
	case len(s.Data.Inputs) == 1 || s.Settings.Along != "":
		page.Main = []figure.Panel{lanesChart(s, p)}
	default:
		if plane, ok := leftOutPlane(s); ok {
			page.Main, page.Hint = []figure.Panel{plane}, "Each row is placed by a fit that left it out. [ ] plots along one input."
		} else {
			page.Main = []figure.Panel{lanesChart(s, p)}
		}
	}
	return page
}

// leftOutPlane draws the rows in the plane that best parts the classes. It reports false until that is known, and if there is none.
func leftOutPlane(s State) (figure.Chart, bool) {
	c, ok := discriminantChart(s, 0)
	plane, _ := s.Discriminants()
	if !ok || len(plane.Scores) < 2 || len(plane.Names) != len(s.Data.Response.Levels) {
		return c, ok
	}
	across, up, groups := s.LeftOut(plane.Scores[0]), s.LeftOut(plane.Scores[1]), make([]curve, len(plane.Names))
	for class := range groups {
		groups[class] = curve{X: across[class], Y: up[class]}
	}
	c.Title, c.X.Label, c.Y.Label = "discriminant 2", "discriminant 1", ""
	c.Layers = scatters(keysOfClasses(plane.Names), groups)
	return c, true
}

// regions tints each class's share of a grid, on which the classes have these fits.
func regions(columns int, fits [][]float64) figure.Heat {
	heat := figure.Heat{Field: figure.Field{Columns: columns, Values: fits[0]}, Ramp: figure.Regions}
	for _, fit := range fits[1:] {
		heat.Rivals = append(heat.Rivals, figure.Field{Columns: columns, Values: fit})
	}
	return heat
}

// borders outlines the regions. Each class's lead over the best of the others is 0 there.
func borders(key figure.Key, columns int, fits [][]float64) (layers []figure.Layer) {
	const mostOutlined = 12
	for class, fit := range fits[:min(len(fits)-1, mostOutlined)] {
		lead := slices.Repeat([]float64{math.Inf(1)}, len(fit))
		for other, rival := range fits {
			for i := 0; i < len(lead) && other != class; i++ {
				lead[i] = min(lead[i], fit[i]-rival[i])
			}
		}
		layers, key.Label = append(layers, figure.Contour{Key: key, Field: figure.Field{Columns: columns, Values: lead}}), ""
	}
	return layers
}

// classPoints draws each class's rows along one column, at the heights that up gives them.
func classPoints(s State, across int, up func(class int, rows *data.Data) []float64) (layers []figure.Layer) {
	keys := keysOfClasses(s.Data.Response.Levels)
	for class, rows := range s.Data.Classes() {
		if rows != nil {
			layers = append(layers, figure.Points{Key: keys[class], X: rows.Values(across), Y: up(class, rows)})
		}
	}
	return layers
}

func regionsChart(s State, p picture) figure.Chart {
	across, up := p.Extents[0], p.Extents[1]
	c := figure.Chart{Title: label(up.Input), X: inputAxis(across), Y: inputAxis(up), Layers: []figure.Layer{regions(p.Columns, s.Drawn.Classes)}}
	if pin := s.Pinned; pin != nil && len(pin.Viewport.Extents) == 2 {
		c = with(c, borders(pinnedKey(), pin.Viewport.Columns, pin.Drawn.Classes)...)
	}
	c = with(c, borders(figure.Key{Role: figure.Muted}, p.Columns, s.Drawn.Classes)...)
	return with(c, classPoints(s, across.Input.Column, func(_ int, rows *data.Data) []float64 { return rows.Values(up.Input.Column) })...)
}

// lanesChart gives each class a lane for its rows, and draws the winner along one input from lane to lane.
func lanesChart(s State, p picture) figure.Chart {
	along, y := p.Extents[0], s.Data.Response
	c := figure.Chart{Title: label(y), X: inputAxis(along), Y: wholeAxis(y)}
	if len(s.Data.Inputs) > 1 {
		c.Remarks = []figure.Cell{{Text: "others at their medians", Role: figure.Warning}}
	}
	if along.Input.Kind != datasets.Text { // the tints need an even grid over the whole axis
		const columns = 200
		fits := make([][]float64, len(y.Levels))
		for class, fit := range s.Drawn.Classes {
			row := mapped(counting(columns), func(i float64) float64 { return readOff(p.Along, fit, c.X.Value((i-1)/(columns-1))) })
			fits[class] = slices.Concat(row, row)
		}
		c = with(c, regions(columns, fits))
	}
	rows := classPoints(s, along.Input.Column, func(class int, rows *data.Data) []float64 { return lane(class, rows.Rows()) })
	for _, layer := range rows {
		points := layer.(figure.Points)
		points.Label, points.Behind = "", true // the axis names them
		c = with(c, points)
	}
	if pin := s.Pinned; pin != nil && len(pin.Viewport.Extents) == 1 {
		c = with(c, figure.Line{Key: pinnedKey(), X: pin.Viewport.Along, Y: pin.Drawn.Mean})
	}
	return with(c, figure.Line{Key: figure.Key{Label: "predicted", Role: figure.Plain}, X: p.Along, Y: p.Mean})
}

// confusionTable counts the rows of each class by the class that they are given when they are left out.
func confusionTable(s State) figure.Table {
	d, names := s.Details(), s.Data.Response.Levels
	t := figure.Table{Title: s.Traits.LeftOut() + ": true class → predicted", Columns: []figure.Column{{Widest: 10}}, Elastic: len(names) > 12}
	if !d.Whole {
		t.Title = s.Traits.LeftOut() + ", a sample: class → predicted"
	}
	counts := make([]int, len(names)*len(names))
	for i, class := range d.Data.Response.Values {
		if !math.IsNaN(d.Predicted[i]) {
			counts[int(class)*len(names)+int(d.Predicted[i])]++
		}
	}
	keys, widest := keysOfClasses(names), max(27/len(names), 3, len(text.Count(slices.Max(counts))))
	for class, name := range names {
		t.Columns = append(t.Columns, figure.Column{Name: name, Numeric: true, Widest: widest})
		row := []figure.Cell{{Text: name, Role: keys[class].Role}}
		for given, count := range counts[class*len(names):][:len(names)] {
			cell := figure.Cell{Text: text.Count(count), Role: figure.Warning}
			switch {
			case given == class:
				cell.Role = figure.Plain
			case count == 0:
				cell = figure.Cell{Text: "·", Role: figure.Faint}
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
