package model

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
)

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
	return s.sourceIdentity() + fmt.Sprintf("%q %q %q %q %v %v %v %v %t", s.X, s.Y, s.Log, s.Group, s.Omit, s.Add, s.Holdout, s.Scale, s.Kernel.Precomputed()) + s.Loss.String()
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
	if s.Loss == Hinge && !d.Response.TwoValued && d.Rows() > leastRows {
		return nil, fmt.Errorf("the hinge loss needs a response with two values, which %q is not; choose one with -y", d.Response.Name)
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
