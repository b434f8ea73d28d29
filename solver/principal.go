package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/eigen"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/parallel"
)

// Wanted says how many of the first components are wanted. There may be fewer.
type Wanted struct {
	// Values counts those whose eigenvalue is wanted, and is at least 1. Coordinates counts those of them that are also wanted at the rows.
	Values, Coordinates int
}

// Principal is the first components of a kernel PCA.
type Principal struct {
	// Values starts [Spectrum.Eigenvalues], and Coordinates[j] is [Spectrum.Component] j at every row.
	Values      []float64
	Coordinates [][]float64
	// Cap is the rank at which the limits cut the decomposition short, or 0 if the components are exact.
	Cap int
}

// PrincipalComponents gives what [Decompose] would of the first few modes, without paying for the others: at high rank
// its time grows with the square of the rows, and not their cube. The problem's Y only chooses each component's sign.
func PrincipalComponents(ctx context.Context, p Problem, w Wanted, o Options) (*Principal, error) {
	if w.Values < 1 || w.Coordinates < 0 || w.Coordinates > w.Values {
		return nil, fmt.Errorf("there cannot be %d components with coordinates for %d of them", w.Values, w.Coordinates)
	}
	if err := cmp.Or(p.validate(), o.validate()); err != nil {
		return nil, err
	}
	v, err := p.signGuide(ctx, parallel.Team(o.Workers))
	if err != nil {
		return nil, err
	}
	pl, err := makePlan(p, o)
	if err != nil {
		return nil, err
	}
	if pl.dense {
		const lowRankShare = 10 // beyond a tenth of the rows, pivoting costs more than the Lanczos method
		pl.rank, pl.wanted = min(pl.rank, p.rows()/lowRankShare), w
	}
	b, err := pl.run(ctx, p, wholeStage(o.Progress))
	if err != nil {
		return nil, err
	}
	return b.modes.principal(ctx, w, v)
}

// signGuide returns the working response, along which no component points backward.
func (p Problem) signGuide(ctx context.Context, team parallel.Team) ([]float64, error) {
	if err := checkFinite(ctx, team, "response", dense.Over(len(p.Y), 1, p.Y)); err != nil {
		return nil, err
	}
	weights, err := newRowWeights(p.Weights, p.rows())
	if err != nil {
		return nil, err
	}
	v, _, err := weights.response(ctx, team, p.Y, !p.NoIntercept)
	return v, err
}

func (o *modes) principal(ctx context.Context, w Wanted, v []float64) (*Principal, error) {
	found := &Principal{Values: o.values[:min(w.Values, len(o.values))]}
	if !o.exact {
		found.Cap = len(o.values)
	}
	z, err := o.q.along(ctx, v)
	if err != nil {
		return nil, err
	}
	buf := make([]float64, len(z))
	for j := 0; j < min(w.Coordinates, len(z)) && ctx.Err() == nil; j++ {
		coordinates := make([]float64, len(v))
		for i := range coordinates {
			coordinates[i] = o.coordinate(i, j, o.q.entry(buf, i, j), z[j])
		}
		found.Coordinates = append(found.Coordinates, coordinates)
	}
	return found, ctx.Err()
}

// leadingModes is denseModes for only the wanted values and vectors. The result serves nothing but [modes.principal].
func leadingModes(ctx context.Context, j job, r rounding, w Wanted, progress stage) (modes, error) {
	values, q, err := leadingPairs(ctx, j, r, w, progress)
	if err != nil {
		return modes{}, err
	}
	out := j.blankModes(r)
	out.exact, out.outside = true, make([]float64, j.x.Rows)
	out.setValues(values, j.x.Rows, r)
	err = out.adopt(ctx, &rowExtension{}, q.Slice(0, q.Rows, 0, min(w.Coordinates, len(out.values))))
	return out, err
}

// leadingPairs returns at least the wanted eigenvalues and eigenvectors of the kernel matrix, if it has so many.
func leadingPairs(ctx context.Context, j job, r rounding, w Wanted, progress stage) ([]float64, dense.Matrix, error) {
	ext := newRowExtension(j)
	k, size, err := ext.centred(ctx, j)
	if err != nil {
		return nil, k, err
	}
	if !kernel.IsPrecomputed(j.kernel) { // of which only the whole spectrum shows that it is a kernel
		if values, q, err := eigen.Leading(ctx, j.team, k, w.Values); !errors.Is(err, eigen.ErrSlow) {
			return values, q, err
		}
	}
	if err := ext.lift(ctx, j, k, size, r); err != nil {
		return nil, k, err
	}
	e, first, err := decomposeLifted(ctx, j, k, r, progress)
	if err != nil {
		return nil, k, err
	}
	last := first + min(w.Coordinates, k.Rows-first)
	q, err := e.Vectors(ctx, last)
	if err != nil {
		return nil, k, err
	}
	return e.Values[first:], q.Slice(0, q.Rows, first, last), nil
}
