package datasets

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"regpath/datasets/internal/plain"
)

// Read reads comma-separated values under a header.
func Read(ctx context.Context, r io.Reader, opt Options) (*Table, error) {
	records, err := csv.NewReader(r).ReadAll()
	switch {
	case err != nil:
		return nil, err
	case len(records) == 0:
		return nil, errors.New("the input is empty")
	case len(records) == 1:
		return nil, errors.New("there is a header but no rows of data")
	}
	t := &Table{Format: "CSV", lines: []lineRun{{0, 2}}}
	for i, name := range records[0] {
		c := Column{Name: plain.Clean(name), unnamed: name == ""}
		if c.unnamed || len(t.named(c.Name)) > 0 {
			c.Name += "col" + strconv.Itoa(i+1)
		}
		for !c.fill(records[1:], i, opt.NA) {
			c.Kind++
		}
		t.Columns = append(t.Columns, c)
	}
	return t, ctx.Err()
}

// fill reads field i of each record as the column's kind, and reports whether all of them fit.
func (c *Column) fill(records [][]string, i int, na []string) bool {
	c.Values = make([]float64, len(records))
	levels := map[string]int{}
	for row, record := range records {
		s := strings.TrimSpace(record[i])
		var err error
		switch {
		case s == "" || s == "NA" || slices.Contains(na, s):
			c.Values[row] = math.NaN()
		case c.Kind == Number:
			c.Values[row], err = strconv.ParseFloat(s, 64)
		case c.Kind == Time:
			var at time.Time
			if at, err = time.Parse(time.DateOnly, s); err != nil {
				at, err = time.Parse(time.RFC3339, s)
			}
			c.Values[row] = float64(at.UnixMilli()) / 1e3
		default:
			if _, seen := levels[s]; !seen {
				levels[s] = len(c.Levels)
				c.Levels = append(c.Levels, plain.Clean(s))
			}
			c.Values[row] = float64(levels[s])
		}
		if err != nil {
			return false
		}
	}
	return true
}
