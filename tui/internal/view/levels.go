package view

import (
	"regpath/model"
	"regpath/tui/internal/figure"
)

// levelLook returns the colour and the stroke of one level of a text input. No two of the first twelve share both.
// The first three have marks of their own as well, unless held-out rows need the third.
func levelLook(s State, level int) (figure.Role, figure.Stroke) {
	roles := [...]figure.Role{figure.FirstClass, figure.SecondClass, figure.HeldOut, figure.Truth, figure.Pinned, figure.Plain}
	if s.Data.HeldOut != nil {
		roles[2], roles[3] = figure.Truth, figure.Warning
	}
	strokes := [...]figure.Stroke{figure.Thick, figure.Thin, figure.Dashed, figure.Dotted}
	return roles[level%len(roles)], strokes[level/3%len(strokes)]
}

// levelChart draws the rows and the fit along one input, each level of the text input in its own way.
func levelChart(s State, p picture) figure.Chart {
	along, response, d := p.Extents[0], s.Data.Response, s.Data
	by := d.Inputs[d.By()]
	c := figure.Chart{Title: label(response), X: inputAxis(along), Y: responseAxis(response, p.Response)}
	if len(d.Inputs) > 2 {
		c.Remarks = []figure.Cell{{Text: "others fixed", Role: figure.Warning}}
	}
	curves := s.Levels()
	for _, curve := range curves {
		if s.Settings.Band != model.NoBand && s.Gamma > 0 && curve.SD != nil {
			b := band(s, curve.Along, curve.Values, curve.Noise)
			b.Label = "" // the levels need the room
			c.Layers = append(c.Layers, b)
		}
	}
	c = with(c, errorBars(s, along.Input.Column)...)
	if held := s.Data.HeldOut; held != nil {
		c.Layers = append(c.Layers, points(held, heldOutKey(), along.Input.Column, response.Column))
	}
	for i, level := range d.Levels() {
		role, _ := levelLook(s, i)
		key := figure.Key{Label: by.Levels[i], Role: role}
		c.Layers = append(c.Layers, figure.Points{Key: key, X: level.Values(along.Input.Column), Y: level.Response.Values, Behind: true})
	}
	c = with(c, discounted(s, along.Input.Column, response.Column)...)
	if s.Pinned != nil && s.Pinned.Viewport.HasLevels() {
		key := pinnedKey()
		key.Role = figure.Baseline // its own colour is a level's
		for _, curve := range s.Pinned.Levels() {
			c.Layers, key.Label = append(c.Layers, figure.Line{Key: key, X: curve.Along, Y: curve.Mean, Stroke: figure.Dotted}), ""
		}
	}
	for i, curve := range curves {
		role, stroke := levelLook(s, i)
		c.Layers = append(c.Layers, figure.Line{Key: figure.Key{Role: role}, X: curve.Along, Y: curve.Mean, Stroke: stroke})
	}
	return c
}
