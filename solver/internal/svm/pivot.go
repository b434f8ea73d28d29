package svm

import (
	"cmp"
	"math"
	"slices"

	"regpath/solver/internal/simd"
	"regpath/solver/internal/updating"
)

// pivoter is an active-set method. Its basis is a set of weights at their joint
// minimum, so all pulled alike. It drives one other weight at a time, with the
// basis following so as to stay at its minimum, until that weight is pulled like
// them and joins, or meets a bound. A dependent column has no curvature and so
// always meets a bound, which keeps the basis' matrix definite.
type pivoter struct {
	*Solver
	// lift is added to every entry of K if there is an intercept. That changes
	// nothing where Σβ = 0, and makes the matrix definite elsewhere.
	lift float64

	basis  []int
	factor updating.Triangle // RᵀR = K + lift on the basis
	ones   []float64         // R⁻ᵀ·1
	level  float64           // the pull on the basis

	// The pulls of all rows are brought up to date only between rounds.
	moved   []int
	pending []float64 // by row: the change of a weight since then
	listed  []bool    // by row: whether it is in moved

	coordinates, direction []float64
}

// violation is a row and how hard it is pulled in a direction it can go.
type violation struct {
	row   int
	slope float64
}

// pivot works until no weight is pulled by more than rounding, or the gap is closed.
func (s *Solver) pivot() {
	const (
		batch    = 32 // drives in a round, and as many again as the basis has weights
		kept     = 0.25
		patience = 20 // rounds without progress
	)
	p := &pivoter{Solver: s, pending: make([]float64, len(s.y)), listed: make([]bool, len(s.y)), level: s.intercept()}
	if s.Intercept {
		p.lift = s.k.Scale
	}
	p.seed()
	for best, idle := math.Inf(-1), 0; idle < patience && s.k.Lasts() && s.gap() > aim*aim; idle++ {
		violations, drives := p.violations(), batch+len(p.basis)
		if len(violations) == 0 {
			return
		}
		for _, v := range violations[:min(len(violations), 4*drives)] {
			if slope := p.slope(v.row); math.Abs(slope) > kept*v.slope && s.reach(v.row, slope) > 0 {
				p.drive(v.row, slope)
				drives--
			}
			if drives == 0 || !s.k.Lasts() {
				break
			}
		}
		p.flush()
		if _, _, lower := s.measure(0); lower > best {
			best, idle = lower, 0
		}
	}
}

// violations lists the weights outside the basis that are pulled away from where they
// are, the worst first. The basis' own disagreement shows how much of that is rounding.
func (p *pivoter) violations() []violation {
	const sorting = 200 // work for each

	noise := p.noise()
	for _, i := range p.basis {
		noise = max(noise, math.Abs(p.pull[i]-p.level))
	}
	var list []violation
	for _, i := range p.Rows {
		if slope := p.pull[i] - p.level; math.Abs(slope) > noise && p.reach(i, slope) > 0 {
			list = append(list, violation{i, math.Abs(slope)})
		}
	}
	slices.SortFunc(list, func(a, b violation) int { return cmp.Compare(b.slope, a.slope) })
	p.k.Spend(sorting * len(list))
	return list
}

// slope returns how much harder row j is pulled than the basis.
func (p *pivoter) slope(j int) float64 {
	column, slope := p.k.Column(j), p.pull[j]-p.level
	for _, i := range p.moved {
		slope -= column[i] * p.pending[i]
	}
	p.k.Spend(8 * len(p.moved))
	return slope
}

func (p *pivoter) move(i int, by float64) {
	if !p.listed[i] {
		p.listed[i], p.moved = true, append(p.moved, i)
	}
	p.pending[i] += p.shift(i, by)
}

func (p *pivoter) flush() {
	for _, i := range p.moved {
		p.k.AddColumn(p.pull, -p.pending[i], i)
		p.pending[i], p.listed[i] = 0, false
	}
	p.moved = p.moved[:0]
	if p.Intercept && len(p.basis) > 0 {
		p.level = p.pull[p.basis[0]]
	}
}

// drive moves weight j down its slope. A weight of the basis that meets a bound on
// the way leaves, and the drive goes on without it.
func (p *pivoter) drive(j int, slope float64) {
	u := p.gather(p.coordinates[:0], j)
	p.factor.SolveTransposed(u)
	p.coordinates = u

	for sign := math.Copysign(1, slope); p.k.Wanted(); {
		own := p.k.Diagonal[j] + p.lift
		pivot := own - simd.Dot(u, u)
		if p.Intercept && len(p.basis) == 0 { // it cannot move alone, but it can set the level
			p.level += slope
			p.join(j, u, pivot)
			return
		}
		drift := p.follow(u, sign)
		noise := 4 * epsilon * max(own, p.k.Scale) * (1 + simd.Dot(p.direction, p.direction))
		curvature := max(pivot+drift*drift*simd.Dot(p.ones, p.ones), noise)
		best, reach := max(0, sign*slope)/curvature, p.reach(j, sign)
		length, blocker := p.advance(min(best, reach))
		p.move(j, sign*length)
		p.level += sign * length * drift
		slope -= sign * length * curvature
		if blocker < 0 {
			if best < reach && pivot > noise {
				p.join(j, u, pivot)
			}
			return
		}
		u = p.leave(blocker, u)
	}
}

// follow sets the direction that the basis takes as a weight moves by a sign, given
// that weight's column in R's coordinates. It returns the level's rate of change.
func (p *pivoter) follow(u []float64, sign float64) (drift float64) {
	p.direction = append(p.direction[:0], u...)
	if p.Intercept {
		drift = (1 - simd.Dot(p.ones, u)) / simd.Dot(p.ones, p.ones)
		simd.Axpy(drift, p.ones, p.direction)
	}
	p.factor.Solve(p.direction)
	simd.Scale(-sign, p.direction)
	p.k.Spend(len(u) * (len(u) + 100))
	return drift
}

// advance moves the basis along its direction, up to a limit. It returns how far,
// and the place in the basis of the weight that stopped it, or −1.
func (p *pivoter) advance(limit float64) (length float64, blocker int) {
	length, blocker = limit, -1
	for n, i := range p.basis {
		if d := p.direction[n]; p.reach(i, d) < length*math.Abs(d) {
			length, blocker = p.reach(i, d)/math.Abs(d), n
		}
	}
	for n, i := range p.basis {
		p.move(i, length*p.direction[n])
	}
	return length, blocker
}

func (p *pivoter) join(j int, u []float64, pivot float64) {
	if len(p.basis) < p.room {
		root := math.Sqrt(pivot)
		p.factor.Append(u, root)
		p.basis, p.ones = append(p.basis, j), append(p.ones, (1-simd.Dot(p.ones, u))/root)
	}
}

// leave takes the n-th weight out of the basis, and returns u in the new coordinates.
func (p *pivoter) leave(n int, u []float64) []float64 {
	rotations := p.factor.Remove(n)
	updating.Rotate(p.ones[n:], rotations)
	updating.Rotate(u[n:], rotations)
	p.basis = slices.Delete(p.basis, n, n+1)
	p.ones = p.ones[:len(p.basis)]
	p.k.Spend(4 * len(rotations) * len(rotations))
	return u[:len(p.basis)]
}
