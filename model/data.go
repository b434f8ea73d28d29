package model

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
)

// leastRows is the fewest rows that leave-one-out means anything on.
const leastRows = 2

// Data is the part of a table that is fitted. It is immutable.
type Data struct {
	Source   *Source
	Inputs   []Variable
	Response Variable
	// HeldOut holds the rows that are kept for testing, if any are. They are not among the rows used.
	HeldOut *Data
	// Dropped counts the rows that lack a usable value. Rows omitted on request are not among them.
	Dropped int
	// Notes say what was guessed or dropped.
	Notes []datasets.Note

	// rows holds the table row, from 0, of each row used; nil if all are.
	rows   []int
	design design
	// asGiven is whether the columns and their scaling are the defaults.
	asGiven bool
	classes func() [2]*Data
	// order lists the rows so that neighbours are next to each other, or is nil if they are.
	order   func() []int
	numbers func() Variable
	// matrix is whether the inputs are a precomputed kernel matrix.
	matrix bool
}

// Rows returns the number of rows used.
func (d *Data) Rows() int { return len(d.Response.Values) }

// RowNumber returns the number, from 1, that the i-th row used has in the table.
func (d *Data) RowNumber(i int) int {
	if d.rows == nil {
		return i + 1
	}
	return d.rows[i] + 1
}

// Index is the inverse of [Data.RowNumber]. It reports false for a row that is not used.
func (d *Data) Index(number int) (i int, used bool) {
	if d.rows == nil {
		return number - 1, 0 < number && number <= d.Rows()
	}
	return slices.BinarySearch(d.rows, number-1)
}

// InputNames returns the names of the inputs.
func (d *Data) InputNames() []string {
	names := make([]string, len(d.Inputs))
	for i, input := range d.Inputs {
		names[i] = input.Name
	}
	return names
}

// RowNumbers returns the number of each row used, as a variable to draw against.
func (d *Data) RowNumbers() Variable { return d.numbers() }

func (d *Data) countRows() Variable {
	v := Variable{Name: rowNumber, Column: NoColumn, Values: make([]float64, d.Rows())}
	for i := range v.Values {
		v.Values[i] = float64(d.RowNumber(i))
	}
	return v.summarized()
}

// deferred sets up what is worked out only if it is asked for.
func (d *Data) deferred() *Data {
	d.classes, d.order, d.numbers = sync.OnceValue(d.splitClasses), sync.OnceValue(d.neighbourOrder), sync.OnceValue(d.countRows)
	return d
}

// Load reads the table that s names and takes from it the rows and columns to fit.
func Load(ctx context.Context, w World, s Settings) (*Data, error) {
	source, err := Open(ctx, w, s)
	if err != nil {
		return nil, err
	}
	return source.Select(s)
}

// Select takes from the table the rows and columns that s asks for.
func (source *Source) Select(s Settings) (*Data, error) {
	if s.Kernel.Precomputed() {
		s.Scale = Unscaled
	}
	d, err := source.take(s)
	if err == nil {
		d.design, err = newDesign(d.Inputs, d.Response.Values, s.Scale)
	}
	if err != nil {
		return nil, s.blame(err)
	}
	if d.HeldOut != nil {
		d.HeldOut.design = d.design.of(d.HeldOut.Inputs)
	}
	d.asGiven = len(s.X) == 0 && s.Y == "" && len(s.Log) == 0 && s.Scale == Standard
	return d.deferred(), nil
}

// dataIdentity returns a string that is equal for settings that give the same [Data].
func (s Settings) dataIdentity() string {
	return s.sourceIdentity() + fmt.Sprintf("%q %q %q %q %v %v %v %v %t", s.X, s.Y, s.Log, s.Group, s.Omit, s.Add, s.Holdout, s.Scale, s.Kernel.Precomputed())
}

func (source *Source) take(s Settings) (*Data, error) {
	variables, err := source.variables(s)
	if err != nil {
		return nil, err
	}
	if err := s.Add.appendTo(variables); err != nil {
		return nil, err
	}
	if n, total := len(s.Omit), len(variables[0].Values); n > 0 && s.Omit[n-1].last > total {
		return nil, fmt.Errorf("--omit names row %d, but there are only %d rows", s.Omit[n-1].last, total)
	}
	d := &Data{Source: source, Notes: slices.Clone(source.Notes), matrix: s.Kernel.Precomputed()}
	for _, v := range variables {
		if v.Column != NoColumn {
			d.Notes = append(d.Notes, source.NotesOn(v.Column)...)
		}
	}
	d.Notes = slices.Concat(d.Notes, source.guessNotes(s, variables), s.editNotes())
	if kept := d.keepComplete(variables, s.Omit); kept < leastRows {
		return nil, fmt.Errorf("a fit needs at least %d complete rows, and there %s %s",
			leastRows, english.PluralWord(kept, "is", "are"), english.Plural(kept, "row", ""))
	}

	var held []int
	if d.rows, held, err = d.split(s); err != nil {
		return nil, err
	}
	if d.matrix {
		variables = matrixColumns(variables, d.rows)
	}
	if err := d.fill(variables); err != nil {
		return nil, err
	}
	if held != nil {
		d.HeldOut = d.others(variables, held)
	}
	return d, nil
}

// guessNotes says what a guess of the columns passed over, where that may surprise:
// text that is partly numbers, and every other column if the row number is all that was left.
func (source *Source) guessNotes(s Settings, used []Variable) []datasets.Note {
	if s.X != nil && s.Y != "" {
		return nil
	}
	var notes []datasets.Note
	var unused []string
	for i, column := range source.Columns {
		if slices.ContainsFunc(used, func(v Variable) bool { return v.Column == i }) {
			continue
		}
		if unused = append(unused, fmt.Sprintf("%s (%v)", column.Name, column.Kind)); column.Kind == datasets.Text {
			notes = append(notes, slices.DeleteFunc(source.NotesOn(i), func(n datasets.Note) bool { return !n.Warning })...)
		}
	}
	if used[0].Column == NoColumn && unused != nil {
		return slices.Concat(warning("the input is the row number, since %s would not serve; describe shows the columns, and -x picks one", firstFew(unused)), notes)
	}
	return notes
}

// editNotes says that the data is no longer the file's.
func (s Settings) editNotes() []datasets.Note {
	omitted := 0
	for _, run := range s.Omit {
		omitted += run.last - run.first + 1
	}
	var edits []string
	if len(s.Add) > 0 {
		edits = append(edits, english.Plural(len(s.Add), "row", "")+" added")
	}
	if omitted > 0 {
		edits = append(edits, english.Plural(omitted, "row", "")+" left out")
	}
	if edits == nil {
		return nil
	}
	return []datasets.Note{{Text: "edited: " + strings.Join(edits, ", ")}}
}

// fill takes the inputs and then the response from whole columns.
func (d *Data) fill(variables []Variable) (err error) {
	last := len(variables) - 1
	for _, whole := range variables[:last] {
		input := whole.keep(d.rows).summarized()
		if input.Min == input.Max && !d.matrix {
			return fmt.Errorf("the input %q is constant, so nothing can be learned from it; choose another with -x", input.Name)
		}
		d.Inputs = append(d.Inputs, input)
	}
	d.Response, err = variables[last].keep(d.rows).summarized().asResponse()
	return err
}

// others returns other rows of the same whole columns, with text coded as it is in d.
func (d *Data) others(variables []Variable, rows []int) *Data {
	other := &Data{Source: d.Source, rows: rows, Response: d.Response.valuesOf(variables[len(d.Inputs)].keep(rows))}
	for i, input := range d.Inputs {
		other.Inputs = append(other.Inputs, input.valuesOf(variables[i].keep(rows)))
	}
	return other.deferred()
}

// keepComplete finds the rows to use, notes those that are dropped, and returns how many are left.
func (d *Data) keepComplete(variables []Variable, omit Rows) int {
	total := len(variables[0].Values)
	lacking := make([]bool, total)
	var culprits []string
	for _, v := range variables {
		guilty := false
		for row, value := range v.Values {
			if math.IsNaN(value) && !omit.Has(row+1) {
				lacking[row], guilty = true, true
			}
		}
		if guilty {
			culprits = append(culprits, v.Name)
		}
	}
	if culprits == nil && omit == nil {
		return total
	}

	var lines []string
	d.rows = make([]int, 0, total)
	for row, lacks := range lacking {
		switch {
		case lacks:
			if d.Dropped++; len(lines) < 4 {
				lines = append(lines, strconv.Itoa(d.Source.Line(row)))
			}
		case !omit.Has(row + 1):
			d.rows = append(d.rows, row)
		}
	}
	if d.Dropped > 0 {
		d.Notes = append(d.Notes, datasets.Note{
			Warning: 2*d.Dropped > total,
			Text: fmt.Sprintf("dropped %s of %s rows with no value of %s (%s %s)",
				humanize.Comma(int64(d.Dropped)), humanize.Comma(int64(total)), anyOf(culprits),
				english.PluralWord(d.Dropped, "line", ""), firstFew(lines)),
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

// firstFew joins up to three items, and shows if there are more.
func firstFew(items []string) string {
	if len(items) > 3 {
		items = append(items[:3:3], "...")
	}
	return strings.Join(items, ", ")
}

// Classes returns the rows of each value of a two-valued response, the lower first.
func (d *Data) Classes() [2]*Data { return d.classes() }

func (d *Data) splitClasses() [2]*Data {
	var lower, upper []int
	for i, value := range d.Response.Values {
		if value == d.Response.Min {
			lower = append(lower, i)
		} else {
			upper = append(upper, i)
		}
	}
	return [2]*Data{d.subset(lower), d.subset(upper)}
}

// subset returns the data at some of its rows, scaled as the whole is.
func (d *Data) subset(rows []int) *Data {
	if len(rows) == d.Rows() {
		return d
	}
	part := *d
	part.Inputs = make([]Variable, len(d.Inputs))
	for i, input := range d.Inputs {
		part.Inputs[i] = input.keep(rows)
	}
	part.Response = d.Response.keep(rows)
	part.rows = make([]int, len(rows))
	for i, row := range rows {
		part.rows[i] = d.RowNumber(row) - 1
	}
	part.design = d.design.subset(rows, part.Response.Values)
	return part.deferred()
}

// thinned returns the data at no more than n rows, spread over all of it.
func (d *Data) thinned(n int) *Data { return d.subset(spreadRows(d.Rows(), n)) }
