package column

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// KeptCode is what a warning says of a likely code, before its value.
const KeptCode = "looks like a code for a missing value; it is kept unless you give --na="

// codes are the spellings that the user gave as those of a missing value, or as none.
type codes struct {
	texts  []string
	values []float64
}

func newCodes(spellings []string) codes {
	var c codes
	for _, s := range spellings {
		s = cell.Trim(s)
		c.texts = append(c.texts, s)
		if num, ok := cell.ParseNumber(s); ok && num.Suffix == "" && !num.Footnote {
			c.values = append(c.values, num.Value)
		}
	}
	return c
}

// dropCodes clears the numbers that --na names, or the column's convention.
func (r *reader) dropCodes() {
	missing := r.na.values
	if r.expected != nil {
		missing = slices.Concat(missing, r.expected.Missing)
	}
	if len(missing) == 0 {
		return
	}
	for row, v := range r.Values {
		if slices.Contains(missing, v) {
			r.matched.Add(row, "")
			r.Values[row] = math.NaN()
		}
	}
}

// warnOfCodes warns when the least or the greatest value looks like a code for "missing". If the file says that it is one, it is cleared.
func (r *reader) warnOfCodes() {
	lo, hi := extent(r.Values, math.NaN())
	for _, v := range []float64{lo, hi} {
		if lo >= hi || !isNines(v) && (v >= 0 || isFraction(v)) && !isFillValue(v) || slices.Contains(r.notNA.values, v) {
			continue
		}
		var rows plain.Tally
		for row, other := range r.Values {
			if other == v {
				rows.Add(row, "")
			}
		}
		switch {
		case !standsApart(v, rows.N, r.Values):
		case slices.Contains(r.table.Codes, v):
			r.Convention.Missing = append(r.Convention.Missing, v)
			r.Notes.Warn("read %s as missing in %s (%s), as the file's own notes say and --na would; --not-na=%[1]s keeps it",
				format(v), plain.Count(rows.N, "row"), r.table.where(rows))
			for row, other := range r.Values {
				if other == v {
					r.Values[row] = math.NaN()
				}
			}
		default:
			r.Notes.Warn("%s in %s (%s) %s%[1]s", format(v), plain.Count(rows.N, "row"), r.table.where(rows), KeptCode)
		}
	}
}

// extent returns the range of the values other than NaN and except. It is (+Inf, -Inf) if there are none.
func extent(values []float64, except float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v < lo && v != except {
			lo = v
		}
		if v > hi && v != except {
			hi = v
		}
	}
	return lo, hi
}

// standsApart reports whether an extreme value that occurs n times lies too far from the rest to be one of them.
func standsApart(v float64, n int, values []float64) bool {
	lo, hi := extent(values, v)
	gap, spread := max(lo-v, v-hi), hi-lo
	aloneBelowZero := v < 0 && lo >= 0
	switch {
	case isFillValue(v):
		return gap > spread
	case isNines(v) && math.Abs(v) >= 99:
		return gap > spread/2 && (v < 0 || n > 1 || gap > 2*spread) || aloneBelowZero
	}
	return n >= 3 && (aloneBelowZero || gap > spread) && hasVariety(values)
}

// isNines knows 99, -9.99, -999.9, -999.25 and so on.
func isNines(v float64) bool {
	digits := strings.Trim(strconv.FormatFloat(v, 'f', -1, 64), "-")
	return strings.Trim(digits, "9.") == "" && digits != "9" || v == -999.25
}

// isFillValue knows the ends of integer types, and the huge numbers that instruments and models write.
func isFillValue(v float64) bool {
	return math.Abs(v) >= 1e20 || slices.Contains([]float64{32767, 32768, 65535, 2147483647, 2147483648, 8888, 88888}, math.Abs(v))
}

// hasVariety tells measurements from labels such as -1, 0 and 1.
func hasVariety(values []float64) bool {
	const enough = 8
	var seen []float64
	for _, v := range values {
		if !math.IsNaN(v) && !slices.Contains(seen, v) {
			if seen = append(seen, v); len(seen) == enough {
				return true
			}
		}
	}
	return false
}

// checkTotal warns when the last row, though it has no label, holds the sums of the rows above it.
func (d *Draft) checkTotal(columns []Column) {
	last := d.Rows - 1
	for last > 0 && !slices.ContainsFunc(columns, func(c Column) bool { return !math.IsNaN(c.Values[last]) }) {
		last--
	}
	sums := 0
	for _, c := range columns {
		if c.Kind != Number || math.IsNaN(c.Values[last]) {
			continue
		}
		sum, terms := 0.0, 0
		for _, v := range c.Values[:last] {
			if math.Abs(v) > 0 {
				sum, terms = sum+v, terms+1
			}
		}
		if math.Abs(sum-c.Values[last]) > 1e-9*math.Abs(sum) {
			return
		}
		if terms >= 3 && sum != 0 {
			sums++
		}
	}
	if sums > 0 {
		d.Notes.Warn("the last row (%s) holds the sums of the others; it is kept unless you give --omit %d",
			d.where(plain.Tally{N: 1, First: [3]int{last}}), last+1)
	}
}
