package server

import (
	"bytes"
	"io"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A patcher cuts Bubble Tea's frames down to the cells that have changed. Bubble
// Tea sends the whole of each line that differs, and a step in γ touches most lines in a few cells.
//
// A frame is one write: the cursor goes home, each line follows or is left empty
// if it has not changed, and the cursor is parked. Any other write passes through.
type patcher struct {
	out io.Writer

	palette palette
	// shown holds the lines on the screen. A nil line is not known.
	shown [][]cell
	spare []cell

	// patch is being put together, and leaves the terminal with this pen, and the cursor at x and y.
	patch bytes.Buffer
	pen   *pen
	x, y  int
}

func (p *patcher) Write(data []byte) (int, error) {
	body, isFrame := strings.CutPrefix(string(data), ansi.CursorHomePosition)
	lines := strings.Split(body, "\n")
	last := len(lines) - 1
	if isFrame {
		lines[last], isFrame = strings.CutSuffix(lines[last], ansi.CursorPosition(0, len(lines)))
	}
	// A repaint, as after a change of size, starts with a return.
	repaint := strings.HasPrefix(body, "\r")
	if !isFrame || repaint || len(lines) != len(p.shown) {
		p.shown = make([][]cell, len(lines))
	}
	if !isFrame {
		return p.out.Write(data)
	}

	p.patch.Reset()
	p.y = -1
	for y, line := range lines {
		if line != "" {
			p.patchLine(y, strings.Trim(line, "\r"))
		}
	}
	p.take(nil)
	_, err := p.out.Write(p.patch.Bytes())
	return len(data), err
}

func (p *patcher) patchLine(y int, line string) {
	old := p.shown[y]
	cells, ok := p.palette.cells(p.spare, line)
	p.shown[y], p.spare = cells, old
	if !ok || old == nil {
		p.moveTo(0, y)
		p.take(nil)
		p.patch.WriteString(line)
		p.y = -1
		return
	}
	for x, c := range cells {
		if x < len(old) && c == old[x] || x >= len(old) && c == blank() {
			continue
		}
		p.moveTo(x, y)
		if c != blank() || p.pen != nil && p.pen.showsOnBlanks {
			p.take(c.pen)
		}
		p.patch.WriteRune(c.glyph)
		p.x++
	}
	if len(cells) < len(old) {
		p.moveTo(len(cells), y)
		p.take(nil)
		p.patch.WriteString(ansi.EraseLineRight)
	}
}

func (p *patcher) moveTo(x, y int) {
	switch {
	case y != p.y:
		p.patch.WriteString("\x1b[" + strconv.Itoa(y+1) + ";" + strconv.Itoa(x+1) + "H")
	case x > p.x:
		p.patch.WriteString(ansi.CursorForward(x - p.x))
	}
	p.x, p.y = x, y
}

// take changes to another pen. The nil pen is the terminal's own style.
func (p *patcher) take(next *pen) {
	switch {
	case next == p.pen:
	case next == nil:
		p.patch.WriteString(ansi.ResetStyle)
	case p.pen == nil || p.pen.onlyColour && next.onlyColour:
		p.patch.WriteString("\x1b[" + next.parameters + "m")
	default:
		p.patch.WriteString("\x1b[0;" + next.parameters + "m")
	}
	p.pen = next
}
