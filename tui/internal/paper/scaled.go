package paper

import (
	"image"
	"slices"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// scaled magnifies all that is drawn. A canvas' own Scale would leave out the widths of lines
// in a PNG, and hide the true size of text in an SVG.
type scaled struct {
	vg.Canvas
	by vg.Length
}

func (s scaled) SetLineWidth(width vg.Length) { s.Canvas.SetLineWidth(width * s.by) }
func (s scaled) Translate(to vg.Point)        { s.Canvas.Translate(to.Scale(s.by)) }
func (s scaled) Stroke(p vg.Path)             { s.Canvas.Stroke(s.path(p)) }
func (s scaled) Fill(p vg.Path)               { s.Canvas.Fill(s.path(p)) }

func (s scaled) SetLineDash(pattern []vg.Length, offset vg.Length) {
	pattern = slices.Clone(pattern)
	for i := range pattern {
		pattern[i] *= s.by
	}
	s.Canvas.SetLineDash(pattern, offset*s.by)
}

func (s scaled) FillString(face font.Face, at vg.Point, text string) {
	face.Font.Size *= s.by
	s.Canvas.FillString(face, at.Scale(s.by), text)
}

func (s scaled) DrawImage(r vg.Rectangle, picture image.Image) {
	s.Canvas.DrawImage(vg.Rectangle{Min: r.Min.Scale(s.by), Max: r.Max.Scale(s.by)}, picture)
}

func (s scaled) path(p vg.Path) vg.Path {
	p = slices.Clone(p)
	for i := range p {
		part := &p[i]
		part.Pos, part.Radius, part.Control = part.Pos.Scale(s.by), part.Radius*s.by, slices.Clone(part.Control)
		for k := range part.Control {
			part.Control[k] = part.Control[k].Scale(s.by)
		}
	}
	return p
}
