package eigen

import (
	"math"

	"regpath/solver/internal/simd"
)

// secular is the equation f(x) = 1 + Σ weights[i]/(poles[i] − x) = 0, whose roots
// are the eigenvalues of diag(poles) + ρ·z·zᵀ for weights ρ·zᵢ². The poles ascend
// strictly. f climbs from −∞ after each pole, so root j lies between pole j and the
// next. It is kept as origins[j] + offsets[j], the origin being the nearer pole.
type secular struct {
	poles, weights   []float64
	origins, offsets []float64
}

func newSecular(n int) secular {
	return secular{make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)}
}

func (e *secular) set(modes []mode, rho float64) {
	e.poles, e.weights = e.poles[:len(modes)], e.weights[:len(modes)]
	for i, m := range modes {
		e.poles[i], e.weights[i] = m.value, rho*m.z*m.z
	}
}

// solve finds root j.
func (e *secular) solve(j int) {
	last := len(e.poles) - 1
	if last == 0 {
		e.origins[j], e.offsets[j] = e.poles[j], e.weights[j]
		return
	}
	s := search{e: e, near: j, far: j + 1}
	if j == last {
		s.far = j - 1
		for _, w := range e.weights {
			s.hi += w
		}
		s.evaluate(s.hi)
	} else {
		s.hi = (e.poles[j+1] - e.poles[j]) / 2
		s.evaluate(s.hi)
		if s.f < 0 {
			s.near, s.far, s.nearSlope, s.farSlope = s.far, s.near, s.farSlope, s.nearSlope
			s.lo, s.hi, s.x = -s.hi, 0, -s.hi
		}
	}
	e.origins[j], e.offsets[j] = e.poles[s.near], s.run()
}

// impliedWeight returns the weight of pole i in the equation that the computed
// roots solve exactly. Eigenvectors built from these weights are orthogonal however
// close the roots lie, as Gu and Eisenstat showed.
func (e *secular) impliedWeight(i int) float64 {
	pole := e.poles[i]
	return (e.origins[i] - pole + e.offsets[i]) *
		simd.PoleRatio(e.poles[:i], e.origins, e.offsets, pole) *
		simd.PoleRatio(e.poles[i+1:], e.origins[i+1:], e.offsets[i+1:], pole)
}

// search closes in on one root. Points are offsets from the pole near; far is the
// pole on the root's other side, or for the last root the pole before near.
type search struct {
	e         *secular
	near, far int
	lo, hi    float64 // a bracket of the root

	x, f                float64 // the latest point, and f there
	noise               float64 // the rounding error to expect in f
	nearSlope, farSlope float64 // f′, split between the poles on either side
}

func (s *search) evaluate(x float64) {
	poles, weights, cut := s.e.poles, s.e.weights, max(s.near, s.far)
	left, leftSlope := simd.PoleSum(poles[:cut], weights, poles[s.near], x)
	right, rightSlope := simd.PoleSum(poles[cut:], weights[cut:], poles[s.near], x)
	s.x, s.f, s.noise = x, 1+left+right, 2*epsilon*(1+math.Abs(left)+math.Abs(right))
	s.nearSlope, s.farSlope = leftSlope, rightSlope
	if s.far < s.near {
		s.nearSlope, s.farSlope = rightSlope, leftSlope
	}
}

// run returns the root. Each step solves a model of f that has only the poles near
// and far. Where that leaves the bracket or is slow it bisects, so it always ends.
func (s *search) run() float64 {
	const maxModelSteps = 40
	gap, weights := s.e.poles[s.far]-s.e.poles[s.near], s.e.weights
	next, fixed := s.modelRoot(gap, weights[s.near], weights[s.far]), false
	for step := 0; math.Abs(s.f) > s.noise; step++ {
		if !(s.lo < next && next < s.hi) || step >= maxModelSteps {
			if next = (s.lo + s.hi) / 2; !(s.lo < next && next < s.hi) {
				break
			}
		}
		before := s.f
		s.evaluate(next)
		if s.f < 0 {
			s.lo = next
		} else {
			s.hi = next
		}
		// Two models match f and f′: one moves each side's slope to its pole, the other
		// keeps the true weight of near. Where one creeps, the other is quick.
		if step > 0 && s.f/before > 0.1 {
			fixed = !fixed
		}
		p, slope := s.x*s.x*s.nearSlope, s.farSlope
		if fixed {
			p, slope = weights[s.near], slope+max(0, s.nearSlope-weights[s.near]/(s.x*s.x))
		}
		next = s.modelRoot(gap, p, (gap-s.x)*(gap-s.x)*slope)
		if math.Abs(next-s.x) <= 2*epsilon*math.Abs(s.x) {
			break
		}
	}
	return s.x
}

// modelRoot returns the root of c − p/x + q/(gap − x), with c chosen so that this
// equals f at the latest point.
func (s *search) modelRoot(gap, p, q float64) float64 {
	c := s.f + p/s.x - q/(gap-s.x)
	// The roots of c·x² − b·x + p·gap are (b ± radical)/2c.
	b, skew := c*gap+p+q, c*gap-p+q
	radical := math.Sqrt(skew*skew + 4*p*q)
	if between := (gap > 0) == (s.x > 0); between {
		radical = -radical
	}
	if (b > 0) == (radical > 0) {
		return (b + radical) / (2 * c)
	}
	return 2 * p * gap / (b - radical)
}
