package data

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/internal/clock"
)

// NoColumn is the [Variable.Column] of the row number, which serves as the
// input of a table that has no other.
const NoColumn = -1

// RowNumber is the name of that input.
const RowNumber = "row number"

// A Variable is an input or the response, at the rows used.
type Variable struct {
	// Name is the column's, or "log(name)".
	Name, Unit string
	Kind       datasets.Kind
	// Column is the variable's index in the table.
	Column int
	// Values are finite in [Data]. Those of text index Levels.
	Values []float64
	// Zone is the clock that times go by.
	Zone clock.Zone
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
	// OnLogScale is whether a response's values are logarithms that are to be shown in the column's units, and under its name.
	// Nonnegative is whether its intervals end at 0.
	OnLogScale, Nonnegative bool
	Gaps                    Gaps
}

// logarithm returns the log of v, which is missing where v is not above 0.
func (v Variable) logarithm() (Variable, error) {
	if v.Kind != datasets.Number {
		return v, fmt.Errorf("--log needs numbers, and %q holds %v", v.Name, v.Kind)
	}
	if !slices.ContainsFunc(v.Values, func(value float64) bool { return value > 0 }) {
		return v, fmt.Errorf("--log needs values above 0, and %q has none", v.Name)
	}
	v.Name, v.Unit, v.Values, v.Logged = LogName(v.Name), "", logarithms(v.Values), true
	return v, nil
}

// LogName returns the name of a column's logarithm.
func LogName(name string) string { return "log(" + name + ")" }

func logarithms(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, value := range values {
		logs[i] = math.NaN()
		if value > 0 {
			logs[i] = math.Log(value)
		}
	}
	return logs
}

// keep returns v at some rows, or at all if rows is nil.
func (v Variable) keep(rows []int) Variable {
	if rows != nil {
		v.Values = Pick(v.Values, rows)
	}
	return v
}

// summarized returns v with its range, and with only the levels that occur, sorted.
func (v Variable) summarized() Variable {
	if v.Kind == datasets.Text {
		codes := make(map[string]float64)
		for _, value := range v.Values {
			codes[v.Levels[int(value)]] = 0
		}
		levels := slices.Sorted(maps.Keys(codes))
		if len(levels) > 2 && len(levels) <= maxLevels { // of two, the later is the one that a prediction is of
			sortLevels(levels)
		}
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

// valuesOf returns v holding the values of other, with gaps filled as v's are. Text takes v's codes, and −1 for a level that v lacks.
func (v Variable) valuesOf(other Variable) Variable {
	v.Values = other.Values
	fill := v.Gaps.Fill
	if v.Kind == datasets.Text {
		codes := make([]float64, len(other.Levels))
		for i, level := range other.Levels {
			codes[i] = float64(slices.Index(v.Levels, level))
		}
		v.Values, fill = slices.Clone(other.Values), float64(slices.Index(v.Levels, MissingLevel))
		for i, level := range other.Values {
			if !math.IsNaN(level) {
				v.Values[i] = codes[int(level)]
			}
		}
	}
	if v.Gaps.Filled {
		v.Values = v.Gaps.fill(v.Values, fill)
	}
	return v
}

func (v Variable) asResponse() (Variable, error) {
	between := func(value float64) bool { return value != v.Min && value != v.Max }
	v.TwoValued = v.Min < v.Max && len(v.Values) > 2 && !slices.ContainsFunc(v.Values, between)
	v.Variance = stat.PopVariance(v.Values, nil)
	switch {
	case v.Kind == datasets.Text && (len(v.Levels) < 2 || len(v.Levels) > MostClasses):
		return v, fmt.Errorf("the response %q is text with %s; it must be numeric or have from 2 to %d classes, so choose another with -y",
			v.Name, english.Plural(len(v.Levels), "value", ""), MostClasses)
	case max(-v.Min, v.Max) > 1e150:
		return v, fmt.Errorf("the response %q reaches %g, too large to square; rescale it or use --log", v.Name, max(-v.Min, v.Max))
	case v.Min < v.Max && v.Max-v.Min < 1e-150:
		return v, fmt.Errorf("the response %q spans only %g, too little to square; rescale it", v.Name, v.Max-v.Min)
	}
	return v, nil
}

// Typical returns the median of numbers or the commonest level of text,
// from a sample if there are very many rows.
func (v Variable) Typical() float64 {
	values := Pick(v.Values, Spread(len(v.Values), 50_000))
	if known := slices.DeleteFunc(slices.Clone(values), v.IsGap); len(known) > 0 {
		values = known
	}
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

// Order returns the rows by rising value. Those that tie stay as they were.
func (v Variable) Order() []int {
	order := make([]int, len(v.Values))
	floats.ArgsortStable(slices.Clone(v.Values), order)
	return order
}

// Threshold returns the fitted value that parts the two classes of a response.
func (v Variable) Threshold() float64 { return v.Min/2 + v.Max/2 }
