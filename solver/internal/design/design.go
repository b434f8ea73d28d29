// Package design poses the squared error of a sum of kernel units as a least-squares
// problem without an intercept:
//
//	min over b of Σ ((Kc)ᵢ + b − vᵢ)² = ‖Target − Σ cⱼaⱼ‖² + Rest,
//
// where i runs over the rows of a [Sample].
package design

import (
	"regpath/solver/internal/dense"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/simd"
)

// Sample is the rows that a fit may use, both as data and as units.
type Sample struct {
	// Rows are in the sample and HeldOut are the others. Both rise.
	Rows, HeldOut []int
	Intercept     bool
}

// Level returns the intercept that best fits x on the sample.
func (s Sample) Level(x []float64) float64 {
	if !s.Intercept {
		return 0
	}
	sum := simd.Sum(x)
	for _, i := range s.HeldOut {
		sum -= x[i]
	}
	return sum / float64(len(s.Rows))
}

// project sets dst to x less its level on the sample, and to 0 elsewhere.
func (s Sample) project(dst, x []float64) {
	simd.Offset(dst, x, -s.Level(x))
	simd.Offset(dst, dst, -s.Level(dst)) // the rounding of a large level
	for _, i := range s.HeldOut {
		dst[i] = 0
	}
}

// Design is the problem for one sample. It is immutable.
type Design struct {
	Sample
	Target []float64
	Rest   float64

	compressed dense.Matrix // aⱼ in row j, if they are held
}

// New returns the design whose columns are those of K, an entry for each row.
func New(s Sample, v []float64) *Design {
	d := &Design{Sample: s, Target: make([]float64, len(v))}
	s.project(d.Target, v)
	return d
}

// Compressed reports whether d came from [Compress].
func (d *Design) Compressed() bool { return d.compressed.Rows > 0 }

// Words returns the number of values that d holds.
func (d *Design) Words() int { return len(d.Rows) + len(d.Target) + len(d.compressed.Data) }

// Column sets dst, which is as long as the target, to aⱼ.
func (d *Design) Column(k *kmatrix.Reader, dst []float64, j int) {
	k.Spend(4 * len(dst))
	if d.Compressed() {
		copy(dst, d.compressed.Row(j))
	} else {
		d.project(dst, k.Column(j))
	}
}

// Clean takes from a combination of the target and the columns the level that
// rounding has given it, which large weights magnify.
func (d *Design) Clean(r []float64) {
	if !d.Compressed() {
		d.project(r, r)
	}
}

// Correlation returns aⱼᵀr, for an r that is clean.
func (d *Design) Correlation(k *kmatrix.Reader, j int, r []float64) float64 {
	k.Spend(len(r))
	if d.Compressed() {
		return simd.Dot(d.compressed.Row(j), r)
	}
	return simd.Dot(k.Column(j), r)
}

// Correlate sets dst[j] to the correlation of each unit of the sample with r, and
// to 0 for the others.
func (d *Design) Correlate(k *kmatrix.Reader, dst, r []float64) {
	const block = 256 // units between looks at the context

	for lo := 0; lo < len(dst) && k.Wanted(); lo += block {
		part := dst[lo:min(lo+block, len(dst))]
		a := d.compressed
		if d.Compressed() {
			simd.Dots(part, a.Data[lo*a.Stride:], a.Stride, r)
			k.Spend(len(part) * len(r))
			continue
		}
		for n := range part {
			part[n] = d.Correlation(k, lo+n, r)
		}
	}
	for _, j := range d.HeldOut {
		dst[j] = 0
	}
}
