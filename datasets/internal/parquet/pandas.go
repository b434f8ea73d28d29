package parquet

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
)

// frame is what pandas adds to a file: its index, and the types that Parquet lacks.
type frame struct {
	// Index holds the name of a field, or the description of a range, for each level.
	Index   []json.RawMessage `json:"index_columns"`
	Columns []struct {
		Field      string `json:"field_name"`
		PandasType string `json:"pandas_type"`
		NumpyType  string `json:"numpy_type"`
	} `json:"columns"`
}

func frameOf(pairs []format.KeyValue) (f frame) {
	for _, pair := range pairs {
		if pair.Key == "pandas" && json.Unmarshal([]byte(pair.Value), &f) == nil {
			return f
		}
	}
	return frame{}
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

// arrange gives the fields their types in pandas, and moves the index, which is saved last, to the front.
func (f frame) arrange(fields []field) []field {
	byName := map[string]*field{}
	for i := range fields {
		byName[fields[i].name] = &fields[i]
	}
	for _, c := range f.Columns {
		if field := byName[c.Field]; field != nil && field.reader.number != nil {
			field.retype(c.PandasType, c.NumpyType)
		}
	}
	for _, level := range f.Index {
		var name string
		if json.Unmarshal(level, &name) == nil && byName[name] != nil {
			b := &byName[name].column
			if b.Index = true; strings.HasPrefix(name, "__index_level_") {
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
	case f.column.Type == column.Times && kind == "timedelta64":
		f.column.Duration = true
	case f.column.Type != column.Numbers:
	case pandasType == "categorical":
		f.reader, f.column.Type = reader{text: func(b []byte) string { return strconv.FormatFloat(stored(b), 'f', -1, 64) }}, column.Levels
	case f.Type.V != format.Int64:
	case kind == "timedelta64":
		if per, ok := map[string]int64{"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[unit]; ok {
			f.reader.number, f.column.Type, f.column.Duration = counting(per), column.Times, true
		}
	case kind == "period":
		if start := periodStart(unit); start != nil {
			f.reader.number, f.column.Type = func(b []byte) float64 { return start(stored(b)) }, column.Dates
		}
	}
}

// periodStart returns the function from a period's number to its first second, or nil.
func periodStart(frequency string) func(n float64) float64 {
	if seconds, ok := map[string]float64{"D": 86400, "h": 3600, "H": 3600, "min": 60, "T": 60, "s": 1, "S": 1}[frequency]; ok {
		return func(n float64) float64 { return n * seconds }
	}
	if frequency == "W-SUN" { // week 1 starts on the Monday before 1970
		return func(n float64) float64 { return 86400 * (7*n - 10) }
	}
	months, ok := map[string]float64{"M": 1, "Q-DEC": 3, "Y-DEC": 12, "A-DEC": 12}[frequency]
	if !ok {
		return nil
	}
	return func(n float64) float64 {
		month := int(max(-1, min(1e6, 12*1970+n*months)))
		if at, ok := cell.Midnight(month/12, month%12+1, 1); ok {
			return at
		}
		return math.NaN()
	}
}
