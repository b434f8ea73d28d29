package analysis

import (
	"context"
	"math"

	"regpath/model/data"
	"regpath/solver"
)

// Population holds the Solution for infinitely many rows and its limit at γ = 0, the truth's Projection on the kernel's space.
type Population struct {
	Solution, Projection Curve
	// Error is the solution's squared error on a new row, noise included, and Floor the projection's. Errors runs along the path.
	Error, Floor float64
	Errors       Curve
	// Rank is the kernel's if it is degenerate, and otherwise 0.
	Rank int
}

// Population returns the regression over the whole distribution of the inputs, with the truth as its response.
func (s *State) Population() (Population, Section) { return read[Population](s) }

func (Population) prepare(ctx context.Context, l *line) (reader[Population], error) {
	operator, err := l.operator(ctx)
	if err != nil {
		return nil, err
	}
	points, probe, err := l.coarse(ctx, operator)
	if err != nil {
		return nil, err
	}
	along, noise := data.Pick(l.Along, points), l.data.Table.Truth.Noise*l.data.Table.Truth.Noise
	solutionAt := func(gamma float64) *solver.Fit {
		if l.filter == solver.WeightPenalty() { // whose factors depend on γ/m
			gamma = min(gamma*float64(operator.Rows())/float64(l.data.Rows()), math.MaxFloat64)
		}
		return fitAt(operator, gamma)
	}
	projection := solutionAt(0)
	part := Population{Projection: Curve{along, valuesAt(probe, projection)}, Floor: noise + projection.TrainMSE}
	if part.Rank, err = l.degenerateRank(operator); err != nil {
		return nil, err
	}
	part.Errors = l.alongPath(ctx, func(fit *solver.Fit) float64 { return noise + solutionAt(fit.Gamma).TrainMSE })
	return func(now moment) Population {
		solution, part := solutionAt(now.fit.Gamma), part
		part.Solution, part.Error = Curve{along, valuesAt(probe, solution)}, noise+solution.TrainMSE
		return part
	}, nil
}
