package component

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/solver"
)

// quarter is the period of the contrast: so far a turn only swaps two signals.
const quarter = math.Pi / 2

// A search looks for the pose of least contrast at one γ.
type search struct {
	gauge
	gamma float64
	best  pose
}

// start returns a rotation to refine. One plane is searched all round, but several have false minima between them. So it tries,
// on a few rows, the rotation that kurtosis suggests and then random ones, until one leaves no more dependence than chance does.
func (s search) start(ctx context.Context, white *mat.Dense, progress func(float64)) (*mat.Dense, error) {
	const rows, tries, rough = 400, 5, 0.05
	n := white.RawMatrix().Rows
	rotation, least := identity(n), math.Inf(1)
	if n == 2 {
		return rotation, nil
	}
	few, from, random := sampleOf(white, rows), byKurtosis(white), rand.New(rand.NewPCG(3, 3))
	for try := range tries {
		progress(float64(try) / tries)
		if _, err := s.refine(ctx, few, from, rough); err != nil {
			return nil, err
		}
		if contrast := s.best.contrast(s.gamma); contrast < least {
			rotation, least = s.best.rotation, contrast
		}
		if least < 1.5*s.best.byChance(s.gamma) {
			break
		}
		for _, plane := range planesOf(n) {
			from = plane.turned(from, quarter*random.Float64())
		}
	}
	return rotation, nil
}

// sampleOf returns signals at up to so many of their rows.
func sampleOf(signals *mat.Dense, most int) *mat.Dense {
	n, all := signals.Dims()
	rows := data.Spread(all, most)
	sample := mat.NewDense(n, len(rows), nil)
	for i := range n {
		sample.SetRow(i, data.Pick(signals.RawRowView(i), rows))
	}
	return sample
}

func identity(n int) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	for i := range n {
		a.Set(i, i, 1)
	}
	return a
}

// byKurtosis returns the rotation under which white signals have the greatest sum of squared kurtoses.
func byKurtosis(white *mat.Dense) *mat.Dense {
	const sweeps, stops = 5, 30
	n, rows := white.Dims()
	rotation := identity(n)
	for range sweeps {
		for _, plane := range planesOf(n) {
			angle, most := 0.0, 0.0
			for i := range stops {
				at, sum := math.Remainder(float64(i)*quarter/stops, quarter), 0.0
				turned := plane.turned(white, at)
				for _, signal := range plane {
					kurtosis := -3.0
					for _, v := range turned.RawRowView(signal) {
						kurtosis += v * v * v * v / float64(rows)
					}
					sum += kurtosis * kurtosis
				}
				if sum > most {
					angle, most = at, sum
				}
			}
			white, rotation = plane.turned(white, angle), plane.turned(rotation, angle)
		}
	}
	return rotation
}

// refine sweeps the planes from a rotation, and reports whether it came to a sweep in which none turned by a given angle.
// While any has turned far, each is searched all round.
func (s *search) refine(ctx context.Context, white, from *mat.Dense, settled float64) (converged bool, err error) {
	const sweeps, far = 20, 0.1
	if s.best, err = s.open(ctx, white, from); err != nil {
		return false, err
	}
	moved := math.Inf(1)
	for range sweeps {
		wide := moved > far
		moved = 0
		for _, plane := range planesOf(len(s.best.values)) {
			angle, err := s.descend(ctx, plane, wide)
			if err != nil {
				return false, err
			}
			moved = max(moved, math.Abs(angle))
		}
		if moved < settled {
			return true, nil
		}
	}
	return false, nil
}

// descend turns the best pose in one plane, to the least contrast all round or else nearby, and returns the angle.
func (s *search) descend(ctx context.Context, plane axes, wide bool) (angle float64, err error) {
	const stops, near = 16, 0.01
	from, least := s.best, s.best.contrast(s.gamma)
	try := func(at float64) float64 {
		if err != nil {
			return math.Inf(1)
		}
		var p pose
		if p, err = s.turn(ctx, from, plane, at); err != nil {
			return math.Inf(1)
		}
		contrast := p.contrast(s.gamma)
		if contrast < least {
			s.best, least, angle = p, contrast, at
		}
		return contrast
	}
	steps := []float64{near}
	if wide {
		for i := 1; i < stops; i++ {
			try(math.Remainder(float64(i)*quarter/stops, quarter))
		}
		steps = []float64{quarter / stops / 2, near}
	}
	for _, step := range steps {
		centre, here := angle, least
		try(centre + step*downhill(try(centre-step), here, try(centre+step), 10))
	}
	return angle, err
}

// downhill returns the step to the least of the parabola through values at −1, 0 and 1, within some reach.
func downhill(before, here, after, reach float64) float64 {
	at, _, ok := solver.Vertex([3]float64{-1, 0, 1}, [3]float64{before, here, after})
	switch {
	case ok:
		return min(max(at, -reach), reach)
	case math.IsNaN(at):
		return 0
	default:
		return math.Copysign(reach, before-after)
	}
}
