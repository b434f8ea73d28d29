package saved

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model"
	"regpath/solver"
)

// A fileOperator is an inverse problem and its solution, at nodes that lie evenly over the domain. A prediction is that solution through the operator.
type fileOperator struct {
	Operator string     `json:"operator"`
	Domain   [2]float64 `json:"domain"`
	Solution []float64  `json:"solution"`
	// Intercept is added to that.
	Intercept float64 `json:"intercept,omitempty"`
}

// operatorOf returns nil unless the fit is of an inverse problem.
func operatorOf(ctx context.Context, f *model.Fitted) (*fileOperator, error) {
	inverse := f.Report.Inverse
	if inverse == nil {
		return nil, nil
	}
	solution, err := f.Solution(ctx)
	return &fileOperator{inverse.Operator, inverse.Domain, solution.Value, inverse.Intercept}, err
}

// bind returns the model's kernel, and keeps any operator.
func (m *Model) bind(formula solver.Formula) (solver.Kernel, error) {
	f := m.file.Operator
	if f == nil {
		return formula.Bind(m.design.Describe(m.inputs), m.file.Width)
	}
	operator, err := solver.ParseOperator(f.Operator)
	if err != nil {
		return nil, err
	}
	if inputs := len(m.design.Features); operator.Matrix() && inputs != len(f.Solution) || !operator.Matrix() && inputs != 1 {
		return nil, errors.New("its operator does not fit its inputs")
	}
	if m.forward, err = solver.NewForwardOn(operator, solver.Domain{Min: f.Domain[0], Max: f.Domain[1]}, len(f.Solution)); err != nil {
		return nil, err
	}
	return m.forward.Bind(formula, m.file.Width)
}

// sums returns the fit before any link, and its deviation, at rows as the kernel sees them.
func (m *Model) sums(ctx context.Context, x *mat.Dense) (sums, sd []float64, err error) {
	if m.forward == nil {
		return m.predictor.Predict(ctx, x)
	}
	const height = 4096 // so few rows that their integrals are kept, and taken only once
	rows, columns := x.Dims()
	for lo := 0; lo < rows; lo += height {
		some := mat.DenseCopyOf(x.Slice(lo, min(lo+height, rows), 0, columns))
		_, deviations, err := m.predictor.Predict(ctx, some)
		if err != nil {
			return nil, nil, err
		}
		means, err := m.forward.Apply(ctx, m.file.Operator.Solution, some)
		if err != nil {
			return nil, nil, err
		}
		floats.AddConst(m.file.Operator.Intercept, means)
		sums, sd = append(sums, means...), append(sd, deviations...)
	}
	return sums, sd, nil
}
