package chart

import (
	"slices"

	"regpath/tui/internal/figure"
)

// strokesApart returns the layers with a stroke for each colour of line, as far as the strokes go. Those on top keep theirs.
func strokesApart(layers []figure.Layer) []figure.Layer {
	type look struct {
		role   figure.Role
		stroke figure.Stroke
	}
	var looks []look
	restroke := func(change func(look) figure.Stroke) {
		for i, layer := range slices.Backward(layers) {
			switch l := layer.(type) {
			case figure.Line:
				l.Stroke = change(look{l.Role, l.Stroke})
				layers[i] = l
			case figure.Contour:
				l.Stroke = change(look{l.Role, l.Stroke})
				layers[i] = l
			}
		}
	}
	layers = slices.Clone(layers)
	wanted := map[figure.Stroke]bool{}
	restroke(func(l look) figure.Stroke {
		if l.role != figure.Faint && !slices.Contains(looks, l) {
			looks, wanted[l.stroke] = append(looks, l), true
		}
		return l.stroke
	})
	free := slices.DeleteFunc([]figure.Stroke{figure.Thin, figure.Dashed, figure.Dotted, figure.Thick}, func(s figure.Stroke) bool { return wanted[s] })
	moved := map[look]figure.Stroke{}
	for i, l := range looks {
		if len(free) > 0 && slices.ContainsFunc(looks[:i], func(above look) bool { return above.stroke == l.stroke }) {
			moved[l], free = free[0], free[1:]
		}
	}
	restroke(func(l look) figure.Stroke {
		if stroke, ok := moved[l]; ok {
			return stroke
		}
		return l.stroke
	})
	return layers
}
