package column

import (
	"math"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// This file parts the years, quarters and months that statistics offices stack in one column.

// takeYears takes the plain numbers that may be years out of a column of dates.
func (r *reader) takeYears() (years []entry) {
	for row, v := range r.Values {
		if cell.IsYear(v) && r.Type == Undeclared {
			years = append(years, entry{row, v})
			r.Values[row] = math.NaN()
		}
	}
	return years
}

// keepFinest leaves only the shortest periods in a column, if longer ones start together with some of them.
// Otherwise the periods follow one another, and all stay but for bare years.
func (r *reader) keepFinest(periods []cell.Period, years []entry) {
	for _, year := range years {
		r.Values[year.row], _ = cell.Midnight(int(year.value), 1, 1)
		periods[year.row] = cell.Year
	}
	finest, stacked := finestPeriod(r.Values, periods)
	if !stacked {
		for _, year := range years {
			r.strays.Add(year.row, format(year.value))
			r.Values[year.row] = math.NaN()
		}
		return
	}
	var longer plain.Tally
	for row, period := range periods {
		if period > finest {
			longer.Add(row, "")
			r.Values[row] = math.NaN()
		}
	}
	r.LongerPeriods = longer.N
	r.Notes.Warn("kept the %s, which are the finest of the periods in the column, and read %s as missing (%s)",
		[...]string{"days", "weeks", "months", "quarters", "half-years"}[finest], plain.Count(longer.N, "longer period"), r.table.where(longer))
}

// finestPeriod returns the shortest period that occurs more than once, and whether a longer one starts with one of those.
func finestPeriod(starts []float64, periods []cell.Period) (finest cell.Period, stacked bool) {
	var counts [cell.Year + 1]int
	for row, period := range periods {
		if !math.IsNaN(starts[row]) {
			counts[period]++
		}
	}
	for finest < cell.Year && counts[finest] < 2 {
		finest++
	}
	longer := map[float64]bool{}
	for row, period := range periods {
		if period > finest {
			longer[starts[row]] = true
		}
	}
	for row, period := range periods {
		if period == finest && longer[starts[row]] {
			return finest, true
		}
	}
	return finest, false
}
