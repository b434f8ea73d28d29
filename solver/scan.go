package solver

import "context"

// Scan is the path over the standard grid. It is immutable.
type Scan struct {
	spectrum *Spectrum
	steps    []Step // in working units, where no score overflows or underflows
}

// Scan computes the path over [Spectrum.GammaRange] on the standard grid, which is
// the same for every spectrum: 1, 1.25, 1.6, 2, 2.5, 3.15, 4, 5, 6.3 and 8 times
// each power of ten.
func (s *Spectrum) Scan(ctx context.Context) (*Scan, error) {
	steps, err := s.path(ctx, s.Gammas())
	if err != nil {
		return nil, err
	}
	return &Scan{s, steps}, nil
}

// Steps returns the path with γ rising, in a new slice.
func (s *Scan) Steps() []Step { return s.spectrum.units.steps(s.steps) }
