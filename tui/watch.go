package tui

import (
	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/view"
)

// A watcher makes the page of each new state. That is how a view asks for the analyses that it draws.
type watcher struct {
	state *model.State
	page  figure.Page
}

func (w *watcher) look(s *model.State) {
	w.state, w.page = s, view.PageOf(view.Of(s))
}

// pageOf returns the page of a state, which it has usually made already.
func (w *watcher) pageOf(s view.State) figure.Page {
	if w.state != s.State {
		w.look(s.State)
	}
	return w.page
}

// Finish runs an exploration's jobs until the view that its settings name is complete.
func Finish(e *model.Exploration, report model.Reporter) error {
	e.Watch(new(watcher).look)
	return e.Wait(report)
}
