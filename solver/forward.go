package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/integral"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// These bound the cost of an operator.
const (
	// An integral takes a grid of so many cells, or of twice as many, and so on. Even the coarsest is fine enough to draw.
	leastGridCells, mostCells = 256, 2048
	// mostWeights bounds the rows times the cells.
	mostWeights = 1 << 23
	// An integral takes up to so many rows, and a matrix so many columns.
	mostOperatorRows, mostOperatorColumns = 30_000, 4096
)

// A Forward is an operator on a domain, as a weighted sum over the nodes of a grid. It keeps the weights that it has
// worked out, which no kernel changes, so let one serve all the problems on the same rows. It is safe for concurrent use.
type Forward struct {
	operator Operator
	domain   Domain
	// a is nil for a matrix.
	a      integrand
	inputs int
	// grids holds the numbers of cells to choose from, rising, and sample some rows to choose them on.
	grids  []int
	sample dense.Matrix

	weights vectorCache[weightKey]
	mu      sync.Mutex
	// inaccuracy is the greatest relative error of any weights so far.
	inaccuracy float64
}

type weightKey struct {
	cells int
	s     float64
}

// NewForward puts an operator on a domain, for the rows of x. Those hold s, or are the rows of a matrix,
// whose columns are then taken to lie evenly over the domain.
func NewForward(o Operator, domain Domain, x *mat.Dense) (*Forward, error) {
	const sampleRows = 24
	rows := matrixOf(x)
	f := &Forward{operator: o, domain: domain, inputs: rows.Cols, grids: []int{rows.Cols - 1}}
	f.weights.room = keptWeights(rows.Rows)
	switch err := domain.Check(); {
	case err != nil:
		return nil, err
	case o.Matrix() && (rows.Cols < 2 || rows.Cols > mostOperatorColumns):
		return nil, fmt.Errorf("the operator matrix takes from 2 to %s columns, and there are %d", humanize.Comma(mostOperatorColumns), rows.Cols)
	case o.Matrix():
		return f, nil
	case rows.Cols != 1:
		return nil, fmt.Errorf("the operator %v takes one input, which is its s, and there are %d", o, rows.Cols)
	case rows.Rows > mostOperatorRows:
		return nil, fmt.Errorf("the operator %v takes up to %s rows, and there are %s; average neighbouring rows, or keep some of them",
			o, humanize.Comma(mostOperatorRows), humanize.Comma(int64(rows.Rows)))
	}
	f.grids = nil
	for cells := leastGridCells; cells <= min(mostCells, mostWeights/rows.Rows); cells *= 2 {
		f.grids = append(f.grids, cells)
	}
	sorted := slices.Sorted(slices.Values(mat.Col(nil, 0, x)))
	f.sample = dense.New(min(sampleRows, rows.Rows), 1)
	for i := range f.sample.Rows {
		f.sample.Data[i] = sorted[i*(rows.Rows-1)/max(f.sample.Rows-1, 1)]
	}
	var err error
	f.a, err = integrandOf(o.text)
	return f, err
}

// NewForwardOn is [NewForward] on a grid that is known, as that of a fit which has been stored is.
func NewForwardOn(o Operator, domain Domain, nodes int) (*Forward, error) {
	if o.Matrix() && 0 < nodes && nodes <= mostOperatorColumns {
		return NewForward(o, domain, mat.NewDense(1, nodes, nil))
	}
	if nodes <= integral.LeastCells || nodes > mostCells+1 {
		return nil, fmt.Errorf("the operator %v cannot have %d nodes", o, nodes)
	}
	f, err := NewForward(o, domain, mat.NewDense(1, 1, nil))
	if err != nil {
		return nil, err
	}
	f.grids, f.sample = []int{nodes - 1}, dense.Matrix{}
	f.weights.room = keptWeights(mostOperatorRows)
	return f, nil
}

// Operator returns the one that f was made from.
func (f *Forward) Operator() Operator { return f.operator }

// Domain returns the one that f was made on.
func (f *Forward) Domain() Domain { return f.domain }

// Cost returns about how many multiply-adds it takes to ready a kernel for so many rows, and how many bytes, on the finest grid.
func (f *Forward) Cost(rows int) (multiplyAdds float64, bytes int64) {
	const perByte = 20 // of the operator's text, for one value
	m, n := float64(rows), float64(slices.Max(f.grids)+1)
	multiplyAdds = n * n * (m + n/3)
	if f.a != nil {
		multiplyAdds += m * (n + 2*integral.MostHalvings) * integral.RulePoints * perByte * float64(len(f.operator.text))
	}
	return multiplyAdds, int64(8 * 2 * n * (m + n))
}

// OperatorBytes bounds the memory that a [Forward] keeps for an integral at so many rows.
func OperatorBytes(rows int) int64 { return 8 * int64(keptWeights(rows)) }

// keptWeights returns room for the rows on every grid, and for the points of a picture.
func keptWeights(rows int) int { return 2*min(rows, mostWeights/mostCells)*mostCells + 1<<20 }

// weightsAt returns the weight of each node in (Af)(point). They are shared, and must not be changed.
func (f *Forward) weightsAt(cells int, point []float64) ([]float64, error) {
	if f.a == nil {
		return point, nil
	}
	key := weightKey{cells, point[0]}
	if weights := f.weights.get(key); weights != nil {
		return weights, nil
	}
	weights, inaccuracy, err := f.domain.grid(cells).Weights(f.a(key.s), key.s)
	if err != nil {
		return nil, fmt.Errorf("the operator %v is %w, for s = %.6g", f.operator, err, key.s)
	}
	f.weights.put(key, weights)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.inaccuracy = max(f.inaccuracy, inaccuracy)
	return weights, nil
}

// matrix returns the weights, a row for each row of x. A row where the operator is not finite is NaN, and gives the error.
func (f *Forward) matrix(ctx context.Context, team parallel.Team, cells int, x dense.Matrix) (dense.Matrix, error) {
	w, faults := dense.New(x.Rows, cells+1), make([]error, x.Rows)
	err := team.For(ctx, x.Rows, func(_, i int) {
		var weights []float64
		weights, faults[i] = f.weightsAt(cells, x.Row(i))
		if copy(w.Row(i), weights) == 0 {
			setAll(w.Row(i), math.NaN())
		}
	})
	return w, cmp.Or(err, cmp.Or(faults...))
}

func (f *Forward) checkInputs(x dense.Matrix) error {
	if x.Rows > 0 && x.Cols != f.inputs {
		return fmt.Errorf("the operator is for %d inputs but the rows have %d", f.inputs, x.Cols)
	}
	return nil
}

// Apply returns Af at each row of points, given f at the nodes of one of the grids. It is NaN where the operator is not finite.
func (f *Forward) Apply(ctx context.Context, solution []float64, points *mat.Dense) ([]float64, error) {
	x := matrixOf(points)
	if !slices.Contains(f.grids, len(solution)-1) {
		return nil, errors.New("the solution does not fit the operator's grid")
	}
	if err := f.checkInputs(x); err != nil {
		return nil, err
	}
	values := slices.Repeat([]float64{math.NaN()}, x.Rows)
	for i := 0; i < x.Rows && ctx.Err() == nil; i++ {
		if weights, err := f.weightsAt(len(solution)-1, x.Row(i)); err == nil {
			values[i] = simd.Dot(weights, solution)
		}
	}
	return values, ctx.Err()
}

// A vectorCache keeps vectors until their entries outgrow its room, and then starts afresh.
type vectorCache[K comparable] struct {
	room int

	mu      sync.RWMutex
	vectors map[K][]float64
	entries int
}

// get returns nil for a key that is not kept.
func (c *vectorCache[K]) get(key K) []float64 {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.vectors[key]
}

func (c *vectorCache[K]) put(key K, vector []float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.vectors == nil || c.entries > c.room {
		c.vectors, c.entries = map[K][]float64{}, 0
	}
	c.vectors[key] = vector
	c.entries += len(vector)
}

func (c *vectorCache[K]) bytes() int64 {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return 8 * int64(c.entries)
}
