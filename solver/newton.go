package solver

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// Newton minimizes (1/m) Σ V + γ‖f‖² for a [Loss] V, at any γ, among the modes of one basis.
// It is immutable and safe for concurrent use.
type Newton struct {
	modes *modes
	// loss and v are in working units.
	loss  Loss
	v     []float64
	units units
	// flat is the best constant, or near it.
	flat float64
}

// Newton prepares to minimize a loss for a response, which has a value for each row.
func (b *Basis) Newton(ctx context.Context, y []float64, loss Loss) (n *Newton, err error) {
	n = &Newton{modes: b.modes}
	switch err := checkFinite(ctx, b.modes.team, "response", dense.Over(len(y), 1, y)); {
	case err != nil:
		return nil, err
	case len(y) != len(b.modes.outside):
		return nil, mismatch(len(b.modes.outside), y)
	case loss == nil:
		return nil, errors.New("there is no loss: use Huber, Logistic or Poisson")
	}
	if n.loss, n.v, n.units.scale, err = loss.Prepare(y); err != nil {
		return nil, err
	}
	if loss.Noise() == Additive && b.modes.intercept { // from a response near the median, which an offset cannot blur
		n.units.mean = slices.Sorted(slices.Values(n.v))[len(y)/2]
		simd.Offset(n.v, n.v, -n.units.mean)
	} else if b.modes.intercept {
		n.flat = n.loss.Link(b.modes.weights.sum(n.v, 0) / float64(len(y)))
	}
	return n, nil
}

// GammaRange returns the range of γ worth walking.
func (n *Newton) GammaRange() (lo, hi float64) {
	_, top := n.loss.Derivatives(n.loss.Mean(n.flat), n.flat)
	if len(n.modes.values) > 0 {
		top *= n.modes.values[0]
	}
	return 1e-11 * top, 100 * top
}

// A Minimum is the solution at one γ. It holds a number for each mode, and none for each row.
type Minimum struct {
	// Objective is the mean loss plus γ·Norm², and Norm is ‖f‖ in the kernel's space.
	Gamma, Objective, Norm float64
	// Converged is whether a further step promises under 10⁻⁸ of what the objective exceeds a perfect fit's by.
	Converged bool

	newton *Newton
	// c holds the coordinates along the modes, and then along the constant.
	c []float64
}

// Solve minimizes at a γ above 0. warm is nil, or one of n's minima at another γ: the nearer, the more time it saves.
// The work is bounded; if it ends short, the result is the best that was reached, and says so.
func (n *Newton) Solve(ctx context.Context, gamma float64, warm *Minimum) (*Minimum, error) {
	const mostSteps, aim, accepted = 200, 1e-10, 1e-8
	o := n.modes
	d := descent{Newton: n, gamma: gamma, c: make([]float64, len(o.values)+1)}
	d.c[len(o.values)] = n.flat * math.Sqrt(float64(len(n.v)))
	switch {
	case !(gamma > 0 && finite(gamma)):
		return nil, errors.New("gamma must be a finite number above 0 for this loss: at 0 there may be no minimum")
	case warm != nil && warm.newton != n:
		return nil, errors.New("the minimum to start from is another problem's: pass nil instead")
	case warm != nil:
		copy(d.c, warm.c)
	}
	var err error
	if d.u, err = o.times(ctx, d.c); err != nil {
		return nil, err
	}
	promise := 1.0
	for step := 0; step < mostSteps && promise > aim; step++ {
		var moved bool
		if promise, moved, err = d.step(ctx, promise); err != nil {
			return nil, err
		} else if !moved {
			break
		}
	}
	loss, norm := d.excess(), d.normSquared()
	for i, v := range n.v {
		loss += o.weights.at(i) * n.loss.Floor(v)
	}
	objective := n.units.squared(loss/float64(len(n.v)) + gamma*norm)
	return &Minimum{gamma, objective, math.Sqrt(norm) * n.units.scale, promise <= accepted, n, d.c}, nil
}

// A descent is a point on the way to a minimum: its coordinates c, and u = Q·c.
type descent struct {
	*Newton
	gamma float64
	c, u  []float64
	// hard is whether a diagonal has proved too poor a preconditioner.
	hard bool
}

func (d *descent) excess() (sum float64) {
	for i, v := range d.v {
		sum += d.modes.weights.at(i) * d.loss.Deviance(v, d.u[i]/d.modes.weights.root(i))
	}
	return sum * d.loss.Noise().variance()
}

func (d *descent) normSquared() (sum float64) {
	for j, value := range d.modes.values {
		sum += d.c[j] * d.c[j] / value
	}
	return sum / float64(len(d.v))
}

// derivatives returns those of half the summed loss by each entry of u.
func (n *Newton) derivatives(u []float64) (slopes, curves []float64) {
	slopes, curves = make([]float64, len(u)), make([]float64, len(u))
	for i, v := range n.v {
		slopes[i], curves[i] = n.loss.Derivatives(v, u[i]/n.modes.weights.root(i))
	}
	n.modes.weights.scale(slopes, 0)
	return slopes, curves
}

// penalize adds γΛ⁻¹·c to dst.
func (d *descent) penalize(dst, c []float64) {
	for j, value := range d.modes.values {
		dst[j] += d.gamma / value * c[j]
	}
}

// stiff returns how many modes the data has a real say in, at a mean curve and a γ, up to some limit.
func (o *modes) stiff(level, gamma, margin float64, most int) int {
	return sort.Search(min(len(o.values), most), func(j int) bool { return margin*level*o.values[j] < gamma })
}

// step takes one Newton step. It returns the share of the excess that the step promised to save, given that of the one before.
func (d *descent) step(ctx context.Context, before float64) (promise float64, moved bool, err error) {
	slopes, curves := d.derivatives(d.u)
	gradient, err := d.modes.along(ctx, slopes)
	if err != nil {
		return 0, false, err
	}
	d.penalize(gradient, d.c)
	dc, du, err := d.direction(ctx, gradient, curves, min(max(before, 1e-4), 1e-3))
	fall := -simd.Dot(gradient, dc)
	if err != nil || !(fall > 0) {
		return math.Abs(fall), false, err
	}
	const rounding = 1e-18 // of the mean excess, in working units
	m := float64(len(d.v))
	promise = fall / (d.excess() + m*(d.gamma*d.normSquared()+rounding))
	length := d.length(dc, du, fall)
	simd.Axpy(length, dc, d.c)
	simd.Axpy(length, du, d.u)
	return promise, length > 0, nil
}

// direction solves for the step in c, and in u, by conjugate gradients until the squared residual has fallen to some share.
func (d *descent) direction(ctx context.Context, gradient, curves []float64, share float64) (dc, du []float64, err error) {
	const mostIterations, easyIterations, lowRank = 300, 8, 100
	o, level := d.modes, simd.Sum(curves)/float64(len(curves))
	head := 0
	if d.hard || len(o.values) <= lowRank { // as many modes as cost a few iterations
		head = o.stiff(level, d.gamma, 1, int(math.Sqrt(float64(lowRank*len(o.values)))))
	}
	h, err := o.newHessian(ctx, head, curves, level, d.gamma)
	if err != nil {
		return gradient, nil, err
	}
	dc, du = make([]float64, len(d.c)), make([]float64, len(d.u))
	residual := floats.ScaleTo(make([]float64, len(dc)), -1, gradient)
	p := h.solve(residual)
	size, qp := simd.Dot(residual, p), make([]float64, len(du))
	for i, enough := 0, share*size; i < mostIterations && size > enough; i++ {
		if i == easyIterations && head == 0 && !d.hard {
			d.hard = true
			break
		}
		hp, err := o.through(ctx, qp, p, curves)
		if err != nil {
			return dc, du, err
		}
		d.penalize(hp, p)
		length := size / simd.Dot(p, hp)
		simd.Axpy(length, p, dc)
		simd.Axpy(length, qp, du)
		simd.Axpy(-length, hp, residual)
		z := h.solve(residual)
		next := simd.Dot(residual, z)
		simd.Axpy(next/size, p, z)
		p, size = z, next
	}
	return dc, du, nil
}

// length returns how far to go along a direction for the objective's slope, which starts at −fall, to be nearly level.
func (d *descent) length(dc, du []float64, fall float64) float64 {
	pull := make([]float64, len(dc))
	d.penalize(pull, dc)
	lo, hi, t := 0.0, math.Inf(1), 1.0
	for range 60 {
		rise := simd.Dot(pull, d.c) + t*simd.Dot(pull, dc)
		for i, v := range d.v {
			root := d.modes.weights.root(i)
			slope, _ := d.loss.Derivatives(v, (d.u[i]+t*du[i])/root)
			rise += root * slope * du[i]
		}
		switch {
		case math.Abs(rise) <= 0.2*fall:
			return t
		case rise < 0:
			lo = t
		default:
			hi = t
		}
		t = min(2*t, lo/2+hi/2)
	}
	return lo
}

// Expansion returns g as a sum of kernel units, as [Fit.Expansion] does.
func (m *Minimum) Expansion() Expansion {
	o, r := m.newton.modes, len(m.c)-1
	return o.expansionOf(m.c[:r], m.c[r]*o.constant, m.newton.units)
}

// Values is [Spectrum.Values] for some of n's minima. They are values of g.
func (n *Newton) Values(ctx context.Context, points *mat.Dense, minima []*Minimum) (*mat.Dense, error) {
	if slices.ContainsFunc(minima, func(m *Minimum) bool { return m == nil || m.newton != n }) {
		return nil, errors.New("a minimum is another problem's")
	}
	return n.modes.valuesOf(ctx, points, len(minima), func(g int) Expansion { return minima[g].Expansion() })
}
