package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/internal/theory"
)

const (
	// leastCycles is how many cycles over the line the frequencies reach, at the least.
	leastCycles = 6
	// mostFrequencies is how many of them are drawn.
	mostFrequencies = 256
)

// Fourier holds curves over cycles per unit of the input: p·k̂ at the inputs' mean
// density p, the share of a wave that the fit keeps, and the amplitudes in the data and the fit.
type Fourier struct {
	Transform, Pass, Data, Fit Curve
	// Edge is where the transform drops to 0 if the kernel is band-limited, and otherwise 0.
	Edge float64
}

// Fourier returns the page of that name.
func (s *State) Fourier() (Fourier, Section) { return read[Fourier](s) }

func (Fourier) prepare(_ context.Context, l *line) (reader[Fourier], error) {
	switch {
	case l.data.Spec.Matrix:
		return nil, errors.New("a precomputed kernel has no input for a wave to run along")
	case len(l.data.Design.Features) > 1:
		return nil, errors.New("this page needs a single input that is a number or a time")
	}
	n := len(l.Along)
	first, last := l.x.At(0, 0), l.x.At(n-1, 0)
	grid := theory.NewGrid(first, last, n)
	strengths, err := grid.Transform(l.kernel)
	if errors.Is(err, theory.ErrNotInvariant) {
		err = fmt.Errorf("%w, so it has no Fourier transform", err)
	}
	if err != nil {
		return nil, err
	}
	data, within := grid.Resample(mat.Col(nil, 0, l.data.Design.X), l.drawn.Response.Values)
	floats.Scale(float64(within)/float64(l.data.Rows())/(last-first), strengths)

	// The frequencies end where no γ lets a wave through, or where the rows are too few to show it.
	perCycle := 1 / (grid.Frequency(1) * (last - first))
	passed := len(strengths)
	for passed > 0 && strengths[passed-1] < l.path.Gammas()[0] {
		passed--
	}
	count := min(int(max(min(1.2*float64(passed), perCycle*float64(within)/2), perCycle*leastCycles)), len(strengths))

	frequencies := make([]float64, count)
	for j := range frequencies {
		frequencies[j] = grid.Frequency(j) / l.data.Design.Features[0].Unit
	}
	frequencies = peaks(frequencies)
	spectrum := func(values []float64) Curve { return Curve{frequencies, peaks(values[:count])} }
	transform, amplitudes, eigenvalues := spectrum(strengths), spectrum(grid.Amplitudes(data)), l.spectrum.Eigenvalues()
	edge := grid.Edge(l.kernel) / l.data.Design.Features[0].Unit
	return func(now moment) Fourier {
		pass := Curve{frequencies, theory.PassBand(transform.Y, eigenvalues, l.filter, now.fit)}
		return Fourier{transform, pass, amplitudes, spectrum(grid.Amplitudes(now.Fit.Y)), edge}
	}, nil
}

// peaks thins a spectrum to the frequencies that are drawn, keeping the greatest value of each run.
func peaks(values []float64) []float64 {
	var kept []float64
	for run := range slices.Chunk(values, (len(values)+mostFrequencies-1)/mostFrequencies) {
		kept = append(kept, slices.Max(run))
	}
	return kept
}
