package column

import (
	"context"
	"errors"
	"sort"
	"strconv"
	"strings"

	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/task"
	"regpath/internal/clock"
)

// Draft is a table that a parser has taken apart into cells.
type Draft struct {
	Columns []Builder
	Rows    int
	Lines   Lines
	// EmptyRows counts the rows of a grid that have no cell.
	EmptyRows int
	// Place is what Lines counts, if not lines: "row" or "record".
	Place string
	// Delimiter, in delimited text, hints at the decimal mark.
	Delimiter rune
	// Format names the format and its dialect.
	Format []string
	Notes  plain.Notes
	// MaxCells, unless it is 0, lowers the limit on cells.
	MaxCells int
	// Epochs is set if the format has no dates, so that programs write them as counts since 1970 under any name.
	Epochs bool
	// Codes are numbers that the file's own notes seem to give for a missing value.
	Codes []float64
	// Inputs and Outputs are the columns that the file itself names as such.
	Inputs, Outputs []int
}

// NewRow counts a row that starts on the given line, and returns its index.
func (d *Draft) NewRow(line int) int {
	d.Lines.Add(d.Rows, line)
	d.Rows++
	return d.Rows - 1
}

// Check refuses a draft that has grown past the limits.
func (d *Draft) Check() error { return limit.ShapeWithin(d.Rows, len(d.Columns), d.MaxCells) }

// CheckText refuses a draft whose waiting text takes more room than so many cells. A small file can repeat a long text.
func (d *Draft) CheckText(maxCells int) error {
	bytes := 0
	for i := range d.Columns {
		bytes += d.Columns[i].waiting.bytes
	}
	return limit.Text(bytes, maxCells)
}

// where says which lines hold the rows in a tally.
func (d *Draft) where(rows plain.Tally) string {
	if d.Place == "" {
		return rows.Where("line", d.Lines.Of)
	}
	return rows.Where(d.Place, d.Lines.Of)
}

// Lines maps rows to the lines they start on. The zero value numbers the rows from 1.
type Lines []lineRun

// lineRun says that rows lie on consecutive lines from this one until the next run.
type lineRun struct{ row, line int }

// Add records the line of a row that comes after all those recorded so far.
func (l *Lines) Add(row, line int) {
	if n := len(*l); n == 0 || (*l)[n-1].line-(*l)[n-1].row != line-row {
		*l = append(*l, lineRun{row, line})
	}
}

// Append adds the rows of other, whose row 0 becomes the given row.
func (l *Lines) Append(row int, other Lines) {
	for _, run := range other {
		l.Add(row+run.row, run.line)
	}
}

// Of returns the line of a row.
func (l Lines) Of(row int) int {
	i := sort.Search(len(l), func(i int) bool { return l[i].row > row })
	if i == 0 {
		return row + 1
	}
	return l[i-1].line + row - l[i-1].row
}

// Kind is what a column holds.
type Kind uint8

// The kinds.
const (
	Number Kind = iota
	Date        // seconds since 1970 UTC
	Clock       // seconds since midnight
	Text        // indices into Levels
)

// Column is a finished column.
type Column struct {
	Name, Unit      string
	Unnamed         bool // the file gave no name
	Type            Type // as declared
	Duration, Index bool // as in [Builder]
	Kind            Kind
	Values          []float64
	Zone            clock.Zone
	Levels          []string
	Notes           plain.Notes
	// Convention is how it was read.
	Convention Convention
	// LongerPeriods counts the rows that were made gaps since they hold years or quarters among finer dates.
	LongerPeriods int
	// Err is set when the column reads in two ways. Values then holds one of them.
	Err error
}

// Options overrule the guesses.
type Options struct {
	Decimal    rune // '.', ',' or 0
	DayFirst   bool
	MonthFirst bool
	NA, NotNA  []string
	// Conventions settle what the options above leave open.
	Conventions Conventions
}

// Resolve decides what each column holds and converts it. It uses up the draft's builders, and may add to
// its format and notes.
func (d *Draft) Resolve(ctx context.Context, opt Options) ([]Column, error) {
	if d.Rows == 0 || len(d.Columns) == 0 {
		return nil, errors.New("there are no rows of data")
	}
	if err := d.Check(); err != nil {
		return nil, err
	}
	columns := d.named()
	readers := make([]reader, len(columns))
	na, notNA := newCodes(opt.NA), newCodes(opt.NotNA)
	err := task.Each(ctx, len(readers), func(i int) {
		readers[i] = newReader(d, &columns[i], &d.Columns[i], opt, na, notNA)
		readers[i].read()
	})
	if err != nil {
		return nil, err
	}
	// The decimal mark of one column may rest on the evidence of the others.
	var file evidence
	for i := range readers {
		file.add(readers[i].evidence())
	}
	if err := task.Each(ctx, len(readers), func(i int) { readers[i].finish(file) }); err != nil {
		return nil, err
	}
	for i := range readers {
		if readers[i].decimalComma {
			d.Format = append(d.Format, "decimal comma")
			break
		}
	}
	d.checkTotal(columns)
	return columns, nil
}

// named returns empty columns with clean and distinct names.
func (d *Draft) named() []Column {
	const longestName = 200
	columns := make([]Column, len(d.Columns))
	owner := make(map[string]int, len(columns))
	for i := len(columns) - 1; i >= 0; i-- {
		c := &columns[i]
		c.Name = strings.Clone(plain.Shorten(plain.Clean(d.Columns[i].Name), longestName))
		c.Unit = strings.Clone(plain.Shorten(plain.Clean(d.Columns[i].Unit), longestName))
		c.Unnamed = c.Name == ""
		owner[c.Name] = i
	}
	copies := map[string]int{}
	for i := range columns {
		c := &columns[i]
		if !c.Unnamed && owner[c.Name] == i {
			continue
		}
		if c.Unnamed {
			c.Name = "col" + strconv.Itoa(i+1)
		}
		given := c.Name
		for _, taken := owner[c.Name]; taken; _, taken = owner[c.Name] {
			copies[given]++
			c.Name = given + "_" + strconv.Itoa(copies[given]+1)
		}
		owner[c.Name] = i
		if !c.Unnamed {
			c.Notes.Say("renamed: an earlier column is also called %s", plain.Quote(given))
		}
	}
	return columns
}
