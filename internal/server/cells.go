package server

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// A cell is one column of a line. Cells that look the same are equal.
type cell struct {
	glyph rune
	pen   *pen
}

func blank() cell { return cell{glyph: ' '} }

// A pen is a style, as the parameters of the escape code that sets it.
type pen struct {
	parameters string
	// onlyColour is whether it sets just the colour of glyphs, and showsOnBlanks whether it may set more than that and bold.
	onlyColour, showsOnBlanks bool
}

// A palette holds one pen for each style met.
type palette map[string]*pen

func (p *palette) pen(parameters string) *pen {
	if known, ok := (*p)[parameters]; ok {
		return known
	}
	if *p == nil {
		*p = palette{}
	}
	parameters = strings.Clone(parameters) // it is part of a whole frame
	rest, bold := strings.CutPrefix(parameters, "1;")
	colour := colourCode.MatchString(rest)
	(*p)[parameters] = &pen{parameters: parameters, onlyColour: colour && !bold, showsOnBlanks: !colour}
	return (*p)[parameters]
}

var colourCode = regexp.MustCompile(`^([39][0-7]|38;5;\d+|38;2;\d+;\d+;\d+)$`)

// cells takes a line apart, reusing buffer. It returns nil and false unless the
// line is only styles and characters one cell wide, and ends in the terminal's own style.
func (p *palette) cells(buffer []cell, line string) ([]cell, bool) {
	cells := buffer[:0]
	if cells == nil {
		cells = make([]cell, 0, 128)
	}
	var current *pen
	for line = strings.TrimSuffix(line, ansi.EraseLineRight); line != ""; {
		if code, ok := strings.CutPrefix(line, "\x1b["); ok {
			parameters, rest, closed := strings.Cut(code, "m")
			line = rest
			switch {
			case !closed || strings.ContainsFunc(parameters, func(r rune) bool { return r < '0' || r > ';' }):
				return nil, false
			case parameters == "" || parameters == "0":
				current = nil
			case current != nil:
				current = p.pen(current.parameters + ";" + parameters)
			default:
				current = p.pen(parameters)
			}
			continue
		}
		glyph, size := utf8.DecodeRuneInString(line)
		line = line[size:]
		switch {
		case !narrow(glyph):
			return nil, false
		case glyph == ' ' && (current == nil || !current.showsOnBlanks):
			cells = append(cells, blank())
		default:
			cells = append(cells, cell{glyph, current})
		}
	}
	if current != nil {
		return nil, false
	}
	return cells, true
}

// narrow reports whether a character takes exactly one cell. ASCII, lines, blocks and braille need no look-up.
func narrow(r rune) bool {
	return ' ' <= r && r <= '~' || '─' <= r && r <= '▟' || '⠀' <= r && r <= '⣿' || ansi.StringWidth(string(r)) == 1
}
