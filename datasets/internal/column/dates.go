package column

import (
	"fmt"
	"math"
	"slices"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
	"regpath/internal/clock"
)

// openDate is a date whose order of fields the column must decide.
type openDate struct {
	row  int
	text string
	zone cell.Zone
	at   [cell.Orders]float64 // NaN where there is no such date
}

func (r *reader) readDates() {
	years := r.takeYears()
	r.rejectNumbers()
	periods := make([]cell.Period, len(r.Values))
	r.zoning.walls, r.zoning.named = make([]bool, len(r.Values)), map[string]clock.Zone{}
	var open []openDate
	var short plain.Tally
	for row, s := range r.cells() {
		d, ok := cell.ParseDate(s)
		if !ok {
			if v, n, _ := cell.Scan(s); n == len(s) && cell.IsYear(v) {
				years = append(years, entry{row, v})
			} else {
				r.reject(row, s)
			}
			continue
		}
		periods[row] = d.Period
		if d.ShortYear {
			short.Add(row, s)
		}
		if !d.Open {
			at, _ := d.Unix(cell.YMD)
			r.setDate(row, at, d.Zone)
			continue
		}
		o := openDate{row: row, text: s, zone: d.Zone}
		for order := range cell.Orders {
			if o.at[order], ok = d.Unix(order); !ok {
				o.at[order] = math.NaN()
			}
		}
		open = append(grow(open, 1), o)
	}
	if len(open) > 0 {
		order, shown := r.chooseOrder(open)
		if shown {
			r.Convention.Order = orderName(order)
		}
		for _, o := range open {
			r.setDate(o.row, o.at[order], o.zone)
			if math.IsNaN(o.at[order]) {
				r.strays.Add(o.row, o.text)
			}
		}
	}
	r.keepFinest(periods, years)
	r.settleZone()
	ReportShortYears(&r.Notes, short)
}

// dropRemoteDates clears declared dates outside the years 1 to 9999, such as a database's "infinity".
func (r *reader) dropRemoteDates() {
	first, _ := cell.Midnight(1, 1, 1)
	last, _ := cell.Midnight(9999, 12, 31)
	for row, v := range r.Values {
		if v < first || v >= last+86400 {
			r.strays.Add(row, format(v))
			r.Values[row] = math.NaN()
		}
	}
}

// ReportShortYears says in which century the years of two digits were put, if there were any.
func ReportShortYears(notes *plain.Notes, short plain.Tally) {
	if short.N > 0 {
		notes.Say("read the two-digit years of %s, such as %s, as %d to %d",
			plain.Count(short.N, "date"), plain.Quote(short.Example), 1900+cell.Pivot, 1999+cell.Pivot)
	}
}

// chooseOrder finds the one order in which the dates exist. If there is none, it returns the likeliest, and sets Err if that matters.
func (r *reader) chooseOrder(open []openDate) (_ cell.Order, shown bool) {
	switch {
	case r.opt.DayFirst:
		return cell.DMY, true
	case r.opt.MonthFirst:
		return cell.MDY, true
	}
	if order, ok := r.expectedOrder(open); ok {
		return order, true
	}
	show := func(i int) string {
		return fmt.Sprintf("%s (%s)", plain.Quote(open[i].text), r.table.where(plain.Tally{N: 1, First: [3]int{open[i].row}}))
	}
	dayFirst, monthFirst := onlyIn(open, cell.DMY, cell.MDY), onlyIn(open, cell.MDY, cell.DMY)
	differs := slices.IndexFunc(open, func(o openDate) bool { return math.Abs(o.at[cell.DMY]-o.at[cell.MDY]) > 0 })
	best := cell.DMY
	if travel(open, cell.MDY) < travel(open, cell.DMY) {
		best = cell.MDY
	}
	switch {
	case max(dayFirst, monthFirst) >= 0 && travel(open, cell.YMD) < travel(open, best)/2,
		math.IsInf(travel(open, best), 1) && !math.IsInf(travel(open, cell.YMD), 1):
		r.Notes.Warn("read dates such as %s with the year first; if that is wrong, give --dates", show(0))
		return cell.YMD, true
	case dayFirst >= 0 && monthFirst >= 0:
		r.Err = fmt.Errorf("column %q has the day first in %s but the month first in %s: give --dates dmy or --dates mdy",
			r.Name, show(dayFirst), show(monthFirst))
	case dayFirst >= 0:
		r.Notes.Say("read dates with the day first, because of %s", show(dayFirst))
		return cell.DMY, true
	case monthFirst >= 0:
		r.Notes.Say("read dates with the month first, because of %s", show(monthFirst))
		return cell.MDY, true
	case differs >= 0:
		r.Err = fmt.Errorf("column %q: dates such as %s may have the day or the month first: give --dates dmy or --dates mdy",
			r.Name, show(differs))
	}
	return best, false
}

// onlyIn returns the index of the first date that exists in one order and not in another, or -1.
func onlyIn(open []openDate, order, other cell.Order) int {
	return slices.IndexFunc(open, func(o openDate) bool { return !math.IsNaN(o.at[order]) && math.IsNaN(o.at[other]) })
}

// travel returns how far the dates travel from row to row in one order, or +Inf if some do not exist in it.
// The right order tends to travel least.
func travel(open []openDate, order cell.Order) float64 {
	sum, last := 0.0, open[0].at[order]
	for _, o := range open {
		sum, last = sum+math.Abs(o.at[order]-last), o.at[order]
	}
	if math.IsNaN(sum) {
		return math.Inf(1)
	}
	return sum
}

// readClocks reads times of day and durations. One cell that names its units makes them all durations.
func (r *reader) readClocks() {
	r.rejectNumbers()
	first := -1
	var example string
	for row, s := range r.cells() {
		if seconds, ok := cell.ParseClock(s); ok {
			r.Values[row] = seconds
		} else if d, ok := cell.ParseDuration(s); ok {
			r.Values[row], r.Duration = d.Total(), true
			if d.Months != 0 {
				r.monthly.Add(row, s)
			}
		} else {
			r.reject(row, s)
			continue
		}
		if first < 0 || r.Values[first] == 0 {
			first, example = row, s
		}
	}
	r.Unit = "s"
	if first >= 0 {
		r.Notes.Say("read times as seconds: %s is %s", plain.Quote(example), format(r.Values[first]))
	}
	if t := r.monthly; t.N > 0 {
		r.Notes.Warn("took a year for 365.25 days and a month for 30 in %s (%s)", plain.Count(t.N, "duration"), r.table.where(t))
	}
}
