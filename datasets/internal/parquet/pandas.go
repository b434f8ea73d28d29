package parquet

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/column"
)

// frame is what pandas adds to a file: its index, and the types that Parquet lacks.
type frame struct {
	// Index holds the name of a field, or the description of a range, for each level.
	Index   []json.RawMessage `json:"index_columns"`
	Columns []struct {
		Field      string                    `json:"field_name"`
		PandasType string                    `json:"pandas_type"`
		NumpyType  string                    `json:"numpy_type"`
		Metadata   struct{ Timezone string } `json:"metadata"`
	} `json:"columns"`
}

func frameOf(description string) (f frame) {
	if json.Unmarshal([]byte(description), &f) != nil {
		return frame{}
	}
	return f
}

// rangeIndex makes the index that is saved only as a start and a step, unless it just counts the rows.
func (f frame) rangeIndex(rows int) (b column.Builder, ok bool) {
	var r struct {
		Name              string
		Start, Stop, Step float64
	}
	if len(f.Index) != 1 || json.Unmarshal(f.Index[0], &r) != nil || r.Name == "" && r.Start == 0 && r.Step == 1 ||
		math.Ceil((r.Stop-r.Start)/r.Step) != float64(rows) {
		return b, false
	}
	b = column.Builder{Name: r.Name, Type: column.Numbers, Index: true}
	for row := range rows {
		b.SetNumber(row, r.Start+float64(row)*r.Step)
	}
	return b, true
}

// arrange gives the fields their types in pandas and their zones, and moves the index, which is saved last, to the front.
func (f frame) arrange(fields []field) []field {
	byName := map[string]*field{}
	for i := range fields {
		byName[fields[i].name] = &fields[i]
	}
	for _, c := range f.Columns {
		if field := byName[c.Field]; field != nil && field.reader.number != nil {
			field.retype(c.PandasType, c.NumpyType)
			field.zone = cmp.Or(c.Metadata.Timezone, field.zone)
		}
	}
	for i := range fields {
		if field := &fields[i]; field.zone != "" && field.column.Type == column.Dates {
			field.column.SetZone(field.zone)
		}
	}
	for _, level := range f.Index {
		var name string
		if json.Unmarshal(level, &name) == nil && byName[name] != nil {
			b := &byName[name].column
			b.Index = true
			if strings.HasPrefix(name, "__index_level_") {
				b.Name = ""
			}
		}
	}
	index := slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return !f.column.Index })
	return append(index, slices.DeleteFunc(fields, func(f field) bool { return f.column.Index })...)
}

// retype knows categories of numbers, and the integers that stand for lengths of time and for periods.
func (f *field) retype(pandasType, numpyType string) {
	kind, unit, _ := strings.Cut(strings.TrimSuffix(numpyType, "]"), "[")
	stored := f.reader.number
	switch {
	case kind == "timedelta64" && f.column.Type == column.Times:
		f.column.Duration = true
	case kind == "timedelta64":
		f.readAsDuration(unit)
	case kind == "period":
		f.readAsPeriod(unit)
	case pandasType == "categorical" && f.column.Type == column.Numbers:
		f.reader, f.column.Type = reader{text: func(b []byte) string { return strconv.FormatFloat(stored(b), 'f', -1, 64) }}, column.Levels
	}
}
