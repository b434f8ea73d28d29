package stream

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"regpath/datasets/internal/limit"
)

const (
	blockSize  = 256 << 10
	blockLines = 64       // a block grows until it has this many lines,
	maxBlock   = 8 << 20  // or this many bytes
	reserve    = 16 << 10 // bytes held back from each block, so that the last one holds any footer
	maxLines   = 3 * limit.Rows
)

// Block is a run of whole lines in UTF-8, each of which ends in "\n".
type Block struct {
	Text string
	Line int  // the number of the first line, from 1
	Last bool // the input ends here
}

// Drop returns the block without its first n lines.
func (b Block) Drop(n int) Block {
	for ; n > 0 && b.Text != ""; n-- {
		b.Text = b.Text[strings.IndexByte(b.Text, '\n')+1:]
		b.Line++
	}
	return b
}

// Blocks cuts an input into blocks.
type Blocks struct {
	in    *Input
	skip  int
	lines int    // lines handed out or skipped so far
	buf   []byte // read but not handed out
	eof   bool
}

// Blocks returns the input's text after the first skip lines, whatever their line ends.
func (in *Input) Blocks(skip int) *Blocks {
	size := int64(blockSize)
	if in.Size > 0 {
		size = min(size, in.Size+1)
	} else if in.IsWhole() {
		size = headSize
	}
	return &Blocks{in: in, skip: skip, buf: make([]byte, 0, size)}
}

// Next returns the next block. It must not be called after the last.
func (b *Blocks) Next() (Block, error) {
	block, err := b.next()
	for err == nil && block.Line <= b.skip {
		if block = block.Drop(b.skip + 1 - block.Line); block.Last {
			break
		}
		var more Block
		more, err = b.next()
		if block.Text == "" {
			block = more
		} else {
			block.Text, block.Last = block.Text+more.Text, more.Last
		}
	}
	return block, err
}

// Each calls f with every line in turn, without its line end.
func (b *Blocks) Each(f func(line int, text string) error) error {
	for {
		block, err := b.Next()
		if err != nil {
			return err
		}
		for text := range strings.Lines(block.Text) {
			if err := f(block.Line, text[:len(text)-1]); err != nil {
				return err
			}
			block.Line++
		}
		if block.Last {
			return nil
		}
	}
}

func (b *Blocks) next() (Block, error) {
	end, err := b.gather()
	if err != nil {
		return Block{}, err
	}
	block := Block{Text: b.in.UTF8(unixLines(b.buf[:end])), Line: b.lines + 1, Last: b.eof}
	b.buf = b.buf[:copy(b.buf, b.buf[end:])]
	if block.Text != "" && !strings.HasSuffix(block.Text, "\n") {
		block.Text += "\n"
	}
	if err := checkLines(block); err != nil {
		return Block{}, err
	}
	if b.lines += strings.Count(block.Text, "\n"); b.lines > maxLines {
		return Block{}, limit.Shape(b.lines, 1)
	}
	return block, nil
}

// gather reads until the buffer holds a block, and returns that block's length.
func (b *Blocks) gather() (int, error) {
	for {
		n, err := fill(b.in.r, b.buf[len(b.buf):cap(b.buf)])
		b.buf = b.buf[:len(b.buf)+n]
		if b.eof = errors.Is(err, io.EOF); b.eof {
			return len(b.buf), nil
		} else if err != nil {
			return 0, err
		}
		end := lastLineEnd(b.buf[:max(0, len(b.buf)-reserve)])
		full := len(b.buf) >= maxBlock
		if end > 0 && (full || hasLines(b.buf[:end], blockLines)) {
			return end, nil
		}
		if full {
			return 0, limit.LongLine(b.lines + 1)
		}
		b.buf = slices.Grow(b.buf, max(len(b.buf), blockSize))
	}
}

// lastLineEnd returns the offset just past the last line end that cannot be half of a "\r\n", or 0.
func lastLineEnd(text []byte) int {
	return bytes.LastIndexAny(bytes.TrimRight(text, "\r"), "\r\n") + 1
}

func hasLines(text []byte, n int) bool {
	return bytes.Count(text, []byte{'\n'}) >= n || bytes.Count(text, []byte{'\r'}) >= n
}

// unixLines rewrites, in place, "\r\n", a lone "\r" and the "\r\r\n" of a twice-converted file as "\n".
func unixLines(text []byte) []byte {
	i := bytes.IndexByte(text, '\r')
	if i < 0 {
		return text
	}
	out := text[:0]
	for ; i >= 0; i = bytes.IndexByte(text, '\r') {
		out, text = append(out, text[:i]...), text[i+1:]
		if bytes.HasPrefix(text, []byte("\r\n")) {
			text = text[1:]
		} else if len(text) == 0 || text[0] != '\n' {
			out = append(out, '\n')
		}
	}
	return append(out, text...)
}

func checkLines(block Block) error {
	if len(block.Text) <= limit.Line {
		return nil
	}
	for text := range strings.Lines(block.Text) {
		if len(text) > limit.Line+1 {
			return limit.LongLine(block.Line)
		}
		block.Line++
	}
	return nil
}
