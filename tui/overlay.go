package tui

import (
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// An overlay lies over the view and takes the keys. Escape closes it.
type overlay interface {
	press(x *Explorer, msg tea.KeyMsg)
	// draw is given the screen down to the line above the status line.
	draw(c screen.Canvas)
}

// drawBox clears a framed box in the middle of c, and returns its inside.
func drawBox(c screen.Canvas, title string, width, height int) screen.Canvas {
	width, height = min(width+4, c.W), min(height+2, c.H)
	box := c.Part((c.W-width)/2, (c.H-height)/2, width, height)
	border, faint := lipgloss.RoundedBorder(), screen.In(figure.Faint)
	glyph := func(s string) rune { return []rune(s)[0] }

	box.Fill(glyph(border.Left), faint)
	box.Part(1, 0, width-2, height).Fill(glyph(border.Top), faint)
	box.Part(1, 1, width-2, height-2).Fill(' ', screen.Style{})
	box.Set(0, 0, glyph(border.TopLeft), faint)
	box.Set(width-1, 0, glyph(border.TopRight), faint)
	box.Set(0, height-1, glyph(border.BottomLeft), faint)
	box.Set(width-1, height-1, glyph(border.BottomRight), faint)
	box.Part(1, 0, width-2, 1).Text(0, 0, " "+title+" ", screen.Strong(figure.Plain))
	return box.Part(2, 1, width-4, height-2)
}

// A field is a line of text being typed. It uses the editing of a text input,
// and draws itself, since that input's styles belong to the process' own terminal.
type field struct{ textinput.Model }

func newField() field {
	input := textinput.New()
	input.CharLimit = 4096
	input.KeyMap.Paste.SetEnabled(false) // it would read the clipboard of the machine that this runs on
	input.Focus()
	return field{input}
}

func (f *field) press(msg tea.KeyMsg) { f.Model, _ = f.Update(msg) }

// draw draws the text with a cursor, scrolled so that the cursor is in sight.
func (f *field) draw(c screen.Canvas, label, placeholder string) {
	x := c.Text(0, 0, label, screen.Strong(figure.Fit))
	typed := []rune(f.Value())
	before, after := typed[:f.Position()], string(typed[f.Position():])
	before = before[max(len(before)-c.W, 0):]
	for len(before) > 0 && x+c.Width(string(before)) >= c.W {
		before = before[1:]
	}
	x = c.Text(x, 0, string(before), screen.Style{})
	c.Set(x, 0, '│', screen.Strong(figure.Fit))
	c.Text(x+1, 0, after, screen.Style{})
	if len(typed) == 0 {
		c.Text(x+2, 0, placeholder, screen.In(figure.Faint))
	}
}
