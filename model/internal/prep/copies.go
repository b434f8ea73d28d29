package prep

import (
	"encoding/binary"
	"hash/maphash"
	"math"
)

// firsts returns, for each row, the first one that agrees with it in some columns.
func firsts(columns [][]float64) []int {
	var key []byte
	seed, found, first := maphash.MakeSeed(), make(map[uint64]int, len(columns[0])), make([]int, len(columns[0]))
	for i := range first {
		key = key[:0]
		for _, values := range columns {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(values[i]))
		}
		hash := maphash.Bytes(seed, key)
		if _, seen := found[hash]; !seen {
			found[hash] = i
		}
		first[i] = found[hash]
	}
	return first
}

func countFirsts(first []int) (count int) {
	for i, j := range first {
		if i == j {
			count++
		}
	}
	return count
}

// Distinct returns the number of rows that differ in their inputs.
func (d *Data) Distinct() int { return d.lazy.distinct() }

func (d *Data) countDistinct() int { return countFirsts(firsts(d.Columns())) }

// originalOf returns the row that each is a copy of, or else itself. It is nil if copies are no feature of the data.
// They are if they are at least a fiftieth of the rows, and if rows with the same inputs nearly always have the same
// response too, which noise would not allow.
func (d *Data) originalOf() []int {
	ties := d.Rows() - d.Distinct()
	if ties < 2 {
		return nil
	}
	first := firsts(append(d.Columns(), d.Response.Values))
	if copies := d.Rows() - countFirsts(first); 50*copies < d.Rows() || 10*copies < 9*ties || copies < 2 {
		return nil
	}
	return first
}

// Originals returns the rows that are not copies of an earlier one, or nil if copies are no feature of the data.
func (d *Data) Originals() (originals []int) {
	for i, original := range d.lazy.originals() {
		if i == original {
			originals = append(originals, i)
		}
	}
	return originals
}

// Copies returns how often each row occurs. It is empty if copies are no feature of the data.
func (d *Data) Copies() []int {
	originals := d.lazy.originals()
	counts := make([]int, len(originals))
	for _, original := range originals {
		counts[original]++
	}
	for i, original := range originals {
		counts[i] = counts[original]
	}
	return counts
}
