package datasets

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/column"
)

// MissingCode returns the value that a warning takes for a code for a missing value, as --na spells it, or nothing.
func (n Note) MissingCode() string {
	_, code, _ := strings.Cut(n.Text, column.KeptCode)
	return code
}

// WithoutCodes returns the table with gaps for the values that look like codes for them, and reports whether it has any such gaps.
func (t *Table) WithoutCodes() (_ *Table, cleared bool) {
	clean := *t
	clean.Columns = slices.Clone(t.Columns)
	for i := range clean.Columns {
		c := &clean.Columns[i]
		for k, note := range c.Notes {
			code, err := strconv.ParseFloat(note.MissingCode(), 64)
			if err != nil {
				continue
			}
			c.Values, c.Notes, c.cleared = slices.Clone(c.Values), slices.Clone(c.Notes), true
			for row, value := range c.Values {
				if value == code {
					c.Values[row] = math.NaN()
				}
			}
			c.convention.Missing = append(slices.Clip(c.convention.Missing), code)
			c.Notes[k].Text = strings.Replace(note.Text, column.KeptCode, "looks like a code for a missing value, and is taken for one unless you give --not-na=", 1)
		}
		cleared = cleared || c.cleared
	}
	if !cleared {
		return t, false
	}
	return &clean, true
}
