package solver

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/cone"
	"regpath/solver/internal/dense"
	"regpath/solver/internal/eigen"
	"regpath/solver/internal/simd"
)

// Nonnegative is a problem under an operator whose solution must not be negative at any node. It is safe for concurrent use.
//
// With f = Rβ the objective is (1/m)‖Φβ − v‖² + γ‖β‖², where Φ holds the rows' features. Along the eigenvectors of ΦᵀΦ/m, and
// with each coordinate times √(λ + γ), that is the squared distance from the solution without the bound. So at each γ
// the bounded solution is the nearest point of a cone.
type Nonnegative struct {
	spectrum *Spectrum
	// atNodes and atRows hold f and the weighted Af for each of those eigenvectors, as columns.
	atNodes, atRows dense.Matrix
	values          []float64
	// v is the working response, and along is atRowsᵀv/m.
	v, along []float64
	// level is what was taken from each feature for an intercept, along the same eigenvectors.
	level []float64
}

// Nonnegative prepares the bounded solutions of a problem under an operator. x and y are that problem's.
func (s *Spectrum) Nonnegative(ctx context.Context, x *mat.Dense, y []float64) (*Nonnegative, error) {
	o, ok := s.kernel.(*observed)
	if !ok {
		return nil, errNoOperator
	}
	m, r := s.Rows(), o.root.Cols
	if rows := matrixOf(x); rows.Rows != m || rows.Cols != s.inputs || len(y) != m {
		return nil, fmt.Errorf("the problem has %d rows of %d inputs, which x and y do not", m, s.inputs)
	}
	features, err := o.featureMatrix(ctx, s, matrixOf(x))
	if err != nil {
		return nil, err
	}
	level := make([]float64, r)
	for i := 0; i < m && s.intercept; i++ {
		simd.Axpy(s.weights.at(i)/float64(m), features.Row(i), level)
	}
	for i := range m {
		floats.Sub(features.Row(i), level)
		simd.Scale(s.weights.root(i), features.Row(i))
	}
	n := &Nonnegative{spectrum: s, atNodes: dense.New(o.root.Rows, r), atRows: dense.New(m, r), along: make([]float64, r)}
	vectors, err := n.diagonalize(ctx, features)
	if err == nil {
		err = dense.Mul(ctx, s.team, n.atNodes, 1, o.root.View(), vectors.View(), 0)
	}
	if err == nil {
		err = dense.Mul(ctx, s.team, n.atRows, 1, features.View(), vectors.View(), 0)
	}
	if err == nil {
		n.v, _, err = s.weights.response(ctx, s.team, y, s.intercept)
	}
	if err != nil {
		return nil, err
	}
	n.level = make([]float64, r)
	simd.Combine(n.level, vectors.Data, vectors.Stride, level)
	simd.Combine(n.along, n.atRows.Data, r, n.v)
	simd.Scale(1/float64(m), n.along)
	return n, nil
}

// diagonalize keeps the eigenvalues of ΦᵀΦ/m, and returns its eigenvectors.
func (n *Nonnegative) diagonalize(ctx context.Context, features dense.Matrix) (dense.Matrix, error) {
	gram := dense.New(features.Cols, features.Cols)
	if err := dense.Gram(ctx, n.spectrum.team, gram, 1/float64(features.Rows), features.View()); err != nil {
		return gram, err
	}
	e, err := eigen.Symmetric(ctx, n.spectrum.team, gram, nil)
	if err != nil {
		return gram, err
	}
	for _, value := range e.Values {
		n.values = append(n.values, max(value, 0))
	}
	return e.Vectors(ctx, features.Cols)
}

// Bytes returns the memory that n holds beside its spectrum.
func (n *Nonnegative) Bytes() int64 {
	return 8 * int64(len(n.atNodes.Data)+len(n.atRows.Data)+len(n.v))
}

// A BoundedFit is the nonnegative solution at one γ. Its degrees of freedom, leverages and leave-one-out errors are estimates:
// they are those of the linear fit that holds f at 0 where the bound does.
type BoundedFit struct {
	Step
	// Solution holds f at the nodes.
	Solution []float64
	// Intercept is added to Af. It has no bound.
	Intercept float64
	// Converged is false if the search for the nodes that are held at 0 was cut short.
	Converged bool

	problem *Nonnegative
	active  []int
	// residuals are in working units.
	residuals, leverages []float64
}

// Solve returns the solution at one γ. It is quicker from that at a γ nearby, which may be nil.
// A γ below the spectrum's range is solved as the least of that, since rounding would rule it.
func (n *Nonnegative) Solve(ctx context.Context, gamma float64, nearby *BoundedFit) (*BoundedFit, error) {
	if err := checkGamma(gamma); err != nil {
		return nil, err
	}
	least, _ := n.spectrum.GammaRange()
	scales := make([]float64, len(n.values))
	for j, value := range n.values {
		scales[j] = 1 / math.Sqrt(value+max(gamma, least))
	}
	var guess []int
	if nearby != nil && nearby.problem == n {
		guess = nearby.active
	}
	free := floats.MulTo(make([]float64, len(scales)), scales, n.along)
	nearest, err := cone.Project(ctx, scaledColumns(n.atNodes, scales), free, guess)
	if err != nil {
		return nil, err
	}
	f := &BoundedFit{problem: n, active: nearest.Active, Converged: nearest.Converged}
	if f.leverages, err = n.leverages(ctx, scales, nearest.Normals); err != nil {
		return nil, err
	}
	floats.Mul(nearest.X, scales)
	f.complete(math.Abs(gamma), nearest.X)
	return f, nil
}

// scaledColumns returns a copy of a with each column times its scale.
func scaledColumns(a dense.Matrix, scales []float64) dense.Matrix {
	scaled := dense.New(a.Rows, a.Cols)
	for i := range a.Rows {
		floats.MulTo(scaled.Row(i), a.Row(i), scales)
	}
	return scaled
}

// leverages returns each row's without the bound, less the part along the normals of the constraints that bind.
func (n *Nonnegative) leverages(ctx context.Context, scales []float64, normals [][]float64) ([]float64, error) {
	rows := scaledColumns(n.atRows, scales)
	held := dense.New(rows.Rows, len(normals))
	if len(normals) > 0 {
		basis := dense.Over(len(normals), rows.Cols, slices.Concat(normals...))
		if err := dense.Mul(ctx, n.spectrum.team, held, 1, rows.View(), basis.T(), 0); err != nil {
			return nil, err
		}
	}
	leverages, base := make([]float64, rows.Rows), interceptLeverage(n.spectrum.intercept, rows.Rows)
	for i := range leverages {
		leverage := (simd.Dot(rows.Row(i), rows.Row(i)) - simd.Dot(held.Row(i), held.Row(i))) / float64(rows.Rows)
		leverages[i] = min(max(leverage, 0)+base*n.spectrum.weights.at(i), 1)
	}
	return leverages, nil
}

// complete works out the solution, the residuals and the summary from the coordinates β.
func (f *BoundedFit) complete(gamma float64, beta []float64) {
	n := f.problem
	m, units := float64(len(n.v)), n.spectrum.units
	f.Solution, f.residuals = make([]float64, n.atNodes.Rows), make([]float64, len(n.v))
	simd.Dots(f.Solution, n.atNodes.Data, n.atNodes.Stride, beta)
	for j, value := range f.Solution {
		f.Solution[j] = max(value, 0) * units.scale
	}
	for _, j := range f.active {
		f.Solution[j] = 0
	}
	f.Intercept = units.level(-simd.Dot(n.level, beta))
	simd.Dots(f.residuals, n.atRows.Data, n.atRows.Stride, beta)
	floats.SubTo(f.residuals, n.v, f.residuals)

	var leftOut float64
	for i, r := range f.residuals {
		missed := r / (1 - f.leverages[i])
		leftOut += missed * missed
	}
	rss, df, norm := simd.Dot(f.residuals, f.residuals), simd.Sum(f.leverages), floats.Norm(beta, 2)
	f.Step = units.step(Step{LOOMSE: leftOut / m, Summary: Summary{
		Gamma: gamma, DF: df, TrainMSE: rss / m, GCV: m * rss / ((m - df) * (m - df)), Norm: norm,
		Objective: rss/m + gamma*norm*norm, ErrorBound: math.NaN(), NoiseSD: math.Sqrt(rss / (m - df)),
	}})
}

// RowsAt is [Fit.RowsAt]. Each index must be that of a row.
func (f *BoundedFit) RowsAt(rows []int) Rows {
	n, out := f.problem, rowsOver(make([]float64, rowsFields*len(rows)))
	for at, i := range rows {
		root := n.spectrum.weights.root(i)
		unit := n.spectrum.units.scale / root
		out.Fitted[at] = n.spectrum.units.level((n.v[i] - f.residuals[i]) / root)
		out.SD[at] = f.NoiseSD * math.Sqrt(f.leverages[i]) / root
		out.Residual[at] = f.residuals[i] * unit
		out.LOOResidual[at] = out.Residual[at] / (1 - f.leverages[i])
		out.Leverage[at] = f.leverages[i]
	}
	return out
}
