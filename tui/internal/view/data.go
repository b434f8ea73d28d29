package view

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/internal/clock"
	"regpath/model"
	"regpath/model/data"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// A table is built only this far around what is in sight, which may be a small part of it.
const (
	columnsAround = 150
	rowsInSight   = 60
	columnsAcross = 24
)

func init() {
	register(View{
		ID:    model.DataView,
		Title: "Data",
		Hint:  "R² alone is how well a column predicts the response by itself.",
		About: "Every column as it was read, with its missing values, range and histogram. x marks the inputs, and y the response. " +
			"R² alone is how well a column predicts the response by itself, by leave-one-out on up to 2,000 rows. The best are numbered. " +
			"The notes say what was guessed, skipped or dropped. Below are the rows, and the response against the selected column.",
		Page: dataPage,
	})
}

// SelectedColumn returns the index of the column under the data view's cursor.
func SelectedColumn(s State) int { return s.cursor(len(s.Data.Source.Columns)) }

func dataPage(s State) figure.Page {
	if s.Profiles() == nil {
		return figure.Page{}
	}
	return figure.Page{
		Main:  []figure.Panel{columnTable(s), readingProse(s)},
		Strip: []figure.Panel{rowTable(s), columnChart(s)},
	}
}

func columnTable(s State) figure.Table {
	columns, selected := s.Data.Source.Columns, SelectedColumn(s)
	first, profiles, ranking := max(selected-columnsAround, 0), s.Profiles(), s.Ranking()
	t := figure.Table{
		Title:    text.Count(len(columns)) + " columns (" + s.Data.Source.Format + ")",
		Selected: selected - first + 1,
		Target:   figure.TableColumn,
		Columns: []figure.Column{
			{}, {Name: "name", Widest: 20}, {Name: "R² alone"}, {Name: "type"}, {Name: "missing", Numeric: true},
			{Name: "min", Numeric: true}, {Name: "histogram"}, {Name: "max"},
		},
	}
	for i := first; i < min(selected+columnsAround, len(columns)); i++ {
		column, profile := columns[i], profiles[i]
		use, name := columnUse(s.Data, i)
		kind, low, high := figure.Cell{Text: column.Kind.String(), Role: figure.Muted}, bound(column, profile.Min), bound(column, profile.Max)
		switch {
		case column.Err != nil:
			kind = figure.Cell{Text: "unclear", Role: figure.Warning}
		case column.Kind == datasets.Text:
			low, high = "", levelCount(column, profile.Counts)
		}
		t.Picks = append(t.Picks, i)
		t.Rows = append(t.Rows, []figure.Cell{
			use, {Text: name, Role: use.Role}, rankCell(ranking, i), kind, gapCell(profile.Missing),
			{Text: low}, {Bars: shares(profile.Counts), Role: max(use.Role, figure.Muted)}, {Text: high},
		})
	}
	return t
}

// levelCount counts the values of text: those in the subset, if its histogram holds them all, or else those in the file.
func levelCount(column datasets.Column, counts []int) string {
	n := len(column.Levels)
	if n == len(counts) {
		n = len(slices.DeleteFunc(slices.Clone(counts), func(count int) bool { return count == 0 }))
	}
	return english.Plural(n, "value", "")
}

// columnUse returns the mark of a column's part in the fit, and the name that it has there.
func columnUse(d *data.Data, column int) (figure.Cell, string) {
	if d.Response.Column == column {
		return figure.Cell{Text: "y", Role: figure.Score}, d.Response.Name
	}
	if i := slices.IndexFunc(d.Inputs, func(v data.Variable) bool { return v.Column == column }); i >= 0 {
		return figure.Cell{Text: "x", Role: figure.Fit}, d.Inputs[i].Name
	}
	if d.Source.Columns[column].Dropped {
		return figure.Cell{Text: "-", Role: figure.Faint}, d.Source.Columns[column].Name
	}
	return figure.Cell{}, d.Source.Columns[column].Name
}

// bound writes an end of a column's range, briefly.
func bound(column datasets.Column, v float64) string {
	if column.Kind == datasets.Time {
		date, _, _ := strings.Cut(text.Moment(v, column.Zone), " ")
		return date
	}
	return text.Short(v)
}

func gapCell(missing int) figure.Cell {
	if missing == 0 {
		return figure.Cell{Text: "0", Role: figure.Faint}
	}
	return figure.Cell{Text: text.Count(missing), Role: figure.Warning}
}

// rankCell gives a column's R², and its place if it is among the best.
func rankCell(ranking []float64, column int) figure.Cell {
	if ranking == nil || math.IsNaN(ranking[column]) {
		return figure.Cell{}
	}
	score, place := ranking[column], 1
	for _, other := range ranking {
		if other > score {
			place++
		}
	}
	cell := figure.Cell{Text: strconv.FormatFloat(max(score, 0), 'f', 2, 64), Role: figure.Muted}
	if score >= 0.005 && place < 100 {
		cell.Text, cell.Role = cell.Text+" #"+strconv.Itoa(place), figure.Plain
	}
	return cell
}

// shares scales counts so that the greatest is 1.
func shares(counts []int) []float64 {
	return mapped(counts, func(count int) float64 { return float64(count) / float64(slices.Max(counts)) })
}

// columnChart draws the response against the selected column, or its histogram if it is the response.
func columnChart(s State) figure.Chart {
	selected, response := SelectedColumn(s), s.Data.Response.Column
	columns := s.Data.Source.Columns
	c := figure.Chart{X: columnAxis(s, selected), Y: columnAxis(s, response)}
	if selected == response {
		return histogramChart(columns[selected], s.Profiles()[selected], c.X)
	}
	c.Title = c.Y.Label
	points := figure.Points{Key: figure.Key{Role: figure.Data}, X: columns[selected].Values, Y: columns[response].Values}
	if s.Settings.Where != nil {
		points.Y = s.Kept(response)
		points.X = points.X[:len(points.Y)]
	}
	c.Layers = []figure.Layer{points}
	return c
}

func columnAxis(s State, i int) figure.Axis {
	column, profile := s.Data.Source.Columns[i], s.Profiles()[i]
	axis := figure.Span(profile.Min, profile.Max, 0.03)
	if _, name := columnUse(s.Data, i); name != column.Name && profile.Min > 0 {
		axis = figure.Axis{Min: profile.Min / 1.1, Max: profile.Max * 1.1, Scale: figure.Log}
	}
	if column.Kind == datasets.Text {
		axis = figure.Axis{Min: -0.5, Max: float64(len(column.Levels)) - 0.5}
	}
	return dress(axis, data.Variable{Name: column.Name, Unit: column.Unit, Kind: column.Kind, Zone: column.Zone, Levels: column.Levels})
}

func histogramChart(column datasets.Column, profile data.Profile, axis figure.Axis) figure.Chart {
	counts := mapped(profile.Counts, func(count int) float64 { return float64(count) })
	bars := figure.Bars{Key: figure.Key{Role: figure.Score}, Heights: counts, First: profile.FirstBin, Step: profile.BinWidth}
	if column.Kind != datasets.Text {
		span := figure.Span(bars.First-bars.Step/2, bars.First+bars.Step*(float64(len(counts))-0.5), 0)
		axis.Min, axis.Max = span.Min, span.Max
		if axis.Scale == figure.Log {
			axis.Scale = figure.Linear
		}
	}
	return figure.Chart{Title: "rows", X: axis, Y: figure.Axis{Max: 1.05 * slices.Max(counts)}, Layers: []figure.Layer{bars}}
}

// rowTable shows rows from the scroll position, and columns from just before the selected one.
func rowTable(s State) figure.Table {
	source, selected := s.Data.Source, SelectedColumn(s)
	table := s.Data.Table
	kept := table.KeptRows()
	left := max(selected-1, 0)
	columns := source.Columns[left:min(left+columnsAcross, len(source.Columns))]

	t := figure.Table{Title: text.Count(source.Rows()) + " rows", Elastic: true, Columns: []figure.Column{{Name: "row", Numeric: true}}}
	if kept < source.Rows() {
		t.Title = text.Count(kept) + " of " + t.Title
	}
	for _, column := range columns {
		t.Columns = append(t.Columns, figure.Column{Name: column.Name, Numeric: column.Kind == datasets.Number, Widest: widestOf(column.Kind)})
	}
	for _, row := range rowsFrom(table, min(s.Settings.Scroll, kept-1)) {
		cells := []figure.Cell{{Text: strconv.Itoa(row + 1), Role: figure.Faint}}
		for i, column := range columns {
			cell := figure.Cell{Text: cellText(column.Kind, column.Zone, column.Levels, column.Values[row]), Role: figure.Muted}
			if left+i == selected {
				cell.Role = figure.Plain
			}
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// widestOf limits text in a table, and leaves numbers and dates whole.
func widestOf(kind datasets.Kind) int {
	if kind == datasets.Text {
		return 16
	}
	return 25
}

// rowsFrom returns the rows in sight of those that a table keeps, after so many.
func rowsFrom(t *datasets.Table, skipped int) (rows []int) {
	for row := 0; row < t.Rows() && len(rows) < rowsInSight; row++ {
		if !t.Keeps(row) {
			continue
		}
		if skipped--; skipped < 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func cellText(kind datasets.Kind, zone clock.Zone, levels []string, v float64) string {
	switch {
	case math.IsNaN(v):
		return text.None
	case kind == datasets.Text:
		return levels[int(v)]
	case kind == datasets.Time:
		return text.Moment(v, zone)
	default:
		return text.Value(v)
	}
}

// readingProse says how the file was read, the selected column first.
func readingProse(s State) figure.Prose {
	source := s.Data.Source
	column := source.Columns[SelectedColumn(s)]
	p := figure.Prose{Title: "how it was read"}
	for _, line := range []string{source.Format, source.Credit} {
		if line != "" {
			p.Paragraphs = append(p.Paragraphs, figure.Cell{Text: line})
		}
	}
	if column.Expression != "" {
		p.Paragraphs = append(p.Paragraphs, figure.Cell{Text: column.Name + " = " + column.Expression})
	}
	if s.Settings.Where != nil {
		p.Paragraphs = append(p.Paragraphs, figure.Cell{Text: SubsetLead + Condition(s.Settings)})
	}
	if column.Err != nil {
		p.Paragraphs = append(p.Paragraphs, remark(datasets.Note{Warning: true, Text: column.Err.Error()}))
	}
	for _, note := range source.NotesOn(SelectedColumn(s)) {
		if !slices.Contains(s.Data.Notes, note) {
			p.Paragraphs = append(p.Paragraphs, remark(note))
		}
	}
	for _, note := range s.Data.Notes {
		p.Paragraphs = append(p.Paragraphs, remark(note))
	}
	return p
}

// SubsetLead starts the phrase of a heading that gives the subset.
const SubsetLead = "where "

// Condition returns the settings' conditions on the rows as one, or nothing.
func Condition(s model.Settings) string {
	if len(s.Where) > 1 {
		return "(" + strings.Join(s.Where, ") and (") + ")"
	}
	return strings.Join(s.Where, "")
}
