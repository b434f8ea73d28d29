package component

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/solver"
)

// signalRank is the most modes that a signal has. Those of a Gaussian of width 1.4 have by then sunk far below any useful γ.
const signalRank = 30

// A dependence is what the contrast of some signals needs, at any γ.
type dependence struct {
	// values holds each signal's eigenvalues, and overlaps QᵀQ′ for each plane.
	values   [][]float64
	overlaps []*mat.Dense
}

// roots returns √φⱼ for one signal's modes.
func (d dependence) roots(signal int, gamma float64) []float64 {
	roots := make([]float64, len(d.values[signal]))
	for j, value := range d.values[signal] {
		roots[j] = math.Sqrt(value / (value + gamma))
	}
	return roots
}

// contrast returns −½ log det R, which is infinite if R is singular.
func (d dependence) contrast(gamma float64) float64 {
	starts := []int{0}
	for i, values := range d.values {
		starts = append(starts, starts[i]+len(values))
	}
	size := starts[len(d.values)]
	r := mat.NewSymDense(size, nil)
	for i := range size {
		r.SetSym(i, i, 1)
	}
	for k, p := range planesOf(len(d.values)) {
		right := d.roots(p[1], gamma)
		for i, left := range d.roots(p[0], gamma) {
			for j, v := range d.overlaps[k].RawRowView(i) {
				r.SetSym(starts[p[0]]+i, starts[p[1]]+j, left*v*right[j])
			}
		}
	}
	var factor mat.Cholesky
	if !factor.Factorize(r) {
		return math.Inf(1)
	}
	return max(-factor.LogDet()/2, 0)
}

// A pose is the sample's signals under one rotation, decomposed.
type pose struct {
	dependence
	rotation, signals *mat.Dense
	psi               []*mat.Dense
	// missed is the least eigenvalue of a signal whose rank was capped, or 0.
	missed float64
}

// freedom returns each signal's degrees of freedom.
func (d dependence) freedom(gamma float64) []float64 {
	df := make([]float64, len(d.values))
	for i := range df {
		roots := d.roots(i, gamma)
		df[i] = floats.Dot(roots, roots)
	}
	return df
}

// byChance returns about the contrast that independent signals would have on so few rows.
func (p pose) byChance(gamma float64) (contrast float64) {
	df := p.freedom(gamma)
	for _, plane := range planesOf(len(df)) {
		contrast += df[plane[0]] * df[plane[1]] / 2 / float64(p.signals.RawMatrix().Cols)
	}
	return contrast
}

// A gauge decomposes signals.
type gauge struct {
	kernel  solver.Kernel
	options solver.Options
}

// open returns the pose of white signals under a rotation.
func (g gauge) open(ctx context.Context, white, rotation *mat.Dense) (pose, error) {
	n := white.RawMatrix().Rows
	p := pose{dependence{make([][]float64, n), make([]*mat.Dense, len(planesOf(n)))}, rotation, new(mat.Dense), make([]*mat.Dense, n), 0}
	p.signals.Mul(rotation, white)
	return g.renew(ctx, p, data.Spread(n, n))
}

// turn returns a pose rotated in one plane.
func (g gauge) turn(ctx context.Context, p pose, plane axes, angle float64) (pose, error) {
	p.rotation, p.signals = plane.turned(p.rotation, angle), plane.turned(p.signals, angle)
	return g.renew(ctx, p, plane[:])
}

// renew decomposes the signals that have changed.
func (g gauge) renew(ctx context.Context, p pose, changed []int) (pose, error) {
	p.values, p.overlaps, p.psi = slices.Clone(p.values), slices.Clone(p.overlaps), slices.Clone(p.psi)
	rows := p.signals.RawMatrix().Cols
	for _, i := range changed {
		signal := p.signals.RawRowView(i)
		s, err := solver.Decompose(ctx, solver.Problem{X: mat.NewDense(rows, 1, signal), Y: signal, Kernel: g.kernel}, g.options)
		if err != nil {
			return p, err
		}
		m, err := modesOf(s, s.Rank())
		if err != nil {
			return p, err
		}
		p.values[i], p.psi[i] = m.values, m.at(data.Spread(rows, rows))
		if !s.Exact() {
			p.missed = max(p.missed, slices.Min(m.values))
		}
	}
	for k, plane := range planesOf(len(p.psi)) {
		if slices.Contains(changed, plane[0]) || slices.Contains(changed, plane[1]) {
			p.overlaps[k] = new(mat.Dense)
			p.overlaps[k].Mul(p.psi[plane[0]], p.psi[plane[1]].T())
			p.overlaps[k].Scale(1/float64(rows), p.overlaps[k])
		}
	}
	return p, nil
}
