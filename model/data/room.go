package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

const (
	// UsualMemory is what the data may take, and a decomposition too, unless the user says otherwise.
	UsualMemory = 2 << 30
	// Slight is so few bytes of data that they go with the program's own, and not against the user's limit.
	Slight = 32 << 20
)

// A Room is the memory that data may take. The zero Room has [UsualMemory].
type Room struct {
	// Given, unless it is 0, is the user's limit on the table, the data and a decomposition together.
	Given int64
	// Most, unless it is 0, is the machine's limit on the data, whatever is given.
	Most int64
	// Budget is charged for the data for as long as that is in use.
	Budget *jobs.Budget

	// beside is the bytes of other data that is held meanwhile.
	beside int64
}

// TableBytes returns about how much memory a table takes.
func TableBytes(t *datasets.Table) (bytes int64) {
	const header = 16
	for _, column := range t.Columns {
		bytes += 8 * int64(len(column.Values))
		for _, level := range column.Levels {
			bytes += header + int64(len(level))
		}
	}
	return bytes
}

// RoomBeside returns the room for further data from the same table, while d is held.
func (d *Data) RoomBeside() Room {
	room := d.Spec.Room
	room.beside += d.bytes
	return room
}

// Reselect takes other data from d's table, in the room that d leaves.
func (d *Data) Reselect(s Spec) (*Data, error) {
	s.Room = d.RoomBeside()
	return Select(d.Table, s)
}

// Spare returns what the data and its table leave of the user's limit, or 0 if they do not count against one.
func (d *Data) Spare() int64 { return d.spare }

// A shortage is the refusal of data that would not fit.
type shortage struct{ error }

// Shortage returns a warning that inputs were passed over if err is for want of memory, and otherwise nothing.
func Shortage(err error) []datasets.Note {
	if _, short := errors.AsType[shortage](err); !short {
		return nil
	}
	return Warning("the learning kept to the inputs as they were, for want of memory: %v", err)
}

// A bulk is the size of data that has yet to be made.
type bulk struct {
	rows, inputs, indicators, features int
	bytes                              int64
}

// measure returns the size of the data that whole columns would make at d's rows and so many held out, with the copies that work on it takes.
func (d *Data) measure(variables []Variable, held int) bulk {
	last := len(variables) - 1
	b, copied := bulk{rows: len(variables[last].Values), inputs: last}, 0
	if d.rows != nil {
		b.rows = len(d.rows)
	}
	for _, v := range variables[:last] {
		gappy := d.Spec.FillGaps && slices.ContainsFunc(v.Values, math.IsNaN)
		if v.Kind != datasets.Text {
			b.features++
			if gappy {
				b.features++
			}
		} else if levels := v.levelsAt(d.rows); levels <= maxLevels { // one with more has a refusal of its own
			b.features, b.indicators = b.features+levels, b.indicators+levels
		}
		if v.Kind == datasets.Text || v.Logged || gappy || d.rows != nil {
			copied++
		}
	}

	// The linear yardstick scales its rows afresh, and a picture or an average has points of its own.
	const yardstickRows, points = 20_000, 1000
	further := min(b.rows, yardstickRows)
	for _, sample := range [...]int{8000, 20_000, 100_000} { // of the map, of the search and the yardstick, and of the residuals
		if sample < b.rows {
			further += sample
		}
	}
	if variables[last].twoValuedAt(d.rows) { // each class is drawn from a copy
		further += b.rows
	}
	b.rows += held
	b.bytes = 8 * (int64(b.features)*int64(b.rows+further+points) + int64(copied+1)*int64(b.rows) + int64(b.inputs)*int64(further))
	if d.Spec.Operator != (solver.Operator{}) && !d.Spec.Matrix {
		b.bytes += solver.OperatorBytes(b.rows)
	}
	return b
}

// each calls visit with v's value at some rows, or at all if rows is nil, until that returns false.
func (v Variable) each(rows []int, visit func(float64) bool) {
	if rows == nil {
		slices.Values(v.Values)(visit)
		return
	}
	slices.Values(rows)(func(row int) bool { return visit(v.Values[row]) })
}

func (v Variable) levelsAt(rows []int) (count int) {
	seen := make([]bool, len(v.Levels))
	v.each(rows, func(code float64) bool {
		if !math.IsNaN(code) && !seen[int(code)] {
			seen[int(code)] = true
			count++
		}
		return count < len(seen)
	})
	return count
}

func (v Variable) twoValuedAt(rows []int) bool {
	var seen []float64
	v.each(rows, func(value float64) bool {
		if !slices.Contains(seen, value) {
			seen = append(seen, value)
		}
		return len(seen) <= 2
	})
	return len(seen) == 2
}

// reserve refuses data of a size that its room has no place for. Otherwise it returns the function that gives the place up.
func (d *Data) reserve(b bulk) (release func(), err error) {
	room := d.Spec.Room
	need, limit := b.bytes+room.beside, int64(UsualMemory)
	// Of a limit that is given, a quarter is kept for the decomposition.
	counted := need + TableBytes(d.Table) - Slight
	enough := counted + counted/3 + 1
	switch most := cmp.Or(room.Budget.MostData(), math.MaxInt64); {
	case need > most:
		return nil, b.refusal(need, "the limit here is "+ibytes(most), "")
	case room.Most > 0 && need-Slight > room.Most:
		return nil, b.refusal(need, "this machine allows "+ibytes(room.Most), "")
	case room.Given > 0 && enough > room.Given:
		return nil, b.refusal(need, fmt.Sprintf("--memory %s must also hold the table and the decomposition", ibytes(room.Given)), raise(enough))
	case room.Given == 0 && room.Budget == nil && need > limit:
		return nil, b.refusal(need, "the usual limit is "+ibytes(limit), raise(enough))
	}
	d.bytes = b.bytes
	if room.Given > 0 && counted > 0 {
		d.spare = room.Given - counted
	}
	if release, err = room.Budget.Reserve(b.bytes); err != nil {
		return nil, shortage{err}
	}
	return release, nil
}

func (b bulk) refusal(need int64, limit, raise string) error {
	inputs := english.Plural(b.inputs, "input", "")
	if b.indicators > 0 {
		inputs += fmt.Sprintf(", whose text makes %s indicators,", humanize.Comma(int64(b.indicators)))
	}
	return shortage{fmt.Errorf("%s rows of %s need %s of memory, and %s; %sname fewer inputs in -x, or take fewer rows",
		humanize.Comma(int64(b.rows)), inputs, ibytes(need), limit, raise)}
}

// raise returns the advice to allow so many bytes, rounded up.
func raise(bytes int64) string {
	if bytes > 1<<30 {
		return fmt.Sprintf("give --memory %dGiB, ", (bytes-1)>>30+1)
	}
	return fmt.Sprintf("give --memory %dMiB, ", (bytes-1)>>20+1)
}

func ibytes(bytes int64) string { return humanize.IBytes(uint64(bytes)) }
