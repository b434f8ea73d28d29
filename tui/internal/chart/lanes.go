package chart

import (
	"slices"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// lanes draws each lane on whole lines of its own, so that no cell belongs to two, and stripes every other one.
// The names go on margin.
func (r *Renderer) lanes(p plot, margin screen.Canvas) {
	n := len(p.Y.Names)
	for i := range n {
		top, bottom, value := (i*p.H+n-1)/n, ((i+1)*p.H+n-1)/n, float64(n-1-i)
		lane := plot{Canvas: p.Part(0, top, p.W, bottom-top), Chart: p.Chart}
		lane.Y = figure.Axis{Min: value - 0.5, Max: value + 0.5}
		lane.Layers = slices.DeleteFunc(slices.Clone(p.Layers), func(layer figure.Layer) bool {
			line, ok := layer.(figure.Line)
			return ok && !slices.ContainsFunc(line.Y, func(y float64) bool { return lane.Y.Min <= y && y <= lane.Y.Max })
		})
		if i%2 == 0 && p.Tints() {
			lane.Fill(' ', screen.Style{Back: screen.Stripe})
		}
		lane.verticalAxis(margin.Part(0, top, margin.W, lane.H), []figure.Tick{{Value: value, Label: p.Y.Names[n-1-i]}})
		r.layers(lane)
	}
}
