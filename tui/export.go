package tui

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"regpath/datasets"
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

// A Figure says how a view is set for a paper.
type Figure = paper.Plate

// Export writes the view of an exploration that [Finish] has completed as an image, from the same figures as the screen.
// Its ground is white unless the settings ask for the dark theme. It is set for a paper unless f is zero and no panel is enlarged.
// The notes say what such a figure had no room for.
func Export(w io.Writer, e *model.Exploration, format ImageFormat, f Figure) ([]datasets.Note, error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	state, ready := view.StateOf(e)
	if !ready {
		return nil, errors.New("there is no fit to export yet")
	}
	return imageOf(state, format, f)(w)
}

// imageOf returns what writes a state's image. That reads the state no more, so it may run on any goroutine.
func imageOf(s view.State, format ImageFormat, f Figure) func(io.Writer) ([]datasets.Note, error) {
	page, dark, heading := view.PageOf(s), s.Settings.Theme == model.Dark, view.Heading(s)
	sheet := paper.Sheet{Title: heading[0], Subtitle: strings.Join(heading[1:], separator), Page: page, Remarks: view.Remarks(s), Dark: dark}
	return func(w io.Writer) ([]datasets.Note, error) {
		if page.Absent != "" {
			return nil, errors.New("this view has no picture of this fit: " + page.Absent)
		}
		if !page.Enlarged && f == (Figure{}) {
			return nil, paper.Write(w, string(format), sheet)
		}
		note, err := f.Write(w, string(format), page, dark)
		if note == "" {
			return nil, err
		}
		return []datasets.Note{{Text: note}}, err
	}
}
