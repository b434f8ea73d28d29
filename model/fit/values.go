package fit

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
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

// A probed fit is a sum of modes.
type probed interface {
	// at returns its values at a probe of its own basis, before any link.
	at(context.Context, *solver.Probe) (Values, error)
}

var _ = []probed{(*filtered)(nil), (*contest)(nil), (*minimized)(nil)}

// read returns the reader that takes fits off the eigenfunctions. It knows no link.
func (s *Spectrum) read(ctx context.Context, readings []solver.Reading) (_ Reader, err error) {
	probes := make([]*solver.Probe, len(readings))
	for i := 0; i < len(readings) && err == nil; i++ {
		if r := readings[i]; r.Part == nil && r.Step == 0 {
			probes[i], err = s.SharedProbe(ctx, r.Points)
		} else {
			probes[i], err = s.Read(ctx, r)
		}
	}
	return func(ctx context.Context, f Fit) (values []Values, err error) {
		values = make([]Values, len(probes))
		for i := 0; i < len(probes) && err == nil; i++ {
			values[i], err = f.(probed).at(ctx, probes[i])
		}
		return values, err
	}, err
}

func (s *Spectrum) functionals(ctx context.Context, n int, functional func(int) solver.Functional) (func(Fit) Values, error) {
	probe, err := s.ProbeFunctionals(ctx, n, functional)
	return func(f Fit) Values {
		values, _ := f.(probed).at(context.Background(), probe) // which fails only with its context
		return values
	}, err
}

// ValuesAt reads one of a path's fits at any number of points, in memory that does not grow with their number and the rank together.
func ValuesAt(ctx context.Context, p Path, f Fit, reading solver.Reading) (all Values, err error) {
	x := reading.Points
	rows, columns := x.Dims()
	height := MostProbePoints
	if p.Traits().Cost == OnePass {
		height = 1 << 18
	}
	for lo := 0; lo < rows; lo += height {
		reading.Points = mat.DenseCopyOf(x.Slice(lo, min(lo+height, rows), 0, columns))
		read, err := p.Read(ctx, nil, reading)
		if err != nil {
			return all, err
		}
		values, err := read(ctx, f)
		if err != nil {
			return all, err
		}
		all.Mean = append(all.Mean, values[0].Mean...)
		all.SD = append(all.SD, values[0].SD...)
		all.G = append(all.G, values[0].G...)
		all.Classes = append(all.Classes, make([][]float64, len(values[0].Classes)-len(all.Classes))...)
		for class, fit := range values[0].Classes {
			all.Classes[class] = append(all.Classes[class], fit...)
		}
	}
	return all, nil
}

// Band returns the 95% interval at each of some values of a response, with the deviations stretched by a factor. It is for the mean
// if noise is nil. Otherwise it is for a new point, and noise gives each point's as a multiple of the fit's.
func (r Result) Band(response data.Variable, v Values, stretch float64, noise []float64) (low, high []float64) {
	low, high = make([]float64, len(v.SD)), make([]float64, len(v.SD))
	for i, sd := range v.SD {
		g, own := v.Mean[i], 0.0
		if v.G != nil {
			g = v.G[i]
		}
		if noise != nil {
			own = cmp.Or(r.Dispersion, r.NoiseSD) * noise[i]
		}
		low[i], high[i] = r.Link.Interval(g, stretch*sd, stretch*own)
		low[i], high[i] = r.Link.drawn(response, low[i]), r.Link.drawn(response, high[i])
		if response.Nonnegative {
			low[i], high[i] = max(low[i], 0), max(high[i], 0)
		}
	}
	return low, high
}
