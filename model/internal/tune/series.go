package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
)

// This file is the recipe for a series. docs/series.md gives it in words.

const (
	// Terms compete on seriesRows, and the winners are tuned further on lastSeriesRows.
	seriesRows, lastSeriesRows = 400, 1000
	// Beyond longRows the kernel must have a recursion, so its seasons cannot drift.
	longRows    = 5000
	mostSeasons = 2
)

// isSeries reports whether the one input is a time, or runs as one does: in even steps, or one way through the file.
func isSeries(d *data.Data, alone bool) bool {
	if !d.OneAxis() || d.Spec.Warps != nil {
		return false
	}
	input, distinct := d.Inputs[0], float64(d.Distinct())/float64(d.Rows())
	oneWay := slices.IsSorted(input.Values) || slices.IsSortedFunc(input.Values, func(a, b float64) int { return cmp.Compare(b, a) })
	switch {
	case input.Kind == datasets.Time || input.InYears():
		return alone || distinct > 0.9
	default:
		return alone && distinct > 0.9 && (oneWay || d.Cadence().Regular)
	}
}

// A piece is a term of a series' kernel, with its weight and then its widths.
type piece struct {
	text, name string
	knobs      []knob
	period     float64
}

// A sketch is a guess, term by term. The first term is the trend's bend.
type sketch struct {
	guess
	pieces []piece
}

// with returns the sketch with one more term, ready to be tuned.
func (s sketch) with(p piece) sketch {
	s.pieces = append(slices.Clone(s.pieces), p)
	return s.joined()
}

func (s sketch) without(i int) sketch {
	s.pieces = slices.Delete(slices.Clone(s.pieces), i, i+1)
	return s.joined()
}

func (s sketch) joined() sketch {
	var texts []string
	s.parameters = nil
	for _, p := range s.pieces {
		texts, s.parameters = append(texts, p.text), append(s.parameters, p.knobs...)
	}
	s.formula = formula(texts...)
	return s
}

func (j judge) tuneSketch(ctx context.Context, s sketch, evaluations int) sketch {
	s.guess, s.pieces = j.tune(ctx, s.guess, evaluations), slices.Clone(s.pieces)
	rest := s.parameters
	for i, p := range s.pieces {
		s.pieces[i].knobs, rest = rest[:len(p.knobs)], rest[len(p.knobs):]
	}
	return s
}

// A sketcher makes the terms that suit a series.
type sketcher struct {
	*learner
	// span and step are the input's range and its usual step, as the kernel sees them, and unit is what one of those is in the input's own.
	span, step, unit float64
}

func (k sketcher) trend() sketch {
	bend := piece{text: "matern(1.5)", name: "trend", knobs: []knob{about(0.3, 3), about(k.span, 1)}}
	if k.Width > 0 {
		bend.knobs[1] = held(k.Width)
	}
	s := sketch{guess: guess{ridge: about(0.03, 3)}, pieces: []piece{bend}}
	if k.Gamma > 0 {
		s.ridge = held(k.Gamma * float64(k.rows))
	}
	return s.with(piece{text: "linear", knobs: []knob{about(0.3*12/(k.span*k.span), 3)}})
}

func (k sketcher) wander(kernel string) piece {
	return piece{text: kernel, name: "wander", knobs: []knob{about(0.05, 3), about(30*k.step, 2)}}
}

func (k sketcher) season(period float64) piece {
	p := piece{text: PeriodicTerm(k.data, period), name: k.data.Season(period), period: period, knobs: []knob{about(0.3, 3), about(1, 1)}}
	if k.rows > longRows {
		p.knobs[1].spread = 0.25 // a finer shape would have too high a rank
	} else {
		p.text, p.knobs = p.text+"*matern(1.5)", append(p.knobs, about(max(k.span, 4*period/k.unit), 1.5))
	}
	return p
}

// PeriodicTerm spells the periodic kernel of some period along the data's one input.
func PeriodicTerm(d *data.Data, period float64) string {
	unit := ""
	if d.Inputs[0].Kind == datasets.Time {
		size := 1.0
		unit = "s"
		for name, seconds := range map[string]float64{"h": data.Hour, "d": data.Day, "y": data.Year} {
			if period >= seconds && seconds > size {
				unit, size = name, seconds
			}
		}
		period /= size
	}
	return "periodic(" + strconv.FormatFloat(period, 'g', 9, 64) + unit + ")"
}

// stretches returns at most n rows: most in a few runs of neighbours, the longest at the end, and the rest spread over all of time.
func stretches(d *data.Data, n int) *data.Data {
	m := d.Rows()
	if m <= n {
		return d
	}
	numbers := d.InOrder(floats.Span(make([]float64, m), 0, float64(m-1)))
	places := data.Spread(m-n/3, n/3)
	for i := range n / 3 {
		run := i % 4
		places = append(places, m-1-i, run*(m-n/3)/4+i/4)
	}
	rows := make([]int, len(places))
	for i, place := range places {
		rows[i] = int(math.Round(numbers[place]))
	}
	slices.Sort(rows)
	return d.Subset(slices.Compact(rows))
}

func (l *learner) series(ctx context.Context) Learned {
	d, input := l.data, l.data.Inputs[0]
	k := sketcher{learner: l, unit: d.Design.Features[0].Unit}
	k.span, k.step = (input.Max-input.Min)/k.unit, d.Cadence().Step/k.unit
	j, last := l.on(stretches(d, seriesRows)), l.on(stretches(d, lastSeriesRows))
	l.expected = 200*math.Pow(float64(j.data.Rows()), 3) + 20*math.Pow(float64(last.data.Rows()), 3)

	best := k.seasons(ctx, j, j.tuneSketch(ctx, k.trend().with(k.wander("laplace")), 25))
	logged := false
	if l.Forecasting && d.Response.Min > 0 && d.Response.Max > 1.5*d.Response.Min && !d.Response.Logged && l.Gamma == 0 && l.Objective == nil {
		logs, stretch := j.ofLogs()
		if s := logs.tuneSketch(ctx, best, 25); s.score+stretch < best.score-8 {
			best, j, logged = s, logs, true
			last, _ = last.ofLogs()
		}
	}
	best = k.settleWander(ctx, j, best)
	if last.data.Rows() > j.data.Rows() && !math.IsInf(best.score, 1) {
		best = last.tuneSketch(ctx, best, 20)
	}
	if math.IsInf(best.score, 1) {
		return l.simple("the tuning did not converge")
	}
	seasonal, rows := slices.ContainsFunc(best.pieces, func(p piece) bool { return p.period > 0 }), float64(last.data.Rows())
	flat := !logged && !seasonal && best.looMSE > (1-min(8/rows, 0.1))*last.data.FlatError()
	if !l.Forecasting {
		switch plain := l.plain(ctx, last.data); {
		case plain.score < best.score-clearly:
			return l.simple("a trend and seasons do not fit this series as well")
		case flat:
			return l.noGain(last.data, plain)
		}
	}
	learned, err := k.spelled(best, last.data.Rows() == d.Rows())
	if err != nil {
		return l.simple(err.Error())
	}
	if flat {
		learned.Summary.Text = "found no trend and no season"
	}
	if learned.Log = logged; logged {
		learned.Summary.Text += ", in the logarithm"
	}
	return learned
}

// clearly is the gain in score that a season must bring, since its period was picked from many.
const clearly = 12

// ofLogs returns a judge of the response's logarithm, and what to add to its scores so that they compare with j's.
func (j judge) ofLogs() (judge, float64) {
	logs := slices.Clone(j.data.Response.Values)
	for i, v := range logs {
		logs[i] = math.Log(v)
	}
	j.data = j.data.WithRows(j.data.Columns(), logs)
	return j, 2 * floats.Sum(logs) * float64(len(logs)-1) / float64(len(logs))
}

// seasons adds those that pay: the calendar's first, and then the strongest that the data show.
func (k sketcher) seasons(ctx context.Context, j judge, best sketch) sketch {
	var found []float64
	try := func(periods ...float64) {
		if lead, pays := k.withSeason(ctx, j, best, periods); pays {
			best, found = lead, append(found, lead.pieces[len(lead.pieces)-1].period)
		}
	}
	all, calendar := peaks(k.data), CalendarPeriods(k.data)
	strength := func(period float64) (power float64) {
		if i := slices.IndexFunc(all, func(p peak) bool { return p.explains(period) }); i >= 0 {
			return all[i].power
		}
		return 0
	}
	slices.SortStableFunc(calendar, func(a, b float64) int { return cmp.Compare(strength(b), strength(a)) })
	for _, period := range calendar {
		if len(found) < mostSeasons {
			try(period)
		}
	}
	tried := slices.Clone(found)
	for _, p := range all {
		if second := len(found) > 0; second && !p.unmistakable() {
			continue
		}
		if len(found) < mostSeasons && len(tried) < len(found)+2-min(len(found), 1) && !slices.ContainsFunc(tried, p.explains) {
			before := len(found)
			if try(p.candidates(k.data)...); len(found) > before {
				p.period = found[before]
			}
			tried = append(tried, p.period)
		}
	}
	return best
}

// withSeason returns a sketch with a season at the best of some periods, and whether that pays.
func (k sketcher) withSeason(ctx context.Context, j judge, best sketch, periods []float64) (lead sketch, pays bool) {
	for i, period := range periods {
		if s := j.tuneSketch(ctx, best.with(k.season(period)), 8); i == 0 || s.score < lead.score-worthwhile {
			lead = s
		}
	}
	if len(periods) == 0 || !(lead.score < best.score+clearly) {
		return lead, false
	}
	lead = j.tuneSketch(ctx, lead, 25)
	return lead, lead.score < best.score-clearly
}

// settleWander gives the wander its smoothness, or drops it. A forecast keeps whatever helps, for an honest band.
// A picture should not chase noise, so there it must pay well, must outlast a few steps, and is smooth unless that is clearly worse.
func (k sketcher) settleWander(ctx context.Context, j judge, best sketch) sketch {
	const leastSteps = 3
	at := slices.IndexFunc(best.pieces, func(p piece) bool { return p.name == "wander" })
	smooth, handicap, price := best.pieces[at], float64(clearly), 0.5
	if smooth.text = "matern(2.5)"; !k.Forecasting {
		handicap, price = -clearly, clearly
	}
	bare := j.tuneSketch(ctx, best.without(at), 20)
	if rival := j.tuneSketch(ctx, best.without(at).with(smooth), 20); rival.score+handicap < best.score {
		best, at = rival, len(rival.pieces)-1
	}
	if brief := best.pieces[at].knobs[1].value() < leastSteps*k.step; brief && !k.Forecasting {
		price += 0.3 * float64(j.data.Rows()) // which is a quarter of what is left to explain
	}
	if bare.score < best.score+price {
		return bare
	}
	return best
}

// spelled turns a sketch into settings, with its heaviest term at weight 1.
func (k sketcher) spelled(s sketch, wholeData bool) (learned Learned, err error) {
	var names []string
	if at := slices.IndexFunc(s.pieces, func(p piece) bool { return p.name == "wander" }); at >= 0 {
		s = s.without(at).with(s.pieces[at])
	}
	heaviest := slices.MaxFunc(s.pieces, func(a, b piece) int { return cmp.Compare(a.knobs[0].at, b.knobs[0].at) }).knobs[0].at
	if k.Gamma > 0 {
		heaviest = 0
	}
	for i, p := range s.pieces {
		s.pieces[i].knobs = slices.Clone(p.knobs)
		if s.pieces[i].knobs[0].at -= heaviest; p.name != "" {
			names = append(names, p.name)
		}
	}
	if wholeData || k.data.Rows() < k.rows {
		learned.Gamma = fit.Round((s.ridge.value()+leastRidge)/math.Exp(heaviest)/float64(k.rows), digits)
	}
	learned.Summary.Text = "found " + strings.Join(names, " + ")
	learned.Widths = k.data.Spec.Widths
	learned.Kernel, learned.Width, err = s.joined().written(1)
	return learned, err
}
