package data

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// sampleRows is how many rows are few enough to be drawn while γ is moving.
const sampleRows = 300

// Spread returns up to n of total rows, rising and always the same: one at
// random from each of n equal stretches. A fixed stride would beat against
// anything periodic in the file.
func Spread(total, n int) []int {
	rows := make([]int, min(n, total))
	random := rand.NewPCG(1, 1)
	for i := range rows {
		from, to := int64(i)*int64(total)/int64(len(rows)), int64(i+1)*int64(total)/int64(len(rows))
		rows[i] = int(from + int64(random.Uint64()%uint64(to-from)))
	}
	return rows
}

// Pick returns the values at some rows.
func Pick(values []float64, rows []int) []float64 {
	picked := make([]float64, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// PickRows returns some rows of a matrix, of which there must be at least one.
func PickRows(x *mat.Dense, rows []int) *mat.Dense {
	_, columns := x.Dims()
	picked := mat.NewDense(len(rows), columns, nil)
	for i, row := range rows {
		picked.SetRow(i, x.RawRowView(row))
	}
	return picked
}

// Subset returns the data at some of its rows, which must rise, scaled as the whole is.
func (d *Data) Subset(rows []int) *Data {
	if len(rows) == d.Rows() {
		return d
	}
	part := *d
	part.Inputs = make([]Variable, len(d.Inputs))
	for i, input := range d.Inputs {
		part.Inputs[i] = input.keep(rows)
	}
	part.Response = d.Response.keep(rows)
	if d.Weights != nil {
		part.Weights = Pick(d.Weights, rows)
	}
	part.rows = make([]int, len(rows))
	for i, row := range rows {
		part.rows[i] = d.RowNumber(row) - 1
	}
	part.Design.X = PickRows(d.Design.X, rows)
	return part.sealed()
}

// Thinned returns the data at no more than n rows, spread over all of it, and with no more held out.
func (d *Data) Thinned(n int) *Data {
	thin := d.Subset(Spread(d.Rows(), n))
	if d.HeldOut == nil || d.HeldOut.Rows() <= n {
		return thin
	}
	other := *thin
	other.HeldOut = d.HeldOut.Thinned(n)
	return other.sealed()
}

// Sample returns a few fixed rows, and the data at them.
func (d *Data) Sample() (rows []int, sample *Data) { return d.lazy.sample() }

func (d *Data) drawSample() ([]int, *Data) {
	rows := Spread(d.Rows(), sampleRows)
	return rows, d.Subset(rows)
}

// Patch returns the data at the n rows nearest to its middle row, or at all if it has no more.
func (d *Data) Patch(n int) *Data {
	n = min(n, d.Rows())
	centre := d.Design.X.RawRowView(d.Rows() / 2)
	distances, rows := make([]float64, d.Rows()), make([]int, d.Rows())
	for i := range distances {
		distances[i] = floats.Distance(d.Design.X.RawRowView(i), centre, 2)
	}
	floats.ArgsortStable(distances, rows)
	slices.Sort(rows[:n])
	return d.Subset(rows[:n])
}

// Spacing returns the median distance from a row to its nearest distinct
// neighbour. It takes time in the square of the rows.
func (d *Data) Spacing() float64 {
	if d.Forward != nil { // the rows can tell of no more waves over the domain than this
		return 2 / float64(max(d.Rows(), 10))
	}
	nearest := make([]float64, d.Rows())
	for i := range nearest {
		nearest[i] = d.Design.Radius
		for j := range nearest {
			if r := floats.Distance(d.Design.X.RawRowView(i), d.Design.X.RawRowView(j), 2); r > 0 {
				nearest[i] = min(nearest[i], r)
			}
		}
	}
	slices.Sort(nearest)
	return nearest[len(nearest)/2]
}

// Only returns the data with some of its inputs, which must rise.
func (d *Data) Only(inputs []int) *Data {
	part := *d
	part.Inputs, part.HeldOut, part.Discounted, part.Design = nil, nil, nil, Design{Standardized: d.Design.Standardized}
	for _, i := range inputs {
		part.Inputs = append(part.Inputs, d.Inputs[i])
	}
	for c, f := range d.Design.Features {
		if at, kept := slices.BinarySearch(inputs, f.Input); kept {
			f.Input = at
			part.Design.Features = append(part.Design.Features, f)
			part.Design.Radius = math.Hypot(part.Design.Radius, stat.PopStdDev(mat.Col(nil, c, d.Design.X), nil))
		}
	}
	part.Design.X = part.Design.Encode(part.Columns())
	return part.sealed()
}
