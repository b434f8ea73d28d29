// Package lasso minimizes ‖t − Σ cⱼaⱼ‖² + penalty·Σ|cⱼ| by an active-set method.
//
// The units with a weight are kept in a QR factorization. With their signs fixed
// the problem is quadratic, and is solved in one step, so columns that are nearly
// collinear slow nothing down.
package lasso

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/design"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/simd"
)

// Solver holds a solution, from which it moves to the next.
type Solver struct {
	activeSet
	correlations []float64 // of every unit with the residual
}

// New returns a solver whose weights are all zero, and which gives a weight to no
// more units than the given number of words can hold.
func New(k *kmatrix.Reader, d *design.Design, words int) *Solver {
	length := len(d.Target)
	return &Solver{
		activeSet{
			k: k, d: d, room: 2 * words / (3 * length), bound: math.Inf(1),
			residual: slices.Clone(d.Target), column: make([]float64, length),
		},
		make([]float64, k.Rows()),
	}
}

// Ceiling returns the least penalty at which all weights are zero.
func Ceiling(k *kmatrix.Reader, d *design.Design) float64 {
	correlations := make([]float64, k.Rows())
	d.Correlate(k, correlations, d.Target)
	return 2 * floats.Norm(correlations, math.Inf(1))
}

// Start gives a new solver the weights, by row, that solved another penalty.
func (s *Solver) Start(weights []float64, penalty float64) {
	s.bound = penalty / 2
	for j, c := range weights {
		if c != 0 && len(s.units) < s.room && s.k.Wanted() {
			s.enter(unit{j, math.Copysign(1, c), c})
		}
	}
}

// Solve returns the weights by row, and a lower bound on the minimum from the dual
// problem. It stops early if the budget runs out.
func (s *Solver) Solve(penalty float64) (weights []float64, lower float64) {
	// Lowering the penalty by stages keeps units out that would only leave again.
	const (
		stage = 4
		rough = 0.1
		fine  = 1e-9
	)
	if len(s.units) == 0 {
		s.bound = Ceiling(s.k, s.d) / 2
	}
	for deepest := epsilon * s.bound; s.bound > max(stage*penalty/2, deepest) && s.k.Lasts(); {
		s.descend(s.bound/stage, rough)
	}
	s.descend(penalty/2, fine)

	weights = make([]float64, s.k.Rows())
	for _, u := range s.units {
		weights[u.row] = u.weight
	}
	return weights, s.dual()
}

// descend solves at a bound, until no correlation exceeds it by more than a share
// or rounding stops the progress. It leaves the correlations current.
func (s *Solver) descend(bound, share float64) {
	const patience = 3

	s.bound = bound
	s.settle()
	for best, idle := math.Inf(1), 0; ; idle++ {
		s.d.Correlate(s.k, s.correlations, s.residual)
		if now := s.objective(); now < best {
			best, idle = now, 0
		}
		if idle == patience || !s.admit(s.violators(share)) {
			return
		}
	}
}

// violators lists the units without a weight whose correlation exceeds the bound
// by more than a share, the worst first.
func (s *Solver) violators(share float64) []int {
	const (
		most    = 4096 // more are thinned out
		sorting = 200  // work for each
	)
	active := make(map[int]bool, len(s.units))
	for _, u := range s.units {
		active[u.row] = true
	}
	var rows []int
	for j, g := range s.correlations {
		if math.Abs(g) > s.bound*(1+share) && !active[j] {
			rows = append(rows, j)
		}
	}
	worstFirst := func(i, j int) int { return cmp.Compare(math.Abs(s.correlations[j]), math.Abs(s.correlations[i])) }
	if len(rows) > most {
		thinned := rows[:0]
		for group := range slices.Chunk(rows, len(rows)/most+1) {
			thinned = append(thinned, slices.MinFunc(group, worstFirst))
		}
		rows = thinned
	}
	slices.SortFunc(rows, worstFirst)
	s.k.Spend(sorting*len(rows) + 4*len(s.correlations))
	return rows
}

// admit gives weights to those of the rows that are still worth it when their turn
// comes, and reports whether there were any. Most are not: the entry of one unit
// serves all its neighbours.
func (s *Solver) admit(rows []int) (moved bool) {
	const kept = 0.5 // of the excess that a unit was listed for

	for _, j := range rows {
		if len(s.units) >= s.room || !s.k.Lasts() {
			break
		}
		g := s.d.Correlation(s.k, j, s.residual)
		if math.Abs(g)-s.bound >= kept*(math.Abs(s.correlations[j])-s.bound) {
			s.enter(unit{row: j, sign: math.Copysign(1, g)})
			s.settle()
			moved = true
		}
	}
	return moved
}

// dual returns the dual objective at the residual, shrunk until it is feasible.
func (s *Solver) dual() float64 {
	shrink := 1.0
	if worst := floats.Norm(s.correlations, math.Inf(1)); worst > s.bound {
		shrink = s.bound / worst
	}
	along, squares := simd.Dot(s.residual, s.d.Target)+s.d.Rest, simd.Dot(s.residual, s.residual)+s.d.Rest
	return shrink * (2*along - shrink*squares)
}
