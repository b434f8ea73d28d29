package model

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"
	"time"

	"regpath/datasets"
)

// An Exploration follows changing settings without ever blocking. After each
// change it works out which slow steps are missing and offers them as jobs;
// until they are done, the last picture stays.
//
// Its methods belong to one goroutine. Only [Job.Run] may be called from others.
type Exploration struct {
	world    World
	settings Settings
	// sound is the latest settings that gave a picture, to go back to after a failure.
	sound Settings
	// home is the table that the exploration opened on. A pipe cannot be read twice.
	home  *Source
	queue queue
	slots

	// scene is what is on show, and current whether it is the one that the settings ask for.
	scene   *scene
	current bool
	// result is made from them on demand.
	result *Result
}

// Explore starts an exploration of data, which [Load] returned for the same settings.
// Its jobs end when ctx does.
func Explore(ctx context.Context, w World, d *Data, s Settings) *Exploration {
	w.Stdin = nil // it has been read
	e := &Exploration{world: w, sound: s, home: d.Source, queue: queue{ctx: ctx}}
	e.data.answer = &answer[string, *Data]{s.dataIdentity(), d}
	e.details.delay = 120 * time.Millisecond
	e.Set(s)
	return e
}

// Settings returns what was last asked for.
func (e *Exploration) Settings() Settings { return e.settings }

// Files returns the files that the exploration may open, or nil if it may open none.
func (e *Exploration) Files() fs.FS { return e.world.Files }

// Tables returns the tables that the exploration was offered.
func (e *Exploration) Tables() []*Source { return slices.Clone(e.world.Tables) }

// Set asks for new settings. Work that they make needless is cancelled.
func (e *Exploration) Set(s Settings) {
	e.settings, e.result = s, nil
	e.queue.replan(e.plan)
}

// Jobs returns the jobs that have become due since the last call.
func (e *Exploration) Jobs() []*Job {
	fresh := e.queue.fresh
	e.queue.fresh = nil
	return fresh
}

// Finish takes in the result of a job that has run, unless it has been
// overtaken. If the job failed, Finish returns why, and the settings go back to
// the last that worked.
func (e *Exploration) Finish(job *Job) error {
	if !e.queue.remove(job) {
		return nil
	}
	err := job.deliver()
	if err != nil {
		e.settings = e.sound
	}
	e.Set(e.settings)
	return err
}

// Wait runs every job in turn, until the picture is finished.
func (e *Exploration) Wait(report Reporter) error {
	for len(e.queue.jobs) > 0 {
		job := e.queue.jobs[0]
		job.report = report
		job.work()
		if err := e.Finish(job); err != nil {
			return err
		}
		if err := e.queue.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Progress returns how far the work in hand is, and whether there is any that is worth naming.
func (e *Exploration) Progress() (Progress, bool) {
	for _, job := range e.queue.jobs {
		if p := job.progress.Load(); p != nil {
			return *p, true
		}
	}
	return Progress{}, false
}

// Searching reports whether the width on show is a first guess that a search is improving on.
func (e *Exploration) Searching() bool { return slices.Contains(e.queue.jobs, e.width.job) }

// Busy reports whether any job is unfinished.
func (e *Exploration) Busy() bool { return len(e.queue.jobs) > 0 }

// Held returns the settings with the width and the frame fixed where they now
// stand, so that no search moves them. It reports false if the data or the kernel on show is not the one asked for.
func (e *Exploration) Held() (Settings, bool) {
	s := e.settings
	if e.scene == nil || e.scene.data != e.data.last() || e.data.answer.key != s.dataIdentity() || e.scene.spec.kernel != s.Kernel {
		return s, false
	}
	if _, fixed := s.Width.Value(); !fixed && s.Kernel.HasWidth() {
		s.Width, s.Frame = Fixed(e.scene.Width), cmp.Or(s.Frame, e.scene.lens.frame)
	}
	return s, true
}

// StepWidth returns the settings with the width so many rungs up its ladder, or down.
func (e *Exploration) StepWidth(rungs int) Settings {
	s, ok := e.Held()
	if ok && s.Kernel.HasWidth() {
		s.Width = Fixed(e.scene.data.widthAfter(s.Width.value, rungs))
	}
	return s
}

// StepGamma returns the settings with γ at its next stop up or down, or a decade away.
// It costs no decomposition, and nothing in the number of rows.
func (e *Exploration) StepGamma(up, decade bool) Settings {
	s, ok := e.Held()
	if !ok {
		return s
	}
	gamma, grid, stops := e.gammaDial(s)
	if decade {
		return s.WithGamma(Fixed(decadeAfter(grid, gamma, up)))
	}
	return s.WithGamma(Fixed(stopAfter(stops, gamma, up)))
}

// gammaDial returns where γ stands, the values that it is aimed at, and those that the keys stop at.
func (e *Exploration) gammaDial(s Settings) (gamma float64, grid, stops []float64) {
	if t := e.trainerFor(s); t != nil {
		return e.trainedGamma(t, s), t.Gammas, t.Gammas
	}
	return e.scene.gamma(s), e.scene.grid, e.scene.stops
}

// Aim returns the settings with γ at the grid's value nearest to gamma, and,
// unless width is 0, the width at the rung nearest to that.
func (e *Exploration) Aim(width, gamma float64) Settings {
	s, ok := e.Held()
	if !ok {
		return s
	}
	if width > 0 {
		s.Width = Fixed(nearestRung(width).width())
	}
	_, grid, _ := e.gammaDial(s)
	return s.WithGamma(Fixed(nearestGamma(grid, max(gamma, grid[0]))))
}

// Saver returns a function that writes the model file of the fit on show, and may be run
// on any goroutine. It reports false while the picture is not the one that the settings ask for.
func (e *Exploration) Saver() (save func(io.Writer) ([]datasets.Note, error), ok bool) {
	s, ok := e.Held()
	if !ok || !e.current || e.scene.preview {
		return nil, false
	}
	ctx, w, d := e.queue.ctx, e.world, e.scene.data
	return func(out io.Writer) ([]datasets.Note, error) {
		f, err := Fit(ctx, w, d, s, nil)
		if err != nil {
			return nil, err
		}
		return f.Save(ctx, out)
	}, true
}
