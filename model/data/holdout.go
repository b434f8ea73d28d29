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

// withoutGroups returns the table with the columns of the groups out of the way of guesses.
func (s Spec) withoutGroups(t *datasets.Table) (*datasets.Table, error) {
	if s.Group == nil {
		return t, nil
	}
	t, err := t.Drop(s.Group)
	if err != nil {
		return nil, fmt.Errorf("--group: %w", err)
	}
	return t, nil
}

// split parts the complete rows into those to fit and those to hold out, each
// rising. The draw is the same on every run.
func (d *Data) split(inputs []Variable, response Variable, omitted []bool) (fitted, held []int, err error) {
	s := d.Spec
	if s.Holdout == (Holdout{}) && s.Group == nil {
		return d.rows, nil, nil
	}
	rows := d.rows
	if rows == nil {
		rows = Spread(d.Table.Rows(), d.Table.Rows())
	}
	switch clock, timed := clockOf(d.Table, inputs); {
	case s.Holdout.Latest > 0 && !timed:
		err = errors.New("--holdout latest:N goes by time, so it needs a column of dates, years or times, or just one input; last:N goes by the file's order")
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
		fitted, held, err = d.draw(rows, response, omitted)
	}
	if err != nil {
		return nil, nil, err
	}
	if len(fitted) < LeastRows {
		return nil, nil, fmt.Errorf("--holdout leaves %d of %d rows to fit, and a fit needs %d; hold out fewer", len(fitted), len(rows), LeastRows)
	}
	return fitted, held, nil
}

// clockOf returns the whole column that stands for time: the first date among the inputs, or else the table's time,
// or else the only input. An only input that is itself a time comes before the table's.
func clockOf(t *datasets.Table, inputs []Variable) (Variable, bool) {
	if i := slices.IndexFunc(inputs, func(v Variable) bool { return v.Kind == datasets.Time }); i >= 0 {
		return inputs[i], true
	}
	alone := len(inputs) == 1 && inputs[0].Kind == datasets.Number
	clocks := t.Clocks()
	if len(clocks) == 0 || alone && slices.Contains(clocks, inputs[0].Column) {
		return inputs[0], alone
	}
	return variable(t.Columns[clocks[0]], clocks[0]), true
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

// draw parts the complete rows at random. It holds out groups until they make up a fraction of the rows, but never all of them.
// Rows with gaps take part in the draw, so it is the same whichever columns are fitted.
func (d *Data) draw(complete []int, response Variable, omitted []bool) (fitted, held []int, err error) {
	by, err := FindColumns(d.Table, "--group", d.Spec.Group, response.Column)
	if err != nil {
		return nil, nil, err
	}
	rows := slices.DeleteFunc(Spread(len(omitted), len(omitted)), func(row int) bool { return omitted[row] })
	groups, sizes := groupRows(d.Table, rows, by)
	if len(sizes) < 2 {
		return nil, nil, fmt.Errorf("--group: every row has the same %s, so no group can be held out", strings.Join(d.Spec.Group, ", "))
	}
	fraction := cmp.Or(d.Spec.Holdout.Fraction, 0.2)
	drawn, wanted := make([]bool, len(sizes)), max(int(math.Round(fraction*float64(len(rows)))), 1)
	for _, group := range rand.New(rand.NewPCG(2, 2)).Perm(len(sizes))[1:] {
		if wanted > 0 {
			drawn[group], wanted = true, wanted-sizes[group]
		}
	}
	for _, row := range complete {
		if i, _ := slices.BinarySearch(rows, row); drawn[groups[i]] {
			held = append(held, row)
		} else {
			fitted = append(fitted, row)
		}
	}
	if held == nil {
		return nil, nil, errors.New("every row that --holdout drew has a missing value; hold out more")
	}
	return fitted, held, nil
}

// groupRows numbers each row's group and counts the rows in each. With no columns, every row is a group.
func groupRows(t *datasets.Table, rows, columns []int) (groups, sizes []int) {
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
	return groups, sizes
}
