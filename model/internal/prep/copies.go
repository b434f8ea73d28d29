package prep

import (
	"encoding/binary"
	"hash/maphash"
	"math"
)

// Originals returns the rows that are not copies of an earlier one, or nil if copies are no feature of the data.
// They are if they are at least a fiftieth of the rows, and if rows with the same inputs nearly always have the same
// response too, which noise would not allow.
func (d *Data) Originals() []int {
	var originals []int
	var key []byte
	seed, first, ties := maphash.MakeSeed(), make(map[uint64]float64, d.Rows()), 0
	for i, y := range d.Response.Values {
		key = key[:0]
		for _, v := range d.Inputs {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(v.Values[i]))
		}
		hash := maphash.Bytes(seed, key)
		earlier, tied := first[hash]
		if tied {
			ties++
		} else {
			first[hash] = y
		}
		if !tied || earlier != y {
			originals = append(originals, i)
		}
	}
	if copies := d.Rows() - len(originals); 50*copies < d.Rows() || 10*copies < 9*ties || copies < 2 {
		return nil
	}
	return originals
}
