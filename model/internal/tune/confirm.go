package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
)

// This file decides whether an indicator whose t statistic is far is an event, and of which kind.

// eventAt returns the event of an indicator that marks some rows.
func (s *screening) eventAt(f *indicators, at *span, rows []int) event {
	e := event{kind: f.kind, first: rows[0], size: at.signal / at.norm, t: at.t() / s.noise}
	if f.kind == levelShift {
		rows = rows[:1]
	}
	for _, row := range rows {
		e.rows = append(e.rows, s.number(row))
	}
	slices.Sort(e.rows)
	if f.spell != nil {
		e.condition, e.name = f.spell(at.from, at.to-1)
	}
	return e
}

// number returns a row's in the table.
func (s *screening) number(row int) int { return s.data.RowNumber(s.order[row]) }

// confirms reports whether an event, which marks some rows, is more than the series' own ways.
func (s *screening) confirms(f *indicators, e event, rows []int) bool {
	switch {
	case !(math.Abs(e.size) > far/2*s.grain): // as any rare count would be
		return false
	case f.kind == calendarEffect:
		return s.recurs(e, rows, f.cycle)
	case f.kind == levelShift:
		return s.standsOut(e, rows[0], rows[0]-1)
	default:
		return s.standsOut(e, rows[0], rows[len(rows)-1])
	}
}

// standsOut reports whether an event at some rows is far for the noise about them, and large for the steps that the series takes there.
func (s *screening) standsOut(e event, first, last int) bool {
	const near, nearest = 15, 6
	from := max(min(first-near, len(s.z)-2*near), 0)
	var steps []float64
	for i := max(first-nearest, 1); i <= min(last+nearest, len(s.y)-1); i++ {
		if (i < first || i > last+1) && !s.wild[i] && !s.wild[i-1] {
			steps = append(steps, s.y[i]-s.y[i-1])
		}
	}
	return e.t*s.noise > far*deviation(s.z[from:min(from+2*near, len(s.z))]) && math.Abs(e.size) > 2*max(deviation(steps), s.move)
}

// recurs reports whether three in four of a calendar effect's occurrences show it, and whether chance would not line up such rows so.
func (s *screening) recurs(e event, rows []int, cycle float64) bool {
	const tried = 2e4 // ten times the number of indicators
	var signals, peaks []float64
	sign := math.Copysign(1, e.size)
	for i, row := range rows {
		if i == 0 || s.times[row]-s.times[rows[i-1]] > cycle/2 {
			signals, peaks = append(signals, 0), append(peaks, math.Inf(-1))
		}
		last := len(signals) - 1
		signals[last], peaks[last] = signals[last]+sign*s.pv[row], max(peaks[last], sign*s.z[row])
	}
	slices.Sort(signals)
	slices.Sort(peaks)
	n := len(signals)
	weak := (n - 1) / 4
	if n < 2 || signals[weak] < stat.Mean(signals, nil)/3 {
		return false
	}
	alike := 0.0 // other rows that are as far out
	for row, z := range s.z {
		if _, own := slices.BinarySearch(rows, row); !own && (sign*z >= peaks[weak] || s.wild[row]) {
			alike++
		}
	}
	chance := alike / float64(len(s.z)) * float64(len(rows)) / float64(n) // that an occurrence has one
	return tried*math.Pow(min(chance, 0.5), float64(n-weak)) < 1
}

// thinShift is the most rows at a new level that may yet be a passing spell.
const thinShift = 3

// settle takes a shift for wild rows if too few rows bear it out. Two do, unless they are zeros, as rows that have yet to be filled in are,
// or the series has made such a move before and come back.
func (s *screening) settle(shifts, wild eventList) (eventList, eventList) {
	var kept eventList
	for _, e := range shifts {
		after := slices.DeleteFunc(data.Spread(len(s.y), len(s.y))[e.first:], func(row int) bool { return s.wild[row] })
		zeros := !slices.ContainsFunc(after, func(row int) bool { return s.data.Response.Values[s.order[row]] != 0 })
		passed := len(slices.DeleteFunc(slices.Clone(wild), func(w event) bool { return w.size/e.size < 0.5 }).rows()) > 1
		e.support = nil
		for _, row := range after[:min(len(after), thinShift+1)] {
			e.support = append(e.support, s.number(row))
		}
		if len(after) > thinShift || len(after) > 1 && !zeros && !passed {
			kept = append(kept, e)
		} else if len(after) > 0 {
			wild = append(wild, event{kind: wildRows, rows: slices.Sorted(slices.Values(e.support)), size: e.size, t: e.t})
		}
	}
	return kept, wild
}
