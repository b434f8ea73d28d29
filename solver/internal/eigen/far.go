package eigen

import "math"

// The eigenvector of a root x is a sum over the poles d of terms in 1/(d − x). Across a group of
// neighbouring roots, the terms of the poles that are far from it are smooth. So their sum is
// worked out at a few nodes and interpolated, which is exact to rounding at a fraction of the cost.
//
// The interpolation is in ζ(x) = above(x)/below(x), which is negative at every far pole, and from 1 to
// maxSpread on the group. Its relative error is 4/(ηρ²)^nodes, where ρ = 1/η + √(1/η² − 1), or 10⁻¹⁶.
const (
	nodes     = 3 * stripRows
	eta       = 0.43
	maxSpread = (1 + eta) / (1 - eta) * (1 + eta) / (1 - eta)
)

// interpolant is the rational function whose nodes are Chebyshev's points on the group, and whose own poles are those among the far ones.
type interpolant struct{ at, poles, weights [nodes]float64 }

func newInterpolant() *interpolant {
	p := new(interpolant)
	for m := range nodes {
		c := math.Cos(math.Pi * (float64(m) + 0.5) / nodes)
		p.at[m], p.poles[m] = math.Sqrt(maxSpread)*(1+eta*c)/(1-eta*c), math.Sqrt(maxSpread)*(c+1)/(c-1)
		p.weights[m] = 1
	}
	var weights, shares [nodes]float64
	for m, at := range p.at {
		p.basis(shares[:], at, 1)
		weights[m] = 1 / shares[m]
	}
	p.weights = weights
	return p
}

// terms sets a far pole's term, with its weight z, at each node. They go stride apart.
func (p *interpolant) terms(dst []float64, stride int, near neighbourhood, pole, z float64) {
	above, below := near.above(pole, 0), near.below(pole, 0)
	for m, zeta := range p.at {
		dst[m*stride] = z / (above - zeta*below)
	}
}

// shares sets the factors that turn the terms at the nodes into that at the root origin + offset.
func (p *interpolant) shares(dst []float64, near neighbourhood, origin, offset float64) {
	below := near.below(origin, offset)
	p.basis(dst, near.above(origin, offset)/below, near.slope()/below)
}

// basis sets each node's share of the value at zeta, times a factor.
func (p *interpolant) basis(dst []float64, zeta, factor float64) {
	before, after := factor, 1.0
	for m, at := range p.at {
		dst[m], before = before*p.weights[m], before*(zeta-at)
		after *= zeta - p.poles[m]
	}
	after = 1 / after
	for m := nodes - 1; m >= 0; m-- {
		dst[m], after = dst[m]*after, after*(zeta-p.at[m])
	}
}

// neighbourhood is the poles that are near a group of roots.
type neighbourhood struct {
	span
	poles []float64
	start float64 // the pole just under the group
}

// neighbourhoodOf returns one that leaves the other poles far enough, or that has all of them if too few would be left.
func (e *secular) neighbourhoodOf(group span) neighbourhood {
	const stride = 12
	k, last := len(e.poles), group.hi-1
	n := neighbourhood{span{group.lo, group.hi}, e.poles, e.poles[group.lo]}
	spread := func(n neighbourhood) float64 {
		return n.above(e.origins[last], e.offsets[last]) / n.below(e.origins[last], e.offsets[last])
	}
	for k-n.size() > 4*nodes {
		if spread(n) <= maxSpread {
			return n
		}
		lower, higher := n, n
		lower.lo, higher.hi = max(n.lo-stride, 0), min(n.hi+stride, k)
		if n.hi == k || n.lo > 0 && spread(lower) < spread(higher) {
			n = lower
		} else {
			n = higher
		}
	}
	n.span = span{0, k}
	return n
}

// above returns how far origin + offset is above the far poles under the group, relative to the group's start. It is 1 if there are none.
func (n neighbourhood) above(origin, offset float64) float64 {
	if n.lo == 0 {
		return 1
	}
	return (origin - n.poles[n.lo-1] + offset) / (n.start - n.poles[n.lo-1])
}

// below is the same for the far poles over the group.
func (n neighbourhood) below(origin, offset float64) float64 {
	if n.hi == len(n.poles) {
		return 1
	}
	return (n.poles[n.hi] - origin - offset) / (n.poles[n.hi] - n.start)
}

// slope returns the constant c in 1/(d − x) = c/(above(d)·below(x) − below(d)·above(x)).
func (n neighbourhood) slope() (c float64) {
	if n.lo > 0 {
		c += 1 / (n.start - n.poles[n.lo-1])
	}
	if n.hi < len(n.poles) {
		c += 1 / (n.poles[n.hi] - n.start)
	}
	return c
}
