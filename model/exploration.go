package model

import (
	"context"
	"io/fs"
	"slices"

	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/internal/jobs"
)

// An Exploration follows changing settings without ever blocking. After each
// change it works out which slow steps are missing and offers them as jobs;
// until they are done, the last picture stays.
//
// Its methods belong to one goroutine. Only [Job.Run] may be called from others.
type Exploration struct {
	world    World
	settings Settings
	// working is the latest settings that gave a picture, to go back to after a failure.
	working Settings
	queue   *jobs.Queue
	cache   analysis.Cache
	// plan asks for all that the settings call for.
	plan func()
	// look is given each new state.
	look func(*State)

	steps
	screen
}

// Explore starts an exploration of data, which [Load] returned for the same settings.
// Its jobs end when ctx does.
func Explore(ctx context.Context, w World, d *data.Data, s Settings) *Exploration {
	if w.Cache == nil {
		w.Cache = NewCache(0) // which still finds what is in use
	}
	if s.Unlabelled() && s.Auto == AutoIfOpen { // a search would go by the response
		s = s.withSuitedDials(d)
	}
	e := newExploration(ctx, w, d, s)
	e.plan = e.planScreen
	e.Watch(func(*State) {})
	return e
}

func newExploration(ctx context.Context, w World, d *data.Data, s Settings) *Exploration {
	w.Stdin, w.given = nil, s.Memory // the first has been read
	e := &Exploration{world: w, settings: s, working: s, queue: jobs.NewQueue(ctx)}
	e.cache.Queue, e.home = e.queue, s.selecting(d.Source)
	e.data.Put(e.home, d)
	return e
}

// Watch has each new state given to look, in place of any other. The analyses that it reads meanwhile are worked out, and no others.
func (e *Exploration) Watch(look func(*State)) {
	e.look = look
	e.Set(e.settings)
}

// Settings returns what was last asked for, and what has been learned to complete it.
func (e *Exploration) Settings() Settings { return e.settings }

// State returns the latest picture, or nil if there is none yet.
func (e *Exploration) State() *State { return e.state }

// Files returns the files that the exploration may open, or nil if it may open none.
func (e *Exploration) Files() fs.FS { return e.world.Files }

// Tables returns the tables that the exploration was offered.
func (e *Exploration) Tables() []*data.Source { return slices.Clone(e.world.Tables) }

// Set asks for new settings. Work that they make needless is cancelled.
func (e *Exploration) Set(s Settings) {
	e.settings, e.cache.Planning = s, true
	e.queue.Replan(e.plan)
	e.cache.Planning = false
}

// Jobs returns the jobs that have become due since the last call.
func (e *Exploration) Jobs() []*Job { return e.queue.Fresh() }

// Finish takes in the result of a job that has run, unless it has been
// overtaken. If the job failed, Finish returns why, and the settings go back to
// the last that worked.
func (e *Exploration) Finish(job *Job) error {
	delivered, err := e.queue.Finish(job)
	if err != nil {
		e.settings = e.working
		e.abandonReload()
		e.dropFailedPin()
	}
	if delivered {
		e.Set(e.settings)
	}
	return err
}

// Wait runs every job in turn, until the picture is finished.
func (e *Exploration) Wait(report Reporter) error {
	for e.Busy() {
		job := e.queue.Oldest()
		job.RunNow(report)
		if err := e.Finish(job); err != nil {
			return err
		}
		if err := e.queue.Context().Err(); err != nil {
			return err
		}
	}
	return nil
}

// Progress returns how far the work in hand is, and whether there is any that is worth naming.
func (e *Exploration) Progress() (Progress, bool) { return e.queue.Progress() }

// Searching reports whether the kernel or the width on show is a first guess that is being improved on.
func (e *Exploration) Searching() bool {
	return e.width.Working() || e.learned.Working() || e.noise.Working()
}

// Busy reports whether any job is unfinished.
func (e *Exploration) Busy() bool { return e.queue.Oldest() != nil }

// Fitter returns a function that gives the fit on show in full, and may be run on any goroutine.
// It reports false while the picture is not the one that the settings ask for.
func (e *Exploration) Fitter() (fitted func() (*Fitted, error), ok bool) {
	s, ok := e.Held()
	if !ok || !e.cache.Current || e.state.Traits.Preview {
		return nil, false
	}
	ctx, w, d := e.queue.Context(), e.world, e.shown
	return func() (*Fitted, error) { return Fit(ctx, w, d, s, nil) }, true
}

// Context returns the one that the exploration's work ends with.
func (e *Exploration) Context() context.Context { return e.queue.Context() }

// Args returns the arguments that lead back to what is on show. What a learning would find again is not spelled out.
func (e *Exploration) Args() []string {
	if typed, ok := e.settings.untouched(); ok {
		return typed.Args()
	}
	if e.asked != nil && e.settings.learns(e.asked) {
		return e.settings.Args()
	}
	held, _ := e.Held()
	return held.Args()
}
