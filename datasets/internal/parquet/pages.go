package parquet

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"regpath/datasets/internal/column"
	"regpath/datasets/internal/limit"
)

var errCount = errors.New("a page does not have as many values as it states")

// chunk reads the pages of one column in one group of rows.
type chunk struct {
	file       *file
	field      *field
	codec      format.CompressionCodec
	row, end   int
	dictionary values
}

func (f *file) readColumn(field field) (column.Builder, error) {
	c := chunk{file: f, field: &field}
	for i := range f.meta.RowGroups {
		group := &f.meta.RowGroups[i]
		if group.Columns[field.position].FilePath != "" {
			return field.column, refusalError{errors.New("this Parquet file only describes others: read one of those")}
		}
		meta := &group.Columns[field.position].MetaData
		c.codec, c.end, c.dictionary = meta.Codec, c.end+int(group.NumRows), values{}
		at := meta.DataPageOffset
		if first := meta.DictionaryPageOffset; first > 0 && (first < at || at == 0) {
			at = first
		}
		if c.row < c.end && (at < int64(len(magic)) || at >= int64(len(f.data)) || meta.Type != field.Type.V) {
			return field.column, errors.New("it does not match the schema, or lies outside the file")
		}
		for c.row < c.end {
			n, err := c.readPage(f.data[at:])
			if err := errors.Join(err, f.ctx.Err()); err != nil {
				return field.column, err
			}
			at += int64(n)
		}
	}
	return field.column, nil
}

// readPage reads the page that starts data, and returns its length.
func (c *chunk) readPage(data []byte) (int, error) {
	var h format.PageHeader
	n, err := decode(data, &h)
	switch size := int(h.CompressedPageSize); {
	case err != nil:
		return 0, err
	case size < 0 || size > len(data)-n || h.UncompressedPageSize < 0:
		return 0, errSize
	case h.UncompressedPageSize > limit.Page:
		return 0, refusalError{limit.Size("a page of the Parquet file", limit.Page)}
	default:
		data, n = data[n:n+size], n+size
	}
	if h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(data) {
		return 0, errors.New("a page fails its checksum")
	}
	// Columns may share their pages, so even one that is not packed counts.
	const overhead = 1024
	if err := cmp.Or(c.file.spend(overhead+max(n, int(h.UncompressedPageSize))), c.file.checkHeld(int(h.UncompressedPageSize))); err != nil {
		return 0, err
	}
	switch {
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		if data, err = c.file.unpack(c.codec, data, int(h.UncompressedPageSize)); err == nil {
			c.dictionary, err = c.decodePlain(data, int(h.DictionaryPageHeader.V.NumValues))
		}
	case h.Type == format.DataPage && h.DataPageHeader.Valid:
		err = c.readFirstVersion(&h, data)
	case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid:
		err = c.readSecondVersion(&h, data)
	case h.Type != format.IndexPage:
		err = errors.New("a page is of no known type")
	}
	return n, err
}

// readFirstVersion reads a page whose levels, which tell the nulls, are packed with its values.
func (c *chunk) readFirstVersion(h *format.PageHeader, data []byte) error {
	data, err := c.file.unpack(c.codec, data, int(h.UncompressedPageSize))
	if err != nil {
		return err
	}
	var levels []byte
	if c.field.optional > 0 {
		if encoding := h.DataPageHeader.V.DefinitionLevelEncoding; encoding != format.RLE {
			return unsupported(encoding)
		}
		if levels, data, err = cutPrefixed(data); err != nil {
			return err
		}
	}
	return c.add(int(h.DataPageHeader.V.NumValues), levels, h.DataPageHeader.V.Encoding, data)
}

func (c *chunk) readSecondVersion(h *format.PageHeader, data []byte) (err error) {
	v := &h.DataPageHeaderV2.V
	from, to := int64(v.RepetitionLevelsByteLength), int64(v.RepetitionLevelsByteLength)+int64(v.DefinitionLevelsByteLength)
	if from < 0 || to < from || to > int64(min(len(data), int(h.UncompressedPageSize))) {
		return errSize
	}
	levels, data := data[from:to], data[to:]
	if !v.IsCompressed.Valid || v.IsCompressed.V {
		if data, err = c.file.unpack(c.codec, data, int(h.UncompressedPageSize)-int(to)); err != nil {
			return err
		}
	}
	return c.add(int(v.NumValues), levels, v.Encoding, data)
}

// cutPrefixed takes the bytes that follow their length.
func cutPrefixed(data []byte) (bytes, rest []byte, err error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, nil, io.ErrUnexpectedEOF
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

func unsupported(encoding format.Encoding) error {
	return refusalError{fmt.Errorf("the Parquet file uses the encoding %v in a way that is not supported: save it again with a recent program", encoding)}
}

// add sets the next rows from a page.
func (c *chunk) add(rows int, levels []byte, encoding format.Encoding, data []byte) error {
	if rows < 0 || rows > c.end-c.row {
		return errCount
	}
	levels, present, err := c.decodeLevels(levels, rows)
	if err != nil {
		return err
	}
	values, err := c.decodeValues(encoding, data, present)
	if err != nil {
		return err
	}
	if c.field.reader.text != nil {
		if err := c.file.holdText(&values, present); err != nil {
			return err
		}
	} else if c.row == 0 {
		c.field.column.Reserve(c.file.Rows)
	}
	next := 0
	for i := range rows {
		if levels == nil || int(levels[i]) == c.field.optional {
			c.field.reader.set(&c.field.column, c.row+i, values.at(next))
			next++
		}
	}
	c.row += rows
	return nil
}

// holdText charges for n values before any is copied, since a dictionary may repeat a long text in every row.
func (f *file) holdText(v *values, n int) error {
	bytes := 0
	for i := range n {
		bytes += len(v.at(i))
	}
	f.held += bytes
	return cmp.Or(f.checkHeld(0), f.spend(bytes))
}

// decodeLevels returns the level of each row, or nil if none can be null, and counts those that are not.
func (c *chunk) decodeLevels(data []byte, rows int) (levels []byte, present int, err error) {
	if c.field.optional == 0 || rows == 0 {
		return nil, rows, nil
	}
	runs := rle.Encoding{BitWidth: bits.Len(uint(c.field.optional))}
	if data, err = cutRuns(data, runs.BitWidth, rows); err != nil {
		return nil, 0, err
	}
	if levels, err = runs.DecodeLevels(nil, data); err != nil {
		return nil, 0, err
	}
	for _, level := range levels[:rows] {
		if int(level) == c.field.optional {
			present++
		} else if int(level) > c.field.optional {
			return nil, 0, errors.New("a page marks a value as neither null nor present")
		}
	}
	return levels, present, nil
}
