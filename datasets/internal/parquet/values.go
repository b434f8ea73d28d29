package parquet

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"regpath/datasets/internal/limit"
)

// values is the decoded bytes of a page's values, end to end.
type values struct {
	data    []byte
	n       int
	width   int      // of each, or 0 if they differ
	offsets []uint32 // if they differ: where each starts, and where the last ends
	indices []int32  // if they are a dictionary: which of them each value is
}

func (v *values) at(i int) []byte {
	if v.indices != nil {
		i = int(v.indices[i])
	}
	if v.width > 0 {
		return v.data[i*v.width : (i+1)*v.width]
	}
	return v.data[v.offsets[i]:v.offsets[i+1]]
}

// checked refuses fewer values than there should be.
func (v values) checked(err error) (values, error) {
	if err == nil && (v.n < 0 || v.width > 0 && len(v.data)/v.width < v.n || v.width <= 0 && len(v.offsets) <= v.n) {
		err = errCount
	}
	return v, err
}

// width returns the bytes in each value, or 0 if they differ. A truth value is decoded to one.
func (f *field) width() int {
	if f.Type.V == format.FixedLenByteArray {
		return int(f.TypeLength.V)
	}
	return map[format.Type]int{format.Boolean: 1, format.Int32: 4, format.Float: 4, format.Int64: 8, format.Double: 8, format.Int96: 12}[f.Type.V]
}

// decodeValues decodes n values.
func (c *chunk) decodeValues(encoding format.Encoding, data []byte, n int) (values, error) {
	v, stored := values{n: n, width: c.field.width()}, c.field.Type.V
	var err error
	switch {
	case n == 0:
		return v, nil
	case encoding == format.Plain:
		return c.decodePlain(data, n)
	case encoding == format.RLEDictionary, encoding == format.PlainDictionary: //nolint:staticcheck // Older files use it.
		return c.lookUp(data, n)
	case encoding == format.RLE && stored == format.Boolean:
		if data, _, err = cutPrefixed(data); err == nil {
			data, err = cutRuns(data, 1, n)
		}
		if err == nil {
			v.data, err = (&rle.Encoding{BitWidth: 1}).DecodeLevels(nil, data)
		}
	case encoding == format.ByteStreamSplit && v.width > 0 && stored != format.Boolean:
		if len(data) != n*v.width {
			return v, errCount
		}
		v.data, err = new(bytestreamsplit.Encoding).DecodeFixedLenByteArray(nil, data, v.width)
	case encoding == format.DeltaBinaryPacked && (stored == format.Int32 || stored == format.Int64):
		v.data, err = decodeDeltas(data, v.width, n)
	case encoding == format.DeltaLengthByteArray && stored == format.ByteArray:
		if _, err = skipDeltas(data, n); err == nil {
			v.data, v.offsets, err = new(delta.LengthByteArrayEncoding).DecodeByteArray(nil, data, nil)
		}
	case encoding == format.DeltaByteArray && (stored == format.ByteArray || stored == format.FixedLenByteArray):
		if err = c.checkPrefixes(data, n); err == nil {
			v.data, v.offsets, err = new(delta.ByteArrayEncoding).DecodeByteArray(nil, data, nil)
		}
	default:
		return v, unsupported(encoding)
	}
	return v.checked(err)
}

func (c *chunk) decodePlain(data []byte, n int) (v values, err error) {
	v = values{data: data, n: n, width: c.field.width()}
	switch c.field.Type.V {
	case format.Boolean:
		v.data = make([]byte, max(0, min(n, 8*len(data), c.file.Rows)))
		for i := range v.data {
			v.data[i] = data[i/8] >> (i % 8) & 1
		}
	case format.ByteArray:
		rest := data
		for i := 0; i < n && err == nil; i++ { // some writers pad the page
			_, rest, err = cutPrefixed(rest)
		}
		if err == nil {
			v.data, v.offsets, err = new(plain.Encoding).DecodeByteArray(nil, data[:len(data)-len(rest)], nil)
		}
	default:
	}
	return v.checked(err)
}

// lookUp decodes indices into the dictionary.
func (c *chunk) lookUp(data []byte, n int) (v values, err error) {
	if len(data) == 0 {
		return v, io.ErrUnexpectedEOF
	}
	runs := rle.Encoding{BitWidth: int(data[0])}
	if data, err = cutRuns(data[1:], runs.BitWidth, n); err != nil {
		return v, err
	}
	v = c.dictionary
	if v.indices, err = runs.DecodeInt32(nil, data); err != nil {
		return v, err
	}
	for _, i := range v.indices[:n] {
		if i < 0 || int(i) >= v.n {
			return v, errors.New("a value is not in the dictionary")
		}
	}
	return v, nil
}

// decodeDeltas returns integers of so many bytes.
func decodeDeltas(data []byte, width, n int) (out []byte, err error) {
	if _, err := skipDeltas(data, n); err != nil {
		return nil, err
	}
	// DuckDB gives 32-bit numbers wider deltas, which DecodeInt32 misreads. The low half of a 64-bit sum is always right.
	numbers, err := new(delta.BinaryPackedEncoding).DecodeInt64(nil, data)
	for _, number := range numbers {
		out = binary.LittleEndian.AppendUint64(out, uint64(number))[:len(out)+width]
	}
	return out, err
}

// checkPrefixes counts, as unpacked, the bytes that each value takes from the one before it.
func (c *chunk) checkPrefixes(data []byte, n int) error {
	suffixes, err := skipDeltas(data, n)
	if err == nil {
		_, err = skipDeltas(suffixes, n)
	}
	if err != nil {
		return err
	}
	lengths, err := new(delta.BinaryPackedEncoding).DecodeInt32(nil, data)
	total := int64(0)
	for _, length := range lengths {
		if total += int64(max(0, length)); total > limit.Page {
			return refusalError{limit.Size("a page of the Parquet file", limit.Page)}
		}
	}
	return errors.Join(err, c.file.spend(int(total)), c.file.checkHeld(int(total)))
}
