package paper

import (
	"math"
	"strings"

	"gonum.org/v1/plot/vg"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// Sizes within a table, in points.
const (
	cellSize  = bodySize - 1.5
	leading   = lineHeight - 2
	barWidth  = 2.5
	columnGap = 7
)

// columnWidths measures a table's columns, and the height of its header. If turned, the names over numbers stand upright.
func (a area) columnWidths(t figure.Table, turned bool) (widths []vg.Length, total, header vg.Length) {
	style := a.font(figure.Plain, cellSize)
	header = leading
	for i, column := range t.Columns {
		width := style.Width(text.Clean(column.Name))
		if turned && column.Numeric {
			width, header = cellSize, max(header, width+4)
		}
		for _, row := range t.Rows {
			width = max(width, style.Width(text.Clean(row[i].Text)), barWidth*vg.Length(len(row[i].Bars)))
		}
		widths, total = append(widths, width), total+width+columnGap
	}
	return widths, total - columnGap, header
}

// tableWidth is the width that a table needs, with its title.
func (a area) tableWidth(t figure.Table) vg.Length {
	_, width, _ := a.columnWidths(t, false)
	return max(width, a.font(figure.Plain, titleSize).Width(text.Clean(t.Title))) + 1
}

// table sets the rows and columns that fit, and says if those are not all. It turns its header if that saves the columns.
func (a area) table(t figure.Table) layout {
	const leastRows = 3
	_, level, _ := a.columnWidths(t, false)
	_, upright, _ := a.columnWidths(t, true)
	turned := level > a.Size().X && upright < level/2
	widths, _, header := a.columnWidths(t, turned)
	columns, g, marks := 0, whole, []string(nil)
	for x := vg.Length(0); columns < len(widths) && x+widths[columns] <= a.Size().X; columns++ {
		x += widths[columns] + columnGap
	}
	if columns < len(widths) {
		g, marks = cut, []string{"columns"}
	}
	var head heading
	room := func() int {
		title := figure.Chart{Title: t.Title}
		if marks != nil {
			title.Remarks = []figure.Cell{{Text: "(first " + strings.Join(marks, " and ") + ")", Role: figure.Muted}}
		}
		head = a.headingOf(title)
		return max(int((a.Size().Y-head.height()-4-header)/leading), 0)
	}
	if room() < len(t.Rows) {
		if marks = append(marks, "rows"); turned { // a matrix, unlike a list, is of little use in part
			g = cut
		}
	}
	rows := t.Rows[:min(len(t.Rows), room())]
	if columns < min(len(widths), 2) || len(rows) < min(len(t.Rows), leastRows) {
		g = cramped
	}
	return drawnBy(g, func() {
		a.heading(head)
		x, top := a.Min.X, a.Max.Y-head.height()-4-header
		for i, column := range t.Columns[:columns] {
			if style := a.font(figure.Muted, cellSize); turned && column.Numeric {
				style.Rotation = math.Pi / 2
				a.FillText(style, vg.Point{X: x + widths[i] + 1, Y: top + 2}, text.Clean(column.Name))
			} else {
				a.cell(figure.Cell{Text: column.Name, Role: figure.Muted}, column, x, top, widths[i])
			}
			for line, row := range rows {
				a.cell(row[i], column, x, top-vg.Length(line+1)*leading, widths[i])
			}
			x += widths[i] + columnGap
		}
	})
}

func (a area) cell(cell figure.Cell, column figure.Column, x, y, width vg.Length) {
	style := a.font(cell.Role, cellSize)
	for k, height := range cell.Bars {
		foot := vg.Point{X: x + barWidth*vg.Length(k), Y: y + 1}
		a.fill(vg.Rectangle{Min: foot, Max: foot.Add(vg.Point{X: barWidth - 0.4, Y: vg.Length(height) * cellSize})}, style.Color)
	}
	if column.Numeric {
		x += width - style.Width(text.Clean(cell.Text))
	}
	a.write(x, y, cell.Text, style)
}
