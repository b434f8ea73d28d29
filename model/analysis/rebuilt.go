package analysis

import (
	"context"
	"errors"
	"slices"
	"sort"

	"regpath/model/internal/theory"
)

// Rebuilt holds K(·, x₀), and Σ λⱼψⱼ(·)ψⱼ(x₀) over the First mode and over the Modes whose eigenvalues reach γ.
// They are those of K itself on so many Rows, never centred.
type Rebuilt struct {
	Kernel, First, Sum Curve
	Modes, Rows        int
	// Missing holds the share of Σ λⱼ that 0, 1, 2, … modes leave out.
	Missing []float64
}

// Rebuilt returns the page of that name.
func (s *State) Rebuilt() (Rebuilt, Section) { return read[Rebuilt](s) }

func (Rebuilt) prepare(ctx context.Context, l *line) (reader[Rebuilt], error) {
	const mostRows = 1000
	problem := l.path.Problem().On(l.data)
	problem.NoIntercept = true
	if !l.data.Spec.Matrix {
		problem.Data = l.data.Thinned(mostRows)
	}
	whole, err := l.path.Request().Machine.Spectrum(ctx, problem, l.progress)
	if err != nil {
		return nil, err
	}
	spectrum := whole.Spectrum
	if spectrum.Rank() == 0 {
		return nil, errors.New("the kernel is 0 on these rows, so it has no modes")
	}
	probe, err := spectrum.Probe(ctx, l.x)
	if err != nil {
		return nil, err
	}
	modes, eigenvalues := theory.NewModes(spectrum, probe), spectrum.Eigenvalues()
	missing := make([]float64, len(eigenvalues)+1)
	for j, lambda := range slices.Backward(eigenvalues) {
		missing[j] = missing[j+1] + lambda
	}
	for j := range slices.Backward(missing) {
		missing[j] /= missing[0]
	}
	return func(now moment) Rebuilt {
		kernel, err := l.section(l.x, now.at)
		if err != nil {
			now.Absent = err.Error()
			return Rebuilt{}
		}
		sumOf := func(n int) Curve {
			kept := make([]float64, len(eigenvalues))
			copy(kept, eigenvalues[:n])
			return Curve{l.Along, modes.Modified(kept, now.at, false)}
		}
		n := sort.Search(len(eigenvalues), func(j int) bool { return eigenvalues[j] < now.fit.Gamma })
		return Rebuilt{Curve{l.Along, kernel}, sumOf(1), sumOf(n), n, spectrum.Rows(), missing}
	}, nil
}
