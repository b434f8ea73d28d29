package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"regpath/solver"
)

// coarsePoints is the most points in a curve of which a page draws many, or that is known to be smooth.
const coarsePoints = 160

// A lesson is all that one page needs of a scene which does not depend on γ.
type lesson struct {
	*scene
	page   Page
	world  World
	kernel solver.Kernel
	// line is the scene's lens, or one along its first input if that is a surface.
	line     *lens
	progress func(float64)

	read reader
	// sequel is set if the page also has slow work at each γ. Its reader then takes the place of read.
	sequel func(ctx context.Context, gamma float64) (reader, error)
}

// newLesson does a page's slow work. It fails only if ctx ends.
func newLesson(ctx context.Context, w World, key lessonKey, progress func(float64)) (*lesson, error) {
	l := &lesson{scene: key.scene, page: key.page, world: w, line: key.scene.lens, progress: progress}
	progress(0)
	var err error
	if len(l.line.extents) > 1 {
		along := l.Data.Source.Columns[l.line.extents[0].Input.Column].Name
		if l.line, err = l.Solution.lens(ctx, l.Data, outlook{along, l.line.frame}); err != nil {
			return nil, err
		}
	}
	if l.kernel, err = l.spec.kernelFor(l.Data); err == nil {
		l.read, err = [...]func(context.Context) (reader, error){
			ModifiedPage: l.modified, FourierPage: l.fourier, GramPage: l.gram, WeightsPage: l.weights,
			SolutionsPage: l.solutions, BiasPage: l.bias, MercerPage: l.mercer, PicardPage: l.picard,
			LimitPage: l.limit, StabilityPage: l.stability, UnitsPage: l.units,
		}[l.page](ctx)
	}
	l.read, err = excused(ctx, l.read, err)
	return l, err
}

// excused turns a failure into a page that says why it is empty. The settings are not at fault.
func excused(ctx context.Context, read reader, err error) (reader, error) {
	if err != nil {
		read = func(st *Study, _ *solver.Fit, _ int) { st.Absent = err.Error() }
	}
	return read, ctx.Err()
}

func (l *lesson) intercept() bool { return !l.spec.noIntercept }

// pointAt returns the point at a share of the way along the line.
func (l *lesson) pointAt(share float64) int {
	last := len(l.line.along) - 1
	return min(max(int(math.Round(share*float64(last))), 0), last)
}

// curve returns a fit along the line.
func (l *lesson) curve(fit *solver.Fit) Curve {
	return Curve{l.line.along, valuesAt(l.line.probe, fit)}
}

func valuesAt(probe *solver.Probe, fit *solver.Fit) []float64 { return probe.Partial(fit, math.MaxInt) }

// fitAt returns the fit at a γ that is known to be in range.
func fitAt(s *solver.Spectrum, gamma float64) *solver.Fit {
	fit, _ := s.Fit(gamma)
	return fit
}

// alongPath returns a quantity of the fit at each γ of the path.
func (l *lesson) alongPath(ctx context.Context, of func(*solver.Fit) float64) Curve {
	c := Curve{make([]float64, len(l.path)), make([]float64, len(l.path))}
	for i, step := range l.path {
		if ctx.Err() == nil {
			c.X[i], c.Y[i] = step.Gamma, of(fitAt(l.Spectrum, step.Gamma))
		}
	}
	return c
}

// evenly returns at most n of the indices below total, evenly spaced and with both ends.
func evenly(total, n int) []int {
	indices := make([]int, min(total, n))
	for i := range indices {
		indices[i] = i * (total - 1) / max(len(indices)-1, 1)
	}
	return indices
}

func pickRows(x *mat.Dense, rows []int) *mat.Dense {
	_, columns := x.Dims()
	picked := mat.NewDense(len(rows), columns, nil)
	for i, row := range rows {
		picked.SetRow(i, x.RawRowView(row))
	}
	return picked
}

// coarse returns a few of the line's points: their indices, and a spectrum's probe there.
func (l *lesson) coarse(ctx context.Context, s *solver.Spectrum) ([]int, *solver.Probe, error) {
	points := evenly(len(l.line.along), coarsePoints)
	probe, err := s.Probe(ctx, pickRows(l.line.x, points))
	return points, probe, err
}
