// Package keys mends a terminal's input for Bubble Tea, which takes the end of
// a read for the end of a key, and the rest of a cut sequence for letters.
package keys

import (
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	// chunk is the most that is read at once, and longest the most that is kept of an unfinished sequence.
	// All that they can make is less than Bubble Tea's buffer, so it never waits for more.
	chunk, longest = 96, 48
	// leastBuffer is the least room that a read must offer.
	leastBuffer = 2*chunk + longest + 8

	// escapeWait is how long an escape waits to be the start of a sequence, before it is the key.
	escapeWait = 50 * time.Millisecond
	// For lateWindow after that, the rest of a sequence is still taken for one. Its first byte waits lateWait for the second.
	lateWindow, lateWait = 2 * time.Second, 400 * time.Millisecond
)

// rest matches how the sequences of keys, the mouse and replies go on after their escape.
var rest = regexp.MustCompile(`^(\[[0-9<?A-DFHMZ]|O[A-DFH]|\]1)`)

// A Source is a terminal's input.
type Source interface {
	io.Reader
	// Ready waits at most so long for input, and reports whether a read would return at once.
	Ready(time.Duration) bool
}

// A Reader gives only whole keys. It holds back nothing that is whole,
// so its caller may wait for the source itself before each read.
type Reader struct {
	Source Source
	// Reply, unless it is nil, is given the terminal's answers to queries, which are not keys.
	Reply func(sequence string)

	// held is input that has not been passed on.
	held []byte
	// escaped is when an escape was taken for the key, if nothing has come since.
	escaped time.Time
}

// Read reads the source once, and again only to tell the escape key from a sequence. It may give no bytes.
func (r *Reader) Read(p []byte) (int, error) {
	if len(p) < leastBuffer {
		return 0, io.ErrShortBuffer
	}
	if err := r.fill(chunk); err != nil {
		return 0, err
	}
	r.rejoin()
	out := r.drain(p[:0])
	for len(r.held) == 1 && r.held[0] == ansi.ESC {
		if len(out)+8 > leastBuffer || !r.more(escapeWait) {
			r.held, r.escaped = nil, time.Now()
			return len(append(out, ansi.ESC)), nil
		}
		if !introduces(r.held[1]) { // it came later, so this is no Alt
			out, r.held = appendEscape(out), r.held[1:]
		}
		out = r.drain(out)
	}
	return len(out), nil
}

// fill reads at most so many bytes. An error that comes with some is left for the next read to find.
func (r *Reader) fill(most int) error {
	start := len(r.held)
	r.held = slices.Grow(r.held, most)
	n, err := r.Source.Read(r.held[start : start+most])
	r.held = r.held[:start+n]
	if n > 0 {
		return nil
	}
	return err
}

// more reads one byte, if it comes in time.
func (r *Reader) more(wait time.Duration) bool {
	before := len(r.held)
	return r.Source.Ready(wait) && r.fill(1) == nil && len(r.held) > before
}

// rejoin gives its escape back to a sequence whose rest came late.
func (r *Reader) rejoin() {
	late := time.Since(r.escaped) < lateWindow
	r.escaped = (time.Time{})
	if !late {
		return
	}
	if len(r.held) == 1 && introduces(r.held[0]) {
		r.more(lateWait)
	}
	if rest.Match(r.held) {
		r.held = slices.Insert(r.held, 0, ansi.ESC)
	}
}

// drain appends the whole keys that are held.
func (r *Reader) drain(out []byte) []byte {
	for len(r.held) > 0 {
		kind, n := next(r.held)
		switch kind {
		case unfinished:
			if last := len(r.held) - 1; last > longest {
				r.held = append(r.held[:longest], r.held[last])
			}
			return out
		case key:
			out = append(out, r.held[:n]...)
		case escape:
			out = appendEscape(out)
		case cursorKey:
			out = append(append(out, ansi.ESC, '['), r.held[2:n]...)
		case reply:
			if r.Reply != nil {
				r.Reply(string(r.held[:n]))
			}
		case noise:
		}
		r.held = r.held[n:]
	}
	return out
}

// appendEscape spells the escape key as with Alt, the only way that Bubble Tea does not join to the next key.
func appendEscape(out []byte) []byte { return append(out, ansi.ESC, ansi.ESC) }
