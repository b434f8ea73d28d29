package model

import (
	"io/fs"

	"regpath/model/data"
	"regpath/model/internal/jobs"
)

// A reload is a file being read again. It lasts until the new rows are on show.
type reload struct {
	origin
	// data is the slot as it was before, to go back to if the new rows cannot be read or fitted.
	data jobs.Slot[selecting, *data.Data]
}

// Reload reads the settings' data again, and reports whether that is a file, as it must be.
// The old rows stay on show meanwhile, and for good if the new ones fail.
func (e *Exploration) Reload() bool {
	if !e.world.isFile(e.settings.Data) {
		return false
	}
	e.abandonReload()
	e.source, e.reload = jobs.Slot[opening, *data.Source]{}, &reload{origin: e.settings.origin()}
	if d, task := e.data.Last(); d != nil {
		e.reload.data.Put(task, d)
	}
	e.Set(e.settings)
	return true
}

// isFile reports whether a name leads to a file that can be read twice.
func (w World) isFile(name string) bool {
	if w.Files == nil || name == "-" {
		return false
	}
	info, err := fs.Stat(w.Files, name)
	return err == nil && info.Mode().IsRegular()
}

// reloading reports whether the tables at hand are too old for an origin. It ends a reload that is done or overtaken.
func (e *Exploration) reloading(from origin) bool {
	if e.reload == nil {
		return false
	}
	if fresh, _ := e.source.Find(opening{&e.world, e.reload.origin}); fresh != nil && e.shown != nil && e.shown.Source == fresh {
		if e.home.name == e.reload.name { // so that going back to it does not bring the old rows back
			e.home.origin, e.home.source = e.reload.origin, fresh
		}
		e.reload = nil
	} else if !jobs.Same(from, e.reload.origin) {
		e.abandonReload()
	}
	return e.reload != nil
}

// abandonReload goes back to the old rows, if new ones are on their way.
func (e *Exploration) abandonReload() {
	if e.reload != nil {
		e.data, e.reload = e.reload.data, nil
	}
}
