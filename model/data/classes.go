package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/internal/expr"
)

// MostClasses is the most values that a response of text may have.
const MostClasses = maxLevels

// ManyClasses reports whether a response is three or more classes. Its values then index its levels.
func (v Variable) ManyClasses() bool { return len(v.Levels) > 2 }

// ClassCount returns their number if there are many, and otherwise 0.
func (v Variable) ClassCount() int {
	if v.ManyClasses() {
		return len(v.Levels)
	}
	return 0
}

// FlatError returns the mean squared error of the best constant: the response's variance, or the sum of those of its classes' indicators.
func (d *Data) FlatError() (sum float64) {
	y := d.Response
	if !y.ManyClasses() {
		return stat.PopVariance(y.Values, d.Weights)
	}
	for class := range y.Levels {
		share := d.Share(func(i int) bool { return y.Values[i] == float64(class) })
		sum += share * (1 - share)
	}
	return sum
}

// asClasses returns a whole column of numbers as text, unless it has just two values, which are classes as they stand.
func (v Variable) asClasses(t *datasets.Table) (Variable, error) {
	if v.Kind == datasets.Text {
		return v, nil
	}
	text, few := v.levelled(t, MostClasses)
	if !few {
		return v, fmt.Errorf("--classes needs a response of at most %d different numbers, and %q is not that", MostClasses, v.Name)
	}
	if len(text.Levels) <= 2 {
		return v, nil
	}
	return text, nil
}

// levelled makes a level of each value that the kept rows of a whole column hold. It fails on times, and on more than most values.
func (v Variable) levelled(t *datasets.Table, most int) (text Variable, few bool) {
	var seen []float64
	text = v
	text.Kind, text.Unit, text.Levels, text.Values = datasets.Text, "", nil, slices.Repeat([]float64{math.NaN()}, len(v.Values))
	for row, value := range v.Values {
		if math.IsNaN(value) || !t.Keeps(row) {
			continue
		}
		if !slices.Contains(seen, value) {
			seen, text.Levels = append(seen, value), append(text.Levels, strconv.FormatFloat(value, 'f', -1, 64))
		}
		text.Values[row] = float64(slices.Index(seen, value))
		if len(seen) > most || v.Kind == datasets.Time {
			return v, false
		}
	}
	return text, true
}

// checkClasses refuses a response that is no more than names, and warns of a class that has one row.
func (d *Data) checkClasses() error {
	y := d.Response
	if !y.ManyClasses() && !y.TwoValued {
		return nil
	}
	names, counts := y.Levels, make([]int, max(len(y.Levels), 2))
	if names == nil {
		names = []string{fmt.Sprint(y.Min), fmt.Sprint(y.Max)}
	}
	for _, value := range y.Values {
		counts[int(math.Round((value-y.Min)/(y.Max-y.Min)*float64(len(counts)-1)))]++
	}
	var lone []string
	for class, count := range counts {
		if count == 1 {
			lone = append(lone, strconv.Quote(names[class]))
		}
	}
	switch {
	case 2*len(lone) > len(counts) && y.ManyClasses():
		return fmt.Errorf("the response %q is text with %d values, most of them in one row each, so they are not classes; choose another with -y", y.Name, len(counts))
	case lone != nil:
		d.Notes = append(d.Notes, Warning("the %s %s %s only one row, which leave-one-out cannot get right",
			english.PluralWord(len(lone), "class", "classes"), firstFew(lone), english.PluralWord(len(lone), "has", "have"))...)
	}
	return nil
}

// checkHeldClasses says if the held-out rows have a class that the fitted ones lack. whole is the response at every row.
func (d *Data) checkHeldClasses(whole Variable) error {
	i := slices.Index(d.HeldOut.Response.Values, -1)
	if whole.Kind != datasets.Text || i < 0 {
		return nil
	}
	fault := fmt.Sprintf("every row of the class %q is held out, so the fit cannot know it", whole.Levels[int(whole.Values[d.HeldOut.rows[i]])])
	if !d.Response.ManyClasses() {
		return errors.New(fault + "; hold out a fraction, such as --holdout 0.2")
	}
	d.Notes = append(d.Notes, Warning("%s", fault)...)
	return nil
}

// Classes returns the rows of each class, in the order of their values. It is nil for a class that has none.
func (d *Data) Classes() []*Data { return d.lazy.classes() }

func (d *Data) splitClasses() []*Data {
	rows := make([][]int, max(len(d.Response.Levels), 2))
	for i, value := range d.Response.Values {
		switch {
		case d.Response.ManyClasses() && value >= 0:
			rows[int(value)] = append(rows[int(value)], i)
		case d.Response.ManyClasses():
		case value == d.Response.Min:
			rows[0] = append(rows[0], i)
		default:
			rows[1] = append(rows[1], i)
		}
	}
	classes := make([]*Data, len(rows))
	for class, own := range rows {
		if own != nil {
			classes[class] = d.Subset(own)
		}
	}
	return classes
}

// Indicator returns the data with a response that is 1 in the rows of one of several classes, and 0 in the rest.
func (d *Data) Indicator(class int) *Data {
	values := make([]float64, d.Rows())
	for i, label := range d.Response.Values {
		if label == float64(class) {
			values[i] = 1
		}
	}
	other := d.Measuring(d.Response.Name+" = "+d.Response.Levels[class], values)
	other.Response.Min, other.Response.Max, other.Response.TwoValued = 0, 1, true
	return other
}

// ClassNamed returns the index of one of several classes. No name stands for the first.
func (v Variable) ClassNamed(name string) (int, error) {
	class := slices.Index(v.Levels, name)
	switch {
	case name == "":
		return 0, nil
	case !v.ManyClasses():
		return 0, fmt.Errorf("--class picks one of three or more classes, which %q is not", v.Name)
	case class < 0:
		return 0, fmt.Errorf("--class %q is not a class of %q%s; they are %s", name, v.Name, expr.Suggest(name, v.Levels), firstMany(v.Levels))
	}
	return class, nil
}

// ClassOf names the class that a value stands for: the index of one of several, or a value on one side of two. It is empty for NaN.
func (v Variable) ClassOf(value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case v.ManyClasses():
		return v.Levels[int(value)]
	}
	side, end := 0, v.Min
	if value > v.Threshold() {
		side, end = 1, v.Max
	}
	if v.Levels != nil {
		return v.Levels[side]
	}
	return strconv.FormatFloat(end, 'f', -1, 64)
}
