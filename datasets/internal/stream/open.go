// Package stream turns an input into text: unpacked, decoded, bounded and cut into blocks of whole lines.
package stream

import (
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/task"
)

const headSize = 16 << 10

// Input is an unpacked input whose start can be looked at before it is read.
type Input struct {
	// Head is the start of what remains to be read.
	Head string
	// Size is the length in bytes, or 0 if that is not known.
	Size int64
	// Encoding is empty for UTF-8. It is final only once the input has been read.
	Encoding string
	// Packing is "gzip", "bzip2", "zstd" or empty.
	Packing string
	// MaxCells is the caller's limit on the table that is made of the input, or 0.
	MaxCells int

	r     *bufio.Reader
	close func()
}

// Open unpacks r if it is compressed. Reads fail once ctx ends, even those that wait on a pipe.
// The caller must call Close.
func Open(ctx context.Context, r io.Reader) (*Input, error) {
	in := &Input{close: func() {}}
	size, known := sizeOf(r)
	if size > limit.Input {
		return nil, limit.Size("the input", limit.Input)
	}
	if !known && ctx.Done() != nil {
		r, in.close = detach(ctx, r)
	}
	err := in.start(&bounded{ctx: ctx, r: r, what: "the input", max: limit.Input})
	in.Size = size
	if err == nil {
		err = in.unpack(ctx)
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// Close releases the input. It does not close the reader that was given to [Open].
func (in *Input) Close() { in.close() }

// start makes r the source and looks at its head.
func (in *Input) start(r io.Reader) error {
	in.r, in.Size = bufio.NewReaderSize(r, headSize), 0
	head, err := in.r.Peek(headSize)
	in.Head = string(head)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// unpack removes up to two layers of compression: a download of a packed file may be packed again.
func (in *Input) unpack(ctx context.Context) error {
	for range 2 {
		var r io.Reader
		switch {
		case strings.HasPrefix(in.Head, "\x1f\x8b"):
			z, err := gzip.NewReader(in.r)
			if err != nil {
				return damaged(err)
			}
			r, in.Packing = members{z, in.r}, "gzip"
		case strings.HasPrefix(in.Head, "BZh") && strings.Index(in.Head, "1AY&SY") == 4:
			r, in.Packing = bzip2.NewReader(in.r), "bzip2"
		case isZstd(in.Head):
			// With no concurrency it starts no goroutine, so it needs no closing.
			z, err := zstd.NewReader(in.r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(limit.Page))
			if err != nil {
				return damaged(err)
			}
			r, in.Packing = z, "zstd"
		default:
			return nil
		}
		if err := in.start(&bounded{ctx: ctx, r: &unpacker{r, in.r}, what: "the unpacked input", max: limit.Unpacked}); err != nil {
			return err
		}
	}
	return nil
}

// isZstd knows a frame of data, and the frame to be skipped with which a parallel packer starts.
func isZstd(head string) bool {
	return strings.HasPrefix(head, "\x28\xb5\x2f\xfd") || len(head) > 4 && head[0]>>4 == 5 && head[1:4] == "\x2a\x4d\x18"
}

// All returns the rest of the input as it is, or refuses more than [limit.Document] bytes of what.
func (in *Input) All(what string) ([]byte, error) {
	if in.Size > limit.Document {
		return nil, limit.Size(what, limit.Document)
	}
	// Pieces, unlike one growing buffer, cost no more than the limit when it is passed.
	var pieces [][]byte
	for total := 0; total <= limit.Document; {
		piece := make([]byte, max(headSize, min(total, 4<<20)))
		n, err := fill(in.r, piece)
		pieces, total = append(pieces, piece[:n]), total+n
		if errors.Is(err, io.EOF) {
			return slices.Concat(pieces...), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, limit.Size(what, limit.Document)
}

// fill reads until p is full or there is an error, which may be [io.EOF].
func fill(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	return n, err
}

// sizeOf returns the length of a regular file or of data in memory. Neither can block a read for long.
func sizeOf(r io.Reader) (size int64, known bool) {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len()), true
	case fs.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size(), true
		}
	}
	return 0, false
}

// detach reads r on another goroutine, so that the end of ctx interrupts a read that is waiting.
func detach(ctx context.Context, r io.Reader) (detached io.Reader, release func()) {
	out, in := io.Pipe()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		in.CloseWithError(task.Guard(func() error {
			_, err := io.CopyBuffer(in, struct{ io.Reader }{r}, make([]byte, blockSize))
			return err
		}))
	}()
	return out, func() {
		stop()
		out.CloseWithError(nil)
	}
}

// bounded fails once ctx has ended or max bytes have been passed.
type bounded struct {
	ctx       context.Context
	r         io.Reader
	what      string
	read, max int64
}

func (b *bounded) Read(p []byte) (int, error) {
	if err := b.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := b.r.Read(p)
	if b.read += int64(n); b.read > b.max {
		return 0, limit.Size(b.what, b.max)
	}
	return n, err
}

// members reads the members of a gzip file, and passes over the zeros with which tapes and block devices pad them.
type members struct {
	z      *gzip.Reader
	packed *bufio.Reader
}

func (m members) Read(p []byte) (int, error) {
	m.z.Multistream(false)
	n, err := m.z.Read(p)
	if errors.Is(err, io.EOF) {
		if err = skipZeros(m.packed); err == nil {
			err = m.z.Reset(m.packed)
		}
	}
	return n, err
}

// skipZeros returns [io.EOF] if nothing else is left.
func skipZeros(r *bufio.Reader) error {
	for {
		if b, err := r.ReadByte(); err != nil {
			return err
		} else if b != 0 {
			return r.UnreadByte()
		}
	}
}

// unpacker explains a decompressor's errors. Zeros in place of another stream of bzip2 or zstd are no error.
type unpacker struct {
	io.Reader
	packed *bufio.Reader
}

func (u *unpacker) Read(p []byte) (int, error) {
	const noStream = bzip2.StructuralError("bad magic value in continuation file")
	n, err := u.Reader.Read(p)
	if (errors.Is(err, noStream) || errors.Is(err, zstd.ErrMagicMismatch)) && errors.Is(skipZeros(u.packed), io.EOF) {
		u.Reader = u.packed // which is at its end, and stays there
		return n, io.EOF
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return fmt.Errorf("the input was packed with a window over the limit of %d MiB: unpack it first", limit.Page>>20)
	}
	return fmt.Errorf("cannot unpack the input, which may be damaged or cut short: %w", err)
}

// IsWhole reports whether Head is all of the input.
func (in *Input) IsWhole() bool { return len(in.Head) < headSize-len(byteOrderMark) }
