package paper

import (
	"strings"

	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

func (a area) readout(readings []figure.Reading) {
	label, note := a.font(figure.Muted, bodySize-1), a.font(figure.Muted, bodySize-1.5)
	var indent vg.Length
	for _, reading := range readings {
		indent = max(indent, label.Width(text.Clean(reading.Label))+6)
	}
	y := a.Max.Y
	for _, reading := range readings {
		y -= lineHeight
		if reading.Label != "" {
			y -= lineHeight / 2
		}
		a.write(a.Min.X, y, reading.Label, label)
		x := a.write(a.Min.X+indent, y, reading.Value, a.font(reading.Role, bodySize))
		if reading.Value != "" {
			if x += 4; x+note.Width(text.Clean(reading.Remark)) > a.Max.X {
				x, y = a.Min.X+indent, y-lineHeight+2
			}
		}
		a.write(x, y, reading.Remark, note)
	}
}

// table draws the rows and columns that fit, and says if those are not all.
func (a area) table(t figure.Table) {
	const (
		size     = bodySize - 1.5
		leading  = lineHeight - 2
		barWidth = 2.5
	)
	if a.plate && t.Pointer {
		t.Rows = t.Rows[:len(t.Rows)-1]
	}
	rows, cut := t.Rows[:min(len(t.Rows), max(int(a.Size().Y/leading)-3, 0))], ""
	if len(rows) < len(t.Rows) {
		cut = " (first rows)"
	}
	x := a.Min.X
	for i, column := range t.Columns {
		cells := []figure.Cell{{Text: column.Name, Role: figure.Muted}}
		for _, row := range rows {
			cells = append(cells, row[i])
		}
		var width vg.Length
		for _, cell := range cells {
			width = max(width, a.font(cell.Role, size).Width(text.Clean(cell.Text)), barWidth*vg.Length(len(cell.Bars)))
		}
		if x+width > a.Max.X {
			cut += " (first columns)"
			break
		}
		for line, cell := range cells {
			style, left, y := a.font(cell.Role, size), x, a.Max.Y-lineHeight-4-vg.Length(line+1)*leading
			if column.Numeric {
				left += width - style.Width(text.Clean(cell.Text))
			}
			a.write(left, y, cell.Text, style)
			for k, height := range cell.Bars {
				foot := vg.Point{X: x + barWidth*vg.Length(k), Y: y + 1}
				a.fill(vg.Rectangle{Min: foot, Max: foot.Add(vg.Point{X: barWidth - 0.4, Y: vg.Length(height) * size})}, style.Color)
			}
		}
		x += width + 7
	}
	a.title(t.Title + strings.Replace(cut, ") (first", " and", 1))
}

func (a area) prose(p figure.Prose) {
	a.title(p.Title)
	y := a.Max.Y - lineHeight - 4
	for _, paragraph := range p.Paragraphs {
		style := a.font(paragraph.Role, bodySize-1.5)
		for _, line := range wrap(paragraph.Text, style, a.Size().X) {
			if y -= lineHeight - 2; y < a.Min.Y {
				return
			}
			a.write(a.Min.X, y, line, style)
		}
	}
}

// wrap breaks text into lines between its words.
func wrap(s string, style plottext.Style, width vg.Length) (lines []string) {
	for word := range strings.FieldsSeq(s) {
		word = text.Clean(word)
		if last := len(lines) - 1; last >= 0 && style.Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
