package theory

import (
	"errors"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"
	"sort"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/solver"
)

// Why a kernel has no transform to show.
var (
	ErrNotInvariant = errors.New("the kernel is not a function of x − y")
	ErrTooNarrow    = errors.New("the kernel is narrower than the grid resolves")
)

// A Grid is evenly spaced points on the line, and the frequencies that go with them:
// from 0 to half a cycle a step, at least four to each cycle over the whole grid.
// It is not safe for concurrent use.
type Grid struct {
	first, step float64
	points      int
	fft         *fourier.FFT
	hann        window.Values
}

// NewGrid returns the grid of so many points from first to last.
func NewGrid(first, last float64, points int) *Grid {
	return &Grid{
		first: first, step: (last - first) / float64(points-1), points: points,
		fft: fourier.NewFFT(1 << bits.Len(uint(4*points-1))), hann: window.NewValues(window.Hann, points),
	}
}

func (g *Grid) span() float64 { return g.step * float64(g.points-1) }

// Frequency returns the j-th frequency, in cycles per unit.
func (g *Grid) Frequency(j int) float64 { return float64(j) / (float64(g.fft.Len()) * g.step) }

// Transform returns k̂(ω) = ∫k(t)e^(−iωt)dt at each frequency, for a kernel k(x − y) of one input.
// A kernel that does not die away, such as a periodic one, has lines for a transform. It is
// then seen through a bell as wide as the grid, which gives each line a height of its mass × the span.
func (g *Grid) Transform(kernel solver.Kernel) ([]float64, error) {
	const finer = 8 // lags to a step, so that a cusp's slow transform hardly folds over
	if err := g.checkInvariant(kernel); err != nil {
		return nil, err
	}
	h := g.step / finer
	k, err := g.profile(kernel, h)
	if err != nil {
		return nil, err
	}
	if k[2] < k[0]/2 {
		return nil, ErrTooNarrow
	}
	transform := make([]float64, g.fft.Len()/2+1)
	if edge := g.Edge(kernel); edge > 0 {
		for j := 0; j < len(transform) && g.Frequency(j) <= edge; j++ {
			transform[j] = k[0] / (2 * edge)
		}
		return transform, nil
	}
	// Wrapping k round a period samples its transform at that period's frequencies.
	period := make([]float64, finer*g.fft.Len())
	k[0] /= 2
	for i, v := range k {
		period[i%len(period)] += 2 * h * v
	}
	coefficients := fourier.NewFFT(len(period)).Coefficients(nil, period)
	rounding := 1e-14 * floats.Norm(period, 1)
	for j := range transform {
		if v := real(coefficients[j]); v > rounding {
			transform[j] = v
		}
	}
	return transform, nil
}

// Edge returns 1/(2πσ) if a kernel of x − y is a multiple of sin(t)/t, t = (x − y)/σ, and otherwise 0.
// Its transform is level up to that frequency and 0 beyond, which no window would leave sharp.
func (g *Grid) Edge(kernel solver.Kernel) float64 {
	at := func(lag float64) float64 {
		k, err := solver.Gram(kernel, mat.NewDense(1, 1, []float64{lag}), mat.NewDense(1, 1, nil))
		if err != nil {
			return math.NaN()
		}
		return k.At(0, 0)
	}
	peak, lag := at(0), g.step/8
	for at(lag) > 0.9*peak && lag < 1e15*g.step {
		lag *= 2
	}
	angle := math.Acos(at(2*lag) / at(lag)) // as sin 2t = 2 sin t cos t
	for i := 1.0; i < 100; i *= 1.3 {
		if !(math.Abs(at(i*lag)-peak*math.Sin(i*angle)/(i*angle)) < 1e-10*peak) {
			return 0
		}
	}
	return angle / (2 * math.Pi * lag)
}

// checkInvariant looks for the constant diagonals that such a kernel has on even points.
func (g *Grid) checkInvariant(kernel solver.Kernel) error {
	const n = 12
	x := mat.NewDense(n, 1, floats.Span(make([]float64, n), g.first, g.first+g.span()))
	gram, err := solver.Gram(kernel, x, x)
	if err != nil {
		return err
	}
	for i := range n {
		for j := range i + 1 {
			if !(math.Abs(gram.At(i, j)-gram.At(i-j, 0)) < 1e-6*gram.At(0, 0)) {
				return ErrNotInvariant
			}
		}
	}
	return nil
}

// profile returns k at the lags 0, h, 2h, … until it has died away, or has been made to.
func (g *Grid) profile(kernel solver.Kernel, h float64) ([]float64, error) {
	const mostSpans = 32
	var k []float64
	lags, origin := make([]float64, int(g.span()/h)), mat.NewDense(1, 1, nil)
	for range mostSpans {
		for i := range lags {
			lags[i] = h * float64(len(k)+i)
		}
		gram, err := solver.Gram(kernel, mat.NewDense(len(lags), 1, lags), origin)
		if err != nil {
			return nil, err
		}
		block := mat.Col(nil, 0, gram)
		if k = append(k, block...); floats.Norm(block, math.Inf(1)) < 1e-14*k[0] {
			return k, nil
		}
	}
	for i := range k {
		t := h * float64(i) / g.span()
		k[i] *= math.Exp(-math.Pi * t * t)
	}
	return k, nil
}

// Amplitudes returns, at each frequency, the amplitude of the wave in a function's values
// on the grid. The trend is taken out and the ends are faded, or they would leak into all the rest.
func (g *Grid) Amplitudes(values []float64) []float64 {
	signal := make([]float64, g.fft.Len())
	at := floats.Span(signal[:g.points], 0, 1)
	level, slope := stat.LinearRegression(at, values, nil, false)
	for i, v := range values {
		signal[i] = (v - level - slope*at[i]) * g.hann[i]
	}
	amplitudes, scale := make([]float64, len(signal)/2+1), 2/floats.Sum(g.hann)
	for j, c := range g.fft.Coefficients(nil, signal) {
		amplitudes[j] = scale * cmplx.Abs(c)
	}
	return amplitudes
}

// Resample returns scattered values on the grid: averaged where several fall on one
// point, and joined by straight lines where none does. It also counts those within the grid.
func (g *Grid) Resample(x, y []float64) (values []float64, within int) {
	values, counts := make([]float64, g.points), make([]float64, g.points)
	for i, at := range x {
		if node := math.Round((at - g.first) / g.step); 0 <= node && node < float64(g.points) {
			values[int(node)] += y[i]
			counts[int(node)]++
			within++
		}
	}
	last := -1
	for i, count := range counts {
		if count == 0 {
			continue
		}
		values[i] /= count
		if last < 0 {
			last, values[0] = 0, values[i]
		}
		if last < i {
			floats.Span(values[last:i+1], values[last], values[i])
		}
		last = i
	}
	for i := last + 1; i < g.points && last >= 0; i++ {
		values[i] = values[last]
	}
	return values, within
}

// PassBand returns the share of each wave that a fit keeps, given p·k̂ for it, where p is the
// density of the inputs. That product is the wave's eigenvalue, so Tikhonov's filter
// keeps p·k̂/(p·k̂ + γ). Any other is read off between the factors of the fit's own modes.
func PassBand(strengths, eigenvalues []float64, filter solver.Filter, fit *solver.Fit) []float64 {
	pass, factors := slices.Clone(strengths), fit.Factors()
	for i, strength := range strengths {
		below := sort.Search(len(eigenvalues), func(j int) bool { return eigenvalues[j] <= strength })
		switch {
		case strength == 0 || len(factors) == 0:
			pass[i] = 0
		case filter == (solver.Filter{}) && fit.Gamma > 0:
			pass[i] = strength / (strength + fit.Gamma)
		case below == 0:
			pass[i] = factors[0]
		case below == len(factors):
			pass[i] = factors[below-1] * strength / eigenvalues[below-1]
		default:
			share := (strength - eigenvalues[below]) / (eigenvalues[below-1] - eigenvalues[below])
			pass[i] = factors[below] + share*(factors[below-1]-factors[below])
		}
	}
	return pass
}
