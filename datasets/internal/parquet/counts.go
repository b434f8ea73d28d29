package parquet

import (
	"encoding/binary"
	"io"
	"slices"
)

// This file checks the counts inside encoded values. The library's decoders make room for whatever those say.

// cutRuns returns the runs, of values of so many bits, that hold the first n values. It refuses a run that goes far
// past them.
func cutRuns(data []byte, width, n int) ([]byte, error) {
	const padding = 1 << 12 // writers fill up their last run
	end := 0
	for n > 0 {
		header, size := binary.Uvarint(data[min(end, len(data)):])
		if size <= 0 || width > 32 || header>>1 == 0 || header>>1 > uint64(n+padding) {
			return nil, errCount
		}
		count, bytes := int(header>>1), (width+7)/8
		if header&1 == 1 { // groups of eight that are spelled out
			count, bytes = 8*count, count*width
		}
		// The padding of the last run may be left unwritten.
		if needed := min(bytes, (min(count, n)*width+7)/8); count > n+padding || end+size+needed > len(data) {
			return nil, errCount
		}
		end, n = end+size+bytes, n-count
	}
	if end > len(data) {
		return slices.Concat(data, make([]byte, end-len(data))), nil
	}
	return data[:end], nil
}

// skipDeltas checks that data starts with n integers in the delta encoding, and returns what follows them.
func skipDeltas(data []byte, n int) (rest []byte, err error) {
	const largestBlock = 1 << 16
	next := func() uint64 {
		v, size := binary.Uvarint(data)
		if size <= 0 {
			err = io.ErrUnexpectedEOF
		}
		data = data[max(0, size):]
		return v
	}
	block, parts, count, _ := next(), next(), next(), next()
	if count != uint64(n) || block > largestBlock || parts == 0 || block/parts == 0 {
		return nil, errCount
	}
	for n--; n > 0 && err == nil; {
		next()
		if parts > uint64(len(data)) {
			return nil, io.ErrUnexpectedEOF
		}
		widths := data[:parts]
		data = data[parts:]
		for i := 0; i < len(widths) && n > 0; i++ {
			each, width := int(block/parts), int(widths[i])
			if width > 64 || (min(each, n)*width+7)/8 > len(data) {
				return nil, errCount
			}
			data, n = data[min(len(data), each*width/8):], n-each
		}
	}
	return data, err
}
