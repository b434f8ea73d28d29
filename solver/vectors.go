package solver

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// vectors are the eigenvectors Q, which have a row for each observation and a column for each mode.
// A buf has room for a row. A row that is returned is read-only, and may be in buf.
type vectors interface {
	row(buf []float64, i int) []float64
	// inTurn takes the rows in the order that is fastest. It returns the one whose turn it is, and its index.
	inTurn(buf []float64, turn int) (q []float64, i int)
	// entry is row(buf, i)[j].
	entry(buf []float64, i, j int) float64
	// block fills q with the leading columns of the rows whose turns start at first, and rows with their indices.
	block(w *dense.Workspace, q dense.Matrix, rows []int, first int)
	// along returns Qᵀu.
	along(ctx context.Context, u []float64) ([]float64, error)
	// through adds Q·c to u. Unless curves is nil, it then returns Qᵀ(curves∘u).
	through(ctx context.Context, u, c, curves []float64) ([]float64, error)
	// looSquares is [Fit.looSquares] for fits of one spectrum, of which there are a multiple of [simd.PanelCols].
	// It is not valid for a vanishing γ.
	looSquares(ctx context.Context, fits []*Fit) ([]float64, error)
	bytes() int64
}

// stored vectors are held row by row.
type stored struct {
	panel.Store
	rank int
	team parallel.Team
}

func (v *stored) row(buf []float64, i int) []float64 { return v.Row(buf, i) }

func (v *stored) inTurn(buf []float64, turn int) ([]float64, int) { return v.Row(buf, turn), turn }

func (v *stored) entry(buf []float64, i, j int) float64 { return v.Row(buf, i)[j] }

func (v *stored) block(_ *dense.Workspace, q dense.Matrix, rows []int, first int) {
	for at := range q.Rows {
		i := first + at
		p := v.Panel(i / panel.Height)
		v.Read(q.Row(at), p, (i-p.Lo)*v.rank)
		rows[at] = i
	}
}

func (v *stored) bytes() int64 { return v.Bytes() }

// eachRun visits the vectors a few rows at a time, from the first of them. Those of one group come in order.
func (v *stored) eachRun(ctx context.Context, visit func(group, first int, q dense.Matrix)) error {
	if v.rank == 0 {
		return ctx.Err()
	}
	bufs := dense.New(v.team.Workers(), v.rank)
	return v.Sweep(ctx, v.team, func(worker int, p panel.Panel) {
		for i := p.Lo; i < p.Hi; {
			q := v.Rows(bufs.Row(worker), i)
			visit(p.Group, i, q)
			i += q.Rows
		}
	})
}

func (v *stored) along(ctx context.Context, u []float64) ([]float64, error) {
	sums := groupSums(v.Groups(), v.rank)
	err := v.eachRun(ctx, func(group, first int, q dense.Matrix) {
		simd.Combine(sums.Row(group), q.Data, v.rank, u[first:first+q.Rows])
	})
	return slices.Clone(addRows(sums)), err
}

// through makes both products while some rows of Q are in the cache.
func (v *stored) through(ctx context.Context, u, c, curves []float64) ([]float64, error) {
	const cached = 16 << 10 // numbers
	r, sums, rooms := v.rank, groupSums(v.Groups(), v.rank), dense.New(v.Groups(), panel.Height)
	err := v.eachRun(ctx, func(group, first int, q dense.Matrix) {
		for lo, height := 0, max(cached/r, 8); lo < q.Rows; lo += height {
			hi := min(lo+height, q.Rows)
			own, room := u[first+lo:first+hi], rooms.Row(group)[:hi-lo]
			simd.Dots(room, q.Data[lo*r:], r, c)
			simd.Axpy(1, room, own)
			if curves != nil {
				simd.Combine(sums.Row(group), q.Data[lo*r:], r, floats.MulTo(room, own, curves[first+lo:first+hi]))
			}
		}
	})
	return slices.Clone(addRows(sums)), err
}

// looSquares takes a few rows at a time. One product gives the residuals at every γ and
// another 1 − h, and their ratios are summed while they are in the cache.
func (v *stored) looSquares(ctx context.Context, fits []*Fit) ([]float64, error) {
	s, n, k := fits[0].spectrum, len(fits), v.rank
	toResidual := packFilters(fits, func(f *Fit) []float64 { return f.stop.filtered })
	toSlack := packFilters(fits, func(f *Fit) []float64 { return f.stop.factors })

	type room struct {
		dense.Workspace
		q, residual, slack []float64
	}
	rooms, sums := make([]room, v.team.Workers()), groupSums(v.Groups(), n)
	err := v.Sweep(ctx, v.team, func(worker int, p panel.Panel) {
		r := &rooms[worker]
		if r.slack == nil {
			r.q, r.residual, r.slack = make([]float64, pathHeight*k), make([]float64, pathHeight*n), make([]float64, pathHeight*n)
		}
		for lo := p.Lo; lo < p.Hi && ctx.Err() == nil; lo += pathHeight {
			h := min(pathHeight, p.Hi-lo)
			q, residual, slack := dense.Over(h, k, r.q), dense.Over(h, n, r.residual), dense.Over(h, n, r.slack)
			if k > 0 {
				v.Read(q.Data, p, (lo-p.Lo)*k)
				r.MulPacked(ctx, residual, q.View(), toResidual)
				simd.Square(q.Data)
				r.MulPacked(ctx, slack, q.View(), toSlack)
			}
			for i := range h {
				simd.AddSquaredRatios(sums.Row(p.Group), residual.Row(i), slack.Row(i), s.nullResidual[lo+i], s.nullLeverage[lo+i])
			}
		}
	})
	return addRows(sums), err
}

// groupSums returns n zeros for each group, a cache line apart.
func groupSums(groups, n int) dense.Matrix { return dense.New(groups, n+8).Slice(0, groups, 0, n) }
