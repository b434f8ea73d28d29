package solver

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// Network is a [Trainer]'s solution at one γ. It must not be changed.
type Network struct {
	// Expansion has only the active units: the support vectors, the weights that are
	// not zero, or the chosen units.
	Expansion
	// Active is the row of each unit, counted from 0 and rising.
	Active []int
	// Fitted is f + b at every row. For the hinge loss the lower label is −1 and the
	// higher +1.
	Fitted []float64

	Gamma float64
	// Objective is the mean loss plus γ times the penalty.
	Objective float64
	// TrainMSE is the mean squared residual, or NaN for the hinge loss.
	TrainMSE float64
	// Norm is ‖f‖ in the kernel's space.
	Norm float64
	// ErrorRate is the share of the rows on the wrong side of the boundary, where 0
	// counts as the lower label. It is NaN except for the hinge loss.
	ErrorRate float64

	// Converged reports whether Gap is at most 10⁻⁵.
	Converged bool
	// Gap is the duality gap as a share of Objective, which is no further than that
	// from the minimum. For [Units] it is the share by which rounding has moved
	// Objective, or 1 if the work ended before all the units were chosen.
	Gap float64
	// Trace is, for [Units], the objective with 1, 2, … n units. n is at most the
	// number of rows.
	Trace []float64

	origin *byte // its trainer's identity
}

func (t *Trainer) network(gamma float64, s trained) *Network {
	u, m := t.units, float64(len(t.v))
	n := &Network{
		Expansion: Expansion{Kernel: sealed{t.k.Kernel}, Intercept: u.level(s.intercept)},
		Fitted:    s.fitted, Trace: s.trace, origin: t.identity,
		Gamma: gamma, Objective: u.squared(s.objective), Norm: math.Sqrt(s.normSquared) * u.scale,
		TrainMSE: u.squared(s.loss / m), ErrorRate: math.NaN(), Converged: s.converged(), Gap: s.gap,
	}
	if t.strata {
		n.TrainMSE, n.ErrorRate = math.NaN(), t.misses(s, t.all.Rows)/m
	}
	for i, f := range n.Fitted {
		n.Fitted[i] = u.level(f)
	}
	for i, objective := range n.Trace {
		n.Trace[i] = u.squared(objective)
	}

	var centres []float64
	for i, w := range s.weights {
		if w != 0 {
			n.Active, n.Weights = append(n.Active, i), append(n.Weights, w*u.scale)
			centres = append(centres, t.k.X.Row(i)...)
		}
	}
	if len(centres) > 0 {
		n.Centres = mat.NewDense(len(n.Active), t.k.X.Cols, centres)
	}
	return n
}

// misses sums the errors of a solution at some rows, in working units.
func (t *Trainer) misses(s trained, rows []int) (sum float64) {
	for _, i := range rows {
		sum += t.objective.miss(s.fitted[i], t.v[i])
	}
	return sum
}

// weightsOf returns a network's weights by row, in working units.
func (t *Trainer) weightsOf(n *Network) []float64 {
	weights := make([]float64, len(t.v))
	for at, i := range n.Active {
		weights[i] = n.Weights[at] / t.units.scale
	}
	return weights
}
