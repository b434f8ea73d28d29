package data

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"regpath/datasets"
)

// A Holdout says which rows are kept out of the fit to test it on: a fraction drawn at random,
// the last so many in the file, or the latest so many by time. The zero Holdout is none.
type Holdout struct {
	Fraction     float64
	Last, Latest int
}

// split parts the complete rows into those to fit and those to hold out, each
// rising. The draw is the same on every run.
func (d *Data) split(inputs []Variable) (fitted, held []int, err error) {
	s := d.Spec
	if s.Holdout == (Holdout{}) && s.Group == nil {
		return d.rows, nil, nil
	}
	rows := d.rows
	if rows == nil {
		rows = Spread(d.Table.Rows(), d.Table.Rows())
	}
	switch clock, timed := clockOf(inputs); {
	case s.Holdout.Latest > 0 && !timed:
		err = errors.New("--holdout latest:N goes by time, so it needs a date among the inputs, or just one input; last:N goes by the file's order")
	case s.Holdout.Latest > 0:
		byTime := slices.Clone(rows)
		slices.SortStableFunc(byTime, func(i, j int) int { return cmp.Compare(clock.Values[i], clock.Values[j]) })
		cut := max(len(rows)-s.Holdout.Latest, 0)
		fitted, held = byTime[:cut], byTime[cut:]
		slices.Sort(fitted)
		slices.Sort(held)
	case s.Holdout.Last > 0:
		cut := max(len(rows)-s.Holdout.Last, 0)
		fitted, held = rows[:cut], rows[cut:]
		if timed && runsBackwards(Pick(clock.Values, rows), clock.Kind) {
			d.Notes = append(d.Notes, Warning("%s runs backwards, so last:%d holds out the earliest rows; for the others use --holdout latest:%[2]d", clock.Name, s.Holdout.Last)...)
		}
	default:
		fitted, held, err = drawGroups(d.Table, rows, s.Group, cmp.Or(s.Holdout.Fraction, 0.2))
	}
	if err != nil {
		return nil, nil, err
	}
	if len(fitted) < LeastRows {
		return nil, nil, fmt.Errorf("--holdout leaves %d of %d rows to fit, and a fit needs %d; hold out fewer", len(fitted), len(rows), LeastRows)
	}
	return fitted, held, nil
}

// clockOf returns the input that stands for time: the first date, or else the only one.
func clockOf(inputs []Variable) (Variable, bool) {
	i := slices.IndexFunc(inputs, func(v Variable) bool { return v.Kind == datasets.Time })
	return inputs[max(i, 0)], i >= 0 || len(inputs) == 1 && inputs[0].Kind == datasets.Number
}

// runsBackwards reports whether dates fall more often than they rise, or numbers nearly always do.
func runsBackwards(values []float64, kind datasets.Kind) bool {
	falls, rises := 0, 0
	for i := 1; i < len(values); i++ {
		if values[i] < values[i-1] {
			falls++
		} else if values[i] > values[i-1] {
			rises++
		}
	}
	return falls > 9*rises || kind == datasets.Time && falls > 2*rises
}

// drawGroups holds out groups at random until they make up a fraction of the rows, but never all of them.
func drawGroups(t *datasets.Table, rows []int, by []string, fraction float64) (fitted, held []int, err error) {
	groups, sizes, err := groupRows(t, rows, by)
	if err != nil {
		return nil, nil, fmt.Errorf("--group: %w", err)
	}
	drawn, wanted := make([]bool, len(sizes)), max(int(math.Round(fraction*float64(len(rows)))), 1)
	for _, group := range rand.New(rand.NewPCG(2, 2)).Perm(len(sizes))[1:] {
		if wanted > 0 {
			drawn[group], wanted = true, wanted-sizes[group]
		}
	}
	for i, row := range rows {
		if drawn[groups[i]] {
			held = append(held, row)
		} else {
			fitted = append(fitted, row)
		}
	}
	return fitted, held, nil
}

// groupRows numbers each row's group and counts the rows in each. With no columns, every row is a group.
func groupRows(t *datasets.Table, rows []int, by []string) (groups, sizes []int, err error) {
	columns, err := findAll(t, by)
	if err != nil {
		return nil, nil, err
	}
	numbers, key := map[string]int{}, []byte{}
	for _, row := range rows {
		key = key[:0]
		for _, column := range columns {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(t.Columns[column].Values[row]))
		}
		group, known := numbers[string(key)]
		if !known || columns == nil {
			group, sizes = len(sizes), append(sizes, 0)
			numbers[string(key)] = group
		}
		groups = append(groups, group)
		sizes[group]++
	}
	if len(sizes) < 2 {
		return nil, nil, fmt.Errorf("every row has the same %s, so no group can be held out", strings.Join(by, ", "))
	}
	return groups, sizes, nil
}
