package tui

import (
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/model/data"
	"regpath/tui/internal/chart"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/view"
)

// A drag is a row that the mouse holds. Moving it leaves it out and adds a point in its place.
type drag struct {
	held bool
	// without is the settings with the row taken away.
	without model.Settings
}

// edit adds a point where there is none, takes hold of one where there is, and removes it on a right click.
func (x *Explorer) edit(state view.State, hit chart.Hit, event tea.MouseEvent) {
	if event.Action == tea.MouseActionMotion {
		if x.drag.held {
			x.place(state, hit)
		}
		return
	}
	s, ok := x.exploration.Held()
	if !ok {
		return
	}
	if state.Data.HeldOut != nil {
		x.say("points cannot be edited while rows are held out; press O and type none")
		return
	}
	d := state.Data
	i, found := nearestPoint(hit, figure.Points{X: d.Inputs[0].Values, Y: d.Response.Values})
	if found {
		s = withoutRow(s, d, d.RowNumber(i))
	}
	switch {
	case event.Button == tea.MouseButtonRight && found:
		x.say("removed a point; u undoes")
		x.set(s)
	case event.Button == tea.MouseButtonRight:
	case found:
		x.say("drag to move this point, or right-click to remove it")
		x.drag = drag{true, s}
	default:
		x.say("added a point; drag to move it, right-click to remove it, u to undo")
		x.drag = drag{true, s}
		x.place(state, hit)
	}
}

func withoutRow(s model.Settings, d *data.Data, row int) model.Settings {
	added := row - d.Source.Rows() - 1
	if added < 0 || s.Omit.Beyond(d.Source.Rows()) { // the numbers of added rows must hold
		s.Omit = s.Omit.Toggle(row)
	} else if s.Add = slices.Delete(slices.Clone(s.Add), added, added+1); len(s.Add) == 0 {
		s.Add = nil
	}
	return s
}

// place puts the held point where the mouse is. It stays within the data's
// range, so that the axes do not move under the mouse, and a class stays a class.
func (x *Explorer) place(state view.State, hit chart.Hit) {
	within := func(v data.Variable, value float64) float64 {
		step := math.Pow(10, math.Floor(math.Log10(v.Max-v.Min))-3-math.Floor(float64(max(state.Viewport.Frame.Zoom, 0))/3))
		if step < 1 && step > 0 {
			value = math.Round(value/step) / math.Round(1/step)
		} else if step > 0 {
			value = math.Round(value/step) * step
		}
		if v.Min == v.Max {
			return value
		}
		return min(max(value, v.Min), v.Max)
	}
	response := state.Data.Response
	point := data.Point{X: within(state.Data.Inputs[0], hit.X.Value(hit.At.U)), Y: within(response, hit.Y.Value(hit.At.V))}
	if response.TwoValued {
		point.Y = response.Min + (response.Max-response.Min)*math.Round((point.Y-response.Min)/(response.Max-response.Min))
	}
	s := x.drag.without
	s.Add = append(slices.Clip(s.Add), point)
	x.set(s)
}
