package parquet

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"regpath/datasets/internal/limit"
)

var errSize = errors.New("a page does not have the size that it states")

// codecs unpacks pages, never to more than the size that they state.
type codecs struct {
	zstd *zstd.Decoder // made when it is first needed
}

func (c *codecs) close() {
	if c.zstd != nil {
		c.zstd.Close()
	}
}

func (c *codecs) unpack(codec format.CompressionCodec, packed []byte, size int) (out []byte, err error) {
	if codec == format.Uncompressed || size == 0 {
		return packed[:min(len(packed), size):min(len(packed), size)], nil
	}
	out = make([]byte, size)
	n := 0
	switch codec {
	case format.Snappy:
		if n, err = snappy.DecodedLen(packed); err == nil && n == size {
			_, err = snappy.Decode(out, packed)
		}
	case format.Gzip:
		var r io.Reader
		if r, err = gzip.NewReader(bytes.NewReader(packed)); err == nil {
			n, err = readExactly(r, out)
		}
	case format.Brotli:
		n, err = readExactly(brotli.NewReader(bytes.NewReader(packed)), out)
	case format.Zstd:
		n, err = c.unpackZstd(packed, out)
	case format.Lz4:
		if n = unpackHadoop(packed, out); n != size { // others give this name to a bare block
			n, err = lz4.UncompressBlock(packed, out)
		}
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(packed, out)
	default:
		return nil, refusalError{fmt.Errorf("the Parquet file is packed with %v, which is not supported: save it with Snappy or zstd", codec)}
	}
	if err == nil && n != size {
		err = errSize
	}
	return out, err
}

// readExactly fills out, and then reads the end of r, where any checksum is.
func readExactly(r io.Reader, out []byte) (int, error) {
	n, err := io.ReadFull(r, out)
	if err != nil {
		return n, err
	}
	more, err := io.Copy(io.Discard, io.LimitReader(r, 1))
	return n + int(more), err
}

func (c *codecs) unpackZstd(packed, out []byte) (n int, err error) {
	if c.zstd == nil {
		c.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(limit.Page))
		if err != nil {
			return 0, err
		}
	}
	unpacked, err := c.zstd.DecodeAll(packed, out[:0])
	copy(out, unpacked)
	return len(unpacked), err
}

// unpackHadoop reads LZ4 blocks that each follow their two sizes, and returns the bytes that they gave.
func unpackHadoop(packed, out []byte) (n int) {
	for len(packed) > 8 {
		size := int64(binary.BigEndian.Uint32(packed[4:]))
		if packed = packed[8:]; size > int64(len(packed)) {
			break
		}
		more, err := lz4.UncompressBlock(packed[:size], out[n:])
		if err != nil {
			break
		}
		n, packed = n+more, packed[size:]
	}
	return n
}
