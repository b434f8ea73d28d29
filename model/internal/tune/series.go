package tune

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// This file proposes the terms along a time: a trend, seasons, and short-term variation.

const (
	// clearly is the gain in score that leaves no doubt, even of a period that was picked from many.
	clearly     = 12
	mostSeasons = 2
)

// isCalendar reports whether an input is dates or years.
func isCalendar(v data.Variable) bool { return v.Kind == datasets.Time || v.InYears() }

// isSeries reports whether the one input is a time, or runs as one does: in even steps, or one way through the file.
func isSeries(d *data.Data, alone bool) bool {
	if !d.OneAxis() || d.Spec.Warps != nil {
		return false
	}
	input, distinct := d.Inputs[0], float64(d.Distinct())/float64(d.Rows())
	oneWay := slices.IsSorted(input.Values) || slices.IsSortedFunc(input.Values, func(a, b float64) int { return cmp.Compare(b, a) })
	switch {
	case isCalendar(input):
		return alone || distinct > 0.9
	default:
		return alone && distinct > 0.9 && (oneWay || d.Cadence().Regular)
	}
}

// timeAmong returns the input of a table that may have a trend and seasons, or noTime: a date that was asked for, or any
// dates or years that make the rows one series or a stack of them. The year in which each house was built does neither.
func (t Learning) timeAmong(wide *data.Data) int {
	const leastTimes = 24
	for i, v := range wide.Inputs {
		if !isCalendar(v) || v.Gaps.Marked {
			continue
		}
		along, asked := wide.Only([]int{i}), t.Data.InputNamed(v.Name) >= 0
		oneSeries := func() bool { return isSeries(along, false) && along.Cadence().Regular }
		if along.Distinct() >= leastTimes && (asked && v.Kind == datasets.Time || asked && stackKey(wide, i) >= 0 || oneSeries()) {
			return i
		}
	}
	return noTime
}

// An axis is an input that runs as time does.
type axis struct {
	*learner
	// along is the response along it alone. inputs limits a term to it, within each of any stacked series.
	along  *data.Data
	inputs string
	// span and step are its range and its usual step, as the kernel sees them, and unit is one of those in its own units.
	span, step, unit float64
	// peaks are those of the periodogram that are yet to be looked at.
	peaks []peak
}

// proposeSeries adds the terms along one input to the search.
func (l *learner) proposeSeries(input int, events eventList) {
	d := l.data.Only([]int{input})
	a := &axis{learner: l, along: d, inputs: l.limit(d.Inputs[0].Name) + l.acrossStack(input), unit: d.Design.Features[0].Unit, peaks: peaks(d)}
	a.span = (d.Inputs[0].Max - d.Inputs[0].Min) / a.unit
	a.step = d.Cadence().Step / a.unit
	l.events, l.few, l.many = events, stretches(l.data, input, 400, events), stretches(l.data, input, 1000, events)
	l.series, l.timed = true, isCalendar(d.Inputs[0]) || d.Cadence().Regular
	l.margin -= clearly
	l.start.logHandicap = 2 * worthwhile
	if !l.Forecasting {
		l.start.logHandicap = straightening
	}
	l.start.ridge = about(0.03, 3) // with no lift, since a random walk has no noise

	// A forecast keeps any short-term variation that helps, for an honest band. A picture should not chase noise,
	// so there it must gain clearly, must outlast a few steps, and is smooth unless that is clearly worse.
	rough := a.term(shortTerm, "short-term variation", "laplace", 0.05, about(30*a.step, 2))
	if l.Forecasting { // where it is taken for a random walk, unless the series plainly returns to its trend
		rough = a.term(shortTerm, "short-term variation", "laplace", 0.3, about(150*a.step, 2))
	}
	rough.optional, rough.handicap = true, 0.5
	smoothHandicap := rough.handicap + clearly
	if !l.Forecasting {
		rough.handicap, rough.leastWidth, smoothHandicap = 2*clearly, 3*a.step, clearly
	}
	// The line is expected to carry less than the bend, which damps a trend as it is carried on.
	bend := a.term(trend, "trend", "matern(1.5)", 0.2, about(a.span, 1))
	line := a.term(linearTrend, "", "linear", 0.05*12/(a.span*a.span)) // the variance along a span is span²/12
	bend.weight.spread, line.weight.spread = 2, 2
	l.start = l.start.with(bend).with(line).with(rough)
	for _, t := range events.terms() {
		l.start = l.start.with(t)
	}

	l.generators = append(l.generators, a.calendar, a.calendar, a.cycle, a.cycle, func(k termList) []term {
		smooth := k.find(shortTerm)
		smooth.family, smooth.handicap = "matern(2.5)", smoothHandicap
		return []term{smooth}
	})
}

// stackKey returns the text input that tells apart the rows which share a time, or −1.
func stackKey(d *data.Data, time int) int {
	distinct := func(inputs ...int) bool { return 10*d.Only(inputs).Distinct() > 9*d.Rows() }
	if !hasText(d) || distinct(time) {
		return -1
	}
	for i, v := range d.Inputs {
		if v.Kind == datasets.Text && distinct(min(i, time), max(i, time)) {
			return i
		}
	}
	return -1
}

// acrossStack returns the factor that gives each of any stacked series its own terms along a time.
// They share as much as the width of their key lets them.
func (l *learner) acrossStack(time int) string {
	if key := stackKey(l.data, time); key >= 0 {
		return "*gaussian(1)" + l.limit(l.data.Inputs[key].Name)
	}
	return ""
}

func (a *axis) term(r role, name, family string, weight float64, widths ...hyperparameter) term {
	return term{role: r, name: name, family: family, inputs: a.inputs, weight: about(weight, 3), shape: widths}
}

func (k termList) periods() (periods []float64) {
	for _, t := range k {
		if t.role == season {
			periods = append(periods, t.period)
		}
	}
	return periods
}

// seasons proposes one at each of some periods, if the kernel has room for another. The first has a handicap, and each other step more than the last.
func (a *axis) seasons(k termList, periods []float64, handicap, step float64) (terms []term) {
	if len(k.periods()) == mostSeasons {
		return nil
	}
	for i, period := range periods {
		t := a.term(season, a.along.Season(period), PeriodicTerm(a.along, period), 0.3, about(1, 1))
		t.period, t.span, t.handicap = period, period/a.unit, handicap+step*float64(i)
		if a.rows > solver.UncappedRows { // so the kernel must have a recursion
			t.shape[0].spread = 0.25 // a finer shape would have too high a rank
		} else { // it may drift
			t.family += "*matern(1.5)"
			t.shape = append(t.shape, about(max(a.span, 4*period/a.unit), 1.5))
		}
		terms = append(terms, t)
	}
	return terms
}

// withoutRepeating returns what would be left of a drifting season if only its drift counted, and reports whether that is worth a try.
// One that is forgotten within a few periods may be no more than that.
func (t term) withoutRepeating() (term, bool) {
	if t.role != season || len(t.shape) < 2 || t.shape[1].value() > 4*t.span {
		return t, false
	}
	return term{role: swell, name: "slow variation", family: "matern(1.5)", inputs: t.inputs, weight: t.weight, shape: t.shape[1:], handicap: worthwhile}, true
}

// calendar proposes those of the calendar's seasons that the kernel lacks.
func (a *axis) calendar(k termList) []term {
	lacking := slices.DeleteFunc(CalendarPeriods(a.along), func(p float64) bool { return slices.Contains(k.periods(), p) })
	if k.periods() != nil { // a longer season can stand in for some of a shorter one
		return a.seasons(k, lacking, clearly, 0)
	}
	return a.seasons(k, lacking, clearly/2, 0)
}

// cycle proposes seasons for the next strongest peak that the kernel does not explain.
func (a *axis) cycle(k termList) []term {
	found := k.periods()
	for i, p := range a.peaks {
		if !slices.ContainsFunc(found, p.explains) && (found == nil && a.timed || p.unmistakable()) {
			a.peaks = a.peaks[i+1:]
			return a.seasons(k, p.fundamentals(a.along), clearly/2+2*math.Log(float64(a.few.Rows())), clearly/2) // it was picked from so many
		}
	}
	return nil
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

// stretches returns about n rows: most in a few runs of neighbours along a time, the longest at the end, and the rest spread over all of it.
// Some of the rows of any events are among them.
func stretches(d *data.Data, time, n int, events eventList) *data.Data {
	m := d.Rows()
	if m <= n {
		return d
	}
	order := d.Inputs[time].Order()
	var rows []int
	for _, place := range data.Spread(m-n/3, n/3) {
		rows = append(rows, order[place])
	}
	for i := range n / 3 {
		run := i % 4
		rows = append(rows, order[m-1-i], order[run*(m-n/3)/4+i/4])
	}
	marked := events.rows()
	for _, i := range data.Spread(len(marked), n/10) {
		if row, used := d.Index(marked[i]); used {
			rows = append(rows, row)
		}
	}
	slices.Sort(rows)
	return d.Subset(slices.Compact(rows))
}
