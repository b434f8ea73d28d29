package kernel

import (
	"context"
	"errors"
	"fmt"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/triangle"
)

var errIndefinite = errors.New("is not positive semidefinite")

// checkMatrix overwrites k, and says how it falls short of being a kernel matrix, by more than rounding.
func checkMatrix(ctx context.Context, team parallel.Team, k dense.Matrix) error {
	var slack float64
	for i := range k.Rows {
		slack += math.Sqrt(epsilon) * math.Abs(k.At(i, i)) / float64(k.Rows)
	}
	for i := 0; i < k.Rows && ctx.Err() == nil; i++ {
		for j, v := range k.Row(i)[:i] {
			if math.Abs(v-k.At(j, i)) > slack {
				return fmt.Errorf("is not symmetric: row %d, column %d is %g but row %d, column %d is %g", i+1, j+1, v, j+1, i+1, k.At(j, i))
			}
		}
	}

	// Pivoting stops once the leftover diagonal is spent, and would miss a negative
	// eigenvalue that lies off it. So this lifts k by the slack and factors all of it.
	const leastLift = 0x1p-900 // lets a zero matrix pass
	m, wipedOut := float64(k.Rows), make([]float64, k.Rows)
	for i := range k.Rows {
		k.Set(i, i, k.At(i, i)+max(m*slack, leastLift))
		wipedOut[i] = math.Sqrt(2 * m * epsilon * k.At(i, i))
	}
	if err := triangle.Cholesky(ctx, team, k); err != nil {
		return err
	}
	for i, least := range wipedOut {
		if !(k.At(i, i) > least) {
			return errIndefinite
		}
	}
	return nil
}
