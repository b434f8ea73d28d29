package solver

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/simd"
)

// This file says how far a fit may be from that of the whole kernel matrix.

// Exact reports whether the spectrum is exact, and at this γ the modes lost in rounding cannot move the fit by 1%.
// At γ = 0 it is [Spectrum.Exact], since the pseudosolution is defined by the numerical rank.
func (f *Fit) Exact() bool {
	const tolerance = 0.01
	return f.spectrum.exact && (f.Gamma == 0 || !(f.bound(f.Gamma, f.working.TrainMSE) > tolerance))
}

// bound is the lesser of τ/(τ + γ) and τ‖residual‖/(γ‖v‖).
func (f *Fit) bound(gamma, trainMSE float64) float64 {
	s := f.spectrum
	bound := s.missed / (s.missed + gamma)
	if total := s.nullSquares + simd.Dot(s.z, s.z); total > 0 {
		return min(bound, s.missed/gamma*math.Sqrt(float64(s.Rows())*trainMSE/total))
	}
	return bound
}

// A Gap is the distance from a fit's values at the rows to those of the whole kernel matrix, on the scale of [Summary.ErrorBound].
type Gap struct {
	// Bound is never above the summary's. Estimate is NaN unless there are too many rows to work the
	// tighter bound out. It is then that bound as a sample of the rows gives it, to about 5%.
	Bound, Estimate float64
}

// Gap tightens the error bound of a fit at a capped rank, in less time than the decomposition took. x is the problem's X.
func (f *Fit) Gap(ctx context.Context, x *mat.Dense) (Gap, error) { return f.gap(ctx, x, f.Rows) }

// gap overwrites the residuals of the rows that it asks for.
func (f *Fit) gap(ctx context.Context, x *mat.Dense, allRows func(context.Context) (Rows, error)) (Gap, error) {
	s, gap := f.spectrum, Gap{f.ErrorBound, math.NaN()}
	m, all := s.Rows(), matrixOf(x)
	if all.Rows != m || all.Cols != s.inputs {
		return gap, fmt.Errorf("the fit has %d rows of %d inputs, and x has %d of %d", m, s.inputs, all.Rows, all.Cols)
	}
	if s.exact || s.whole != nil || !(f.ErrorBound > 0) {
		return gap, nil
	}
	rows, err := allRows(ctx)
	if err != nil {
		return gap, err
	}
	// With c the weighted residual over mγ, LLᵀc is the fit. So (K − LLᵀ)c is Kc less the fit, up to a constant.
	floats.Scale(1/(float64(m)*f.Gamma), rows.Residual)
	s.weights.scale(rows.Residual, 0)
	s.weights.scale(rows.Residual, 0)
	size := s.units.scale * math.Sqrt(s.nullSquares+simd.Dot(s.z, s.z))
	if m > max(10_000, 10*s.Rank()) {
		gap.Estimate, err = s.witnesses.estimate(ctx, s, x, rows)
		gap.Estimate = min(gap.Estimate/size, gap.Bound)
		return gap, err
	}
	missed, err := Expansion{Kernel: sealed{s.kernel}, Centres: x, Weights: rows.Residual}.Predict(ctx, x)
	if err != nil {
		return gap, err
	}
	floats.Sub(missed, rows.Fitted)
	if s.intercept {
		floats.AddConst(-s.weights.sum(missed, 0)/float64(m), missed)
	}
	s.weights.scale(missed, 0)
	gap.Bound = min(gap.Bound, floats.Norm(missed, 2)/size)
	return gap, nil
}

// witnesses are rows drawn in proportion to the diagonal of K − LLᵀ. The first has none of it, and stands for no rows.
type witnesses struct {
	rows []int
	// standsFor is the number of rows that each stands for.
	standsFor []float64
}

func drawWitnesses(leftover []float64, trace float64) witnesses {
	const draws = 500
	w := witnesses{[]int{floats.MinIdx(leftover)}, []float64{0}}
	random, stratum := rand.New(rand.NewPCG(3, 4)), trace/draws
	drawn, passed, target := 0, 0.0, random.Float64()*stratum
	for i, d := range leftover {
		for passed += max(d, 0); target < passed && drawn < draws; target = (float64(drawn) + random.Float64()) * stratum {
			w.rows, w.standsFor = append(w.rows, i), append(w.standsFor, stratum/d)
			drawn++
		}
	}
	return w
}

// estimate returns ‖(K − LLᵀ)c‖, for the c that rows.Residual holds.
func (w witnesses) estimate(ctx context.Context, s *Spectrum, x *mat.Dense, rows Rows) (float64, error) {
	at := mat.NewDense(len(w.rows), s.inputs, nil)
	for n, i := range w.rows {
		at.SetRow(n, x.RawRowView(i))
	}
	missed, err := Expansion{Kernel: sealed{s.kernel}, Centres: x, Weights: rows.Residual}.Predict(ctx, at)
	if err != nil {
		return 0, err
	}
	constant := missed[0] - rows.Fitted[w.rows[0]]
	for n, i := range w.rows {
		missed[n] = (missed[n] - rows.Fitted[i] - constant) * math.Sqrt(w.standsFor[n]*s.weights.at(i))
	}
	return floats.Norm(missed, 2), nil
}
