package solver

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A RangeError says that no γ reaches a target, and what can be reached.
type RangeError struct{ Low, High float64 }

func (e *RangeError) Error() string {
	return fmt.Sprintf("the valid range is %.4g to %.4g", e.Low, e.High)
}

// ForDF returns the step with so many degrees of freedom, or a [*RangeError].
// Under a filter that moves in jumps, it returns the nearest.
func (s *Scan) ForDF(ctx context.Context, df float64) (Step, error) {
	return s.reach(ctx, df, func(f *Fit) float64 { return f.DF })
}

// ForNoise returns the step whose training error has the deviation sd, or a
// [*RangeError]. This is the discrepancy principle.
func (s *Scan) ForNoise(ctx context.Context, sd float64) (Step, error) {
	return s.reach(ctx, sd, func(f *Fit) float64 { return math.Sqrt(f.working.TrainMSE) * s.spectrum.units.scale })
}

// Noise estimates the deviation of the noise: it is [Summary.NoiseSD] of
// Tikhonov's fit at the γ on the grid that has the greatest evidence.
func (s *Scan) Noise() float64 {
	best := lastMinimum(s.scores(rules()[Evidence], s.steps))
	if s.spectrum.filter.method == weightMethod {
		return s.spectrum.fit(s.steps[best].Gamma).NoiseSD
	}
	return s.spectrum.Filtered(Filter{}).fit(s.steps[best].Gamma).NoiseSD
}

// Reach returns the γ at which a quantity that rises or falls with γ is nearest to a target, to within a relative precision.
// It starts from the quantity's values at some rising γ, and asks for more in batches. If the target lies beyond those values,
// the error is a [*RangeError].
func Reach(gammas, values []float64, target, precision float64, quantity func(gammas []float64) ([]float64, error)) (float64, error) {
	const tolerance, batch = 1e-6, 32
	first, last := values[0], values[len(values)-1]
	valid := &RangeError{min(first, last), max(first, last)}
	if !(valid.Low*(1-tolerance) <= target && target <= valid.High*(1+tolerance)) {
		return 0, valid
	}
	for {
		lo := 0
		for lo < len(values)-2 && (values[lo+1] < target) == (first < last) {
			lo++
		}
		if gammas[lo+1] <= gammas[lo]*(1+precision) {
			if math.Abs(values[lo+1]-target) < math.Abs(values[lo]-target) {
				lo++
			}
			return gammas[lo], nil
		}
		gammas = floats.LogSpan(make([]float64, batch), gammas[lo], gammas[lo+1])
		var err error
		if values, err = quantity(gammas); err != nil {
			return 0, err
		}
	}
}

// reach looks far past the top of the grid, where the fit is flat to within the tolerance of [Reach].
func (s *Scan) reach(ctx context.Context, target float64, of func(*Fit) float64) (Step, error) {
	quantity := func(gammas []float64) (values []float64, _ error) {
		for _, gamma := range gammas {
			values = append(values, of(s.spectrum.fit(gamma)))
		}
		return values, ctx.Err()
	}
	ends := []float64{s.steps[0].Gamma, min(1e6*s.steps[len(s.steps)-1].Gamma, math.MaxFloat64/2)}
	values, _ := quantity(ends)
	gamma, err := Reach(ends, values, target, 1e-11, quantity)
	if err != nil {
		return Step{}, err
	}
	steps, err := s.spectrum.Path(ctx, []float64{gamma})
	if err != nil {
		return Step{}, err
	}
	return steps[0], nil
}

// matchNoise is the discrepancy principle with the noise estimated.
func (s *Scan) matchNoise(ctx context.Context) (Choice, error) {
	steps, noise := s.Steps(), s.Noise()
	switch first, last := steps[0], steps[len(steps)-1]; {
	case !(noise*noise < last.TrainMSE):
		return Choice{Step: last, Edge: HighEdge}, nil
	case noise*noise <= first.TrainMSE:
		return Choice{Step: first, Edge: LowEdge}, nil
	}
	step, err := s.ForNoise(ctx, noise)
	return Choice{Step: step}, err
}
