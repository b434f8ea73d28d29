package tui

import (
	"image"
	"math"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/tui/internal/chart"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/view"
)

// point acts on the mouse: the wheel steps γ or a table's cursor, and the left
// button picks a tab or a place on a chart, and can be dragged.
func (x *Explorer) point(event tea.MouseEvent) {
	state, ready := view.StateOf(x.exploration)
	if !ready || x.overlay != nil || event.Action == tea.MouseActionRelease {
		return
	}
	if event.Action == tea.MouseActionPress {
		x.say("")
		x.player.stop()
	}
	switch event.Button {
	case tea.MouseButtonWheelUp:
		x.roll(state, -1)
	case tea.MouseButtonWheelDown:
		x.roll(state, 1)
	case tea.MouseButtonLeft:
		if event.Action == tea.MouseActionPress {
			x.history.begin("") // each click is a step of its own, with its drag
			x.history.begin("click")
		}
		x.click(state, image.Pt(event.X, event.Y))
	default:
	}
}

func (x *Explorer) roll(s view.State, step int) {
	x.history.begin("wheel")
	if s.Settings.View == model.DataView {
		x.moveCursor(s, step)
	} else {
		x.stepGamma(s, step)
	}
}

func (x *Explorer) click(s view.State, at image.Point) {
	for _, t := range x.painter.tabs {
		if at.In(t.area) {
			x.show(t.view)
			return
		}
	}
	hit, ok := x.painter.charts.Hit(at.X, at.Y)
	if !ok {
		return
	}
	across, up := hit.X.Value(hit.At.U), hit.Y.Value(hit.At.V)
	switch hit.Target {
	case figure.NoTarget:
	case figure.Gamma:
		x.set(x.exploration.Aim(0, across))
	case figure.GammaAndWidth:
		x.set(x.exploration.Aim(up, across))
	case figure.Mode:
		x.display(func(d *model.Display) { d.Cursor = max(int(math.Round(across)), 1) })
	case figure.Row:
		if i, found := nearestPoint(hit); found && i < s.Details().Data.Rows() {
			x.display(func(d *model.Display) { d.View, d.Cursor = model.ResidualsView, s.Details().Data.RowNumber(i) })
		}
	}
}

// nearestPoint returns the index of the point, in a chart's first scatter, that is nearest to a hit and within a few cells of it.
func nearestPoint(hit chart.Hit) (index int, found bool) {
	for _, layer := range hit.Layers {
		points, ok := layer.(figure.Points)
		if !ok {
			continue
		}
		nearest := 2.5 // columns; a line is about two of them
		for i := range points.X {
			p := hit.Locate(points.X[i], points.Y[i])
			if distance := math.Hypot((p.U-hit.At.U)/hit.Cell.U, 2*(p.V-hit.At.V)/hit.Cell.V); distance < nearest {
				nearest, index, found = distance, i, true
			}
		}
		break
	}
	return index, found
}
