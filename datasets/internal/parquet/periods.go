package parquet

import (
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
)

// isCount reports whether the field holds 64-bit integers that have not been given a meaning yet.
func (f *field) isCount() bool {
	return f.width() == 8 && f.column.Type == column.Numbers && f.reader.number != nil
}

// readAsDuration takes the integers for counts of one of NumPy's units.
func (f *field) readAsDuration(unit string) {
	if per, ok := map[string]int64{"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[unit]; ok && f.isCount() {
		f.reader.number, f.column.Type, f.column.Duration = counting(per), column.Times, true
	}
}

// readAsPeriod takes the integers for the ordinals of pandas' periods. An unknown frequency leaves the column out.
func (f *field) readAsPeriod(frequency string) {
	if !f.isCount() {
		return
	}
	ordinal, start := f.reader.number, periodStart(frequency)
	f.reader, f.column.Type = when(start != nil, reader{number: func(b []byte) float64 { return start(ordinal(b)) }}), column.Dates
}

// periodStart returns the function from a period's ordinal to its first second, or nil. An ordinal counts the base
// unit from 1970, whatever the multiple: minutes for 15min. An anchor is the period's last day, or its year's last month.
func periodStart(frequency string) func(n float64) float64 {
	const day = 86400
	unit, anchor, _ := strings.Cut(strings.TrimLeft(frequency, "0123456789"), "-")
	unit = strings.TrimSuffix(unit, "E")
	if per, ok := map[string]float64{"s": 1, "S": 1, "ms": 1e3, "L": 1e3, "us": 1e6, "U": 1e6, "ns": 1e9, "N": 1e9}[unit]; ok {
		return func(n float64) float64 { return n / per }
	}
	if seconds, ok := map[string]float64{"D": day, "h": 3600, "H": 3600, "min": 60, "T": 60}[unit]; ok {
		return func(n float64) float64 { return n * seconds }
	}
	if months, ok := map[string]float64{"M": 1, "Q": 3, "Y": 12, "A": 12}[unit]; ok {
		early := (12 - cell.Month(strings.ToLower(anchor))) % 12 // by so many months its year starts before the calendar's
		return func(n float64) float64 {
			month := int(max(-1, min(1e6, 12*1970+n*months))) - early
			if at, ok := cell.Midnight(month/12, month%12+1, 1); ok {
				return at
			}
			return math.NaN()
		}
	}
	switch unit {
	case "W": // week 1 of W-SUN starts on the Monday before 1970
		late := float64(1 + slices.Index([]string{"MON", "TUE", "WED", "THU", "FRI", "SAT"}, anchor))
		return func(n float64) float64 { return day * (7*n - 10 + late) }
	case "B": // business day 0 is a Thursday
		return func(n float64) float64 { return day * (n + 2*math.Floor((n+3)/5)) }
	}
	return nil
}
