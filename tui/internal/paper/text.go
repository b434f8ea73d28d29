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

func (a area) prose(p figure.Prose) {
	a.title(p.Title)
	y := a.Max.Y - lineHeight - 4
	for _, paragraph := range p.Paragraphs {
		style := a.font(paragraph.Role, bodySize-1.5)
		for _, line := range wrap(paragraph.Text, style, a.Size().X) {
			if y -= lineHeight - 2; y < a.Min.Y {
				a.FillText(style, vg.Point{X: a.Min.X, Y: y + labelSize/2}, "…")
				return
			}
			a.write(a.Min.X, y, line, style)
		}
	}
}

// wrap breaks text into lines between its words, and a word that is too long after its underscores.
func wrap(s string, style plottext.Style, width vg.Length) (lines []string) {
	for word := range strings.FieldsSeq(s) {
		word = text.Clean(word)
		pieces, space := []string{word}, " "
		if style.Width(word) > width {
			pieces = strings.SplitAfter(word, "_")
		}
		for _, piece := range pieces {
			if last := len(lines) - 1; last >= 0 && style.Width(lines[last]+space+piece) <= width {
				lines[last] += space + piece
			} else {
				lines = append(lines, piece)
			}
			space = ""
		}
	}
	return lines
}
