package data

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/solver"
)

// Select takes from a table the rows and columns that s asks for. It refuses, before making them, more than s has room for.
func Select(t *datasets.Table, s Spec) (*Data, error) {
	s, err := s.withOperator(t)
	if err != nil {
		return nil, err
	}
	mended := false
	if s.FillGaps {
		t, mended = t.WithoutCodes()
	}
	t, weights, err := s.withoutWeights(t)
	if err != nil {
		return nil, err
	}
	if t, err = s.withoutGroups(t); err != nil {
		return nil, err
	}
	variables, err := columnsFor(t, s)
	if err == nil {
		err = s.rescale(&variables[len(variables)-1], weights)
	}
	if err != nil {
		return nil, err
	}
	if err := s.addPoints(variables); err != nil {
		return nil, err
	}
	d := &Data{Table: t, Spec: s, Notes: slices.Clone(t.Notes), Mended: mended}
	return d.withRowsOf(variables, weights)
}

// withRowsOf completes data from whole columns, the response last, once it has chosen their rows.
func (d *Data) withRowsOf(variables []Variable, weights *Variable) (*Data, error) {
	t, s := d.Table, d.Spec
	omitted, err := s.omitted(t, len(variables[0].Values))
	if err != nil {
		return nil, err
	}
	inputs, response := variables[:len(variables)-1], variables[len(variables)-1]
	for _, v := range variables {
		if err := d.checkPresent(v, omitted); err != nil && (!s.Optional || v.Column == response.Column) {
			return nil, err
		}
	}
	d.omitStrays(inputs, omitted)
	if s.Forecast && len(inputs) == 1 {
		if err := d.keepOneSeries(inputs[0], response, omitted); err != nil {
			return nil, err
		}
		d.noteUnused(inputs[0], response)
	}
	needed := slices.Clone(variables)
	if s.FillGaps {
		d.tame(inputs, response, omitted)
		needed = append(neededOf(inputs), response)
	}
	var columns []int
	for _, v := range variables {
		columns = append(columns, v.Column)
	}
	if weights != nil {
		needed, columns = append(needed, *weights), append(columns, weights.Column)
		if err := d.screenWeights(*weights, omitted); err != nil {
			return nil, err
		}
	}
	d.Notes = append(d.Notes, NotesOnAll(t, columns)...)
	d.Notes = slices.Concat(d.Notes, guessNotes(t, s, variables), s.editNotes())
	if d.Guessed = (s.Y == "" || s.GuessedY) && !t.NamesResponse(response.Column); d.Guessed {
		d.Notes = append(d.Notes, GuessedResponse(t.Columns[response.Column].Name))
	}
	if kept := d.keepComplete(needed, omitted); kept < LeastRows {
		return nil, fmt.Errorf("a fit needs at least %d complete rows, and there %s %s%s",
			LeastRows, english.PluralWord(kept, "is", "are"), english.Plural(kept, "row", ""), d.inSubset())
	}

	var held []int
	if d.rows, held, err = d.split(inputs, response, omitted); err != nil {
		return nil, err
	}
	discounted, err := d.discount(len(response.Values))
	if err != nil {
		return nil, err
	}
	return d.filled(variables, weights, held, discounted)
}

// filled completes data whose rows are known, from whole columns.
func (d *Data) filled(variables []Variable, weights *Variable, held, discounted []int) (*Data, error) {
	switch {
	case d.Spec.Operator != solver.Operator{}:
	case d.Spec.Matrix:
		variables = matrixColumns(variables, d.rows)
	case d.Spec.Optional:
		variables = d.withoutConstants(variables)
	}
	release, err := d.reserve(d.measure(variables, len(held)))
	if err != nil {
		return nil, err
	}
	if err = d.fill(variables); err == nil {
		d.Design, err = d.design()
	}
	if err == nil {
		err = d.operate()
	}
	if err == nil && held != nil {
		d.HeldOut = d.others(variables, held)
		err = d.checkHeldClasses(variables[len(variables)-1])
	}
	if err == nil && discounted != nil {
		d.Discounted = d.others(variables, discounted)
		d.noteDiscounted()
	}
	if err == nil && weights != nil {
		err = d.weigh(*weights)
	}
	if err != nil {
		release()
		return nil, err
	}
	runtime.AddCleanup(d.Design.X, func(release func()) { release() }, release)
	return d.sealed(), nil
}

// withoutConstants returns whole columns without the inputs that are constant at d's rows, unless all are.
func (d *Data) withoutConstants(variables []Variable) []Variable {
	last := len(variables) - 1
	varying := slices.DeleteFunc(slices.Clone(variables[:last]), func(v Variable) bool { return !v.varies(d.rows) })
	if len(varying) == 0 {
		return variables
	}
	return append(varying, variables[last])
}

// inSubset qualifies a remark on the rows, if they are not all of the table's.
func (d *Data) inSubset() string {
	if d.Table.KeptRows() < d.Table.Rows() {
		return " among the rows that --where keeps"
	}
	return ""
}

// fill takes the inputs and then the response from whole columns.
func (d *Data) fill(variables []Variable) (err error) {
	last := len(variables) - 1
	by, noBy := d.Table.Find(d.Spec.By)
	for _, whole := range variables[:last] {
		input := whole.keep(d.rows)
		constant := !input.varies(nil)
		if constant && d.Spec.By != "" && noBy == nil && by == input.Column {
			return fmt.Errorf("--by needs two values or more, and %q has one%s", input.Name, d.inSubset())
		}
		if constant && !d.Spec.Matrix {
			return fmt.Errorf("the input %q is constant%s, so nothing can be learned from it; choose another with -x", input.Name, d.inSubset())
		}
		if d.Spec.FillGaps {
			input = input.Filling()
		}
		d.Inputs = append(d.Inputs, input.summarized())
	}
	d.noteGaps(variables[:last])
	if d.Response, err = variables[last].keep(d.rows).summarized().asResponse(); err != nil {
		return err
	}
	return cmp.Or(d.checkClasses(), d.checkScale())
}

// others returns other rows of the same whole columns, with text coded as it is in d.
func (d *Data) others(variables []Variable, rows []int) *Data {
	other := &Data{Table: d.Table, Spec: d.Spec, Design: d.Design, Forward: d.Forward, rows: rows, Response: d.Response.valuesOf(variables[len(d.Inputs)].keep(rows))}
	for i, input := range d.Inputs {
		other.Inputs = append(other.Inputs, input.valuesOf(variables[i].keep(rows)))
	}
	other.Design.X = d.Design.Encode(other.Columns())
	return other.sealed()
}

// keepComplete finds the rows to use, notes those that are dropped, and returns how many are left.
func (d *Data) keepComplete(variables []Variable, omitted []bool) int {
	total := len(variables[0].Values)
	lacking := make([]bool, total)
	var culprits []string
	for _, v := range variables {
		guilty := false
		for row, value := range v.Values {
			if math.IsNaN(value) && !omitted[row] {
				lacking[row], guilty = true, true
			}
		}
		if guilty {
			culprits = append(culprits, v.Name)
		}
	}
	if culprits == nil && !slices.Contains(omitted, true) {
		return total
	}

	var lines []string
	dropped := 0
	d.rows = make([]int, 0, total)
	for row, lacks := range lacking {
		switch {
		case lacks:
			dropped++
			if len(lines) < 4 {
				lines = append(lines, strconv.Itoa(d.Table.Line(row)))
			}
		case !omitted[row]:
			d.rows = append(d.rows, row)
		}
	}
	d.Dropped += dropped
	if dropped > 0 {
		total -= d.Table.Rows() - d.Table.KeptRows()
		d.Notes = append(d.Notes, datasets.Note{
			Warning: 2*dropped > total,
			Text: fmt.Sprintf("dropped %s of %s rows with no value of %s (%s %s)",
				humanize.Comma(int64(dropped)), humanize.Comma(int64(total)), anyOf(culprits),
				english.PluralWord(dropped, "line", ""), firstFew(lines)),
		})
	}
	return len(d.rows)
}

func anyOf(columns []string) string {
	if len(columns) > 2 {
		return fmt.Sprintf("%s or of %d other columns", columns[0], len(columns)-1)
	}
	return strings.Join(columns, " or ")
}
