package tui

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"regpath/model"
	"regpath/tui/internal/paper"
	"regpath/tui/internal/view"
)

// An ImageFormat is a kind of file that a view can be exported as.
type ImageFormat string

// The image formats, named as their files end.
const (
	SVG ImageFormat = "svg"
	PNG ImageFormat = "png"
	PDF ImageFormat = "pdf"
)

// FormatOf returns the image format that a file's name calls for.
func FormatOf(name string) (ImageFormat, error) {
	switch format := ImageFormat(strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))); format {
	case SVG, PNG, PDF:
		return format, nil
	default:
		return "", fmt.Errorf("the name %q must end in .svg, .png or .pdf", name)
	}
}

// Export writes the current view of an exploration as an image, from the same
// figures as the screen. Its ground is white unless the settings ask for the dark theme.
// A view with one panel enlarged is written as the zero [Figure].
func Export(w io.Writer, e *model.Exploration, format ImageFormat) error {
	return ExportFigure(w, e, format, Figure{})
}

// A Figure says how a view is set for a paper: its charts and tables, with no heading, readout, notes or prose.
type Figure struct {
	Title string
	// Width and Height are in points, 72 to the inch: both 0, for 6 by 4 inches, or from 1 to 48 inches.
	Width, Height float64
	// FontSize is that of the labels, from 4 to 96 points, or 0 to suit the size.
	FontSize float64
	// Pixels makes a PNG of 96 pixels to the inch, as CSS counts them, in place of 300.
	Pixels bool
}

// Check refuses sizes that are out of range.
func (f Figure) Check() error {
	const inch = 72
	within := func(v, least, most float64) bool { return v >= least && v <= most }
	switch {
	case (f.Width != 0 || f.Height != 0) && (!within(f.Width, inch, 48*inch) || !within(f.Height, inch, 48*inch)):
		return errors.New("each side of --size must be from 1 to 48in, which is 26 to 1219mm, or 96 to 4608px")
	case f.FontSize != 0 && !within(f.FontSize, 4, 96):
		return errors.New("--font-size must be from 4 to 96 points")
	}
	return nil
}

// ExportFigure is [Export] for a paper, unless f is zero and no panel is enlarged.
func ExportFigure(w io.Writer, e *model.Exploration, format ImageFormat, f Figure) error {
	if err := f.Check(); err != nil {
		return err
	}
	if err := finishIdle(e); err != nil {
		return err
	}
	state, ready := view.StateOf(e)
	if !ready {
		return errors.New("there is no fit to export yet")
	}
	return imageOf(state, format, f)(w)
}

// imageOf returns what writes a state's image. That reads the state no more, so it may run on any goroutine.
func imageOf(s view.State, format ImageFormat, f Figure) func(io.Writer) error {
	page, dark := view.PageOf(s), s.Settings.Theme == model.Dark
	if page.Absent != "" {
		return func(io.Writer) error { return errors.New("this view has no picture of this fit: " + page.Absent) }
	}
	if page.Enlarged || f != (Figure{}) {
		plate := paper.Plate{Title: f.Title, Page: page, Width: f.Width, Height: f.Height, FontSize: f.FontSize, Dark: dark}
		if f.Pixels {
			plate.DPI = 96
		}
		return func(w io.Writer) error { return paper.WritePlate(w, string(format), plate) }
	}
	heading := view.Heading(s)
	sheet := paper.Sheet{Title: heading[0], Subtitle: strings.Join(heading[1:], separator), Page: page, Remarks: view.Remarks(s), Dark: dark}
	return func(w io.Writer) error { return paper.Write(w, string(format), sheet) }
}
