package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"regpath/datasets/internal/limit"
)

// metadata is what is used of [format.FileMetaData], which demands a value for every key, though the format does not.
type metadata struct {
	Schema    []format.SchemaElement `thrift:"2,required"`
	NumRows   int64                  `thrift:"3,required"`
	RowGroups []struct {
		Columns []struct {
			FilePath string `thrift:"1,optional"`
			MetaData struct {
				Type                 format.Type             `thrift:"1,required"`
				Codec                format.CompressionCodec `thrift:"4,required"`
				DataPageOffset       int64                   `thrift:"9,required"`
				DictionaryPageOffset int64                   `thrift:"11,optional"`
			} `thrift:"3,optional"`
		} `thrift:"1,required"`
		NumRows int64 `thrift:"3,required"`
	} `thrift:"4,required"`
	Pairs []struct {
		Key   string `thrift:"1,required"`
		Value string `thrift:"2,optional"`
	} `thrift:"5,optional"`
	EncryptionAlgorithm format.EncryptionAlgorithm `thrift:"8,optional"`
}

// value returns what a program has stored under a key, or "".
func (m *metadata) value(key string) string {
	for _, pair := range m.Pairs {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}

// decode reads the structure that starts data, and returns its length.
func decode[T metadata | format.PageHeader](data []byte, into *T) (int, error) {
	var protocol thrift.CompactProtocol
	// The decoder makes room for a list before it reads any of it, and follows nesting to any depth.
	w := walker{protocol.NewReaderFromBytes(data), min(limit.Listed, 1024+len(data)/4)}
	if err := w.walk(thrift.STRUCT, 0); err != nil {
		return 0, err
	}
	r := protocol.NewReaderFromBytes(data)
	err := thrift.NewDecoder(r).Decode(into)
	return r.BytesRead(), err
}

type walker struct {
	r thrift.Reader
	// structs is how many more the lists may hold. One that takes a byte in the file takes hundreds in memory.
	structs int
}

// walk reads through a value, which shows that all of it is there.
func (w *walker) walk(t thrift.Type, depth int) (err error) {
	r := w.r
	switch t {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = r.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = r.ReadInt64()
	case thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case thrift.BINARY:
		_, err = r.ReadBytes()
	case thrift.LIST:
		err = w.walkList(depth)
	case thrift.STRUCT:
		err = w.walkFields(depth)
	default:
		err = errors.New("its metadata has a value of no known type")
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (w *walker) walkList(depth int) error {
	list, err := w.r.ReadList()
	for ; err == nil && list.Size > 0; list.Size-- {
		if list.Type == thrift.STRUCT {
			if w.structs--; w.structs < 0 {
				return errors.New("its metadata lists too many columns or groups of rows")
			}
		}
		err = w.walkInside(list.Type, depth)
	}
	return err
}

func (w *walker) walkFields(depth int) error {
	for {
		field, err := w.r.ReadField()
		switch {
		case err != nil:
			return err
		case field.Type == thrift.STOP:
			return nil
		case field.Type == thrift.TRUE, field.Type == thrift.FALSE: // the type is the value
		default:
			if err := w.walkInside(field.Type, depth); err != nil {
				return err
			}
		}
	}
}

func (w *walker) walkInside(t thrift.Type, depth int) error {
	if depth > limit.Depth {
		return errors.New("its metadata is nested too deeply")
	}
	return w.walk(t, depth+1)
}
