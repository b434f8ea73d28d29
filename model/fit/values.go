package fit

import (
	"context"

	"regpath/solver"
)

// Values are a fit's at some points, in the response's units, and their deviations or nil.
type Values struct {
	Mean, SD []float64
	// G holds the sums behind the means, unless the link is direct. The deviations are then of those.
	G []float64
	// Classes holds the fit to each of several classes. The mean is then the index of the largest.
	Classes [][]float64
}

// A Reader gives, for any fit of one path, the values of some fixed readings.
type Reader func(context.Context, Fit) ([]Values, error)

// ReaderOf returns the reader that takes fits off the eigenfunctions. It knows no link.
func ReaderOf(probes ...*solver.Probe) Reader {
	return func(ctx context.Context, f Fit) (values []Values, err error) {
		values = make([]Values, len(probes))
		for i := 0; i < len(probes) && err == nil; i++ {
			values[i], err = f.At(ctx, probes[i])
		}
		return values, err
	}
}

// At returns the values of a fit that is a sum of modes. It knows no link.
func (f Fit) At(ctx context.Context, probe *solver.Probe) (v Values, err error) {
	switch {
	case f.Classes != nil:
		v = f.classesAt(probe)
	case f.Smooth != nil:
		v.Mean, v.SD, err = f.Smooth.At(ctx, probe)
	default:
		v.Mean, v.SD = probe.Predict(f.Spectral)
	}
	return v, err
}

// Link returns what the fit's sum stands for.
func (f Fit) Link() Link {
	if f.Smooth == nil {
		return Direct
	}
	return f.Smooth.Link
}

// Noise returns a new point's, as [Link.Interval] takes it.
func (f Fit) Noise() float64 {
	if f.Link() == LogRate {
		return f.Smooth.Dispersion
	}
	return f.NoiseSD
}

// Band returns the 95% interval at each of some values, with the deviations stretched by a factor. It is for the mean
// if noise is nil. Otherwise it is for a new point, and noise gives each point's as a multiple of the fit's.
func (f Fit) Band(v Values, stretch float64, noise []float64) (low, high []float64) {
	low, high = make([]float64, len(v.SD)), make([]float64, len(v.SD))
	for i, sd := range v.SD {
		g, own := v.Mean[i], 0.0
		if v.G != nil {
			g = v.G[i]
		}
		if noise != nil {
			own = f.Noise() * noise[i]
		}
		if low[i], high[i] = f.Link().Interval(g, stretch*sd, stretch*own); f.Smooth != nil {
			low[i], high[i] = f.Smooth.drawn(low[i]), f.Smooth.drawn(high[i])
		}
	}
	return low, high
}
