package model

import (
	"context"
	"slices"

	"regpath/solver"
)

// A preview is a decomposition of so few rows, at so low a rank, that it comes at once.
const (
	previewRows = 4000
	previewRank = 120
	// quickRows is the most rows that need no preview.
	quickRows = 500
)

// slots holds every slow step between the settings and the picture.
type slots struct {
	data     slot[string, *Data]
	leads    slot[widthSearch, []rung]
	width    slot[widthSearch, float64]
	preview  slot[problem, *scored]
	solution slot[problem, *scored]
	lens     slot[lensKey, *lens]
	pin      slot[pinKey, *scene]
	details  slot[detailsKey, details]
	profiles slot[*Source, []Profile]
	ranking  slot[string, Ranking]
}

type problem struct {
	data *Data
	spec spec
}

type lensKey struct {
	solution *scored
	outlook  outlook
}

type pinKey struct {
	problem
	outlook outlook
}

// scored is a solution with its scores along the grid of γ.
type scored struct {
	*Solution
	// data is the whole of what was asked for. A preview has solved a sample of it.
	data    *Data
	preview bool
	path    []solver.Step
	pick    solver.Choice
	stops   []float64
}

// A scene is all that the picture needs which does not depend on γ.
type scene struct {
	*scored
	lens *lens
}

// gamma returns the γ that s asks for.
func (sc *scene) gamma(s Settings) float64 {
	if gamma, given := s.Gamma.Value(); given {
		return gamma
	}
	return sc.pick.Gamma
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
	o := s.outlook(d, solution.Width)
	l, ok := e.lens.need(&e.queue, lensKey{solution, o}, func(ctx context.Context, _ Reporter) (*lens, error) {
		return solution.lens(ctx, d, o)
	})
	if !ok {
		return
	}
	if next := (scene{solution, l}); e.scene == nil || *e.scene != next {
		e.scene = &next
		e.plan() // for the work that waits for a picture
		return
	}
	e.current, e.sound = true, s
	e.needDetails(s)
	if s.Pin != (Pin{}) && !solution.preview {
		e.needPin(solution, s)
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
	if e.scene == nil || e.scene.data != d {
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
	w, p := e.world, problem{d, s.spec(width)}
	solved := e.solution.answer != nil && e.solution.answer.key == p
	var preview *scored
	if !final || !solved && d.Rows() > quickRows {
		preview, ok = e.preview.need(&e.queue, p, func(ctx context.Context, _ Reporter) (*scored, error) {
			return w.preview(ctx, p)
		})
		switch {
		case !ok:
			return nil, false
		case final && preview.Data == d && preview.Spectrum.Exact():
			preview = nil // it missed nothing, so the solution is as quick, and is not worth a flicker
		case !final || e.scene == nil || e.scene.scored != preview:
			return preview, true
		}
	}
	solution, ok := e.solution.need(&e.queue, p, func(ctx context.Context, report Reporter) (*scored, error) {
		return w.score(ctx, d, p, report)
	})
	if !ok {
		return preview, preview != nil
	}
	return solution, true
}

// preview returns the solution if it is cached, and otherwise a quick approximation.
func (w World) preview(ctx context.Context, p problem) (*scored, error) {
	if _, cached := w.Cache.get(p.data, p.spec); cached {
		return w.score(ctx, p.data, p, nil)
	}
	w.Cache = nil
	preview, err := w.score(ctx, p.data, problem{p.data.thinned(previewRows), p.spec.capped(previewRank)}, nil)
	if err == nil {
		preview.preview = true
	}
	return preview, err
}

// score solves a problem, which may be a sample of the whole, and scores its path.
func (w World) score(ctx context.Context, whole *Data, p problem, report Reporter) (*scored, error) {
	solution, err := w.solve(ctx, p.data, p.spec, report.on(decomposing))
	if err != nil {
		return nil, err
	}
	report.on(scoring)(1)
	scan, err := solution.scan(ctx)
	if err != nil {
		return nil, err
	}
	pick, err := solution.choose(ctx, solver.LOO)
	if err != nil {
		return nil, err
	}
	return &scored{Solution: solution, data: whole, path: scan.Steps(), pick: pick, stops: gammaStops(scan.Steps(), pick.Gamma)}, nil
}

// needPin asks for the pinned fit. It holds on to its solution, which the cache may drop.
func (e *Exploration) needPin(shown *scored, s Settings) {
	w, key := e.world, pinKey{problem{shown.data, s.spec(s.Pin.Width)}, e.scene.lens.outlook}
	known := []*scored{shown}
	if last := e.pin.last(); last != nil {
		known = append(known, last.scored)
	}
	e.pin.need(&e.queue, key, func(ctx context.Context, report Reporter) (pinned *scene, err error) {
		pinned = new(scene)
		if i := slices.IndexFunc(known, func(k *scored) bool { return (problem{k.data, k.spec}) == key.problem }); i >= 0 {
			pinned.scored = known[i]
		} else if pinned.scored, err = w.score(ctx, key.data, key.problem, report); err != nil {
			return nil, err
		}
		if pinned.lens, err = pinned.Solution.lens(ctx, key.data, key.outlook); err != nil {
			return nil, err
		}
		return pinned, nil
	})
}
