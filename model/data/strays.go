package data

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
)

// omitStrays leaves out, and names, the rows whose time is far from all the rest, as a date with a mistyped century is.
func (d *Data) omitStrays(inputs []Variable, omitted []bool) {
	for _, v := range inputs {
		if v.Kind != datasets.Time {
			continue
		}
		var times []float64
		for row, at := range v.Values {
			if !omitted[row] && !math.IsNaN(at) {
				times = append(times, at)
			}
		}
		slices.Sort(times)
		first, last := usualRange(slices.Compact(times))
		var lines, dates []string
		for row, at := range v.Values {
			if !omitted[row] && (at < first || at > last) {
				omitted[row] = true
				lines, dates = append(lines, strconv.Itoa(d.Table.Line(row))), append(dates, v.Zone.Time(at).Format(time.DateOnly))
			}
		}
		if d.Dropped += len(lines); lines != nil {
			d.Notes = append(d.Notes, Warning("left out %s %s: its %s, %s, is far from all the rest",
				english.PluralWord(len(lines), "line", ""), firstFew(lines), v.Name, firstFew(dates))...)
		}
	}
}

// usualRange returns the range of some rising times, without a stray at either end.
func usualRange(times []float64) (first, last float64) {
	const least = 8
	n := len(times)
	if n < least {
		return math.Inf(-1), math.Inf(1)
	}
	first, last = times[0], times[n-1]
	span := times[n-2] - times[1]
	if times[1]-first > 5*span {
		first = times[1]
	}
	if last-times[n-2] > 5*span {
		last = times[n-2]
	}
	return first, last
}
