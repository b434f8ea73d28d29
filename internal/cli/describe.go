package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"regpath/datasets"
	"regpath/internal/shell"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/saved"
)

func describeCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "describe [DATA | MODEL]",
		Short: "Show a table's columns as they were read, or a saved model",
		Example: `  regpath describe data.csv
  regpath describe book.xlsx --sheet 2 -y price --json`,
	})
	var format output
	format.register(c.Flags(), "write CSV", "write JSON")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.describe(ctx, format) })
}

// A description is one column of a table and what is known of it.
type description struct {
	datasets.Column
	data.Profile
	// role is "x", "y" or empty, and alone the column's R² as the only input.
	role  string
	alone float64
}

func (c *command) describe(ctx context.Context, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	if info, err := c.stat(c.settings.Data); err == nil && info.Mode().IsRegular() { // a pipe cannot be tried twice
		if m, err := readModel(c.settings.Data); err == nil {
			return describeModel(m, format)
		} else if !errors.Is(err, saved.ErrNotAModel) {
			return err
		}
	}
	source, columns, notes, err := c.survey(ctx)
	if err != nil {
		return err
	}
	c.printNotes(notes)
	if format.csv || format.json {
		return format.write(c.stdout(), exactDescriptions(columns))
	}
	rows := humanize.Comma(int64(source.Rows()))
	if c.settings.Where != nil {
		rows = humanize.Comma(int64(source.KeptRows())) + " of " + rows
	}
	_, _ = fmt.Fprintf(c.stdout(), "%s: %s %s, %s; %s\n", shell.Inert(source.Name), rows,
		english.PluralWord(source.Rows(), "row", ""), english.Plural(len(columns), "column", ""), source.Format)
	if source.Credit != "" {
		_, _ = fmt.Fprintln(c.stdout(), source.Credit)
	}
	for _, column := range columns {
		if column.Expression != "" {
			_, _ = fmt.Fprintln(c.stdout(), shell.Inert(column.Name+" = "+column.Expression))
		}
	}
	_, _ = fmt.Fprintln(c.stdout())
	return format.write(c.stdout(), briefDescriptions(columns, shell.SpeaksUTF8(c.getenv)))
}

// survey describes every column. A table that cannot be fitted is still
// described, unless the fault is in the columns that the user named.
func (c *command) survey(ctx context.Context) (*data.Source, []description, []datasets.Note, error) {
	m := c.startMeter()
	defer m.stop()
	m.report(model.Progress{Task: "reading"})
	source, err := model.Open(ctx, c.world(), c.settings)
	if err != nil {
		return nil, nil, nil, err
	}
	whole := source
	if source, err = whole.Subset(ctx, c.settings.Where); err != nil {
		return nil, nil, nil, err
	}
	notes := slices.Clone(source.Notes)
	columns := make([]description, len(source.Columns))
	for i, profile := range data.Profiles(source.Table) {
		column := source.Columns[i]
		if column.Kind == datasets.Text && c.settings.Where != nil {
			column.Levels = keptLevels(source.Table, column)
		}
		columns[i] = description{Column: column, Profile: profile, alone: math.NaN()}
		notes = append(notes, source.NotesOn(i)...)
		if column.Err != nil {
			notes = append(notes, datasets.Note{Warning: true, Text: column.Err.Error()})
		}
	}

	d, err := model.Select(whole, c.settings)
	if err != nil {
		if c.settings.X != nil || c.settings.Y != "" || c.settings.Log != nil || c.settings.Omit != nil || c.settings.By != "" {
			return nil, nil, nil, err
		}
		return source, columns, append(notes, datasets.Note{Warning: true, Text: err.Error()}), nil
	}
	if learned, s, err := model.Learn(ctx, c.world(), d, c.settings, m.report); err == nil {
		d, notes = learned, append(notes, s.LearnedNotes()...)
	} else {
		notes = append(notes, datasets.Note{Warning: true, Text: err.Error()})
	}
	for _, input := range d.Inputs {
		if input.Column != data.NoColumn {
			columns[input.Column].role = "x"
		}
	}
	columns[d.Response.Column].role = "y"
	ranking, err := analysis.RankingOf(c.world().Machine(), d).Run(ctx, m.report)
	for i, score := range ranking {
		columns[i].alone = score
	}
	return source, columns, notes, err
}

// keptLevels returns the levels of text that occur in the rows that a table keeps.
func keptLevels(t *datasets.Table, column datasets.Column) (levels []string) {
	seen := make([]bool, len(column.Levels))
	for row, code := range column.Values {
		if t.Keeps(row) && !math.IsNaN(code) && !seen[int(code)] {
			seen[int(code)], levels = true, append(levels, column.Levels[int(code)])
		}
	}
	return levels
}

func (d description) kind() string {
	if d.Err != nil {
		return "unclear"
	}
	return d.Kind.String()
}

// numeric returns v if the column holds numbers.
func (d description) numeric(v float64) float64 {
	if d.Kind != datasets.Number {
		return math.NaN()
	}
	return v
}

// moment returns v in ISO 8601 if the column holds times.
func (d description) moment(v float64) string {
	if d.Kind != datasets.Time {
		return ""
	}
	return d.Zone.ISO(d.Min, d.Max)(v)
}

func exactDescriptions(columns []description) table {
	return table{
		counter("position", len(columns)),
		textOf("name", columns, func(d description) string { return d.Name }),
		textOf("type", columns, description.kind),
		textOf("unit", columns, func(d description) string { return d.Unit }),
		textOf("role", columns, func(d description) string { return d.role }),
		numbersOf("missing", columns, func(d description) float64 { return float64(d.Missing) }),
		numbersOf("min", columns, func(d description) float64 { return d.numeric(d.Min) }),
		numbersOf("max", columns, func(d description) float64 { return d.numeric(d.Max) }),
		numbersOf("mean", columns, func(d description) float64 { return d.numeric(d.Mean) }),
		numbersOf("sd", columns, func(d description) float64 { return d.numeric(d.SD) }),
		textOf("earliest", columns, func(d description) string { return d.moment(d.Min) }),
		textOf("latest", columns, func(d description) string { return d.moment(d.Max) }),
		numbersOf("levels", columns, func(d description) float64 { return cmp.Or(float64(len(d.Levels)), math.NaN()) }),
		numbersOf("r2_alone", columns, func(d description) float64 { return d.alone }),
	}
}

func briefDescriptions(columns []description, utf8 bool) table {
	return table{
		counter("#", len(columns)),
		textOf("", columns, func(d description) string { return d.role }),
		textOf("name", columns, func(d description) string { return ansi.Truncate(d.Name, 32, "...") }),
		textOf("type", columns, description.kind),
		numbersOf("gaps", columns, func(d description) float64 { return float64(d.Missing) }),
		textOf("R2 alone", columns, func(d description) string { return when(!math.IsNaN(d.alone), fmt.Sprintf("%.2f", max(d.alone, 0))) }),
		textOf("histogram", columns, func(d description) string { return sparkline(d.Counts, utf8) }),
		textOf("values", columns, description.values),
	}
}

func (d description) values() string {
	switch {
	case len(d.Counts) == 0:
		return ""
	case d.Kind == datasets.Text:
		return fmt.Sprintf("%d: %s", len(d.Levels), ansi.Truncate(strings.Join(d.Levels[:min(len(d.Levels), 16)], ", "), 28, "..."))
	case d.Kind == datasets.Time:
		return d.moment(d.Min) + " to " + d.moment(d.Max)
	default:
		return strings.TrimSpace(brief(d.Min) + " to " + brief(d.Max) + " " + d.Unit)
	}
}

func sparkline(counts []int, utf8 bool) string {
	heights := []rune(" ▁▂▃▄▅▆▇")
	if !utf8 {
		heights = []rune(" _.:-=+#")
	}
	line := make([]rune, len(counts))
	for i, count := range counts {
		line[i] = heights[int(math.Ceil(float64(count)/float64(max(slices.Max(counts), 1))*float64(len(heights)-1)))]
	}
	return string(line)
}
