package updating

import (
	"math"
	"slices"

	"regpath/solver/internal/simd"
)

// QR factors a set of columns as Q·R, where Q's columns are orthonormal. The zero
// value has none.
type QR struct {
	Q [][]float64
	R Triangle
}

// Project takes from x its part in Q's span. It returns that part's coordinates,
// and the length of what is left.
func (f *QR) Project(x []float64) (coordinates []float64, rest float64) {
	const (
		passes = 3
		kept   = 0.1 // a pass that leaves this share of x has lost little to rounding
	)
	coordinates, rest = make([]float64, len(f.Q)), math.Sqrt(simd.Dot(x, x))
	for range passes {
		for n, q := range f.Q {
			along := simd.Dot(q, x)
			simd.Axpy(-along, q, x)
			coordinates[n] += along
		}
		before := rest
		if rest = math.Sqrt(simd.Dot(x, x)); rest >= kept*before {
			break
		}
	}
	return coordinates, rest
}

// Append adds a column, given what Project left of it and returned. rest must be
// above rounding.
func (f *QR) Append(x, coordinates []float64, rest float64) {
	q := slices.Clone(x)
	simd.Scale(1/rest, q)
	f.Q = append(f.Q, q)
	f.R.Append(coordinates, rest)
}

// Remove deletes column i, and returns the rotations of [Triangle.Remove].
func (f *QR) Remove(i int) []Rotation {
	rotations := f.R.Remove(i)
	for n, g := range rotations {
		g.mix(f.Q[i+n], f.Q[i+n+1])
	}
	f.Q = slices.Delete(f.Q, len(f.Q)-1, len(f.Q))
	return rotations
}
