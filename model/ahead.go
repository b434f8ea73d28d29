package model

import (
	"context"
	"time"

	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/model/internal/tune"
)

// This file holds the work that is done while the keys rest: the two neighbouring widths are put in the cache.

// ahead holds a slot for each of them, the wider first.
type ahead struct {
	wanted bool
	// draftRows is the least rows for which a draft is worth the little that it delays the finished picture.
	draftRows int
	slots     [2]jobs.Slot[warming, struct{}]
	// latest is the task that each was last asked for.
	latest [2]warming
}

// LookAhead has the neighbouring widths prepared whenever nothing else is wanted, so that the next step to one takes no
// decomposition. Those jobs come from [Exploration.Jobs], but leave it not busy, and any request for other work cancels them.
// It also has a long decomposition give a better preview halfway, for which the jobs must run side by side.
func (e *Exploration) LookAhead() {
	const rest = 400 * time.Millisecond
	e.ahead.wanted, e.ahead.draftRows = true, 3000
	for i := range e.ahead.slots {
		e.ahead.slots[i].Idle, e.ahead.slots[i].Delay = true, rest
	}
	e.Set(e.settings)
}

// planAhead comes last in a plan.
func (e *Exploration) planAhead() {
	if !e.ahead.wanted || e.picture.Path == nil || e.asked != e.shown {
		return
	}
	if e.queue.Asking() { // work that is under way goes on if it has become what is asked for
		for i, task := range e.ahead.latest {
			if width, _ := e.settings.width(e.asked); e.ahead.slots[i].Working() && task.Problem == e.settings.problem(e.asked).At(width) {
				e.ahead.slots[i].Need(e.queue, task)
			}
		}
		return
	}
	p, spectrum := e.picture.Path.Request(), fit.SpectrumOf(e.picture.Path)
	if spectrum == nil || e.picture.Path.Traits().Preview || !p.Kernel.HasWidth() || p.Data.Rows() <= quickRows || 4*spectrum.Bytes() > p.Machine.Cache.Limit() {
		return
	}
	for i, rungs := range [...]int{1, -1} {
		task := warming{fit.Request{Machine: p.Machine, Problem: p.At(tune.WidthAfter(p.Data, p.Width, rungs)), Method: p.Method}, e.settings.rule(), e.settings.framing(e.picture.Viewport.Frame)}
		e.ahead.latest[i] = task
		if _, done := e.ahead.slots[i].Need(e.queue, task); !done {
			return
		}
	}
}

// A warming takes the steps to a picture, for the sake of what they leave in the cache.
type warming struct {
	fit.Request
	rule    fit.Rule
	framing analysis.Framing
}

// Run never fails: whatever is amiss will be said if the width is asked for.
func (t warming) Run(ctx context.Context, report jobs.Reporter) (struct{}, error) {
	ctx, done := t.Machine.Budget.Idle(ctx)
	defer done()
	err := ctx.Err()
	if err == nil {
		t.framing.Path, err = t.Request.Run(ctx, report)
	}
	if err == nil {
		t.framing.Scores, err = fit.Scoring{Path: t.framing.Path, Rule: t.rule}.Run(ctx, report)
	}
	if err == nil {
		_, _ = t.framing.Run(ctx, nil)
	}
	return struct{}{}, nil
}
