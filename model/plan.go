package model

import (
	"context"
	"slices"
)

// quickRows is the most rows that need no preview.
const quickRows = 500

// slots holds every slow step between the settings and the picture.
type slots struct {
	data     slot[string, *Data]
	leads    slot[widthSearch, []rung]
	width    slot[widthSearch, float64]
	preview  slot[question, *scored]
	solution slot[question, *scored]
	lens     slot[lensKey, *lens]
	pin      slot[pinKey, *scene]
	details  slot[detailsKey, Details]
	linear   slot[*Data, float64]
	rules    slot[*scored, comparison]
	widthMap slot[mapKey, *WidthMap]
	studySlots
	trainingSlots
	profiles slot[*Source, []Profile]
	ranking  slot[string, Ranking]
}

type problem struct {
	data *Data
	spec spec
}

// A question is a problem and a way to read its solution.
type question struct {
	problem
	tuning tuning
}

type lensKey struct {
	solution *scored
	outlook  outlook
}

type pinKey struct {
	question
	outlook outlook
}

// plan asks for each thing that the settings call for, in order. What is at
// hand is used, and what is not becomes a job.
func (e *Exploration) plan() {
	s := e.settings
	e.current = false
	d, ok := e.needData(s)
	if !ok {
		return
	}
	if s.View == DataView {
		e.needSurvey(d, s)
	}
	solution, ok := e.needSolution(d, s)
	if !ok {
		return
	}
	o := s.outlook(solution)
	l, ok := e.lens.need(&e.queue, lensKey{solution, o}, func(ctx context.Context, _ Reporter) (*lens, error) {
		l, err := solution.lens(ctx, d, o)
		if err == nil {
			solution.makeRoom(l)
		}
		return l, err
	})
	if !ok {
		return
	}
	if next := (scene{solution, l}); e.scene == nil || *e.scene != next {
		e.scene = &next
		e.plan() // for the work that waits for a picture
		return
	}
	if s.Trained() && s.View == FitView && !solution.preview && !e.needTraining(s) {
		return
	}
	e.current, e.sound = true, s
	e.needDetails(s)
	if !solution.preview {
		e.needExtras(solution, s)
	}
}

// needExtras asks for what is drawn beside the fit, and can wait for it.
func (e *Exploration) needExtras(shown *scored, s Settings) {
	w := e.world
	e.linear.need(&e.queue, shown.data, func(ctx context.Context, _ Reporter) (float64, error) {
		return linearR2(ctx, w, shown.data)
	})
	if s.Pin != (Pin{}) {
		e.needPin(shown, s)
	}
	switch s.View {
	case PathView:
		e.rules.need(&e.queue, shown, func(ctx context.Context, _ Reporter) (comparison, error) { return shown.compare(ctx) })
	case MapView:
		e.needMap(shown.data, s)
	case KernelView, TheoryView:
		e.needStudy(s)
	default:
	}
}

func (e *Exploration) needData(s Settings) (*Data, bool) {
	w, known := e.world, []*Source{e.data.last().Source, e.home}
	return e.data.need(&e.queue, s.dataIdentity(), func(ctx context.Context, report Reporter) (*Data, error) {
		report.on(reading)(0)
		identity := s.sourceIdentity()
		if i := slices.IndexFunc(known, func(source *Source) bool { return source.identity == identity }); i >= 0 {
			return known[i].Select(s)
		}
		return Load(ctx, w, s)
	})
}

// needWidth returns the best width known so far, and whether it is the final one.
func (e *Exploration) needWidth(d *Data, s Settings) (width float64, final, ok bool) {
	if width, known := s.widthFor(d); known {
		return width, true, true
	}
	w, search := e.world, s.widthSearch(d)
	leads, ok := e.leads.need(&e.queue, search, func(ctx context.Context, report Reporter) ([]rung, error) {
		report.on(searching)(0)
		return search.leads(ctx, w)
	})
	if !ok {
		return 0, false, false
	}
	// The search waits for a first picture, so that the two do not compete for cores.
	if e.scene == nil || e.scene.data != d || e.scene.spec.kernel != s.Kernel {
		return leads[0].width(), false, true
	}
	width, final = e.width.need(&e.queue, search, func(ctx context.Context, report Reporter) (float64, error) {
		return search.refine(ctx, w, slices.Clone(leads), report.on(searching))
	})
	if !final {
		width = leads[0].width()
	}
	return width, final, true
}

// needSolution returns the solution, or a preview while that is on its way.
// The solution waits until the preview is on show, so a held key starts nothing large.
func (e *Exploration) needSolution(d *Data, s Settings) (*scored, bool) {
	width, final, ok := e.needWidth(d, s)
	if !ok {
		return nil, false
	}
	w, q, last := e.world, question{problem{d, s.spec(width)}, s.tuning()}, e.solution.last()
	var preview *scored
	if !final || !last.solves(q.problem) && d.Rows() > quickRows && !d.matrix {
		preview, ok = e.preview.need(&e.queue, q, func(ctx context.Context, _ Reporter) (*scored, error) {
			return w.preview(ctx, q, !final)
		})
		switch {
		case !ok:
			return nil, false
		case final && preview.Data.Rows() == d.Rows() && preview.Spectrum.Exact():
			preview = nil // it missed nothing, so the solution is as quick, and is not worth a flicker
		case !final || e.scene == nil || e.scene.scored != preview:
			return preview, true
		}
	}
	solution, ok := e.solution.need(&e.queue, q, func(ctx context.Context, report Reporter) (*scored, error) {
		return w.answer(ctx, q, report, last)
	})
	if !ok {
		return preview, preview != nil
	}
	return solution, true
}

// needPin asks for the pinned fit. It holds on to its solution, which the cache may drop.
func (e *Exploration) needPin(shown *scored, s Settings) {
	w, known := e.world, []*scored{shown}
	key := pinKey{question{problem{shown.data, s.pinSpec()}, tuning{filter: s.PinFilter}}, e.scene.lens.outlook}
	if last := e.pin.last(); last != nil {
		known = append(known, last.scored)
	}
	e.pin.need(&e.queue, key, func(ctx context.Context, report Reporter) (*scene, error) {
		pinned, err := w.answer(ctx, key.question, report, known...)
		if err != nil {
			return nil, err
		}
		l, err := pinned.lens(ctx, key.data, key.outlook)
		return &scene{pinned, l}, err
	})
}
