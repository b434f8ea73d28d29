// Package parquet reads Parquet files.
//
// parquet-go decodes the metadata and the values. Its file reader is not used, since that believes every size
// in a file, and a few damaged bytes make it allocate without bound. The pages are walked here, so that each
// size is checked before anything is made of it.
package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"regpath/datasets/internal/column"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/stream"
	"regpath/datasets/internal/task"
)

const magic, encryptedMagic = "PAR1", "PARE"

// Detect reports whether data starts like a Parquet file, and not like a column called PAR1 or PARENT.
func Detect(head string) bool {
	isBinary := func(c rune) bool { return c < '\t' || c > '\r' && c < ' ' }
	return (strings.HasPrefix(head, magic) || strings.HasPrefix(head, encryptedMagic) && strings.Contains(head, "\x00")) &&
		strings.ContainsFunc(head[:min(len(head), 64)], isBinary)
}

var errEncrypted = errors.New("the Parquet file is encrypted: save it without encryption")

// refusalError is an error that is no sign of damage.
type refusalError struct{ error }

// Read takes a Parquet file apart. The fields of a structure get names such as "position.x".
func Read(ctx context.Context, in *stream.Input) (*column.Draft, error) {
	data, err := in.All("the Parquet file")
	if err != nil {
		return nil, err
	}
	f := &file{ctx: ctx, data: data, room: limit.Unpacked}
	f.Format, f.Place, f.MaxCells = []string{"Parquet"}, "row", in.MaxCells
	defer f.close()
	err = task.Guard(f.read) // the library's decoders panic at some damage
	if r, ok := errors.AsType[refusalError](err); ok {
		return nil, r.error
	} else if err != nil {
		reason := strings.TrimPrefix(err.Error(), task.Failed)
		return nil, fmt.Errorf("cannot read the Parquet file, which may be damaged or cut short: %s", plain.Shorten(plain.Clean(reason), 200))
	}
	return &f.Draft, nil
}

type file struct {
	column.Draft
	codecs
	ctx  context.Context
	data []byte
	meta metadata
	room int64 // the bytes that may yet be unpacked
	held int   // the bytes of text in the columns
}

// spend takes bytes from what may be unpacked.
func (f *file) spend(bytes int) error {
	if f.room -= int64(bytes); f.room < 0 {
		return refusalError{limit.Size("the unpacked Parquet file", limit.Unpacked)}
	}
	return nil
}

// checkHeld refuses a page of so many bytes, if the caller has no room beside the text for it and for its copy.
func (f *file) checkHeld(page int) error {
	if err := limit.Text(f.held+2*page, f.MaxCells); err != nil {
		return refusalError{err}
	}
	return nil
}

func (f *file) read() error {
	if err := f.readFooter(); err != nil {
		return err
	}
	fields, err := f.fields()
	if err != nil {
		return err
	}
	if err := f.countRows(len(fields)); err != nil {
		return err
	}
	frame := frameOf(f.meta.value("pandas"))
	if b, ok := frame.rangeIndex(f.Rows); ok {
		f.Columns = append(f.Columns, b)
	}
	var others plain.Tally
	for _, field := range frame.arrange(fields) {
		if field.reader.isNone() {
			others.Add(0, field.name)
			continue
		}
		b, err := f.readColumn(field)
		if err != nil {
			return fmt.Errorf("column %s: %w", plain.Quote(field.name), err)
		}
		f.Columns = append(f.Columns, b)
	}
	if len(f.Columns) == 0 && others.N > 0 {
		return refusalError{fmt.Errorf("no column holds plain values: %s holds lists, maps, raw bytes or the like", plain.Quote(others.Example))}
	} else if others.N > 0 {
		f.Notes.Warn("left out %s of lists, maps, raw bytes or the like, such as %s", plain.Count(others.N, "column"), plain.Quote(others.Example))
	}
	return nil
}

func (f *file) readFooter() error {
	end := len(f.data) - 8
	switch {
	case end >= len(magic) && string(f.data[end+4:]) == encryptedMagic:
		return refusalError{errEncrypted}
	case end < len(magic) || string(f.data[end+4:]) != magic:
		return errors.New("its footer is missing")
	}
	size := int64(binary.LittleEndian.Uint32(f.data[end:]))
	if size > int64(end-len(magic)) {
		return errors.New("its footer is larger than the file")
	}
	if size > limit.Footer {
		return refusalError{limit.Size("the Parquet file's footer", limit.Footer)}
	}
	if _, err := decode(f.data[end-int(size):end], &f.meta); err != nil {
		return err
	}
	if f.meta.EncryptionAlgorithm.Value != nil {
		return refusalError{errEncrypted}
	}
	return nil
}

func (f *file) countRows(columns int) error {
	for _, group := range f.meta.RowGroups {
		if group.NumRows < 0 || len(group.Columns) != columns {
			return errors.New("a group of rows does not match the schema")
		}
		f.Rows += int(min(group.NumRows, limit.Rows+1))
		if err := limit.ShapeWithin(f.Rows, columns, f.MaxCells); err != nil {
			return refusalError{err}
		}
	}
	if f.meta.NumRows != int64(f.Rows) && f.meta.NumRows != 0 { // some writers leave it at 0
		return fmt.Errorf("it should have %d rows, and has %d", f.meta.NumRows, f.Rows)
	}
	return nil
}
