package model

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
)

// NoColumn is the [Variable.Column] of the row number, which serves as the
// input of a table that has no other.
const NoColumn = -1

const rowNumber = "row number"

// A Variable is an input or the response, at the rows used.
type Variable struct {
	// Name is the column's, or "log(name)".
	Name, Unit string
	Kind       datasets.Kind
	// Column is the variable's index in the table.
	Column int
	// Values are finite in [Data]. Those of text index Levels.
	Values []float64
	// Levels are the distinct values of text, sorted.
	Levels   []string
	Min, Max float64
	// Variance divides by the number of rows. It is set for the response.
	Variance float64
	// TwoValued is whether a response takes just the values Min and Max,
	// which makes the fit a classification.
	TwoValued bool
	// Logged is whether the values are logarithms of the column's.
	Logged bool
}

// variables returns the inputs that s asks for and then the response, at every row of the table.
func (source *Source) variables(s Settings) ([]Variable, error) {
	selection, err := source.Table.Select(s.X, s.Y)
	if s.Kernel.Precomputed() {
		selection, err = source.matrixSelection(s)
	}
	if err != nil {
		return nil, err
	}
	logged, err := source.findAll(s.Log)
	if err != nil {
		return nil, fmt.Errorf("--log: %w", err)
	}

	var variables []Variable
	if len(selection.X) == 0 {
		variables = append(variables, source.rowNumbers())
	}
	for _, i := range append(selection.X, selection.Y) {
		v := source.variable(i)
		if slices.Contains(logged, i) {
			if v, err = v.logarithm(); err != nil {
				return nil, err
			}
		}
		variables = append(variables, v)
	}
	return variables, nil
}

// variable returns a whole column, gaps included.
func (source *Source) variable(i int) Variable {
	c := source.Columns[i]
	return Variable{Name: c.Name, Unit: c.Unit, Kind: c.Kind, Column: i, Values: c.Values, Levels: c.Levels}
}

func (source *Source) rowNumbers() Variable {
	v := Variable{Name: rowNumber, Column: NoColumn, Values: make([]float64, source.Rows())}
	for i := range v.Values {
		v.Values[i] = float64(i + 1)
	}
	return v
}

// findAll returns the columns that refs name. A ref that is no column's name may be a list.
func (source *Source) findAll(refs []string) ([]int, error) {
	var columns []int
	for _, ref := range refs {
		column, err := source.Find(ref)
		switch {
		case err == nil:
			columns = append(columns, column)
		case !strings.Contains(ref, ","):
			return nil, err
		default:
			listed, err := source.findAll(strings.Split(ref, ","))
			if err != nil {
				return nil, err
			}
			columns = append(columns, listed...)
		}
	}
	return columns, nil
}

// logarithm returns the log of v, which is missing where v is not above 0.
func (v Variable) logarithm() (Variable, error) {
	if v.Kind != datasets.Number {
		return v, fmt.Errorf("--log needs numbers, and %q holds %v", v.Name, v.Kind)
	}
	if !slices.ContainsFunc(v.Values, func(value float64) bool { return value > 0 }) {
		return v, fmt.Errorf("--log needs values above 0, and %q has none", v.Name)
	}
	v.Name, v.Unit, v.Values, v.Logged = logName(v.Name), "", logarithms(v.Values), true
	return v, nil
}

func logName(name string) string { return "log(" + name + ")" }

func logarithms(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, value := range values {
		if logs[i] = math.NaN(); value > 0 {
			logs[i] = math.Log(value)
		}
	}
	return logs
}

// keep returns v at some rows, or at all if rows is nil.
func (v Variable) keep(rows []int) Variable {
	if rows != nil {
		v.Values = pick(v.Values, rows)
	}
	return v
}

func pick(values []float64, rows []int) []float64 {
	picked := make([]float64, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// summarized returns v with its range, and with only the levels that occur, sorted.
func (v Variable) summarized() Variable {
	if v.Kind == datasets.Text {
		codes := make(map[string]float64)
		for _, value := range v.Values {
			codes[v.Levels[int(value)]] = 0
		}
		levels := slices.Sorted(maps.Keys(codes))
		for code, level := range levels {
			codes[level] = float64(code)
		}
		values := make([]float64, len(v.Values))
		for i, value := range v.Values {
			values[i] = codes[v.Levels[int(value)]]
		}
		v.Values, v.Levels = values, levels
	}
	v.Min, v.Max = floats.Min(v.Values), floats.Max(v.Values)
	return v
}

// valuesOf returns v holding the values of other. Text takes v's codes, and −1 for a level that v lacks.
func (v Variable) valuesOf(other Variable) Variable {
	v.Values = other.Values
	if v.Kind == datasets.Text {
		v.Values = make([]float64, len(other.Values))
		for i, level := range other.Values {
			if v.Values[i] = level; math.IsNaN(level) {
				continue
			}
			code, known := slices.BinarySearch(v.Levels, other.Levels[int(level)])
			if v.Values[i] = float64(code); !known {
				v.Values[i] = -1
			}
		}
	}
	return v
}

func (v Variable) asResponse() (Variable, error) {
	between := func(value float64) bool { return value != v.Min && value != v.Max }
	v.TwoValued = v.Min < v.Max && len(v.Values) > 2 && !slices.ContainsFunc(v.Values, between)
	v.Variance = stat.PopVariance(v.Values, nil)
	switch {
	case v.Kind == datasets.Text && len(v.Levels) != 2:
		return v, fmt.Errorf("the response %q is text with %s; it must be numeric or have two values, so choose another with -y",
			v.Name, english.Plural(len(v.Levels), "value", ""))
	case max(-v.Min, v.Max) > 1e150:
		return v, fmt.Errorf("the response %q reaches %g, too large to square; rescale it or use --log", v.Name, max(-v.Min, v.Max))
	case v.Min < v.Max && v.Max-v.Min < 1e-150:
		return v, fmt.Errorf("the response %q spans only %g, too little to square; rescale it", v.Name, v.Max-v.Min)
	}
	return v, nil
}

// typical returns the median of numbers or the commonest level of text,
// from a sample if there are very many rows.
func (v Variable) typical() float64 {
	values := pick(v.Values, spreadRows(len(v.Values), 50_000))
	if v.Kind == datasets.Text {
		counts := make([]float64, len(v.Levels))
		for _, value := range values {
			counts[int(value)]++
		}
		return float64(floats.MaxIdx(counts))
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]/2 + values[len(values)/2]/2
}

// spreadRows returns up to n of total rows, rising and always the same: one at
// random from each of n equal stretches. A fixed stride would beat against
// anything periodic in the file.
func spreadRows(total, n int) []int {
	rows := make([]int, min(n, total))
	random := rand.NewPCG(1, 1)
	for i := range rows {
		from, to := int64(i)*int64(total)/int64(len(rows)), int64(i+1)*int64(total)/int64(len(rows))
		rows[i] = int(from + int64(random.Uint64()%uint64(to-from)))
	}
	return rows
}
