package keys

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// A kind says what becomes of a piece of input.
type kind uint8

const (
	// unfinished input waits for the rest.
	unfinished kind = iota
	// A key is a character, or a sequence that Bubble Tea takes whole.
	key
	// An escape is the key of that name, with more input behind it.
	escape
	// A cursorKey is one in its application form, such as ESC O A. Bubble Tea knows only some of those.
	cursorKey
	// A reply is the terminal's answer to a query.
	reply
	// noise is a broken sequence, or one that Bubble Tea would take apart into letters.
	noise
)

// next returns the kind and the length of the first piece of some input.
func next(input []byte) (kind, int) {
	switch {
	case input[0] != ansi.ESC:
		return character(input, 0)
	case len(input) == 1:
		return unfinished, 0
	case input[1] == ansi.ESC:
		return escape, 1
	case !introduces(input[1]):
		return character(input, 1) // with Alt
	case len(input) == 2:
		return unfinished, 0
	case input[1] == ']':
		return command(input)
	case bytes.HasPrefix(input, []byte("\x1b[M")): // the mouse, in its oldest form
		return fixed(input, key, 6)
	case bytes.HasPrefix(input, []byte("\x1b[[")): // a function key of the Linux console
		return fixed(input, noise, 4)
	default:
		return control(input)
	}
}

// introduces reports whether a byte begins a sequence when it follows an escape.
func introduces(b byte) bool { return b == '[' || b == 'O' || b == ']' }

func character(input []byte, start int) (kind, int) {
	if !utf8.FullRune(input[start:]) {
		return unfinished, 0
	}
	_, size := utf8.DecodeRune(input[start:])
	return key, start + size
}

func fixed(input []byte, k kind, length int) (kind, int) {
	if len(input) < length {
		return unfinished, 0
	}
	return k, length
}

// control reads a sequence of parameters and a final byte.
func control(input []byte) (kind, int) {
	end := 2
	for end < len(input) && '0' <= input[end] && input[end] <= '?' {
		end++
	}
	if end == len(input) {
		return unfinished, 0
	}
	switch final := input[end]; {
	case final < ' ' || final > '~': // such as Ctrl-C, which must get through
		return noise, end
	case input[1] == '[' && input[2] == '?':
		return reply, end + 1
	case end >= longest || final < '@':
		return noise, end + 1
	case input[1] == '[':
		return key, end + 1
	case strings.IndexByte("ABCDFH", final) >= 0:
		return cursorKey, end + 1
	default:
		return noise, end + 1
	}
}

// command reads an operating system command, which is how a terminal reports its colours.
func command(input []byte) (kind, int) {
	if input[2] < '0' || input[2] > '9' {
		return noise, 2
	}
	switch end := 2 + bytes.IndexFunc(input[2:], func(r rune) bool { return r < ' ' }); {
	case end < 2, input[end] == ansi.ESC && end == len(input)-1:
		return unfinished, 0
	case input[end] == ansi.BEL:
		return reply, end + 1
	case input[end] == ansi.ESC && input[end+1] == '\\':
		return reply, end + 2
	default:
		return noise, end
	}
}
