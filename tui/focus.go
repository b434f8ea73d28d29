package tui

import (
	"fmt"

	"regpath/model"
	"regpath/tui/internal/view"
)

// This file holds the actions that single out a panel or a series.

func (x *Explorer) stepPanel(s view.State) { x.turnPanel(s, 1) }

// turnPanel treats the whole view and each of its panels as pages.
func (x *Explorer) turnPanel(s view.State, step int) {
	panels, _ := view.Parts(s)
	x.display(func(d *model.Display) {
		if d.Panel = wrap(min(d.Panel, panels)+step, panels+1); d.Panel != 1 {
			d.Highlight = 0 // it counted another chart's series
		}
	})
}

func (x *Explorer) stepHighlight(s view.State) {
	_, series := view.Parts(s)
	if series == nil {
		x.say("no chart here has more than one series to highlight")
		return
	}
	next := (min(s.Settings.Highlight, len(series)) + 1) % (len(series) + 1)
	if next > 0 {
		x.say(fmt.Sprintf("series %d of %d%s; ! shows the next, and esc all", next, len(series), labelled(series[next-1])))
	}
	x.display(func(d *model.Display) { d.Highlight = next })
}

func labelled(label string) string {
	if label == "" {
		return ""
	}
	return ": " + label
}

func (x *Explorer) showAll(view.State) {
	x.display(func(d *model.Display) { d.Panel, d.Highlight = 0, 0 })
}

// trimFocus brings the settings down to the panel and the series that are on show, once a page has turned out to
// have fewer. The quit line then names what was seen.
func (x *Explorer) trimFocus() {
	settings := x.exploration.Settings()
	if settings.Panel+settings.Highlight == 0 || x.exploration.Busy() {
		return
	}
	if s, ok := view.StateOf(x.exploration); ok {
		if panels, series := view.Parts(s); settings.Panel > panels || settings.Highlight > len(series) {
			settings.Panel, settings.Highlight = min(settings.Panel, panels), min(settings.Highlight, len(series))
			x.exploration.Set(settings)
		}
	}
}

// CheckFocus refuses settings that name a class, a panel or a series which the view of a finished exploration lacks.
// [Frame] and [Export] would draw the last in its place.
func CheckFocus(e *model.Exploration) error {
	s, ok := view.StateOf(e)
	if !ok {
		return nil
	}
	if _, err := s.Data.Response.ClassNamed(s.Settings.Class); err != nil || s.Settings.Panel+s.Settings.Highlight == 0 {
		return err
	}
	panels, series := view.Parts(s)
	switch {
	case s.Settings.Panel > panels:
		return fmt.Errorf("--panel cannot be %d: the last panel of this view is %d", s.Settings.Panel, panels)
	case s.Settings.Highlight > 0 && series == nil:
		return fmt.Errorf("--highlight cannot be %d: nothing here has several series", s.Settings.Highlight)
	case s.Settings.Highlight > len(series):
		return fmt.Errorf("--highlight cannot be %d: the chart has %d series", s.Settings.Highlight, len(series))
	}
	return nil
}
