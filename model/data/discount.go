package data

import (
	"fmt"

	"github.com/dustin/go-humanize/english"
)

// discount parts the rows to fit into those that stay and those that the spec discounts.
func (d *Data) discount(total int) (discounted []int, err error) {
	if d.Spec.Discount == nil {
		return nil, nil
	}
	if d.Spec.Discount.Beyond(total) {
		return nil, fmt.Errorf("--discount names a row beyond the last, which is %d", total)
	}
	rows := d.rows
	if rows == nil {
		rows = Spread(total, total)
	}
	d.rows = make([]int, 0, len(rows))
	for _, row := range rows {
		if d.Spec.Discount.Has(row + 1) {
			discounted = append(discounted, row)
		} else {
			d.rows = append(d.rows, row)
		}
	}
	if len(d.rows) < LeastRows {
		return nil, fmt.Errorf("--discount leaves %d of %d rows to fit, and a fit needs %d", len(d.rows), len(rows), LeastRows)
	}
	return discounted, nil
}

// noteDiscounted names those rows, by their first input and their response.
func (d *Data) noteDiscounted() {
	wild, y := d.Discounted, d.Table.Columns[d.Response.Column].Numeric().Values
	var rows []string
	for i := range min(wild.Rows(), 4) {
		if row := wild.RowNumber(i); row <= len(y) {
			rows = append(rows, fmt.Sprintf("%.6g at %s (row %d)", y[row-1], wild.Inputs[0].Spell(wild.Inputs[0].Values[i]), row))
		}
	}
	d.Notes = append(d.Notes, Note("discounted %s: %s; --discount none keeps every row", english.Plural(wild.Rows(), "outlier", ""), firstFew(rows))...)
}
