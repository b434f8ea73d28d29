package tui

import (
	"math"
	"slices"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/tui/internal/view"
)

// This file holds the actions that change only the picture.

// display changes the display settings.
func (x *Explorer) display(change func(*model.Display)) {
	s := x.exploration.Settings()
	change(&s.Display)
	x.set(s)
}

func (x *Explorer) quit(view.State) { x.leave(false) }

func (x *Explorer) goToView(_ view.State, index int) { x.show(view.All()[index].ID) }

func (x *Explorer) show(id model.View) {
	x.display(func(d *model.Display) { *d = inView(*d, id) })
}

// inView returns the settings for a view, without what was singled out in another.
func inView(d model.Display, id model.View) model.Display {
	if id != d.View {
		d.View, d.Cursor, d.Panel, d.Highlight = id, 0, 0, 0
	}
	return d
}

func (x *Explorer) stepView(s view.State, step int) {
	views := view.All()
	at := slices.IndexFunc(views, func(v view.View) bool { return v.ID == s.Settings.View })
	x.goToView(s, wrap(at+step, len(views)))
}

// wrap brings i into the range from 0 to n, going round.
func wrap(i, n int) int { return (i%n + n) % n }

func (x *Explorer) toggleTheme(view.State) {
	x.display(func(d *model.Display) {
		d.Theme = model.Dark
		if x.painter.dark(x.exploration.Settings()) {
			d.Theme = model.Light
		}
	})
}

func (x *Explorer) toggleCharset(view.State) {
	x.display(func(d *model.Display) {
		d.Charset = model.ASCII
		if x.painter.ascii(x.exploration.Settings()) {
			d.Charset = model.Braille
		}
	})
}

func (x *Explorer) cycleBand(view.State) {
	x.display(func(d *model.Display) { d.Band = (d.Band + 1) % (model.NoBand + 1) })
}

// reframe moves the frame from where it stands.
func (x *Explorer) reframe(change func(*analysis.Frame)) {
	s := x.held()
	change(&s.Frame)
	x.set(s)
}

func (x *Explorer) zoom(_ view.State, step int) {
	x.reframe(func(f *analysis.Frame) { f.Zoom = min(max(f.Zoom+step, model.MinZoom), analysis.MaxZoom) })
}

func (x *Explorer) panAcross(_ view.State, step int) {
	x.reframe(func(f *analysis.Frame) { f.PanX = panned(f.PanX, f.Zoom, step) })
}

func (x *Explorer) panUp(s view.State, step int) {
	if len(s.Viewport.Extents) == 2 {
		x.reframe(func(f *analysis.Frame) { f.PanY = panned(f.PanY, f.Zoom, step) })
	}
}

// panned moves a frame by an eighth of its size, but keeps its centre within the data.
func panned(pan float64, zoom, step int) float64 {
	return min(max(pan+math.Ldexp(float64(step)/8, -zoom), -0.5), 0.5)
}

func (x *Explorer) resetFrame(view.State) {
	x.reframe(func(f *analysis.Frame) { *f = analysis.Frame{} })
}

// stepAlong draws the fit along the next input. The picture of all of them is one of the stops.
func (x *Explorer) stepAlong(s view.State, step int) {
	if s.Data.Stack.Names != nil {
		x.stepSeries(s, step)
		return
	}
	if len(s.Data.Inputs) == 1 || s.Data.Spec.Matrix {
		x.say("there is no other input to draw along")
		return
	}
	stops := append(inputNames(s.Data), "")
	at := slices.Index(stops, s.Settings.Along)
	if at < 0 {
		at = slices.Index(stops, columnName(s.Data, s.Viewport.Extents[0].Input.Column))
	}
	x.display(func(d *model.Display) { d.Along, d.Frame = stops[wrap(at+step, len(stops))], analysis.Frame{} })
}

func (x *Explorer) moveCursor(s view.State, step int) {
	x.display(func(d *model.Display) { d.Cursor = 1 + wrap(view.SelectedColumn(s)+step, len(s.Data.Source.Columns)) })
}

func (x *Explorer) scrollRows(s view.State, step int) {
	const page = 10
	x.display(func(d *model.Display) { d.Scroll = max(min(d.Scroll+step*page, s.Data.Table.KeptRows()-page), 0) })
}

func (x *Explorer) stepMode(s view.State, step int) {
	x.display(func(d *model.Display) {
		d.Cursor = 1 + wrap(view.SelectedMode(s)+step, max(s.Traits.Rank, 1))
	})
}

func (x *Explorer) stepRow(s view.State, step int) {
	if rows := view.ListedRows(s); len(rows) > 0 {
		x.display(func(d *model.Display) { d.Cursor = rows[wrap(slices.Index(rows, view.SelectedRow(s))+step, len(rows))] })
	}
}

func (x *Explorer) stepClass(s view.State, step int) {
	names := s.Data.Response.Levels
	if !s.Data.Response.ManyClasses() {
		x.say("that needs a response of three or more classes")
		return
	}
	class := names[wrap(s.Class()+step, len(names))]
	x.display(func(d *model.Display) { d.Class = class })
	if slices.Contains([]model.View{model.FitView, model.PathView, model.MapView, model.DataView}, s.Settings.View) {
		x.say("the views of a single class (2, 5, 6, 7 and 9) now show " + class)
	}
}
