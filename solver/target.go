package solver

import (
	"context"
	"fmt"
	"math"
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

// reach bisects in log γ for a quantity that rises or falls with γ. It looks far
// past the top of the grid, where the fit is flat to within its tolerance.
func (s *Scan) reach(ctx context.Context, target float64, of func(*Fit) float64) (Step, error) {
	const (
		tolerance = 1e-6
		halvings  = 48
	)
	lo, hi := s.spectrum.fit(s.steps[0].Gamma), s.spectrum.fit(1e6*s.steps[len(s.steps)-1].Gamma)
	valid := &RangeError{min(of(lo), of(hi)), max(of(lo), of(hi))}
	if !(valid.Low*(1-tolerance) <= target && target <= valid.High*(1+tolerance)) {
		return Step{}, valid
	}
	rising := of(lo) < of(hi)
	for range halvings {
		if mid := s.spectrum.fit(math.Sqrt(lo.Gamma) * math.Sqrt(hi.Gamma)); (of(mid) < target) == rising {
			lo = mid
		} else {
			hi = mid
		}
	}
	if math.Abs(of(hi)-target) < math.Abs(of(lo)-target) {
		lo = hi
	}
	steps, err := s.spectrum.Path(ctx, []float64{lo.Gamma})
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
