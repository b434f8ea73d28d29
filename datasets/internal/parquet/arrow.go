package parquet

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"

	flatbuffers "github.com/google/flatbuffers/go"
)

// arrowTable is a table in the schema that Arrow and Polars add to a file, for the types that Parquet lacks.
// The zero value is a table that is absent. Its methods panic at damage.
type arrowTable struct{ flatbuffers.Table }

// The slots of the tables in Arrow's Message.fbs and Schema.fbs. Member k has the slot 4 + 2k.
const (
	messageHeader        = 8
	schemaFields         = 6
	fieldName            = 4
	fieldKind, fieldType = 8, 10
	fieldChildren        = 14
	fieldMetadata        = 16
	pairKey, pairValue   = 4, 6
	durationUnit         = 4
	timestampZone        = 6
)

// arrowSchema decodes the message that holds the schema.
func arrowSchema(encoded string) (arrowTable, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(data) == 0 {
		return arrowTable{}, err
	}
	data = bytes.TrimPrefix(data, []byte("\xff\xff\xff\xff"))[flatbuffers.SizeUint32:] // a marker, and the length
	message := arrowTable{flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}}
	return message.member(messageHeader), nil
}

func (t arrowTable) member(slot flatbuffers.VOffsetT) (m arrowTable) {
	t.Union(&m.Table, flatbuffers.UOffsetT(t.Offset(slot)))
	return m
}

// element returns table i of a list, which is absent if the list is shorter.
func (t arrowTable) element(slot flatbuffers.VOffsetT, i int) arrowTable {
	if t.Bytes == nil {
		return t
	}
	list := flatbuffers.UOffsetT(t.Offset(slot))
	if list == 0 || i >= t.VectorLen(list) {
		return arrowTable{}
	}
	t.Pos = t.Indirect(t.Vector(list) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))
	return t
}

func (t arrowTable) text(slot flatbuffers.VOffsetT) []byte {
	if t.Offset(slot) == 0 {
		return nil
	}
	return t.ByteVector(t.Pos + flatbuffers.UOffsetT(t.Offset(slot)))
}

// extension returns the name and the settings of a field's extension type.
func (t arrowTable) extension() (name, settings []byte) {
	const mostPairs = 64
	for i := 0; i < mostPairs && t.element(fieldMetadata, i).Bytes != nil; i++ {
		switch pair := t.element(fieldMetadata, i); string(pair.text(pairKey)) {
		case "ARROW:extension:name":
			name = pair.text(pairValue)
		case "ARROW:extension:metadata":
			settings = pair.text(pairValue)
		}
	}
	return name, settings
}

// applyArrow knows the integers that stand for durations and for pandas' periods, and the zones of timestamps.
func (f *field) applyArrow() {
	const timestamp, duration, milliseconds = 10, 18, 1
	if f.arrow.Bytes == nil || string(f.arrow.text(fieldName)) != f.Name {
		return
	}
	name, settings := f.arrow.extension()
	var period struct{ Freq string }
	switch {
	case f.arrow.GetByteSlot(fieldKind, 0) == duration:
		unit := f.arrow.member(fieldType)
		f.readAsDuration([]string{"s", "ms", "us", "ns"}[unit.GetInt16Slot(durationUnit, milliseconds)])
	case f.arrow.GetByteSlot(fieldKind, 0) == timestamp:
		f.zone = cmp.Or(string(f.arrow.member(fieldType).text(timestampZone)), f.zone)
	case string(name) == "pandas.period" && json.Unmarshal(settings, &period) == nil:
		f.readAsPeriod(period.Freq)
	}
}
