package solver

import (
	"context"
	"math"
	"math/rand/v2"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// seriesTerms leave under 0.2% where γ moves by a factor of 10.
const seriesTerms = 12

// nearby says what becomes of a fit when its γ is multiplied by t. S is the matrix that gave its residual.
//
// That turns into t·(I + (t − 1)S)⁻¹·S, a series in the Chebyshev polynomials Tₖ of 2S − I. The series gives the residuals,
// and one sum of the slacks 1 − h: that in which each counts as it does in the leave-one-out error. Each slack and its
// slope are known at t = 1, and the rows share out the bend that brings them to that sum.
type nearby struct {
	residuals dense.Matrix // Tₖ·S·v
	// odds are the slacks', and slopes the derivatives of their logarithms by log t, which lie from 0 to 1.
	odds, slopes []float64
	counts       []float64 // of each slack in the sum
	// sampled is that sum over the diagonal of Tₖ·S, by random signs, and known the first two exactly.
	sampled [seriesTerms]float64
	known   [2]float64
}

func newNearby(ctx context.Context, team parallel.Team, s dense.Matrix, v []float64) (*nearby, error) {
	const samples = 2*simd.PanelCols - 1

	m, random := s.Rows, rand.New(rand.NewPCG(5, 6))
	n := &nearby{residuals: dense.New(seriesTerms, m), odds: make([]float64, m), slopes: make([]float64, m), counts: make([]float64, m)}
	start, before, now := dense.New(m, 1+samples), dense.New(m, 1+samples), dense.New(m, 1+samples)
	for i := range m {
		slack, squares, residual := min(max(s.At(i, i), 1e-50), 1-epsilon), simd.Dot(s.Row(i), s.Row(i)), simd.Dot(s.Row(i), v)
		n.odds[i], n.slopes[i] = slack/(1-slack), min(max((1-squares/slack)/(1-slack), 0), 1)
		n.counts[i] = residual*residual/(slack*slack*slack) + 1e-100
		n.known[0] += n.counts[i] * slack
		n.known[1] += n.counts[i] * (2*squares - slack)
		for c := range start.Cols {
			start.Set(i, c, math.Sqrt(n.counts[i]/samples)*float64(2*random.IntN(2)-1))
		}
		start.Set(i, 0, v[i])
	}
	err := dense.Mul(ctx, team, now, 1, s.View(), start.View(), 0)
	for i := range m {
		start.Set(i, 0, 0)
	}
	for k := 0; err == nil; k++ {
		columnOf(n.residuals.Row(k), now, 0)
		n.sampled[k] = simd.Dot(start.Data, now.Data)
		if k+1 == seriesTerms {
			break
		}
		twice := float64(min(k+1, 2))
		simd.Axpy(twice, now.Data, before.Data)
		err = dense.Mul(ctx, team, before, 2*twice, s.View(), now.View(), -1)
		before, now = now, before
	}
	return n, err
}

// sum returns that of the slacks. The series' tangent at the mean of 2S − I is summed exactly, and only the rest by the sample.
func (n *nearby) sum(t float64, terms []float64) float64 {
	mean, missed0, missed1 := n.known[1]/n.known[0], n.known[0]-n.sampled[0], n.known[1]-n.sampled[1]
	under := (t + 1 + (t-1)*mean) / 2
	return simd.Dot(terms, n.sampled[:]) + t/under*(missed0-(t-1)/(2*under)*(missed1-mean*missed0))
}

func (n *nearby) looSquares(t float64) float64 {
	const steps = 4 // of Newton's method

	terms, root := make([]float64, seriesTerms), math.Sqrt(t)
	for k := range terms {
		terms[k] = float64(min(k+1, 2)) * root * math.Pow((1-root)/(1+root), float64(k))
	}
	residuals, slacks := make([]float64, len(n.odds)), make([]float64, len(n.odds))
	simd.Combine(residuals, n.residuals.Data, n.residuals.Stride, terms)
	shift, bend := math.Log(t), 0.0
	for range steps {
		for i, slope := range n.slopes {
			slacks[i] = -slope * (shift + (1-slope)*bend)
		}
		simd.Exp(slacks)
		excess, rate := -n.sum(t, terms), 1e-9*n.known[0]
		for i, slope := range n.slopes {
			slacks[i] = n.odds[i] / (n.odds[i] + slacks[i])
			excess += n.counts[i] * slacks[i]
			rate += n.counts[i] * slacks[i] * (1 - slacks[i]) * slope * (1 - slope)
		}
		bend = min(max(bend-excess/rate, -shift*shift), shift*shift)
	}
	var sum float64
	for i, residual := range residuals {
		sum += residual / slacks[i] * residual / slacks[i]
	}
	return sum
}
