package paper

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"io"
	"slices"
	"strings"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// This file mends what gonum/plot's canvases get wrong.

func newSurface(format string, width, height vg.Length, dpi int) vg.CanvasWriterTo {
	switch format {
	case "png":
		return outlined{measuredPNG{vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))}}}
	case "pdf":
		return outlined{uprightPDF{vgpdf.New(width, height)}}
	default:
		return &portableSVG{Canvas: vgsvg.New(width, height)}
	}
}

// measuredPNG records its resolution, so that it prints at its size.
type measuredPNG struct{ vgimg.PngCanvas }

func (p measuredPNG) WriteTo(w io.Writer) (int64, error) {
	const header, metre = 33, 1 // the bytes of the signature and the first chunk; the code of the unit
	var file bytes.Buffer
	if _, err := p.PngCanvas.WriteTo(&file); err != nil {
		return 0, err
	}
	be, density := binary.BigEndian, uint32(p.DPI()/0.0254+0.5)
	chunk := append(be.AppendUint32(be.AppendUint32([]byte("\x00\x00\x00\x09pHYs"), density), density), metre)
	chunk = be.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	n, err := w.Write(slices.Insert(file.Bytes(), header, chunk...))
	return int64(n), err
}

// portableSVG holds each text to the length that it was measured at, whatever font sets it, names
// fonts to fall back on, and labels its images as the PNGs that they are.
type portableSVG struct {
	*vgsvg.Canvas
	lengths []vg.Length
}

func (s *portableSVG) FillString(face font.Face, at vg.Point, text string) {
	s.lengths = append(s.lengths, face.Width(text))
	s.Canvas.FillString(face, at, text)
}

func (s *portableSVG) WriteTo(w io.Writer) (int64, error) {
	var document strings.Builder
	if _, err := s.Canvas.WriteTo(&document); err != nil {
		return 0, err
	}
	parts := strings.SplitAfter(document.String(), "<text ")
	for i, length := range s.lengths {
		parts[i] += fmt.Sprintf(`textLength="%.2f" lengthAdjust="spacingAndGlyphs" xml:space="preserve" `, length)
	}
	const measured = `style="font-family:DejaVu Sans`
	n, err := strings.NewReplacer(
		measured, measured+",Arial,Helvetica,sans-serif",
		`"data:image/jpg;`, `"data:image/png;`,
	).WriteString(w, strings.Join(parts, ""))
	return int64(n), err
}

// uprightPDF draws images the right way up, and not at the opacity of whatever was drawn last.
type uprightPDF struct{ *vgpdf.Canvas }

func (p uprightPDF) DrawImage(r vg.Rectangle, picture image.Image) {
	p.SetColor(color.Black)
	p.Push()
	defer p.Pop()
	p.Translate(vg.Point{Y: r.Min.Y + r.Max.Y})
	p.Scale(1, -1)
	p.Canvas.DrawImage(r, picture)
}

// outlined draws text as the outlines of its glyphs, since the PDF canvas can
// set only Western European letters. What the font lacks is drawn as '?', not left blank.
type outlined struct{ vg.CanvasWriterTo }

func (o outlined) FillString(face font.Face, at vg.Point, text string) {
	em := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(em)
	var buffer sfnt.Buffer
	var path vg.Path
	var previous sfnt.GlyphIndex
	for _, letter := range text {
		glyph, err := face.Face.GlyphIndex(&buffer, letter)
		if err != nil || glyph == 0 {
			glyph, _ = face.Face.GlyphIndex(&buffer, '?')
		}
		kern, _ := face.Face.Kern(&buffer, previous, glyph, em, 0) // 0 for a pair that has none
		at.X, previous = at.X+scale*vg.Length(kern), glyph
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil) // the font is embedded, and sound
		path = appendOutline(path, segments, func(p fixed.Point26_6) vg.Point {
			return vg.Point{X: at.X + scale*vg.Length(p.X), Y: at.Y - scale*vg.Length(p.Y)}
		})
		advance, _ := face.Face.GlyphAdvance(&buffer, glyph, em, 0)
		at.X += scale * vg.Length(advance)
	}
	if len(path) > 0 {
		o.Fill(path)
	}
}

// appendOutline appends a TrueType glyph, with its quadratic curves raised to the cubics that every canvas draws.
func appendOutline(path vg.Path, segments sfnt.Segments, place func(fixed.Point26_6) vg.Point) vg.Path {
	var pen vg.Point
	for _, segment := range segments {
		to := place(segment.Args[0])
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(to)
		case sfnt.SegmentOpQuadTo:
			control := to.Scale(2.0 / 3)
			to = place(segment.Args[1])
			path.CubeTo(control.Add(pen.Scale(1.0/3)), control.Add(to.Scale(1.0/3)), to)
		default:
			path.Line(to)
		}
		pen = to
	}
	return path
}
