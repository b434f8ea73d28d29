package screen

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// spell returns s as this terminal will show it.
func (t *Theme) spell(s string) string {
	if t.ASCII {
		return asciiText(text.Clean(s))
	}
	return text.Clean(s)
}

// Width returns the number of cells that s takes. It measures as Bubble Tea does.
func (t *Theme) Width(s string) int { return ansi.StringWidth(t.spell(s)) }

// Wrap breaks s into lines of at most width cells.
func (t *Theme) Wrap(s string, width int) []string {
	return strings.Split(ansi.Wrap(t.spell(s), max(width, 1), ""), "\n")
}

// Text writes s from column x of line y and returns the column after it.
// Text that does not fit ends in an ellipsis. Faint text is raised to muted, so that it can be read.
func (c Canvas) Text(x, y int, s string, style Style) int {
	if style.Fore == Of(figure.Faint) {
		style.Fore = Of(figure.Muted)
	}
	s = ansi.Truncate(c.spell(s), max(c.W-x, 0), c.spell("…"))
	for s != "" {
		char, width := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
		s = s[len(char):]
		if width == 0 || !c.holds(x, y) || !c.holds(x+width-1, y) {
			x += width
			continue
		}
		glyph, size := utf8.DecodeRuneInString(char)
		for i := range width {
			c.put(x+i, y, cell{})
		}
		row := c.rows[c.origin.Y+y][c.origin.X+x:]
		row[0] = cell{glyph, style, char[size:]}
		for i := 1; i < width; i++ {
			row[i].glyph = covered
		}
		x += width
	}
	return x
}

// TextRight writes s so that it ends before column end, and returns where it starts.
func (c Canvas) TextRight(end, y int, s string, style Style) int {
	start := max(end-c.Width(s), 0)
	c.Part(0, 0, end, c.H).Text(start, y, s, style)
	return start
}
