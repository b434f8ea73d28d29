package chart

import (
	"cmp"
	"image"

	"github.com/NimbleMarkets/ntcharts/sparkline"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// table draws a title, a header and the rows around the selected one.
// What does not fit is marked after the title.
func (r *Renderer) table(c screen.Canvas, t figure.Table) {
	room := max(c.H-2, 0)
	first := min(max(t.Selected-1-room/2, 0), max(len(t.Rows)-room, 0))
	rows := t.Rows[first:min(first+room, len(t.Rows))]

	for y := range rows {
		if i := first + y; i < len(t.Picks) {
			r.plots = append(r.plots, placed{figure.Chart{Target: t.Target}, c.Row(2 + y).Bounds(), t.Picks[i : i+1 : i+1]})
		}
	}

	x, cut, gap := 0, len(rows) < len(t.Rows), gutter
	if width := tableWidth(c, t) - gutter; width > c.W && width-len(t.Columns)+1 <= c.W { // closer columns will all fit
		gap--
	}
	if t.Selected > 0 {
		c.Set(0, 2+t.Selected-1-first, '›', screen.Strong(figure.Fit))
		x = 2
	}
	for i, column := range t.Columns {
		width := columnWidth(c, t, i)
		if i > 0 && x+width > c.W && (column.Numeric || c.W-x < 8) {
			cut = true
			break
		}
		part := c.Part(x, 1, width, c.H-1)
		heads := abridged(c, t.Columns, part.W, func(column figure.Column) string { return column.Name })
		tableCell(part.Row(0), column, figure.Cell{Text: heads[i], Role: figure.Muted}, false)
		var names []string
		if !column.Numeric && column.Widest > 0 {
			names = abridged(c, t.Rows, part.W, func(row []figure.Cell) string { return row[i].Text })
		}
		for y, row := range rows {
			cell := row[i]
			if names != nil {
				cell.Text = names[first+y]
			}
			tableCell(part.Row(1+y), column, cell, first+y+1 == t.Selected)
		}
		x += width + gap
	}
	mark := ""
	if cut {
		mark = " (in part)"
	}
	x = c.Part(0, 0, c.W-c.Width(mark), 1).Text(0, 0, t.Title, screen.Strong(figure.Plain))
	c.Text(x, 0, mark, screen.In(figure.Score))
}

func tableWidth(c screen.Canvas, t figure.Table) int {
	width := 2 * min(t.Selected, 1)
	for i := range t.Columns {
		width += columnWidth(c, t, i) + gutter
	}
	return width
}

// columnWidth is that of the widest cell, in or out of sight, so that scrolling moves nothing sideways.
func columnWidth(c screen.Canvas, t figure.Table, i int) int {
	width := c.Width(t.Columns[i].Name)
	for _, row := range t.Rows {
		width = max(width, c.Width(row[i].Text), len(row[i].Bars))
	}
	return min(width, cmp.Or(t.Columns[i].Widest, width))
}

func tableCell(c screen.Canvas, column figure.Column, cell figure.Cell, selected bool) {
	style := screen.Style{Fore: screen.Of(cell.Role), Bold: selected}
	if len(cell.Bars) > 0 {
		spark(c, cell.Bars, style)
	}
	if column.Numeric {
		c.TextRight(c.W, 0, cell.Text, style)
	} else {
		c.Text(0, 0, cell.Text, style)
	}
}

// spark draws heights in [0, 1] on one line. The least still shows, and the greatest keeps clear of the line above.
func spark(c screen.Canvas, heights []float64, style screen.Style) {
	line := sparkline.New(len(heights), 1)
	for _, height := range heights {
		if height > 0 {
			line.Push(min(max(height*7/8, 1.0/8), 1))
		} else {
			line.Push(0)
		}
	}
	line.DrawColumnsOnly()
	for x := range heights {
		if glyph := line.Canvas.Cell(image.Pt(x, 0)).Rune; glyph != 0 {
			c.Set(x, 0, glyph, style)
		}
	}
}

// prose draws wrapped paragraphs, and shows if there was more.
func prose(c screen.Canvas, p figure.Prose) {
	c.Text(0, 0, p.Title, screen.Strong(figure.Plain))
	y := 1
	for _, paragraph := range p.Paragraphs {
		for _, line := range c.Wrap(paragraph.Text, c.W) {
			c.Text(0, y, line, screen.In(paragraph.Role))
			y++
		}
	}
	if aside := c.Wrap(p.Aside, c.W); y+1+len(aside) <= c.H {
		for i, line := range aside {
			c.Text(0, y+1+i, line, screen.In(figure.Faint))
		}
	}
	if y > c.H {
		c.TextRight(c.W, c.H-1, " …", screen.In(figure.Muted))
	}
}
