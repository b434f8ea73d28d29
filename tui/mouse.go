package tui

import (
	"image"
	"math"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/solver"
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
		x.drag = drag{}
		if !event.IsWheel() {
			x.history.begin("") // each click is a step of its own, with its drag
			x.history.begin("click")
		}
	}
	switch event.Button {
	case tea.MouseButtonWheelUp:
		x.roll(state, -1)
	case tea.MouseButtonWheelDown:
		x.roll(state, 1)
	case tea.MouseButtonLeft, tea.MouseButtonRight:
		x.click(state, event)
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

func (x *Explorer) click(s view.State, event tea.MouseEvent) {
	at := image.Pt(event.X, event.Y)
	for _, t := range x.painter.tabs {
		if at.In(t.area) && event.Action == tea.MouseActionPress {
			x.show(t.view)
			return
		}
	}
	hit, ok := x.painter.charts.Hit(at.X, at.Y)
	if !ok || x.drag.held && hit.Target != figure.Edit {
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
	case figure.Crosshair:
		x.placeCrosshair(s, across)
	case figure.Edit:
		x.edit(s, hit, event)
	case figure.Row:
		if i, found := nearestPoint(hit, firstScatter(hit.Chart)); found {
			hit.Pick = view.RowAt(s, i)
		}
		if hit.Pick > 0 {
			x.display(func(d *model.Display) { *d = inView(*d, model.ResidualsView); d.Cursor = hit.Pick })
		}
	case figure.TableColumn:
		x.display(func(d *model.Display) { d.Cursor = hit.Pick + 1 })
	case figure.Input:
		if s.Settings.View == model.EffectsView {
			x.selectInput(s, hit.Pick, false)
		} else if event.Action == tea.MouseActionPress {
			x.selectInput(s, hit.Pick, true)
		}
	case figure.Selector:
		held := x.held()
		held.Select = solver.Selector(hit.Pick)
		x.set(held.WithGamma(model.Dial{}))
	}
}

func firstScatter(c figure.Chart) figure.Points {
	for _, layer := range c.Layers {
		if points, ok := layer.(figure.Points); ok {
			return points
		}
	}
	return figure.Points{}
}

// nearestPoint returns the index of the point that is nearest to a hit, if any is in or beside its cell.
func nearestPoint(hit chart.Hit, points figure.Points) (index int, found bool) {
	nearest := 1.8 // columns; a line is about two of them
	for i := range points.X {
		p := hit.Locate(points.X[i], points.Y[i])
		if distance := math.Hypot((p.U-hit.At.U)/hit.Cell.U, 2*(p.V-hit.At.V)/hit.Cell.V); distance < nearest {
			nearest, index, found = distance, i, true
		}
	}
	return index, found
}
