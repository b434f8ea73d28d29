package lasso

import (
	"math"
	"slices"

	"regpath/solver/internal/design"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/updating"
)

const epsilon = 0x1p-52

// unit is a column in use. Its weight has its sign, or is zero.
type unit struct {
	row          int
	sign, weight float64
}

// activeSet is the units in use, whose columns are independent.
type activeSet struct {
	k     *kmatrix.Reader
	d     *design.Design
	room  int     // the most units
	bound float64 // half the penalty: at the minimum no correlation exceeds it

	units    []unit
	qr       updating.QR
	target   []float64 // Qᵀt
	residual []float64 // as of the last settle
	column   []float64
}

// enter adds a unit. If the others span its column, it takes over weight from
// them, which changes no fitted value, until one of them has none and leaves.
func (a *activeSet) enter(u unit) {
	const dependent = 1e-13 // share of a column that is only rounding

	for a.k.Wanted() {
		a.d.Column(a.k, a.column, u.row)
		length := math.Sqrt(simd.Dot(a.column, a.column))
		along, rest := a.qr.Project(a.column)
		a.k.Spend(4 * len(a.units) * len(a.column))
		if rest > dependent*length {
			a.qr.Append(a.column, along, rest)
			a.units, a.target = append(a.units, u), append(a.target, simd.Dot(a.qr.Q[len(along)], a.d.Target))
			return
		}
		a.qr.R.Solve(along)
		simd.Scale(-u.sign, along)
		step, left := a.advance(along, math.Inf(1))
		if !left {
			return
		}
		u.weight += u.sign * step
	}
}

// advance moves the weights along a direction. If one reaches zero within the
// limit, it stops there and that unit leaves. Without a limit, only such a move is made.
func (a *activeSet) advance(direction []float64, limit float64) (step float64, left bool) {
	step, first := limit, -1
	for n, u := range a.units {
		if d := direction[n]; d*u.sign < 0 && -u.weight/d <= step {
			step, first = max(0, -u.weight/d), n
		}
	}
	if math.IsInf(step, 1) {
		return 0, false
	}
	for n := range a.units {
		a.units[n].weight += step * direction[n]
	}
	if first >= 0 {
		a.remove(first)
	}
	return step, first >= 0
}

func (a *activeSet) remove(n int) {
	rotations := a.qr.Remove(n)
	updating.Rotate(a.target[n:], rotations)
	a.units, a.target = slices.Delete(a.units, n, n+1), a.target[:len(a.target)-1]
	a.k.Spend(3 * len(rotations) * (len(a.column) + len(rotations)))
}

// settle moves to the minimum over the active units, which is R⁻¹(Qᵀt − bound·R⁻ᵀ·signs)
// once those that would change sign on the way have left.
func (a *activeSet) settle() {
	var fit []float64 // in Q's coordinates
	for left := true; left; {
		if !a.k.Wanted() {
			return
		}
		fit = fit[:0]
		for _, u := range a.units {
			fit = append(fit, -a.bound*u.sign)
		}
		a.qr.R.SolveTransposed(fit)
		simd.Axpy(1, a.target, fit)
		direction := slices.Clone(fit)
		a.qr.R.Solve(direction)
		for n, u := range a.units {
			direction[n] -= u.weight
		}
		a.k.Spend(len(fit) * len(fit))
		_, left = a.advance(direction, 1)
	}
	// Taken from Q, the residual loses nothing to large weights that cancel.
	copy(a.residual, a.d.Target)
	for n, q := range a.qr.Q {
		simd.Axpy(-fit[n], q, a.residual)
	}
	a.d.Clean(a.residual)
	a.k.Spend(len(fit) * len(a.residual))
}

// objective leaves out the design's constant rest.
func (a *activeSet) objective() float64 {
	sum := simd.Dot(a.residual, a.residual)
	for _, u := range a.units {
		sum += 2 * a.bound * math.Abs(u.weight)
	}
	return sum
}
