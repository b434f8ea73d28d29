package solver

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// units maps the working response v to the caller's: y = (mean + v)·scale. The
// scale is a power of two, so it costs no accuracy, and it keeps sums of squares
// in range however large or small y is.
type units struct{ mean, scale float64 }

func (u units) level(v float64) float64 { return (u.mean + v) * u.scale }

// squared converts a mean square.
func (u units) squared(v float64) float64 { return v * u.scale * u.scale }

// workingResponse returns a copy of the response in working units, centred if
// there is an intercept.
func workingResponse(ctx context.Context, team parallel.Team, y []float64, intercept bool) ([]float64, units, error) {
	m := len(y)
	scale, err := responseScale(ctx, team, y)
	if err != nil {
		return nil, units{}, err
	}
	v, err := panel.Allocate(ctx, m)
	if err != nil {
		return nil, units{}, err
	}

	// Differences from one of the values are exact under a large offset, and
	// all zero for a constant response.
	u := units{scale: scale}
	if intercept {
		u.mean = y[0] / scale
	}
	layout := panel.Layout(m)
	sums := make([]float64, layout.Groups())
	err = layout.Sweep(ctx, team, func(_ int, at panel.Panel) {
		part := at.Of(v)
		floats.ScaleTo(part, 1/scale, at.Of(y))
		simd.Offset(part, part, -u.mean)
		sums[at.Group] += simd.Sum(part)
	})
	if err != nil || !intercept {
		return v, u, err
	}
	rest := simd.Sum(sums) / float64(m)
	u.mean += rest
	return v, u, layout.Sweep(ctx, team, func(_ int, at panel.Panel) { simd.Offset(at.Of(v), at.Of(v), -rest) })
}

// responseScale returns a power of two near the largest |y|.
func responseScale(ctx context.Context, team parallel.Team, y []float64) (float64, error) {
	const smallest = 0x1p-1000 // its reciprocal is finite

	layout := panel.Layout(len(y))
	peaks := make([]float64, layout.Groups())
	err := layout.Sweep(ctx, team, func(_ int, p panel.Panel) {
		peaks[p.Group] = max(peaks[p.Group], floats.Norm(p.Of(y), math.Inf(1)))
	})
	if err != nil {
		return 0, err
	}
	return math.Ldexp(1, math.Ilogb(max(floats.Max(peaks), smallest))), checkFinite(ctx, team, "response", dense.Over(len(y), 1, y))
}
