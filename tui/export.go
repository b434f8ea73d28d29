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
func Export(w io.Writer, e *model.Exploration, format ImageFormat) error {
	if err := finishIdle(e); err != nil {
		return err
	}
	state, ready := view.StateOf(e)
	if !ready {
		return errors.New("there is no fit to export yet")
	}
	return writeSheet(w, format, sheetOf(state))
}

func sheetOf(s view.State) paper.Sheet {
	heading := view.Heading(s)
	return paper.Sheet{
		Title:    heading[0],
		Subtitle: strings.Join(heading[1:], separator),
		Page:     view.Find(s.Settings.View).Page(s),
		Remarks:  view.Remarks(s),
		Dark:     s.Settings.Theme == model.Dark,
	}
}

func writeSheet(w io.Writer, format ImageFormat, sheet paper.Sheet) error {
	return paper.Write(w, string(format), sheet)
}
