// Package cone finds the nearest point that meets some inequalities, by Lawson and Hanson's method of active sets.
//
// The nearest x to z with Bx ≥ 0 is z + Bᵀμ, where the multipliers μ ≥ 0 make it shortest. That is a nonnegative
// least-squares problem, and it needs no rank of B: the rows that bind are kept independent.
package cone

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/updating"
)

// A Projection is the nearest point X.
type Projection struct {
	X []float64
	// Active lists the rows of B that bind, and Normals is an orthonormal basis of their span.
	Active  []int
	Normals [][]float64
	// Converged is false if the method ran out of steps. X may then break an inequality.
	Converged bool
}

// tolerance is the cosine by which a point may lie outside, and the sine under which a row depends on others.
const tolerance = 1e-13

// Project returns the nearest x to z with Bx ≥ 0. It scales the rows of b to length 1.
// guess lists the rows that are likely to bind. It changes only the time that is taken.
func Project(ctx context.Context, b dense.Matrix, z []float64, guess []int) (Projection, error) {
	const stepsPerRow = 10
	for j := range b.Rows {
		if length := floats.Norm(b.Row(j), 2); length > 0 {
			simd.Scale(1/length, b.Row(j))
		}
	}
	s := activeSet{b: b, z: z}
	for i := 0; i < len(guess) && ctx.Err() == nil; i++ {
		s.add(guess[i])
	}
	s.settle()

	slack, outside := make([]float64, b.Rows), -tolerance*floats.Norm(z, 2)
	for steps := stepsPerRow * b.Rows; ctx.Err() == nil; steps-- {
		x := slices.Clone(z)
		s.qr.Project(x)
		simd.Dots(slack, b.Data, b.Stride, x)
		for _, j := range s.rows {
			slack[j] = 0
		}
		worst := floats.MinIdx(slack)
		if inside := slack[worst] >= outside; inside || steps == 0 || !s.add(worst) {
			return Projection{x, s.rows, s.qr.Q, inside}, nil
		}
		s.settle()
	}
	return Projection{}, ctx.Err()
}

// An activeSet is some rows of b, factored, with a multiplier for each that is not negative.
type activeSet struct {
	b           dense.Matrix
	z           []float64
	rows        []int
	multipliers []float64
	qr          updating.QR
}

// add brings a row in with the multiplier 0, unless it depends on the others.
func (s *activeSet) add(row int) bool {
	rest := slices.Clone(s.b.Row(row))
	coordinates, length := s.qr.Project(rest)
	if length < tolerance/2 {
		return false
	}
	s.qr.Append(rest, coordinates, length)
	s.rows, s.multipliers = append(s.rows, row), append(s.multipliers, 0)
	return true
}

// settle moves the multipliers to those that make z + Bᵀμ shortest. Each that reaches 0 on the way takes its row out.
func (s *activeSet) settle() {
	for {
		best := make([]float64, len(s.rows))
		for i, q := range s.qr.Q {
			best[i] = -simd.Dot(q, s.z)
		}
		s.qr.R.Solve(best)

		first, share := -1, math.Inf(1)
		for i, target := range best {
			if now := s.multipliers[i]; target < 0 && now/(now-target) < share {
				first, share = i, now/(now-target)
			}
		}
		if first < 0 {
			s.multipliers = best
			return
		}
		for i, target := range best {
			s.multipliers[i] = max(s.multipliers[i]+share*(target-s.multipliers[i]), 0)
		}
		s.qr.Remove(first)
		s.rows, s.multipliers = slices.Delete(s.rows, first, first+1), slices.Delete(s.multipliers, first, first+1)
	}
}
