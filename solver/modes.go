package solver

import (
	"math"
	"slices"

	"regpath/solver/internal/simd"
)

// Modes are counted from 0, and each is signed so that the response's
// coefficient along it is not negative. A mode that does not exist is 0 everywhere.

// Mode returns the eigenfunction ψⱼ at each point. Its mean square over the observations is 1.
func (p *Probe) Mode(j int) []float64 {
	if p.spectrum.blended(j) {
		return slices.Repeat([]float64{math.NaN()}, p.q.Rows)
	}
	values := make([]float64, p.q.Rows)
	if s := p.spectrum; 0 <= j && j < s.Rank() {
		scale := math.Copysign(math.Sqrt(float64(s.Rows())), s.z[j])
		for i := range values {
			values[i] = scale * p.q.At(i, j)
		}
	}
	return values
}

// Partial returns a fit at each point, summed over only its first so many modes.
// It is NaN for a fit that comes from another decomposition.
func (p *Probe) Partial(f *Fit, modes int) []float64 {
	if !p.serves(f) || p.spectrum.blended(modes-1) {
		return slices.Repeat([]float64{math.NaN()}, p.q.Rows)
	}
	modes = min(max(modes, 0), p.spectrum.Rank())
	values := make([]float64, p.q.Rows)
	for i := range values {
		values[i] = p.level(f, i, simd.Dot(p.q.Row(i)[:modes], f.pass.filtered[:modes]))
	}
	return values
}

// Component returns √λⱼ·ψⱼ at some rows, counted from 0: their coordinate along
// the j-th principal axis in the kernel's space. It is NaN for an index that is not a row.
func (s *Spectrum) Component(j int, rows []int) []float64 {
	values, buf := make([]float64, len(rows)), make([]float64, s.Rank())
	for at, i := range rows {
		switch {
		case i < 0 || i >= s.Rows() || s.blended(j):
			values[at] = math.NaN()
		case 0 <= j && j < s.Rank():
			values[at] = s.coordinate(i, j, s.q.entry(buf, i, j), s.z[j])
		}
	}
	return values
}

// coordinate turns q, which is entry i of eigenvector j, into a component's. z is the response along that vector.
func (o *modes) coordinate(i, j int, q, z float64) float64 {
	return math.Copysign(math.Sqrt(float64(len(o.outside))*o.values[j]), z) * q / o.weights.root(i)
}
