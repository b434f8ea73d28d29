package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
)

// reader turns the bytes of a value into a cell, in one of three ways. It has none for a type that is no plain value.
type reader struct {
	number   func([]byte) float64
	text     func([]byte) string
	duration func([]byte) cell.Duration
}

func (r reader) isNone() bool { return r.number == nil && r.text == nil && r.duration == nil }

func (r reader) set(b *column.Builder, row int, value []byte) {
	switch {
	case r.number != nil:
		b.SetNumber(row, r.number(value))
	case r.text != nil:
		b.Add(row, r.text(value))
	default:
		b.SetDuration(row, r.duration(value))
	}
}

// readerOf goes by a leaf's logical type, and else by how it is stored.
func readerOf(e *format.SchemaElement) (reader, column.Type) {
	stored := e.Type.V
	isInteger := stored == format.Int32 || stored == format.Int64
	isBytes := stored == format.ByteArray || stored == format.FixedLenByteArray
	if e.ConvertedType.Valid && e.ConvertedType.V == deprecated.Interval { // it has no logical type
		return when(stored == format.FixedLenByteArray && e.TypeLength.V == 12, reader{duration: interval}), column.Times
	}
	switch t := logicalType(e).(type) {
	case nil, *format.NullType:
		return storedReader(stored)
	case *format.StringType:
		return when(isBytes, reader{text: asText}), column.Strings
	case *format.EnumType, *format.JsonType:
		return when(isBytes, reader{text: asText}), column.Levels
	case *format.UUIDType:
		return reader{text: hex.EncodeToString}, column.Levels
	case *format.IntType:
		if !t.IsSigned {
			return when(isInteger, reader{number: unsigned}), column.Numbers
		}
		return when(isInteger, reader{number: counting(1)}), column.Numbers
	case *format.DecimalType:
		return when(isInteger || isBytes, reader{number: decimal(isInteger, int(t.Scale))}), column.Numbers
	case *format.Float16Type:
		return when(stored == format.FixedLenByteArray && e.TypeLength.V == 2, reader{number: half}), column.Numbers
	case *format.DateType:
		return when(isInteger, reader{number: func(b []byte) float64 { return 86400 * float64(signed(b)) }}), column.Dates
	case *format.TimestampType:
		return when(isInteger && t.Unit.Value != nil, reader{number: counting(perSecond(t.Unit))}), column.Dates
	case *format.TimeType:
		return when(isInteger && t.Unit.Value != nil, reader{number: counting(perSecond(t.Unit))}), column.Times
	}
	return reader{}, column.Undeclared
}

func when(ok bool, r reader) reader {
	if !ok {
		return reader{}
	}
	return r
}

// logicalType also knows the annotations of older files.
func logicalType(e *format.SchemaElement) format.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis, micros := format.TimeUnit{Value: &format.MilliSeconds{}}, format.TimeUnit{Value: &format.MicroSeconds{}}
	switch e.ConvertedType.V {
	case deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale.V}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{Unit: millis}
	case deprecated.TimestampMicros:
		return &format.TimestampType{Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{}
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &format.StringType{}
	default:
		return nil
	}
}

func storedReader(stored format.Type) (reader, column.Type) {
	switch stored {
	case format.Boolean:
		return reader{text: func(b []byte) string { return strconv.FormatBool(b[0] != 0) }}, column.Levels
	case format.Int32, format.Int64:
		return reader{number: counting(1)}, column.Numbers
	case format.Int96:
		return reader{number: julian}, column.Dates
	case format.Float:
		return reader{number: func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }}, column.Numbers
	case format.Double:
		return reader{number: func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }}, column.Numbers
	default: // raw bytes
		return reader{}, column.Undeclared
	}
}

func asText(b []byte) string { return cell.Trim(string(b)) }

func signed(b []byte) int64 {
	if len(b) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(b)))
	}
	return int64(binary.LittleEndian.Uint64(b))
}

func unsigned(b []byte) float64 {
	if len(b) == 4 {
		return float64(binary.LittleEndian.Uint32(b))
	}
	return float64(binary.LittleEndian.Uint64(b))
}

func perSecond(unit format.TimeUnit) int64 {
	if unit.Value == nil {
		return 1
	}
	return 1e9 / unit.Value.Duration().Nanoseconds()
}

// counting reads integers of which so many make 1.
func counting(per int64) func([]byte) float64 {
	if per == 1 {
		return func(b []byte) float64 { return float64(signed(b)) }
	}
	return func(b []byte) float64 {
		n := signed(b)
		if n == math.MinInt64 { // pandas' "not a time"
			return math.NaN()
		}
		return float64(n/per) + float64(n%per)/float64(per)
	}
}

// julian reads the nanoseconds and the Julian day of Spark's and Impala's timestamps.
func julian(b []byte) float64 {
	const dayOf1970 = 2440588
	return 86400*float64(signed(b[8:])-dayOf1970) + float64(signed(b[:8]))/1e9
}

// interval reads months, days and milliseconds.
func interval(b []byte) cell.Duration {
	return cell.Duration{Months: float64(signed(b[:4])), Seconds: 86400*float64(signed(b[4:8])) + unsigned(b[8:])/1e3}
}

// decimal reads an integer, or else big-endian bytes in two's complement, with so many digits after the point.
func decimal(isInteger bool, scale int) func([]byte) float64 {
	const longest = 128 // bytes: any more would overflow
	return func(b []byte) float64 {
		var n big.Int
		switch {
		case isInteger:
			n.SetInt64(signed(b))
		case len(b) > longest:
			return math.Inf(1)
		default:
			n.SetBytes(b)
			if len(b) > 0 && b[0] >= 0x80 {
				n.Sub(&n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
			}
		}
		v, _ := strconv.ParseFloat(n.String()+"e"+strconv.Itoa(-scale), 64)
		return v
	}
}

// half reads a floating-point number of 16 bits.
func half(b []byte) float64 {
	bits := int(binary.LittleEndian.Uint16(b))
	sign, exponent, fraction := float64(1-2*(bits>>15)), bits>>10&31, bits&1023
	switch {
	case exponent == 0:
		return sign * math.Ldexp(float64(fraction), -24)
	case exponent < 31:
		return sign * math.Ldexp(float64(1024+fraction), exponent-25)
	case fraction == 0:
		return math.Inf(1)
	}
	return math.NaN()
}
