package paper

import (
	"strings"

	"gonum.org/v1/plot/vg"

	"regpath/tui/internal/figure"
)

func (a area) readout(readings []figure.Reading) {
	const indent = 36
	y := a.Max.Y
	for _, reading := range readings {
		if y -= lineHeight; reading.Label != "" {
			y -= lineHeight / 2
		}
		a.write(a.Min.X, y, reading.Label, a.font(figure.Muted, bodySize))
		x := a.write(a.Min.X+indent, y, reading.Value, a.font(reading.Role, bodySize+1))
		a.write(x+4, y, reading.Remark, a.font(figure.Muted, bodySize-1))
	}
}

// table draws the rows and columns that fit.
func (a area) table(t figure.Table) {
	const (
		size     = bodySize - 1.5
		leading  = lineHeight - 2
		barWidth = 2.5
	)
	a.title(t.Title)
	rows := t.Rows[:min(len(t.Rows), int(a.Size().Y/leading)-3)]
	x := a.Min.X
	for i, column := range t.Columns {
		cells := []figure.Cell{{Text: column.Name, Role: figure.Muted}}
		for _, row := range rows {
			cells = append(cells, row[i])
		}
		var width vg.Length
		for _, cell := range cells {
			width = max(width, a.font(cell.Role, size).Width(printable(cell.Text)), barWidth*vg.Length(len(cell.Bars)))
		}
		if x+width > a.Max.X {
			return
		}
		for line, cell := range cells {
			style, left, y := a.font(cell.Role, size), x, a.Max.Y-lineHeight-4-vg.Length(line+1)*leading
			if column.Numeric {
				left += width - style.Width(printable(cell.Text))
			}
			a.write(left, y, cell.Text, style)
			for k, height := range cell.Bars {
				foot := vg.Point{X: x + barWidth*vg.Length(k), Y: y + 1}
				a.fill(vg.Rectangle{Min: foot, Max: foot.Add(vg.Point{X: barWidth - 0.4, Y: vg.Length(height) * size})}, style.Color)
			}
		}
		x += width + 7
	}
}

func (a area) prose(p figure.Prose) {
	a.title(p.Title)
	y := a.Max.Y - lineHeight - 4
	for _, paragraph := range p.Paragraphs {
		style, x := a.font(paragraph.Role, bodySize-1), a.Max.X
		for word := range strings.FieldsSeq(paragraph.Text) {
			if x+style.Width(printable(word)) > a.Max.X {
				x, y = a.Min.X, y-lineHeight+2
			}
			if y < a.Min.Y {
				return
			}
			x = a.write(x, y, word, style) + style.Width(" ")
		}
	}
}
