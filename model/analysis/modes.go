package analysis

import "regpath/model/data"

// Mode returns, at the points of the viewport, the eigenfunction of a mode (counted from 0)
// and the fit summed up to and including that mode. The fit must be spectral.
func (s *State) Mode(j int) (eigenfunction, partial []float64) {
	return s.Viewport.modes.Mode(j), s.Viewport.modes.Partial(s.Spectral, j+1)
}

// Components returns a fixed sample of the rows, and their coordinates along two modes in the kernel's space.
func (s *State) Components(first, second int) (sample *data.Data, x, y []float64) {
	rows, sample := s.Path.Data.Sample()
	return sample, s.Path.Spectrum.Component(first, rows), s.Path.Spectrum.Component(second, rows)
}
