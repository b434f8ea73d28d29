package data

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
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
	if ties := d.Rows() - d.Distinct(); ties >= 2 {
		first := firsts(append(d.Columns(), d.Response.Values))
		if copies := d.Rows() - countFirsts(first); 50*copies >= d.Rows() && 10*copies >= 9*ties && copies >= 2 {
			return first
		}
	}
	return d.nearOriginalOf()
}

// nearOriginalOf is originalOf for copies that were rounded on the way: rows that are hundreds of times nearer to each other than
// most rows are. Since chance makes a few of those, they must be a tenth of the rows.
func (d *Data) nearOriginalOf() []int {
	const mostRows, rounding, nearer = 50_000, 5e-3, 200 // rounding is in spreads
	m := d.Rows()
	if m < 20 || m > mostRows || d.Spec.Matrix || len(d.Inputs) > 300 {
		return nil
	}
	columns, along, order := append(d.Columns(), d.Response.Values), make([]float64, m), make([]int, m)
	units := make([]float64, len(columns))
	for k, values := range columns {
		units[k] = cmp.Or(bulkSpread(values), stat.PopStdDev(values, nil), 1)
		if k < len(d.Inputs) {
			floats.AddScaled(along, math.Sqrt(float64(k+2))/units[k], values) // a direction that no grid lines up with
		}
	}
	floats.Argsort(along, order)
	apart := func(n int, from, to int) (most float64) {
		for k := from; k < to; k++ {
			most = max(most, math.Abs(columns[k][order[n]]-columns[k][order[n+1]])/units[k])
		}
		return most
	}
	gaps := make([]float64, m-1)
	for n := range gaps {
		gaps[n] = apart(n, 0, len(d.Inputs))
	}
	near := min(slices.Sorted(slices.Values(gaps))[9*len(gaps)/10]/nearer, rounding)
	first, ties := Spread(m, m), 0
	for n, gap := range gaps {
		if gap > near {
			continue
		}
		ties++
		if apart(n, len(d.Inputs), len(columns)) <= rounding {
			first[order[n+1]] = first[order[n]]
		}
	}
	if copies := m - countFirsts(first); 10*copies < m || 10*copies < 9*ties {
		return nil
	}
	return first
}

// bulkSpread returns the median distance from the median. Beside the deviation of a long-tailed column, all its small values would seem alike.
func bulkSpread(values []float64) float64 {
	const sample = 2000
	sorted := Pick(values, Spread(len(values), sample))
	slices.Sort(sorted)
	middle := sorted[len(sorted)/2]
	for i, v := range sorted {
		sorted[i] = math.Abs(v - middle)
	}
	slices.Sort(sorted)
	return sorted[len(sorted)/2]
}

// Originals returns the rows that are not copies of another, or nil if copies are no feature of the data.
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

// HasCopies reports whether copies are a feature of the data.
func (d *Data) HasCopies() bool { return d.lazy.originals() != nil }
